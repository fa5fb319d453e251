//! One project's compilation does not hold up another project's commands.

use std::fs::File;

use crate::support::{self, Sandbox};
use crate::{assert_contains, package_and_app};

#[test]
fn only_a_build_of_libraries_waits_for_another() {
    let cache = Sandbox::with(&[]);
    let (cached, unresolved, blocked) = (package_and_app(), package_and_app(), package_and_app());
    let make_command = |project: &Sandbox, line: &str| {
        let mut command = project.command("app", line);
        command.env("GOPR_CACHE", cache.path(""));
        command
    };
    support::run(&mut make_command(&cached, "run hello.p")).output();

    // Its build script waits for this lock, in the middle of cargo's build.
    let gate = File::create(blocked.path("gate")).unwrap();
    gate.lock().unwrap();
    let script = r#"fn main() {
        std::fs::write("../started", "").unwrap();
        std::fs::File::open("../gate").unwrap().lock().unwrap();
    }"#;
    blocked.write("speak/build.rs", script);
    let mut building = support::start(&mut make_command(&blocked, "run hello.p"));
    building.until(|_| blocked.path("started").exists());

    let run_without_waiting = |project: &Sandbox, line: &str| {
        let outcome = support::run(&mut make_command(project, line));
        assert!(!outcome.stderr.contains("waiting"), "{}", outcome.stderr);
        outcome.output()
    };
    run_without_waiting(&unresolved, "check hello.p");
    assert_contains(&run_without_waiting(&package_and_app(), "doc example.com/speak"), "say");
    cached.write("app/hello.p", "say \"edited\"");
    assert_eq!(run_without_waiting(&cached, "run hello.p"), "mine: edited\n");

    drop(gate);
    assert_eq!(building.wait().output(), "mine: hello world\n");
}
