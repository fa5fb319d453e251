//! Which lines of the DSL and of the Rust belong together.
//!
//! The emitter's line map knows statements, since it is made for reports of failures. A reader
//! also expects a function's heading and each closing brace to have a counterpart.

use std::collections::{BTreeMap, BTreeSet};

use gopr_emit::EmittedFile;
use gopr_source::Span;
use gopr_syntax::ast::Item;

use crate::{Explainer, Line};

impl Explainer<'_> {
    fn functions(&self) -> BTreeSet<Span> {
        let items = self.files().flat_map(|file| &file.ast.items);
        items.filter(|item| matches!(item, Item::Func(_))).map(Item::span).collect()
    }

    /// For each line of a function, or of a statement that left some Rust, the line on which the
    /// innermost of those starts.
    pub(crate) fn statement_starts(&self, emitted: &[EmittedFile]) -> BTreeMap<Line, Line> {
        let mut spans = self.functions();
        spans.extend(emitted.iter().flat_map(EmittedFile::sources));
        let mut starts = BTreeMap::new();
        for span in spans {
            let start = self.line_of(span);
            let last = self.sources.file(span.file).line(span.end);
            starts.extend((start.1..=last).map(|line| ((span.file, line), start)));
        }
        starts
    }

    /// For each file of Rust, the line of the DSL that each of its lines came from.
    pub(crate) fn counterparts(&self, emitted: &[EmittedFile]) -> Vec<Vec<Option<Line>>> {
        let functions = self.functions();
        emitted.iter().map(|file| self.counterparts_in(file, &functions)).collect()
    }

    fn counterparts_in(&self, file: &EmittedFile, functions: &BTreeSet<Span>) -> Vec<Option<Line>> {
        let mut found: Vec<Option<Line>> = Vec::new();
        // The last line at each indentation, and the heading that still lacks its function.
        let (mut openers, mut heading) = (BTreeMap::new(), None);
        for (index, line) in file.text.lines().enumerate() {
            let code = line.trim_start();
            let opener = openers.insert(line.len() - code.len(), index);
            let source = file.source_of(index as u32 + 1).filter(|span| span.start < span.end);
            found.push(match source {
                _ if matches!(code, "}" | "};" | "}," | "})") => opener.and_then(|it| found[it]),
                Some(span) if !code.is_empty() => Some(self.line_of(span)),
                _ => None,
            });
            if code.is_empty() || code.starts_with("pub fn ") {
                heading = (!code.is_empty()).then_some(index);
            } else if let Some(span) = source
                && let Some(heading) = heading.take()
                && let Some(&function) = functions.range(..span).next_back()
                && function.file == span.file
                && span.end <= function.end
            {
                found[heading..index].fill(Some(self.line_of(function)));
            }
        }
        found
    }
}
