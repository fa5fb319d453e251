//! Powers, logarithms and the hyperbolic functions, by methods that round as Go's do on amd64.

use gopr_runtime::with_fused_multiply;

use super::circular::odd;
use super::{Ldexp, Log2E, SqrtPi, polynomial};

/// The natural logarithm of 2, as a part whose multiples are exact and the rest.
const LN_2: (f64, f64) = (6.93147180369123816490e-1, 1.90821492927058770002e-10);

/// Naoki Shibata's method: a Taylor series on a sixteenth of the reduced argument, and four
/// squarings of the result less one.
pub fn exp(x: f64) -> f64 {
    const LN_2: [f64; 2] =
        [0.69314718055966295651160180568695068359375, 0.28235290563031577122588448175013436e-12];
    const FACTORIALS: [f64; 7] = [5040.0, 720.0, 120.0, 24.0, 6.0, 2.0, 1.0];
    if !(-750.0..710.0).contains(&x) {
        return x.exp();
    }
    with_fused_multiply(
        #[inline(always)]
        || {
            let twos = (x * Log2E).round_ties_even();
            let small = (-twos).mul_add(LN_2[1], (-twos).mul_add(LN_2[0], x)) / 16.0;
            let mut series: f64 = 1.0 / 40320.0;
            for factorial in FACTORIALS {
                series = series.mul_add(small, 1.0 / factorial);
            }
            let excess = (0..3).fold(small * series, |excess, _| excess * (excess + 2.0));
            scaled(excess.mul_add(excess + 2.0, 1.0), twos as i64)
        },
    )
}

#[inline(always)]
fn scaled(x: f64, twos: i64) -> f64 {
    match twos {
        -1022..=1023 => x * f64::from_bits(((twos + 1023) as u64) << 52),
        _ => Ldexp(x, twos),
    }
}

/// The rational approximation of Sun's fdlibm.
pub fn exp2(x: f64) -> f64 {
    const REMEZ: [f64; 5] = [
        4.13813679705723846039e-8,
        -1.65339022054652515390e-6,
        6.61375632143793436117e-5,
        -2.77777777770155933842e-3,
        1.66666666666666657415e-1,
    ];
    if !(-1074.0..1024.0).contains(&x) {
        return x.exp2();
    }
    let twos = (x + 0.5f64.copysign(x)) as i64;
    let (high, low) = ((x - twos as f64) * LN_2.0, (twos as f64 - x) * LN_2.1);
    let rest = high - low;
    let curve = rest - rest * rest * polynomial(rest * rest, REMEZ);
    scaled(1.0 - ((low - rest * curve / (2.0 - curve)) - high), twos)
}

/// The series of Sun's fdlibm, around a mantissa near 1.
pub fn log(x: f64) -> f64 {
    const ODD: [f64; 4] = [
        1.479819860511658591e-1,
        1.818357216161805012e-1,
        2.857142874366239149e-1,
        6.666666666666735130e-1,
    ];
    const EVEN: [f64; 3] =
        [1.531383769920937332e-1, 2.222219843214978396e-1, 3.999999999940941908e-1];
    if !(f64::MIN_POSITIVE..f64::INFINITY).contains(&x) {
        return x.ln();
    }
    let twos = (x.to_bits() as i64 - std::f64::consts::FRAC_1_SQRT_2.to_bits() as i64 - 1) >> 52;
    let excess = f64::from_bits((x.to_bits() as i64 - (twos << 52)) as u64) - 1.0;
    let (twos, ratio) = (twos as f64, excess / (2.0 + excess));
    let (square, half_square) = (ratio * ratio, 0.5 * excess * excess);
    let fourth = square * square;
    let series = square * polynomial(fourth, ODD) + fourth * polynomial(fourth, EVEN);
    twos * LN_2.0 - ((half_square - (ratio * (half_square + series) + twos * LN_2.1)) - excess)
}

pub fn log2(x: f64) -> f64 {
    match libm::frexp(x) {
        (0.5, twos) => f64::from(twos - 1),
        (fraction, twos) => f64::from(twos) + log(fraction) * Log2E,
    }
}

/// The exponent's fraction goes through `exp`, and its whole part through repeated squaring.
#[inline]
pub fn power(x: f64, y: f64) -> f64 {
    if y == 2.0 { x * x } else { any_power(x, y) }
}

fn any_power(x: f64, y: f64) -> f64 {
    let mut whole = y.abs() as i64;
    let mut fraction = y.abs() - whole as f64;
    let is_ordinary = x.is_finite() && x != 0.0 && x != 1.0 && y.abs() < 9e18;
    match y {
        _ if !is_ordinary => return x.powf(y),
        0.5 => return x.sqrt(),
        -0.5 => return 1.0 / x.sqrt(),
        _ if fraction > 0.5 => (whole, fraction) = (whole + 1, fraction - 1.0),
        _ => {}
    }
    let start = if fraction == 0.0 { 1.0 } else { exp(fraction * log(x)) };
    let finish = |product: f64| if y < 0.0 { 1.0 / product } else { product };
    let (product, _) = by_squaring(start, x, whole, |number| (number, 0));
    if product.is_normal() && finish(product).is_normal() {
        return finish(product);
    }
    let (product, twos) = by_squaring(start, x, whole, super::Frexp);
    Ldexp(finish(product), if y < 0.0 { -twos } else { twos })
}

