//! Reads that are not counted, because no store can replace the value while it is in use.

use expect_test::expect;

use crate::support::check;

const DECLARATIONS: &str = "
    type node struct{ next *node; name string; children []*node }
    func describe(p *node) string { return p.name + p.name }
    func unlink(p *node) { p.next = new(node) }";

fn check_function(source: &str, expected: expect_test::Expect) {
    check(&format!("{source}{DECLARATIONS}"), expected);
}

#[test]
fn argument_is_a_view_unless_the_callee_may_replace_it() {
    check_function(
        "func f(p *node) { describe(p.next); unlink(p.next) }",
        expect![[r#"
            pub fn f(p: &Ptr<node>) {
                describe(p.next.view());
                unlink(&p.next.get());
            }
        "#]],
    );
}

#[test]
fn local_is_a_view_until_a_store_of_its_type() {
    check_function(
        "func f(p *node) string {
            first, second := p.next, p.children[0]
            name := describe(first)
            unlink(p)
            return name + second.name
        }",
        expect![[r#"
            pub fn f(p: &Ptr<node>) -> Str {
                let first = &*rt::lend(p.next.view());
                let second = p.children.get_at(0);
                let name = describe(first);
                unlink(p);
                Str::concat(&[&name, second.name.view()])
            }
        "#]],
    );
}

#[test]
fn element_is_counted_only_where_it_is_retained() {
    check_function(
        "func f(p *node) (found []*node) {
            for _, child := range p.children { if len(child.name) > 1 { found = append(found, child) } }
            return
        }",
        expect![[r#"
            pub fn f(p: &Ptr<node>) -> Slice<Ptr<node>> {
                let mut found: Slice<Ptr<node>> = Slice::NIL;
                let items = &*rt::lend(p.children.view());
                for index in 0..items.len() {
                    let child = &*rt::lend(items.at(index).view());
                    if child.name.size() > 1 {
                        found.push(child.clone());
                    }
                }
                found
            }
        "#]],
    );
}

#[test]
fn store_later_in_a_loop_prevents_the_view() {
    check_function(
        "func f(p *node) { next := p.next; for range 2 { describe(next); unlink(p) } }",
        expect![[r#"
            pub fn f(p: &Ptr<node>) {
                let next = p.next.get();
                for index in 0_i64..2 {
                    describe(&next);
                    unlink(p);
                }
            }
        "#]],
    );
}

#[test]
fn owner_is_not_moved_while_its_view_is_in_use() {
    check_function(
        "func f(p *node) ([]*node, string) {
            next := p.next
            all := []*node{p}
            q := p
            return all, describe(next) + q.name
        }",
        expect![[r#"
            pub fn f(p: &Ptr<node>) -> (Slice<Ptr<node>>, Str) {
                let next = &*rt::lend(p.next.view());
                let all = Slice::<Ptr<node>>::new([p.clone()]);
                let q = p;
                (all, Str::concat(&[&describe(next), q.name.view()]))
            }
        "#]],
    );
}

#[test]
fn type_assertions_borrow_from_the_interface() {
    check_function(
        "func f(x any) string {
            if p, ok := x.(*node); ok { return describe(p) }
            switch name := x.(type) { case string: return name + name }
            return x.(node).name
        }",
        expect![[r#"
            pub fn f(x: &Any) -> Str {
                let (p, ok) = x.peek_as(&TYPE_ptr_node);
                let p = &*p;
                if ok {
                    return describe(p);
                }
                let subject = x;
                if subject.is(&rt::STRING) {
                    let name = &*rt::lend(subject.view_as(&rt::STRING, "interface {}"));
                    return Str::concat(&[name, name]);
                }
                x.view_as(&TYPE_node, "interface {}").name.get()
            }
        "#]],
    );
}

#[test]
fn preemption_point_prevents_the_view() {
    check_function(
        "func f(p *node, n int) { next := p.next; for range n { describe(next) } }
        func main() { go f(nil, 1) }",
        expect![[r#"
            pub fn f(p: &Ptr<node>, n: i64) {
                let next = p.next.get();
                for index in 0..n {
                    rt::preempt();
                    describe(&next);
                }
            }
        "#]],
    );
}
