//! Manifests as people write them, right and wrong.

use expect_test::{Expect, expect};
use gopr_manifest::{Manifest, Replacement, Role, edit, parse};
use gopr_source::{FileId, Sources};

fn accepted(text: &str) -> Manifest {
    let (manifest, diagnostics) = parse(FileId(0), text);
    assert_eq!(diagnostics, []);
    manifest
}

fn check_errors(text: &str, expected: Expect) {
    let mut sources = Sources::default();
    let (_, diagnostics) = parse(sources.add("gop.mod", text), text);
    let rendered: String = diagnostics.iter().map(|error| error.render(&sources, false)).collect();
    expected.assert_eq(&rendered);
}

#[test]
fn the_commented_example_is_valid() {
    let manifest = accepted(include_str!("../../../gop.mod.example"));
    assert_eq!(manifest.classfiles.len(), 2);
}

#[test]
fn commas_quotes_a_bom_and_crlf_change_nothing() {
    let manifest = accepted("\u{feff}module \"a/b\"\r\nclassfile \".p\", \"\",\t`a/b`, math// why");
    let classfile = &manifest.classfiles[0];
    let packages: Vec<_> = classfile.packages.iter().map(|word| word.text.as_str()).collect();
    assert_eq!(packages, ["a/b", "math"]);
    assert!(classfile.workers.is_empty());
    assert_eq!(classfile.role("my file.p"), Some((Role::Main, "my file")));
}

#[test]
fn a_shared_extension_makes_main_the_main_file() {
    let manifest =
        accepted("project main.spx *Game a/spx\nclass -embed -prefix=S *.spx Sprite Proto");
    let classfile = &manifest.classfiles[0];
    assert_eq!(classfile.role("main.spx"), Some((Role::Main, "main")));
    assert_eq!(classfile.role("Cat.spx"), Some((Role::Worker(0), "Cat")));
    assert_eq!(classfile.role(".spx"), None);
    assert!(classfile.workers[0].embed);
    assert_eq!(classfile.workers[0].prefix, "S");
}

#[test]
fn blocks_and_class_comments_register_modules() {
    let manifest =
        accepted("require (\n\ta.com/x v1.0.0 //xgo:class\n\tsemver 1 // gop:classic\n)\n");
    assert_eq!(manifest.requires.len(), 2);
    assert_eq!(manifest.registers.iter().map(|word| &word.text).collect::<Vec<_>>(), ["a.com/x"]);
}

#[test]
fn a_url_holds_no_comment() {
    let manifest = accepted("replace a.com/x v1=>file:///srv/x main // mine");
    let Replacement::Git { url, revision } = &manifest.replaces[0].with else { panic!("a folder") };
    assert_eq!((url.text.as_str(), revision.text.as_str()), ("file:///srv/x", "main"));
}

#[test]
fn cfg_values_are_quoted_as_rust_spells_them() {
    let manifest =
        accepted("cfg k8s-openapi a b=\"1.2 x\" c=3\nproject p\nautolambda times(1), forever(0)");
    assert_eq!(manifest.cfgs[0].values, ["a", "b=\"1.2 x\"", "c=\"3\""]);
    let counts: Vec<_> =
        manifest.classfiles[0].auto_lambdas.iter().map(|(_, count)| *count).collect();
    assert_eq!(counts, [1, 0]);
}

