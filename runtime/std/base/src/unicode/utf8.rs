//! Go's `unicode/utf8`.

use gopr_runtime::utf8::{REPLACEMENT, decode, to_char};
use gopr_runtime::{Slice, Str, Untyped};

use crate::support::rune_count;

/// Stands for what is not valid.
pub const RuneError: Untyped<char> = '\u{FFFD}';
/// Runes below this take one byte.
pub const RuneSelf: Untyped<i64> = 0x80;
/// The largest code point.
pub const MaxRune: Untyped<char> = '\u{10FFFF}';
/// The most bytes that a rune takes.
pub const UTFMax: Untyped<i64> = 4;

/// The first rune and its width.
#[inline]
pub fn DecodeRune(p: &Slice<u8>) -> (i32, i64) {
    sized(decode(p.lend()))
}

/// The first rune and its width.
#[inline]
pub fn DecodeRuneInString(s: &Str) -> (i32, i64) {
    sized(decode(s))
}

/// The last rune and its width.
pub fn DecodeLastRune(p: &Slice<u8>) -> (i32, i64) {
    sized(decode_last(p.lend()))
}

/// The last rune and its width.
pub fn DecodeLastRuneInString(s: &Str) -> (i32, i64) {
    sized(decode_last(s))
}

/// Writes the rune at the start of `p`, and returns its width.
#[inline]
#[track_caller]
pub fn EncodeRune(p: &Slice<u8>, r: i32) -> i64 {
    let character = to_char(r);
    p.at(character.len_utf8() as i64 - 1);
    p.copy_bytes(character.encode_utf8(&mut [0; 4]).as_bytes())
}

/// Appends the rune's bytes.
#[inline]
pub fn AppendRune(mut p: Slice<u8>, r: i32) -> Slice<u8> {
    p.extend_bytes(to_char(r).encode_utf8(&mut [0; 4]).as_bytes());
    p
}

/// The number of runes; each bad byte is one.
pub fn RuneCount(p: &Slice<u8>) -> i64 {
    rune_count(p.lend()) as i64
}

/// The number of runes; each bad byte is one.
pub fn RuneCountInString(s: &Str) -> i64 {
    rune_count(s) as i64
}

/// The bytes that the rune takes, or -1 if it is not valid.
#[inline]
pub fn RuneLen(r: i32) -> i64 {
    char::from_u32(r as u32).map_or(-1, |character| character.len_utf8() as i64)
}

/// Whether the byte can be the first of a rune.
#[inline]
pub fn RuneStart(b: u8) -> bool {
    b & 0xC0 != 0x80
}

/// Whether more bytes could not change the first rune.
pub fn FullRune(p: &Slice<u8>) -> bool {
    is_full_rune(p.lend())
}

/// Whether more bytes could not change the first rune.
pub fn FullRuneInString(s: &Str) -> bool {
    is_full_rune(s)
}

/// Whether the bytes are UTF-8.
pub fn Valid(p: &Slice<u8>) -> bool {
    str::from_utf8(p.lend()).is_ok()
}

/// Whether the string is UTF-8.
pub fn ValidString(s: &Str) -> bool {
    str::from_utf8(s).is_ok()
}

/// Whether UTF-8 can spell the rune.
#[inline]
pub fn ValidRune(r: i32) -> bool {
    char::from_u32(r as u32).is_some()
}

#[inline]
fn sized((rune, width): (i32, usize)) -> (i32, i64) {
    (rune, width as i64)
}

#[inline]
pub(crate) fn is_full_rune(bytes: &[u8]) -> bool {
    let is_cut_short =
        |fault: std::str::Utf8Error| fault.valid_up_to() == 0 && fault.error_len().is_none();
    match bytes {
        [] => false,
        [0..=0x7F, ..] | [_, _, _, _, ..] => true,
        _ => !str::from_utf8(bytes).is_err_and(is_cut_short),
    }
}

#[inline]
pub(crate) fn decode_last(bytes: &[u8]) -> (i32, usize) {
    let Some(back) = bytes.iter().rev().take(4).position(|&byte| RuneStart(byte)) else {
        return (REPLACEMENT, bytes.len().min(1));
    };
    let decoded = decode(&bytes[bytes.len() - 1 - back..]);
    if decoded.1 == back + 1 { decoded } else { (REPLACEMENT, 1) }
}
