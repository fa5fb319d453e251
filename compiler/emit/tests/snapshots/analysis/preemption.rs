//! Preemption points, which only a program that starts a goroutine has.

use expect_test::expect;

use crate::support::check;

#[test]
fn program_without_goroutines_has_no_preemption_point() {
    check(
        "func f(n int) { for n > 1 { n /= 2 } }",
        expect![[r#"
            pub fn f(mut n: i64) {
                while n > 1 {
                    n /= 2;
                }
            }
        "#]],
    );
}

#[test]
fn uncounted_loop_is_preempted_in_each_iteration() {
    check(
        "func f(n int) { for n > 1 { n /= 2 } }
        func main() { go f(1) }",
        expect![[r#"
            pub fn f(mut n: i64) {
                while n > 1 {
                    rt::preempt();
                    n /= 2;
                }
            }
        "#]],
    );
}

#[test]
fn package_function_that_takes_a_procedure_may_start_a_goroutine() {
    check(
        r#"import "standard"
        func f(n int) { for n > 1 { n /= 2 } }
        func main() { standard.AfterFunc(1, func() {}) }"#,
        expect![[r#"
            pub fn f(mut n: i64) {
                while n > 1 {
                    rt::preempt();
                    n /= 2;
                }
            }
        "#]],
    );
}

#[test]
fn only_the_innermost_counted_loop_runs_in_chunks() {
    check(
        "func f(s []int, n int) { for i := 0; i < n; i++ { for j := 0; j < n; j++ { s[j] += i } } }
        func main() { go f(nil, 0) }",
        expect![[r#"
            pub fn f(s: &Slice<i64>, n: i64) {
                for i in 0..n {
                    rt::preempt();
                    for chunk in rt::preemptible(0..n) {
                        for j in chunk {
                            s.at(j).add(i);
                        }
                    }
                }
            }
        "#]],
    );
}

#[test]
fn break_and_continue_cross_chunks() {
    check(
        "func f(n int) { for i := 0; i < n; i++ { if i == 1 { continue }; if i == 2 { break } } }
        func main() { go f(0) }",
        expect![[r#"
            pub fn f(n: i64) {
                'loop1: for chunk in rt::preemptible(0..n) {
                    for i in chunk {
                        'body3: {
                            if i == 1 {
                                break 'body3;
                            }
                            if i == 2 {
                                break 'loop1;
                            }
                        }
                    }
                }
            }
        "#]],
    );
}

#[test]
fn loop_of_64_iterations_has_no_preemption_point() {
    check(
        "func f(s []int) { for i := 0; i < 64; i++ { s[i] = 0 } }
        func main() { go f(nil) }",
        expect![[r#"
            pub fn f(s: &Slice<i64>) {
                for i in 0_i64..64 {
                    s.at(i).set(0);
                }
            }
        "#]],
    );
}

#[test]
fn loop_of_65_iterations_runs_in_chunks() {
    check(
        "func f(s []int) { for i := 0; i < 65; i++ { s[i] = 0 } }
        func main() { go f(nil) }",
        expect![[r#"
            pub fn f(s: &Slice<i64>) {
                for chunk in rt::preemptible(0_i64..65) {
                    for i in chunk {
                        s.at(i).set(0);
                    }
                }
            }
        "#]],
    );
}

#[test]
fn spin_loop_yields_before_its_time_slice_ends() {
    check(
        "var done bool
        func f() { for !done {} }
        func main() { go f() }",
        expect![[r#"
            pub fn f() {
                while !DONE.get() {
                    rt::checkpoint();
                }
            }
        "#]],
    );
}

#[test]
fn recursion_is_preempted() {
    check(
        "func f(n int) int { if n < 2 { return n }; return f(n-1) + f(n-2) }
        func main() { go f(0) }",
        expect![[r#"
            #[inline(always)]
            pub fn f(n: i64) -> i64 {
                if n < 2 {
                    return n;
                }
                fn recur(n: i64) -> i64 {
                    rt::preempt();
                    rt::recursing();
                    f(n - 1) + f(n - 2)
                }
                recur(n)
            }
        "#]],
    );
}
