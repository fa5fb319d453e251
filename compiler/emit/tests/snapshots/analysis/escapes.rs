//! Slices and variables on the stack.

use expect_test::expect;

use crate::support::{check, emit_function};

const DECLARATIONS: &str = "
    type Point struct{ x int }
    var saved []int
    func (p *Point) increment() { p.x++ }
    func sum(values ...int) int { return values[0] + values[1] }
    func save(values []int) { saved = values[1:] }
    func main() { for i := range 9 { f(i) } }";

#[test]
fn parameter_whose_address_ends_with_the_call_is_on_the_stack() {
    check(
        &format!(
            "func f(n int) {{ increment(&n) }}
            func increment(n *int) {{ *n++ }}{DECLARATIONS}"
        ),
        expect![[r#"
            pub fn f(n: i64) {
                let n = Var::new(n);
                let n = n.stack_pointer();
                increment(&n);
            }
        "#]],
    );
}

#[test]
fn allocations_that_end_with_their_scope_are_on_the_stack() {
    check(
        &format!(
            "func f(n int) int {{
                var point Point
                point.increment()
                rows := [][]int{{{{n}}, {{2}}}}
                buffer := make([]int, 1, 8)
                return sum(rows[0][0], point.x) + buffer[0]
            }}{DECLARATIONS}"
        ),
        expect![[r#"
            pub fn f(n: i64) -> i64 {
                let point = Var::new(rt::zero::<Point>());
                let point = point.stack_pointer();
                Point::increment(&point);
                let row = Array::<i64, _>::new([n]);
                let row_2 = Array::<i64, _>::new([2]);
                let rows = Array::new([row.stack_slice(), row_2.stack_slice()]);
                let rows = rows.stack_slice();
                let buffer = rt::zero::<Array<i64, 8>>();
                let buffer = buffer.stack_slice().slice(0, 1);
                sum(&Array::<i64, _>::new([rows.at(0).get_at(0), point.x.get()]).stack_slice())
                    + buffer.at(0).get()
            }
        "#]],
    );
}

#[test]
fn allocations_that_may_outlive_their_scope_are_on_the_heap() {
    for statements in [
        "save([]int{n, n})",
        "values := []int{n}; saved = values",
        "values := []int{n}; defer sum(values...)",
        "values := []int{n}; var boxed any = values; _ = boxed",
        "var outer []int; { inner := []int{n}; outer = inner }; _ = outer[0]",
        "var point Point; pointers := &[]*int{&point.x}; _ = any(pointers)",
        "values := make([]int, 1000); _ = values[n]",
    ] {
        let rust = emit_function(&format!("func f(n int) {{ {statements} }}{DECLARATIONS}"));
        assert!(!rust.contains("stack_"), "{rust}");
    }
}

#[test]
fn code_that_runs_once_is_left_alone() {
    let rust = emit_function("func f() int { values := []int{1, 2}; return values[0] }");
    assert!(!rust.contains("stack_"), "{rust}");
}
