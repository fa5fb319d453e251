//! Builds conformance programs for valgrind: optimised, and with a heap block for each object.
//!
//! The programs become the binaries of one Cargo project, so that the runtime is compiled once.

use std::fs;
use std::path::{Path, PathBuf};
use std::process::Command;

use toml::{Table, Value};

use crate::support;

/// The cases whose names start with one of these exercise the emitter's optimisations and the
/// runtime's `unsafe` code.
const INCLUDED_PREFIXES: [&str; 10] = [
    "class-",
    "conc-",
    "core-",
    "program-",
    "std-collections",
    "std-slices-maps",
    "std-sort",
    "string-",
    "sugar-iterators",
    "walking-",
];

/// These exhaust a stack, measure memory or depend on timers.
const EXCLUDED_CASES: [&str; 4] = [
    "conc-context-timers",
    "conc-deep-recursion-among-many",
    "conc-stack-overflow",
    "core-memory-stays-bounded",
];

pub fn is_selected(name: &str) -> bool {
    INCLUDED_PREFIXES.iter().any(|prefix| name.starts_with(prefix))
        && !EXCLUDED_CASES.contains(&name)
}

/// Returns the directory of the executables, which are named after `cases`.
pub fn build_executables(cases: &[PathBuf]) -> PathBuf {
    let project = Path::new(env!("CARGO_TARGET_TMPDIR")).join("valgrind");
    let manifest_path = project.join("Cargo.toml");
    if project.exists() {
        fs::remove_dir_all(&project).unwrap();
    }
    let (mut dependencies, mut binaries) = (Table::new(), Vec::new());
    let read_manifest = || fs::read_to_string(&manifest_path).unwrap().parse::<Table>().unwrap();
    for case in cases {
        let name = crate::get_case_name(case);
        support::run(crate::make_command(&["emit"], case).arg("-o").arg(&project)).output();
        fs::rename(project.join("src"), project.join(name)).unwrap();
        dependencies.extend(read_manifest()["dependencies"].as_table().unwrap().clone());
        let path = format!("{name}/main.rs");
        binaries.push(Value::from(toml::toml! { name = name path = path }));
    }
    let mut manifest = read_manifest();
    manifest.insert("dependencies".into(), dependencies.into());
    manifest.insert("bin".into(), binaries.into());
    fs::write(&manifest_path, manifest.to_string()).unwrap();

    let options = ["--release", "--features", "gopr_runtime/system-allocator"];
    support::run(support::cargo(&project, "build").args(options)).output();
    project.with_file_name("cargo").join("release")
}

pub fn make_command(executable: &Path) -> Command {
    // valgrind takes seconds to mark each gigabyte stack as addressable. Under a limit on address
    // space, the runtime maps small stacks.
    let mut command = Command::new("prlimit");
    command.arg(format!("--as={}", 2_u64 << 30)).arg("valgrind");
    // Without fair scheduling, a spinning goroutine starves the thread that ends its time slice.
    command.args(["--quiet", "--error-exitcode=99", "--fair-sched=yes"]).arg(executable);
    command
}
