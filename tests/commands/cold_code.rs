//! `gopr build` of a program with so much cold code that it becomes two crates.

use std::process::Command;

use crate::assert_contains;
use crate::support::{self, Sandbox};

#[test]
fn both_crates_share_state_and_report_the_line_of_a_panic() {
    let statements = "\ttotal = pick(total) + pick(1) + pick(2)\n".repeat(200);
    let source = format!(
        "var digits = []int{{3, 1, 2}}
var total int
func pick(n int) int {{ return digits[n%3] }}
func main() {{
	var hot, cold int
	fmt.Scan(&hot, &cold)
	for range 3 {{ total++ }}
	run(hot, cold)
}}
func run(hot, cold int) {{
{statements}	echo total
	pick(hot)
	echo digits[cold]
}}
"
    );
    let sandbox = Sandbox::with(&[("main.xgo", &format!("import \"fmt\"\n{source}"))]);
    sandbox.gopr("build main.xgo -o built").output();
    let run = |input: &str| {
        sandbox.write("input", input);
        let input = std::fs::File::open(sandbox.path("input")).unwrap();
        support::run(Command::new(sandbox.path("built")).env_clear().stdin(input))
    };
    assert_eq!(run("0 1").output(), "6\n1\n");
    assert_contains(&run("-1 1").stderr, "main.xgo:4\n");
    assert_contains(&run("0 3").stderr, "main.xgo:214\n");
}
