//! Go's `strconv`: numbers, booleans and quoted strings, to and from text.

mod parse;
mod unquote;

use gopr_runtime::{
    Any, Complex, ERROR, Error, Field, Int64, Method, Ptr, STRING, Slice, Str, TypeOf, Untyped,
    Var, Variable, comparable, lit, panic_text, record, variable,
};

use self::parse::Fault;
use crate::support::float::Float;
use crate::support::integer::{Decimal, write_digits};
use crate::support::quote::{Plain, can_backquote, write_quoted, write_quoted_rune};
use crate::support::{appended, built, error, message_of};

/// The number of bits in an `int`.
pub const IntSize: Untyped<i64> = 64;

/// Says that a number does not fit its type.
pub fn ErrRange() -> Variable<Error> {
    variable!(Error, error("value out of range"))
}

/// Says that a text does not have the form of its type.
pub fn ErrSyntax() -> Variable<Error> {
    variable!(Error, error("invalid syntax"))
}

/// A failed conversion: the function, its input and the reason.
pub struct NumError {
    pub Func: Var<Str>,
    pub Num: Var<Str>,
    pub Err: Var<Error>,
}
record!(NumError { Func, Num, Err });
comparable!(NumError { Func, Num, Err });

impl NumError {
    /// The message.
    pub fn Error(&self) -> Str {
        let (input, reason) = (Quote(&self.Num.get()), message_of(&self.Err.get()));
        Str::concat(&[b"strconv.", &self.Func.get(), b": parsing ", &input, b": ", &reason])
    }

    /// The reason.
    pub fn Unwrap(&self) -> Error {
        self.Err.get()
    }
}

static NUM_ERROR: TypeOf<NumError> = TypeOf::record(
    "strconv.NumError",
    &[Field::new("Func", &STRING), Field::new("Num", &STRING), Field::new("Err", &ERROR)],
);
static NUM_ERROR_POINTER: TypeOf<Ptr<NumError>> = TypeOf::pointer("*strconv.NumError", &NUM_ERROR)
    .methods(&[
        Method::new("Error", |this, ()| this.receiver::<Ptr<NumError>>().Error()),
        Method::new("Unwrap", |this, ()| this.receiver::<Ptr<NumError>>().Unwrap()),
    ]);

#[inline]
fn reported<T>(
    function: &'static str,
    input: &Str,
    (value, fault): (T, Option<Fault>),
) -> (T, Error) {
    (value, fault.map_or(Any::NIL, |fault| failure(function, input, fault)))
}

#[cold]
fn failure(function: &'static str, input: &Str, fault: Fault) -> Error {
    let reason = match fault {
        Fault::Syntax => ErrSyntax().get(),
        Fault::Range => ErrRange().get(),
        Fault::Base(base) => error(format!("invalid base {base}")),
        Fault::Bits(bits) => error(format!("invalid bit size {bits}")),
    };
    Any::new(
        &NUM_ERROR_POINTER,
        Ptr::new(NumError {
            Func: lit(function).into(),
            Num: input.clone().into(),
            Err: reason.into(),
        }),
    )
}

/// Reads a decimal `int`.
#[inline]
pub fn Atoi(s: &Str) -> (i64, Error) {
    reported("Atoi", s, parse::signed(s, 10, 64))
}

/// Reads an integer that fits in `bitSize` bits. With base 0, a prefix tells the base.
#[inline]
pub fn ParseInt(s: &Str, base: i64, bitSize: i64) -> (Int64, Error) {
    reported("ParseInt", s, parse::signed(s, base, bitSize))
}

/// `ParseInt` for a number without a sign.
pub fn ParseUint(s: &Str, base: i64, bitSize: i64) -> (u64, Error) {
    reported("ParseUint", s, parse::unsigned(s, base, bitSize))
}

/// Reads a floating-point number, rounded to 32 or 64 bits.
pub fn ParseFloat(s: &Str, bitSize: i64) -> (f64, Error) {
    reported("ParseFloat", s, parse::float(s, bitSize))
}

