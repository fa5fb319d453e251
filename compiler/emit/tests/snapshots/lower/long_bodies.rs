//! Long functions, which are split into functions that are compiled separately.

use expect_test::{Expect, expect};

use crate::support::{emit_function, emit_named_function};

const DECLARATIONS: &str = "var n int\nfunc g(x int) int { return x }";

/// Six calls, which weigh about 100.
const CALLS: &str = "g(g(g(g(g(g(1))))))";

/// The lines of `template` for each index below `count`, with the index in place of `#`.
fn repeat_lines(template: &str, count: usize) -> String {
    let template = template.replace("CALLS", CALLS);
    String::from_iter((0..count).map(|index| template.replace('#', &index.to_string()) + "\n"))
}

/// Compares the first `line_count` lines of the function `name` of `source` with `expected`.
fn check_start(source: &str, name: &str, line_count: usize, expected: Expect) {
    let rust = emit_named_function(&format!("{DECLARATIONS}\n{source}"), name);
    expected.assert_eq(&String::from_iter(rust.split_inclusive('\n').take(line_count)));
}

#[test]
fn long_function_is_split() {
    let source = format!("func f() {{\n{}}}", repeat_lines("n = CALLS", 70));
    check_start(
        &source,
        "f",
        10,
        expect![[r#"
        #[inline(never)]
        pub fn f() {
            f_part();
            f_part_2();
            f_part_3();
            f_part_4();
            f_part_5();
            f_part_6();
        }
    "#]],
    );
    check_start(
        &source,
        "f_part",
        4,
        expect![[r#"
        #[inline(never)]
        pub fn f_part() {
            N.set(g(g(g(g(g(g(1)))))));
            N.set(g(g(g(g(g(g(1)))))));
    "#]],
    );
}

#[test]
fn shorter_function_is_not_split() {
    let source = format!("{DECLARATIONS}\nfunc f() {{\n{}}}", repeat_lines("n = CALLS", 60));
    assert!(!emit_function(&source).contains("f_part"));
}

#[test]
fn loop_body_has_a_higher_limit() {
    let emit_loop = |count| {
        let body = repeat_lines("n = CALLS", count);
        emit_function(&format!("{DECLARATIONS}\nfunc f() {{ for n < 9 {{\n{body}}} }}"))
    };
    assert!(!emit_loop(120).contains("f_part"));
    assert!(emit_loop(140).contains("f_part"));
}

#[test]
fn part_returns_its_exit_and_the_locals_that_it_assigns_or_declares() {
    let (first, rest) = ("a := n\nif a > 0 { return a }", repeat_lines("b += CALLS", 70));
    let source = format!("func f(b int) int {{\n{first}\n{rest}return a + b\n}}");
    check_start(
        &source,
        "f",
        12,
        expect![[r#"
        #[inline(never)]
        pub fn f(mut b: i64) -> i64 {
            let (value, value_2, value_3, value_4) = f_part(b);
            let exit = value;
            b = value_2;
            let a = value_3;
            let result = value_4;
            if exit == 1 {
                return result;
            }
            b = f_part_2(b);
            b = f_part_3(b);
    "#]],
    );
    check_start(
        &source,
        "f_part",
        7,
        expect![[r#"
        #[inline(never)]
        pub fn f_part(mut b: i64) -> (i64, i64, i64, i64) {
            let a = N.get();
            if a > 0 {
                return (1, 0, 0, a);
            }
            b += g(g(g(g(g(g(1))))));
    "#]],
    );
}

#[test]
fn captured_local_is_passed_by_pointer_and_defer_stays_in_the_function() {
    let statements = repeat_lines("a += CALLS", 70);
    let source = format!("func f(a int) {{\ndefer func() {{ n = a }}()\n{statements}}}");
    check_start(
        &source,
        "f_part",
        3,
        expect![[r#"
        #[inline(never)]
        pub fn f_part(a: &Ptr<i64>) {
            a.add(g(g(g(g(g(g(1)))))));
    "#]],
    );
    assert!(emit_function(&format!("{DECLARATIONS}\n{source}")).contains("rt::deferring("));
}

#[test]
fn many_variables_that_are_used_later_share_an_array() {
    let (declarations, uses) = (repeat_lines("v# := CALLS", 70), repeat_lines("n += v#", 70));
    check_start(
        &format!("func f() {{\n{declarations}{uses}}}"),
        "f",
        5,
        expect![[r#"
        #[inline(never)]
        pub fn f() {
            let variables = Ptr::<Array<i64, 65>>::zeroed();
            f_part(&variables);
            f_part_2(&variables);
    "#]],
    );
}

#[test]
fn slow_cases_of_an_integer_switch_share_parts() {
    let cases = repeat_lines("case #: a = len(make([]int, CALLS))", 140);
    let source = format!("func f(a int) {{ switch n {{\ncase -1: a++\n{cases}}}; n = a }}");
    check_start(
        &source,
        "f",
        13,
        expect![[r#"
        #[inline(never)]
        pub fn f(mut a: i64) {
            let tag = N.get();
            match tag {
                -1 => {
                    a += 1;
                }
                0 | 1 | 2 | 3 | 4 | 5 | 6 | 7 | 8 | 9 => {
                    a = f_part(a, tag);
                }
                10 | 11 | 12 | 13 | 14 | 15 | 16 | 17 | 18 | 19 => {
                    a = f_part_2(a, tag);
                }
    "#]],
    );
    check_start(
        &source,
        "f_part",
        6,
        expect![[r#"
        #[inline(never)]
        pub fn f_part(mut a: i64, tag: i64) -> i64 {
            match tag {
                0 => {
                    a = Slice::<i64>::make(g(g(g(g(g(g(1))))))).len();
                }
    "#]],
    );
}

#[test]
fn fast_cases_of_an_integer_switch_get_a_part_each_past_the_limit() {
    let source =
        format!("func f() {{ switch n {{\n{}}} }}", repeat_lines("case #: n = CALLS", 127));
    let rust = emit_function(&format!("{DECLARATIONS}\n{source}"));
    expect![[r#"
                123 => {
                    N.set(g(g(g(g(g(g(1)))))));
                }
                124 => {
                    N.set(g(g(g(g(g(g(1)))))));
                }
                125 => {
                    f_part();
                }
                126 => {
                    f_part_2();
                }
                _ => {}
            }
        }
    "#]]
    .assert_eq(&rust[rust.find("        123 =>").unwrap()..]);
}

#[test]
fn else_chain_becomes_parts_that_test_their_own_conditions() {
    let branches = repeat_lines("} else if g(n) == # { n = CALLS", 120);
    let source = format!("func f() {{ if n < 0 {{\n{branches}}} }}");
    check_start(
        &source,
        "f",
        13,
        expect![[r#"
        #[inline(never)]
        pub fn f() {
            'switch1: {
                let exit = f_part();
                if exit == 1 {
                    break 'switch1;
                }
                let exit_2 = f_part_2();
                if exit_2 == 1 {
                    break 'switch1;
                }
                let exit_3 = f_part_3();
                if exit_3 == 1 {
    "#]],
    );
    check_start(
        &source,
        "f_part",
        9,
        expect![[r#"
        #[inline(never)]
        pub fn f_part() -> i64 {
            if N.get() < 0 {
                return 1;
            } else if g(N.get()) == 0 {
                N.set(g(g(g(g(g(g(1)))))));
                return 1;
            } else if g(N.get()) == 1 {
                N.set(g(g(g(g(g(g(1)))))));
    "#]],
    );
}

#[test]
fn block_with_labels_becomes_a_state_machine() {
    let states = repeat_lines("s#: if CALLS > n { goto s# }", 120);
    let source = format!("func f() {{\ngoto s119\n{states}}}");
    check_start(
        &source,
        "f",
        12,
        expect![[r#"
        #[inline(never)]
        pub fn f() {
            let mut state: i64 = 0;
            loop {
                match state {
                    0 | 1 | 2 | 3 | 4 | 5 | 6 | 7 | 8 | 9 | 10 => {
                        state = f_part(state);
                    }
                    11 | 12 | 13 | 14 | 15 | 16 | 17 | 18 | 19 | 20 => {
                        state = f_part_2(state);
                    }
                    21 | 22 | 23 | 24 | 25 | 26 | 27 | 28 | 29 | 30 => {
    "#]],
    );
    check_start(
        &source,
        "f_part",
        16,
        expect![[r#"
        #[inline(never)]
        pub fn f_part(mut state: i64) -> i64 {
            'switch1: {
                let mut resume = 0;
                loop {
                    if resume <= 0 {
                        if state == 1 {
                            resume = 2;
                            continue;
                        }
                        if state == 2 {
                            resume = 3;
                            continue;
                        }
                        if state == 3 {
                            resume = 4;
    "#]],
    );
}

#[test]
fn literal_is_filled_by_parts() {
    let source = format!("func f() []int {{ return []int{{\n{}}} }}", repeat_lines("CALLS,", 70));
    check_start(
        &source,
        "f",
        7,
        expect![[r#"
        #[inline(never)]
        pub fn f() -> Slice<i64> {
            let literal = f_part();
            f_part_2(&literal);
            f_part_3(&literal);
            f_part_4(&literal);
            f_part_5(&literal);
    "#]],
    );
    check_start(
        &source,
        "f_part",
        5,
        expect![[r#"
        #[inline(never)]
        pub fn f_part() -> Slice<i64> {
            let literal = Slice::<i64>::make(70);
            literal.at(0).set(g(g(g(g(g(g(1)))))));
            literal.at(1).set(g(g(g(g(g(g(1)))))));
    "#]],
    );
}

#[test]
fn concatenation_is_appended_by_parts() {
    let terms = repeat_lines("s[CALLS:CALLS+CALLS] +", 24);
    let source = format!("func f(s string) string {{ return s +\n{terms}s }}");
    check_start(
        &source,
        "f",
        6,
        expect![[r##"
        #[inline(never)]
        pub fn f(s: &Str) -> Str {
            let mut literal: Str = lit("");
            literal = f_part(s, literal);
            literal = f_part_2(s, literal);
            literal = f_part_3(s, literal);
    "##]],
    );
    check_start(
        &source,
        "f_part",
        7,
        expect![[r#"
        #[inline(never)]
        pub fn f_part(s: &Str, mut literal: Str) -> Str {
            literal.push(&Str::concat(&[
                s,
                &s.slice(g(g(g(g(g(g(1)))))), g(g(g(g(g(g(1)))))) + g(g(g(g(g(g(1))))))),
                &s.slice(g(g(g(g(g(g(1)))))), g(g(g(g(g(g(1)))))) + g(g(g(g(g(g(1))))))),
                &s.slice(g(g(g(g(g(g(1)))))), g(g(g(g(g(g(1)))))) + g(g(g(g(g(g(1))))))),
    "#]],
    );
}

#[test]
fn literal_of_constants_stays_a_table() {
    let source =
        format!("func f() [][]int {{ return [][]int{{\n{}}} }}", repeat_lines("{#},", 900));
    assert!(emit_function(&source).contains("rt::from_table("));
}
