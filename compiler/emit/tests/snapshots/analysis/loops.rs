//! Which loops are counted.

use expect_test::expect;

use crate::support::check;

#[test]
fn loop_with_a_fixed_bound_is_counted() {
    check(
        "func f(s []int) { for i := 1; i < len(s)-1; i++ { s[i] = 0 } }",
        expect![[r#"
            pub fn f(s: &Slice<i64>) {
                for i in 1..s.len() - 1 {
                    s.at(i).set(0);
                }
            }
        "#]],
    );
}

#[test]
fn loop_that_assigns_its_counter_is_not_counted() {
    check(
        "func f(n int) { for i := 0; i < n; i++ { i += 2 } }",
        expect![[r#"
            pub fn f(n: i64) {
                let mut i: i64 = 0;
                while i < n {
                    i += 2;
                    i += 1;
                }
            }
        "#]],
    );
}

#[test]
fn loop_that_assigns_its_bound_is_not_counted() {
    check(
        "func f(n int) { for i := 0; i < n; i++ { n-- } }",
        expect![[r#"
            pub fn f(mut n: i64) {
                let mut i: i64 = 0;
                while i < n {
                    n -= 1;
                    i += 1;
                }
            }
        "#]],
    );
}

#[test]
fn loop_up_to_the_length_of_a_map_is_not_counted() {
    check(
        "func f(m map[int]int) { for i := 0; i < len(m); i++ { delete(m, i) } }",
        expect![[r#"
            pub fn f(m: &Map<i64, i64>) {
                let mut i: i64 = 0;
                while i < m.len() {
                    m.delete(&i);
                    i += 1;
                }
            }
        "#]],
    );
}

#[test]
fn loop_with_another_step_is_not_counted() {
    check(
        "func f(n int) { for i := 0; i < n; i += 2 {} }",
        expect![[r#"
            pub fn f(n: i64) {
                let mut i: i64 = 0;
                while i < n {
                    i += 2;
                }
            }
        "#]],
    );
}
