//! Exact arithmetic on constants. It knows values and basic types, and nothing of the program.

use std::cmp::Ordering;
use std::rc::Rc;

use gopr_rational::{BigRational, round_to_f64, round_to_precision, scale_by_power_of_two};
use gopr_syntax::ast::Number;
use gopr_tree::{Basic, BinaryOp, Constant, UnaryOp};
use num_bigint::BigInt;
use num_traits::{Signed, ToPrimitive, Zero};

/// A number is less than 2 to this power. A fraction too long for it is rounded.
pub const MAX_BITS: u64 = 1 << 16;
pub const MAX_STRING_BYTES: usize = 1 << 26;
/// The constant strings of at least [`LONG_STRING_BYTES`] take this much in all.
pub const MAX_LONG_STRINGS_BYTES: usize = 1 << 28;
pub const LONG_STRING_BYTES: usize = 1 << 20;
/// What Go keeps of a fraction that it cannot hold exactly.
const INEXACT_PRECISION: i64 = 512;

/// Why a type cannot hold a constant.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Misfit {
    OutOfRange,
    Fraction,
    Imaginary,
    OtherKind,
}

/// The result would be past the limits above.
#[derive(Debug)]
pub struct TooLarge;

pub fn float(value: BigRational) -> Constant {
    Constant::Float(Rc::new(value))
}

pub fn complex(real: BigRational, imaginary: BigRational) -> Constant {
    Constant::Complex(Rc::new((real, imaginary)))
}

/// The real and imaginary parts of any number.
pub fn parts(value: &Constant) -> Result<(BigRational, BigRational), Misfit> {
    match value {
        Constant::Complex(parts) => Ok((**parts).clone()),
        _ => Ok((to_real(value)?, BigRational::zero())),
    }
}

pub fn to_real(value: &Constant) -> Result<BigRational, Misfit> {
    match value {
        Constant::Int(int) => Ok(int.clone().into()),
        Constant::Float(real) => Ok((**real).clone()),
        Constant::Complex(parts) if parts.1.is_zero() => Ok(parts.0.clone()),
        Constant::Complex(_) => Err(Misfit::Imaginary),
        Constant::Bool(_) | Constant::Str(_) => Err(Misfit::OtherKind),
    }
}

pub fn to_int(value: &Constant) -> Result<BigInt, Misfit> {
    if let Constant::Int(int) = value {
        return Ok(int.clone());
    }
    let real = to_real(value)?;
    if real.is_integer() { Ok(real.to_integer()) } else { Err(Misfit::Fraction) }
}

pub fn is_zero(value: &Constant) -> bool {
    to_real(value).is_ok_and(|real| real.is_zero())
}

/// The least and the greatest value of a typed integer.
pub fn integer_range(basic: Basic) -> Option<(i128, u128)> {
    let unused_bits = 128 - basic.integer_bits()?;
    Some(match basic.is_unsigned() {
        true => (0, u128::MAX >> unused_bits),
        false => (i128::MIN >> unused_bits, i128::MAX as u128 >> unused_bits),
    })
}

/// The constant as a value of the type, rounded if that is a float.
pub fn represent(value: &Constant, basic: Basic) -> Result<Constant, Misfit> {
    if basic.is_integer() {
        let int = to_int(value)?;
        let fits = integer_range(basic).is_none_or(|(least, greatest)| match int.is_negative() {
            true => int.to_i128().is_some_and(|int| int >= least),
            false => int.to_u128().is_some_and(|int| int <= greatest),
        });
        return if fits { Ok(Constant::Int(int)) } else { Err(Misfit::OutOfRange) };
    }
    match value {
        _ if basic.is_float() => Ok(float(fit_float(to_real(value)?, basic)?)),
        _ if basic.is_complex() => {
            let (real, imaginary) = parts(value)?;
            Ok(complex(fit_float(real, basic)?, fit_float(imaginary, basic)?))
        }
        Constant::Bool(_) if basic.is_bool() => Ok(value.clone()),
        Constant::Str(_) if basic.is_string() => Ok(value.clone()),
        _ => Err(Misfit::OtherKind),
    }
}

