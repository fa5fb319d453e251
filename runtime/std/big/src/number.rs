//! How numbers are kept, and the arithmetic that needs more than an operator.

use std::ops::Deref;
use std::sync::LazyLock;

use gopr_rational::BigRational;
use gopr_runtime::{Shared, Untraced, Var, panic_text};
use num_bigint::BigInt;
use num_integer::Integer;
use num_traits::{One, Signed, Zero};

/// Nil stands for zero.
pub type Stored<N> = Shared<Untraced<N>>;

pub trait Number: Zero + 'static {
    fn shared_zero() -> &'static Self;
}

impl Number for BigInt {
    fn shared_zero() -> &'static BigInt {
        static ZERO: BigInt = BigInt::ZERO;
        &ZERO
    }
}

impl Number for BigRational {
    fn shared_zero() -> &'static BigRational {
        static ZERO: LazyLock<BigRational> = LazyLock::new(Zero::zero);
        &ZERO
    }
}

/// A number that stays as it is, whatever becomes of the variable that it was read from.
pub struct Held<N>(pub Stored<N>);

impl<N: Number> Deref for Held<N> {
    type Target = N;

    #[inline]
    fn deref(&self) -> &N {
        self.0.get().map_or(N::shared_zero(), |stored| &stored.0)
    }
}

#[inline]
pub fn read<N: Number>(variable: &Var<Stored<N>>) -> Held<N> {
    Held(variable.get())
}

pub fn stored<N: 'static>(number: N) -> Stored<N> {
    Shared::new(Untraced(number))
}

#[track_caller]
pub fn divisor<N: Zero>(number: &N) -> &N {
    if number.is_zero() {
        panic_text("division by zero");
    }
    number
}

#[track_caller]
pub fn shift_count(count: i64) -> u64 {
    let Ok(count) = count.try_into() else { gopr_runtime::runtime_error("negative shift amount") };
    count
}

/// The lowest bits in two's complement, as a conversion between Go's integers keeps them.
pub fn low_bits(number: &BigInt) -> u128 {
    let magnitude =
        number.iter_u64_digits().take(2).rev().fold(0, |high, low| high << 64 | u128::from(low));
    if number.is_negative() { magnitude.wrapping_neg() } else { magnitude }
}

/// The fraction in lowest terms.
#[track_caller]
pub fn fraction(above: BigInt, below: BigInt) -> BigRational {
    let common = gcd(&above, divisor(&below)) * below.signum();
    match common.is_one() {
        true => BigRational::new_raw(above, below),
        false => BigRational::new_raw(above / &common, below / common),
    }
}

/// `num-bigint` finds it a bit at a time, which one division shortens when the sizes differ.
pub fn gcd(a: &BigInt, b: &BigInt) -> BigInt {
    let (small, large) = if a.bits() < b.bits() { (a, b) } else { (b, a) };
    if small.is_zero() { large.abs() } else { small.gcd(&(large % small)) }
}

/// Reduced by the common factor of the denominators alone, which is mostly small.
pub fn sum(a: &BigRational, b: &BigRational) -> BigRational {
    let common = gcd(a.denom(), b.denom());
    let (a_rest, b_rest) = (a.denom() / &common, b.denom() / &common);
    let above = a.numer() * b_rest + b.numer() * &a_rest;
    let surplus = gcd(&above, &common);
    BigRational::new_raw(above / &surplus, a_rest * (b.denom() / surplus))
}

pub fn product(a: &BigRational, b: &BigRational) -> BigRational {
    let (first, second) = (gcd(a.numer(), b.denom()), gcd(b.numer(), a.denom()));
    let above = (a.numer() / &first) * (b.numer() / &second);
    BigRational::new_raw(above, (a.denom() / second) * (b.denom() / first))
}
