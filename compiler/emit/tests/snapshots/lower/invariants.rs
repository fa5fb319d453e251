//! Reads that are hoisted out of loops.

use expect_test::expect;

use crate::support::check;

#[test]
fn row_is_read_once_if_the_loop_runs() {
    check(
        "func f(c [][]int, i, n int) { for j := 0; j < n; j++ { c[i][j]++ } }",
        expect![[r#"
            pub fn f(c: &Slice<Slice<i64>>, i: i64, n: i64) {
                if 0 < n {
                    let row = &*rt::lend(c.at(i).view());
                    for j in 0..n {
                        row.at(j).add(1);
                    }
                }
            }
        "#]],
    );
}

#[test]
fn global_slice_is_read_once_without_a_guard() {
    check(
        "var s []int
        func f(n int) { for j := 0; j < n; j++ { s[j]++ } }",
        expect![[r#"
            pub fn f(n: i64) {
                let s = &*rt::lend(S.view());
                for j in 0..n {
                    s.at(j).add(1);
                }
            }
        "#]],
    );
}

#[test]
fn row_whose_index_changes_is_not_hoisted() {
    check(
        "func f(c [][]int, n int) { for j := 0; j < n; j++ { c[j][0]++ } }",
        expect![[r#"
            pub fn f(c: &Slice<Slice<i64>>, n: i64) {
                for j in 0..n {
                    c.at(j).view().at(0).add(1);
                }
            }
        "#]],
    );
}

#[test]
fn conditional_read_that_can_panic_is_not_hoisted() {
    check(
        "func f(c [][]int, i, n int) { for j := 0; j < n; j++ { if j > 1 { c[i][j]++ } } }",
        expect![[r#"
            pub fn f(c: &Slice<Slice<i64>>, i: i64, n: i64) {
                for j in 0..n {
                    if j > 1 {
                        c.at(i).view().at(j).add(1);
                    }
                }
            }
        "#]],
    );
}

#[test]
fn read_is_not_hoisted_above_a_division_that_can_panic() {
    check(
        "func f(c [][]int, i, n int) { for j := 0; j < n; j++ { x := 1 / i; c[i][j] = x } }",
        expect![[r#"
            pub fn f(c: &Slice<Slice<i64>>, i: i64, n: i64) {
                for j in 0..n {
                    let x = rt::div(1, i);
                    c.at(i).set_at(j, x);
                }
            }
        "#]],
    );
}

#[test]
fn read_that_can_panic_is_not_hoisted_above_a_store() {
    check(
        "var count int
        func f(c [][]int, i, n int) { for j := 0; j < n; j++ { count++; c[i][j] = 0 } }",
        expect![[r#"
            pub fn f(c: &Slice<Slice<i64>>, i: i64, n: i64) {
                for j in 0..n {
                    COUNT.add(1);
                    c.at(i).set_at(j, 0);
                }
            }
        "#]],
    );
}
