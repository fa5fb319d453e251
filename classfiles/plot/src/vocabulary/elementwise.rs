//! Constants, and the functions that apply to a number or to each element of a vector.

use crate::Vector;

/// π.
pub const PI: f64 = std::f64::consts::PI;
/// Not a number: a gap in a line.
pub const NaN: f64 = f64::NAN;
/// Infinity; as a limit, an end that follows the data.
pub const Inf: f64 = f64::INFINITY;
/// The distance from 1 to the next float.
pub const EPS: f64 = f64::EPSILON;

/// The sine of an angle in radians.
pub fn sin__0(x: f64) -> f64 {
    x.sin()
}

/// `sin` of each element.
pub fn sin__1(x: Vector) -> Vector {
    x.map(sin__0)
}

/// The cosine of an angle in radians.
pub fn cos__0(x: f64) -> f64 {
    x.cos()
}

/// `cos` of each element.
pub fn cos__1(x: Vector) -> Vector {
    x.map(cos__0)
}

/// The tangent of an angle in radians.
pub fn tan__0(x: f64) -> f64 {
    x.tan()
}

/// `tan` of each element.
pub fn tan__1(x: Vector) -> Vector {
    x.map(tan__0)
}

/// The inverse sine.
pub fn asin__0(x: f64) -> f64 {
    x.asin()
}

/// `asin` of each element.
pub fn asin__1(x: Vector) -> Vector {
    x.map(asin__0)
}

/// The inverse cosine.
pub fn acos__0(x: f64) -> f64 {
    x.acos()
}

/// `acos` of each element.
pub fn acos__1(x: Vector) -> Vector {
    x.map(acos__0)
}

/// The inverse tangent.
pub fn atan__0(x: f64) -> f64 {
    x.atan()
}

/// `atan` of each element.
pub fn atan__1(x: Vector) -> Vector {
    x.map(atan__0)
}

/// The hyperbolic sine.
pub fn sinh__0(x: f64) -> f64 {
    x.sinh()
}

/// `sinh` of each element.
pub fn sinh__1(x: Vector) -> Vector {
    x.map(sinh__0)
}

/// The hyperbolic cosine.
pub fn cosh__0(x: f64) -> f64 {
    x.cosh()
}

/// `cosh` of each element.
pub fn cosh__1(x: Vector) -> Vector {
    x.map(cosh__0)
}

/// The hyperbolic tangent.
pub fn tanh__0(x: f64) -> f64 {
    x.tanh()
}

/// `tanh` of each element.
pub fn tanh__1(x: Vector) -> Vector {
    x.map(tanh__0)
}

/// sin(πx)/(πx), and 1 at 0.
pub fn sinc__0(x: f64) -> f64 {
    if x == 0.0 { 1.0 } else { (PI * x).sin() / (PI * x) }
}

/// `sinc` of each element.
pub fn sinc__1(x: Vector) -> Vector {
    x.map(sinc__0)
}

/// e to the power x.
pub fn exp__0(x: f64) -> f64 {
    x.exp()
}

/// `exp` of each element.
pub fn exp__1(x: Vector) -> Vector {
    x.map(exp__0)
}

/// The natural logarithm; NaN below zero.
pub fn log__0(x: f64) -> f64 {
    x.ln()
}

/// `log` of each element.
pub fn log__1(x: Vector) -> Vector {
    x.map(log__0)
}

/// The logarithm to base 2.
pub fn log2__0(x: f64) -> f64 {
    x.log2()
}

/// `log2` of each element.
pub fn log2__1(x: Vector) -> Vector {
    x.map(log2__0)
}

/// The logarithm to base 10.
pub fn log10__0(x: f64) -> f64 {
    x.log10()
}

/// `log10` of each element.
pub fn log10__1(x: Vector) -> Vector {
    x.map(log10__0)
}

/// The square root; NaN below zero.
pub fn sqrt__0(x: f64) -> f64 {
    x.sqrt()
}

/// `sqrt` of each element.
pub fn sqrt__1(x: Vector) -> Vector {
    x.map(sqrt__0)
}

/// Rounds down.
pub fn floor__0(x: f64) -> f64 {
    x.floor()
}

/// `floor` of each element.
pub fn floor__1(x: Vector) -> Vector {
    x.map(floor__0)
}

/// Rounds up.
pub fn ceil__0(x: f64) -> f64 {
    x.ceil()
}

/// `ceil` of each element.
pub fn ceil__1(x: Vector) -> Vector {
    x.map(ceil__0)
}

/// Rounds to the nearest whole number, halves away from zero.
pub fn round__0(x: f64) -> f64 {
    x.round()
}

