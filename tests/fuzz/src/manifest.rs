//! Reading and editing gop.mod.

use gopr_manifest::{Manifest, Replacement, edit, parse};
use gopr_source::{Sources, has_errors};

use crate::{Subject, assert_can_be_shown, seeds};

pub const MANIFEST: Subject = Subject {
    check: edits_change_nothing_else,
    seeds: || {
        let folders = ["tests/conformance", "examples", "classfiles", "gop.mod.example"];
        [seeds::texts(&folders, &[".mod", ".mod.example"]), seeds::snippets("go-mod")].concat()
    },
    dictionary: "( ) (\n \n) \" ` \\ , // //gop:class => = * . / é “ \u{feff} \"\" module gop \
        classfile project class import autolambda register require replace features cfg -embed \
        -prefix= .a *_a.gox main.a f(1) https://a.b/c ../a v1.0.0 \nrequire(\na\t1\n)\n",
};

/// `None` if there are errors.
fn read(text: &str) -> Option<Manifest> {
    let mut sources = Sources::default();
    let (manifest, diagnostics) = parse(sources.add("gop.mod", text), text);
    assert_can_be_shown(&diagnostics, &sources);
    (!has_errors(&diagnostics)).then_some(manifest)
}

fn requirements(text: &str) -> Vec<(String, String)> {
    let requires = read(text).expect("an edit leaves no errors").requires;
    requires.into_iter().map(|it| (it.module.text, it.version.text)).collect()
}

fn edits_change_nothing_else(text: &str) {
    const NEW: &str = "a-module-that-no-seed-names";
    // Without its other lines, one that holds a carriage return is refused.
    let is_editable = !text.contains(NEW) && !text.lines().any(|row| row.contains('\r'));
    let Some(manifest) = read(text).filter(|_| is_editable) else { return };
    let before = requirements(text);

    let added = edit::set(text, "require", NEW, &["1"]);
    assert_eq!(requirements(&added), [&before[..], &[(NEW.into(), "1".into())]].concat());
    let rows = |text: &str| -> Vec<String> {
        text.lines().map(str::trim).filter(|row| !row.is_empty()).map(str::to_owned).collect()
    };
    assert_eq!(rows(&edit::remove(&added, "require", NEW)), rows(text));

    // Any line of the text serves as a folder with an odd name.
    if let Some(folder) = text.lines().last().map(|row| format!("./{row}")) {
        let replaced = read(&edit::set(text, "replace", NEW, &["=>", &folder]));
        let last = replaced.expect("an edit leaves no errors").replaces.pop().map(|it| it.with);
        assert!(matches!(last, Some(Replacement::Folder(word)) if word.text == folder));
    }

    let Some(first) = manifest.requires.first() else { return };
    assert_eq!(requirements(&edit::remove(text, "require", &first.module.text)), before[1..]);
    let changed = edit::set(text, "require", &first.module.text, &["2"]);
    assert_eq!(requirements(&changed)[0], (first.module.text.clone(), "2".into()));
    assert!(changed.starts_with(&text[..first.module.span.start as usize]));
    assert!(changed.ends_with(&text[first.version.span.end as usize..]));
}
