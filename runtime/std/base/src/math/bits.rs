//! Go's `math/bits`.

use gopr_runtime::instructions::count_ones;
use gopr_runtime::{Uint, Untyped, runtime_error};

/// The number of bits in a `uint`.
pub const UintSize: Untyped<i64> = 64;

/// How many zeros come before the highest one of a `uint`.
#[inline]
pub fn LeadingZeros(x: Uint) -> i64 {
    x.leading_zeros().into()
}

/// How many zeros come after the lowest one of a `uint`.
#[inline]
pub fn TrailingZeros(x: Uint) -> i64 {
    x.trailing_zeros().into()
}

/// How many ones a `uint` has.
#[inline]
pub fn OnesCount(x: Uint) -> i64 {
    count_ones(x)
}

/// How many bits of a `uint` are needed.
#[inline]
pub fn Len(x: Uint) -> i64 {
    64 - LeadingZeros(x)
}

/// A `uint` with its bits in the opposite order.
#[inline]
pub fn Reverse(x: Uint) -> Uint {
    x.reverse_bits()
}

/// A `uint` with its bytes in the opposite order.
#[inline]
pub fn ReverseBytes(x: Uint) -> Uint {
    x.swap_bytes()
}

/// A `uint` rotated left; right if `k` is negative.
#[inline]
pub fn RotateLeft(x: Uint, k: i64) -> Uint {
    x.rotate_left(k as u32)
}

/// How many zeros come before the highest one of a `uint8`.
#[inline]
pub fn LeadingZeros8(x: u8) -> i64 {
    x.leading_zeros().into()
}

/// How many zeros come after the lowest one of a `uint8`.
#[inline]
pub fn TrailingZeros8(x: u8) -> i64 {
    x.trailing_zeros().into()
}

/// How many ones a `uint8` has.
#[inline]
pub fn OnesCount8(x: u8) -> i64 {
    count_ones(x.into())
}

/// How many bits of a `uint8` are needed.
#[inline]
pub fn Len8(x: u8) -> i64 {
    8 - LeadingZeros8(x)
}

/// A `uint8` with its bits in the opposite order.
#[inline]
pub fn Reverse8(x: u8) -> u8 {
    x.reverse_bits()
}

/// A `uint8` rotated left; right if `k` is negative.
#[inline]
pub fn RotateLeft8(x: u8, k: i64) -> u8 {
    x.rotate_left(k as u32)
}

/// How many zeros come before the highest one of a `uint16`.
#[inline]
pub fn LeadingZeros16(x: u16) -> i64 {
    x.leading_zeros().into()
}

/// How many zeros come after the lowest one of a `uint16`.
#[inline]
pub fn TrailingZeros16(x: u16) -> i64 {
    x.trailing_zeros().into()
}

/// How many ones a `uint16` has.
#[inline]
pub fn OnesCount16(x: u16) -> i64 {
    count_ones(x.into())
}

/// How many bits of a `uint16` are needed.
#[inline]
pub fn Len16(x: u16) -> i64 {
    16 - LeadingZeros16(x)
}

/// A `uint16` with its bits in the opposite order.
#[inline]
pub fn Reverse16(x: u16) -> u16 {
    x.reverse_bits()
}

/// A `uint16` with its bytes in the opposite order.
#[inline]
pub fn ReverseBytes16(x: u16) -> u16 {
    x.swap_bytes()
}

/// A `uint16` rotated left; right if `k` is negative.
#[inline]
pub fn RotateLeft16(x: u16, k: i64) -> u16 {
    x.rotate_left(k as u32)
}

/// How many zeros come before the highest one of a `uint32`.
#[inline]
pub fn LeadingZeros32(x: u32) -> i64 {
    x.leading_zeros().into()
}

/// How many zeros come after the lowest one of a `uint32`.
#[inline]
pub fn TrailingZeros32(x: u32) -> i64 {
    x.trailing_zeros().into()
}

/// How many ones a `uint32` has.
#[inline]
pub fn OnesCount32(x: u32) -> i64 {
    count_ones(x.into())
}

/// How many bits of a `uint32` are needed.
#[inline]
pub fn Len32(x: u32) -> i64 {
    32 - LeadingZeros32(x)
}

/// A `uint32` with its bits in the opposite order.
#[inline]
pub fn Reverse32(x: u32) -> u32 {
    x.reverse_bits()
}

/// A `uint32` with its bytes in the opposite order.
#[inline]
pub fn ReverseBytes32(x: u32) -> u32 {
    x.swap_bytes()
}

/// A `uint32` rotated left; right if `k` is negative.
#[inline]
pub fn RotateLeft32(x: u32, k: i64) -> u32 {
    x.rotate_left(k as u32)
}

/// How many zeros come before the highest one of a `uint64`.
#[inline]
pub fn LeadingZeros64(x: u64) -> i64 {
    x.leading_zeros().into()
}

/// How many zeros come after the lowest one of a `uint64`.
#[inline]
pub fn TrailingZeros64(x: u64) -> i64 {
    x.trailing_zeros().into()
}

