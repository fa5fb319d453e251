//! Go's `encoding/csv`.

use gopr_runtime::{
    Any, ERROR, Error, Field, INT, Method, Ptr, Slice, Str, TypeOf, Var, Variable, record, utf8,
    variable,
};
use gopr_std_base::io::{self, ReaderMethods};
use gopr_std_base::support::{error, find_byte, message_of, pieces};
use gopr_std_base::unicode::IsSpace;

const BLOCK_SIZE: usize = 4096;

/// Says that a field without quotes has one within it.
pub fn ErrBareQuote() -> Variable<Error> {
    variable!(Error, error("bare \" in non-quoted-field"))
}

/// Says that the quotes of a field do not match up.
pub fn ErrQuote() -> Variable<Error> {
    variable!(Error, error("extraneous or missing \" in quoted-field"))
}

/// Says that a record has more or fewer fields than it should.
pub fn ErrFieldCount() -> Variable<Error> {
    variable!(Error, error("wrong number of fields"))
}

/// A mistake in the input, and where it is. Lines and columns start at 1.
pub struct ParseError {
    pub StartLine: Var<i64>,
    pub Line: Var<i64>,
    pub Column: Var<i64>,
    pub Err: Var<Error>,
}
record!(ParseError { StartLine, Line, Column, Err });

impl ParseError {
    /// The message.
    pub fn Error(&self) -> Str {
        let (start, line, reason) = (self.StartLine.get(), self.Line.get(), self.Err.get());
        let record = format!("record on line {start}");
        let spot = format!("parse error on line {line}, column {}", self.Column.get());
        let place = match start == line {
            _ if reason == ErrFieldCount().get() => record,
            true => spot,
            false => format!("{record}; {spot}"),
        };
        format!("{place}: {}", message_of(&reason)).into()
    }

    /// The reason.
    pub fn Unwrap(&self) -> Error {
        self.Err.get()
    }
}

static PARSE_ERROR: TypeOf<ParseError> = TypeOf::record(
    "csv.ParseError",
    &[
        Field::new("StartLine", &INT),
        Field::new("Line", &INT),
        Field::new("Column", &INT),
        Field::new("Err", &ERROR),
    ],
);
static PARSE_ERROR_POINTER: TypeOf<Ptr<ParseError>> =
    TypeOf::pointer("*csv.ParseError", &PARSE_ERROR).methods(&[
        Method::new("Error", |this, ()| this.receiver::<Ptr<ParseError>>().Error()),
        Method::new("Unwrap", |this, ()| this.receiver::<Ptr<ParseError>>().Unwrap()),
    ]);

fn separator(rune: i32) -> Result<Str, Error> {
    match utf8::to_char(rune) {
        '\0' | '"' | '\r' | '\n' | '\u{FFFD}' => {
            Err(error("csv: invalid field or comment delimiter"))
        }
        _ => Ok(Str::from_rune(rune.into())),
    }
}

/// Reads records of separated fields.
pub struct Reader {
    /// What separates the fields.
    pub Comma: Var<i32>,
    /// Unless it is zero, lines that start with it are skipped.
    pub Comment: Var<i32>,
    /// How many fields a record must have: if zero, as many as the first; if negative, any number.
    pub FieldsPerRecord: Var<i64>,
    /// Takes stray quotes as text.
    pub LazyQuotes: Var<bool>,
    /// Drops white space at the start of a field.
    pub TrimLeadingSpace: Var<bool>,
    /// Allows records to share memory; they never do.
    pub ReuseRecord: Var<bool>,
    source: Var<io::Reader>,
    pending: Var<Str>,
    failure: Var<Error>,
    line_number: Var<i64>,
}
record!(Reader {
    Comma,
    Comment,
    FieldsPerRecord,
    LazyQuotes,
    TrimLeadingSpace,
    ReuseRecord,
    source,
    pending,
    failure,
    line_number
});

/// A reader of fields that commas separate.
pub fn NewReader(r: io::Reader) -> Ptr<Reader> {
    Ptr::new(Reader { Comma: Var::new(b','.into()), source: r.into(), ..Reader::default() })
}

