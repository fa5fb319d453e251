//! Splits delimited text into records and fields, counting lines.
//!
//! Quoting follows RFC 4180. csv-core is not used because it accepts any misplaced quote, and so
//! merges records without an error.

use super::cells::{Cells, RecordKind, Row};
use super::is_value;

/// The syntax of a file.
#[derive(Clone, Copy)]
pub struct Dialect<'a> {
    pub delimiter: u8,
    /// The `quotes` keyword.
    pub quotes: Option<bool>,
    /// The `comment` keyword.
    pub comment: Option<&'a str>,
    /// The line that the `header` keyword names, which is never a comment; or 0.
    pub header_line: u32,
}

pub struct Scanner<'a> {
    input: &'a str,
    /// The line at which `input` starts.
    line: u32,
    dialect: Dialect<'a>,
    /// Whether each byte is the delimiter or a line ending. A lookup is faster than three comparisons.
    field_ends: [bool; 256],
    /// The number of cells in the last plain record.
    previous_width: usize,
    /// The cells of the records read so far.
    pub cells: Cells,
}

const UNCLOSED_QUOTE: &str = "is never closed";
const MISPLACED_QUOTE: &str = "is closed in the middle of a cell";

impl<'a> Scanner<'a> {
    /// Skips the lines above `dialect.header_line` without parsing them.
    pub fn new(text: &'a str, dialect: Dialect<'a>) -> Scanner<'a> {
        let cells = Cells::new(dialect.delimiter, text.len());
        let field_ends =
            std::array::from_fn(|byte| [dialect.delimiter, b'\r', b'\n'].contains(&(byte as u8)));
        let mut scanner =
            Scanner { input: text, line: 1, dialect, field_ends, previous_width: 0, cells };
        while scanner.line < dialect.header_line && !scanner.input.is_empty() {
            (scanner.input, scanner.line) = (split_line(scanner.input).1, scanner.line + 1);
        }
        scanner
    }

    /// Appends the next record to `self.cells`. Returns `None` at the end of the text.
    #[inline]
    pub fn read_record(&mut self) -> Result<Option<Row>, String> {
        while self
            .dialect
            .comment
            .is_some_and(|prefix| !prefix.is_empty() && self.starts_with(prefix))
        {
            (self.input, self.line) = (split_line(self.input).1, self.line + 1);
        }
        if self.input.is_empty() {
            return Ok(None);
        }
        let (source, line) = (self.input, self.line);
        let starts_with_quote = source.starts_with('"');
        let has_quoting = self.dialect.quotes != Some(false);
        let (first_cell, mut kind) = (self.cells.count_cells(), RecordKind::Plain);
        if self.dialect.comment.is_none() && self.starts_with("#") {
            // A quote in a comment must not extend it to the following lines.
            let (text, rest) = split_line(source);
            (self.input, kind) = (text, RecordKind::Hash);
            if self.read_fields(has_quoting).is_err() {
                (self.input, kind) = (text, RecordKind::MalformedHash);
                self.cells.truncate(first_cell);
                self.read_fields(false)?;
            }
            self.input = rest;
        } else {
            self.read_fields(has_quoting).map_err(|reason| {
                format!(
                    "a quote in row {line} {reason}; correct it, or add `quotes = false` if quotes \
                     are ordinary characters, or `header = N` if the table starts at a later row N"
                )
            })?;
            let source = &source[..source.len() - self.input.len()];
            let width = (self.cells.count_cells() - first_cell) as usize;
            if self.line > line && self.dialect.quotes.is_none() {
                self.check_multiline_record(source, line, width)?;
            }
            if width == 1 && (source.trim().is_empty() || source.starts_with("```")) {
                kind = RecordKind::Blank;
                self.cells.truncate(first_cell);
            } else {
                self.previous_width = width;
            }
            self.input = strip_line_ending(self.input);
        }
        self.line += 1;
        let cell_count = self.cells.count_cells() - first_cell;
        Ok(Some(Row { first_cell, cell_count, line, kind, starts_with_quote }))
    }

    pub fn read_all(mut self) -> Result<(Cells, Vec<Row>), String> {
        let mut rows = Vec::new();
        while let Some(row) = self.read_record()? {
            rows.push(row);
        }
        Ok((self.cells, rows))
    }

    /// Whether the current line starts with the comment marker `prefix`.
    #[inline]
    fn starts_with(&self, prefix: &str) -> bool {
        skip_spaces(self.input).starts_with(prefix) && self.line != self.dialect.header_line
    }

    /// Reads up to the line ending of the record.
    #[inline(always)]
    fn read_fields(&mut self, has_quoting: bool) -> Result<(), &'static str> {
        loop {
            // A quote opens a field even after `, `, and a run of spaces is one delimiter.
            self.input = skip_spaces(self.input);
            match has_quoting && self.input.starts_with('"') {
                true => self.read_quoted_field()?,
                false => self.read_plain_field(),
            }
            if self.input.as_bytes().first() != Some(&self.dialect.delimiter) {
                return Ok(());
            }
            self.input = &self.input[1..];
            if self.dialect.delimiter == b' ' {
                self.input = skip_spaces(self.input);
                if matches!(self.input.as_bytes(), [] | [b'\r' | b'\n', ..]) {
                    return Ok(());
                }
            }
        }
    }

    fn is_field_end(&self, byte: u8) -> bool {
        self.field_ends[usize::from(byte)]
    }

    #[inline(always)]
    fn read_plain_field(&mut self) {
        let end = self.input.bytes().position(|byte| self.is_field_end(byte));
        let field;
        (field, self.input) = self.input.split_at(end.unwrap_or(self.input.len()));
        self.cells.push_cell(super::trim_cell(field));
    }

    fn read_quoted_field(&mut self) -> Result<(), &'static str> {
        let (body, mut length, mut has_escapes) = (&self.input[1..], 0, false);
        loop {
            length += body[length..].bytes().position(|byte| byte == b'"').ok_or(UNCLOSED_QUOTE)?;
            if !body[length + 1..].starts_with('"') {
                break;
            }
            (length, has_escapes) = (length + 2, true);
        }
        let (content, rest) = (&body[..length], &body[length + 1..]);
        let is_padding = |c| matches!(c, ' ' | '\t') && c != char::from(self.dialect.delimiter);
        let rest = rest.trim_start_matches(is_padding);
        if rest.bytes().next().is_some_and(|byte| !self.is_field_end(byte)) {
            // In `"Big" box` the quotes enclose no delimiter, so they can only be literal.
            if content.bytes().any(|byte| self.is_field_end(byte)) {
                return Err(MISPLACED_QUOTE);
            }
            self.read_plain_field();
            return Ok(());
        }
        self.input = rest;
        if content.bytes().any(|byte| matches!(byte, b'\r' | b'\n')) {
            self.line += split_lines(&body[..=length]).count() as u32 - 1;
        }
        match has_escapes {
            true => self.cells.push_cell(&content.replace("\"\"", "\"")),
            false => self.cells.push_cell(content),
        }
        Ok(())
    }

    /// Rejects a record whose lines, `source`, are also complete and similar records by themselves.
    /// Two literal quotes in one column, such as ditto marks, give valid CSV of that form.
    fn check_multiline_record(
        &self,
        source: &str,
        first_line: u32,
        width: usize,
    ) -> Result<(), String> {
        let delimiter = char::from(self.dialect.delimiter);
        let get_types = |line: &str| {
            let fields = line.split(delimiter).map(str::trim);
            Vec::from_iter(
                fields.filter(|field| delimiter != ' ' || !field.is_empty()).map(is_value),
            )
        };
        let lines = split_lines(source).filter(|line| !line.trim().is_empty());
        let types = Vec::from_iter(lines.map(get_types));
        let has_values = |types: &Vec<bool>| types.contains(&true);
        let is_ambiguous = [width, self.previous_width].into_iter().any(|width| {
            types.iter().all(|types| types.len() == width)
                && (width > 2 || width == 2 && types.iter().all(has_values))
        });
        if !is_ambiguous {
            return Ok(());
        }
        Err(format!(
            "rows {first_line} to {} may be separate rows, or one row with a quoted cell of several \
             lines; add `quotes = false` or `quotes = true`",
            self.line
        ))
    }
}

#[inline]
fn skip_spaces(text: &str) -> &str {
    &text[text.bytes().take_while(|&byte| byte == b' ').count()..]
}

/// Removes one leading line ending. Python's `csv` module writes `\r\r\n` in text mode on Windows.
#[inline]
fn strip_line_ending(text: &str) -> &str {
    match text.as_bytes() {
        [b'\r', b'\r', b'\n', ..] => &text[3..],
        [b'\r', b'\n', ..] => &text[2..],
        [b'\r' | b'\n', ..] => &text[1..],
        _ => text,
    }
}

/// The first line of `text`, and the text after its line ending.
fn split_line(text: &str) -> (&str, &str) {
    let (line, rest) = text.split_at(text.find(['\r', '\n']).unwrap_or(text.len()));
    (line, strip_line_ending(rest))
}

fn split_lines(mut text: &str) -> impl Iterator<Item = &str> {
    std::iter::from_fn(move || {
        let line;
        (line, text) = (!text.is_empty()).then(|| split_line(text))?;
        Some(line)
    })
}
