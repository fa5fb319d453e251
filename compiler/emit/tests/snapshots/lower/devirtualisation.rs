//! Calls of function values that can only be one function.

use expect_test::expect;

use crate::support::{check, emit_function};

const DECLARATIONS: &str = "
    type job struct{ name string }
    type queue struct{ jobs []job; less func(a, b job) bool }
    func byName(a, b job) bool { return a.name < b.name }
    func f(q *queue) bool { return q.less(q.jobs[0], q.jobs[1]) }";

fn is_direct(main_body: &str) -> bool {
    !emit_function(&format!("func main() {{ {main_body} }}{DECLARATIONS}")).contains(".call(")
}

#[test]
fn only_literal_of_its_type_is_called_directly() {
    check(
        &format!("var q = queue{{less: func(a, b job) bool {{ return a == b }}}}{DECLARATIONS}"),
        expect![[r#"
            pub fn f(q: &Ptr<queue>) -> bool {
                call_literal(q.less.view(), q.jobs.view().at(0).view(), q.jobs.view().at(1).view())
            }
        "#]],
    );
}

#[test]
fn declared_function_may_be_used_as_a_value_many_times() {
    assert!(is_direct("f(&queue{less: byName}); f(&queue{less: byName})"));
}

#[test]
fn second_function_capture_or_assertion_keeps_the_indirect_call() {
    for main_body in [
        "f(&queue{less: byName}); f(&queue{less: func(a, b job) bool { return true }})",
        "flag := true; f(&queue{less: func(a, b job) bool { return flag }})",
        "f(&queue{less: any(byName).(func(a, b job) bool)})",
    ] {
        assert!(!is_direct(main_body), "{main_body}");
    }
}
