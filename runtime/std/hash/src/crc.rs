//! Cyclic redundancy checks with any reversed polynomial, which Go's API passes as a table.

use gopr_runtime::{Array, Ptr, Slice, Value};

use crate::running::Function;

const IEEE: u64 = crate::crc32::IEEE as u64;
const CASTAGNOLI: u64 = crate::crc32::Castagnoli as u64;

pub trait Word: Value + Copy + Into<u64> + TryFrom<u64> {
    /// Keeps the low bits of `bits`.
    fn truncate(bits: u64) -> Self {
        let mask = u64::MAX >> (64 - 8 * size_of::<Self>());
        Self::try_from(bits & mask).unwrap_or_else(|_| unreachable!("it is masked"))
    }
}

impl Word for u32 {}
impl Word for u64 {}

pub type Table<W> = Ptr<Array<W, 256>>;

pub fn build_table<W: Word>(polynomial: W) -> Table<W> {
    let shift = |crc: u64, _| (crc >> 1) ^ ((crc & 1) * polynomial.into());
    let entries = (0..256).map(|byte| W::truncate((0..8).fold(byte, shift)));
    Ptr::new(Array::from_slice(&Slice::from_iter(entries)))
}

#[track_caller]
pub fn update_checksum<W: Word>(checksum: W, table: &Table<W>, mut bytes: &[u8]) -> W {
    /// From this length on, building the tables for eight bytes at a time pays.
    const MIN_SLICED_LENGTH: usize = 4096;
    // The entry for the highest bit is the polynomial.
    match (size_of::<W>(), table.at(0x80).get().into(), checksum.into() as u32) {
        (4, IEEE, checksum) => {
            let mut hasher = crc32fast::Hasher::new_with_initial(checksum);
            hasher.update(bytes);
            return W::truncate(hasher.finalize().into());
        }
        (4, CASTAGNOLI, checksum) => {
            return W::truncate(crc32c::crc32c_append(checksum, bytes).into());
        }
        _ => {}
    }
    let invert = |crc: u64| W::truncate(!crc);
    let step = |crc: u64, &byte: &u8| table.at((crc as u8 ^ byte).into()).get().into() ^ (crc >> 8);
    let mut crc = invert(checksum.into()).into();
    if bytes.len() >= MIN_SLICED_LENGTH {
        // `tables[n][byte]` is the effect of `byte` when `7 - n` bytes follow it.
        let mut tables = [std::array::from_fn::<_, 256, _>(|byte| step(0, &(byte as u8))); 8];
        for index in (0..7).rev() {
            tables[index] = tables[index + 1].map(|crc| step(crc, &0));
        }
        let (words, rest) = bytes.as_chunks();
        for &word in words {
            let entries = (crc ^ u64::from_le_bytes(word)).to_le_bytes().into_iter().zip(&tables);
            crc = entries.fold(0, |sum, (byte, table)| sum ^ table[usize::from(byte)]);
        }
        bytes = rest;
    }
    invert(bytes.iter().fold(crc, step))
}

pub struct Checksum<W>(pub W, pub Table<W>);

impl<W: Word> Function for Checksum<W> {
    fn write(&mut self, bytes: &[u8]) {
        self.0 = update_checksum(self.0, &self.1, bytes);
    }

    fn reset(&mut self) {
        self.0 = W::truncate(0);
    }

    fn sum_size(&self) -> usize {
        size_of::<W>()
    }

    fn get_number(&self) -> u64 {
        self.0.into()
    }
}
