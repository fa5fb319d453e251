//! Go's `hash/fnv`: the hash functions of Fowler, Noll and Vo.

use gopr_runtime::Any;

use crate::hash::{Hash32, Hash64};
use crate::running::{Function, start};

/// FNV-1 of 32 bits.
pub fn New32() -> Hash32 {
    begin(NARROW, fnv_1)
}

/// FNV-1a of 32 bits.
pub fn New32a() -> Hash32 {
    begin(NARROW, fnv_1a)
}

/// FNV-1 of 64 bits.
pub fn New64() -> Hash64 {
    begin(WIDE, fnv_1)
}

/// FNV-1a of 64 bits.
pub fn New64a() -> Hash64 {
    begin(WIDE, fnv_1a)
}

struct Width {
    bytes: usize,
    basis: u64,
    prime: u64,
}

const NARROW: Width = Width { bytes: 4, basis: 0x811C_9DC5, prime: 0x0100_0193 };
const WIDE: Width = Width { bytes: 8, basis: 0xCBF2_9CE4_8422_2325, prime: 0x0100_0000_01B3 };

fn fnv_1(state: u64, byte: u64, prime: u64) -> u64 {
    state.wrapping_mul(prime) ^ byte
}

fn fnv_1a(state: u64, byte: u64, prime: u64) -> u64 {
    (state ^ byte).wrapping_mul(prime)
}

/// A narrow one computes 64 bits too, since its lower half never depends on the upper.
struct Fnv<Step> {
    state: u64,
    width: Width,
    step: Step,
}

fn begin(width: Width, step: impl Fn(u64, u64, u64) -> u64 + 'static) -> Any {
    start(Fnv { state: width.basis, width, step })
}

impl<Step: Fn(u64, u64, u64) -> u64 + 'static> Function for Fnv<Step> {
    fn write(&mut self, bytes: &[u8]) {
        let step = |state, &byte: &u8| (self.step)(state, byte.into(), self.width.prime);
        self.state = bytes.iter().fold(self.state, step);
    }

    fn reset(&mut self) {
        self.state = self.width.basis;
    }

    fn sum_size(&self) -> usize {
        self.width.bytes
    }

    fn get_number(&self) -> u64 {
        self.state
    }
}
