//! The texts that a compilation has read, and places within them.

use std::ops::Range;

use codespan_reporting::files::{self, Files};

use crate::Diagnostic;

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct FileId(pub u32);

/// A range of bytes in one file.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Span {
    pub file: FileId,
    pub start: u32,
    pub end: u32,
}

impl Span {
    pub fn new(file: FileId, range: Range<usize>) -> Span {
        Span { file, start: range.start as u32, end: range.end as u32 }
    }

    /// From the start of this span to the end of `last`.
    pub fn to(self, last: Span) -> Span {
        Span { end: last.end, ..self }
    }

    pub fn range(self) -> Range<usize> {
        self.start as usize..self.end as usize
    }
}

/// A line and a column in characters, both counted from 1.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Position {
    pub line: usize,
    pub column: usize,
}

pub struct SourceFile {
    /// The path as the user should see it.
    pub name: String,
    pub text: String,
    line_starts: Vec<usize>,
}

impl SourceFile {
    /// The line that holds the byte at `offset`, counted from 1.
    pub fn line(&self, offset: u32) -> usize {
        self.line_starts.partition_point(|&start| start <= offset as usize)
    }

    /// A line, counted from 1, with its line end.
    pub fn line_text(&self, line: usize) -> &str {
        let end = self.line_starts.get(line).copied().unwrap_or(self.text.len());
        &self.text[self.line_starts[line - 1]..end]
    }

    pub fn position(&self, offset: u32) -> Position {
        let line = self.line(offset);
        let before = &self.text[self.line_starts[line - 1]..offset as usize];
        Position { line, column: before.chars().count() + 1 }
    }
}

/// The error for a text whose lines end in a lone carriage return. Read as one line, it could
/// well pass for a comment.
pub fn old_mac_line_ends(file: FileId, text: &str) -> Option<Diagnostic> {
    let at = (!text.contains('\n')).then(|| text.trim_end().find('\r'))??;
    let message = "the lines of this file end in a carriage return alone";
    let error = Diagnostic::error(Span::new(file, at..at + 1), message);
    Some(error.help("save it with LF (Unix) or CRLF (Windows) line ends"))
}

/// Every file that a diagnostic may point into: DSL sources, manifests and packages' Rust.
#[derive(Default)]
pub struct Sources {
    files: Vec<SourceFile>,
}

impl Sources {
    pub fn add(&mut self, name: impl Into<String>, text: impl Into<String>) -> FileId {
        let text = text.into();
        let line_starts = files::line_starts(&text).collect();
        self.files.push(SourceFile { name: name.into(), text, line_starts });
        FileId(self.files.len() as u32 - 1)
    }

    pub fn file(&self, id: FileId) -> &SourceFile {
        &self.files[id.0 as usize]
    }

    pub fn text(&self, span: Span) -> &str {
        &self.file(span.file).text[span.range()]
    }
}

impl<'a> Files<'a> for Sources {
    type FileId = FileId;
    type Name = &'a str;
    type Source = &'a str;

    fn name(&'a self, id: FileId) -> Result<&'a str, files::Error> {
        Ok(&self.file(id).name)
    }

    fn source(&'a self, id: FileId) -> Result<&'a str, files::Error> {
        Ok(&self.file(id).text)
    }

    fn line_index(&'a self, id: FileId, offset: usize) -> Result<usize, files::Error> {
        Ok(self.file(id).line(offset as u32) - 1)
    }

    fn line_range(&'a self, id: FileId, index: usize) -> Result<Range<usize>, files::Error> {
        let file = self.file(id);
        let start_of = |index| file.line_starts.get(index).copied().unwrap_or(file.text.len());
        Ok(start_of(index)..start_of(index + 1))
    }
}
