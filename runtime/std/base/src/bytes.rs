//! Go's `bytes`.

mod buffer;
mod reader;

use gopr_runtime::{Func, Slice, Str};

pub use self::buffer::{Buffer, ErrTooLarge, MinRead, NewBuffer, NewBufferString};
pub use self::reader::{NewReader, Reader};
use crate::iter::Seq;
use crate::text::search::{self, index};
use crate::text::split::{self, Separators};
use crate::text::{self, Ends, Text, edit};
use crate::unicode;

type Bytes = Slice<u8>;

/// A copy of `b`; nil if that is nil.
pub fn Clone(b: &Bytes) -> Bytes {
    crate::slices::Clone(b)
}

/// Whether the two hold the same bytes.
#[inline]
pub fn Equal(a: &Bytes, b: &Bytes) -> bool {
    a.lend() == b.lend()
}

/// The runes that `s` spells.
pub fn Runes(s: &Bytes) -> Slice<i32> {
    s.frozen().to_runes()
}

/// -1, 0 or 1 as `a` sorts before, with or after `b`.
#[inline]
pub fn Compare(a: &Bytes, b: &Bytes) -> i64 {
    a.lend().cmp(b.lend()) as i64
}

/// Whether the two are equal when case is ignored.
pub fn EqualFold(s: &Bytes, t: &Bytes) -> bool {
    search::equal_fold(s.lend(), t.lend())
}

/// Whether `s` starts with `prefix`.
#[inline]
pub fn HasPrefix(s: &Bytes, prefix: &Bytes) -> bool {
    search::has_prefix(s.lend(), prefix.lend())
}

/// Whether `s` ends with `suffix`.
#[inline]
pub fn HasSuffix(s: &Bytes, suffix: &Bytes) -> bool {
    search::has_suffix(s.lend(), suffix.lend())
}

/// Whether `sep` occurs in `s`.
pub fn Contains(s: &Bytes, sep: &Bytes) -> bool {
    Index(s, sep) >= 0
}

/// Whether any rune of `chars` occurs in `s`.
pub fn ContainsAny(s: &Bytes, chars: &Str) -> bool {
    IndexAny(s, chars) >= 0
}

/// Whether `r` occurs in `s`.
pub fn ContainsRune(s: &Bytes, r: i32) -> bool {
    IndexRune(s, r) >= 0
}

/// Whether any rune of `s` passes the test.
pub fn ContainsFunc(s: &Bytes, f: &Func<(i32,), bool>) -> bool {
    IndexFunc(s, f) >= 0
}

/// How often `sep` occurs in `s`, without overlaps.
pub fn Count(s: &Bytes, sep: &Bytes) -> i64 {
    search::count(s.lend(), sep.lend()) as i64
}

/// Where `sep` first occurs, or -1.
pub fn Index(s: &Bytes, sep: &Bytes) -> i64 {
    index(search::find(s.lend(), sep.lend()))
}

/// Where the byte first occurs, or -1.
pub fn IndexByte(s: &Bytes, c: u8) -> i64 {
    index(search::find_byte(s.lend(), c))
}

/// Where the rune first occurs, or -1.
pub fn IndexRune(s: &Bytes, r: i32) -> i64 {
    index(search::find_rune(s.lend(), r))
}

/// Where any rune of `chars` first occurs, or -1.
pub fn IndexAny(s: &Bytes, chars: &Str) -> i64 {
    index(search::find_any(s.lend(), chars))
}

/// Where the first rune that passes the test is, or -1.
pub fn IndexFunc(s: &Bytes, f: &Func<(i32,), bool>) -> i64 {
    index(search::find_by(&s.frozen(), &|r| f.call((r,))))
}

/// Where `sep` last occurs, or -1.
pub fn LastIndex(s: &Bytes, sep: &Bytes) -> i64 {
    index(search::find_last(s.lend(), sep.lend()))
}

/// Where the byte last occurs, or -1.
pub fn LastIndexByte(s: &Bytes, c: u8) -> i64 {
    index(memchr::memrchr(c, s.lend()))
}

/// Where any rune of `chars` last occurs, or -1.
pub fn LastIndexAny(s: &Bytes, chars: &Str) -> i64 {
    index(search::find_last_any(s.lend(), chars))
}

/// Where the last rune that passes the test is, or -1.
pub fn LastIndexFunc(s: &Bytes, f: &Func<(i32,), bool>) -> i64 {
    index(search::find_last_by(&s.frozen(), &|r| f.call((r,))))
}

/// What comes before and after the first `sep`, and whether there is one.
pub fn Cut(s: &Bytes, sep: &Bytes) -> (Bytes, Bytes, bool) {
    text::cut(s, sep.lend())
}

/// `s` without the prefix, and whether it had it.
pub fn CutPrefix(s: &Bytes, prefix: &Bytes) -> (Bytes, bool) {
    text::cut_prefix(s, prefix.lend())
}

/// `s` without the suffix, and whether it had it.
pub fn CutSuffix(s: &Bytes, suffix: &Bytes) -> (Bytes, bool) {
    text::cut_suffix(s, suffix.lend())
}

/// `s` without the prefix, if it has it.
pub fn TrimPrefix(s: &Bytes, prefix: &Bytes) -> Bytes {
    CutPrefix(s, prefix).0
}

/// `s` without the suffix, if it has it.
pub fn TrimSuffix(s: &Bytes, suffix: &Bytes) -> Bytes {
    CutSuffix(s, suffix).0
}

