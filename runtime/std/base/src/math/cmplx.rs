//! Go's `math/cmplx`. Infinite and NaN arguments follow Annex G of the C standard.

use gopr_runtime::Complex;

use crate::math;

type Complex128 = Complex<f64>;

const INFINITY: f64 = f64::INFINITY;
const NAN: f64 = f64::NAN;

/// The distance from zero.
#[inline]
pub fn Abs(x: Complex128) -> f64 {
    math::Hypot(x.re, x.im)
}

/// The angle, from `-Pi` to `Pi`.
pub fn Phase(x: Complex128) -> f64 {
    math::Atan2(x.im, x.re)
}

/// The distance from zero, and the angle.
pub fn Polar(x: Complex128) -> (f64, f64) {
    (Abs(x), Phase(x))
}

/// The number at this distance from zero and this angle.
pub fn Rect(r: f64, angle: f64) -> Complex128 {
    Complex::new(r * math::Cos(angle), r * math::Sin(angle))
}

/// The number with the opposite imaginary part.
#[inline]
pub fn Conj(x: Complex128) -> Complex128 {
    Complex::new(x.re, -x.im)
}

/// A number whose parts are both infinite.
pub fn Inf() -> Complex128 {
    Complex::new(f64::INFINITY, f64::INFINITY)
}

/// A number whose parts are both NaN.
pub fn NaN() -> Complex128 {
    Complex::new(math::NaN(), math::NaN())
}

/// Whether either part is infinite.
pub fn IsInf(x: Complex128) -> bool {
    x.re.is_infinite() || x.im.is_infinite()
}

/// Whether a part is NaN, and neither is infinite.
pub fn IsNaN(x: Complex128) -> bool {
    !IsInf(x) && (x.re.is_nan() || x.im.is_nan())
}

/// The square root whose real part is not negative.
pub fn Sqrt(x: Complex128) -> Complex128 {
    if x.im.is_infinite() {
        return Complex::new(f64::INFINITY, x.im);
    }
    // Scaling by a square keeps the sum within the range of normal numbers.
    let scale = if x.re.abs().max(x.im.abs()) > 1.0 { 0.5 } else { f64::from(1 << 27) };
    let (re, im) = (x.re * scale * scale, x.im * scale * scale);
    let larger = match x.im {
        0.0 => x.re.abs().sqrt(),
        _ => (0.5 * math::Hypot(re, im) + 0.5 * re.abs()).sqrt() / scale,
    };
    let smaller = match x.re {
        _ if x.im == 0.0 => 0.0,
        0.0 => larger,
        _ => (0.5 * x.im / larger).abs(),
    };
    let (re, im) = if x.re < 0.0 { (smaller, larger) } else { (larger, smaller) };
    Complex::new(re, im.copysign(x.im))
}

/// `E` to the power of `x`.
pub fn Exp(x: Complex128) -> Complex128 {
    match (x.re, x.im) {
        (_, 0.0) => Complex::new(math::Exp(x.re), x.im),
        (f64::INFINITY, im) if !im.is_finite() => Complex::new(INFINITY, NAN),
        (f64::NEG_INFINITY, im) if !im.is_finite() => Complex::new(0.0, signed_zero(im)),
        (re, im) => Rect(math::Exp(re), im),
    }
}

/// The natural logarithm.
pub fn Log(x: Complex128) -> Complex128 {
    Complex::new(math::Log(Abs(x)), Phase(x))
}

/// The decimal logarithm.
pub fn Log10(x: Complex128) -> Complex128 {
    let natural = Log(x);
    Complex::new(math::Log10E * natural.re, math::Log10E * natural.im)
}

/// `x` to the power of `y`.
pub fn Pow(x: Complex128, y: Complex128) -> Complex128 {
    let (distance, angle) = Polar(x);
    match (distance, y.im) {
        (0.0, _) if IsNaN(y) => NaN(),
        (0.0, _) if y.re < 0.0 && y.im != 0.0 => Inf(),
        (0.0, _) => Complex::new(math::Pow(0.0, y.re), 0.0),
        (_, 0.0) => Rect(math::Pow(distance, y.re), y.re * angle),
        _ => Rect(
            math::Pow(distance, y.re) * math::Exp(-y.im * angle),
            y.re * angle + y.im * math::Log(distance),
        ),
    }
}

fn signed_zero(sign: f64) -> f64 {
    0.0_f64.copysign(sign)
}

/// `numerator` over a real `denominator`, which is zero at a pole.
fn divide_at_pole(numerator: Complex128, denominator: f64) -> Complex128 {
    match denominator {
        0.0 => Inf(),
        _ => Complex::new(numerator.re / denominator, numerator.im / denominator),
    }
}

/// `cosh(2y) + cos(2x)` or `cosh(2y) - cos(2x)`, given as `direct`. Near a pole that cancels, and
/// is computed from `sinh(y)` and `circular`, which is `cos(x)` or `sin(x)` respectively.
fn refine_denominator(direct: f64, circular: f64, y: f64) -> f64 {
    if direct.abs() < 0.25 { 2.0 * (circular.powi(2) + math::Sinh(y).powi(2)) } else { direct }
}

fn times_i(x: Complex128) -> Complex128 {
    Complex::new(-x.im, x.re)
}

fn over_i(x: Complex128) -> Complex128 {
    Complex::new(x.im, -x.re)
}

/// The hyperbolic sine and cosine of a real number.
fn hyperbolic(x: f64) -> (f64, f64) {
    if x.abs() <= 0.5 {
        return (math::Sinh(x), math::Cosh(x));
    }
    let (rising, falling) = (0.5 * math::Exp(x), 0.5 / math::Exp(x));
    (rising - falling, rising + falling)
}

