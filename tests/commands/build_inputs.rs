//! What a package reads while it compiles is tracked, and cargo's user settings have no effect.

use std::fs;
use std::os::unix::fs::symlink;
use std::process::Command;

use crate::assert_contains;
use crate::support::{self, Sandbox};

/// The package `pkg` with this library and build script, and `app`, which prints `pkg.text()`.
fn create_package(library: &str, build_script: &str) -> Sandbox {
    Sandbox::with(&[
        ("pkg/Cargo.toml", "[package]\nname = \"pkg\"\nversion = \"0.1.0\"\nedition = \"2024\"\n"),
        ("pkg/src/lib.rs", library),
        ("pkg/build.rs", build_script),
        ("app/gop.mod", "module app\nreplace pkg => ../pkg\n"),
        ("app/main.xgo", "import \"pkg\"\necho pkg.text()\n"),
    ])
}

const PRINT_TEXT: &str = r#"pub fn text() -> &'static str { env!("TEXT") }"#;

#[test]
fn declared_inputs_outside_the_package_and_hidden_ones_are_tracked() {
    let script = r#"fn main() {
        println!("cargo::rerun-if-changed=../schema.txt");
        println!("cargo:rerun-if-changed=settings");
        let [schema, env] = ["../schema.txt", "settings/.env"].map(|it| std::fs::read_to_string(it).unwrap());
        println!("cargo::rustc-env=TEXT={schema} {env}");
    }"#;
    let sandbox = create_package(PRINT_TEXT, script);
    sandbox.write("schema.txt", "schema1");
    sandbox.write("pkg/settings/.env", "env1");
    let first = sandbox.gopr("run app");
    assert!(!first.stderr.contains("warning"), "{}", first.stderr);
    assert_eq!(first.output(), "schema1 env1\n");
    sandbox.write("schema.txt", "schema2");
    assert_eq!(sandbox.gopr("run app").output(), "schema2 env1\n");
    sandbox.write("pkg/settings/.env", "env2");
    sandbox.gopr("build app -o program").output();
    assert_eq!(support::run(&mut Command::new(sandbox.path("program"))).output(), "schema2 env2\n");
    assert_eq!(sandbox.gopr("run app").output(), "schema2 env2\n");
    assert_eq!(sandbox.gopr("run app").stderr, "", "an unchanged program is not rebuilt");
}

#[test]
fn variables_that_a_package_reads_at_compile_time_are_tracked() {
    let library =
        r#"pub fn text() -> String { format!("{:?} {}", option_env!("FOR_RUSTC"), env!("TEXT")) }"#;
    let script = r#"fn main() {
        println!("cargo::rerun-if-env-changed=FOR_SCRIPT");
        println!("cargo::rustc-env=TEXT={}", std::env::var("FOR_SCRIPT").unwrap_or("unset".into()));
    }"#;
    let sandbox = create_package(library, script);
    let run_with = |variables: &[(&str, &str)]| {
        support::run(sandbox.command("", "run app").envs(variables.iter().copied())).output()
    };
    assert_eq!(run_with(&[]), "None unset\n");
    assert_eq!(run_with(&[("FOR_RUSTC", "a")]), "Some(\"a\") unset\n");
    assert_eq!(run_with(&[("FOR_RUSTC", "a"), ("FOR_SCRIPT", "b")]), "Some(\"a\") b\n");
    assert_eq!(run_with(&[]), "None unset\n");
}

#[test]
fn cargo_user_settings_do_not_change_the_build() {
    let library = r#"fn unused() {} pub fn text() -> bool { cfg!(debug_assertions) }"#;
    let sandbox = create_package(library, "fn main() {}");
    let mut command = sandbox.command("", "run app");
    command.env("CARGO_RESOLVER_LOCKFILE_PATH", sandbox.path("elsewhere/Cargo.lock"));
    command.envs([
        ("CARGO_BUILD_TARGET", "wasm32-unknown-unknown"),
        ("CARGO_BUILD_WARNINGS", "deny"),
        ("CARGO_PROFILE_RELEASE_DEBUG_ASSERTIONS", "true"),
        ("CARGO_PROFILE_RELEASE_BUILD_OVERRIDE_OPT_LEVEL", "3"),
    ]);
    assert_eq!(support::run(&mut command).output(), "false\n");
    assert!(!sandbox.path("elsewhere").exists(), "cargo used another lock file");
}

#[test]
fn a_shared_library_from_a_build_script_is_found() {
    let library = r#"unsafe extern "C" { safe fn answer() -> i32; } #[inline] pub fn text() -> i32 { answer() }"#;
    let script = r#"fn main() {
        let out = std::env::var("OUT_DIR").unwrap();
        let arguments = ["-shared", "-fPIC", "answer.c", "-o", &format!("{out}/libanswer.so")];
        assert!(std::process::Command::new("cc").args(arguments).status().unwrap().success());
        println!("cargo::rustc-link-search=native={out}");
        println!("cargo::rustc-link-lib=dylib=answer");
    }"#;
    let sandbox = create_package(library, script);
    for answer in [41, 42] {
        sandbox.write("pkg/answer.c", format!("int answer(void) {{ return {answer}; }}"));
        assert_eq!(sandbox.gopr("run app").output(), format!("{answer}\n"));
    }

    sandbox.gopr("build app -o out/program").output();
    let warning = sandbox.gopr("build app -o out/program").stderr;
    assert_contains(&warning, "out/program needs the shared library libanswer.so");
    let (_, help) = warning.split_once("help: copy ").unwrap();
    let (library, _) = help.split_once(" to the executable's directory").unwrap();
    fs::copy(library, sandbox.path("out/libanswer.so")).unwrap();
    assert_eq!(support::run(&mut Command::new(sandbox.path("out/program"))).output(), "42\n");
}

#[test]
fn a_cache_path_that_the_tools_cannot_use_is_rejected_by_its_character() {
    let sandbox = Sandbox::with(&[("main.xgo", "echo 1")]);
    for (directory, character) in [("my%20cache", "`%`"), ("a:b", "`:`")] {
        let mut command = sandbox.command("", "run main.xgo");
        let errors = support::run(command.env("GOPR_CACHE", sandbox.path(directory))).errors();
        assert_contains(&errors, &format!("whose path contains {character}"));
    }
}

#[test]
fn a_script_needs_no_extension_and_a_link_takes_the_kind_of_its_target() {
    let sandbox = Sandbox::with(&[
        ("greet", "#!/usr/bin/env -S gopr run\nimport \"os\"\necho \"hello\", os.Args[1]\n"),
        ("notes", "echo 1\n"),
        ("one/main.p", "say \"one\"\n"),
        ("two/main.p", "say \"two\"\n"),
    ]);
    assert_eq!(sandbox.gopr("run ./greet world").output(), "hello world\n");
    assert_contains(&sandbox.gopr("run notes").errors(), "no classfile claims notes");
    for target in ["one", "two"] {
        symlink(format!("{target}/main.p"), sandbox.path("tool")).unwrap();
        assert_eq!(sandbox.gopr("run tool").output(), format!("{target}\n"));
        fs::remove_file(sandbox.path("tool")).unwrap();
    }
}
