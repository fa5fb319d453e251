//! The verbs of booleans, numbers and strings.
//!
//! Each value is written at the end of the output, and its padding is inserted afterwards.

use gopr_runtime::reflect::Shape;
use gopr_runtime::{Any, Complex, Str};

use super::printer::{Flags, Printer};
use crate::support::float::Float;
use crate::support::integer::{Decimal, insert_repeated, write_digits, write_hex_byte};
use crate::support::quote::{Plain, can_backquote, write_quoted, write_quoted_rune};
use crate::support::{pieces, rune_count, write_rune};
use crate::unicode::IsPrint;

#[derive(Clone, Copy)]
pub enum Scalar<'a> {
    Bool(bool),
    Int(i128),
    Uint(u128),
    Float(Float),
    Complex(Float, Float),
    Text(&'a [u8]),
}

impl Scalar<'_> {
    #[inline(always)]
    pub fn of(value: &Any) -> Option<Scalar<'_>> {
        macro_rules! widened {
            ($($rust:ty)*) => {
                None$(.or_else(|| value.downcast::<$rust>().map(|&number| number.into())))*?
            };
        }
        let ty = value.ty()?;
        Some(match ty.shape() {
            Shape::String => Scalar::Text(value.downcast::<Str>()?),
            Shape::Int => Scalar::Int(widened!(i64 i32 i8 i16 i128)),
            Shape::Uint => Scalar::Uint(widened!(u8 u64 u32 u16 u128)),
            Shape::Float => Scalar::Float(Float::new(widened!(f64 f32), ty.size() * 8)),
            Shape::Bool => Scalar::Bool(*value.downcast()?),
            Shape::Complex => {
                let narrow = || value.downcast::<Complex<f32>>().map(|z| z.to_f64());
                let z = value.downcast().copied().or_else(narrow)?;
                Scalar::Complex(Float::new(z.re, ty.size() * 4), Float::new(z.im, ty.size() * 4))
            }
            _ => return None,
        })
    }
}

impl Printer {
    /// Writes nothing, and returns false, if the verb does not suit the value.
    #[inline(always)]
    pub fn scalar(&mut self, scalar: Scalar, verb: char) -> bool {
        let Flags { width, precision, plus, space, go_syntax, .. } = self.flags;
        let is_bare = width.is_none() && precision.is_none() && !(plus | space | go_syntax);
        match (scalar, verb) {
            (Scalar::Text(text), 'v' | 's') if is_bare => self.out().extend_from_slice(text),
            (Scalar::Int(number), 'v' | 'd') if is_bare && i64::try_from(number).is_ok() => {
                self.out().extend_from_slice(&Decimal::signed(number as i64));
            }
            _ => return self.adorned(scalar, verb),
        }
        true
    }

    fn adorned(&mut self, scalar: Scalar, verb: char) -> bool {
        let is_float_verb = matches!(verb, 'v' | 'b' | 'e'..='g' | 'E'..='G' | 'x' | 'X');
        match (scalar, verb) {
            (Scalar::Bool(value), 'v' | 't') => self.padded(if value { b"true" } else { b"false" }),
            (Scalar::Uint(number), 'v') if self.flags.go_syntax => self.hexadecimal(number, true),
            (Scalar::Uint(number), _) => return self.integer(number, false, verb),
            (Scalar::Int(number), _) => {
                return self.integer(number.unsigned_abs(), number < 0, verb);
            }
            (Scalar::Float(number), _) if is_float_verb => self.float(number, verb),
            (Scalar::Complex(real, imaginary), _) if is_float_verb => {
                self.write("(");
                self.float(real, verb);
                let plus = std::mem::replace(&mut self.flags.plus, true);
                self.float(imaginary, verb);
                self.flags.plus = plus;
                self.write("i)");
            }
            (Scalar::Text(text), 'v') if self.flags.go_syntax => self.quoted(text),
            (Scalar::Text(text), 'v' | 's') => self.text(text),
            (Scalar::Text(text), 'q') => self.quoted(text),
            (Scalar::Text(text), 'x' | 'X') => self.hex_dump(text, verb == 'X'),
            _ => return false,
        }
        true
    }

    /// Brings what has been written since `start` up to the width.
    #[inline]
    fn pad(&mut self, start: usize, with_zeros: bool) {
        let Some(width) = self.flags.width else { return };
        let missing = width.saturating_sub(rune_count(&self.out()[start..]));
        let (position, byte) = match self.flags.minus {
            true => (self.out().len(), b' '),
            false => (start, if with_zeros { b'0' } else { b' ' }),
        };
        insert_repeated(self.out(), position, byte, missing);
    }

    fn padding(&mut self, write: impl FnOnce(&mut Vec<u8>)) {
        let start = self.out().len();
        write(self.out());
        self.pad(start, self.flags.zero);
    }

    pub fn padded(&mut self, text: &[u8]) {
        self.padding(|out| out.extend_from_slice(text));
    }

