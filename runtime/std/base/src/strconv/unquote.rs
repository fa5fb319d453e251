//! Reading string and rune literals.

use gopr_runtime::utf8;

use crate::support::quote::ESCAPES;
use crate::support::write_rune;

/// The value and the length of the literal that the text starts with.
pub fn literal(text: &[u8]) -> Option<(Vec<u8>, usize)> {
    let (&quote, mut rest) = text.split_first().filter(|(quote, _)| b"\"'`".contains(quote))?;
    if quote == b'`' {
        let end = memchr::memchr(b'`', rest)?;
        let value = rest[..end].iter().copied().filter(|&byte| byte != b'\r');
        return Some((value.collect(), end + 2));
    }
    let (mut value, mut characters) = (Vec::new(), 0);
    while *rest.first().filter(|&&byte| byte != b'\n')? != quote {
        let (rune, is_wide, after) = character(rest, quote)?;
        if is_wide {
            write_rune(&mut value, rune)
        } else {
            value.push(rune as u8)
        }
        (rest, characters) = (after, characters + 1);
    }
    (quote == b'"' || characters <= 1).then(|| (value, text.len() - rest.len() + 1))
}

/// The first rune, whether it stands for UTF-8 rather than a byte, and the rest.
pub fn character(text: &[u8], quote: u8) -> Option<(i32, bool, &[u8])> {
    let (escape, rest) = match *text {
        [] | [b'\\'] => return None,
        [first @ (b'"' | b'\''), ..] if first == quote => return None,
        [b'\\', escape, ref rest @ ..] => (escape, rest),
        _ => {
            let (rune, width) = utf8::decode(text);
            return Some((rune, rune >= 0x80, &text[width..]));
        }
    };
    let (base, length, digits) = match escape {
        b'x' => (16, 2, rest),
        b'u' => (16, 4, rest),
        b'U' => (16, 8, rest),
        b'0'..=b'7' => (8, 3, &text[1..]),
        b'"' | b'\'' => return (escape == quote).then_some((escape.into(), false, rest)),
        _ => return ESCAPES.iter().find(|it| it.0 == escape).map(|it| (it.1.into(), false, rest)),
    };
    let (digits, rest) = digits.split_at_checked(length)?;
    let mut values = digits.iter().map(|&digit| char::from(digit).to_digit(base));
    let code = values.try_fold(0, |code, digit| Some(code * base + digit?))?;
    let is_wide = length > 3;
    let is_valid = if is_wide { char::from_u32(code).is_some() } else { code <= 0xFF };
    is_valid.then_some((code as i32, is_wide, rest))
}
