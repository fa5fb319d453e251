//! Go's complex numbers.

use std::ops::{Add, Div, Mul, Neg, Sub};

/// `complex64` or `complex128`
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct Complex<F> {
    pub re: F,
    pub im: F,
}

impl<F> Complex<F> {
    #[inline]
    pub const fn new(re: F, im: F) -> Complex<F> {
        Complex { re, im }
    }
}

/// Go computes at full width, and then rounds.
macro_rules! operators {
    ($($trait:ident $method:ident |$a:ident, $b:ident| $result:expr;)*) => {$(
        impl $trait for Complex<f64> {
            type Output = Self;

            #[inline]
            fn $method(self, $b: Self) -> Self {
                let $a = self;
                $result
            }
        }

        impl $trait for Complex<f32> {
            type Output = Self;

            #[inline]
            fn $method(self, other: Self) -> Self {
                self.to_f64().$method(other.to_f64()).to_f32()
            }
        }
    )*};
}

operators! {
    Add add |a, b| Complex::new(a.re + b.re, a.im + b.im);
    Sub sub |a, b| Complex::new(a.re - b.re, a.im - b.im);
    Mul mul |a, b| Complex::new(a.re * b.re - a.im * b.im, a.re * b.im + a.im * b.re);
    Div div |a, b| quotient(a, b);
}

impl<F: Neg<Output = F>> Neg for Complex<F> {
    type Output = Self;

    #[inline]
    fn neg(self) -> Self {
        Complex::new(-self.re, -self.im)
    }
}

impl Complex<f32> {
    #[inline]
    pub fn to_f64(self) -> Complex<f64> {
        Complex::new(self.re.into(), self.im.into())
    }
}

impl Complex<f64> {
    #[inline]
    pub fn to_f32(self) -> Complex<f32> {
        Complex::new(self.re as f32, self.im as f32)
    }
}

/// Smith's algorithm, which avoids needless overflow, with C99's results for zero and infinity.
fn quotient(a: Complex<f64>, b: Complex<f64>) -> Complex<f64> {
    let result = if b.re.abs() >= b.im.abs() {
        let ratio = b.im / b.re;
        let scale = b.re + ratio * b.im;
        Complex::new((a.re + a.im * ratio) / scale, (a.im - a.re * ratio) / scale)
    } else {
        let ratio = b.re / b.im;
        let scale = b.im + ratio * b.re;
        Complex::new((a.re * ratio + a.im) / scale, (a.im * ratio - a.re) / scale)
    };
    if !(result.re.is_nan() && result.im.is_nan()) {
        return result;
    }
    let is_infinite = |z: Complex<f64>| z.re.is_infinite() || z.im.is_infinite();
    let is_finite = |z: Complex<f64>| z.re.is_finite() && z.im.is_finite();
    let unit = |x: f64| f64::from(u8::from(x.is_infinite())).copysign(x);
    let direction = |z: Complex<f64>| Complex::new(unit(z.re), unit(z.im));
    let conjugate = |z: Complex<f64>| Complex::new(z.re, -z.im);
    let (scale, z) = if b == Complex::default() {
        (f64::INFINITY.copysign(b.re), a)
    } else if is_infinite(a) && is_finite(b) {
        (f64::INFINITY, direction(a) * conjugate(b))
    } else if is_infinite(b) && is_finite(a) {
        (0.0, a * conjugate(direction(b)))
    } else {
        return result;
    };
    Complex::new(scale * z.re, scale * z.im)
}
