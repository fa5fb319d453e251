//! Whether a program is certain to be short-running, so that optimising it gains nothing.

use crate::support::is_short_running;

#[test]
fn loops_with_small_constant_bounds_are_short_running() {
    assert!(is_short_running("func main() { for i := 0; i < 1000; i++ {} }"));
    assert!(is_short_running("func main() { for i := 1000; i > 0; i -= 2 {} }"));
    assert!(is_short_running("func main() { s := []int{1, 2}; for range s {} }"));
}

#[test]
fn loops_with_large_or_unknown_bounds_are_not() {
    assert!(!is_short_running("func main() { for i := 0; i < 100000000; i++ {} }"));
    assert!(!is_short_running("func f(n int) { for i := 0; i < n; i++ {} }"));
    assert!(!is_short_running("func main() { for i := 0; i < 10; i++ { i-- } }"));
    assert!(!is_short_running("func main() { for i := 0; i < 10; i-- {} }"));
}

#[test]
fn cost_of_a_callee_is_multiplied_by_the_iteration_count() {
    let callee = "func g() { for i := 0; i < 10000; i++ {} }";
    assert!(is_short_running(&format!("{callee}\nfunc main() {{ for range 2 {{ g() }} }}")));
    assert!(!is_short_running(&format!("{callee}\nfunc main() {{ for range 10000 {{ g() }} }}")));
}

#[test]
fn recursion_and_goto_are_not_short_running() {
    assert!(!is_short_running("func f(n int) { if n > 0 { f(n - 1) } }"));
    assert!(!is_short_running("func main() {\nagain:\ngoto again\n}"));
}

#[test]
fn closure_call_is_short_running_only_outside_loops() {
    assert!(is_short_running("func main() { n := 0; g := func() { n++ }; h := g; h() }"));
    assert!(!is_short_running(
        "func main() { n := 0; g := func() { n++ }; h := g; for range 2 { h() } }"
    ));
}

#[test]
fn package_may_call_a_callback_any_number_of_times() {
    assert!(is_short_running("import \"external\"\nfunc main() { external.abs(1) }"));
    assert!(!is_short_running("import \"external\"\nfunc main() { external.apply(x => x) }"));
}
