//! The mistakes of someone new to a DSL, as `gopr check` reports them.

use expect_test::{Expect, expect};

use crate::support::Sandbox;
use crate::{complaints, package};

const RUST: &str = r#"
#[derive(Default)]
pub struct Stage { pub size: u32 }
impl Stage { pub fn title(&mut self, text: &str) {} }

#[derive(Default)]
pub struct Actor;
impl Actor {
    pub fn walk(&mut self, distance: f64) {}
    pub fn face(&mut self, side: Side) {}
}

#[derive(Default)]
pub struct Prop;

#[derive(Clone, Copy)]
pub enum Side { Left, Right }

pub fn repeat(times: usize, body: impl Fn()) {}
pub fn on_click(body: impl Fn()) {}
"#;

const MANIFEST: &str = "project *.stage Stage example.com/dsl
class *.actor Actor
class -embed -prefix=Prop *.prop Prop
autolambda repeat(1)";

fn play(files: &[(&str, &str)]) -> Sandbox {
    let sandbox = package(RUST, MANIFEST);
    files.iter().for_each(|(name, text)| sandbox.write(&format!("app/{name}"), text));
    sandbox
}

#[track_caller]
fn check(files: &[(&str, &str)], expected: Expect) {
    let outcome = play(files).gopr_in("app", "check");
    assert_eq!(outcome.status == 1, outcome.stderr.contains("error: "), "{outcome:?}");
    expected.assert_eq(complaints(&outcome.stderr));
}

#[test]
fn the_module_is_not_registered() {
    let manifest = ("gop.mod", "module app\nreplace example.com/dsl => ../dsl\n");
    check(
        &[manifest, ("main.stage", "")],
        expect![[r#"
        error: no classfile claims main.stage
         = help: add `register example.com/dsl` to gop.mod, to use that module's classfiles

    "#]],
    );
}

#[test]
fn a_worker_reads_a_variable_of_the_main_file() {
    check(
        &[("main.stage", "pace := 2.5\necho pace\n"), ("Al.actor", "walk pace\n")],
        expect![[r#"
        error: `pace` is not defined
          ┌─ Al.actor:1:6
          │
        1 │ walk pace
          │      ^^^^
          │
          ┌─ main.stage:1:1
          │
        1 │ pace := 2.5
          │ ---- only the main file's own statements see this one
          │
          = help: make it a field: declare `var pace …` at the top of main.stage

    "#]],
    );
}

#[test]
fn the_main_file_reads_a_field_of_a_worker() {
    check(
        &[("main.stage", "echo cues\n"), ("Al.actor", "var cues int\n")],
        expect![[r#"
        error: `cues` is not defined
          ┌─ main.stage:1:6
          │
        1 │ echo cues
          │      ^^^^
          │
          = help: it is a field of another file: `Al.cues`, given `var ( Al Al )` in the main file

    "#]],
    );
}

#[test]
fn a_worker_is_called_by_its_name_without_the_prefix() {
    check(
        &[("Al.actor", "Skull.lift\n"), ("Skull.prop", "func lift() {}\n")],
        expect![[r#"
        error: `Skull` is not defined
          ┌─ Al.actor:1:1
          │
        1 │ Skull.lift
          │ ^^^^^
          │
          = help: the class of Skull.prop is called `PropSkull`

    "#]],
    );
}

#[test]
fn a_field_is_set_like_a_command() {
    check(
        &[("main.stage", "size 200\n")],
        expect![[r#"
        error: `size` has type `uint32`, which cannot be called
          ┌─ main.stage:1:1
          │
        1 │ size 200
          │ ^^^^
          │
          = help: to set it, write `size = 200`

    "#]],
    );
}

#[test]
fn a_command_is_set_like_a_field() {
    check(
        &[("main.stage", "title = \"Hamlet\"\n")],
        expect![[r#"
        error: `title` is a function, so it cannot be assigned to
          ┌─ main.stage:1:1
          │
        1 │ title = "Hamlet"
          │ ^^^^^
          │
          = help: to call it, leave out the `=`: `title …`
          = help: to declare a variable, write `title := …`

    "#]],
    );
}

#[test]
fn a_field_is_declared_anew_rather_than_set() {
    check(
        &[("main.stage", "size := 200\n")],
        expect![[r#"
        warning: this makes a new `size`, which is never used
          ┌─ main.stage:1:1
          │
        1 │ size := 200
          │ ^^^^
          │
          = help: to set the field, write `size = …`

    "#]],
    );
}

#[test]
fn a_sign_is_apart_from_its_number() {
    check(
        &[("Al.actor", "walk - 10\n")],
        expect![[r#"
            error: `walk` has type `func(float64)`, which has no `-`
              ┌─ Al.actor:1:1
              │
            1 │ walk - 10
              │ ^^^^
              │
              = help: to pass a negative number, close the gap: `walk -1`

        "#]],
    );
}

#[test]
fn a_variant_is_written_bare_or_in_quotes() {
    check(
        &[("Al.actor", "face Left\nface \"right\"\n")],
        expect![[r#"
        error: `Left` is not defined
          ┌─ Al.actor:1:6
          │
        1 │ face Left
          │      ^^^^
          │
          = help: it belongs to a type: write `Side.Left`

        error: `face` takes `dsl.Side` for `side`, but `"right"` is a string
          ┌─ Al.actor:2:6
          │
        2 │ face "right"
          │      ^^^^^^^ expected `dsl.Side`
          │
          = help: write `Side.Right`, without quotes

    "#]],
    );
}

#[test]
fn a_block_command_lacks_its_argument() {
    check(
        &[("Al.actor", "repeat {\n\twalk 1\n}\n")],
        expect![[r#"
            error: `repeat` takes 2 arguments, but this call passes 1
              ┌─ Al.actor:1:1
              │  
            1 │ ╭ repeat {
            2 │ │     walk 1
            3 │ │ }
              │ ╰─^ missing `times int`
              │  
              = note: it is `repeat(times int, body func())`

        "#]],
    );
}

#[test]
fn a_block_follows_a_command_that_takes_a_lambda() {
    check(
        &[("Al.actor", "onClick {\n\twalk 1\n}\n")],
        expect![[r#"
        error: `onClick` cannot be followed by a block
          ┌─ Al.actor:1:9
          │
        1 │ onClick {
          │         ^
          │
          = help: to pass it code, write `=> { ... }`

    "#]],
    );
}

#[test]
fn a_plain_file_uses_the_vocabulary() {
    check(
        &[("main.stage", "wait\n"), ("help.xgo", "func wait() {\n\tonClick => {}\n}\n")],
        expect![[r#"
        error: `onClick` is not defined
          ┌─ help.xgo:2:2
          │
        2 │     onClick => {}
          │     ^^^^^^^
          │
          = help: only the files of its DSL have it bare; here, `import "example.com/dsl"` and write `dsl.onClick`

    "#]],
    );
}

#[test]
fn the_statements_are_in_func_main() {
    check(
        &[("main.stage", "func main() {\n\ttitle \"Hamlet\"\n}\n")],
        expect![[r#"
        warning: in a DSL's file `main` is a method like any other, so it does not run
          ┌─ main.stage:1:6
          │
        1 │ func main() {
          │      ^^^^
          │
          = help: write its statements in the file itself, outside any `func`

    "#]],
    );
}
