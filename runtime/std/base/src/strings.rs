//! Go's `strings`.

mod builder;
mod reader;
mod replacer;

use gopr_runtime::{Func, Slice, Str};

pub use self::builder::Builder;
pub use self::reader::{NewReader, Reader};
pub use self::replacer::{NewReplacer, Replacer};
use crate::iter::Seq;
use crate::text::search::{self, index};
use crate::text::split::{self, Separators};
use crate::text::{self, Ends, edit};
use crate::unicode;

/// A copy of `s` that keeps no larger string alive.
pub fn Clone(s: &Str) -> Str {
    Str::new(s)
}

/// -1, 0 or 1 as `a` sorts before, with or after `b`.
#[inline]
pub fn Compare(a: &Str, b: &Str) -> i64 {
    a.cmp(b) as i64
}

/// Whether the two are equal when case is ignored.
pub fn EqualFold(s: &Str, t: &Str) -> bool {
    search::equal_fold(s, t)
}

/// Whether `s` starts with `prefix`.
#[inline]
pub fn HasPrefix(s: &Str, prefix: &Str) -> bool {
    search::has_prefix(s, prefix)
}

/// Whether `s` ends with `suffix`.
#[inline]
pub fn HasSuffix(s: &Str, suffix: &Str) -> bool {
    search::has_suffix(s, suffix)
}

/// Whether `substr` occurs in `s`.
pub fn Contains(s: &Str, substr: &Str) -> bool {
    Index(s, substr) >= 0
}

/// Whether any rune of `chars` occurs in `s`.
pub fn ContainsAny(s: &Str, chars: &Str) -> bool {
    IndexAny(s, chars) >= 0
}

/// Whether `r` occurs in `s`.
pub fn ContainsRune(s: &Str, r: i32) -> bool {
    IndexRune(s, r) >= 0
}

/// Whether any rune of `s` passes the test.
pub fn ContainsFunc(s: &Str, f: &Func<(i32,), bool>) -> bool {
    IndexFunc(s, f) >= 0
}

/// How often `substr` occurs in `s`, without overlaps.
pub fn Count(s: &Str, substr: &Str) -> i64 {
    search::count(s, substr) as i64
}

/// Where `substr` first occurs, or -1.
pub fn Index(s: &Str, substr: &Str) -> i64 {
    index(search::find(s, substr))
}

/// Where the byte first occurs, or -1.
#[inline]
pub fn IndexByte(s: &Str, c: u8) -> i64 {
    index(search::find_byte(s, c))
}

/// Where the rune first occurs, or -1.
pub fn IndexRune(s: &Str, r: i32) -> i64 {
    index(search::find_rune(s, r))
}

/// Where any rune of `chars` first occurs, or -1.
pub fn IndexAny(s: &Str, chars: &Str) -> i64 {
    index(search::find_any(s, chars))
}

/// Where the first rune that passes the test is, or -1.
pub fn IndexFunc(s: &Str, f: &Func<(i32,), bool>) -> i64 {
    index(search::find_by(s, &|r| f.call((r,))))
}

/// Where `substr` last occurs, or -1.
pub fn LastIndex(s: &Str, substr: &Str) -> i64 {
    index(search::find_last(s, substr))
}

/// Where the byte last occurs, or -1.
pub fn LastIndexByte(s: &Str, c: u8) -> i64 {
    index(memchr::memrchr(c, s))
}

/// Where any rune of `chars` last occurs, or -1.
pub fn LastIndexAny(s: &Str, chars: &Str) -> i64 {
    index(search::find_last_any(s, chars))
}

/// Where the last rune that passes the test is, or -1.
pub fn LastIndexFunc(s: &Str, f: &Func<(i32,), bool>) -> i64 {
    index(search::find_last_by(s, &|r| f.call((r,))))
}

/// What comes before and after the first `sep`, and whether there is one.
pub fn Cut(s: &Str, sep: &Str) -> (Str, Str, bool) {
    text::cut(s, sep)
}

/// `s` without the prefix, and whether it had it.
pub fn CutPrefix(s: &Str, prefix: &Str) -> (Str, bool) {
    text::cut_prefix(s, prefix)
}

/// `s` without the suffix, and whether it had it.
pub fn CutSuffix(s: &Str, suffix: &Str) -> (Str, bool) {
    text::cut_suffix(s, suffix)
}

/// `s` without the prefix, if it has it.
pub fn TrimPrefix(s: &Str, prefix: &Str) -> Str {
    CutPrefix(s, prefix).0
}

/// `s` without the suffix, if it has it.
pub fn TrimSuffix(s: &Str, suffix: &Str) -> Str {
    CutSuffix(s, suffix).0
}

/// `s` without white space at either end.
pub fn TrimSpace(s: &Str) -> Str {
    text::trim_space(s)
}

