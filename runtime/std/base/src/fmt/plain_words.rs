//! Scans the commonest input straight from a buffer: decimal numbers and ASCII words, each with a
//! space after it. Anything else is left, untouched, for the full scanner.

use gopr_runtime::{Any, Ptr, Str, Value};

/// How many targets were filled, and how many bytes that took, up to the last word's end.
#[inline]
pub fn scan(input: &[u8], targets: &[Any]) -> (usize, usize) {
    let mut taken = 0;
    for (filled, target) in targets.iter().enumerate() {
        let spaces = input[taken..].iter().take_while(|byte| byte.is_ascii_whitespace()).count();
        match store(&input[taken + spaces..], target) {
            Some(length) => taken += spaces + length,
            None => return (filled, taken),
        }
    }
    (targets.len(), taken)
}

/// Returns the length of the word.
#[inline]
fn store(input: &[u8], target: &Any) -> Option<usize> {
    let length = input.iter().position(|byte| !byte.is_ascii_graphic())?;
    let word = input[length].is_ascii_whitespace().then(|| &input[..length])?;
    assign(target, || integer(word))
        .or_else(|| assign(target, || Some(Str::new(word))))
        .or_else(|| assign(target, || float(word)))
        .map(|()| length)
}

#[inline]
fn assign<T: Value>(target: &Any, value: impl FnOnce() -> Option<T>) -> Option<()> {
    let pointer = target.downcast::<Ptr<T>>().filter(|pointer| !pointer.is_nil())?;
    value().map(|value| pointer.set(value))
}

/// A leading zero would make it octal, and more digits could overflow.
#[inline]
fn integer(word: &[u8]) -> Option<i64> {
    let (sign, digits) = word.strip_prefix(b"-").map_or((1, word), |digits| (-1, digits));
    if matches!(digits, [] | [b'0', _, ..]) || digits.len() > 18 {
        return None;
    }
    let add =
        |sum: i64, digit: &u8| digit.is_ascii_digit().then(|| sum * 10 + i64::from(digit - b'0'));
    Some(sign * digits.iter().try_fold(0, add)?)
}

fn float(word: &[u8]) -> Option<f64> {
    let is_plain = word.iter().all(|byte| matches!(byte, b'0'..=b'9' | b'.' | b'-'));
    str::from_utf8(word).ok()?.parse().ok().filter(|number: &f64| is_plain && number.is_finite())
}
