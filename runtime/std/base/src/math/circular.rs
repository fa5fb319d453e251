//! The circular functions, by the approximations of Stephen Moshier's Cephes library.
//!
//! Go uses them too. The system's functions are a little more exact, and so differ from Go's in
//! the last digit often enough to change what a program prints.

use std::f64::consts::{FRAC_PI_2, FRAC_PI_4, PI};

use super::polynomial;

/// Beyond this, three terms of a quarter of pi no longer reduce an angle accurately.
const LARGEST_ANGLE: f64 = (1 << 29) as f64;

/// The number of the nearest right angle, and the distance from it.
#[inline]
fn reduce(angle: f64) -> (i64, f64) {
    const EIGHTH_TURN: [f64; 3] =
        [7.85398125648498535156e-1, 3.77489470793079817668e-8, 2.69515142907905952645e-15];
    let quadrant = ((angle * (4.0 / PI)) as i64 + 1) >> 1;
    let eighths = (2 * quadrant) as f64;
    (quadrant, EIGHTH_TURN.iter().fold(angle, |rest, term| rest - eighths * term))
}

/// The sine of so many right angles and a small rest.
#[inline]
fn wave(quadrant: i64, rest: f64) -> f64 {
    const SINE: [f64; 6] = [
        1.58962301576546568060e-10,
        -2.50507477628578072866e-8,
        2.75573136213857245213e-6,
        -1.98412698295895385996e-4,
        8.33333333332211858878e-3,
        -1.66666666666666307295e-1,
    ];
    const COSINE: [f64; 6] = [
        -1.13585365213876817300e-11,
        2.08757008419747316778e-9,
        -2.75573141792967388112e-7,
        2.48015872888517045348e-5,
        -1.38888888888730564116e-3,
        4.16666666666665929218e-2,
    ];
    let square = rest * rest;
    let height = match quadrant & 1 {
        0 => rest + rest * square * polynomial(square, SINE),
        _ => 1.0 - 0.5 * square + square * square * polynomial(square, COSINE),
    };
    if quadrant & 2 == 0 { height } else { -height }
}

/// Extends a function of positive numbers so that `f(-x)` is `-f(x)`.
#[inline(always)]
pub fn odd(x: f64, function: impl FnOnce(f64) -> f64) -> f64 {
    function(x.abs()) * 1f64.copysign(x)
}

pub fn sin(x: f64) -> f64 {
    if x.abs() >= LARGEST_ANGLE {
        return x.sin();
    }
    odd(x, |angle| {
        let (quadrant, rest) = reduce(angle);
        wave(quadrant, rest)
    })
}

pub fn cos(x: f64) -> f64 {
    if x.abs() >= LARGEST_ANGLE {
        return x.cos();
    }
    let (quadrant, rest) = reduce(x.abs());
    wave(quadrant + 1, rest)
}

pub fn tan(x: f64) -> f64 {
    const ABOVE: [f64; 3] =
        [-1.30936939181383777646e4, 1.15351664838587416140e6, -1.79565251976484877988e7];
    const BELOW: [f64; 5] = [
        1.0,
        1.36812963470692954678e4,
        -1.32089234440210967447e6,
        2.50083801823357915839e7,
        -5.38695755929454629881e7,
    ];
    if x.abs() >= LARGEST_ANGLE {
        return x.tan();
    }
    odd(x, |angle| {
        let (quadrant, rest) = reduce(angle);
        let square = rest * rest;
        let slope = if square > 1e-14 { rest + rest * ratio(square, ABOVE, BELOW) } else { rest };
        if quadrant & 1 == 0 { slope } else { -1.0 / slope }
    })
}

#[inline(always)]
fn ratio<const M: usize, const N: usize>(x: f64, above: [f64; M], below: [f64; N]) -> f64 {
    x * polynomial(x, above) / polynomial(x, below)
}

pub fn atan(x: f64) -> f64 {
    const ABOVE: [f64; 5] = [
        -8.750608600031904122785e-1,
        -1.615753718733365076637e1,
        -7.500855792314704667340e1,
        -1.228866684490136173410e2,
        -6.485021904942025371773e1,
    ];
    const BELOW: [f64; 6] = [
        1.0,
        2.485846490142306297962e1,
        1.650270098316988542046e2,
        4.328810604912902668951e2,
        4.853903996359136964868e2,
        1.945506571482613964425e2,
    ];
    /// What `FRAC_PI_2` lacks of a right angle.
    const SHORTFALL: f64 = 6.123233995736765886130e-17;
    let near_zero = |x: f64| x * ratio(x * x, ABOVE, BELOW) + x;
    odd(x, |slope| match slope {
        ..=0.66 => near_zero(slope),
        ..=2.41421356237309504880 => {
            FRAC_PI_4 + near_zero((slope - 1.0) / (slope + 1.0)) + 0.5 * SHORTFALL
        }
        _ => FRAC_PI_2 - near_zero(1.0 / slope) + SHORTFALL,
    })
}

pub fn asin(x: f64) -> f64 {
    odd(x, |sine| {
        let cosine = (1.0 - sine * sine).sqrt();
        if sine > 0.7 { FRAC_PI_2 - atan(cosine / sine) } else { atan(sine / cosine) }
    })
}

pub fn atan2(y: f64, x: f64) -> f64 {
    if x == 0.0 || y == 0.0 || x.is_infinite() || y.is_infinite() {
        return y.atan2(x);
    }
    let angle = atan(y / x);
    if x < 0.0 { angle + PI.copysign(y) } else { angle }
}

/// Neither side is negative.
#[inline]
pub fn hypotenuse(a: f64, b: f64) -> f64 {
    let (long, short) = if a < b { (b, a) } else { (a, b) };
    if long == 0.0 || a.is_infinite() || b.is_infinite() {
        return a.hypot(b);
    }
    long * (1.0 + (short / long) * (short / long)).sqrt()
}
