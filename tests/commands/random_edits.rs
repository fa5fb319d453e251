//! After each seeded random edit, a patched build must behave as a clean build does.
//!
//! `GOPR_SEEDS=100..120` chooses the seeds.

mod program;

use self::program::{EDITS, Program};
use crate::support::{self, OPT_FLAGS, Outcome, Sandbox};
use crate::{assert_contains, write_script};

/// Runs `source` where earlier versions of it ran. Also returns whether their base was reused.
fn run_incrementally(sandbox: &Sandbox, source: &str, opt_flag: &str) -> (Outcome, bool) {
    let log = sandbox.path("log");
    write_script(sandbox, "wrapper", &format!("echo \"$@\" >> \"{}\"\nexec \"$@\"", log.display()));
    sandbox.write("log", "");
    sandbox.write("main.xgo", source);
    let mut command = sandbox.command("", &format!("run {opt_flag} main.xgo"));
    let outcome = support::run(command.env("RUSTC_WRAPPER", sandbox.path("wrapper")));
    (outcome, !sandbox.read("log").contains("--crate-name gopr_program"))
}

fn compare_builds(seed: u64) {
    let mut program = Program::generate(seed);
    let sandboxes = OPT_FLAGS.map(|flag| (flag, Sandbox::with(&[])));
    for (flag, sandbox) in &sandboxes {
        let (outcome, is_patched) = run_incrementally(sandbox, &program.format_source(), flag);
        assert!(!is_patched, "seed {seed}: the first build made no base\n{}", outcome.stderr);
    }

    let mut edits = EDITS;
    fastrand::Rng::with_seed(seed).shuffle(&mut edits);
    let mut patch_count = 0;
    for (index, edit) in edits.into_iter().enumerate() {
        program.apply(edit);
        let source = program.format_source();
        let expected = Sandbox::with(&[("main.xgo", &source)]).gopr("run --opt=off main.xgo");
        match program.find_panic_line(&source) {
            Some(line) => assert_contains(&expected.stderr, &format!("\tat main.xgo:{line}\n")),
            None => assert_eq!(expected.status, 0, "{}", expected.stderr),
        }
        for (flag, sandbox) in &sandboxes {
            let (actual, is_patched) = run_incrementally(sandbox, &source, flag);
            assert_eq!(actual, expected, "seed {seed}, {flag}, after {:?}", &edits[..=index]);
            patch_count += usize::from(is_patched);
        }
    }
    let build_count = edits.len() * sandboxes.len();
    assert!(patch_count * 3 >= build_count, "seed {seed}: {patch_count} of {build_count} patched");
}

#[test]
fn patched_builds_match_clean_builds() {
    support::get_seeds(0..2).for_each(compare_builds);
}
