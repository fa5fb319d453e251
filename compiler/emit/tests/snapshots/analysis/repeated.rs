//! Only a function that may be called many times is offered for inlining.
//!
//! In a small program that applies only to functions that take or return a function value.

use expect_test::expect;

use crate::support::check;

#[test]
fn function_called_in_a_loop_is_inlined() {
    check(
        "func f(action func()) { action() }
        func main() { for { f(nil) } }",
        expect![[r#"
            #[inline]
            pub fn f(action: &Func<(), ()>) {
                action.call(());
            }
        "#]],
    );
}

#[test]
fn function_called_once_is_not_inlined() {
    check(
        "func f(action func()) { action() }
        func main() { f(nil) }",
        expect![[r#"
            pub fn f(action: &Func<(), ()>) {
                action.call(());
            }
        "#]],
    );
}

#[test]
fn callee_of_a_recursive_function_is_inlined() {
    check(
        "func f(action func()) { action() }
        func g() { f(nil); g() }",
        expect![[r#"
            #[inline]
            pub fn f(action: &Func<(), ()>) {
                action.call(());
            }
        "#]],
    );
}

#[test]
fn function_called_by_a_closure_is_inlined() {
    check(
        "func f(action func()) { action() }
        func g(action func()) func() { return func() { f(action) } }",
        expect![[r#"
            #[inline]
            pub fn f(action: &Func<(), ()>) {
                action.call(());
            }
        "#]],
    );
}
