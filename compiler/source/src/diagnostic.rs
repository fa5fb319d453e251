//! Errors and warnings as data, and their one rendering.

use codespan_reporting::diagnostic::{self as codespan, Label};
use codespan_reporting::term::{self, termcolor::Buffer};

use crate::{FileId, Sources, Span};

/// The longest line, in bytes, that is quoted. A generated one of megabytes would bury the message.
const LONGEST_QUOTED_LINE: usize = 2_000;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Severity {
    Error,
    Warning,
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Diagnostic {
    pub severity: Severity,
    pub message: String,
    /// Where the fault is. Only faults of a whole folder or command have no place.
    pub span: Option<Span>,
    /// Shown under the fault.
    pub label: String,
    /// Other places that explain it.
    pub related: Vec<(Span, String)>,
    /// Closing lines, each already prefixed with `help:` or `note:`.
    pub notes: Vec<String>,
}

impl Diagnostic {
    pub fn error(span: impl Into<Option<Span>>, message: impl Into<String>) -> Diagnostic {
        Diagnostic {
            severity: Severity::Error,
            message: message.into(),
            span: span.into(),
            label: String::new(),
            related: Vec::new(),
            notes: Vec::new(),
        }
    }

    pub fn warning(span: impl Into<Option<Span>>, message: impl Into<String>) -> Diagnostic {
        Diagnostic { severity: Severity::Warning, ..Diagnostic::error(span, message) }
    }

    pub fn label(mut self, label: impl Into<String>) -> Diagnostic {
        self.label = label.into();
        self
    }

    pub fn related(mut self, span: Span, label: impl Into<String>) -> Diagnostic {
        self.related.push((span, label.into()));
        self
    }

    pub fn help(mut self, help: impl AsRef<str>) -> Diagnostic {
        self.notes.push(format!("help: {}", help.as_ref()));
        self
    }

    pub fn note(mut self, note: impl AsRef<str>) -> Diagnostic {
        self.notes.push(format!("note: {}", note.as_ref()));
        self
    }

    /// Adds "did you mean" if one of `candidates` is a near miss of `name`.
    pub fn suggest<S: AsRef<str>>(
        self,
        name: &str,
        candidates: impl IntoIterator<Item = S>,
    ) -> Diagnostic {
        match crate::nearest(name, candidates) {
            Some(found) => self.help(format!("did you mean `{}`?", found.as_ref())),
            None => self,
        }
    }

    pub fn is_error(&self) -> bool {
        self.severity == Severity::Error
    }

    /// The message with its excerpt of the source.
    pub fn render(&self, sources: &Sources, colour: bool) -> String {
        let mut buffer = if colour { Buffer::ansi() } else { Buffer::no_color() };
        let mut config = term::Config::default();
        if self.touches_a_long_line(sources) {
            config.display_style = term::DisplayStyle::Medium;
        }
        term::emit_to_write_style(&mut buffer, &config, sources, &self.to_codespan())
            .expect("spans lie within their files");
        String::from_utf8_lossy(buffer.as_slice()).into_owned()
    }

    fn touches_a_long_line(&self, sources: &Sources) -> bool {
        self.span.iter().chain(self.related.iter().map(|(span, _)| span)).any(|span| {
            let file = sources.file(span.file);
            (file.line(span.start)..=file.line(span.end))
                .any(|line| file.line_text(line).len() > LONGEST_QUOTED_LINE)
        })
    }

    fn to_codespan(&self) -> codespan::Diagnostic<FileId> {
        let severity = match self.severity {
            Severity::Error => codespan::Severity::Error,
            Severity::Warning => codespan::Severity::Warning,
        };
        let primary =
            self.span.map(|span| Label::primary(span.file, span.range()).with_message(&self.label));
        let related = self
            .related
            .iter()
            .map(|(span, label)| Label::secondary(span.file, span.range()).with_message(label));
        codespan::Diagnostic::new(severity)
            .with_message(&self.message)
            .with_labels(primary.into_iter().chain(related).collect())
            .with_notes(self.notes.clone())
    }
}

pub fn has_errors(diagnostics: &[Diagnostic]) -> bool {
    diagnostics.iter().any(Diagnostic::is_error)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_huge_line_is_named_and_not_quoted() {
        let mut sources = Sources::default();
        let file = sources.add("a.xgo", format!("x := 1\n{}\n", "(".repeat(100_000)));
        let render = |range| {
            Diagnostic::error(Span::new(file, range), "wrong").help("mend").render(&sources, false)
        };
        assert_eq!(render(9..10).trim_end(), "a.xgo:2:3: error: wrong\n = help: mend");
        assert!(render(0..1).contains("x := 1"));
    }
}
