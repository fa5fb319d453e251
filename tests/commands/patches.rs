//! Edits of a large program, which `gopr run` compiles apart from the rest.

use std::fs::File;
use std::path::PathBuf;

use crate::support::{self, Outcome, Sandbox};
use crate::{assert_contains, write_script};

const PROGRAM: &str = r#"import "fmt"

type Shape interface{ Area() int }
type Square struct{ side int }
type Strip struct{ length int }
type Bound struct{ most int }

func (s Square) Area() int { return s.side * s.side }
func (s Strip) Area() int { return s.length }
func (s Strip) String() string { return "strip" }

var calls = 100

func count() int { calls++; return calls }
func shapes() [2]Shape { return [2]Shape{Square{side: 3}, Strip{4}} }
func pick(list []int, at int) int { return list[at] }
func wrap(a int) int { return limit(a, bound()) }
func limit(a int, by Bound) int { return a % by.most }
func bound() Bound { return Bound{most: 7} }

func total() (sum int) {
	for _, shape := range shapes() {
		if _, isSquare := shape.(Square); isSquare {
			sum += 1000
		}
		sum += shape.Area()
	}
	return
}

func main() {
	count()
	fmt.Println(total(), shapes(), count(), calls, pick([]int{7}, 0), padding())
}
"#;

/// A program that is edited again and again, with a log of rustc's runs.
struct Desk {
    sandbox: Sandbox,
    text: String,
    opt_setting: &'static str,
}

impl Desk {
    fn with(program: &str) -> Desk {
        let units = 0..150;
        let unit = |n| {
            format!(
                "func pad{n}(a int) int {{ if a > {n} {{ a -= a / 2 }}; return wrap(a * 3) }}\n"
            )
        };
        let calls = String::from_iter(units.clone().map(|n| format!("\ta = pad{n}(a)\n")));
        let units = String::from_iter(units.map(unit));
        let text = format!("{program}{units}func padding() (a int) {{\n{calls}\treturn\n}}\n");
        let sandbox = Sandbox::with(&[]);
        let script = format!("echo \"$@\" >> \"{}\"\nexec \"$@\"", sandbox.path("log").display());
        write_script(&sandbox, "wrapper", &script);
        Desk { sandbox, text, opt_setting: "off" }
    }

    fn run(&self) -> Outcome {
        self.sandbox.write("main.xgo", &self.text);
        self.sandbox.write("log", "");
        let mut command =
            self.sandbox.command("", &format!("run --opt={} main.xgo", self.opt_setting));
        support::run(command.env("RUSTC_WRAPPER", self.sandbox.path("wrapper")))
    }

    fn edit(&mut self, old: &str, new: &str) -> Outcome {
        assert_contains(&self.text, old);
        self.text = self.text.replace(old, new);
        self.run()
    }

    /// The library that the last run made of the whole program, if it made one.
    fn new_base(&self) -> Option<PathBuf> {
        let log = self.sandbox.read("log");
        let line = log.lines().find(|line| line.contains("--crate-name gopr_program"))?;
        let folder = line.split_once("--out-dir=")?.1.split_once(" --")?.0;
        Some(PathBuf::from(folder).join("libgopr_program.rlib"))
    }

    #[track_caller]
    fn patch(&mut self, old: &str, new: &str) -> Outcome {
        let outcome = self.edit(old, new);
        assert_eq!(self.new_base(), None, "{}", outcome.stderr);
        assert!(!outcome.has_failed_incremental_build(), "{}", outcome.stderr);
        outcome
    }
}

