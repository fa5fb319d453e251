//! What `strings` and `bytes` have in common.
//!
//! The algorithms read plain bytes, and a [`Text`] turns their results into strings or slices.
//! One that calls back into the program reads a [`Text::frozen`] copy, which cannot change.

pub mod cursor;
pub mod edit;
pub mod reader;
pub mod search;
pub mod split;

use std::ops::Range;

use gopr_runtime::{Slice, Str, Value, utf8, zero};

use crate::support::bytes_of;
use crate::unicode::IsSpace;
use crate::unicode::utf8::decode_last;

/// A test that the program supplies.
pub type Test<'a> = &'a dyn Fn(i32) -> bool;

/// A `string` or a `[]byte`.
pub trait Text: Value {
    const PACKAGE: &str;

    fn bytes(&self) -> &[u8];
    fn frozen(&self) -> Str;
    fn of(bytes: &[u8]) -> Self;

    /// `copy(target, text[offset:])`
    fn copy_to(&self, offset: i64, target: &Slice<u8>) -> i64;

    /// `text[range]`
    fn part(&self, range: Range<usize>) -> Self;

    /// A part that `append` cannot extend into what follows.
    #[inline]
    fn sealed_part(&self, range: Range<usize>) -> Self {
        self.part(range)
    }

    /// The result of an edit that changed nothing.
    #[inline]
    fn unedited(&self) -> Self {
        self.clone()
    }
}

impl Text for Str {
    const PACKAGE: &str = "strings";

    #[inline(always)]
    fn bytes(&self) -> &[u8] {
        self
    }

    fn frozen(&self) -> Str {
        self.clone()
    }

    #[inline]
    fn of(bytes: &[u8]) -> Str {
        Str::new(bytes)
    }

    fn copy_to(&self, offset: i64, target: &Slice<u8>) -> i64 {
        target.copy_bytes(&self[offset as usize..])
    }

    #[inline(always)]
    fn part(&self, range: Range<usize>) -> Str {
        self.slice(range.start as i64, range.end as i64)
    }
}

impl Text for Slice<u8> {
    const PACKAGE: &str = "bytes";

    #[inline(always)]
    fn bytes(&self) -> &[u8] {
        self.lend()
    }

    fn frozen(&self) -> Str {
        Str::from_bytes(self)
    }

    fn of(bytes: &[u8]) -> Self {
        bytes_of(bytes)
    }

    fn copy_to(&self, offset: i64, target: &Slice<u8>) -> i64 {
        target.copy_from(&self.peek_from(offset))
    }

    #[inline]
    fn part(&self, range: Range<usize>) -> Self {
        self.slice(range.start as i64, range.end as i64)
    }

    #[inline]
    fn sealed_part(&self, range: Range<usize>) -> Self {
        self.slice3(range.start as i64, range.end as i64, range.end as i64)
    }

    fn unedited(&self) -> Self {
        bytes_of(self.lend())
    }
}

#[inline]
pub fn trim_start(mut text: &[u8], is_cut: impl Fn(i32) -> bool) -> &[u8] {
    while let (rune, width @ 1..) = utf8::decode(text)
        && is_cut(rune)
    {
        text = &text[width..];
    }
    text
}

#[inline]
pub fn trim_end(mut text: &[u8], is_cut: impl Fn(i32) -> bool) -> &[u8] {
    while let (rune, width @ 1..) = decode_last(text)
        && is_cut(rune)
    {
        text = &text[..text.len() - width];
    }
    text
}

#[derive(Clone, Copy, PartialEq)]
pub enum Ends {
    Left,
    Right,
    Both,
}

#[inline]
fn trimmed<T: Text>(text: &T, bytes: &[u8], ends: Ends, is_cut: impl Fn(i32) -> bool) -> T {
    let rest = if ends == Ends::Right { bytes } else { trim_start(bytes, &is_cut) };
    let kept = if ends == Ends::Left { rest } else { trim_end(rest, &is_cut) };
    let start = bytes.len() - rest.len();
    match kept.len() {
        _ if rest.is_empty() => zero(),
        length if length == bytes.len() => text.clone(),
        length => text.part(start..start + length),
    }
}

#[inline]
pub fn trim_space<T: Text>(text: &T) -> T {
    trimmed(text, text.bytes(), Ends::Both, IsSpace)
}

pub fn trim_set<T: Text>(text: &T, ends: Ends, set: &[u8]) -> T {
    trimmed(text, text.bytes(), ends, |rune| search::set_has(set, rune))
}

#[inline]
pub fn trim_by<T: Text>(text: &T, ends: Ends, is_cut: Test) -> T {
    trimmed(text, &text.frozen(), ends, is_cut)
}

#[inline]
pub fn cut_prefix<T: Text>(text: &T, prefix: &[u8]) -> (T, bool) {
    let is_there = search::has_prefix(text.bytes(), prefix);
    (if is_there { text.part(prefix.len()..text.bytes().len()) } else { text.clone() }, is_there)
}

#[inline]
pub fn cut_suffix<T: Text>(text: &T, suffix: &[u8]) -> (T, bool) {
    let is_there = search::has_suffix(text.bytes(), suffix);
    (
        if is_there { text.part(0..text.bytes().len() - suffix.len()) } else { text.clone() },
        is_there,
    )
}

#[inline]
pub fn cut<T: Text>(text: &T, separator: &[u8]) -> (T, T, bool) {
    match search::find(text.bytes(), separator) {
        Some(at) => (text.part(0..at), text.part(at + separator.len()..text.bytes().len()), true),
        None => (text.clone(), zero(), false),
    }
}
