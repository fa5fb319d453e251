//! Arbitrary-precision rationals, and their exact or correctly rounded conversions to and from floats.

use num_bigint::BigInt;
use num_traits::float::FloatCore;
use num_traits::{One, Signed, ToPrimitive, Zero};

pub type BigRational = num_rational::Ratio<BigInt>;

/// The exact value of `float`, or `None` if it is infinite or NaN.
pub fn from_float(float: impl FloatCore) -> Option<BigRational> {
    let (mantissa, exponent, sign) = float.is_finite().then(|| float.integer_decode())?;
    Some(scale_by_power_of_two(BigInt::from(mantissa) * sign, exponent.into()))
}

/// The nearest `f64`, ties to even; an infinity on overflow.
pub fn round_to_f64(value: &BigRational) -> f64 {
    round_to_format(value, f64::MANTISSA_DIGITS, f64::MIN_EXP)
}

/// The nearest `f32`, ties to even; an infinity on overflow.
pub fn round_to_f32(value: &BigRational) -> f32 {
    round_to_format(value, f32::MANTISSA_DIGITS, f32::MIN_EXP) as f32
}

/// Rounds, ties to even, to `precision` bits, of which the lowest is at least 2^`min_exponent`.
pub fn round_to_precision(value: &BigRational, precision: i64, min_exponent: i64) -> BigRational {
    let (mantissa, exponent) = round_magnitude(value, precision, min_exponent);
    scale_by_power_of_two(if value.is_negative() { -mantissa } else { mantissa }, exponent)
}

/// `mantissa` × 2^`exponent`, in lowest terms.
pub fn scale_by_power_of_two(mantissa: BigInt, exponent: i64) -> BigRational {
    let Some(zero_count) = mantissa.trailing_zeros() else { return BigRational::zero() };
    let (odd, exponent) = (mantissa >> zero_count, exponent + zero_count as i64);
    BigRational::new_raw(odd << exponent.max(0), BigInt::one() << (-exponent).max(0))
}

fn round_to_format(value: &BigRational, precision: u32, min_normal_exponent: i32) -> f64 {
    let precision = i64::from(precision);
    let (mantissa, exponent) =
        round_magnitude(value, precision, i64::from(min_normal_exponent) - precision);
    let mantissa = mantissa.to_f64().expect("the mantissa has at most 54 bits");
    // Each half of the exponent is in the range of normal floats, so both products are exact.
    let get_power = |exponent: i64| f64::from_bits(((1023 + exponent.min(1023)) as u64) << 52);
    let magnitude = mantissa * get_power(exponent / 2) * get_power(exponent - exponent / 2);
    if value.is_negative() { -magnitude } else { magnitude }
}

/// The mantissa and the binary exponent of the rounded absolute value.
fn round_magnitude(value: &BigRational, precision: i64, min_exponent: i64) -> (BigInt, i64) {
    let scale = |exponent: i64| {
        (value.numer().abs() << (-exponent).max(0), value.denom() << exponent.max(0))
    };
    let estimate = value.numer().bits() as i64 - value.denom().bits() as i64;
    let (numerator, denominator) = scale(estimate);
    let exponent = (estimate + i64::from(numerator >= denominator) - precision).max(min_exponent);
    let (numerator, denominator) = scale(exponent);
    let mut mantissa = &numerator / &denominator;
    let twice_remainder: BigInt = (numerator - &mantissa * &denominator) << 1;
    if twice_remainder > denominator || (twice_remainder == denominator && mantissa.bit(0)) {
        mantissa += 1;
    }
    (mantissa, exponent)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn rounding_agrees_with_the_standard_parser() {
        let mantissas =
            [1, -1, 7, 16777217, 9007199254740993, 24703282292062327, 17976931348623159_i64];
        for mantissa in mantissas {
            for exponent in (-345..330).chain([-5000, 5000]) {
                let exact =
                    BigRational::from(BigInt::from(10)).pow(exponent) * BigInt::from(mantissa);
                let text = format!("{mantissa}e{exponent}");
                let expected: (f64, f32) = (text.parse().unwrap(), text.parse().unwrap());
                assert_eq!(round_to_f64(&exact).to_bits(), expected.0.to_bits(), "{text}");
                assert_eq!(round_to_f32(&exact).to_bits(), expected.1.to_bits(), "{text}");
            }
        }
    }

    #[test]
    fn finite_floats_convert_exactly() {
        for float in [0.0, 0.1, -2.5, 5e-324, f64::MIN_POSITIVE, f64::MAX] {
            assert_eq!(round_to_f64(&from_float(float).unwrap()), float);
        }
        assert_eq!(from_float(-0.75), Some(BigRational::new((-3).into(), 4.into())));
        assert_eq!(from_float(f64::NAN), None);
        assert_eq!(from_float(f32::INFINITY), None);
    }
}
