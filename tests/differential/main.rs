//! Random well-typed programs must print what real Go prints, both with `--opt=off` and `--opt=on`.
//!
//! `GOPR_SEEDS=1000..3000` chooses the seeds. A program that fails is kept under `target/tmp`.

mod aliasing;
mod expressions;
mod generator;
mod scenarios;
mod statements;
#[path = "../support/mod.rs"]
mod support;
mod types;

use std::path::Path;
use std::process::Command;

use support::{OPT_FLAGS, Sandbox, run};

/// Most of the time goes into starting compilers, so one program holds several seeds' functions.
const SEEDS_PER_PROGRAM: u64 = 10;

#[test]
#[ignore = "needs Go"]
fn generated_programs_agree_with_go() {
    let mut failures = Vec::new();
    let seeds = support::get_seeds(0..40);
    for start in seeds.clone().step_by(SEEDS_PER_PROGRAM as usize) {
        let end = seeds.end.min(start + SEEDS_PER_PROGRAM);
        let program = generator::program(start..end, start / SEEDS_PER_PROGRAM % 2 == 1);
        let sandbox = Sandbox::with(&[("go/main.go", &program), ("main.xgo", &program)]);
        // Without the flag Go starts some slices on the stack, with capacities of its own choosing.
        let arguments = ["run", "-gcflags=-d=variablemakehash=qn", "main.go"];
        let expected =
            run(Command::new("go").args(arguments).current_dir(sandbox.path("go"))).output();
        for flag in OPT_FLAGS {
            let actual = sandbox.gopr(&format!("run {flag} main.xgo"));
            let has_failed = actual.status != 0 || actual.has_failed_incremental_build();
            if !has_failed && actual.stdout == expected {
                continue;
            }
            let path = Path::new(env!("CARGO_TARGET_TMPDIR")).join(format!("seed-{start}.xgo"));
            std::fs::write(&path, &program).unwrap();
            let difference =
                expected.lines().zip(actual.stdout.lines()).find(|(go, gopr)| go != gopr);
            let (path, stderr) = (path.display(), if has_failed { &actual.stderr } else { "" });
            failures.push(format!("{path}, {flag}: Go, then gopr: {difference:#?}\n{stderr}"));
        }
    }
    assert!(failures.is_empty(), "{}", failures.join("\n"));
}

#[test]
fn generated_programs_compile_and_run() {
    let sandbox = Sandbox::with(&[("main.xgo", &generator::program(0..2, true))]);
    assert!(sandbox.gopr("run --opt=off main.xgo").output().ends_with("seed 1 ends\n"));
}
