//! Go's `math`.

#![allow(clippy::approx_constant, clippy::excessive_precision)]

pub mod bits;
mod circular;
pub mod cmplx;
mod exponential;

use gopr_runtime::{Untyped, instructions};

/// The base of natural logarithms.
pub const E: Untyped<f64> = 2.71828182845904523536028747135266249775724709369995957496696763;
/// Half the circumference of the unit circle.
pub const Pi: Untyped<f64> = 3.14159265358979323846264338327950288419716939937510582097494459;
/// The golden ratio.
pub const Phi: Untyped<f64> = 1.61803398874989484820458683436563811772030917980576286213544862;
/// The square root of 2.
pub const Sqrt2: Untyped<f64> = 1.41421356237309504880168872420969807856967187537694807317667974;
/// The square root of `E`.
pub const SqrtE: Untyped<f64> = 1.64872127070012814684865078781416357165377610071014801157507931;
/// The square root of `Pi`.
pub const SqrtPi: Untyped<f64> = 1.77245385090551602729816748334114518279754945612238712821380779;
/// The square root of `Phi`.
pub const SqrtPhi: Untyped<f64> = 1.27201964951406896425242246173749149171560804184009624861664038;
/// The natural logarithm of 2.
pub const Ln2: Untyped<f64> = 0.693147180559945309417232121458176568075500134360255254120680009;
/// The binary logarithm of `E`.
pub const Log2E: Untyped<f64> = 1.0 / Ln2;
/// The natural logarithm of 10.
pub const Ln10: Untyped<f64> = 2.30258509299404568401799145468436420760110148862877297603332790;
/// The decimal logarithm of `E`.
pub const Log10E: Untyped<f64> = 0.434294481903251827651128918916605082294397005803666566114453783;
/// The largest `float32`.
pub const MaxFloat32: Untyped<f64> = 3.4028234663852885981170418348451692544e38;
/// The smallest positive `float32`.
pub const SmallestNonzeroFloat32: Untyped<f64> = 1.401298464324817070923729583289916131280e-45;
/// The largest `float64`.
pub const MaxFloat64: Untyped<f64> = 1.79769313486231570814527423731704356798070e308;
/// The smallest positive `float64`.
pub const SmallestNonzeroFloat64: Untyped<f64> = 4.9406564584124654417656879286822137236505980e-324;
/// The largest `int`.
pub const MaxInt: Untyped<i128> = (1 << 63) - 1;
/// The smallest `int`.
pub const MinInt: Untyped<i128> = -(1 << 63);
/// The largest `uint`.
pub const MaxUint: Untyped<i128> = (1 << 64) - 1;
/// The largest `int8`.
pub const MaxInt8: Untyped<i128> = (1 << 7) - 1;
/// The smallest `int8`.
pub const MinInt8: Untyped<i128> = -(1 << 7);
/// The largest `uint8`.
pub const MaxUint8: Untyped<i128> = (1 << 8) - 1;
/// The largest `int16`.
pub const MaxInt16: Untyped<i128> = (1 << 15) - 1;
/// The smallest `int16`.
pub const MinInt16: Untyped<i128> = -(1 << 15);
/// The largest `uint16`.
pub const MaxUint16: Untyped<i128> = (1 << 16) - 1;
/// The largest `int32`.
pub const MaxInt32: Untyped<i128> = (1 << 31) - 1;
/// The smallest `int32`.
pub const MinInt32: Untyped<i128> = -(1 << 31);
/// The largest `uint32`.
pub const MaxUint32: Untyped<i128> = (1 << 32) - 1;
/// The largest `int64`.
pub const MaxInt64: Untyped<i128> = (1 << 63) - 1;
/// The smallest `int64`.
pub const MinInt64: Untyped<i128> = -(1 << 63);
/// The largest `uint64`.
pub const MaxUint64: Untyped<i128> = (1 << 64) - 1;

/// Positive infinity, or negative infinity if `sign` is negative.
#[inline]
pub fn Inf(sign: i64) -> f64 {
    if sign >= 0 { f64::INFINITY } else { f64::NEG_INFINITY }
}

/// A value that is not a number.
#[inline]
pub fn NaN() -> f64 {
    f64::from_bits(0x7FF8_0000_0000_0001)
}

/// Whether `f` is the infinity with this sign; either one if `sign` is 0.
#[inline]
pub fn IsInf(f: f64, sign: i64) -> bool {
    f.is_infinite() && (sign == 0 || f == Inf(sign))
}

/// Whether `f` is not a number.
#[inline]
pub fn IsNaN(f: f64) -> bool {
    f.is_nan()
}

/// Whether `x` is negative, or the negative zero.
#[inline]
pub fn Signbit(x: f64) -> bool {
    x.is_sign_negative()
}

/// `f` with the sign of `sign`.
#[inline]
pub fn Copysign(f: f64, sign: f64) -> f64 {
    f.copysign(sign)
}

/// `x` without its sign.
#[inline]
pub fn Abs(x: f64) -> f64 {
    x.abs()
}

