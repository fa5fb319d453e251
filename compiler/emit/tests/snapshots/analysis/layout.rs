//! How a value's type decides its representation.

use expect_test::expect;

use crate::support::check;

#[test]
fn small_array_is_on_the_stack() {
    check(
        "func f(i int) int { var a [16]int; return a[i] }",
        expect![[r#"
            pub fn f(i: i64) -> i64 {
                let a: Array<i64, 16> = rt::zero();
                a.at(i).get()
            }
        "#]],
    );
}

#[test]
fn large_array_is_on_the_heap() {
    check(
        "func f(i int) int { var a [100000]int; return a[i] }",
        expect![[r#"
            pub fn f(i: i64) -> i64 {
                let a = Ptr::<Array<i64, 100000>>::zeroed();
                a.at(i).get()
            }
        "#]],
    );
}

#[test]
fn interface_that_no_package_can_implement_has_known_stores() {
    check(
        "type sizer interface{ size() int }
        type unit int
        func (u unit) size() int { return 1 }
        var s, _ = []int{}, sizer(unit(0))
        func f(v sizer, n int) { for i := 0; i < n; i++ { s[i] = v.size() } }",
        expect![[r#"
            pub fn f(v: &sizer, n: i64) {
                let s = &*rt::lend(S.view());
                for i in 0..n {
                    s.at(i).set(sizer_size(v));
                }
            }
        "#]],
    );
}

#[test]
fn interface_that_a_package_can_implement_may_store_anything() {
    check(
        "type sizer interface{ Size() int }
        type unit int
        func (u unit) Size() int { return 1 }
        var s, _ = []int{}, sizer(unit(0))
        func f(v sizer, n int) { for i := 0; i < n; i++ { s[i] = v.Size() } }",
        expect![[r#"
            pub fn f(v: &sizer, n: i64) {
                for i in 0..n {
                    let value = sizer_Size(v);
                    S.set_at(i, value);
                }
            }
        "#]],
    );
}