/// `s` without the runes of `cutset` at either end.
pub fn Trim(s: &Str, cutset: &Str) -> Str {
    text::trim_set(s, Ends::Both, cutset)
}

/// `s` without the runes of `cutset` at its start.
pub fn TrimLeft(s: &Str, cutset: &Str) -> Str {
    text::trim_set(s, Ends::Left, cutset)
}

/// `s` without the runes of `cutset` at its end.
pub fn TrimRight(s: &Str, cutset: &Str) -> Str {
    text::trim_set(s, Ends::Right, cutset)
}

/// `s` without the runes at either end that pass the test.
pub fn TrimFunc(s: &Str, f: &Func<(i32,), bool>) -> Str {
    text::trim_by(s, Ends::Both, &|r| f.call((r,)))
}

/// `s` without the runes at its start that pass the test.
pub fn TrimLeftFunc(s: &Str, f: &Func<(i32,), bool>) -> Str {
    text::trim_by(s, Ends::Left, &|r| f.call((r,)))
}

/// `s` without the runes at its end that pass the test.
pub fn TrimRightFunc(s: &Str, f: &Func<(i32,), bool>) -> Str {
    text::trim_by(s, Ends::Right, &|r| f.call((r,)))
}

/// The pieces between the separators; each rune if `sep` is empty.
pub fn Split(s: &Str, sep: &Str) -> Slice<Str> {
    SplitN(s, sep, -1)
}

/// `Split` into at most `n` pieces, unless `n` is negative.
pub fn SplitN(s: &Str, sep: &Str, n: i64) -> Slice<Str> {
    split::split(s, sep, Separators::Dropped, n)
}

/// `Split`, with each piece keeping its separator.
pub fn SplitAfter(s: &Str, sep: &Str) -> Slice<Str> {
    SplitAfterN(s, sep, -1)
}

/// `SplitN`, with each piece keeping its separator.
pub fn SplitAfterN(s: &Str, sep: &Str, n: i64) -> Slice<Str> {
    split::split(s, sep, Separators::Kept, n)
}

/// The words that white space separates.
pub fn Fields(s: &Str) -> Slice<Str> {
    split::fields(s)
}

/// The runs of runes that fail the test.
pub fn FieldsFunc(s: &Str, f: &Func<(i32,), bool>) -> Slice<Str> {
    split::fields_by(s, &|r| f.call((r,)))
}

/// The pieces of `Split`, one by one.
pub fn SplitSeq(s: Str, sep: Str) -> Seq<Str> {
    split::split_lazily(s, sep, Separators::Dropped)
}

/// The pieces of `SplitAfter`, one by one.
pub fn SplitAfterSeq(s: Str, sep: Str) -> Seq<Str> {
    split::split_lazily(s, sep, Separators::Kept)
}

/// The words of `Fields`, one by one.
pub fn FieldsSeq(s: Str) -> Seq<Str> {
    split::fields_lazily(s, unicode::IsSpace)
}

/// The runs of `FieldsFunc`, one by one.
pub fn FieldsFuncSeq(s: Str, f: Func<(i32,), bool>) -> Seq<Str> {
    split::fields_lazily(s, move |r| f.call((r,)))
}

/// The lines, each with its newline, one by one.
pub fn Lines(s: Str) -> Seq<Str> {
    split::lines(s)
}

/// The elements, with `sep` between them.
pub fn Join(elems: &Slice<Str>, sep: &Str) -> Str {
    edit::join(elems, sep)
}

/// `count` copies of `s`.
#[track_caller]
pub fn Repeat(s: &Str, count: i64) -> Str {
    edit::repeat(s, count)
}

/// `s` with `new` for the first `n` occurrences of `old`; for all if `n` is negative.
pub fn Replace(s: &Str, old: &Str, new: &Str, n: i64) -> Str {
    edit::replace(s, old, new, n)
}

/// `s` with `new` for every `old`.
pub fn ReplaceAll(s: &Str, old: &Str, new: &Str) -> Str {
    Replace(s, old, new, -1)
}

/// `s` with each rune mapped; a negative result drops it.
pub fn Map(mapping: &Func<(i32,), i32>, s: &Str) -> Str {
    edit::map(s, &|r| mapping.call((r,)))
}

/// `s` in upper case.
pub fn ToUpper(s: &Str) -> Str {
    edit::upper(s)
}

/// `s` in lower case.
pub fn ToLower(s: &Str) -> Str {
    edit::lower(s)
}

/// `s` with every letter in title case.
pub fn ToTitle(s: &Str) -> Str {
    edit::map(s, &unicode::ToTitle)
}

/// `s` with the first letter of each word in title case.
pub fn Title(s: &Str) -> Str {
    edit::title(s)
}

/// `s` with `replacement` for each run of bytes that are not UTF-8.
pub fn ToValidUTF8(s: &Str, replacement: &Str) -> Str {
    edit::repair(s, replacement)
}
