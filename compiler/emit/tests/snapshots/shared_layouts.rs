//! Structs with the same field types, which share a Rust struct in the build of a large program.

use expect_test::expect;

use crate::support::{emit_program, emit_standalone_program};

fn make_program(padding_count: usize) -> String {
    let padding = "n = n*3 + n*5\n".repeat(padding_count);
    format!(
        "type A struct{{ a int }}; type B struct{{ b int }}; type C struct{{ c int }}
        type D struct{{ d int }}; type Blank struct{{ _ int }}; type Text struct{{ a string }}
        var (a A; b B; c C; d D; blank Blank; text Text; n int)
        func main() {{\n{padding}d.d = 1 }}"
    )
}

fn list_declarations(rust: &str) -> String {
    let is_shown =
        |line: &&str| ["pub struct", "pub type", ".set(1)"].iter().any(|it| line.contains(it));
    String::from_iter(rust.lines().filter(is_shown).map(|line| format!("{}\n", line.trim())))
}

#[test]
fn structs_of_a_large_program_share_the_first_one() {
    expect![[r#"
        pub struct A {
        pub type B = A;
        pub type C = A;
        pub type D = A;
        pub struct Blank {
        pub struct Text {
        D_2.a.set(1);
    "#]]
    .assert_eq(&list_declarations(&emit_standalone_program(&make_program(400))));
}

#[test]
fn structs_of_a_small_program_or_of_readable_output_stay_distinct() {
    assert!(!emit_standalone_program(&make_program(0)).contains("pub type"));
    assert!(!emit_program(&make_program(400)).contains("pub type"));
}