/// Reads a complex number such as `(1+2i)`.
pub fn ParseComplex(s: &Str, bitSize: i64) -> (Complex<f64>, Error) {
    reported("ParseComplex", s, parse::complex(s, bitSize / 2))
}

/// Reads `1`, `t`, `T`, `true`, `True` or `TRUE`, or their opposites.
pub fn ParseBool(s: &Str) -> (bool, Error) {
    match s.as_bytes() {
        b"1" | b"t" | b"T" | b"true" | b"True" | b"TRUE" => (true, Any::NIL),
        b"0" | b"f" | b"F" | b"false" | b"False" | b"FALSE" => (false, Any::NIL),
        _ => (false, failure("ParseBool", s, Fault::Syntax)),
    }
}

/// The number in decimal.
pub fn Itoa(i: i64) -> Str {
    Str::new(&Decimal::signed(i))
}

/// The number in a base from 2 to 36.
#[track_caller]
pub fn FormatInt(i: Int64, base: i64) -> Str {
    built(integer(i.into(), base))
}

/// The number in a base from 2 to 36.
#[track_caller]
pub fn FormatUint(i: u64, base: i64) -> Str {
    built(integer(i.into(), base))
}

/// The number in one of the formats `b e E f g G x X`; precision -1 gives the fewest digits.
#[track_caller]
pub fn FormatFloat(f: f64, fmt: u8, prec: i64, bitSize: i64) -> Str {
    built(float(f, fmt, prec, bitSize))
}

/// The number as `(a+bi)`, with each part as `FormatFloat` writes it.
#[track_caller]
pub fn FormatComplex(c: Complex<f64>, fmt: u8, prec: i64, bitSize: i64) -> Str {
    let [real, imaginary] = [c.re, c.im].map(|part| FormatFloat(part, fmt, prec, bitSize / 2));
    let sign = if matches!(imaginary[0], b'+' | b'-') { "" } else { "+" };
    Str::concat(&[b"(", &real, sign.as_bytes(), &imaginary, b"i)"])
}

/// `true` or `false`.
#[inline]
pub fn FormatBool(b: bool) -> Str {
    lit(if b { "true" } else { "false" })
}

/// Appends what `FormatInt` gives.
#[track_caller]
#[inline]
pub fn AppendInt(mut dst: Slice<u8>, i: Int64, base: i64) -> Slice<u8> {
    if base != 10 {
        return appended(dst, integer(i.into(), base));
    }
    dst.extend_bytes(&Decimal::signed(i));
    dst
}

/// Appends what `FormatUint` gives.
#[track_caller]
pub fn AppendUint(dst: Slice<u8>, i: u64, base: i64) -> Slice<u8> {
    appended(dst, integer(i.into(), base))
}

/// Appends what `FormatFloat` gives.
#[track_caller]
pub fn AppendFloat(dst: Slice<u8>, f: f64, fmt: u8, prec: i64, bitSize: i64) -> Slice<u8> {
    appended(dst, float(f, fmt, prec, bitSize))
}

/// Appends `true` or `false`.
pub fn AppendBool(dst: Slice<u8>, b: bool) -> Slice<u8> {
    dst.append_str(&FormatBool(b))
}

#[track_caller]
fn integer(number: i128, base: i64) -> impl FnOnce(&mut Vec<u8>) {
    if !(2..=36).contains(&base) {
        panic_text("strconv: illegal AppendInt/FormatInt base");
    }
    move |out| {
        out.extend((number < 0).then_some(b'-'));
        write_digits(out, number.unsigned_abs(), base as u32);
    }
}

#[track_caller]
fn float(number: f64, format: u8, precision: i64, bits: i64) -> impl FnOnce(&mut Vec<u8>) {
    if bits != 32 && bits != 64 {
        panic_text("strconv: illegal AppendFloat/FormatFloat bitSize");
    }
    move |out| Float::new(number, bits as usize).write(out, format, precision.try_into().ok())
}

/// A string literal for `s`.
pub fn Quote(s: &Str) -> Str {
    built(|out| write_quoted(out, s, Plain::Printable))
}

