//! `gopr test` and the test classfile.

use expect_test::expect;

use crate::support::Sandbox;

const DOUBLE_TEST: &str = r#"if got := double(2); got != 5 {
	t.error "double(2) is", got
}
t.run "passes", t => {
	t.log "quiet"
}
t.run "stops", t => {
	t.cleanup => { t.log "cleaned up" }
	defer func() { recover() }()
	t.fatalf "after %d steps", 1
	t.error "never reached"
}
t.run "panics", t => {
	var empty []int
	echo empty[double(0)]
}
t.run "skips", t => {
	t.skip "not today"
}
"#;

fn project() -> Sandbox {
    Sandbox::with(&[
        ("lib/main.xgo", "func double(n int) int { return 2 * n }\nprintln \"the program\"\n"),
        ("lib/double_test.gox", DOUBLE_TEST),
        ("lib/main_test.gox", "if double(1) != 2 {\n\tt.fail\n}\n"),
    ])
}

#[test]
fn failures_are_reported_at_their_lines() {
    let outcome = project().gopr_in("lib", "test");
    assert_eq!(outcome.status, 1, "{outcome:?}");
    expect![[r#"
        --- FAIL: double
            double_test.gox:2: double(2) is 4
            --- FAIL: double/stops
                double_test.gox:10: after 1 steps
                double_test.gox:8: cleaned up
            --- FAIL: double/panics
                double_test.gox:15: panic: runtime error: index out of range [0] with length 0
        FAIL	.
    "#]]
    .assert_eq(&outcome.stdout);
}

#[test]
fn a_filter_or_a_file_picks_tests() {
    let sandbox = project();
    assert_eq!(sandbox.gopr("test ./... --run main -v").output(), "--- PASS: main\nok\tlib\n");
    assert_eq!(sandbox.gopr("test lib/main_test.gox").output(), "ok\tlib/main_test.gox\n");
    expect![[r#"
        --- FAIL: double
            lib/double_test.gox:2: double(2) is 4
            --- SKIP: double/skips
                lib/double_test.gox:18: not today
        --- PASS: main
        FAIL	lib
    "#]]
    .assert_eq(&sandbox.gopr("test lib --run skips -v").stdout);
}

#[test]
fn tests_are_no_part_of_the_program() {
    assert_eq!(project().gopr("run lib").output(), "the program\n");
}