/// `start * base^count`, and the power of two that `split` has taken out to avoid overflow.
#[inline(always)]
fn by_squaring(start: f64, base: f64, mut count: i64, split: fn(f64) -> (f64, i64)) -> (f64, i64) {
    const FAR_OUT_OF_RANGE: i64 = 1 << 20;
    let ((mut product, mut twos), (mut square, mut square_twos)) = ((start, 0), split(base));
    while count > 0 {
        if count & 1 == 1 {
            (product, twos) = (product * square, twos + square_twos);
        }
        let (next, extra) = split(square * square);
        (square, count) = (next, count >> 1);
        square_twos = (2 * square_twos + extra).clamp(-FAR_OUT_OF_RANGE, FAR_OUT_OF_RANGE);
    }
    (product, twos)
}

/// The method of Sun's fdlibm: a guess from the bits, a rational step, and one of Newton's.
pub fn cube_root(x: f64) -> f64 {
    if !x.is_normal() {
        return libm::cbrt(x);
    }
    odd(x, |cube| {
        let guess = f64::from_bits(cube.to_bits() / 3 + (715_094_163 << 32));
        let near = 19.0 / 35.0 + guess * guess / cube * guess;
        let step = 5.0 / 14.0 + 45.0 / 28.0 / (near + 99.0 / 70.0 - 864.0 / 1225.0 / near);
        // Cut to 22 bits and rounded up, so that its square is exact.
        let root = f64::from_bits(((guess * step).to_bits() >> 30 << 30) + (1 << 30));
        let quotient = cube / (root * root);
        root + root * ((quotient - root) / (root + root + quotient))
    })
}

pub fn power_of_ten(n: i64) -> f64 {
    let nearest = |n: i64| match n {
        0..39 => 10u128.pow(n as u32) as f64,
        _ => format!("1e{n}").parse().unwrap_or(f64::NAN),
    };
    let (coarse, fine) = (nearest(n / 32 * 32), nearest((n % 32).abs()));
    if n < 0 { coarse / fine } else { coarse * fine }
}

/// Beyond this, `exp(-x)` is too small to change `exp(x)`.
const ONE_SIDED: f64 = 21.0;

/// Near zero, approximation 2029 of Hart and Cheney.
pub fn sinh(x: f64) -> f64 {
    const ABOVE: [f64; 4] = [
        -0.2630563213397497062819489e2,
        -0.2894211355989563807284660366e4,
        -0.8991272022039509355398013511e5,
        -0.6307673640497716991184787251e6,
    ];
    const BELOW: [f64; 4] = [
        1.0,
        -0.173678953558233699533450911e3,
        0.1521517378790019070696485176e5,
        -0.6307673640497716991212077277e6,
    ];
    odd(x, |x| match x {
        ..=0.5 => polynomial(x * x, ABOVE) * x / polynomial(x * x, BELOW),
        _ => mean_of_exponentials(x, -1.0),
    })
}

pub fn cosh(x: f64) -> f64 {
    mean_of_exponentials(x.abs(), 1.0)
}

/// The mean of `exp(x)` and `sign * exp(-x)`.
fn mean_of_exponentials(x: f64, sign: f64) -> f64 {
    let rising = exp(x);
    0.5 * if x > ONE_SIDED { rising } else { rising + sign / rising }
}

/// Near zero, the approximation of Cephes.
pub fn tanh(x: f64) -> f64 {
    const ABOVE: [f64; 3] =
        [-9.64399179425052238628e-1, -9.92877231001918586564e1, -1.61468768441708447952e3];
    const BELOW: [f64; 4] =
        [1.0, 1.12811678491632931402e2, 2.23548839060100448583e3, 4.84406305325125486048e3];
    odd(x, |x| match x {
        0.625.. => 1.0 - 2.0 / (exp(2.0 * x) + 1.0),
        _ => x + x * (x * x) * polynomial(x * x, ABOVE) / polynomial(x * x, BELOW),
    })
}

/// Newton's method, from a guess that the function's tail suggests.
pub fn inverse_erf(x: f64) -> f64 {
    const STEPS: usize = 12;
    odd(x, |target| {
        let guess = (-libm::log1p(-target * target)).sqrt();
        let improve = |root: f64, _| {
            let miss = match target {
                ..0.5 => libm::erf(root) - target,
                _ => (1.0 - target) - libm::erfc(root),
            };
            root - miss * SqrtPi / 2.0 * exp(root * root)
        };
        if guess.is_finite() { (0..STEPS).fold(guess * 0.9, improve) } else { guess }
    })
}
