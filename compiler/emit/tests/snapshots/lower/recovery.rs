//! Which function may recover a panic.

use expect_test::expect;

use crate::support::check;

#[test]
fn caller_of_a_recovering_function_forfeits_the_panic() {
    check(
        "func g() { recover() }
        func f() { g() }",
        expect![[r#"
            pub fn f() {
                rt::Recovery::claim();
                g();
            }
        "#]],
    );
}

#[test]
fn function_that_recovers_does_not_forfeit() {
    check(
        "func g() { recover() }
        func f() { g(); recover() }",
        expect![[r#"
            pub fn f() {
                let recovery = rt::Recovery::claim();
                g();
                recovery.recover();
            }
        "#]],
    );
}

#[test]
fn deferred_function_that_calls_a_function_value_forfeits() {
    check(
        "func f(action func()) { action() }
        func main() { defer f(func() { recover() }) }",
        expect![[r#"
            #[inline]
            pub fn f(action: &Func<(), ()>) {
                rt::Recovery::claim();
                action.call(());
            }
        "#]],
    );
}

#[test]
fn nothing_forfeits_in_a_program_without_recover() {
    check(
        "func f(action func()) { action() }
        func main() { defer f(func() {}) }",
        expect![[r#"
            #[inline]
            pub fn f(action: &Func<(), ()>) {
                action.call(());
            }
        "#]],
    );
}