/// The hyperbolic sine.
pub fn Sinh(x: Complex128) -> Complex128 {
    if x.im == 0.0 && !x.re.is_finite() {
        return x;
    }
    if !x.im.is_finite() && (x.re == 0.0 || x.re.is_infinite()) {
        return Complex::new(x.re, NAN);
    }
    let ((sin, cos), (sinh, cosh)) = (math::Sincos(x.im), hyperbolic(x.re));
    Complex::new(cos * sinh, sin * cosh)
}

/// The hyperbolic cosine.
pub fn Cosh(x: Complex128) -> Complex128 {
    match (x.re, x.im) {
        (0.0, im) if !im.is_finite() => return Complex::new(NAN, x.re * signed_zero(im)),
        (re, 0.0) if !re.is_finite() => return Complex::new(re.abs(), x.im * signed_zero(re)),
        (re, im) if re.is_infinite() && !im.is_finite() => return Complex::new(INFINITY, NAN),
        _ => {}
    }
    let ((sin, cos), (sinh, cosh)) = (math::Sincos(x.im), hyperbolic(x.re));
    Complex::new(cos * cosh, sin * sinh)
}

/// The hyperbolic tangent.
pub fn Tanh(x: Complex128) -> Complex128 {
    if x.re.is_infinite() {
        let sign = if x.im.is_finite() { math::Sin(2.0 * x.im) } else { x.im };
        return Complex::new(x.re.signum(), signed_zero(sign));
    }
    if x.re.is_nan() && x.im == 0.0 {
        return x;
    }
    let direct = math::Cosh(2.0 * x.re) + math::Cos(2.0 * x.im);
    let numerator = Complex::new(math::Sinh(2.0 * x.re), math::Sin(2.0 * x.im));
    divide_at_pole(numerator, refine_denominator(direct, math::Cos(x.im), x.re))
}

/// The sine.
pub fn Sin(x: Complex128) -> Complex128 {
    times_i(Sinh(over_i(x)))
}

/// The cosine.
pub fn Cos(x: Complex128) -> Complex128 {
    if x.re == 0.0 && x.im.is_nan() { Complex::new(NAN, 0.0) } else { Cosh(over_i(x)) }
}

/// The tangent.
pub fn Tan(x: Complex128) -> Complex128 {
    times_i(Tanh(over_i(x)))
}

/// The cotangent.
pub fn Cot(x: Complex128) -> Complex128 {
    let direct = math::Cosh(2.0 * x.im) - math::Cos(2.0 * x.re);
    let numerator = Complex::new(math::Sin(2.0 * x.re), -math::Sinh(2.0 * x.im));
    divide_at_pole(numerator, refine_denominator(direct, math::Sin(x.re), x.im))
}

/// The inverse of `Sinh`.
pub fn Asinh(x: Complex128) -> Complex128 {
    match (x.re, x.im) {
        (re, 0.0) if re.abs() <= 1.0 || re.is_nan() => Complex::new(math::Asinh(re), x.im),
        (0.0, im) if im.abs() <= 1.0 => Complex::new(x.re, math::Asin(im)),
        (re, im) if re.is_nan() && im.is_infinite() => Complex::new(im, NAN),
        (re, im) if IsInf(x) => Complex::new(INFINITY.copysign(re), math::Atan2(im, re.abs())),
        _ => {
            let square = x * x;
            Log(x + Sqrt(Complex::new(1.0 + square.re, square.im)))
        }
    }
}

/// The inverse of `Cosh`.
pub fn Acosh(x: Complex128) -> Complex128 {
    if x.re == 0.0 && x.im == 0.0 {
        return Complex::new(0.0, (math::Pi / 2.0).copysign(x.im));
    }
    let angle = Acos(x);
    if angle.im <= 0.0 { times_i(angle) } else { over_i(angle) }
}

/// The inverse of `Tanh`.
pub fn Atanh(x: Complex128) -> Complex128 {
    over_i(Atan(times_i(x)))
}

/// The inverse of `Sin`.
pub fn Asin(x: Complex128) -> Complex128 {
    match (x.re, x.im) {
        (re, im) if re.is_infinite() && im.is_nan() => Complex::new(NAN, re),
        (re, 0.0) if re.abs() <= 1.0 => Complex::new(math::Asin(re), x.im),
        (0.0, im) if im.abs() <= 1.0 || im.is_nan() => Complex::new(x.re, math::Asinh(im)),
        _ if IsInf(x) => over_i(Asinh(times_i(x))),
        _ => {
            let square = x * x;
            over_i(Log(times_i(x) + Sqrt(Complex::new(1.0 - square.re, -square.im))))
        }
    }
}

/// The inverse of `Cos`.
pub fn Acos(x: Complex128) -> Complex128 {
    let angle = Asin(x);
    Complex::new(math::Pi / 2.0 - angle.re, -angle.im)
}

/// The inverse of `Tan`.
pub fn Atan(x: Complex128) -> Complex128 {
    match (x.re, x.im) {
        (re, 0.0) => return Complex::new(math::Atan(re), x.im),
        (0.0, im) if im.abs() <= 1.0 => return Complex::new(x.re, math::Atanh(im)),
        (re, im) if IsInf(x) => return Complex::new(re.signum() * math::Pi / 2.0, signed_zero(im)),
        _ => {}
    }
    let squared_distance = |im: f64| x.re * x.re + (x.im - im) * (x.im - im);
    let angle = 0.5 * math::Atan2(2.0 * x.re, 1.0 - x.re * x.re - x.im * x.im);
    Complex::new(
        // On the branch cut, Go takes the negative value whatever the sign of the zero.
        if angle == math::Pi / 2.0 { -angle } else { angle },
        0.25 * math::Log(squared_distance(-1.0) / squared_distance(1.0)),
    )
}
