//! The checker and the emitter, on the bundled packages, as an editor runs them.
//!
//! A text holds a whole program: a line `-- NAME` starts each file but for `main.xgo`.

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};
use std::rc::Rc;

use gopr_driver::analysis::{Goal, analyse};
use gopr_driver::compile::on_large_stack;
use gopr_driver::project::Purpose;
use gopr_driver::{Report, Session};

use crate::{Subject, assert_can_be_shown, seeds};

const FILE_MARK: &str = "\n-- ";

/// Not `.kube`, whose crates cargo would have to fetch.
const ENDINGS: [&str; 5] = [".xgo", ".gox", ".plot", ".axis", ".p"];

pub const CHECKER: Subject = Subject {
    check: |text| on_large_stack(|| what_is_accepted_is_emitted(text)).expect("a thread starts"),
    seeds: programs,
    dictionary: "_ nil true iota this 0 1 -1 0.5 1e40 1<<63 1r 2i 'a' \"\" \"${x}\" int uint8 \
        float64 complex128 string bool any error bigint []int [2]int [...]int map[any]int *int \
        struct{} interface{} func() func(...int) chan<-int [] {} [1] {\"a\":1} (1,2) () => x=>x \
        len cap append copy make new delete clear min panic recover echo print main init \
        * & - ! ^ <- ... ? ?:0 [0] [:] .0 .(int) .(type) .string +1 /0 <<1 ==nil &&true ,1 \
        break continue fallthrough return defer\t go\t",
};

/// Each `.xgo` file alone, and the class files of each folder with the files beside them.
fn programs() -> Vec<String> {
    let mut folders: BTreeMap<PathBuf, Vec<(String, String)>> = BTreeMap::new();
    for (path, text) in seeds::files(&["tests/conformance", "examples"], &ENDINGS) {
        let name = path.file_name().unwrap_or_default().to_string_lossy().into_owned();
        folders.entry(path.with_file_name("")).or_default().push((name, text));
    }
    let mut programs = seeds::snippets("go");
    for files in folders.into_values() {
        let is_joint =
            files.iter().any(|(name, _)| name.ends_with(".gox") || name.ends_with(".axis"));
        let marked = files.into_iter().map(|(name, text)| format!("{FILE_MARK}{name}\n{text}"));
        if is_joint { programs.push(marked.collect()) } else { programs.extend(marked) }
    }
    programs
}

fn files_of(text: &str, folder: &Path) -> BTreeMap<PathBuf, Rc<str>> {
    let mut parts = text.split(FILE_MARK);
    let first = parts.next().filter(|text| !text.is_empty()).map(|text| ("main.xgo", text));
    let files = first.into_iter().chain(parts.filter_map(|part| part.split_once('\n')));
    let is_source =
        |name: &str| !name.contains(['/', '\0']) && ENDINGS.iter().any(|it| name.ends_with(it));
    let files = files.filter(|(name, _)| is_source(name));
    files.map(|(name, text)| (folder.join(name), text.into())).collect()
}

fn what_is_accepted_is_emitted(text: &str) {
    // The files are never saved, and this folder has no programs of its own.
    let folder = Path::new(env!("CARGO_MANIFEST_DIR"));
    let mut session = Session::new().expect("there is a place for the cache");
    session.unsaved = files_of(text, folder);
    let mut report = Report::default();
    let Ok(analysis) = analyse(&session, folder, Purpose::Run, Goal::Rust, &mut report) else {
        return;
    };
    assert_can_be_shown(&report.diagnostics, &report.sources);
    assert_eq!(analysis.emitted.is_some(), report.stop_on_errors().is_ok());
}
