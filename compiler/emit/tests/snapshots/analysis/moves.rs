//! Last uses, which move a value instead of cloning it.

use expect_test::expect;

use crate::support::check;

#[test]
fn last_use_moves_and_earlier_use_clones() {
    check(
        "var a, b string
        func f(s string) { a = s; b = s }",
        expect![[r#"
            pub fn f(s: Str) {
                A.set(s.clone());
                B.set(s);
            }
        "#]],
    );
}

#[test]
fn use_in_a_loop_clones() {
    check(
        "var a string
        func f(s string, n int) { for i := 0; i < n; i++ { a = s } }",
        expect![[r#"
            pub fn f(s: Str, n: i64) {
                for i in 0..n {
                    A.set(s.clone());
                }
            }
        "#]],
    );
}

#[test]
fn each_branch_has_its_own_last_use() {
    check(
        "var a, b string
        func f(s string, c bool) { if c { a = s } else { b = s } }",
        expect![[r#"
            pub fn f(s: Str, c: bool) {
                if c {
                    A.set(s);
                } else {
                    B.set(s);
                }
            }
        "#]],
    );
}

#[test]
fn local_that_one_statement_uses_twice_is_cloned() {
    check(
        "func f(s string) (string, string) { return s, s }",
        expect![[r#"
            pub fn f(s: Str) -> (Str, Str) {
                (s.clone(), s.clone())
            }
        "#]],
    );
}

#[test]
fn use_before_a_backward_goto_clones() {
    check(
        r#"var a string
        func f(s string) {
        again:
            a = s
            if a == "" { goto again }
        }"#,
        expect![[r#"
            pub fn f(s: Str) {
                let mut resume = 0;
                loop {
                    if resume <= 0 {}
                    if resume <= 1 {
                        A.set(s.clone());
                        if A.view().is_empty() {
                            resume = 1;
                            continue;
                        }
                    }
                    break;
                }
            }
        "#]],
    );
}
