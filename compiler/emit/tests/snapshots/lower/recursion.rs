//! The location that a stack overflow reports.

use expect_test::expect;

use crate::support::check;

#[test]
fn location_is_recorded_after_the_base_case() {
    check(
        "func f(n int) int { if n < 2 { return n }; return f(n-1) + f(n-2) }",
        expect![[r#"
            #[inline(always)]
            pub fn f(n: i64) -> i64 {
                if n < 2 {
                    return n;
                }
                fn recur(n: i64) -> i64 {
                    rt::recursing();
                    f(n - 1) + f(n - 2)
                }
                recur(n)
            }
        "#]],
    );
}

#[test]
fn mutual_recursion_records_its_location() {
    check(
        "func g(n int) int { return f(n) + f(n) }
        func f(n int) int { return g(n) + g(n) }",
        expect![[r#"
            pub fn f(n: i64) -> i64 {
                rt::recursing();
                g(n) + g(n)
            }
        "#]],
    );
}

#[test]
fn closure_that_can_call_itself_records_its_location() {
    check(
        "func f() func() { var again func(); again = func() { again() }; return again }",
        expect![[r#"
            pub fn f() -> Func<(), ()> {
                let again = Ptr::<Func<(), ()>>::zeroed();
                again.set(Func::new(
                    (again.clone(),),
                    |&(ref again,), (): ()| {
                        rt::recursing();
                        again.get().call(());
                    },
                ));
                again.get()
            }
        "#]],
    );
}

#[test]
fn closure_that_calls_a_constant_closure_records_nothing() {
    check(
        "func f(inner func()) func() { return func() { inner() } }",
        expect![[r#"
            pub fn f(inner: &Func<(), ()>) -> Func<(), ()> {
                Func::new(
                    (inner.clone(),),
                    |&(ref inner,), (): ()| {
                        inner.call(());
                    },
                )
            }
        "#]],
    );
}