fn fit_float(value: BigRational, basic: Basic) -> Result<BigRational, Misfit> {
    let (precision, least_exponent, greatest_exponent) = match basic {
        Basic::Float32 | Basic::Complex64 => (f32::MANTISSA_DIGITS, f32::MIN_EXP, f32::MAX_EXP),
        Basic::Float64 | Basic::Complex128 => (f64::MANTISSA_DIGITS, f64::MIN_EXP, f64::MAX_EXP),
        _ => return Ok(value),
    };
    let precision = i64::from(precision);
    let rounded = round_to_precision(&value, precision, i64::from(least_exponent) - precision);
    let overflows = rounded.is_integer() && rounded.numer().bits() > greatest_exponent as u64;
    if overflows { Err(Misfit::OutOfRange) } else { Ok(rounded) }
}

fn limited_int(value: BigInt) -> Result<Constant, TooLarge> {
    if value.bits() > MAX_BITS { Err(TooLarge) } else { Ok(Constant::Int(value)) }
}

fn limited_real(value: BigRational) -> Result<BigRational, TooLarge> {
    if value.numer().bits().max(value.denom().bits()) <= MAX_BITS {
        return Ok(value);
    }
    let rounded = round_to_precision(&value, INEXACT_PRECISION, 1 - MAX_BITS as i64);
    if rounded.numer().bits() > MAX_BITS { Err(TooLarge) } else { Ok(rounded) }
}

/// The value of a literal's digits, whatever its suffix.
pub fn parse(number: &Number) -> Result<Constant, TooLarge> {
    let digits = |text: &str| match text.len() as u64 > MAX_BITS {
        true => Err(TooLarge),
        false => Ok(BigInt::parse_bytes(text.as_bytes(), number.radix).unwrap_or_default()),
    };
    if !number.is_float {
        return limited_int(digits(&number.digits)?);
    }
    let is_hex = number.radix == 16;
    let split = number.digits.split_once(if is_hex { 'p' } else { 'e' });
    let (mantissa, exponent) = split.unwrap_or((&number.digits, "0"));
    let (whole, fraction) = mantissa.split_once('.').unwrap_or((mantissa, ""));
    let mantissa = digits(&[whole, fraction].concat())?;
    let endless = if exponent.starts_with('-') { i32::MIN } else { i32::MAX };
    let exponent = i64::from(exponent.parse().unwrap_or(endless))
        - fraction.len() as i64 * if is_hex { 4 } else { 1 };
    let exact = match exponent {
        _ if mantissa.is_zero() || -exponent > (MAX_BITS + mantissa.bits()) as i64 => {
            BigRational::zero()
        }
        _ if exponent > MAX_BITS as i64 => return Err(TooLarge),
        _ if is_hex => scale_by_power_of_two(mantissa, exponent),
        0.. => (mantissa * BigInt::from(10).pow(exponent as u32)).into(),
        _ => BigRational::new(mantissa, BigInt::from(10).pow(-exponent as u32)),
    };
    limited_real(exact).map(float)
}

/// The operator must be defined on `basic`, the operand's type.
pub fn unary(op: UnaryOp, value: &Constant, basic: Basic) -> Constant {
    match (value, integer_range(basic)) {
        (Constant::Int(int), _) if op == UnaryOp::Neg => Constant::Int(-int),
        (Constant::Int(int), Some((0, all_ones))) => Constant::Int(all_ones - int),
        (Constant::Int(int), _) => Constant::Int(!int),
        (Constant::Float(real), _) => float(-&**real),
        (Constant::Complex(parts), _) => complex(-&parts.0, -&parts.1),
        (Constant::Bool(truth), _) => Constant::Bool(!truth),
        (Constant::Str(_), _) => unreachable!("strings have no unary operators"),
    }
}

pub fn shift(op: BinaryOp, value: BigInt, count: u64) -> Result<Constant, TooLarge> {
    match op {
        BinaryOp::Shr => Ok(Constant::Int(value >> count.min(MAX_BITS))),
        _ => limited_int(value << count.min(MAX_BITS)),
    }
}

