//! Reading numbers. A number that is out of range yields the nearest that is not.

use gopr_runtime::Complex;

use crate::support::float::shift_rounding_to_even;

#[derive(Clone, Copy, PartialEq)]
pub enum Fault {
    Syntax,
    Range,
    Base(i64),
    Bits(i64),
}

type Parsed<T> = (T, Option<Fault>);

#[inline]
fn split_sign(text: &[u8]) -> (bool, &[u8]) {
    match text {
        [sign @ (b'+' | b'-'), rest @ ..] => (*sign == b'-', rest),
        _ => (false, text),
    }
}

#[inline]
pub fn signed(text: &[u8], base: i64, bits: i64) -> Parsed<i64> {
    let (is_negative, digits) = split_sign(text);
    let (magnitude, fault) = unsigned(digits, base, bits);
    if fault.is_some_and(|fault| fault != Fault::Range) {
        return (0, fault);
    }
    let limit = (1 << (if bits == 0 { 63 } else { bits - 1 })) - u64::from(!is_negative);
    let number = magnitude.min(limit) as i64;
    let fault = fault.or((magnitude > limit).then_some(Fault::Range));
    (if is_negative { number.wrapping_neg() } else { number }, fault)
}

#[inline]
pub fn unsigned(text: &[u8], base: i64, bits: i64) -> Parsed<u64> {
    // Nineteen decimal digits cannot overflow.
    if matches!(base, 0 | 10) && bits == 64 && (1..20).contains(&text.len()) {
        let add = |number: u64, &digit: &u8| {
            digit.is_ascii_digit().then(|| number * 10 + u64::from(digit - b'0'))
        };
        if let Some(number) = text.iter().try_fold(0, add).filter(|_| base == 10 || text[0] != b'0')
        {
            return (number, None);
        }
    }
    unsigned_in_any_base(text, base, bits)
}

fn unsigned_in_any_base(text: &[u8], base: i64, bits: i64) -> Parsed<u64> {
    let (radix, digits) = match (base, text) {
        (_, []) => return (0, Some(Fault::Syntax)),
        (2..=36, _) => (base as u32, text),
        (0, [b'0', b'b' | b'B', _, ..]) => (2, &text[2..]),
        (0, [b'0', b'o' | b'O', _, ..]) => (8, &text[2..]),
        (0, [b'0', b'x' | b'X', _, ..]) => (16, &text[2..]),
        (0, [b'0', ..]) => (8, text),
        (0, _) => (10, text),
        _ => return (0, Some(Fault::Base(base))),
    };
    let limit = match bits {
        0 => u64::MAX,
        1..=64 => u64::MAX >> (64 - bits),
        _ => return (0, Some(Fault::Bits(bits))),
    };
    let mut number = 0;
    for &byte in digits.iter().filter(|&&byte| byte != b'_' || base != 0) {
        let Some(digit) = char::from(byte).to_digit(radix) else { return (0, Some(Fault::Syntax)) };
        number = number * u128::from(radix) + u128::from(digit);
        if number > limit.into() {
            return (limit, Some(Fault::Range));
        }
    }
    match underscores_separate_digits(digits, radix, digits.len() < text.len()) {
        true => (number as u64, None),
        false => (0, Some(Fault::Syntax)),
    }
}

fn underscores_separate_digits(text: &[u8], radix: u32, follows_prefix: bool) -> bool {
    let is_digit = |index: usize| text.get(index).is_some_and(|&it| char::from(it).is_digit(radix));
    memchr::memchr_iter(b'_', text)
        .all(|index| index.checked_sub(1).map_or(follows_prefix, is_digit) && is_digit(index + 1))
}

pub fn float(text: &[u8], bits: i64) -> Parsed<f64> {
    let (is_negative, body) = split_sign(text);
    let magnitude = match body {
        [b'+' | b'-', ..] => None,
        [b'n' | b'N', ..] if body.len() < text.len() => None,
        [b'0', b'x' | b'X', rest @ ..] => {
            without_underscores(rest, 16).and_then(|rest| hexadecimal(&rest, bits))
        }
        _ => decimal(body, bits).or_else(|| decimal(&without_underscores(body, 10)?, bits)),
    };
    let Some(magnitude) = magnitude else { return (0.0, Some(Fault::Syntax)) };
    let overflows = magnitude.is_infinite() && !body[0].is_ascii_alphabetic();
    (if is_negative { -magnitude } else { magnitude }, overflows.then_some(Fault::Range))
}

fn without_underscores(text: &[u8], radix: u32) -> Option<Vec<u8>> {
    let digits = text.iter().copied().filter(|&byte| byte != b'_');
    underscores_separate_digits(text, radix, radix == 16).then(|| digits.collect())
}

fn decimal(text: &[u8], bits: i64) -> Option<f64> {
    let text = str::from_utf8(text).ok()?;
    if bits == 32 { text.parse::<f32>().ok().map(f64::from) } else { text.parse().ok() }
}

/// Reads what follows `0x`, such as `1.8p3`.
fn hexadecimal(text: &[u8], bits: i64) -> Option<f64> {
    let (digits, exponent) = str::from_utf8(text).ok()?.split_once(['p', 'P'])?;
    let (whole, fraction) = digits.split_once('.').unwrap_or((digits, ""));
    let (exponent, fault) = signed(exponent.as_bytes(), 10, 32);
    if whole.len() + fraction.len() == 0 || fault == Some(Fault::Syntax) {
        return None;
    }
    let (mut mantissa, mut exponent) = (0u128, exponent - 4 * fraction.len() as i64);
    for digit in whole.chars().chain(fraction.chars()) {
        let digit = u128::from(digit.to_digit(16)?);
        if mantissa >> 100 == 0 {
            mantissa = mantissa << 4 | digit;
        } else {
            // Digits this far down matter only for breaking a tie.
            (mantissa, exponent) = (mantissa | digit.min(1), exponent + 4);
        }
    }
    let (precision, least_exponent) = if bits == 32 { (24, -149) } else { (53, -1074) };
    let excess = i64::from(128 - mantissa.leading_zeros()) - precision;
    if let dropped @ 1.. = excess.max(least_exponent - exponent) {
        mantissa = shift_rounding_to_even(mantissa, dropped.min(127) as u32);
        exponent += dropped;
    }
    let number = libm::scalbn(mantissa as f64, exponent.min(9999) as i32);
    Some(if bits == 32 { f64::from(number as f32) } else { number })
}

pub fn complex(text: &[u8], bits: i64) -> Parsed<Complex<f64>> {
    let text = text.strip_prefix(b"(").and_then(|it| it.strip_suffix(b")")).unwrap_or(text);
    let (real, imaginary): (&[u8], &[u8]) = match text.strip_suffix(b"i") {
        None => (text, b"0"),
        Some(parts) => {
            let starts_part =
                |&at: &usize| b"+-".contains(&parts[at]) && !b"eEpP".contains(&parts[at - 1]);
            match (1..parts.len()).find(starts_part).map(|at| parts.split_at(at)) {
                Some((real, imaginary)) => {
                    (real, imaginary.strip_prefix(b"+").unwrap_or(imaginary))
                }
                None => (b"0", parts),
            }
        }
    };
    match (float(real, bits), float(imaginary, bits)) {
        ((_, Some(Fault::Syntax)), _) | (_, (_, Some(Fault::Syntax))) => {
            (Complex::default(), Some(Fault::Syntax))
        }
        (real, imaginary) => (Complex::new(real.0, imaginary.0), real.1.or(imaginary.1)),
    }
}
