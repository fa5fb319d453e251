//! Integers in groups of seven bits.

use gopr_runtime::{Any, Error, Int64, Slice, Untyped};
use gopr_std_base::io::{self, ByteReader, ByteReaderMethods};
use gopr_std_base::support::error;

/// The most bytes that a varint of 16 bits takes.
pub const MaxVarintLen16: Untyped<i64> = 3;
/// The most bytes that a varint of 32 bits takes.
pub const MaxVarintLen32: Untyped<i64> = 5;
/// The most bytes that a varint of 64 bits takes.
pub const MaxVarintLen64: Untyped<i64> = 10;

/// Calls `write_byte` with each byte of the varint.
#[inline(always)]
fn encode(mut number: u64, mut write_byte: impl FnMut(u8)) {
    while number > 0x7F {
        write_byte(number as u8 | 0x80);
        number >>= 7;
    }
    write_byte(number as u8);
}

#[inline]
fn fold_sign(number: i64) -> u64 {
    ((number << 1) ^ (number >> 63)) as u64
}

#[inline]
fn unfold_sign(folded: u64) -> i64 {
    (folded >> 1) as i64 ^ -((folded & 1) as i64)
}

/// Appends the number in groups of seven bits, lowest first.
#[inline]
pub fn AppendUvarint(mut buf: Slice<u8>, x: u64) -> Slice<u8> {
    encode(x, |byte| buf.push(byte));
    buf
}

/// `AppendUvarint`, with the sign in the lowest bit.
#[inline]
pub fn AppendVarint(buf: Slice<u8>, x: Int64) -> Slice<u8> {
    AppendUvarint(buf, fold_sign(x))
}

/// Writes what `AppendUvarint` would append, and returns its length.
#[inline]
#[track_caller]
pub fn PutUvarint(buf: &Slice<u8>, x: u64) -> i64 {
    let length = i64::from(x.checked_ilog2().unwrap_or(0) / 7 + 1);
    buf.at(length.min(buf.len() + 1) - 1);
    let mut cells = buf.cells().iter();
    encode(x, |byte| cells.next().into_iter().for_each(|cell| cell.set(byte)));
    length
}

/// Writes what `AppendVarint` would append, and returns its length.
#[inline]
#[track_caller]
pub fn PutVarint(buf: &Slice<u8>, x: Int64) -> i64 {
    PutUvarint(buf, fold_sign(x))
}

/// The varint at the start, and its length: 0 if it is cut short, and negative if too large.
#[inline]
pub fn Uvarint(buf: &Slice<u8>) -> (u64, i64) {
    decode(buf.iter())
}

/// [`Uvarint`] of `bytes`, of which it takes no more than it needs.
#[inline(always)]
fn decode(bytes: impl Iterator<Item = u8>) -> (u64, i64) {
    let mut number = 0;
    for (length, byte) in (1..).zip(bytes) {
        if length > MaxVarintLen64 || length == MaxVarintLen64 && (2..0x80).contains(&byte) {
            return (0, -length);
        }
        number |= u64::from(byte & 0x7F) << (7 * (length - 1));
        if byte < 0x80 {
            return (number, length);
        }
    }
    (0, 0)
}

/// `Uvarint` for a number with a sign.
#[inline]
pub fn Varint(buf: &Slice<u8>) -> (Int64, i64) {
    let (folded, length) = Uvarint(buf);
    (unfold_sign(folded), length)
}

/// Reads what `AppendUvarint` appends.
#[track_caller]
pub fn ReadUvarint(r: &ByteReader) -> (u64, Error) {
    let mut failure = None;
    let read_byte = |index| match r.ReadByte() {
        (byte, error) if error.is_nil() => Some(byte),
        (_, error) => {
            let is_truncated = index > 0 && error == io::EOF().get();
            failure = Some(if is_truncated { io::ErrUnexpectedEOF().get() } else { error });
            None
        }
    };
    match decode((0..MaxVarintLen64).map_while(read_byte)) {
        (number, 1..) => (number, Any::NIL),
        _ => (0, failure.unwrap_or_else(|| error("binary: varint overflows a 64-bit integer"))),
    }
}

/// Reads what `AppendVarint` appends.
#[track_caller]
pub fn ReadVarint(r: &ByteReader) -> (Int64, Error) {
    let (folded, failure) = ReadUvarint(r);
    (unfold_sign(folded), failure)
}
