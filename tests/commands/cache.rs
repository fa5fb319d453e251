//! A stale or damaged program never runs, and the cache keeps to itself and to its size.

use std::fs::{self, File};
use std::os::unix::fs::PermissionsExt;
use std::path::PathBuf;
use std::process::Command;
use std::time::{Duration, SystemTime};

use walkdir::WalkDir;

use crate::support::{self, Sandbox};
use crate::{SPEAK_RUST, assert_contains, package_and_app, write_script};

/// Rewrites a file so that it looks a year old.
fn edit_in_the_past(sandbox: &Sandbox, name: &str, text: &str) {
    sandbox.write(name, text);
    let past = SystemTime::now() - Duration::from_secs(365 * 24 * 3600);
    File::open(sandbox.path(name)).unwrap().set_modified(past).unwrap();
}

#[test]
fn edits_show_in_the_next_run_whatever_their_times() {
    let sandbox = package_and_app();
    let run = || sandbox.gopr_in("app", "run hello.p").output();
    assert_eq!(run(), "mine: hello world\n");
    edit_in_the_past(&sandbox, "app/hello.p", "say \"hello again\"\n");
    assert_eq!(run(), "mine: hello again\n");

    // The API reader never sees the included file.
    sandbox.write("speak/word.txt", "ours");
    let including =
        SPEAK_RUST.replace("\"mine: {text}\"", "\"{}: {text}\", include_str!(\"../word.txt\")");
    edit_in_the_past(&sandbox, "speak/src/lib.rs", &including);
    assert_eq!(run(), "ours: hello again\n");
    edit_in_the_past(&sandbox, "speak/word.txt", "hers");
    assert_eq!(run(), "hers: hello again\n");

    sandbox.write("app/gop.mod", "module example.com/app\n");
    assert_eq!(run(), "hello again\n");
}

#[test]
fn what_a_build_script_reads_is_a_source_too() {
    let sandbox = package_and_app();
    let script = "fn main() {\nprintln!(\"cargo::rerun-if-changed=word.txt\");\nprintln!(\"cargo::rustc-env=WORD={}\", std::fs::read_to_string(\"word.txt\").unwrap());\n}";
    sandbox.write("speak/build.rs", script);
    sandbox.write("speak/word.txt", "one");
    sandbox.write(
        "speak/src/lib.rs",
        SPEAK_RUST.replace("\"mine: {text}\"", "\"{}: {text}\", env!(\"WORD\")"),
    );
    assert_eq!(sandbox.gopr("run app").output(), "one: hello world\n");
    edit_in_the_past(&sandbox, "speak/word.txt", "two");
    assert_eq!(sandbox.gopr("run app").output(), "two: hello world\n");
}

#[test]
fn a_new_file_in_the_folder_joins_the_program() {
    let sandbox = Sandbox::with(&[("a.p", "say \"main\"")]);
    assert_eq!(sandbox.gopr("run .").output(), "main\n");
    sandbox.write("b.xgo", "func init() { println \"init\" }");
    assert_eq!(sandbox.gopr("run .").output(), "init\nmain\n");
}

/// One test, since each cache of its own costs a build of the runtime.
#[test]
fn the_life_of_a_cache() {
    let sandbox =
        Sandbox::with(&[("cache/mine.txt", "keep"), ("a.p", "say \"a\""), ("b.p", "say \"b\"")]);
    let gopr = |line: &str| {
        let mut command = sandbox.command("", line);
        command.env("GOPR_CACHE", sandbox.path("cache"));
        command
    };
    let store = sandbox.path("cache/gopr-store-1");
    let files_in = |shelf: &str, is_wanted: fn(&str) -> bool| -> Vec<PathBuf> {
        let entries = WalkDir::new(store.join(shelf)).into_iter().flatten();
        let files = entries.filter(|entry| {
            entry.file_type().is_file() && is_wanted(&entry.file_name().to_string_lossy())
        });
        files.map(|entry| entry.into_path()).collect()
    };

    // Killed in the middle of the first build.
    let mut killed = support::start(&mut gopr("run a.p"));
    killed.until(|killed| killed.stderr().contains("Compiling gopr-runtime"));
    drop(killed);

    // Twenty at once.
    let runs: Vec<_> = ["a", "b"]
        .repeat(10)
        .into_iter()
        .map(|name| (name, support::start(&mut gopr(&format!("run {name}.p")))))
        .collect();
    for (name, running) in runs {
        assert_eq!(running.wait().output(), format!("{name}\n"));
    }
    assert_eq!(fs::metadata(&store).unwrap().permissions().mode() & 0o777, 0o700);

    // Truncated files of every kind.
    type Kind = fn(&str) -> bool;
    let kinds: [(&str, Kind); 5] = [
        ("programs", |name| name.starts_with("program-")),
        ("programs", |name| name.ends_with(".json")),
        ("targets", |name| name == "build_script_build"),
        ("libraries", |name| name.ends_with(".so") || name.starts_with("libspeak")),
        ("toolchains", |_| true),
    ];
    for (shelf, is_wanted) in kinds {
        let files = files_in(shelf, is_wanted);
        assert!(!files.is_empty());
        files
            .iter()
            .for_each(|file| File::options().write(true).open(file).unwrap().set_len(100).unwrap());
        assert_eq!(support::run(&mut gopr("run a.p")).output(), "a\n");
    }

    // A wrapper sees the build.
    let log = sandbox.path("log");
    write_script(
        &sandbox,
        "wrapper",
        &format!("echo \"$@\" >> \"{}\"\nexec \"$@\"", log.display()),
    );
    sandbox.write("a.p", "say \"c\"");
    let through_wrapper =
        |mut command: Command| support::run(command.env("RUSTC_WRAPPER", sandbox.path("wrapper")));
    assert_eq!(through_wrapper(gopr("run a.p")).output(), "c\n");
    assert_contains(&sandbox.read("log"), "main.rs");

    // Damage to what rustc keeps from one edit to the next.
    for file in files_in("programs", |name| name.ends_with(".o")) {
        File::create(file).unwrap();
    }
    sandbox.write("a.p", "say \"e\"");
    assert_eq!(support::run(&mut gopr("run a.p")).output(), "e\n");

    // Past its size, only what is in use stays.
    sandbox.write("a.p", "say \"d\"");
    assert_eq!(support::run(gopr("run a.p").env("GOPR_CACHE_MB", "0")).output(), "d\n");
    assert_eq!(files_in("programs", |name| name.starts_with("program-")).len(), 1);
    assert_eq!(files_in("targets", |_| true), [] as [PathBuf; 0]);

    support::run(&mut gopr("clean")).output();
    assert_eq!(
        files_in("", |name| !name.ends_with(".lock")
            && !["measured", "CACHEDIR.TAG"].contains(&name)),
        [] as [PathBuf; 0]
    );
    assert_eq!(sandbox.read("cache/mine.txt"), "keep");
}