/// The larger of the two.
#[inline]
pub fn Max(x: f64, y: f64) -> f64 {
    if x > y {
        x
    } else if x < y {
        y
    } else {
        -tie_for_least(-x, -y)
    }
}

/// The smaller of the two.
#[inline]
pub fn Min(x: f64, y: f64) -> f64 {
    if x < y {
        x
    } else if x > y {
        y
    } else {
        tie_for_least(x, y)
    }
}

/// `x - y`, or 0 if that is negative.
#[inline]
pub fn Dim(x: f64, y: f64) -> f64 {
    if x - y <= 0.0 { 0.0 } else { x - y }
}

/// The largest whole number that is at most `x`.
#[inline]
pub fn Floor(x: f64) -> f64 {
    instructions::floor(x)
}

/// The smallest whole number that is at least `x`.
#[inline]
pub fn Ceil(x: f64) -> f64 {
    instructions::ceil(x)
}

/// `x` without its fraction.
#[inline]
pub fn Trunc(x: f64) -> f64 {
    instructions::trunc(x)
}

/// The nearest whole number; halves go away from zero.
#[inline]
pub fn Round(x: f64) -> f64 {
    // With the largest number below a half, the sum cannot round up to the next whole number.
    Trunc(x + 0.5_f64.next_down().copysign(x))
}

/// The nearest whole number; halves go to the even one.
#[inline]
pub fn RoundToEven(x: f64) -> f64 {
    instructions::round_ties_even(x)
}

/// The whole part and the fraction, both with the sign of `f`.
#[inline]
pub fn Modf(f: f64) -> (f64, f64) {
    (f.trunc(), (f - f.trunc()).copysign(f))
}

/// The remainder of `x / y`, with the sign of `x`.
#[inline]
pub fn Mod(x: f64, y: f64) -> f64 {
    x % y
}

/// The IEEE 754 remainder of `x / y`.
#[inline]
pub fn Remainder(x: f64, y: f64) -> f64 {
    libm::remainder(x, y)
}

/// `x*y + z`, rounded once.
#[inline]
pub fn FMA(x: f64, y: f64, z: f64) -> f64 {
    x.mul_add(y, z)
}

/// The square root.
#[inline]
pub fn Sqrt(x: f64) -> f64 {
    x.sqrt()
}

/// The cube root.
#[inline]
pub fn Cbrt(x: f64) -> f64 {
    exponential::cube_root(x)
}

/// `Sqrt(p*p + q*q)`, without needless overflow.
#[inline]
pub fn Hypot(p: f64, q: f64) -> f64 {
    circular::hypotenuse(p.abs(), q.abs())
}

/// `x` to the power of `y`.
#[inline]
pub fn Pow(x: f64, y: f64) -> f64 {
    exponential::power(x, y)
}

/// 10 to the power of `n`.
#[inline]
pub fn Pow10(n: i64) -> f64 {
    exponential::power_of_ten(n)
}

/// `E` to the power of `x`.
#[inline]
pub fn Exp(x: f64) -> f64 {
    exponential::exp(x)
}

/// 2 to the power of `x`.
#[inline]
pub fn Exp2(x: f64) -> f64 {
    exponential::exp2(x)
}

/// `Exp(x) - 1`, accurate near zero.
#[inline]
pub fn Expm1(x: f64) -> f64 {
    libm::expm1(x)
}

/// The natural logarithm.
#[inline]
pub fn Log(x: f64) -> f64 {
    exponential::log(x)
}

/// The binary logarithm.
#[inline]
pub fn Log2(x: f64) -> f64 {
    exponential::log2(x)
}

/// The decimal logarithm.
#[inline]
pub fn Log10(x: f64) -> f64 {
    Log(x) * Log10E
}

/// `Log(1 + x)`, accurate near zero.
#[inline]
pub fn Log1p(x: f64) -> f64 {
    libm::log1p(x)
}

/// The binary exponent.
#[inline]
pub fn Logb(x: f64) -> f64 {
    if x.is_normal() || x.is_subnormal() { Ilogb(x) as f64 } else { x.abs().ln() }
}

/// The binary exponent, as an integer.
#[inline]
pub fn Ilogb(x: f64) -> i64 {
    if x.is_nan() { i32::MAX } else { libm::ilogb(x) }.into()
}

/// A fraction from a half up to 1, and the power of two that makes it `f`.
#[inline]
pub fn Frexp(f: f64) -> (f64, i64) {
    let (fraction, exponent) = libm::frexp(f);
    (fraction, exponent.into())
}

/// `frac` times 2 to the power of `exp`.
#[inline]
pub fn Ldexp(frac: f64, exp: i64) -> f64 {
    libm::scalbn(frac, exp.clamp(-9999, 9999) as i32)
}

/// The sine of an angle in radians.
#[inline]
pub fn Sin(x: f64) -> f64 {
    circular::sin(x)
}

/// The cosine of an angle in radians.
#[inline]
pub fn Cos(x: f64) -> f64 {
    circular::cos(x)
}

/// The sine and the cosine.
#[inline]
pub fn Sincos(x: f64) -> (f64, f64) {
    (Sin(x), Cos(x))
}

