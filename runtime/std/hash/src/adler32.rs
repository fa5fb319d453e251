//! Go's `hash/adler32`.

use adler2::Adler32;
use gopr_runtime::{Slice, Untyped};

use crate::hash::Hash32;
use crate::running::{Function, start};

/// The length of a checksum in bytes.
pub const Size: Untyped<i64> = 4;

/// The checksum of `data`.
pub fn Checksum(data: &Slice<u8>) -> u32 {
    adler2::adler32_slice(data.lend())
}

/// A hash that computes the checksum.
pub fn New() -> Hash32 {
    start(Adler32::new())
}

impl Function for Adler32 {
    fn write(&mut self, bytes: &[u8]) {
        self.write_slice(bytes);
    }

    fn reset(&mut self) {
        *self = Adler32::new();
    }

    fn sum_size(&self) -> usize {
        4
    }

    fn get_number(&self) -> u64 {
        self.checksum().into()
    }
}
