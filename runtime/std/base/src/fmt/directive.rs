//! Reading a format string, and matching its directives with the operands.

use gopr_runtime::{Any, utf8};

use super::printer::{Flags, Printer};
use super::scalar::Scalar;

/// A width, a precision or an index above this is a mistake.
const LARGEST_NUMBER: usize = 1_000_000;

struct Cursor<'a> {
    rest: &'a [u8],
    operands: &'a [Any],
    next: usize,
    /// An index has been used, so leftover operands are no mistake.
    is_reordered: bool,
    has_bad_index: bool,
}

impl Printer {
    pub fn formatted(&mut self, format: &[u8], operands: &[Any]) -> &[u8] {
        let mut cursor =
            Cursor { rest: format, operands, next: 0, is_reordered: false, has_bad_index: false };
        while let Some((&byte, rest)) = cursor.rest.split_first() {
            cursor.rest = rest;
            match byte {
                b'%' => self.directive(&mut cursor),
                _ => self.out().push(byte),
            }
        }
        if !cursor.is_reordered && cursor.next < operands.len() {
            self.leftovers(&operands[cursor.next..]);
        }
        self.out()
    }

    #[inline]
    fn directive(&mut self, cursor: &mut Cursor) {
        self.flags = Flags::default();
        cursor.has_bad_index = false;
        if !cursor.rest.first().is_some_and(u8::is_ascii_alphabetic) {
            self.modifiers(cursor);
        }
        let (rune, width) = utf8::decode(cursor.rest);
        cursor.rest = &cursor.rest[width..];
        let verb = utf8::to_char(rune);
        match cursor.operands.get(cursor.next) {
            _ if width == 0 => self.write("%!(NOVERB)"),
            _ if verb == '%' => self.write("%"),
            _ if cursor.has_bad_index => self.complain(verb, "BADINDEX)"),
            None => self.complain(verb, "MISSING)"),
            Some(operand) => {
                if let ('w', Some(wrapped)) = (verb, &mut self.wrapped) {
                    wrapped.push(cursor.next);
                }
                if matches!(verb, 'v' | 'w') {
                    self.flags.go_syntax = std::mem::take(&mut self.flags.sharp);
                    self.flags.field_names = std::mem::take(&mut self.flags.plus);
                }
                cursor.next += 1;
                self.operand(operand, verb);
            }
        }
    }

    /// The flags, the width, the precision and the indexes.
    fn modifiers(&mut self, cursor: &mut Cursor) {
        while let Some(flag) = cursor.rest.first().and_then(|&byte| self.flags.named(byte)) {
            *flag = true;
            cursor.rest = &cursor.rest[1..];
        }
        let mut follows_index = cursor.index();
        if cursor.eat(b'*') {
            let width = cursor.star();
            self.flags.width = width.map(|width| width.unsigned_abs() as usize);
            match width {
                None => self.write("%!(BADWIDTH)"),
                Some(..0) => (self.flags.minus, self.flags.zero) = (true, false),
                Some(_) => {}
            }
            follows_index = false;
        } else {
            self.flags.width = number(&mut cursor.rest);
            cursor.has_bad_index |= follows_index && self.flags.width.is_some();
        }
        if cursor.rest.len() > 1 && cursor.eat(b'.') {
            cursor.has_bad_index |= follows_index;
            follows_index = cursor.index();
            if cursor.eat(b'*') {
                self.flags.precision = cursor.star().and_then(|star| star.try_into().ok());
                if self.flags.precision.is_none() {
                    self.write("%!(BADPREC)");
                }
                follows_index = false;
            } else {
                self.flags.precision = number(&mut cursor.rest).or(Some(0));
            }
        }
        if !follows_index {
            cursor.index();
        }
    }

    #[cold]
    fn leftovers(&mut self, operands: &[Any]) {
        self.flags = Flags::default();
        for (position, operand) in operands.iter().enumerate() {
            self.write(if position == 0 { "%!(EXTRA " } else { ", " });
            self.type_and_value(operand);
        }
        self.write(")");
    }
}

impl Cursor<'_> {
    #[inline]
    fn eat(&mut self, byte: u8) -> bool {
        self.rest.strip_prefix(&[byte]).map(|rest| self.rest = rest).is_some()
    }

    /// Reads `[3]`, and says whether one was there.
    #[inline]
    fn index(&mut self) -> bool {
        self.eat(b'[') && self.rest_of_index()
    }

    fn rest_of_index(&mut self) -> bool {
        self.is_reordered = true;
        let close = self.rest.iter().position(|&byte| byte == b']').filter(|_| self.rest.len() > 1);
        let index = close.and_then(|close| {
            let mut inside = &self.rest[..close];
            self.rest = &self.rest[close + 1..];
            number(&mut inside).filter(|_| inside.is_empty())
        });
        match index.filter(|index| (1..=self.operands.len()).contains(index)) {
            Some(index) => self.next = index - 1,
            None => self.has_bad_index = true,
        }
        index.is_some()
    }

    /// Takes the operand that a `*` stands for.
    fn star(&mut self) -> Option<i64> {
        let operand = self.operands.get(self.next)?;
        self.next += 1;
        let number = match Scalar::of(operand)? {
            Scalar::Int(number) => i64::try_from(number).ok(),
            Scalar::Uint(number) => i64::try_from(number).ok(),
            _ => None,
        };
        number.filter(|number| number.unsigned_abs() <= LARGEST_NUMBER as u64)
    }
}

/// Takes leading digits. A number that is far too large takes the whole text.
#[inline]
pub fn number(text: &mut &[u8]) -> Option<usize> {
    let mut number = None;
    while let [digit @ b'0'..=b'9', rest @ ..] = *text {
        if number > Some(LARGEST_NUMBER) {
            *text = &[];
            return None;
        }
        number = Some(number.unwrap_or(0) * 10 + usize::from(digit - b'0'));
        *text = rest;
    }
    number
}
