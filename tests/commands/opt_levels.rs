//! `gopr run` starts a program exactly once, and optimises as `--opt` and the earlier runs say.

use crate::support::{self, Sandbox};
use crate::{assert_contains, write_script};

/// With an argument it computes until it has used 0.4 s of CPU time, by the kernel's count.
const PROGRAM: &str = r#"import ("os"; "strings")

func getCpuTicks() int {
	stat := string(os.ReadFile("/proc/self/stat")!)
	return stat[strings.LastIndex(stat, ")"):].fields[12].int!
}

sum := 0
for len(os.Args) > 1 && getCpuTicks() < 40 {
	for i in :200000 { sum = sum*31 + i }
}
echo "version", VERSION, sum != 1
"#;

struct Project {
    sandbox: Sandbox,
    version: u32,
}

impl Project {
    fn new() -> Project {
        let sandbox = Sandbox::with(&[]);
        let script = format!("echo \"$@\" >> \"{}\"\nexec \"$@\"", sandbox.path("log").display());
        write_script(&sandbox, "wrapper", &script);
        Project { sandbox, version: 0 }
    }

    fn edit(&mut self) -> &Project {
        self.version += 1;
        self.sandbox.write("a.xgo", PROGRAM.replace("VERSION", &self.version.to_string()));
        self
    }

    /// Runs gopr with `arguments`, and returns whether it optimised; `None` if it compiled nothing.
    #[track_caller]
    fn run(&self, arguments: &str) -> Option<bool> {
        self.sandbox.write("log", "");
        let mut command = self.sandbox.command("", arguments);
        let outcome = support::run(command.env("RUSTC_WRAPPER", self.sandbox.path("wrapper")));
        assert_eq!(outcome.output(), format!("version {} true\n", self.version));
        self.sandbox.read("log").lines().last().map(|line| line.contains("-Copt-level=3"))
    }
}

#[test]
fn an_explicit_setting_overrides_the_earlier_runs() {
    let mut project = Project::new();
    assert_eq!(project.edit().run("run --opt=off a.xgo long"), Some(false));
    assert_eq!(project.run("run --opt=off a.xgo"), None);
    assert_eq!(project.run("run --opt=on a.xgo"), Some(true));
    assert_eq!(project.edit().run("run --opt=on a.xgo"), Some(true));
    assert_contains(&project.sandbox.gopr("run --opt=fast a.xgo").stderr, "auto, on, off");
}

#[test]
fn the_cpu_time_of_earlier_runs_decides_by_default() {
    let mut project = Project::new();
    assert_eq!(project.edit().run("run a.xgo"), Some(true), "nothing is known of the first run");
    // The kernel samples CPU time, so on a loaded machine a short run can be charged a whole tick.
    let is_unoptimised = |project: &mut Project| project.edit().run("run a.xgo") == Some(false);
    assert!((0..12).any(|_| is_unoptimised(&mut project)), "short runs are not optimised");

    assert_eq!(project.run("run a.xgo long"), None);
    assert_eq!(project.run("run a.xgo long"), Some(true), "a misprediction is corrected");
    assert_eq!(project.run("run a.xgo"), None);
    assert_eq!(project.edit().run("run a.xgo"), Some(true), "one short run is not enough");
}

#[test]
fn a_program_is_started_exactly_once() {
    // Only the dynamic loader can tell how often a program without side effects has started.
    let sandbox = Sandbox::with(&[("loads/.keep", "")]);
    for (version, ending) in ["echo", "panic \"failed\"", "echo"].into_iter().enumerate() {
        sandbox
            .write("a.xgo", format!("for n := 1; n < 9+{version}; n *= 2 {{ print n }}\n{ending}"));
        let mut command = sandbox.command("", "run a.xgo");
        command.env("LD_DEBUG", "libs").env("LD_DEBUG_OUTPUT", sandbox.path("loads/log"));
        assert!(support::run(&mut command).stdout.starts_with("1248"));
        let logs =
            sandbox.names("loads").into_iter().map(|it| sandbox.read(&format!("loads/{it}")));
        let is_start = |line: &&str| {
            line.split_once("transferring control: ").is_some_and(|(_, program)| {
                program == "a" || program.ends_with("/main") || program.contains("/program-")
            })
        };
        assert_eq!(String::from_iter(logs).lines().filter(is_start).count(), version + 1);
    }
}

#[test]
fn the_closed_key_of_a_package_is_ignored() {
    let sandbox = crate::package_and_app();
    let manifest = format!("{}\n[package.metadata.gopr]\nclosed = true\n", crate::SPEAK_CARGO);
    sandbox.write("speak/Cargo.toml", manifest);
    assert_eq!(sandbox.gopr("run app").output(), "mine: hello world\n");
}