fn each_edit_shows(mut desk: Desk, is_optimised: bool) {
    assert_eq!(desk.run().output(), "1013 [{3} strip] 102 102 7 0\n");
    let base = desk.new_base().unwrap();
    let log = desk.sandbox.read("log");
    assert_eq!(log.lines().last().unwrap().contains("-Copt-level=3"), is_optimised);

    for (old, new, output) in [
        ("s.side * s.side", "s.side * 10", "1034 [{3} strip] 102 102 7 0\n"),
        ("return \"strip\"", "return \"band\"", "1034 [{3} band] 102 102 7 0\n"),
        ("{ side int }", "{ name string; side int }", "1034 [{ 3} band] 102 102 7 0\n"),
        // Old and new code share one variable, until that changes too.
        ("calls = 100", "calls = 200", "1034 [{ 3} band] 202 202 7 0\n"),
        ("calls++;", "calls += 2;", "1034 [{ 3} band] 204 204 7 0\n"),
        ("func (s Strip) String()", "func (s Strip) Name()", "1034 [{ 3} {4}] 204 204 7 0\n"),
        ("s.side * 10", "s.side * s.side", "1013 [{ 3} {4}] 204 204 7 0\n"),
    ] {
        assert_eq!(desk.patch(old, new).output(), output, "after {new}");
    }

    // Most of the program leads to these.
    for (old, new, last) in [
        ("a % by.most", "by.most - 1", "6"),
        ("{ most int }", "{ least, most int }", "6"),
        ("return limit(a, bound())", "return limit(a, bound()) + 2", "8"),
        ("by.most - 1", "by.least - 2", "0"),
    ] {
        assert_eq!(
            desk.patch(old, new).output(),
            format!("1013 [{{ 3}} {{4}}] 204 204 7 {last}\n")
        );
    }

    // A failure in code that was compiled before its lines moved.
    let at = |desk: &Desk, words: &str| {
        let line = desk.text.lines().position(|line| line.contains(words)).unwrap();
        format!("\tat main.xgo:{}\n", line + 1)
    };
    desk.patch("type Shape ", "// Two more\n// lines.\ntype Shape ").output();
    let failed = desk.patch("[]int{7}, 0", "[]int{7}, count()");
    assert_contains(&failed.stderr, &at(&desk, "func pick"));
    let failed = desk.patch("\tcount()\n", "\tpanic(count())\n");
    assert_contains(&failed.stderr, &at(&desk, "panic(count())"));
    desk.patch("\tpanic(count())\n", "");

    File::create(base).unwrap();
    let outcome = desk.edit("{7}, count()", "{8}, 0");
    assert_contains(&outcome.stderr, "incremental build failed");
    assert_eq!(outcome.output(), "1013 [{ 3} {4}] 202 202 8 0\n");
    assert!(desk.new_base().is_some());

    // Most of the program changes, and then a little again.
    assert_eq!(desk.edit("wrap(a * 3)", "wrap(a) + 5").output(), "1013 [{ 3} {4}] 202 202 8 5\n");
    assert!(desk.new_base().is_some());
    assert_eq!(desk.patch("Strip{4}", "Strip{6}").output(), "1015 [{ 3} {6}] 202 202 8 5\n");
}

#[test]
fn a_function_whose_types_change_is_not_called_by_old_code() {
    let mut desk = Desk::with(PROGRAM);
    desk.text = desk.text.replace("wrap(a * 3)", "limit(a+3, bound())");
    assert_contains(&desk.run().output(), " 7 4\n");
    assert_contains(&desk.patch("most: 7", "most: 1").output(), " 7 0\n");
    assert_contains(&desk.edit("{ most int }", "{ name string; most int }").output(), " 7 0\n");
    assert!(desk.new_base().is_some());
    assert_contains(
        &desk
            .edit("limit(a int,", "limit(more ...any) int { return 9 }\nfunc unused(a int,")
            .output(),
        " 7 9\n",
    );
    assert!(desk.new_base().is_some());
}

#[test]
fn hundreds_of_functions_may_have_names_that_no_file_can_have() {
    let names = Vec::from_iter(('一'..).take(300));
    let body = "\ta = a*3%7 + 1\n".repeat(12);
    let functions =
        names.iter().map(|name| format!("func {name}(a int) int {{\n{body}\treturn a\n}}\n"));
    let calls = names.iter().map(|name| format!("sum += {name}(0) * 0 + 1\n"));
    let text =
        format!("{}sum := 0\n{}echo sum", String::from_iter(functions), String::from_iter(calls));
    assert_eq!(Sandbox::with(&[("a.xgo", &text)]).gopr("run a.xgo").output(), "300\n");
}

#[test]
fn each_edit_shows_without_compiling_the_rest() {
    each_edit_shows(Desk::with(PROGRAM), false);
}

#[test]
fn each_edit_shows_in_an_optimised_program() {
    each_edit_shows(Desk { opt_setting: "on", ..Desk::with(PROGRAM) }, true);
}
