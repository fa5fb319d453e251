//! Go's order of evaluation.

use expect_test::expect;

use crate::support::check;

#[test]
fn call_is_hoisted_above_a_read_that_it_can_change() {
    check(
        "var n int
        func next() int { n++; return n }
        func f() []int { return []int{n, next()} }",
        expect![[r#"
            pub fn f() -> Slice<i64> {
                let value = next();
                Slice::<i64>::new([N.get(), value])
            }
        "#]],
    );
}

#[test]
fn call_without_stores_is_not_hoisted() {
    check(
        "var n int
        func get() int { return n }
        func f() []int { return []int{n, get()} }",
        expect![[r#"
            pub fn f() -> Slice<i64> {
                Slice::<i64>::new([N.get(), get()])
            }
        "#]],
    );
}

#[test]
fn call_is_not_hoisted_above_a_plain_local() {
    check(
        "var n int
        func next() int { n++; return n }
        func f(a int) []int { return []int{a, next()} }",
        expect![[r#"
            pub fn f(a: i64) -> Slice<i64> {
                Slice::<i64>::new([a, next()])
            }
        "#]],
    );
}

#[test]
fn call_is_made_before_the_assigned_element_is_located() {
    check(
        "var s []int
        func reset() int { s = nil; return 1 }
        func f() { s[0] = reset() }",
        expect![[r#"
            pub fn f() {
                let value = reset();
                S.set_at(0, value);
            }
        "#]],
    );
}

#[test]
fn call_stays_inside_its_short_circuit_operand() {
    check(
        "var n int
        func next() int { n++; return n }
        func f(a bool) bool { return a && n < next() }",
        expect![[r#"
            pub fn f(a: bool) -> bool {
                a
                    && {
                        let value = next();
                        N.get() < value
                    }
            }
        "#]],
    );
}