/// `s` without white space at either end.
pub fn TrimSpace(s: &Bytes) -> Bytes {
    text::trim_space(s)
}

/// `s` without the runes of `cutset` at either end.
pub fn Trim(s: &Bytes, cutset: &Str) -> Bytes {
    text::trim_set(s, Ends::Both, cutset)
}

/// `s` without the runes of `cutset` at its start.
pub fn TrimLeft(s: &Bytes, cutset: &Str) -> Bytes {
    text::trim_set(s, Ends::Left, cutset)
}

/// `s` without the runes of `cutset` at its end.
pub fn TrimRight(s: &Bytes, cutset: &Str) -> Bytes {
    text::trim_set(s, Ends::Right, cutset)
}

/// `s` without the runes at either end that pass the test.
pub fn TrimFunc(s: &Bytes, f: &Func<(i32,), bool>) -> Bytes {
    text::trim_by(s, Ends::Both, &|r| f.call((r,)))
}

/// `s` without the runes at its start that pass the test.
pub fn TrimLeftFunc(s: &Bytes, f: &Func<(i32,), bool>) -> Bytes {
    text::trim_by(s, Ends::Left, &|r| f.call((r,)))
}

/// `s` without the runes at its end that pass the test.
pub fn TrimRightFunc(s: &Bytes, f: &Func<(i32,), bool>) -> Bytes {
    text::trim_by(s, Ends::Right, &|r| f.call((r,)))
}

/// The pieces between the separators; each rune if `sep` is empty.
pub fn Split(s: &Bytes, sep: &Bytes) -> Slice<Bytes> {
    SplitN(s, sep, -1)
}

/// `Split` into at most `n` pieces, unless `n` is negative.
pub fn SplitN(s: &Bytes, sep: &Bytes, n: i64) -> Slice<Bytes> {
    split::split(s, sep.lend(), Separators::Dropped, n)
}

/// `Split`, with each piece keeping its separator.
pub fn SplitAfter(s: &Bytes, sep: &Bytes) -> Slice<Bytes> {
    SplitAfterN(s, sep, -1)
}

/// `SplitN`, with each piece keeping its separator.
pub fn SplitAfterN(s: &Bytes, sep: &Bytes, n: i64) -> Slice<Bytes> {
    split::split(s, sep.lend(), Separators::Kept, n)
}

/// The words that white space separates.
pub fn Fields(s: &Bytes) -> Slice<Bytes> {
    split::fields(s)
}

/// The runs of runes that fail the test.
pub fn FieldsFunc(s: &Bytes, f: &Func<(i32,), bool>) -> Slice<Bytes> {
    split::fields_by(s, &|r| f.call((r,)))
}

/// The pieces of `Split`, one by one.
pub fn SplitSeq(s: Bytes, sep: Bytes) -> Seq<Bytes> {
    split::split_lazily(s, sep, Separators::Dropped)
}

/// The pieces of `SplitAfter`, one by one.
pub fn SplitAfterSeq(s: Bytes, sep: Bytes) -> Seq<Bytes> {
    split::split_lazily(s, sep, Separators::Kept)
}

/// The words of `Fields`, one by one.
pub fn FieldsSeq(s: Bytes) -> Seq<Bytes> {
    split::fields_lazily(s, unicode::IsSpace)
}

/// The runs of `FieldsFunc`, one by one.
pub fn FieldsFuncSeq(s: Bytes, f: Func<(i32,), bool>) -> Seq<Bytes> {
    split::fields_lazily(s, move |r| f.call((r,)))
}

/// The lines, each with its newline, one by one.
pub fn Lines(s: Bytes) -> Seq<Bytes> {
    split::lines(s)
}

/// The elements, with `sep` between them.
pub fn Join(elems: &Slice<Bytes>, sep: &Bytes) -> Bytes {
    edit::join(elems, sep.lend()).to_bytes()
}

/// `count` copies of `s`.
#[track_caller]
pub fn Repeat(s: &Bytes, count: i64) -> Bytes {
    edit::repeat(s, count)
}

/// `s` with `new` for the first `n` occurrences of `old`; for all if `n` is negative.
pub fn Replace(s: &Bytes, old: &Bytes, new: &Bytes, n: i64) -> Bytes {
    edit::replace(s, old.lend(), new.lend(), n)
}

/// `s` with `new` for every `old`.
pub fn ReplaceAll(s: &Bytes, old: &Bytes, new: &Bytes) -> Bytes {
    Replace(s, old, new, -1)
}

/// `s` with each rune mapped; a negative result drops it.
pub fn Map(mapping: &Func<(i32,), i32>, s: &Bytes) -> Bytes {
    edit::map(s, &|r| mapping.call((r,)))
}

/// `s` in upper case.
pub fn ToUpper(s: &Bytes) -> Bytes {
    edit::upper(s)
}

/// `s` in lower case.
pub fn ToLower(s: &Bytes) -> Bytes {
    edit::lower(s)
}

/// `s` with every letter in title case.
pub fn ToTitle(s: &Bytes) -> Bytes {
    edit::map(s, &unicode::ToTitle)
}

/// `s` with the first letter of each word in title case.
pub fn Title(s: &Bytes) -> Bytes {
    edit::title(s)
}

/// `s` with `replacement` for each run of bytes that are not UTF-8.
pub fn ToValidUTF8(s: &Bytes, replacement: &Bytes) -> Bytes {
    edit::repair(s, replacement.lend())
}