/// The tangent of an angle in radians.
#[inline]
pub fn Tan(x: f64) -> f64 {
    circular::tan(x)
}

/// The angle whose sine is `x`.
#[inline]
pub fn Asin(x: f64) -> f64 {
    circular::asin(x)
}

/// The angle whose cosine is `x`.
#[inline]
pub fn Acos(x: f64) -> f64 {
    Pi / 2.0 - Asin(x)
}

/// The angle whose tangent is `x`.
#[inline]
pub fn Atan(x: f64) -> f64 {
    circular::atan(x)
}

/// The angle of the point `(x, y)`.
#[inline]
pub fn Atan2(y: f64, x: f64) -> f64 {
    circular::atan2(y, x)
}

/// The hyperbolic sine.
#[inline]
pub fn Sinh(x: f64) -> f64 {
    exponential::sinh(x)
}

/// The hyperbolic cosine.
#[inline]
pub fn Cosh(x: f64) -> f64 {
    exponential::cosh(x)
}

/// The hyperbolic tangent.
#[inline]
pub fn Tanh(x: f64) -> f64 {
    exponential::tanh(x)
}

/// The inverse of `Sinh`.
#[inline]
pub fn Asinh(x: f64) -> f64 {
    libm::asinh(x)
}

/// The inverse of `Cosh`.
#[inline]
pub fn Acosh(x: f64) -> f64 {
    if x < 1.0 { NaN() } else { libm::acosh(x) }
}

/// The inverse of `Tanh`.
#[inline]
pub fn Atanh(x: f64) -> f64 {
    libm::atanh(x)
}

/// The gamma function.
#[inline]
pub fn Gamma(x: f64) -> f64 {
    libm::tgamma(x)
}

/// The logarithm of the gamma function's magnitude, and its sign.
#[inline]
pub fn Lgamma(x: f64) -> (f64, i64) {
    let (logarithm, sign) = libm::lgamma_r(x);
    (logarithm, sign.into())
}

/// The error function.
#[inline]
pub fn Erf(x: f64) -> f64 {
    libm::erf(x)
}

/// `1 - Erf(x)`.
#[inline]
pub fn Erfc(x: f64) -> f64 {
    libm::erfc(x)
}

/// The inverse of `Erf`.
#[inline]
pub fn Erfinv(x: f64) -> f64 {
    exponential::inverse_erf(x)
}

/// The inverse of `Erfc`.
#[inline]
pub fn Erfcinv(x: f64) -> f64 {
    Erfinv(1.0 - x)
}

/// The Bessel function of the first kind and order 0.
#[inline]
pub fn J0(x: f64) -> f64 {
    libm::j0(x)
}

/// The Bessel function of the first kind and order 1.
#[inline]
pub fn J1(x: f64) -> f64 {
    libm::j1(x)
}

/// The Bessel function of the first kind and order `n`.
#[inline]
pub fn Jn(n: i64, x: f64) -> f64 {
    libm::jn(n as i32, x)
}

/// The Bessel function of the second kind and order 0.
#[inline]
pub fn Y0(x: f64) -> f64 {
    libm::y0(x)
}

/// The Bessel function of the second kind and order 1.
#[inline]
pub fn Y1(x: f64) -> f64 {
    libm::y1(x)
}

/// The Bessel function of the second kind and order `n`.
#[inline]
pub fn Yn(n: i64, x: f64) -> f64 {
    libm::yn(n as i32, x)
}

/// The `float64` next to `x`, towards `y`.
#[inline]
pub fn Nextafter(x: f64, y: f64) -> f64 {
    if x == y { x } else { libm::nextafter(x, y) }
}

/// The `float32` next to `x`, towards `y`.
#[inline]
pub fn Nextafter32(x: f32, y: f32) -> f32 {
    if x == y { x } else { libm::nextafterf(x, y) }
}

/// The IEEE 754 bits of a `float64`.
#[inline]
pub fn Float64bits(f: f64) -> u64 {
    f.to_bits()
}

/// The `float64` with these bits.
#[inline]
pub fn Float64frombits(b: u64) -> f64 {
    f64::from_bits(b)
}

/// The IEEE 754 bits of a `float32`.
#[inline]
pub fn Float32bits(f: f32) -> u32 {
    f.to_bits()
}

/// The `float32` with these bits.
#[inline]
pub fn Float32frombits(b: u32) -> f32 {
    f32::from_bits(b)
}

/// `Min` of two that are equal or not comparable. Negative infinity beats even NaN.
#[inline]
fn tie_for_least(x: f64, y: f64) -> f64 {
    match (x, y) {
        (f64::NEG_INFINITY, _) | (_, f64::NEG_INFINITY) => f64::NEG_INFINITY,
        _ if x == y => f64::from_bits(x.to_bits() | y.to_bits()),
        _ => NaN(),
    }
}

/// Horner's rule, with the highest coefficient first.
#[inline(always)]
fn polynomial<const N: usize>(x: f64, coefficients: [f64; N]) -> f64 {
    coefficients[1..].iter().fold(coefficients[0], |sum, coefficient| sum * x + coefficient)
}
