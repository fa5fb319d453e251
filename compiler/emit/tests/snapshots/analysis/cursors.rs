//! Pointers that traverse a structure without reference counting.

use expect_test::expect;

use crate::support::check;

#[test]
fn traversing_pointer_is_not_counted() {
    check(
        "type node struct{ next *node }
        func f(p *node) (n int) { for p != nil { p = p.next; n++ }; return }",
        expect![[r#"
            pub fn f(mut p: Ptr<node>, pin: rt::Pin) -> i64 {
                let mut p = rt::hold(p, pin);
                let mut n: i64 = 0;
                while !p.is_nil() {
                    p = p.next.peek(pin);
                    n += 1;
                }
                n
            }
        "#]],
    );
}

#[test]
fn traversing_pointer_is_counted_if_the_loop_allocates() {
    check(
        "type node struct{ next *node }
        func f(p *node) (s []int) { for p != nil { p = p.next; s = append(s, 1) }; return }",
        expect![[r#"
            pub fn f(mut p: Ptr<node>) -> Slice<i64> {
                let mut s: Slice<i64> = Slice::NIL;
                while !p.is_nil() {
                    p = p.next.get();
                    s.push(1);
                }
                s
            }
        "#]],
    );
}

#[test]
fn pointer_that_receives_one_of_several_results_is_counted() {
    check(
        "type node struct{ next *node }
        func pair() (*node, int) { return nil, 0 }
        func f(p *node) (n int) { p, n = pair(); for p != nil { p = p.next }; return }",
        expect![[r#"
            pub fn f(mut p: Ptr<node>, pin: rt::Pin) -> i64 {
                let mut n: i64 = 0;
                (p, n) = pair();
                while !p.is_nil() {
                    p = p.next.get();
                }
                n
            }
        "#]],
    );
}