/// A string literal for `s` that is all ASCII.
pub fn QuoteToASCII(s: &Str) -> Str {
    built(|out| write_quoted(out, s, Plain::Ascii))
}

/// A string literal for `s` that keeps Unicode's spaces as they are.
pub fn QuoteToGraphic(s: &Str) -> Str {
    built(|out| write_quoted(out, s, Plain::Graphic))
}

/// A rune literal for `r`.
pub fn QuoteRune(r: i32) -> Str {
    built(|out| write_quoted_rune(out, r, Plain::Printable))
}

/// A rune literal for `r` that is all ASCII.
pub fn QuoteRuneToASCII(r: i32) -> Str {
    built(|out| write_quoted_rune(out, r, Plain::Ascii))
}

/// A rune literal for `r` that keeps Unicode's spaces as they are.
pub fn QuoteRuneToGraphic(r: i32) -> Str {
    built(|out| write_quoted_rune(out, r, Plain::Graphic))
}

/// Appends what `Quote` gives.
pub fn AppendQuote(dst: Slice<u8>, s: &Str) -> Slice<u8> {
    dst.append_str(&Quote(s))
}

/// Appends what `QuoteToASCII` gives.
pub fn AppendQuoteToASCII(dst: Slice<u8>, s: &Str) -> Slice<u8> {
    dst.append_str(&QuoteToASCII(s))
}

/// Appends what `QuoteToGraphic` gives.
pub fn AppendQuoteToGraphic(dst: Slice<u8>, s: &Str) -> Slice<u8> {
    dst.append_str(&QuoteToGraphic(s))
}

/// Appends what `QuoteRune` gives.
pub fn AppendQuoteRune(dst: Slice<u8>, r: i32) -> Slice<u8> {
    dst.append_str(&QuoteRune(r))
}

/// Appends what `QuoteRuneToASCII` gives.
pub fn AppendQuoteRuneToASCII(dst: Slice<u8>, r: i32) -> Slice<u8> {
    dst.append_str(&QuoteRuneToASCII(r))
}

/// Appends what `QuoteRuneToGraphic` gives.
pub fn AppendQuoteRuneToGraphic(dst: Slice<u8>, r: i32) -> Slice<u8> {
    dst.append_str(&QuoteRuneToGraphic(r))
}

/// Whether `s` can stand between backquotes, on one line and without control characters.
pub fn CanBackquote(s: &Str) -> bool {
    can_backquote(s)
}

/// The value of a string or rune literal.
pub fn Unquote(s: &Str) -> (Str, Error) {
    if let [b'"', plain @ .., b'"'] = s.as_bytes()
        && plain.iter().all(|byte| byte.is_ascii() && !b"\"\\\n".contains(byte))
    {
        return (s.slice(1, s.size() - 1), Any::NIL);
    }
    let whole = unquote::literal(s).filter(|(_, length)| *length == s.len());
    or_syntax_error(whole.map(|(value, _)| Str::new(&value)))
}

/// The string or rune literal that `s` starts with, quotes and all.
pub fn QuotedPrefix(s: &Str) -> (Str, Error) {
    or_syntax_error(unquote::literal(s).map(|(_, length)| s.substring(&s[..length])))
}

/// The first character or escape within a literal, whether it needs UTF-8, and what follows.
pub fn UnquoteChar(s: &Str, quote: u8) -> (i32, bool, Str, Error) {
    let character = unquote::character(s, quote);
    let ((rune, is_wide, rest), failure) = or_syntax_error(character);
    (rune, is_wide, s.substring(rest), failure)
}

fn or_syntax_error<T: Default>(value: Option<T>) -> (T, Error) {
    value.map_or_else(|| (T::default(), ErrSyntax().get()), |value| (value, Any::NIL))
}

/// The same as `unicode.IsPrint`.
pub fn IsPrint(r: i32) -> bool {
    crate::unicode::IsPrint(r)
}

/// The same as `unicode.IsGraphic`.
pub fn IsGraphic(r: i32) -> bool {
    crate::unicode::IsGraphic(r)
}