#[test]
fn a_misspelt_project_is_one_error() {
    check_errors(
        "projet .a A m\nclass .b B\n",
        expect![[r#"
        error: unknown directive `projet`
          ┌─ gop.mod:1:1
          │
        1 │ projet .a A m
          │ ^^^^^^
          │
          = help: did you mean `project`?

    "#]],
    );
}

#[test]
fn faulty_classfile_lines_show_the_way_out() {
    let text = "class .z Z\nclassfile .p m\nclassfile p \"\" m\nproject .a A m\nclass -embd .b B\nproject *.a B m\nproject .xgo A m\n";
    check_errors(
        text,
        expect![[r#"
        error: `class` belongs to a classfile, but none is declared above it
          ┌─ gop.mod:1:1
          │
        1 │ class .z Z
          │ ^^^^^^^^^^
          │
          = help: put a `project` or `classfile` line first

        error: `classfile` is written `classfile MAIN_EXT WORK_EXT PACKAGE...`
          ┌─ gop.mod:2:1
          │
        2 │ classfile .p m
          │ ^^^^^^^^^^^^^^
          │
          = help: for example: `classfile .p "" example.com/speak`

        error: `p` is not a pattern for file names
          ┌─ gop.mod:3:11
          │
        3 │ classfile p "" m
          │           ^
          │
          = help: an extension starts with a dot: `.p`

        error: `class` has no flag `-embd`
          ┌─ gop.mod:5:7
          │
        5 │ class -embd .b B
          │       ^^^^^
          │
          = help: the flags are `-embed` and `-prefix=Name`

        error: `.a` files are claimed twice
          ┌─ gop.mod:6:9
          │
        4 │ project .a A m
          │         -- first claimed here
        5 │ class -embd .b B
        6 │ project *.a B m
          │         ^^^
          │
          = help: give one of them another extension

        error: `.xgo` files have a meaning already
          ┌─ gop.mod:7:9
          │
        7 │ project .xgo A m
          │         ^^^^
          │
          = help: choose an extension of your own, or a tag such as `_app.gox`

    "#]],
    );
}

#[test]
fn faulty_module_lines_show_the_way_out() {
    let text = "require semver\nregister ../speak\nreplace a => https://a.com/b\nreplace a => ../my dsl\nmodule \"a\n# note\n";
    check_errors(
        text,
        expect![[r#"
        error: `require` is written `require MODULE VERSION`
          ┌─ gop.mod:1:1
          │
        1 │ require semver
          │ ^^^^^^^^^^^^^^
          │
          = help: for example: `require semver 1`

        error: `../speak` is not a module path
          ┌─ gop.mod:2:10
          │
        2 │ register ../speak
          │          ^^^^^^^^
          │
          = help: name the module, and give its folder with `replace MODULE => ../speak`

        error: a git repository needs a tag, branch or commit
          ┌─ gop.mod:3:14
          │
        3 │ replace a => https://a.com/b
          │              ^^^^^^^^^^^^^^^
          │
          = help: for example: `=> https://a.com/b v1.0.0`

        error: this is neither a folder nor a git URL with a revision
          ┌─ gop.mod:4:14
          │
        4 │ replace a => ../my dsl
          │              ^^^^^^^^^
          │
          = help: put a folder whose name has spaces in double quotes

        error: this quote is never closed
          ┌─ gop.mod:5:8
          │
        5 │ module "a
          │        ^^
          │
          = help: close it on the same line

        error: unknown directive `#`
          ┌─ gop.mod:6:1
          │
        6 │ # note
          │ ^
          │
          = help: a comment starts with `//` here

    "#]],
    );
}

#[test]
fn an_open_block_is_one_error() {
    check_errors(
        "require (\n a 1\nregister a\n",
        expect![[r#"
        error: this `require (` block is never closed
          ┌─ gop.mod:1:1
          │
        1 │ require (
          │ ^^^^^^^
          │
          = help: end it with `)` on a line of its own

    "#]],
    );
}

#[test]
fn edits_keep_comments_and_line_ends() {
    let text = "module m\r\n// tools\r\nrequire (\r\n\ta 1 // first\r\n\tb 2\r\n)";
    let text = edit::set(text, "require", "a", &["1.5"]);
    let text = edit::set(&text, "require", "c", &["3"]);
    let text = edit::remove(&text, "require", "b");
    let text = edit::set(&text, "replace", "c", &["=>", "../my \"c\""]);
    let expected = "module m\r\n// tools\r\nrequire (\r\n\ta 1.5 // first\r\n\tc 3\r\n)\r\n\r\nreplace c => \"../my \\\"c\\\"\"\r\n";
    assert_eq!(text, expected);
    let Replacement::Folder(folder) = &accepted(&text).replaces[0].with else { panic!("a URL") };
    assert_eq!(folder.text, "../my \"c\"");
}

#[test]
fn a_huge_word_is_read_and_too_many_lines_are_refused() {
    let path = "a".repeat(1_000_000);
    assert_eq!(accepted(&format!("module {path}")).module.unwrap().text, path);
    let (_, errors) = parse(Default::default(), &"register a\n".repeat(10_001));
    assert_eq!(errors[0].message, "a manifest has at most 10000 directives");
}

#[test]
fn lone_carriage_returns_are_named() {
    let (_, errors) = parse(Default::default(), "module a // mine\rregister b\r");
    assert_eq!(errors[0].message, "the lines of this file end in a carriage return alone");
}

#[test]
fn curly_quotes_and_full_width_punctuation_are_named() {
    check_errors(
        "replace a => “../a”\nreplace b ＝＞ ../b\nreplace c => ../c（1）",
        expect![[r#"
        error: curly quotes cannot start or end a word
          ┌─ gop.mod:1:14
          │
        1 │ replace a => “../a”
          │              ^^^^^^
          │
          = help: retype both as straight ones: "text"

        error: `replace` is written `replace MODULE => FOLDER`
          ┌─ gop.mod:2:1
          │
        2 │ replace b ＝＞ ../b
          │ ^^^^^^^^^^^^^^^^^^^
          │
          = help: for example: `replace example.com/speak => ../speak`
          = note: `＝` is full-width punctuation; type `=` instead

    "#]],
    );
}

#[test]
fn an_edit_keeps_a_word_apart_from_the_verb() {
    assert_eq!(edit::set("require\"a\" 1", "require", "a", &["2"]), "require a 2");
}

#[test]
fn a_folder_with_an_arrow_in_its_name_is_quoted() {
    assert_eq!(edit::set("", "replace", "a", &["=>", "./b=>c"]).trim(), "replace a => \"./b=>c\"");
}
