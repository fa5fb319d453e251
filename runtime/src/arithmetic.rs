//! The integer operations where Rust's operators and Go's differ.

use std::fmt::Display;

use crate::{Ordered, fault, runtime_error, stop};

pub trait Integer: Copy + PartialEq {
    const ZERO: Self;
    fn quotient(self, divisor: Self) -> Self;
    fn remainder(self, divisor: Self) -> Self;
    fn shifted_left(self, count: u32) -> Self;
    fn shifted_right(self, count: u32) -> Self;
}

macro_rules! integers {
    ($($integer:ty)*) => {$(
        impl Integer for $integer {
            const ZERO: Self = 0;

            #[inline(always)]
            fn quotient(self, divisor: Self) -> Self {
                self.wrapping_div(divisor)
            }

            #[inline(always)]
            fn remainder(self, divisor: Self) -> Self {
                self.wrapping_rem(divisor)
            }

            #[inline(always)]
            fn shifted_left(self, count: u32) -> Self {
                self.unbounded_shl(count)
            }

            #[inline(always)]
            fn shifted_right(self, count: u32) -> Self {
                self.unbounded_shr(count)
            }
        }
    )*};
}

integers!(i8 i16 i32 i64 i128 u8 u16 u32 u64 u128);

/// Go lets the smallest integer divided by -1 wrap, whereas Rust's `/` panics on it.
#[inline(always)]
#[track_caller]
pub fn div<T: Integer>(dividend: T, divisor: T) -> T {
    if divisor == T::ZERO {
        fault::divide_by_zero();
    }
    dividend.quotient(divisor)
}

#[inline(always)]
#[track_caller]
pub fn rem<T: Integer>(dividend: T, divisor: T) -> T {
    if divisor == T::ZERO {
        fault::divide_by_zero();
    }
    dividend.remainder(divisor)
}

/// Go shifts by the whole count, whereas Rust takes it modulo the width.
#[inline(always)]
pub fn shl<T: Integer>(value: T, count: u64) -> T {
    value.shifted_left(count.min(128) as u32)
}

#[inline(always)]
pub fn shr<T: Integer>(value: T, count: u64) -> T {
    value.shifted_right(count.min(128) as u32)
}

/// A signed shift count.
#[inline(always)]
#[track_caller]
pub fn count(count: i64) -> u64 {
    if count < 0 {
        runtime_error("negative shift amount");
    }
    count as u64
}

/// `int64(x)`. Go leaves a value out of range to the processor; this is what x86-64 gives.
#[inline(always)]
pub fn truncate(x: f64) -> i64 {
    cfg_select! {
        target_arch = "x86_64" => {
            use std::arch::x86_64::{_mm_cvttsd_si64, _mm_set_sd};
            // SAFETY: every x86-64 processor has SSE2.
            unsafe { _mm_cvttsd_si64(_mm_set_sd(x)) }
        }
        _ => if x.abs() < -(i64::MIN as f64) { x as i64 } else { i64::MIN },
    }
}

/// `uint64(x)`, likewise.
#[inline]
pub fn truncate_unsigned(x: f64) -> u64 {
    let half = -(i64::MIN as f64);
    if x < half { truncate(x) as u64 } else { truncate(x - half) as u64 | 1 << 63 }
}

/// Converts an integer for a Rust parameter of another type, or stops the program.
#[inline]
#[track_caller]
pub fn narrow<T: Copy + Display, U: TryFrom<T>>(value: T) -> U {
    match U::try_from(value) {
        Ok(narrowed) => narrowed,
        Err(_) => stop(&format_args!("{value} is out of range for {}", std::any::type_name::<U>())),
    }
}

#[inline]
pub fn min<T: Ordered>(a: T, b: T) -> T {
    if a.is_nan() || a.precedes(&b) { a } else { b }
}

#[inline]
pub fn max<T: Ordered>(a: T, b: T) -> T {
    if a.is_nan() || b.precedes(&a) { a } else { b }
}