/// A position within a line, which lacks its end.
struct Line {
    text: Str,
    at: usize,
    has_end: bool,
}

impl Line {
    fn rest(&self) -> &[u8] {
        &self.text[self.at..]
    }

    fn eat(&mut self, prefix: &[u8]) -> bool {
        let is_there = self.rest().starts_with(prefix);
        self.at += if is_there { prefix.len() } else { 0 };
        is_there
    }
}

/// A column of the current line, and what is wrong there.
type Mistake = (usize, Error);

impl Reader {
    /// The next record. At the end of the input it returns `io.EOF`.
    pub fn Read(&self) -> (Slice<Str>, Error) {
        const MAX_RESERVED_COUNT: i64 = 256;
        let capacity = self.FieldsPerRecord.get().clamp(0, MAX_RESERVED_COUNT);
        let mut fields = Slice::with_capacity(0, capacity);
        let failure = self.record(&mut fields).err().unwrap_or_default();
        (if fields.is_empty() { Slice::NIL } else { fields }, failure)
    }

    /// All the records that are left.
    pub fn ReadAll(&self) -> (Slice<Slice<Str>>, Error) {
        let mut records = Slice::NIL;
        loop {
            match self.Read() {
                (fields, failure) if failure.is_nil() => records.push(fields),
                (_, failure) if io::is_eof(&failure) => return (records, Any::NIL),
                (_, failure) => return (Slice::NIL, failure),
            }
        }
    }

    fn line(&self) -> Result<Line, Error> {
        let mut searched = 0;
        let (length, has_end) = loop {
            let pending = self.pending.get();
            match find_byte(&pending[searched..], b'\n') {
                Some(end) => break (searched + end, true),
                None if self.failure.get().is_nil() => searched = pending.len(),
                None if pending.is_empty() => return Err(self.failure.get()),
                None => break (pending.len(), false),
            }
            let block = Slice::make(BLOCK_SIZE as i64);
            let (count, failure) = self.source.get().Read(block.clone());
            self.pending.push(block.slice(0, count).lend());
            self.failure.set(failure);
        };
        let pending = self.pending.get();
        self.pending.set(pending.tail(length as i64 + i64::from(has_end)));
        self.line_number.update(|number| number + 1);
        let text = pending[..length].strip_suffix(b"\r").unwrap_or(&pending[..length]);
        Ok(Line { text: pending.substring(text), at: 0, has_end })
    }

    fn record(&self, fields: &mut Slice<Str>) -> Result<(), Error> {
        let comma = separator(self.Comma.get())?;
        let is_comment =
            |text: &Str| self.Comment.get() != 0 && utf8::decode(text).0 == self.Comment.get();
        let mut line = self.line()?;
        while line.text.is_empty() || is_comment(&line.text) {
            line = self.line()?;
        }
        let start = self.line_number.get();
        let located = |line: i64, (at, reason): Mistake| {
            let (StartLine, Line, Column) = (start.into(), line.into(), Var::new(at as i64 + 1));
            let failure = ParseError { StartLine, Line, Column, Err: reason.into() };
            Any::new(&PARSE_ERROR_POINTER, Ptr::new(failure))
        };
        while fields.is_empty() || line.eat(&comma) {
            let field = self.field(&mut line, &comma);
            fields.push(field.map_err(|mistake| located(self.line_number.get(), mistake))?);
        }
        match self.FieldsPerRecord.get() {
            0 => self.FieldsPerRecord.set(fields.len()),
            wanted @ 1.. if wanted != fields.len() => {
                return Err(located(start, (0, ErrFieldCount().get())));
            }
            _ => {}
        }
        Ok(())
    }

    fn field(&self, line: &mut Line, comma: &[u8]) -> Result<Str, Mistake> {
        if self.TrimLeadingSpace.get() {
            let spaces = pieces(line.rest()).take_while(|piece| IsSpace(piece.0));
            line.at += spaces.map(|piece| piece.1.len()).sum::<usize>();
        }
        if line.eat(b"\"") {
            return self.quoted_field(line, comma);
        }
        let start = line.at;
        while let Some(&byte) = line.rest().first()
            && !(byte == comma[0] && line.rest().starts_with(comma))
        {
            if byte == b'"' && !self.LazyQuotes.get() {
                return Err((line.at, ErrBareQuote().get()));
            }
            line.at += 1;
        }
        Ok(line.text.slice(start as i64, line.at as i64))
    }

