//! Conditional compilation: what `gopr check` reads of a crate is what rustc compiles.

use crate::package;
use crate::support::Sandbox;

const RUST: &str = r#"
#[cfg(target_env = "gnu")] pub const LIMIT: i64 = 1;
#[cfg(not(target_env = "gnu"))] pub const LIMIT: i64 = 2;
#[cfg(debug_assertions)] pub const CHECKS: i64 = 1;
#[cfg(not(debug_assertions))] pub const CHECKS: i64 = 0;
pub fn list_constants() -> Vec<i64> { vec![LIMIT, CHECKS] }
cfg_select! {
    unix => { pub fn add(a: i64, #[cfg(windows)] b: i64, #[cfg(true)] c: i64) -> i64 { a + c } }
    _ => { pub fn add() {} }
}
#[cfg(all(windows, true))] pub fn absent() {}
#[cfg_attr(target_arch = "x86_64", target_feature(enable = "avx2"))]
#[cfg_attr(target_arch = "aarch64", target_feature(enable = "sve"))]
pub fn wide() {}

#[cfg(fast)] pub const SPEED: i64 = 100;
#[cfg(not(fast))] pub const SPEED: i64 = 1;
#[cfg(fast)] pub fn halve(n: f64) -> f64 { n / 2.0 }
#[cfg(not(fast))] pub fn halve(n: i64) -> i64 { n / 2 }
#[cfg(slow)] pub fn double(n: f64) -> f64 { n * 2.0 }
#[cfg(not(slow))] pub fn double(n: i64) -> i64 { n * 2 }
"#;

const BUILD_SCRIPT: &str = r#"fn main() {
    println!("cargo::rustc-check-cfg=cfg(fast, slow)");
    println!("cargo::rustc-cfg=fast");
}"#;

fn create_program(directives: &str, code: &str) -> Sandbox {
    let sandbox = package(RUST, "");
    sandbox.write("dsl/build.rs", BUILD_SCRIPT);
    sandbox.write(
        "app/gop.mod",
        format!("module app\nreplace example.com/dsl => ../dsl\n{directives}\n"),
    );
    sandbox.write("app/main.xgo", format!("import \"example.com/dsl\"\n{code}\n"));
    sandbox
}

#[test]
fn constants_and_signatures_are_those_that_rustc_compiles() {
    let code = "compiled := dsl.listConstants\n\
        echo dsl.LIMIT == compiled[0], dsl.CHECKS == compiled[1], dsl.add(1, 2), dsl.SPEED";
    assert_eq!(
        create_program("", code).gopr_in("app", "run main.xgo").output(),
        "true true 3 100\n"
    );
}

#[test]
fn check_rejects_the_calls_that_rustc_may_reject() {
    let sandbox = create_program("", "dsl.absent\ndsl.wide\necho dsl.halve(3)");
    let errors = sandbox.gopr_in("app", "check").errors();
    for expected in [
        "it needs `cfg(all(windows, true))`",
        "it is `unsafe`",
        "add `cfg dsl fast` to gop.mod if it does, and `cfg dsl -fast` if it does not",
    ] {
        assert!(errors.contains(expected), "{errors}");
    }
}

#[test]
fn a_cfg_directive_selects_a_definition() {
    let code = "const speed = dsl.SPEED\necho speed, dsl.halve(3), dsl.double(4)";
    let sandbox = create_program("cfg dsl fast -slow", code);
    assert_eq!(sandbox.gopr_in("app", "run main.xgo").output(), "100 1.5 8\n");
}
