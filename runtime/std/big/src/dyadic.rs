//! The numbers behind `big.Float`: an integer times a power of two.

use std::cmp::Ordering;

use gopr_rational::BigRational;
use num_bigint::BigInt;
use num_integer::Integer;
use num_traits::{Signed, Zero};

use crate::number::fraction;
use crate::text::with_point;

#[derive(Clone, Default)]
pub struct Dyadic {
    pub mantissa: BigInt,
    pub exponent: i64,
}

impl Dyadic {
    pub fn whole(mantissa: BigInt) -> Dyadic {
        Dyadic { mantissa, exponent: 0 }
    }

    /// The nearest number of `precision` bits, and on which side of this one it lies.
    pub fn rounded(&self, precision: u64) -> (Dyadic, Ordering) {
        let dropped = self.mantissa.bits().saturating_sub(precision);
        let zeros = self.mantissa.trailing_zeros().unwrap_or(0);
        let floor = &self.mantissa >> dropped;
        let is_exact = dropped <= zeros;
        let goes_up =
            !is_exact && self.mantissa.bit(dropped - 1) && (zeros < dropped - 1 || floor.is_odd());
        let side = if is_exact { Ordering::Equal } else { goes_up.cmp(&!goes_up) };
        let exponent = if self.mantissa.is_zero() { 0 } else { self.exponent + dropped as i64 };
        (Dyadic { mantissa: floor + u8::from(goes_up), exponent }, side)
    }

    pub fn negated(&self) -> Dyadic {
        Dyadic { mantissa: -&self.mantissa, exponent: self.exponent }
    }

    pub fn sum(&self, other: &Dyadic) -> Dyadic {
        let exponent = self.exponent.min(other.exponent);
        let aligned = |number: &Dyadic| &number.mantissa << (number.exponent - exponent);
        Dyadic { mantissa: aligned(self) + aligned(other), exponent }
    }

    pub fn product(&self, other: &Dyadic) -> Dyadic {
        let exponent = self.exponent + other.exponent;
        Dyadic { mantissa: &self.mantissa * &other.mantissa, exponent }
    }

    /// A result that was cut off, with one more bit that says whether anything was lost.
    fn inexact(truncated: BigInt, exponent: i64, has_lost: bool) -> Dyadic {
        let sticky = truncated.signum() * u8::from(has_lost);
        Dyadic { mantissa: truncated * 2 + sticky, exponent: exponent - 1 }
    }

    /// Exact enough to be rounded to `precision` bits. `other` is not zero.
    pub fn quotient(&self, other: &Dyadic, precision: u64) -> Dyadic {
        let shift = (precision + 2 + other.mantissa.bits()).saturating_sub(self.mantissa.bits());
        let (quotient, remainder) = (&self.mantissa << shift).div_rem(&other.mantissa);
        Dyadic::inexact(
            quotient,
            self.exponent - other.exponent - shift as i64,
            !remainder.is_zero(),
        )
    }

    /// Exact enough to be rounded to `precision` bits. It is not negative.
    pub fn root(&self, precision: u64) -> Dyadic {
        let shift = 2 * (precision as i64 + 2) + (self.exponent & 1);
        let square = &self.mantissa << shift;
        let root = square.sqrt();
        let has_lost = &root * &root != square;
        Dyadic::inexact(root, (self.exponent - shift) / 2, has_lost)
    }

    pub fn of_fraction(number: &BigRational, precision: u64) -> Dyadic {
        let [above, below] = [number.numer(), number.denom()].map(|it| Dyadic::whole(it.clone()));
        above.quotient(&below, precision)
    }

    pub fn to_fraction(&self) -> BigRational {
        fraction(&self.mantissa << self.exponent.max(0), BigInt::from(1) << (-self.exponent).max(0))
    }

    /// The magnitude times `10^decimals`, rounded to the nearest integer and at a half to even.
    fn scaled(&self, decimals: i64) -> BigInt {
        let unit = |tens: i64, twos: i64| BigInt::from(10).pow(tens.max(0) as u32) << twos.max(0);
        let below = unit(-decimals, -self.exponent);
        let (whole, rest) = (self.mantissa.abs() * unit(decimals, self.exponent)).div_rem(&below);
        let goes_up = rest * 2 + u8::from(whole.is_odd()) > below;
        whole + u8::from(goes_up)
    }

    /// The first `count` digits, and the power of ten of the first.
    fn digits(&self, count: i64) -> (String, i64) {
        if self.mantissa.is_zero() {
            return ("0".repeat(count as usize), 0);
        }
        let twos = self.mantissa.bits() as i64 - 1 + self.exponent;
        let mut power = (twos as f64 * std::f64::consts::LOG10_2).floor() as i64;
        loop {
            match self.scaled(count - 1 - power).to_string() {
                digits if digits.len() as i64 > count => power += 1,
                digits => return (digits, power),
            }
        }
    }

    /// The fewest digits that read back as this number at this precision.
    fn shortest_digits(&self, precision: u64) -> (String, i64) {
        let reads_back = |count: i64| {
            let (digits, power) = self.digits(count);
            let text = format!("{digits}e{}", power + 1 - count);
            let read = crate::text::parse_fraction(text.as_bytes()).unwrap_or_default();
            let mantissa = -self.mantissa.abs();
            let read = Dyadic::of_fraction(&read, precision).rounded(precision).0;
            read.sum(&Dyadic { mantissa, exponent: self.exponent }).mantissa.is_zero()
        };
        let most = precision as i64 / 3 + 2;
        self.digits(gopr_std_base::sort::Search(most, |count| reads_back(count + 1)) + 1)
    }

    /// The magnitude as `strconv` writes the formats `e`, `f` and `g`.
    pub fn text(&self, format: u8, wanted: i64, precision: u64) -> String {
        let (digits, power) = match (format, wanted) {
            (_, ..0) => self.shortest_digits(precision),
            (b'f', _) => {
                return with_point(false, &self.scaled(wanted).to_string(), wanted as usize);
            }
            (b'e', _) => self.digits(wanted + 1),
            _ => self.digits(wanted.max(1)),
        };
        let needed = if format == b'e' { digits.len() } else { digits.trim_end_matches('0').len() };
        let digits = &digits[..needed.max(1)];
        let plain_powers = -4..if wanted < 0 { 6 } else { wanted.max(1) };
        if format == b'e' || format == b'g' && !plain_powers.contains(&power) {
            return format!("{}e{power:+03}", with_point(false, digits, digits.len() - 1));
        }
        let decimals = digits.len() as i64 - 1 - power;
        let digits = digits.to_owned() + &"0".repeat((-decimals).max(0) as usize);
        with_point(false, &digits, decimals.max(0) as usize)
    }
}
