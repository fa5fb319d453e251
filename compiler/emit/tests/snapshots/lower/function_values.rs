//! Declared functions that are used as values.

use expect_test::expect;

use crate::support::check;

#[test]
fn function_value_becomes_a_closure_that_owns_its_arguments() {
    check(
        "func g(s string) int { return len(s) }
        func f() func(string) int { return g }",
        expect![[r#"
            pub fn f() -> Func<(Str,), i64> {
                Func::new(
                    (),
                    |&(), (s,): (Str,)| -> i64 {
                        g(&s)
                    },
                )
            }
        "#]],
    );
}

#[test]
fn direct_call_makes_no_closure() {
    check(
        r#"func g(s string) int { return len(s) }
        func f() int { return g("a") }"#,
        expect![[r#"
            pub fn f() -> i64 {
                g(&lit("a"))
            }
        "#]],
    );
}
