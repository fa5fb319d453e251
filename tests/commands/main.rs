//! gopr's commands, run as a user would run them in folders outside the repository.

mod build_inputs;
mod cache;
mod cold_code;
mod discovery;
mod embedding;
mod formatting;
mod go_files;
mod go_modules;
mod installing;
mod locks;
mod memory;
mod modules;
mod opt_levels;
mod outputs;
mod patches;
mod prebuilt;
mod random_edits;
mod running;
mod scaffolds;
mod sharing;
mod source_packages;
#[path = "../support/mod.rs"]
mod support;
mod test_functions;
mod testing;
mod untrusted;

use std::fs::{self, Permissions};
use std::os::unix::fs::PermissionsExt;

use support::Sandbox;

const SPEAK_CARGO: &str = r#"[package]
name = "speak"
version = "0.1.0"
edition = "2024"

[dependencies]
gopr-runtime = "0.1"
"#;

const SPEAK_RUST: &str = r#"#![allow(non_snake_case, non_upper_case_globals)]
use gopr_runtime::App;

pub const Gop_game: &str = "Speak";

#[derive(Default)]
pub struct Speak;

pub fn Gopt_Speak_Main(app: &App<Speak>) { app.MainEntry(); }
pub fn say(text: &str) { println!("mine: {text}"); }
"#;

/// A stranger's classfile package in `speak`, and a program in `app` that uses it.
fn package_and_app() -> Sandbox {
    Sandbox::with(&[
        ("speak/Cargo.toml", SPEAK_CARGO),
        ("speak/src/lib.rs", SPEAK_RUST),
        (
            "speak/gop.mod",
            "module example.com/speak\ngop 1.0\nclassfile .p \"\" example.com/speak\n",
        ),
        (
            "app/gop.mod",
            "module example.com/app\ngop 1.0\nregister example.com/speak\nreplace example.com/speak => ../speak\n",
        ),
        ("app/hello.p", "say \"hello world\"\n"),
    ])
}

fn write_script(sandbox: &Sandbox, name: &str, body: &str) {
    sandbox.write(name, format!("#!/bin/sh\n{body}\n"));
    fs::set_permissions(sandbox.path(name), Permissions::from_mode(0o755)).unwrap();
}

#[track_caller]
fn assert_contains(text: &str, wanted: &str) {
    assert!(text.contains(wanted), "{wanted:?} is not in:\n{text}");
}
