//! Integers as text.

const PAIRS: [[u8; 2]; 100] = {
    let (mut pairs, mut number) = ([[0; 2]; 100], 0);
    while number < 100 {
        pairs[number] = [b'0' + number as u8 / 10, b'0' + number as u8 % 10];
        number += 1;
    }
    pairs
};

/// The decimal digits of a number, on the stack.
pub struct Decimal {
    bytes: [u8; 24],
    start: usize,
}

impl Decimal {
    #[inline]
    pub fn unsigned(mut number: u64) -> Decimal {
        let (mut bytes, mut start) = ([0; 24], 24);
        loop {
            let pair = (number % 100) as usize;
            number /= 100;
            start -= 2;
            bytes[start..start + 2].copy_from_slice(&PAIRS[pair]);
            if number == 0 {
                return Decimal { bytes, start: start + usize::from(pair < 10) };
            }
        }
    }

    #[inline]
    pub fn signed(number: i64) -> Decimal {
        let mut decimal = Decimal::unsigned(number.unsigned_abs());
        if number < 0 {
            decimal.start -= 1;
            decimal.bytes[decimal.start] = b'-';
        }
        decimal
    }
}

impl std::ops::Deref for Decimal {
    type Target = [u8];

    #[inline]
    fn deref(&self) -> &[u8] {
        &self.bytes[self.start..]
    }
}

/// Writes the number in a base from 2 to 36, with lower-case letters.
#[inline]
pub fn write_digits(out: &mut Vec<u8>, number: u128, base: u32) {
    match u64::try_from(number) {
        Ok(number) if base == 10 => out.extend_from_slice(&Decimal::unsigned(number)),
        _ => write_any_base(out, number, base),
    }
}

fn write_any_base(out: &mut Vec<u8>, mut number: u128, base: u32) {
    let start = out.len();
    loop {
        let (quotient, digit) = match base.is_power_of_two() {
            true => (number >> base.ilog2(), number as u32 & (base - 1)),
            false => (number / u128::from(base), (number % u128::from(base)) as u32),
        };
        out.push(b"0123456789abcdefghijklmnopqrstuvwxyz"[digit as usize]);
        number = quotient;
        if number == 0 {
            return out[start..].reverse();
        }
    }
}

/// Writes two hexadecimal digits.
#[inline]
pub fn write_hex_byte(out: &mut Vec<u8>, byte: u8) {
    out.extend(to_hex_digits(byte));
}

#[inline]
pub fn to_hex_digits(byte: u8) -> [u8; 2] {
    [byte >> 4, byte & 15].map(|digit| b"0123456789abcdef"[usize::from(digit)])
}

/// Inserts `count` copies of a byte at `position`.
#[inline]
pub fn insert_repeated(out: &mut Vec<u8>, position: usize, byte: u8, count: usize) {
    if count > 0 {
        let end = out.len();
        out.resize(end + count, byte);
        out.copy_within(position..end, position + count);
        out[position..position + count].fill(byte);
    }
}
