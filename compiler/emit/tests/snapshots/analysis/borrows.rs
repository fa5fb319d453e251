//! Parameters that are passed by reference.

use expect_test::expect;

use crate::support::check;

#[test]
fn parameter_that_is_only_read_is_borrowed() {
    check(
        "func f(s string, n int) int { return len(s) + n }",
        expect![[r#"
            pub fn f(s: &Str, n: i64) -> i64 {
                s.size() + n
            }
        "#]],
    );
}

#[test]
fn returned_parameter_is_owned() {
    check(
        "func f(s string) string { return s }",
        expect![[r#"
            pub fn f(s: Str) -> Str {
                s
            }
        "#]],
    );
}

#[test]
fn stored_parameter_is_owned() {
    check(
        "var saved string
        func f(s string) { saved = s }",
        expect![[r#"
            pub fn f(s: Str) {
                SAVED.set(s);
            }
        "#]],
    );
}

#[test]
fn assigned_parameter_is_owned() {
    check(
        "func f(s string) int { s = s[1:]; return len(s) }",
        expect![[r#"
            pub fn f(mut s: Str) -> i64 {
                s.skip(1);
                s.size()
            }
        "#]],
    );
}