/// The operands must be of one kind, for which the operator is defined; a divisor is not zero.
pub fn binary(op: BinaryOp, left: &Constant, right: &Constant) -> Result<Constant, TooLarge> {
    use BinaryOp::*;
    use Constant::*;
    match (left, right) {
        (Bool(left), Bool(right)) if op == LogicalAnd => Ok(Bool(*left && *right)),
        (Bool(left), Bool(right)) => Ok(Bool(*left || *right)),
        (Str(left), Str(right)) if left.len() + right.len() > MAX_STRING_BYTES => Err(TooLarge),
        (Str(left), Str(right)) => Ok(Str([&**left, &**right].concat().into())),
        (Int(left), Int(right)) => limited_int(match op {
            Add => left + right,
            Sub => left - right,
            Mul => left * right,
            Quo => left / right,
            Rem => left % right,
            And => left & right,
            Or => left | right,
            Xor => left ^ right,
            _ => left & !right,
        }),
        (Float(left), Float(right)) => {
            let (left, right) = (&**left, &**right);
            let exact = match op {
                Add => left + right,
                Sub => left - right,
                Mul => left * right,
                _ => left / right,
            };
            limited_real(exact).map(float)
        }
        (Complex(left), Complex(right)) => {
            let ((a, b), (c, d)) = (&**left, &**right);
            let (real, imaginary) = match op {
                Add => (a + c, b + d),
                Sub => (a - c, b - d),
                Mul => (a * c - b * d, a * d + b * c),
                _ => {
                    let norm = c * c + d * d;
                    ((a * c + b * d) / &norm, (b * c - a * d) / norm)
                }
            };
            Ok(complex(limited_real(real)?, limited_real(imaginary)?))
        }
        _ => unreachable!("the operands have been given one type"),
    }
}

/// The operands must be of one kind, for which the comparison is defined.
pub fn compare(op: BinaryOp, left: &Constant, right: &Constant) -> bool {
    let order = match (left, right) {
        (Constant::Int(left), Constant::Int(right)) => left.cmp(right),
        (Constant::Float(left), Constant::Float(right)) => {
            (&**left - &**right).numer().cmp(&BigInt::ZERO)
        }
        (Constant::Str(left), Constant::Str(right)) => left.cmp(right),
        _ if left == right => Ordering::Equal,
        _ => Ordering::Less,
    };
    match op {
        BinaryOp::Eq => order.is_eq(),
        BinaryOp::Ne => order.is_ne(),
        BinaryOp::Lt => order.is_lt(),
        BinaryOp::Le => order.is_le(),
        BinaryOp::Gt => order.is_gt(),
        _ => order.is_ge(),
    }
}

/// The value as a diagnostic shows it: exactly if it is a short integer.
pub fn show(value: &Constant) -> String {
    let approximate = |real: &BigRational| match round_to_f64(real) {
        near if near.is_finite() => format!("{near:?}"),
        _ => format!("of {} bits", real.to_integer().bits()),
    };
    match value {
        Constant::Bool(truth) => truth.to_string(),
        Constant::Int(int) if int.bits() <= 160 => int.to_string(),
        Constant::Int(int) => approximate(&int.clone().into()),
        Constant::Float(real) => approximate(real),
        Constant::Complex(parts) => {
            format!("({} + {}i)", approximate(&parts.0), approximate(&parts.1))
        }
        Constant::Str(bytes) => format!("{:?}", String::from_utf8_lossy(bytes)),
    }
}

#[cfg(test)]
mod tests {
    use gopr_syntax::ast::NumberSuffix;

    use super::*;

    fn literal(digits: &str) -> Result<Constant, TooLarge> {
        parse(&Number {
            digits: digits.into(),
            radix: 10,
            is_float: true,
            suffix: NumberSuffix::None,
        })
    }

    #[test]
    fn floats_round_as_the_standard_library_rounds_them() {
        let hard = [
            "0.1",
            "16777217.0",
            "16777219.0",
            "1.00000005960464477539062500001",
            "9007199254740993.0",
            "1e-45",
            "7e-46",
            "2.4703282292062328e-324",
            "2.4703282292062327e-324",
            "3.4028235e38",
            "3.4028236e38",
            "1.7976931348623158e308",
            "1.7976931348623159e308",
        ];
        for digits in hard {
            let exact = literal(digits).unwrap();
            let single = gopr_rational::from_float(digits.parse::<f32>().unwrap());
            let double = gopr_rational::from_float(digits.parse::<f64>().unwrap());
            assert_eq!(represent(&exact, Basic::Float32).ok(), single.map(float), "{digits}");
            assert_eq!(represent(&exact, Basic::Float64).ok(), double.map(float), "{digits}");
        }
    }

    #[test]
    fn endless_exponents_are_settled_at_once() {
        assert!(literal("1e99999999999999999999").is_err());
        assert!(is_zero(&literal("1e-99999999999999999999").unwrap()));
        assert!(is_zero(&literal("0e999999999").unwrap()));
    }
}
