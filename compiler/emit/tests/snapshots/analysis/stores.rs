//! Type-based alias analysis, shown by whether `s` is hoisted out of the loop.

use expect_test::expect;

use crate::support::check;

#[test]
fn store_of_another_type_does_not_alias() {
    check(
        r#"var s []int
        func f(p *string, n int) { for i := 0; i < n; i++ { s[i]++; *p = "" } }"#,
        expect![[r#"
            pub fn f(p: &Ptr<Str>, n: i64) {
                let s = &*rt::lend(S.view());
                for i in 0..n {
                    s.at(i).add(1);
                    p.set(lit(""));
                }
            }
        "#]],
    );
}

#[test]
fn store_of_the_same_underlying_type_may_alias() {
    check(
        "type row []int
        var s []int
        func f(p *row, n int) { for i := 0; i < n; i++ { s[i]++; *p = nil } }",
        expect![[r#"
            pub fn f(p: &Ptr<row>, n: i64) {
                for i in 0..n {
                    S.view().at(i).add(1);
                    p.set(Slice::NIL);
                }
            }
        "#]],
    );
}

#[test]
fn store_of_a_struct_may_alias_its_fields() {
    check(
        "type table struct{ row []int }
        var s []int
        func f(p *table, n int) { for i := 0; i < n; i++ { s[i]++; *p = table{} } }",
        expect![[r#"
            pub fn f(p: &Ptr<table>, n: i64) {
                for i in 0..n {
                    S.view().at(i).add(1);
                    p.set(rt::zero::<table>());
                }
            }
        "#]],
    );
}

#[test]
fn store_in_a_callee_may_alias() {
    check(
        "var s []int
        func reset() { s = nil }
        func f(n int) { for i := 0; i < n; i++ { s[i]++; reset() } }",
        expect![[r#"
            pub fn f(n: i64) {
                for i in 0..n {
                    S.view().at(i).add(1);
                    reset();
                }
            }
        "#]],
    );
}

#[test]
fn types_that_differ_only_in_tags_may_alias() {
    check(
        r#"var s []struct{ a int "tag" }
        func f(p *[]struct{ a int }, n int) { for i := 0; i < n; i++ { s[i].a++; *p = nil } }"#,
        expect![[r#"
            pub fn f(p: &Ptr<Slice<Struct_2>>, n: i64) {
                for i in 0..n {
                    S.view().at(i).a.add(1);
                    p.set(Slice::NIL);
                }
            }
        "#]],
    );
}
