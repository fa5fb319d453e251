//! Which functions of a standalone program are left unoptimised, and how the two crates call each
//! other.

use expect_test::expect;

use crate::support::emit_tiers;

/// A program whose function `f` has `statement` after 130 others, and is called by `call`.
fn make_program(statement: &str, call: &str) -> String {
    let padding = "n = n*3 + n*5 + n*7 + n*9 + n*11\n".repeat(130);
    format!(
        "import (\"standard\"; \"external\")
        var n = external.abs(standard.Next())
        func g() {{ for n < 9 {{ n++ }} }}
        func f(items []int) {{\n{padding}{statement}\n}}
        func main() {{ {call} }}"
    )
}

fn is_cold(statement: &str, call: &str) -> bool {
    emit_tiers(&make_program(statement, call)).is_some_and(|[_, cold]| cold.contains("pub fn f("))
}

#[test]
fn crates_call_each_other_through_hooks_and_wrappers() {
    let roots = emit_tiers(&make_program("g()", "f(nil)")).unwrap().map(|text| {
        let is_link =
            |line: &&str| ["HOOK", "super::g(", "gopr_program"].iter().any(|it| line.contains(it));
        String::from_iter(text.split_inclusive('\n').filter(is_link))
    });
    expect![[r#"
        pub static __HOOK_f: rt::Hook<fn(&Slice<i64>)> = rt::Hook::new(|_| unreachable!());
            __HOOK_f.get()(unnamed)
                super::g()
        ---
        use ::gopr_program::{N};
        use ::gopr_program::__wrappers::{g, main_, init_variables};
            ::gopr_program::__HOOK_f.set(f);
    "#]]
    .assert_eq(&roots.join("---\n"));
}

#[test]
fn function_that_runs_once_in_bounded_time_is_cold() {
    for statement in ["g()", "items = make([]int, 100)", "standard.Seed(n)"] {
        assert!(is_cold(statement, "f(nil)"), "{statement}");
    }
}

#[test]
fn function_that_may_be_called_many_times_is_optimised() {
    for call in ["for n < 9 { f(nil) }", "again: f(nil); if n < 9 { goto again }"] {
        assert!(!is_cold("", call), "{call}");
    }
}

#[test]
fn function_whose_own_code_may_run_long_is_optimised() {
    for statement in [
        "for n < 9 { n++ }",
        "items = make([]int, n)",
        "items = append(items, items...)",
        "copy(items, items[1:])",
        "standard.AfterFunc(1, func() {})",
        "n = external.abs(n)",
    ] {
        assert!(!is_cold(statement, "f(nil)"), "{statement}");
    }
}