/// How many ones a `uint64` has.
#[inline]
pub fn OnesCount64(x: u64) -> i64 {
    count_ones(x)
}

/// How many bits of a `uint64` are needed.
#[inline]
pub fn Len64(x: u64) -> i64 {
    64 - LeadingZeros64(x)
}

/// A `uint64` with its bits in the opposite order.
#[inline]
pub fn Reverse64(x: u64) -> u64 {
    x.reverse_bits()
}

/// A `uint64` with its bytes in the opposite order.
#[inline]
pub fn ReverseBytes64(x: u64) -> u64 {
    x.swap_bytes()
}

/// A `uint64` rotated left; right if `k` is negative.
#[inline]
pub fn RotateLeft64(x: u64, k: i64) -> u64 {
    x.rotate_left(k as u32)
}

/// The sum of `uint`s, and the carry.
#[inline]
pub fn Add(x: Uint, y: Uint, carry: Uint) -> (Uint, Uint) {
    let (sum, carry) = x.carrying_add(y, carry != 0);
    (sum, carry.into())
}

/// The difference of `uint`s, and the borrow.
#[inline]
pub fn Sub(x: Uint, y: Uint, borrow: Uint) -> (Uint, Uint) {
    let (difference, borrow) = x.borrowing_sub(y, borrow != 0);
    (difference, borrow.into())
}

/// The high and the low half of the product of `uint`s.
#[inline]
pub fn Mul(x: Uint, y: Uint) -> (Uint, Uint) {
    let (low, high) = x.carrying_mul(y, 0);
    (high, low)
}

/// The quotient, which must fit, and the remainder of a double `uint`.
#[inline]
#[track_caller]
pub fn Div(hi: Uint, lo: Uint, y: Uint) -> (Uint, Uint) {
    divide(hi, lo, y, 64)
}

/// The remainder of a double `uint`.
#[inline]
#[track_caller]
pub fn Rem(hi: Uint, lo: Uint, y: Uint) -> Uint {
    Div(hi.checked_rem(y).unwrap_or(0), lo, y).1
}

/// The sum of `uint32`s, and the carry.
#[inline]
pub fn Add32(x: u32, y: u32, carry: u32) -> (u32, u32) {
    let (sum, carry) = x.carrying_add(y, carry != 0);
    (sum, carry.into())
}

/// The difference of `uint32`s, and the borrow.
#[inline]
pub fn Sub32(x: u32, y: u32, borrow: u32) -> (u32, u32) {
    let (difference, borrow) = x.borrowing_sub(y, borrow != 0);
    (difference, borrow.into())
}

/// The high and the low half of the product of `uint32`s.
#[inline]
pub fn Mul32(x: u32, y: u32) -> (u32, u32) {
    let (low, high) = x.carrying_mul(y, 0);
    (high, low)
}

/// The quotient, which must fit, and the remainder of a double `uint32`.
#[inline]
#[track_caller]
pub fn Div32(hi: u32, lo: u32, y: u32) -> (u32, u32) {
    let (quotient, remainder) = divide(hi.into(), lo.into(), y.into(), 32);
    (quotient as u32, remainder as u32)
}

/// The remainder of a double `uint32`.
#[inline]
#[track_caller]
pub fn Rem32(hi: u32, lo: u32, y: u32) -> u32 {
    Div32(hi.checked_rem(y).unwrap_or(0), lo, y).1
}

/// The sum of `uint64`s, and the carry.
#[inline]
pub fn Add64(x: u64, y: u64, carry: u64) -> (u64, u64) {
    let (sum, carry) = x.carrying_add(y, carry != 0);
    (sum, carry.into())
}

/// The difference of `uint64`s, and the borrow.
#[inline]
pub fn Sub64(x: u64, y: u64, borrow: u64) -> (u64, u64) {
    let (difference, borrow) = x.borrowing_sub(y, borrow != 0);
    (difference, borrow.into())
}

/// The high and the low half of the product of `uint64`s.
#[inline]
pub fn Mul64(x: u64, y: u64) -> (u64, u64) {
    let (low, high) = x.carrying_mul(y, 0);
    (high, low)
}

/// The quotient, which must fit, and the remainder of a double `uint64`.
#[inline]
#[track_caller]
pub fn Div64(hi: u64, lo: u64, y: u64) -> (u64, u64) {
    divide(hi, lo, y, 64)
}

/// The remainder of a double `uint64`.
#[inline]
#[track_caller]
pub fn Rem64(hi: u64, lo: u64, y: u64) -> u64 {
    Div64(hi.checked_rem(y).unwrap_or(0), lo, y).1
}

#[inline]
#[track_caller]
fn divide(high: u64, low: u64, divisor: u64, width: u32) -> (u64, u64) {
    if divisor <= high {
        runtime_error(if divisor == 0 { "integer divide by zero" } else { "integer overflow" });
    }
    let quotient = ((u128::from(high) << width | u128::from(low)) / u128::from(divisor)) as u64;
    (quotient, low.wrapping_sub(quotient.wrapping_mul(divisor)))
}
