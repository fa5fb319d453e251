//! Go's `math/rand` and `math/rand/v2`.
//!
//! A seeded generator yields the same numbers as Go's, since programs print them.

#![forbid(unsafe_code)]
#![allow(non_snake_case)]

mod lagged;
pub mod v1;
pub mod v2;
mod ziggurat;

use gopr_runtime::panic_text;

/// Offers these methods of `Rand` as functions of the package.
macro_rules! of_shared_generator {
    ($(fn $name:ident($($parameter:ident: $ty:ty),*) $(-> $result:ty)?;)*) => {$(
        /// The method of `Rand` with this name, on the shared generator.
        #[track_caller]
        pub fn $name($($parameter: $ty),*) $(-> $result)? {
            shared().$name($($parameter),*)
        }
    )*};
}
use of_shared_generator;

#[inline]
#[track_caller]
fn check(is_valid: bool, function: &str) {
    if !is_valid {
        panic_text(&format!("invalid argument to {function}"));
    }
}

/// Lemire's method: a number below `bound`, without bias, from draws of `bits` bits.
#[inline]
fn below(bound: u64, bits: u32, draw: impl Fn() -> u64) -> u64 {
    let mask = u64::MAX >> (64 - bits);
    loop {
        let product = u128::from(draw()) * u128::from(bound);
        let low = product as u64 & mask;
        if low >= bound || low >= (bound.wrapping_neg() & mask) % bound {
            return (product >> bits) as u64;
        }
    }
}
