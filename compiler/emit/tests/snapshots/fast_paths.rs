//! Forms that the writer recognises.

use expect_test::expect;

use crate::support::check;

#[test]
fn long_type_switch_is_a_cached_match() {
    check(
        "func f(x any) int {
            switch x.(type) {
            case int, int8, int16, int32, int64:
                return 1
            case nil, uint, uint8, string, error:
                return 2
            }
            return 0
        }",
        expect![[r#"
            pub fn f(x: &Any) -> i64 {
                let subject = x;
                match subject.find_case(|value| [
                    value.is(&rt::INT),
                    value.is(&rt::INT8),
                    value.is(&rt::INT16),
                    value.is(&rt::INT32),
                    value.is(&rt::INT64),
                    value.is_nil(),
                    value.is(&rt::UINT),
                    value.is(&rt::UINT8),
                    value.is(&rt::STRING),
                    value.implements(&rt::ERROR),
                ])
                {
                    0 | 1 | 2 | 3 | 4 => {
                        return 1;
                    }
                    5 | 6 | 7 | 8 | 9 => {
                        return 2;
                    }
                    _ => {}
                }
                0
            }
        "#]],
    );
}

#[test]
fn bytes_are_not_copied_for_a_lookup_or_a_comparison() {
    check(
        "func f(m map[string]bool, key []byte, s string) bool { return m[string(key)] || string(key) == s }",
        expect![[r#"
            pub fn f(m: &Map<Str, bool>, key: &Slice<u8>, s: &Str) -> bool {
                m.lookup_bytes(key).0 || key.equals_text(s)
            }
        "#]],
    );
}

#[test]
fn deferred_method_of_a_field_keeps_the_whole_object() {
    check(
        "type Lock struct{ held bool }
        type Account struct{ balance int; lock Lock }
        func (l *Lock) release() { l.held = false }
        func f(a *Account) { defer a.lock.release(); a.balance++ }",
        expect![[r#"
            pub fn f(a: Ptr<Account>) {
                let argument = a.clone();
                _ = argument.peek_part(|whole| &whole.lock);
                rt::deferring(
                    (argument.clone(),),
                    |&(ref argument,), (): ()| {
                        Lock::release(&*argument.peek_part(|whole| &whole.lock));
                    },
                    || {
                        a.balance.add(1);
                    },
                );
            }
        "#]],
    );
}

#[test]
fn reads_of_a_field_and_borrowed_parts_of_a_slice_count_nothing() {
    check(
        "type Node struct { text string; next *Node }
        func g(numbers []int) bool { return len(numbers) > 0 }
        func f(node *Node, numbers []int) bool {
            node.text += \"!\"
            return node.next == nil && node.text[len(node.text)-1] == 0 && node.text != \"a\" && g(numbers[1:])
        }",
        expect![[r#"
            pub fn f(node: &Ptr<Node>, numbers: &Slice<i64>) -> bool {
                node.text.push(b"!");
                node.next.holds_nil() && node.text.byte(node.text.size() - 1) == 0
                    && !node.text.holds(&lit("a")) && g(&*numbers.peek_from(1))
            }
        "#]],
    );
}

#[test]
fn comparison_of_an_interface_with_a_scalar_allocates_nothing() {
    check(
        r#"func f(x any) bool { return x == "text" || x != 1 }"#,
        expect![[r#"
        pub fn f(x: &Any) -> bool {
            x.equals(&rt::STRING, lit("text")) || !x.equals(&rt::INT, 1)
        }
    "#]],
    );
}

#[test]
fn a_substring_that_is_only_compared_or_borrowed_counts_nothing() {
    check(
        r#"func g(text string) bool { return len(text) > 0 }
        func f(text string, i int) int {
            for text[i:i+2] != "ab" && g(text[i:]) { i++ }
            return i
        }"#,
        expect![[r#"
            pub fn f(text: &Str, mut i: i64) -> i64 {
                while !text.part_equals(i, i + 2, &lit("ab")) && g(&*text.peek_from(i)) {
                    i += 1;
                }
                i
            }
        "#]],
    );
}
