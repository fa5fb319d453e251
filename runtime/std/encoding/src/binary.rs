//! Go's `encoding/binary`.

mod values;
mod varint;

use gopr_runtime::{Slice, Str, Var, Variable, comparable, interface, lit, record, variable};
pub use values::*;
pub use varint::*;

interface! {
    /// How integers are laid out as bytes.
    pub trait ByteOrderMethods for ByteOrder {
        fn Uint16(b: Slice<u8>) -> u16;
        fn PutUint16(b: Slice<u8>, v: u16);
        fn Uint32(b: Slice<u8>) -> u32;
        fn PutUint32(b: Slice<u8>, v: u32);
        fn Uint64(b: Slice<u8>) -> u64;
        fn PutUint64(b: Slice<u8>, v: u64);
        fn String() -> Str;
    }
}

/// One of the two usual byte orders.
pub struct Endianness {
    is_big: Var<bool>,
}
record!(Endianness { is_big });
comparable!(Endianness { is_big });

/// The highest byte comes first.
#[inline]
pub fn BigEndian() -> Variable<Endianness> {
    variable!(Endianness, Endianness { is_big: true.into() })
}

/// The lowest byte comes first.
#[inline]
pub fn LittleEndian() -> Variable<Endianness> {
    variable!(Endianness, Endianness { is_big: false.into() })
}

/// The order of this machine.
pub fn NativeEndian() -> Variable<Endianness> {
    if cfg!(target_endian = "big") { BigEndian() } else { LittleEndian() }
}

#[inline]
#[track_caller]
fn first<const N: usize>(bytes: &Slice<u8>) -> [u8; N] {
    bytes.at(N as i64 - 1);
    *bytes.lend().first_chunk().expect("the last index has been checked")
}

impl Endianness {
    /// Converts between this order and lowest first.
    #[inline]
    fn arranged<const N: usize>(&self, bytes: [u8; N]) -> [u8; N] {
        // As one number, the bytes are reversed by one instruction.
        let mut padded = [0; 8];
        padded[..N].copy_from_slice(&bytes);
        let number = u64::from_le_bytes(padded);
        let number = if self.is_big.get() { number.swap_bytes() >> (64 - 8 * N) } else { number };
        *number.to_le_bytes().first_chunk().expect("`N` is at most 8")
    }

    /// Its name.
    pub fn String(self) -> Str {
        lit(if self.is_big.get() { "BigEndian" } else { "LittleEndian" })
    }

    /// The `uint16` at the start of `b`.
    #[inline]
    #[track_caller]
    pub fn Uint16(self, b: &Slice<u8>) -> u16 {
        u16::from_le_bytes(self.arranged(first(b)))
    }

    /// Writes a `uint16` at the start of `b`.
    #[inline]
    #[track_caller]
    pub fn PutUint16(self, b: &Slice<u8>, v: u16) {
        crate::fill(b, &self.arranged(v.to_le_bytes()));
    }

    /// Appends a `uint16`.
    #[inline]
    pub fn AppendUint16(self, b: Slice<u8>, v: u16) -> Slice<u8> {
        b.append(self.arranged(v.to_le_bytes()))
    }

    /// The `uint32` at the start of `b`.
    #[inline]
    #[track_caller]
    pub fn Uint32(self, b: &Slice<u8>) -> u32 {
        u32::from_le_bytes(self.arranged(first(b)))
    }

    /// Writes a `uint32` at the start of `b`.
    #[inline]
    #[track_caller]
    pub fn PutUint32(self, b: &Slice<u8>, v: u32) {
        crate::fill(b, &self.arranged(v.to_le_bytes()));
    }

    /// Appends a `uint32`.
    #[inline]
    pub fn AppendUint32(self, b: Slice<u8>, v: u32) -> Slice<u8> {
        b.append(self.arranged(v.to_le_bytes()))
    }

    /// The `uint64` at the start of `b`.
    #[inline]
    #[track_caller]
    pub fn Uint64(self, b: &Slice<u8>) -> u64 {
        u64::from_le_bytes(self.arranged(first(b)))
    }

    /// Writes a `uint64` at the start of `b`.
    #[inline]
    #[track_caller]
    pub fn PutUint64(self, b: &Slice<u8>, v: u64) {
        crate::fill(b, &self.arranged(v.to_le_bytes()));
    }

    /// Appends a `uint64`.
    #[inline]
    pub fn AppendUint64(self, b: Slice<u8>, v: u64) -> Slice<u8> {
        b.append(self.arranged(v.to_le_bytes()))
    }
}
