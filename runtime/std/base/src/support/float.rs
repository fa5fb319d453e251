//! Floating-point numbers as text, in the formats of `strconv.FormatFloat`.

use std::io::Write;

use super::integer::{Decimal, insert_repeated, write_digits};

/// No `f64` has more digits than this, before or after its point.
const MOST_DIGITS: usize = 1100;

/// A number, and whether it is to be read as a `float32`.
#[derive(Clone, Copy)]
pub struct Float {
    pub value: f64,
    pub is_narrow: bool,
}

impl Float {
    #[inline]
    pub fn new(value: f64, bits: usize) -> Float {
        let is_narrow = bits == 32;
        Float { value: if is_narrow { f64::from(value as f32) } else { value }, is_narrow }
    }

    /// Without a precision, it writes the fewest digits that read back as this number.
    pub fn write(self, out: &mut Vec<u8>, format: u8, precision: Option<usize>) {
        if !self.value.is_finite() {
            let infinity = if self.value > 0.0 { "+Inf" } else { "-Inf" };
            return out.extend(if self.value.is_nan() { "NaN" } else { infinity }.bytes());
        }
        if !matches!(format, b'b' | b'e' | b'E' | b'f' | b'g' | b'G' | b'x' | b'X') {
            return out.extend([b'%', format]);
        }
        if self.value.is_sign_negative() {
            out.push(b'-');
        }
        let (start, magnitude) = (out.len(), Float { value: self.value.abs(), ..self });
        match (format.to_ascii_lowercase(), precision) {
            (b'b', _) => {
                let (mantissa, exponent) = magnitude.parts();
                write_digits(out, mantissa.into(), 10);
                write_exponent(out, b'p', exponent, 1);
            }
            (b'x', _) => magnitude.write_hexadecimal(out, precision),
            (b'f', Some(decimals)) => magnitude.write_fixed(out, decimals),
            (format, _) => magnitude.write_significant(out, format, precision),
        }
        if format.is_ascii_uppercase() {
            out[start..].make_ascii_uppercase();
        }
    }

    /// The integer mantissa and the power of two that it is multiplied by.
    fn parts(self) -> (u64, i32) {
        let (bits, width, bias) = match self.is_narrow {
            true => (u64::from((self.value as f32).to_bits()), 23, 150),
            false => (self.value.to_bits(), 52, 1075),
        };
        let (fraction, exponent) = (bits & ((1 << width) - 1), (bits >> width) as i32);
        (fraction | u64::from(exponent != 0) << width, exponent.max(1) - bias)
    }

    fn write_fixed(self, out: &mut Vec<u8>, decimals: usize) {
        let Some(scaled) = self.scaled(decimals) else {
            let exact = decimals.min(MOST_DIGITS);
            let _ = write!(out, "{:.exact$}", self.value);
            return out.resize(out.len() + decimals - exact, b'0');
        };
        let digits = Decimal::unsigned(scaled);
        let (whole, fraction) = digits.split_at(digits.len().saturating_sub(decimals));
        out.extend_from_slice(if whole.is_empty() { b"0" } else { whole });
        if decimals > 0 {
            out.push(b'.');
            out.resize(out.len() + decimals - fraction.len(), b'0');
            out.extend_from_slice(fraction);
        }
    }

    /// The number times `10^decimals`, exactly rounded, if machine integers can compute it.
    fn scaled(self, decimals: usize) -> Option<u64> {
        if self.value == 0.0 {
            return Some(0);
        }
        let (mantissa, exponent) = self.parts();
        let product = u128::from(mantissa) * u128::from(10u64.checked_pow(decimals as u32)?);
        let shift = u32::try_from(-exponent).ok().filter(|shift| (1..128).contains(shift))?;
        u64::try_from(shift_rounding_to_even(product, shift)).ok()
    }

