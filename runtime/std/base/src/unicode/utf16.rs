//! Go's `unicode/utf16`.

use gopr_runtime::Slice;
use gopr_runtime::utf8::{REPLACEMENT, to_char};

/// The code units of the runes.
pub fn Encode(s: &Slice<i32>) -> Slice<u16> {
    let length = s.iter().map(|rune| to_char(rune).len_utf16() as i64).sum();
    s.iter().fold(Slice::with_capacity(0, length), AppendRune)
}

/// Appends the rune's code units.
#[inline]
pub fn AppendRune(mut a: Slice<u16>, r: i32) -> Slice<u16> {
    to_char(r).encode_utf16(&mut [0; 2]).iter().for_each(|&unit| a.push(unit));
    a
}

/// The runes of the code units.
pub fn Decode(s: &Slice<u16>) -> Slice<i32> {
    let mut runes = Slice::with_capacity(0, s.len());
    char::decode_utf16(s.iter()).for_each(|it| runes.push(it.map_or(REPLACEMENT, |it| it as i32)));
    runes
}

/// The rune's surrogate pair, or U+FFFD twice if it has none.
pub fn EncodeRune(r: i32) -> (i32, i32) {
    match *to_char(r).encode_utf16(&mut [0; 2]) {
        [high, low] => (high.into(), low.into()),
        _ => (REPLACEMENT, REPLACEMENT),
    }
}

/// The rune of a surrogate pair, or U+FFFD if this is none.
pub fn DecodeRune(r1: i32, r2: i32) -> i32 {
    match (r1, r2) {
        (0xD800..0xDC00, 0xDC00..0xE000) => 0x1_0000 + ((r1 & 0x3FF) << 10 | r2 & 0x3FF),
        _ => REPLACEMENT,
    }
}

/// Whether `r` is half of a surrogate pair.
pub fn IsSurrogate(r: i32) -> bool {
    matches!(r, 0xD800..0xE000)
}

/// The code units that the rune takes, or -1 if it is not valid.
pub fn RuneLen(r: i32) -> i64 {
    char::from_u32(r as u32).map_or(-1, |character| character.len_utf16() as i64)
}
