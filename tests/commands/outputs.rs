//! What `gopr build` and `gopr emit` write, and what they leave alone.

use std::process::Command;

use crate::assert_contains;
use crate::support::{self, Sandbox};

#[test]
fn a_built_program_needs_nothing_and_replaces_only_its_like() {
    let sandbox = Sandbox::with(&[("hello.p", "say \"one\""), ("hello", "my notes")]);
    assert_contains(
        &sandbox.gopr("build hello.p").stderr,
        "wrote hello-2, since gopr did not make hello",
    );
    sandbox.write("hello.p", "say \"two\"");
    sandbox.gopr("build hello.p").output();
    assert_eq!(sandbox.names(""), ["hello", "hello-2", "hello.p"]);
    assert_eq!(sandbox.read("hello"), "my notes");
    assert_eq!(support::run(Command::new(sandbox.path("hello-2")).env_clear()).output(), "two\n");
    let bytes = std::fs::read(sandbox.path("hello-2")).unwrap();
    assert!(!String::from_utf8_lossy(&bytes).contains(".so\0libstd-"));

    sandbox.gopr("build hello.p -o bin/").output();
    assert_eq!(sandbox.names("bin"), ["hello"]);
}

#[test]
fn outputs_never_overwrite_source_or_a_foreign_folder() {
    let sandbox = Sandbox::with(&[("a.p", "say \"a\""), ("mine/Cargo.toml", "[package]")]);
    sandbox.write("Makefile", "all:\n");
    sandbox.write("picture.png", b"\x89PNG\0");
    for name in ["a.p", "typo/../a.p", "Makefile", "picture.png"] {
        let errors = sandbox.gopr(&format!("build a.p -o {name}")).errors();
        assert_contains(&errors, "is not a compiled program");
    }
    let indirect = ["emit a.p -o typo/../mine", "new typo/..", "new typo/../mine"];
    let direct = ["emit a.p -o mine", "emit a.p -o a.p", "new mine", "new mine --classfile .x"];
    for line in direct.into_iter().chain(indirect) {
        assert_contains(&sandbox.gopr(line).errors(), "exists already");
    }
    assert_eq!(
        (sandbox.read("a.p"), sandbox.names("mine")),
        ("say \"a\"".to_owned(), vec!["Cargo.toml".to_owned()])
    );
}

#[test]
fn emitted_rust_keeps_the_names_of_the_classfile() {
    let rust = Sandbox::with(&[("hello.p", "say \"hello world\"")]).gopr("emit hello.p").output();
    for name in ["MainEntry", "Gopt_Speak_Main", "speak::say("] {
        assert_contains(&rust, name);
    }
}

#[test]
fn an_emitted_project_builds_with_plain_cargo() {
    let sandbox =
        Sandbox::with(&[("2 \"odd\".p", "n := 1 << 62\nn *= 4\nif n == 0 {\nsay \"wrapped\"\n}")]);
    for _ in 0..2 {
        support::run(&mut support::gopr(&sandbox.path(""), ["emit", "2 \"odd\".p", "-o", "out"]))
            .output();
    }
    assert_eq!(
        support::run(&mut support::cargo(&sandbox.path("out"), "run")).output(),
        "wrapped\n"
    );
}