    /// The formats `e` and `g`, and `f` with the fewest digits.
    fn write_significant(self, out: &mut Vec<u8>, format: u8, precision: Option<usize>) {
        let start = out.len();
        let wanted = precision.map(|count| if format == b'e' { count + 1 } else { count.max(1) });
        match wanted {
            Some(count) => drop(write!(out, "{:.*e}", count.min(MOST_DIGITS) - 1, self.value)),
            None if self.is_narrow => {
                out.extend(ryu::Buffer::new().format_finite(self.value as f32).bytes());
            }
            None => out.extend(ryu::Buffer::new().format_finite(self.value).bytes()),
        }
        // Within these bounds `ryu` has written it in full, with `.0` after a whole number.
        let plain = 1e-4..if format == b'f' { 1e12 } else { 1e6 };
        if wanted.is_none() && format != b'e' && plain.contains(&self.value) {
            return out.truncate(out.strip_suffix(b".0").unwrap_or(out).len());
        }
        let exponent = keep_significant_digits(out, start);
        let is_scientific = match format {
            b'g' => exponent < -4 || exponent >= wanted.map_or(6, |count| count as i32),
            _ => format == b'e',
        };
        if let (b'e', Some(count)) = (format, wanted) {
            out.resize(start + count, b'0');
        }
        let whole = if is_scientific { 1 } else { exponent.max(0) as usize + 1 };
        if !is_scientific && exponent < 0 {
            insert_repeated(out, start, b'0', exponent.unsigned_abs() as usize);
        }
        if out.len() > start + whole {
            out.insert(start + whole, b'.');
        } else {
            out.resize(start + whole, b'0');
        }
        if is_scientific {
            write_exponent(out, b'e', exponent, 2);
        }
    }

    fn write_hexadecimal(self, out: &mut Vec<u8>, precision: Option<usize>) {
        const POINT: u32 = 60;
        let (mut mantissa, mut exponent) = self.parts();
        if mantissa == 0 {
            exponent = 0;
        } else {
            exponent += mantissa.ilog2() as i32;
            mantissa <<= POINT - mantissa.ilog2();
        }
        if let Some(digits @ ..15) = precision {
            let dropped = POINT - 4 * digits as u32;
            mantissa = (shift_rounding_to_even(mantissa.into(), dropped) as u64) << dropped;
            if mantissa >> POINT > 1 {
                (mantissa, exponent) = (mantissa >> 1, exponent + 1);
            }
        }
        let start = out.len();
        let _ = write!(out, "0x{}.{:015x}", mantissa >> POINT, mantissa & ((1 << POINT) - 1));
        let needed = 15usize.saturating_sub(mantissa.trailing_zeros() as usize / 4);
        let digits = precision.unwrap_or(needed);
        out.resize(start + "0x1".len() + usize::from(digits > 0) + digits, b'0');
        write_exponent(out, b'p', exponent, 2);
    }
}

/// Divides by `2^shift`, where `shift` is from 1 to 127.
pub fn shift_rounding_to_even(number: u128, shift: u32) -> u128 {
    let (quotient, remainder) = (number >> shift, number & ((1 << shift) - 1));
    quotient + u128::from(remainder + (quotient & 1) > 1 << (shift - 1))
}

/// Reduces the number written at `start` to its digits, without zeros at either end, and returns
/// the power of ten of the first.
fn keep_significant_digits(out: &mut Vec<u8>, start: usize) -> i32 {
    let mut exponent = 0;
    if let Some(marker) = out[start..].iter().position(|&byte| byte == b'e') {
        let written = str::from_utf8(&out[start + marker + 1..]);
        exponent = written.ok().and_then(|text| text.parse().ok()).unwrap_or(0);
        out.truncate(start + marker);
    }
    let whole = out[start..].iter().position(|&byte| byte == b'.');
    let whole = whole.inspect(|point| _ = out.remove(start + point)).unwrap_or(out.len() - start);
    let Some(zeros) = out[start..].iter().position(|&byte| byte != b'0') else {
        out.truncate(start + 1);
        return 0;
    };
    out.drain(start..start + zeros);
    while out.pop_if(|digit| *digit == b'0').is_some() {}
    exponent + whole as i32 - zeros as i32 - 1
}

fn write_exponent(out: &mut Vec<u8>, marker: u8, exponent: i32, least_digits: usize) {
    let digits = Decimal::unsigned(exponent.unsigned_abs().into());
    out.extend([marker, if exponent < 0 { b'-' } else { b'+' }]);
    out.resize(out.len() + least_digits.saturating_sub(digits.len()), b'0');
    out.extend_from_slice(&digits);
}
