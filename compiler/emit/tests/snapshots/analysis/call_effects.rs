//! The effects of calls into packages, shown by whether `s` is hoisted out of the loop.

use expect_test::expect;

use crate::support::check;

#[test]
fn pure_function_of_scalars_stores_nothing() {
    check(
        r#"import "standard"
        var s []int
        func f(n int) { for i := 0; i < n; i++ { s[i] = standard.Abs(i) } }"#,
        expect![[r#"
            pub fn f(n: i64) {
                let s = &*rt::lend(S.view());
                for i in 0..n {
                    s.at(i).set(standard::Abs(i));
                }
            }
        "#]],
    );
}

#[test]
fn function_without_parameters_stores_nothing() {
    check(
        r#"import "standard"
        var s []int
        func f(n int) { for i := 0; i < n; i++ { s[i] = standard.Next() } }"#,
        expect![[r#"
            pub fn f(n: i64) {
                let s = &*rt::lend(S.view());
                for i in 0..n {
                    let value = standard::Next();
                    s.at(i).set(value);
                }
            }
        "#]],
    );
}

#[test]
fn function_that_may_block_lets_goroutines_store_anything() {
    check(
        r#"import "standard"
        var s []int
        func f(n int) { for i := 0; i < n; i++ { standard.Seed(s[i]) } }
        func main() { go f(1) }"#,
        expect![[r#"
            pub fn f(n: i64) {
                for i in 0..n {
                    rt::preempt();
                    standard::Seed(S.get_at(i));
                }
            }
        "#]],
    );
}

#[test]
fn function_of_an_interface_may_store_anything() {
    check(
        r#"import "standard"
        var s []int
        func f(n int, v any) { for i := 0; i < n; i++ { s[i] = len(standard.Describe(v)) } }"#,
        expect![[r#"
            pub fn f(n: i64, v: &Any) {
                for i in 0..n {
                    let value = standard::Describe(v.clone());
                    let value_2 = value.size();
                    S.set_at(i, value_2);
                }
            }
        "#]],
    );
}

#[test]
fn function_of_a_crate_without_the_declaration_may_store_anything() {
    check(
        r#"import "external"
        var s []int
        func f(n int) { for i := 0; i < n; i++ { s[i] = external.abs(i) } }"#,
        expect![[r#"
            pub fn f(n: i64) {
                for i in 0..n {
                    let value = rt::call!(external::abs(i));
                    S.set_at(i, value);
                }
            }
        "#]],
    );
}
