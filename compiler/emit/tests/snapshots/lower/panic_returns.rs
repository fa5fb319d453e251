//! Panics that reach their `recover` by returning.

use expect_test::expect;

use crate::support::check;

#[test]
fn function_between_panic_and_recover_returns_early() {
    check(
        "func parse(n int) int { if n < 0 { panic(n) }; return n }
        func f(n int) int { if n > 9 { panic(n) }; m := parse(n); return parse(m + parse(n)) }
        func run(n int) int { defer func() { recover() }(); return f(n) }
        func main() { for i := range 9 { run(i) } }",
        expect![[r#"
            pub fn f(n: i64) -> i64 {
                if n > 9 {
                    rt::raise(Any::new(&rt::INT, n));
                    return 0;
                }
                let m = parse(n);
                if rt::is_raised() {
                    return 0;
                }
                parse(m
                    + {
                        let value = parse(n);
                        if rt::is_raised() {
                            return 0;
                        }
                        value
                    })
            }
        "#]],
    );
}

#[test]
fn recovering_function_leaves_its_guard() {
    check(
        "func parse(n int) int { if n < 0 { panic(n) }; return n }
        func f(n int) { defer func() { recover() }(); parse(n); parse(n + 1) }
        func main() { for i := range 9 { f(i) } }",
        expect![[r#"
            pub fn f(n: i64) {
                rt::deferring(
                    (),
                    |&(), (): ()| {
                        let recovery = rt::Recovery::claim();
                        recovery.recover();
                    },
                    || {
                        parse(n);
                        if rt::is_raised() {
                            return;
                        }
                        parse(n + 1);
                        if rt::is_raised() {
                            return;
                        }
                    },
                );
                if rt::is_raised() {
                    rt::unwind_raised();
                }
            }
        "#]],
    );
}

#[test]
fn other_caller_starts_unwinding() {
    check(
        "func parse(n int) int { if n < 0 { panic(n) }; return n }
        func f(n int) int { return parse(n) }
        func run(n int) int { defer func() { recover() }(); return parse(n) }
        func main() { for i := range 9 { run(i) } }",
        expect![[r#"
            pub fn f(n: i64) -> i64 {
                let value = parse(n);
                if rt::is_raised() {
                    rt::unwind_raised();
                }
                value
            }
        "#]],
    );
}

#[test]
fn function_that_recovers_once_uses_unwinding() {
    check(
        "func f(n int) { panic(n) }
        func main() { defer func() { recover() }(); f(1) }",
        expect![[r#"
            pub fn f(n: i64) {
                rt::panic(Any::new(&rt::INT, n));
            }
        "#]],
    );
}
