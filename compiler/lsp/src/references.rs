//! Find references and rename: all the names that the checker traced to one declaration.
//!
//! Renaming knows no rule of scope. It checks the renamed program, and refuses unless every name
//! there means what it meant before.

use std::collections::{BTreeMap, BTreeSet, HashMap};
use std::ops::Range;
use std::path::{Path, PathBuf};
use std::rc::Rc;

use anyhow::{Context, Result, bail, ensure};
use gopr_check::record::{Cursor, Lookup, Name, Origin};
use gopr_driver::analysis::Goal;
use gopr_driver::modules::Modules;
use gopr_driver::{Report, Session, files, project};
use gopr_source::Span;
use lsp_types::{Location, ReferenceParams, RenameParams, TextEdit, WorkspaceEdit};

use crate::mending::word_at;
use crate::positions::Lines;
use crate::workspace::{Program, Workspace};

/// What a name stands for, in a form that is the same in every program that has its file.
#[derive(Clone, PartialEq, Eq, Hash)]
struct Identity {
    /// A file, and a place that is unique in it. Builtins have none.
    origin: Option<(PathBuf, usize)>,
    /// Without case and underscores. An interface and its methods have one origin.
    word: String,
}

/// A file's text, and where in it a name is: `true` for its declaration.
struct Mentions {
    text: Rc<str>,
    places: BTreeMap<(usize, usize), bool>,
}

struct Search {
    files: BTreeMap<PathBuf, Mentions>,
    /// Those that mention the name.
    programs: Vec<Rc<Program>>,
}

impl Program {
    fn names(&self) -> impl Iterator<Item = (Span, &Name, Identity)> {
        let names = self.analysis.iter().flat_map(|analysis| &analysis.record.names);
        names.filter_map(|(&span, name)| {
            let origin = name.meanings.first()?.origin.as_ref().map(|origin| match origin {
                Origin::Program(at) => (self.path(at.file).to_owned(), at.start as usize),
                Origin::Package(rust) => (rust.path.clone(), rust.line),
            });
            let word = self.report.sources.text(span).to_lowercase().replace('_', "");
            Some((span, name, Identity { origin, word }))
        })
    }

    /// For each name, the position of the first that stands for the same.
    fn bindings(&self) -> Vec<usize> {
        let mut first = HashMap::new();
        self.names().zip(0..).map(|((.., it), index)| *first.entry(it).or_insert(index)).collect()
    }

    fn first_error(&self) -> Option<&str> {
        self.report.diagnostics.iter().find(|it| it.is_error()).map(|it| it.message.as_str())
    }
}

impl Workspace {
    pub fn references(&mut self, params: &ReferenceParams) -> Option<Vec<Location>> {
        let (path, _, offset) = self.document_at(&params.text_document_position)?;
        let mut locations = Vec::new();
        for (path, Mentions { text, places }) in self.search(&path, offset)?.files {
            let (uri, lines) = (self.uri(&path)?, Lines::of(&text));
            let wanted = places.iter().filter(|it| params.context.include_declaration || !it.1);
            locations.extend(
                wanted
                    .map(|(&(start, end), _)| Location::new(uri.clone(), lines.range(start..end))),
            );
        }
        Some(locations)
    }

    pub fn rename(&mut self, params: &RenameParams) -> Result<WorkspaceEdit> {
        let new = params.new_name.as_str();
        ensure!(is_name(new), "`{new}` is not a name");
        let at = self.document_at(&params.text_document_position);
        let search = at.and_then(|(path, _, offset)| self.search(&path, offset));
        let Search { files, programs } = search.context("there is no name here")?;
        let declared = files.values().find_map(|Mentions { text, places }| {
            places.iter().find(|it| *it.1).map(|(&(start, end), _)| &text[start..end])
        });
        // An import is declared by its path.
        let old = declared.filter(|it| is_name(it));
        let old = old.context("only what the program itself declares can be renamed")?;

        let (mut texts, mut changes) = (Vec::new(), Vec::new());
        for (path, Mentions { text, places }) in &files {
            let (lines, mut renamed, mut done) = (Lines::of(text), String::new(), 0);
            let mut edits = Vec::new();
            for &(start, end) in places.keys() {
                let spelling = respelt(&text[start..end], old, new)?;
                renamed.extend([&text[done..start], &spelling]);
                edits.push(TextEdit::new(lines.range(start..end), spelling));
                done = end;
            }
            texts.push((path.as_path(), renamed + &text[done..]));
            changes.extend(self.uri(path).map(|uri| (uri, edits)));
        }

        let texts = Vec::from_iter(texts.iter().map(|(path, text)| (*path, text.as_str())));
        for before in programs {
            if let Some(error) = before.first_error() {
                bail!(
                    "an error in the program of {} may hide a use: {error}",
                    before.root.display()
                );
            }
            let after = self.analyse(&before.root, &texts, Goal::Names);
            if let Some(error) = after.first_error() {
                bail!("renaming would cause an error: {error}");
            }
            ensure!(before.bindings() == after.bindings(), "`{new}` would hide or be hidden");
        }
        Ok(WorkspaceEdit::new(changes.into_iter().collect()))
    }

    /// Looks for the name at a byte of a document in all the programs of its folder, and of the
    /// folder that declares it.
    fn search(&mut self, path: &Path, offset: usize) -> Option<Search> {
        let own = self.program(path);
        let file = own.file(path)?;
        let cursor = Cursor { file, offset: offset as u32 };
        let (.., wanted) = own.names().find(|(span, ..)| cursor.touches(*span))?;

        let declaring = wanted.origin.iter().map(|(file, _)| file.as_path());
        let declaring = declaring.filter(|file| own.file(file).is_some());
        let folders = BTreeSet::from_iter(declaring.chain([path]).map(files::folder_of));
        let mut programs = vec![own];
        for path in folders.into_iter().flat_map(source_files).flatten() {
            if !programs.iter().any(|program| program.covers(&path)) {
                programs.push(Rc::new(self.analyse(&path, &[], Goal::Names)));
            }
        }

        programs.retain(|program| program.names().any(|(.., identity)| identity == wanted));
        let mut files = BTreeMap::new();
        for program in &programs {
            for (span, name, _) in program.names().filter(|(.., identity)| *identity == wanted) {
                let mentions =
                    files.entry(program.path(span.file).to_owned()).or_insert_with(|| Mentions {
                        text: program.text(span.file).into(),
                        places: BTreeMap::new(),
                    });
                let Range { start, end } = span.range();
                mentions.places.insert((start, end), matches!(name.lookup, Lookup::Declaration));
            }
        }
        Some(Search { files, programs })
    }
}

fn is_name(text: &str) -> bool {
    !text.is_empty() && word_at(text, 0).end == text.len()
}

fn source_files(folder: &Path) -> Result<Vec<PathBuf>> {
    let session = Session::new()?;
    let modules = Modules::load(&session, folder, &mut Report::default())?;
    Ok(project::source_files(&session, &modules, folder)?.into_iter().map(|it| it.path).collect())
}

/// The new name for one mention. `shape.area` calls `Area`, and has to stay a call.
fn respelt(written: &str, old: &str, new: &str) -> Result<String> {
    if written == old {
        return Ok(new.to_owned());
    }
    let (initial, rest) = new.split_at(new.ceil_char_boundary(1));
    let lower = initial.to_lowercase();
    ensure!(lower != initial, "`{old}` is also written `{written}`, so it needs a capital");
    Ok(lower + rest)
}
