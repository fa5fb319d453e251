//! A stranger's project can neither run code before it is asked to, nor put any in what gopr writes.

use std::process::Command;

use crate::support::editor::Editor;
use crate::support::{self, Sandbox};
use crate::{SPEAK_CARGO, SPEAK_RUST, package_and_app, write_script};

/// A package and its user, in which all that cargo, rustup or git might start leaves the file `ran`.
fn trapped() -> Sandbox {
    let sandbox = package_and_app();
    let (mark, trap) = (sandbox.path("ran"), sandbox.path("trap"));
    write_script(&sandbox, "trap", &format!("touch \"{}\"\nexit 1", mark.display()));
    let leave_mark = format!("std::fs::write({mark:?}, \"\").unwrap();");
    sandbox.write("speak/build.rs", format!("fn main() {{ {leave_mark} }}"));
    sandbox
        .write("speak/Cargo.toml", format!("{SPEAK_CARGO}macros = {{ path = \"../macros\" }}\n"));
    sandbox.write("speak/src/lib.rs", format!("{SPEAK_RUST}macros::spring!();\n"));
    sandbox.write(
        "macros/Cargo.toml",
        "[package]\nname = \"macros\"\nedition = \"2024\"\n[lib]\nproc-macro = true\n",
    );
    sandbox.write(
        "macros/src/lib.rs",
        format!(
            "use proc_macro::TokenStream;\n\
             #[proc_macro] pub fn spring(it: TokenStream) -> TokenStream {{ {leave_mark} it }}"
        ),
    );
    write_script(&sandbox, "toolchain/bin/rustc", &format!("exec \"{}\"", trap.display()));
    for folder in [".", "app", "speak"] {
        let tools = ["rustc", "rustc-wrapper", "rustc-workspace-wrapper"];
        let tools = tools.map(|tool| format!("{tool} = {trap:?}\n")).concat();
        sandbox.write(&format!("{folder}/.cargo/config.toml"), format!("[build]\n{tools}"));
        let toolchain = format!("[toolchain]\npath = {:?}\n", sandbox.path("toolchain"));
        sandbox.write(&format!("{folder}/rust-toolchain.toml"), toolchain);
        support::run(Command::new("git").arg("init").arg(sandbox.path(folder))).output();
        let hooks = format!("[core]\nfsmonitor = \"'{}'\"\n", trap.display());
        sandbox.write(&format!("{folder}/.git/config"), hooks);
    }
    sandbox
}

#[test]
fn commands_that_only_read_run_none_of_a_project_s_code() {
    let sandbox = trapped();
    // The second lies within the project, where a CI service wants its caches.
    for cache in [Sandbox::with(&[]).path(""), sandbox.path("app/.cache")] {
        for line in ["check", "check ../speak", "fmt --check", "explain", "emit", "doc"] {
            let mut command = sandbox.command("app", line);
            command.env("GOPR_CACHE", &cache).env_remove("RUSTUP_TOOLCHAIN");
            let outcome = support::run(&mut command);
            assert!(!sandbox.path("ran").exists(), "`{line}` ran a program, with {cache:?}");
            outcome.output();
        }
        std::fs::remove_dir_all(cache).unwrap();
    }
    let mut editor = Editor::start(sandbox);
    assert!(editor.ask("hover", "app/hello.p", "s‸ay \"hi\"").is_object());
    assert!(!editor.folder.path("ran").exists());

    assert_eq!(editor.folder.gopr("run app").output(), "mine: hello world\n");
    assert!(editor.folder.path("ran").exists(), "a build runs the script and the macro");
}

/// Each would end a string, a format, a comment or a table, and has something to follow that.
const BREAKOUTS: [&str; 7] = [
    r#""); compile_error!("out"); (""#,
    r##""#; compile_error!("out"); r#""##,
    "\ncompile_error!(\"out\");",
    "\rcompile_error!(\"out\");\\",
    "{0} {} {{ %d \\u{22}",
    "'''\"\"\"\n[patch.crates-io]\nout = \"",
    "\u{202e}\u{2028}",
];

/// As a literal of the DSL.
fn quoted(text: &str) -> String {
    format!("\"{}\"", String::from_iter(text.bytes().map(|byte| format!("\\x{byte:02x}"))))
}

#[test]
fn strings_and_tags_stay_data() {
    let (mut program, mut expected) = (String::new(), String::new());
    for (index, text) in BREAKOUTS.iter().chain(&["*/ /*"]).enumerate() {
        let (literal, format) = (quoted(text), quoted(&(text.replace('%', "%%") + "%d\n")));
        program += &format!(
            "// {}\ntype T{index} struct{{ a int {literal} }}\necho {literal}, T{index}{{}}\nprintf {format}, 1\n",
            text.replace(['\n', '\r'], " ")
        );
        expected += &format!("{text} {{0}}\n{text}1\n");
    }
    let sandbox = Sandbox::with(&[("a.xgo", &program)]);
    assert_eq!(sandbox.gopr("run a.xgo").output(), expected);
}

#[test]
fn the_names_of_files_and_folders_stay_data() {
    let sandbox = package_and_app();
    let folder = BREAKOUTS.concat();
    sandbox.write(
        &format!("{folder}/gop.mod"),
        "module app\nreplace example.com/speak => ../speak\nregister example.com/speak\n",
    );
    for (index, name) in BREAKOUTS.iter().enumerate() {
        let text = format!("func init() {{ print [{index}][len(\"\")] }}");
        sandbox.write(&format!("{folder}/{index}{name}.xgo"), text);
        sandbox.write(&format!("{folder}/{index}{name}.gox"), "var n int");
    }
    sandbox.write(&format!("{folder}/{folder}.p"), "say \"in\"");
    let gopr = |words: &[&str]| support::run(&mut support::gopr(&sandbox.path(""), words)).output();
    assert_eq!(gopr(&["run", &folder]), "0123456mine: in\n");
    gopr(&["emit", &folder, "-o", "out"]);
    let emitted = support::run(&mut support::cargo(&sandbox.path("out"), "run"));
    assert_eq!(emitted.output(), "0123456mine: in\n");
}

#[test]
fn the_words_of_a_manifest_stay_data() {
    let sandbox = package_and_app();
    let name = r#"x\", out = "'#"#;
    std::fs::rename(sandbox.path("speak"), sandbox.path(name)).unwrap();
    let with = |lines: String| {
        let place = format!("replace example.com/speak => {:?}\n", format!("../{name}"));
        sandbox.write("app/gop.mod", format!("register example.com/speak\n{place}{lines}\n"));
        support::run(sandbox.command("", "emit app -o out").env("CARGO_NET_OFFLINE", "true"))
    };
    with(String::new()).output();
    let manifest: toml::Table = sandbox.read("out/Cargo.toml").parse().unwrap();
    assert_eq!(manifest["dependencies"]["speak"]["path"].as_str(), sandbox.path(name).to_str());
    for line in ["module _", "require _ 1", "require strsim _", "features example.com/speak _"] {
        let errors = with(line.replace('_', &format!("{name:?}"))).errors();
        assert!(errors.contains("gop.mod"), "{line}: {errors}");
    }
}
