//! Which code runs under a `Pin`, which defers frees so that reads need no reference counting.

use expect_test::expect;

use crate::support::check;

#[test]
fn function_that_replaces_what_it_reads_takes_a_pin() {
    check(
        "type node struct{ next *node; value int }
        func f(p *node) int { next := p.next; p.next = nil; return next.value }",
        expect![[r#"
            pub fn f(p: &Ptr<node>, pin: rt::Pin) -> i64 {
                let next = &*p.next.peek(pin);
                p.next.set(Ptr::NIL);
                next.value.get()
            }
        "#]],
    );
}

#[test]
fn function_that_allocates_takes_no_pin() {
    check(
        "type node struct{ next *node; value int }
        func f(p *node) []int { next := p.next; p.next = nil; return make([]int, next.value) }",
        expect![[r#"
            pub fn f(p: &Ptr<node>) -> Slice<i64> {
                let next = p.next.get();
                p.next.set(Ptr::NIL);
                Slice::<i64>::make(next.value.get())
            }
        "#]],
    );
}

#[test]
fn allocation_in_a_callee_prevents_the_pin() {
    check(
        "type node struct{ next *node; value int }
        func g(n int) int { return len(make([]int, n)) }
        func f(p *node) int { next := p.next; p.next = nil; return g(next.value) }",
        expect![[r#"
            pub fn f(p: &Ptr<node>) -> i64 {
                let next = p.next.get();
                p.next.set(Ptr::NIL);
                g(next.value.get())
            }
        "#]],
    );
}

#[test]
fn call_of_a_function_value_prevents_the_pin() {
    check(
        "type node struct{ next *node; value int }
        func f(p *node, g func(int)) { next := p.next; p.next = nil; g(next.value) }",
        expect![[r#"
            pub fn f(p: &Ptr<node>, g: &Func<(i64,), ()>) {
                let next = p.next.get();
                p.next.set(Ptr::NIL);
                g.call((next.value.get(),));
            }
        "#]],
    );
}

#[test]
fn formatting_in_a_panic_argument_keeps_the_pin() {
    check(
        r#"import "standard"
        type node struct{ next *node; value int }
        func f(p *node) {
            next := p.next
            p.next = nil
            if next.value < 0 { panic(standard.Itoa(p.value)) }
        }"#,
        expect![[r#"
            pub fn f(p: &Ptr<node>, pin: rt::Pin) {
                let next = &*p.next.peek(pin);
                p.next.set(Ptr::NIL);
                if next.value.get() < 0 {
                    rt::panic(Any::new(&rt::STRING, standard::Itoa(p.value.get())));
                }
            }
        "#]],
    );
}

#[test]
fn element_is_copied_if_a_panic_argument_reads_it() {
    check(
        r#"import "standard"
        type item struct{ name string; bad bool }
        func f(s []item, x any) {
            for _, it := range s { if it.bad { panic(standard.Describe(x) + it.name) } }
        }"#,
        expect![[r#"
            pub fn f(s: &Slice<item>, x: &Any, pin: rt::Pin) {
                for index in 0..s.len() {
                    let it = s.at(index).get();
                    if it.bad.get() {
                        rt::panic(Any::new(
                            &rt::STRING,
                            Str::concat(&[&standard::Describe(x.clone()), it.name.view()]),
                        ));
                    }
                }
            }
        "#]],
    );
}

#[test]
fn element_is_aliased_if_nothing_can_store_to_it() {
    check(
        "type item struct{ name string; bad bool }
        func f(s []item) (n int) { for _, it := range s { if it.bad { n++ } }; return }",
        expect![[r#"
            pub fn f(s: &Slice<item>) -> i64 {
                let mut n: i64 = 0;
                for index in 0..s.len() {
                    let it = s.at(index).view();
                    if it.bad.get() {
                        n += 1;
                    }
                }
                n
            }
        "#]],
    );
}

#[test]
fn tail_recursion_keeps_its_stack_frames() {
    check(
        "func f(n int) int { return f(n + 1) }",
        expect![[r#"
            pub fn f(n: i64) -> i64 {
                let frame = rt::Frame;
                rt::recursing();
                f(n + 1)
            }
        "#]],
    );
}
