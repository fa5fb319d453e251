//! The usual ways to split a scanner's input.
//!
//! `ScanLines` and `ScanWords` are variables so that a scanner can recognise them, and then look
//! for its tokens without a call.

use std::ops::Range;

use gopr_runtime::{Any, Error, Func, Named, Slice, Variable, utf8, variable};

use super::intake::find;
use crate::support::bytes_of;
use crate::unicode::IsSpace;
use crate::unicode::utf8::FullRune;

type Splitter = Func<(Slice<u8>, bool), (i64, Slice<u8>, Error)>;

/// Given the unread input and whether that is all, says how much of it to consume and which token
/// that makes. Zero and nil ask for more input.
pub type SplitFunc = Named<Splitter>;

/// How much to consume, and where the token lies if there is one.
pub(super) type Cut = (usize, Option<Range<usize>>);

const NEED_MORE: (i64, Slice<u8>, Error) = (0, Slice::NIL, Any::NIL);

/// Splits into lines, without their `\n` or `\r\n`.
pub fn ScanLines() -> Variable<Splitter> {
    variable!(Splitter, lines())
}

/// Splits into the words between spaces.
pub fn ScanWords() -> Variable<Splitter> {
    variable!(Splitter, words())
}

pub(super) fn lines() -> Splitter {
    variable!(Splitter, Func::new((), |(), (data, is_all)| apply(cut_line, &data, is_all))).get()
}

pub(super) fn words() -> Splitter {
    variable!(Splitter, Func::new((), |(), (data, is_all)| apply(cut_word, &data, is_all))).get()
}

fn apply(cut: fn(&[u8], bool) -> Cut, data: &Slice<u8>, is_all: bool) -> (i64, Slice<u8>, Error) {
    let (advance, token) = cut(data.lend(), is_all);
    let token = token.map_or(Slice::NIL, |token| data.slice(token.start as i64, token.end as i64));
    (advance as i64, token, Any::NIL)
}

#[inline(always)]
pub(super) fn cut_line(bytes: &[u8], is_all: bool) -> Cut {
    let (length, advance) = match find(b'\n', bytes) {
        Some(newline) => (newline, newline + 1),
        None if is_all && !bytes.is_empty() => (bytes.len(), bytes.len()),
        None => return (0, None),
    };
    (advance, Some(0..length - usize::from(bytes[..length].last() == Some(&b'\r'))))
}

#[inline(always)]
pub(super) fn cut_word(bytes: &[u8], is_all: bool) -> Cut {
    let (start, _) = find_rune(bytes, 0, false);
    match find_rune(bytes, start, true) {
        (end, 0) if !is_all || end == start => (start, None),
        (end, size) => (end + size, Some(start..end)),
    }
}

/// The position and size of the next rune that is a space, or that is none; else the end and zero.
#[inline(always)]
fn find_rune(bytes: &[u8], mut position: usize, wants_space: bool) -> (usize, usize) {
    while let Some(&byte) = bytes.get(position) {
        let (is_space, size) = match byte {
            b'!'..=0x7f => (false, 1),
            ..=b' ' => (matches!(byte, b' ' | b'\t'..=b'\r'), 1),
            _ => {
                let (rune, size) = utf8::decode(&bytes[position..]);
                (IsSpace(rune), size)
            }
        };
        if is_space == wants_space {
            return (position, size);
        }
        position += size;
    }
    (position, 0)
}

/// Splits into runes. A byte that is not UTF-8 becomes U+FFFD.
pub fn ScanRunes(data: &Slice<u8>, atEOF: bool) -> (i64, Slice<u8>, Error) {
    match utf8::decode(data.lend()) {
        (_, 0) => NEED_MORE,
        (utf8::REPLACEMENT, 1) if !atEOF && !FullRune(data) => NEED_MORE,
        (utf8::REPLACEMENT, 1) => (1, bytes_of("\u{fffd}".as_bytes()), Any::NIL),
        (_, size) => (size as i64, data.slice(0, size as i64), Any::NIL),
    }
}

/// Splits into bytes.
pub fn ScanBytes(data: &Slice<u8>, _atEOF: bool) -> (i64, Slice<u8>, Error) {
    if data.is_empty() { NEED_MORE } else { (1, data.slice(0, 1), Any::NIL) }
}
