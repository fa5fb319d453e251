//! `gopr fmt` on files and folders. The layout itself is tested with the formatter.

use crate::assert_contains;
use crate::support::Sandbox;

#[test]
fn checking_lists_files_and_formatting_mends_them() {
    let sandbox = Sandbox::with(&[
        ("a.p", "say   \"a\""),
        ("sub/b.xgo", "x:=1\n"),
        ("c.xgo", "echo 1\n"),
        ("d.txt", "x:=1"),
    ]);
    let checked = sandbox.gopr("fmt --check");
    assert_eq!((checked.status, checked.stdout.as_str()), (1, "a.p\nsub/b.xgo\n"));
    assert_eq!(sandbox.read("sub/b.xgo"), "x:=1\n");
    sandbox.gopr("fmt").output();
    assert_eq!(
        [sandbox.read("a.p"), sandbox.read("sub/b.xgo"), sandbox.read("d.txt")],
        ["say \"a\"\n", "x := 1\n", "x:=1"]
    );
    sandbox.gopr("fmt --check").output();
}

#[test]
fn a_file_that_does_not_parse_is_left_alone() {
    let sandbox = Sandbox::with(&[("a.xgo", "x:=(\n"), ("b.xgo", "x:=1\n")]);
    assert_contains(&sandbox.gopr("fmt a.xgo b.xgo").errors(), "a.xgo:");
    assert_eq!([sandbox.read("a.xgo"), sandbox.read("b.xgo")], ["x:=(\n", "x := 1\n"]);
}
