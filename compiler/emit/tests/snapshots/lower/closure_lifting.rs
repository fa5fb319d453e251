//! Function literals that become declared functions.

use expect_test::expect;

use crate::support::check;

#[test]
fn assigned_variable_is_passed_by_address_and_others_by_value() {
    check(
        "func g(values []int, limit int) int {
            count := 0
            var f func(index int)
            f = func(index int) { if values[index] < limit { count++; f(index + 1) } }
            f(0)
            return count
        }",
        expect![[r#"
            #[inline(always)]
            pub fn f(index: i64, values: &Slice<i64>, limit: i64, count: &Ptr<i64>) {
                fn recur(index: i64, values: &Slice<i64>, limit: i64, count: rt::Peek<Ptr<i64>>) {
                    let count = &*count;
                    let frame = rt::Frame;
                    rt::recursing();
                    if values.at(index).get() < limit {
                        count.add(1);
                        f(index + 1, values, limit, count);
                    }
                }
                recur(index, values, limit, rt::lend(count))
            }
        "#]],
    );
}

#[test]
fn calls_pass_the_current_value_of_a_capture() {
    check(
        "func f(scale int) int {
            apply := func(n int) int { return n * scale }
            scale = apply(2)
            return apply(3)
        }",
        expect![[r#"
            pub fn f(mut scale: i64) -> i64 {
                scale = apply(2, scale);
                apply(3, scale)
            }
        "#]],
    );
}

#[test]
fn literal_that_is_used_as_a_value_stays_a_closure() {
    check(
        "func f(scale int) func() int { get := func() int { return scale }; get(); return get }",
        expect![[r#"
            pub fn f(scale: i64) -> Func<(), i64> {
                let get = Func::new(
                    (scale,),
                    |&(scale,), (): ()| -> i64 {
                        scale
                    },
                );
                get.call(());
                get
            }
        "#]],
    );
}
