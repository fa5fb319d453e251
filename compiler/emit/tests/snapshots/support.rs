//! Compiles a source text in memory. No other test module names the emitter's API.

use std::path::Path;

use expect_test::Expect;
use gopr_bridge::{Bridge, CrateId, CrateInfo, Import, MemoryProvider, Provider};
use gopr_check::{File, Input, Package, Role};
use gopr_emit::{Aim, EmittedFile, Listing};
use gopr_source::Sources;

/// The crate `standard`, which declares Go's rules and `pure-on-scalars` as the bundled ones do.
const STANDARD_CRATE: &str = r#"
    use gopr_runtime::{Any, Func, Str, Var, record};

    pub struct Counter { count: Var<i64> }
    record!(Counter { count });
    impl Counter { pub fn Increment(&self) {} }

    pub fn Abs(value: i64) -> i64 { value.abs() }
    pub fn Itoa(value: i64) -> Str { value.to_string().into() }
    pub fn Next() -> i64 { 4 }
    pub fn Seed(value: i64) {}
    pub fn Describe(value: Any) -> Str { Str::default() }
    pub fn AfterFunc(delay: i64, action: Func<(), ()>) {}
"#;

/// The crate `external`, which declares nothing.
const EXTERNAL_CRATE: &str = r#"
    pub fn abs(value: i64) -> i64 { value.abs() }
    pub fn apply(action: impl Fn(i64) -> i64) -> i64 { action(1) }
"#;

struct TestCrates(MemoryProvider);

impl Provider for TestCrates {
    fn import(&self, path: &str) -> Option<Import> {
        self.0.import(path)
    }

    fn import_paths(&self) -> Vec<String> {
        self.0.import_paths()
    }

    fn info(&self, krate: CrateId) -> CrateInfo {
        let info = self.0.info(krate);
        let is_standard = info.name == "standard";
        CrateInfo { go_rules: is_standard, is_pure_on_scalars: is_standard, ..info }
    }

    fn read(&self, file: &Path) -> Option<String> {
        self.0.read(file)
    }
}

/// Emits `source`, with an empty `main` if it has none.
fn emit_listing(source: &str, aim: Aim) -> Listing {
    let main = if source.contains("func main()") { "" } else { "func main() {}" };
    let text = format!("{source}\n{main}\n");
    let mut sources = Sources::default();
    let file = sources.add("main.xgo", &text);
    let (ast, mut diagnostics) = gopr_parser::parse(file, &text, &Default::default());
    let files = vec![File { ast, stem: "main".into(), role: Role::Plain }];
    let input =
        Input { packages: vec![Package { files, ..Package::default() }], ..Input::default() };
    let crates = MemoryProvider::default()
        .with_crate("standard", STANDARD_CRATE)
        .with_crate("external", EXTERNAL_CRATE);
    let provider = TestCrates(crates);
    let mut bridge = Bridge::new(&provider);
    let (program, check_diagnostics) = gopr_check::check(&input, &mut bridge, &sources);
    diagnostics.extend(check_diagnostics);
    let program = program.unwrap_or_else(|| {
        panic!("{}", String::from_iter(diagnostics.iter().map(|it| it.render(&sources, false))))
    });
    gopr_emit::emit(program, &mut bridge, &sources, aim)
}

pub fn is_short_running(source: &str) -> bool {
    emit_listing(source, Aim::Reading).is_brief
}

pub fn emit_program(source: &str) -> String {
    join_files(emit_listing(source, Aim::Reading).files())
}

pub fn emit_standalone_program(source: &str) -> String {
    join_files(emit_listing(source, Aim::Standalone).files())
}

/// The Rust of the optimised crate and of the unoptimised one, if `source` gets both.
pub fn emit_tiers(source: &str) -> Option<[String; 2]> {
    let tiers = emit_listing(source, Aim::Standalone).split_into_tiers()?;
    Some([tiers.hot, tiers.cold].map(join_files))
}

fn join_files(files: Vec<EmittedFile>) -> String {
    String::from_iter(files.into_iter().map(|file| file.text))
}

/// The Rust of the function `f` of `source`, with its attributes and without comments.
pub fn emit_function(source: &str) -> String {
    emit_named_function(source, "f")
}

pub fn emit_named_function(source: &str, name: &str) -> String {
    let text = emit_program(source);
    let lines = Vec::from_iter(text.lines().filter(|line| !line.trim_start().starts_with("// ")));
    let is_signature = |line: &&str| {
        let line = line.trim_start_matches("pub ");
        line.strip_prefix(&format!("fn {name}")).is_some_and(|rest| rest.starts_with(['(', '<']))
    };
    let signature =
        lines.iter().position(is_signature).unwrap_or_else(|| panic!("no `{name}`:\n{text}"));
    let attribute_count =
        lines[..signature].iter().rev().take_while(|line| line.starts_with("#[")).count();
    let is_last = |line: &&str| line.ends_with('}') && !line.starts_with(' ');
    let end = signature + lines[signature..].iter().position(is_last).unwrap();
    lines[signature - attribute_count..=end].join("\n") + "\n"
}

/// Compares the Rust of the function `f` of `source` with `expected`.
pub fn check(source: &str, expected: Expect) {
    expected.assert_eq(&emit_function(source));
}