    fn quoted_field(&self, line: &mut Line, comma: &[u8]) -> Result<Str, Mistake> {
        let (mut value, is_lazy) = (Str::EMPTY, self.LazyQuotes.get());
        loop {
            let length = line.rest().iter().take_while(|&&byte| byte != b'"').count();
            value.push(&line.rest()[..length]);
            line.at += length;
            if !line.eat(b"\"") {
                value.push(if line.has_end { b"\n" } else { b"" });
                match self.line() {
                    Ok(next) => *line = next,
                    Err(_) if is_lazy => return Ok(value),
                    Err(_) => return Err((line.at + usize::from(line.has_end), ErrQuote().get())),
                }
            } else if line.rest().is_empty() || line.rest().starts_with(comma) {
                return Ok(value);
            } else if line.eat(b"\"") || is_lazy {
                value.push(b"\"");
            } else {
                return Err((line.at - 1, ErrQuote().get()));
            }
        }
    }
}

/// Writes records of separated fields, through a buffer.
pub struct Writer {
    /// What separates the fields.
    pub Comma: Var<i32>,
    /// Ends lines with a carriage return too.
    pub UseCRLF: Var<bool>,
    target: Var<io::Writer>,
    pending: Var<Str>,
    failure: Var<Error>,
}
record!(Writer { Comma, UseCRLF, target, pending, failure });

/// A writer of fields that commas separate.
pub fn NewWriter(w: io::Writer) -> Ptr<Writer> {
    Ptr::new(Writer { Comma: Var::new(b','.into()), target: w.into(), ..Writer::default() })
}

impl Writer {
    /// Writes one record, with quotes where they are needed.
    pub fn Write(&self, record: &Slice<Str>) -> Error {
        let comma = match separator(self.Comma.get()) {
            Ok(comma) => comma,
            Err(failure) => return failure,
        };
        for (position, field) in record.iter().enumerate() {
            self.pending.push(if position > 0 { &comma } else { &[] });
            self.field(&field);
        }
        self.pending.push(self.line_end());
        if self.pending.get().len() >= BLOCK_SIZE {
            self.Flush();
        }
        self.Error()
    }

    /// Writes the records, and flushes.
    pub fn WriteAll(&self, records: &Slice<Slice<Str>>) -> Error {
        let failure = records.iter().map(|record| self.Write(&record)).find(|it| !it.is_nil());
        self.Flush();
        failure.unwrap_or_else(|| self.Error())
    }

    /// Passes on what is in the buffer.
    pub fn Flush(&self) {
        let pending = self.pending.take();
        if self.Error().is_nil() && !pending.is_empty() {
            self.failure.set(io::write_bytes(&self.target.get(), &pending).1);
        }
    }

    /// What writing has failed with, if anything.
    pub fn Error(&self) -> Error {
        self.failure.get()
    }

    fn line_end(&self) -> &'static [u8] {
        if self.UseCRLF.get() { b"\r\n" } else { b"\n" }
    }

    fn field(&self, field: &Str) {
        let is_special = |(_, rune)| {
            rune == self.Comma.get() || matches!(utf8::to_char(rune), '"' | '\r' | '\n')
        };
        // Postgres takes `\.` for the end of its data.
        if !(field.runes().any(is_special) || IsSpace(utf8::decode(field).0) || **field == *b"\\.")
        {
            return self.pending.push(field);
        }
        self.pending.push(b"\"");
        for byte in field.chunks(1) {
            self.pending.push(match byte {
                b"\"" => b"\"\"",
                b"\r" if self.UseCRLF.get() => b"",
                b"\n" => self.line_end(),
                _ => byte,
            });
        }
        self.pending.push(b"\"");
    }
}
