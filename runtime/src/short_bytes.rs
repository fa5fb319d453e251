//! Copying and comparing bytes without calling the C library, since most strings are short.
//!
//! Pieces that may overlap cover a whole range of lengths, so the length is seldom branched on.

use std::mem::MaybeUninit;

/// Where four pieces of four bytes start that cover a length from 4 to 16: in order, up to 15.
#[inline(always)]
fn quarters(length: usize) -> [usize; 4] {
    let step = length / 8 * 4;
    [0, step, length - 4 - step, length - 4]
}

/// The bytes that cover a length from 1 to 3.
#[inline(always)]
fn thirds(length: usize) -> [usize; 3] {
    [0, length / 2, length - 1]
}

/// `a == b`
#[inline]
pub fn are_equal(a: &[u8], b: &[u8]) -> bool {
    match a.len() {
        length if length != b.len() => false,
        length @ 1..4 => thirds(length).iter().fold(0, |bits, &at| bits | a[at] ^ b[at]) == 0,
        length @ 4..16 => quarters(length).iter().all(|&at| a[at..at + 4] == b[at..at + 4]),
        _ => a == b,
    }
}

/// The two have the same length.
#[inline(always)]
pub fn copy(to: &mut [MaybeUninit<u8>], from: &[u8]) {
    let to = &mut to[..from.len()];
    match from.len() {
        length @ 1..4 => thirds(length).into_iter().for_each(|at| _ = to[at].write(from[at])),
        length @ 16..=32 => {
            for at in [0, length - 16] {
                to[at..at + 16].write_copy_of_slice(&from[at..at + 16]);
            }
        }
        length @ 4..16 => {
            for at in quarters(length) {
                to[at..at + 4].write_copy_of_slice(&from[at..at + 4]);
            }
        }
        _ => _ = to.write_copy_of_slice(from),
    }
}
