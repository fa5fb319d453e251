//! Go's `hash/crc32`.

use crc32fast::Hasher;
use gopr_runtime::{Array, Named, Ptr, Slice, Untyped, Variable, variable};

use crate::crc::{Checksum as Running, build_table, update_checksum};
use crate::hash::Hash32;
use crate::running::{Function, start};

/// The length of a checksum in bytes.
pub const Size: Untyped<i64> = 4;
/// The polynomial of Ethernet, gzip and PNG.
pub const IEEE: Untyped<u32> = 0xEDB8_8320;
/// The polynomial of iSCSI.
pub const Castagnoli: Untyped<u32> = 0x82F6_3B78;
/// Koopman's polynomial.
pub const Koopman: Untyped<u32> = 0xEB31_D82E;

/// The checksum of each byte, for one polynomial.
pub type Table = Named<Array<u32, 256>>;

/// The table for `IEEE`.
pub fn IEEETable() -> Variable<Ptr<Table>> {
    variable!(Ptr<Table>, MakeTable(IEEE))
}

/// The table for the reversed polynomial `poly`.
pub fn MakeTable(poly: u32) -> Ptr<Table> {
    build_table(poly)
}

/// The checksum of `data`.
#[track_caller]
pub fn Checksum(data: &Slice<u8>, tab: &Ptr<Table>) -> u32 {
    Update(0, tab, data)
}

/// The checksum after `crc` has been extended by `p`.
#[track_caller]
pub fn Update(crc: u32, tab: &Ptr<Table>, p: &Slice<u8>) -> u32 {
    update_checksum(crc, tab, p.lend())
}

/// A hash that computes the checksum.
pub fn New(tab: Ptr<Table>) -> Hash32 {
    start(Running(0, tab))
}

/// The `IEEE` checksum of the bytes.
pub fn ChecksumIEEE(data: &Slice<u8>) -> u32 {
    crc32fast::hash(data.lend())
}

/// A hash that computes the `IEEE` checksum.
pub fn NewIEEE() -> Hash32 {
    start(Hasher::new())
}

impl Function for Hasher {
    fn write(&mut self, bytes: &[u8]) {
        self.update(bytes);
    }

    fn reset(&mut self) {
        Hasher::reset(self);
    }

    fn sum_size(&self) -> usize {
        4
    }

    fn get_number(&self) -> u64 {
        self.clone().finalize().into()
    }
}