    fn truncated<'a>(&self, text: &'a [u8]) -> &'a [u8] {
        let Some(runes) = self.flags.precision else { return text };
        &text[..pieces(text).take(runes).map(|piece| piece.1.len()).sum()]
    }

    pub fn text(&mut self, text: &[u8]) {
        self.padded(self.truncated(text));
    }

    fn plain_characters(&self) -> Plain {
        if self.flags.plus { Plain::Ascii } else { Plain::Printable }
    }

    fn quoted(&mut self, text: &[u8]) {
        let (text, plain) = (self.truncated(text), self.plain_characters());
        match self.flags.sharp && can_backquote(text) {
            true => self.padded(&[b"`", text, b"`"].concat()),
            false => self.padding(|out| write_quoted(out, text, plain)),
        }
    }

    fn hex_dump(&mut self, bytes: &[u8], is_upper: bool) {
        let Flags { space, sharp, precision, .. } = self.flags;
        self.padding(|out| {
            let start = out.len();
            for (index, &byte) in bytes.iter().take(precision.unwrap_or(usize::MAX)).enumerate() {
                if space && index > 0 {
                    out.push(b' ');
                }
                if sharp && (space || index == 0) {
                    out.extend(b"0x");
                }
                write_hex_byte(out, byte);
            }
            if is_upper {
                out[start..].make_ascii_uppercase();
            }
        });
    }

    pub fn hexadecimal(&mut self, number: u128, with_prefix: bool) {
        let sharp = std::mem::replace(&mut self.flags.sharp, with_prefix);
        self.integer(number, false, 'x');
        self.flags.sharp = sharp;
    }

    fn sign(&self, is_negative: bool) -> Option<u8> {
        let signs = [(is_negative, b'-'), (self.flags.plus, b'+'), (self.flags.space, b' ')];
        signs.into_iter().find_map(|(applies, sign)| applies.then_some(sign))
    }

    fn integer(&mut self, magnitude: u128, is_negative: bool, verb: char) -> bool {
        let Flags { sharp, zero, minus, width, precision, .. } = self.flags;
        let (base, prefix) = match verb {
            'v' | 'd' => (10, ""),
            'b' => (2, if sharp { "0b" } else { "" }),
            'o' => (8, ""),
            'O' => (8, "0o"),
            'x' | 'X' => (16, if sharp { "0x" } else { "" }),
            _ => {
                let code = magnitude as u64;
                return self.character(if is_negative { code.wrapping_neg() } else { code }, verb);
            }
        };
        let start = self.out().len();
        if precision != Some(0) || magnitude != 0 {
            let sign = self.sign(is_negative);
            let filling = width.filter(|_| zero && !minus).unwrap_or(0);
            let least = precision.unwrap_or(filling.saturating_sub(sign.iter().len()));
            let out = self.out();
            out.extend(sign.into_iter().chain(prefix.bytes()));
            let digits = out.len();
            write_digits(out, magnitude, base);
            let marker = usize::from(sharp && base == 8 && magnitude != 0);
            insert_repeated(
                out,
                digits,
                b'0',
                least.saturating_sub(out.len() - digits).max(marker),
            );
            if verb == 'X' {
                out[start..].make_ascii_uppercase();
            }
        }
        self.pad(start, false);
        true
    }

    fn character(&mut self, code: u64, verb: char) -> bool {
        let (rune, plain) = (i32::try_from(code).unwrap_or(-1), self.plain_characters());
        match verb {
            'c' => self.padding(|out| write_rune(out, rune)),
            'q' => self.padding(|out| write_quoted_rune(out, rune, plain)),
            'U' => {
                let (start, digits) = (self.out().len(), format!("{code:X}"));
                let zeros = self.flags.precision.unwrap_or(0).max(4).saturating_sub(digits.len());
                self.write(&["U+", &"0".repeat(zeros), &digits].concat());
                if self.flags.sharp && IsPrint(rune) {
                    self.write(&format!(" '{}'", gopr_runtime::utf8::to_char(rune)));
                }
                self.pad(start, false);
            }
            _ => return false,
        }
        true
    }

    fn float(&mut self, number: Float, verb: char) {
        let Flags { sharp, zero, minus, width, .. } = self.flags;
        let (format, precision) = match verb {
            'v' => (b'g', self.flags.precision),
            'F' => (b'f', self.flags.precision.or(Some(6))),
            'e' | 'E' | 'f' => (verb as u8, self.flags.precision.or(Some(6))),
            _ => (verb as u8, self.flags.precision),
        };
        let value = number.value;
        let sign = self.sign(value.is_sign_negative() && !value.is_nan());
        let out = self.out();
        let start = out.len();
        out.extend(sign.or(value.is_infinite().then_some(b'+')));
        let digits = out.len();
        if value.is_finite() {
            Float { value: value.abs(), ..number }.write(out, format, precision);
            if sharp && format != b'b' {
                keep_point_and_zeros(out, digits, format, precision);
            }
            let filling = width.filter(|_| zero && !minus).unwrap_or(0);
            insert_repeated(out, digits, b'0', filling.saturating_sub(out.len() - start));
        } else {
            out.extend(if value.is_nan() { b"NaN" } else { b"Inf" });
        }
        self.pad(start, false);
    }
}

/// The `#` flag: a point is always shown, and `%g` keeps its trailing zeros.
fn keep_point_and_zeros(out: &mut Vec<u8>, start: usize, format: u8, precision: Option<usize>) {
    let marker = if format.eq_ignore_ascii_case(&b'x') { b'p' } else { b'e' };
    let end = out[start..].iter().position(|byte| byte.eq_ignore_ascii_case(&marker));
    let exponent = out.split_off(end.map_or(out.len(), |end| start + end));
    let mantissa = &out[start..];
    let digits = mantissa.iter().filter(|&&byte| byte != b'.').skip_while(|&&byte| byte == b'0');
    let significant = digits.count().max(usize::from(mantissa == b"0"));
    let wanted = if matches!(format, b'g' | b'G' | b'x') { precision.unwrap_or(6) } else { 0 };
    if !mantissa.contains(&b'.') {
        out.push(b'.');
    }
    out.resize(out.len() + wanted.saturating_sub(significant), b'0');
    out.extend(exponent);
}
