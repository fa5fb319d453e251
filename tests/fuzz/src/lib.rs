//! What holds of each phase whatever its input, and the inputs to try.
//!
//! The fuzzers in `.libfuzzer` and this crate's seeded tests run the same checks.

mod checker;
mod manifest;
mod mutation;
mod reader;
mod seeds;
mod syntax;

use gopr_source::{Diagnostic, Sources, Span};

pub use crate::checker::CHECKER;
pub use crate::manifest::MANIFEST;
pub use crate::reader::READER;
pub use crate::syntax::{FORMATTER, LEXER, PARSER};

/// A phase under test.
pub struct Subject {
    /// Panics if a property does not hold for the text.
    pub check: fn(&str),
    /// Texts from this repository to start from.
    pub seeds: fn() -> Vec<String>,
    /// Pieces of the language, separated by spaces.
    dictionary: &'static str,
}

fn assert_in_file(span: Span, sources: &Sources) {
    assert!(
        sources.file(span.file).text.get(span.range()).is_some(),
        "{span:?} is no range of text"
    );
}

fn assert_can_be_shown(diagnostics: &[Diagnostic], sources: &Sources) {
    for diagnostic in diagnostics {
        let related = diagnostic.related.iter().map(|(span, _)| span);
        diagnostic.span.iter().chain(related).for_each(|&span| assert_in_file(span, sources));
        let shown = diagnostic.render(sources, false);
        assert!(diagnostic.span.is_none_or(|span| shown.contains(&sources.file(span.file).name)));
    }
}