/// `round` of each element.
pub fn round__1(x: Vector) -> Vector {
    x.map(round__0)
}

/// Rounds towards zero.
pub fn fix__0(x: f64) -> f64 {
    x.trunc()
}

/// `fix` of each element.
pub fn fix__1(x: Vector) -> Vector {
    x.map(fix__0)
}

/// −1, 0 or 1.
pub fn sign__0(x: f64) -> f64 {
    if x == 0.0 { 0.0 } else { x.signum() }
}

/// `sign` of each element.
pub fn sign__1(x: Vector) -> Vector {
    x.map(sign__0)
}

/// Degrees as radians.
pub fn deg2rad__0(x: f64) -> f64 {
    x.to_radians()
}

/// `deg2rad` of each element.
pub fn deg2rad__1(x: Vector) -> Vector {
    x.map(deg2rad__0)
}

/// Radians as degrees.
pub fn rad2deg__0(x: f64) -> f64 {
    x.to_degrees()
}

/// `rad2deg` of each element.
pub fn rad2deg__1(x: Vector) -> Vector {
    x.map(rad2deg__0)
}

/// The magnitude.
pub fn abs__0(x: f64) -> f64 {
    x.abs()
}

/// `abs` of each element.
pub fn abs__1(x: Vector) -> Vector {
    x.map(abs__0)
}

/// The magnitude of each element of a Fourier transform.
pub fn abs__2(spectrum: &super::Spectrum) -> Vector {
    spectrum.map(f64::hypot)
}

/// The magnitude of an int, as an int.
pub fn abs__3(x: i64) -> i64 {
    x.wrapping_abs()
}

/// `base` to a power.
pub fn pow__0(base: f64, power: f64) -> f64 {
    base.powf(power)
}

/// `pow` of each element with a number.
pub fn pow__1(base: Vector, power: f64) -> Vector {
    base.map(|base| pow__0(base, power))
}

/// `pow` of a number with each element.
pub fn pow__2(base: f64, power: Vector) -> Vector {
    power.map(|power| pow__0(base, power))
}

/// `pow`, element by element.
pub fn pow__3(base: Vector, power: Vector) -> Vector {
    base.zip(power, "pow", pow__0)
}

/// The remainder of x / y with the sign of y; x if y is 0.
pub fn mod__0(x: f64, y: f64) -> f64 {
    let quotient = x / y;
    // As in Octave, a fractional divisor forgives rounding: mod(0.3, 0.1) is 0.
    let is_multiple =
        y.fract() != 0.0 && ((quotient - quotient.round()) / quotient.round()).abs() < EPS;
    match y {
        0.0 => x,
        _ if is_multiple => 0.0,
        _ => x - y * quotient.floor(),
    }
}

/// `mod` of each element with a number.
pub fn mod__1(x: Vector, y: f64) -> Vector {
    x.map(|x| mod__0(x, y))
}

/// `mod` of a number with each element.
pub fn mod__2(x: f64, y: Vector) -> Vector {
    y.map(|y| mod__0(x, y))
}

/// `mod`, element by element.
pub fn mod__3(x: Vector, y: Vector) -> Vector {
    x.zip(y, "mod", mod__0)
}

/// The angle of the point (x, y).
pub fn atan2__0(y: f64, x: f64) -> f64 {
    y.atan2(x)
}

/// `atan2` of each element with a number.
pub fn atan2__1(y: Vector, x: f64) -> Vector {
    y.map(|y| atan2__0(y, x))
}

/// `atan2` of a number with each element.
pub fn atan2__2(y: f64, x: Vector) -> Vector {
    x.map(|x| atan2__0(y, x))
}

/// `atan2`, element by element.
pub fn atan2__3(y: Vector, x: Vector) -> Vector {
    y.zip(x, "atan2", atan2__0)
}

/// The length of (x, y).
pub fn hypot__0(x: f64, y: f64) -> f64 {
    x.hypot(y)
}

/// `hypot` of each element with a number.
pub fn hypot__1(x: Vector, y: f64) -> Vector {
    x.map(|x| hypot__0(x, y))
}

/// `hypot` of a number with each element.
pub fn hypot__2(x: f64, y: Vector) -> Vector {
    y.map(|y| hypot__0(x, y))
}

/// `hypot`, element by element.
pub fn hypot__3(x: Vector, y: Vector) -> Vector {
    x.zip(y, "hypot", hypot__0)
}

/// `factor * v`.
pub fn scale(factor: f64, v: Vector) -> Vector {
    factor * v
}
