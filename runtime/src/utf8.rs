//! UTF-8 as Go reads it: each byte of a bad sequence is a U+FFFD of its own.

pub const REPLACEMENT: i32 = char::REPLACEMENT_CHARACTER as i32;

/// The first rune and its width, which is 0 only if there are no bytes.
#[inline]
pub fn decode(bytes: &[u8]) -> (i32, usize) {
    match bytes.first() {
        Some(&byte) if byte.is_ascii() => (byte.into(), 1),
        Some(_) => decode_wide(bytes),
        None => (REPLACEMENT, 0),
    }
}

fn decode_wide(bytes: &[u8]) -> (i32, usize) {
    let combine = |lead: u8, continuations: &[u8]| {
        let add = |high: i32, &byte: &u8| high << 6 | i32::from(byte & 0x3F);
        (continuations.iter().fold(lead.into(), add), continuations.len() + 1)
    };
    // The rows of the Unicode Standard's table of well-formed byte sequences.
    match *bytes {
        [lead @ 0xC2..=0xDF, a @ 0x80..=0xBF, ..] => combine(lead & 0x1F, &[a]),
        [0xE0, ..=0x9F, ..]
        | [0xED, 0xA0..=0xFF, ..]
        | [0xF0, ..=0x8F, ..]
        | [0xF4, 0x90..=0xFF, ..] => (REPLACEMENT, 1),
        [lead @ 0xE0..=0xEF, a @ 0x80..=0xBF, b @ 0x80..=0xBF, ..] => combine(lead & 0xF, &[a, b]),
        [lead @ 0xF0..=0xF4, a @ 0x80..=0xBF, b @ 0x80..=0xBF, c @ 0x80..=0xBF, ..] => {
            combine(lead & 0x7, &[a, b, c])
        }
        _ => (REPLACEMENT, 1),
    }
}

/// U+FFFD for a rune that is no character.
#[inline]
pub fn to_char(rune: i32) -> char {
    char::from_u32(rune as u32).unwrap_or(char::REPLACEMENT_CHARACTER)
}

/// Each rune, with the offset of its first byte.
#[derive(Clone)]
pub struct Runes<'a> {
    bytes: &'a [u8],
    offset: usize,
}

impl Runes<'_> {
    #[inline]
    pub fn new(bytes: &[u8]) -> Runes<'_> {
        Runes { bytes, offset: 0 }
    }
}

impl Iterator for Runes<'_> {
    type Item = (i64, i32);

    #[inline]
    fn next(&mut self) -> Option<(i64, i32)> {
        let offset = self.offset;
        let byte = *self.bytes.get(offset)?;
        let (rune, width) =
            if byte.is_ascii() { (byte.into(), 1) } else { decode_wide(&self.bytes[offset..]) };
        self.offset += width;
        Some((offset as i64, rune))
    }
}

#[cfg(test)]
mod tests {
    use super::{REPLACEMENT, decode};

    #[test]
    fn decoding_agrees_with_the_standard_library() {
        let edges = [0, 0x7F, 0x80, 0x8F, 0x90, 0x9F, 0xA0, 0xBF, 0xC0, 0xFF];
        for number in 0..256 * 1000 {
            let digit = |divisor: usize| edges[number / divisor % 10];
            let bytes = [(number / 1000) as u8, digit(100), digit(10), digit(1)];
            for bytes in (1..=4).map(|length| &bytes[..length]) {
                let first = bytes.utf8_chunks().next().and_then(|it| it.valid().chars().next());
                let expected = first.map_or((REPLACEMENT, 1), |it| (it as i32, it.len_utf8()));
                assert_eq!(decode(bytes), expected, "{bytes:x?}");
            }
        }
    }
}
