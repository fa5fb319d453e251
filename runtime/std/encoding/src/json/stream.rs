//! Reading and writing one JSON value after another.

use gopr_runtime::{ANY, Any, Error, INT32, Int64, Method, Ptr, Slice, Str, TypeOf, Var, record};
use gopr_std_base::io::{EOF, ErrUnexpectedEOF, Reader, ReaderMethods, Writer};
use gopr_std_base::support::Scratch;
use gopr_std_base::support::stdio::{Checking, write_to};

use super::decode::{self, Options};
use super::encode::{self, Html};
use super::scan::{self, Expect, Scanner, Stop};
use super::{Token, layout};

/// Writes JSON values, each followed by a newline.
pub struct Encoder {
    writer: Var<Writer>,
    prefix: Var<Str>,
    indent: Var<Str>,
    keeps_markup: Var<bool>,
}
record!(Encoder { writer, prefix, indent, keeps_markup });

/// An encoder that writes to `w`.
pub fn NewEncoder(w: Writer) -> Ptr<Encoder> {
    Ptr::new(Encoder { writer: w.into(), ..Encoder::default() })
}

impl Encoder {
    /// Writes one value.
    #[track_caller]
    pub fn Encode(&self, v: &Any) -> Error {
        self.write_value(v, Checking::Checked)
    }

    #[doc(hidden)]
    #[track_caller]
    pub fn Encode_unchecked(&self, v: &Any) -> Error {
        self.write_value(v, Checking::Unchecked)
    }

    #[track_caller]
    fn write_value(&self, v: &Any, checking: Checking) -> Error {
        let (mut out, prefix, indent) = (Scratch::default(), self.prefix.get(), self.indent.get());
        let html = if self.keeps_markup.get() { Html::Plain } else { Html::Escaped };
        if let Err(failure) = encode::write(&mut out.0, v, html) {
            return failure;
        }
        out.0.push(b'\n');
        if !prefix.is_empty() || !indent.is_empty() {
            out.0 = layout::indented(&out.0, &prefix, &indent);
        }
        write_to(&self.writer.get(), &out.0, checking).1
    }

    /// Lays out later values as `MarshalIndent` does.
    pub fn SetIndent(&self, prefix: Str, indent: Str) {
        self.prefix.set(prefix);
        self.indent.set(indent);
    }

    /// Says whether `<`, `>` and `&` are escaped, as they are at first.
    pub fn SetEscapeHTML(&self, on: bool) {
        self.keeps_markup.set(!on);
    }
}

/// Reads JSON values, or their tokens.
pub struct Decoder {
    reader: Var<Reader>,
    /// What has been read but not used.
    pending: Var<Str>,
    block: Var<Slice<u8>>,
    used: Var<i64>,
    /// What the reader has failed with.
    failure: Var<Error>,
    /// The opening brackets that `Token` has returned and not yet matched.
    open: Var<Str>,
    /// A position in `EXPECTATIONS`.
    expectation: Var<u8>,
    keeps_numbers: Var<bool>,
    refuses_unknown_fields: Var<bool>,
}
record!(Decoder {
    reader,
    pending,
    block,
    used,
    failure,
    open,
    expectation,
    keeps_numbers,
    refuses_unknown_fields
});

const EXPECTATIONS: [Expect; 7] = {
    use Expect::{AfterElement, AfterMember, Colon, FirstElement, FirstKey, Key, Value};
    [Value, FirstElement, FirstKey, Key, Colon, AfterElement, AfterMember]
};

static DELIM: TypeOf<i32> = TypeOf::named("json.Delim", &INT32)
    .methods(&[Method::new("String", |this, ()| super::Gopt_Delim_String(*this.receiver()))]);
static ANY_POINTER: TypeOf<Ptr<Any>> = TypeOf::pointer("*interface {}", &ANY);

/// A decoder that reads from `r`, perhaps further than it needs.
pub fn NewDecoder(r: Reader) -> Ptr<Decoder> {
    Ptr::new(Decoder { reader: r.into(), ..Decoder::default() })
}

impl Decoder {
    /// Stores numbers in interfaces as `Number`s rather than `float64`s.
    pub fn UseNumber(&self) {
        self.keeps_numbers.set(true);
    }

    /// Makes it an error for an object to have a key that its struct lacks.
    pub fn DisallowUnknownFields(&self) {
        self.refuses_unknown_fields.set(true);
    }

    /// How many bytes of the input have been used.
    pub fn InputOffset(&self) -> Int64 {
        self.used.get()
    }

    /// Whether another value follows in the current array or object, or in the input.
    pub fn More(&self) -> bool {
        self.peek().is_ok_and(|byte| !matches!(byte, b']' | b'}'))
    }

