//! `range` loops.

use expect_test::expect;

use crate::support::check;

#[test]
fn integer_range_becomes_a_counted_loop() {
    check(
        "func f(n int) (sum int) { for i := range n { sum += i }; return }",
        expect![[r#"
            pub fn f(n: i64) -> i64 {
                let mut sum: i64 = 0;
                for i in 0..n {
                    sum += i;
                }
                sum
            }
        "#]],
    );
}

#[test]
fn slice_that_the_body_assigns_is_saved_first() {
    check(
        "func f(s []int) (sum int) { for _, x := range s { s = nil; sum += x }; return }",
        expect![[r#"
            pub fn f(mut s: Slice<i64>) -> i64 {
                let mut sum: i64 = 0;
                let items = s.clone();
                for index in 0..items.len() {
                    let x = items.at(index).get();
                    s = Slice::NIL;
                    sum += x;
                }
                sum
            }
        "#]],
    );
}

#[test]
fn slice_that_the_body_does_not_assign_is_not_saved() {
    check(
        "func f(s []int) (sum int) { for _, x := range s { sum += x }; return }",
        expect![[r#"
            pub fn f(s: &Slice<i64>) -> i64 {
                let mut sum: i64 = 0;
                for index in 0..s.len() {
                    let x = s.at(index).get();
                    sum += x;
                }
                sum
            }
        "#]],
    );
}

#[test]
fn array_is_copied_if_its_values_are_read() {
    check(
        "var a [3]int
        func f() { for i, x := range a { a[2-i] = x } }",
        expect![[r#"
            pub fn f(pin: rt::Pin) {
                let array = A.get();
                for i in 0_i64..3 {
                    let x = array.at(i).get();
                    A.at(2 - i).set(x);
                }
            }
        "#]],
    );
}

#[test]
fn array_is_not_evaluated_for_its_indexes() {
    check(
        "func f(p *[3]int) (sum int) { for i := range *p { sum += i }; return }",
        expect![[r#"
            pub fn f(p: &Ptr<Array<i64, 3>>) -> i64 {
                let mut sum: i64 = 0;
                for i in 0_i64..3 {
                    sum += i;
                }
                sum
            }
        "#]],
    );
}

#[test]
fn channel_range_receives_until_it_is_closed() {
    check(
        "func f(c chan int) (sum int) { for x := range c { sum += x }; return }",
        expect![[r#"
            pub fn f(c: &Chan<i64>) -> i64 {
                let mut sum: i64 = 0;
                loop {
                    let (x, open) = c.receive_ok();
                    if !open {
                        break;
                    }
                    sum += x;
                }
                sum
            }
        "#]],
    );
}

#[test]
fn string_range_uses_the_runtime_iterator() {
    check(
        "func f(s string) (sum rune) { for _, r := range s { sum += r }; return }",
        expect![[r#"
            pub fn f(s: &Str) -> i32 {
                let mut sum: i32 = 0;
                for (_, r) in s.runes() {
                    sum += r;
                }
                sum
            }
        "#]],
    );
}