    /// Stores the next value where `v` points. At the end of the input it returns `io.EOF`.
    pub fn Decode(&self, v: &Any) -> Error {
        let byte = match self.peek_past_separator() {
            Ok(byte) => byte,
            Err(failure) => return failure,
        };
        match self.expect() {
            Expect::Value | Expect::FirstElement => self.value(v, self.after_value()),
            _ => self.misplaced(byte),
        }
    }

    /// The next bracket, brace, key or literal. Commas and colons are left out.
    pub fn Token(&self) -> (Token, Error) {
        self.next_token().map_or_else(|failure| (Any::NIL, failure), |token| (token, Any::NIL))
    }

    fn next_token(&self) -> Result<Token, Error> {
        let byte = self.peek_past_separator()?;
        let next = match (self.expect(), byte) {
            (expect, _) if expect.is_closed_by(byte) => {
                self.open.update(|open| open.slice(0, open.size() - 1));
                self.after_value()
            }
            (Expect::Value | Expect::FirstElement, b'[' | b'{') => {
                self.open.push(&[byte]);
                if byte == b'[' { Expect::FirstElement } else { Expect::FirstKey }
            }
            (Expect::Value | Expect::FirstElement, _) => return self.literal(self.after_value()),
            (Expect::FirstKey | Expect::Key, b'"') => return self.literal(Expect::Colon),
            _ => return Err(self.misplaced(byte)),
        };
        self.advance(1, next);
        Ok(Any::new(&DELIM, byte.into()))
    }

    fn literal(&self, next: Expect) -> Result<Token, Error> {
        let token = Ptr::<Any>::zeroed();
        let failure = self.value(&Any::new(&ANY_POINTER, token.clone()), next);
        if failure.is_nil() { Ok(token.get()) } else { Err(failure) }
    }

    fn expect(&self) -> Expect {
        EXPECTATIONS[usize::from(self.expectation.get())]
    }

    fn after_value(&self) -> Expect {
        match self.open.get().last() {
            None => Expect::Value,
            Some(b'[') => Expect::AfterElement,
            Some(_) => Expect::AfterMember,
        }
    }

    fn misplaced(&self, byte: u8) -> Error {
        Stop::new(0, self.expect().context()).error(&[byte], self.used.get() as usize)
    }

    fn advance(&self, count: usize, next: Expect) {
        self.pending.update(|pending| pending.tail(count as i64));
        self.used.update(|used| used + count as i64);
        self.expectation.set(next as u8);
    }

    /// Reads more of the input.
    fn fill(&self) -> Result<(), Error> {
        const SMALLEST_BLOCK: i64 = 4096;
        if !self.failure.get().is_nil() {
            return Err(self.failure.get());
        }
        // A long token is scanned again after each block, so the blocks grow with it.
        let wanted = self.pending.get().size().max(SMALLEST_BLOCK);
        if self.block.len() < wanted {
            self.block.set(Slice::make(2 * wanted));
        }
        let (count, failure) = self.reader.get().Read(self.block.get());
        self.pending.push(self.block.get().slice(0, count).lend());
        self.failure.set(failure);
        Ok(())
    }

    fn peek(&self) -> Result<u8, Error> {
        loop {
            self.advance(scan::skip_space(&self.pending.get(), 0), self.expect());
            match self.pending.get().first() {
                Some(&byte) => return Ok(byte),
                None => self.fill()?,
            }
        }
    }

    fn peek_past_separator(&self) -> Result<u8, Error> {
        if let Some(next) = self.expect().past(self.peek()?) {
            self.advance(1, next);
        }
        self.peek()
    }

    fn value(&self, pointer: &Any, next: Expect) -> Error {
        let mut scanner = Scanner::default();
        let end = match self.scan(&mut scanner) {
            Ok(end) => end,
            Err(failure) => return failure,
        };
        let text = self.pending.get().slice(0, end as i64);
        self.advance(end, next);
        let options = Options {
            keeps_numbers: self.keeps_numbers.get(),
            refuses_unknown_fields: self.refuses_unknown_fields.get(),
        };
        decode::store(text, scanner.lengths, pointer, options)
    }

    /// Reads until a whole value is pending, and returns its length.
    fn scan(&self, scanner: &mut Scanner) -> Result<usize, Error> {
        loop {
            let text = self.pending.get();
            match scanner.run(&text) {
                Ok(end) if end < text.len() || !text[end - 1].is_ascii_digit() => return Ok(end),
                Ok(end) if self.fill().is_err() => return Ok(end),
                Ok(_) => {}
                Err(stop) if stop.at < text.len() => {
                    return Err(stop.error(&text, self.used.get() as usize));
                }
                Err(_) => self.fill().map_err(|failure| match failure == EOF().get() {
                    true => ErrUnexpectedEOF().get(),
                    false => failure,
                })?,
            }
        }
    }
}
