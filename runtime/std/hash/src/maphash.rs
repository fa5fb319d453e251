//! Go's `hash/maphash`: seeded hashes for hash tables.

use std::hash::{BuildHasher, Hasher, RandomState};

use foldhash::quality::FixedState;
use gopr_runtime::{Any, Error, Slice, Str, Var, comparable, panic_text, record};

/// Selects a hash function. The zero `Seed` is invalid.
pub struct Seed {
    bits: Var<u64>,
}
record!(Seed { bits });
comparable!(Seed { bits });

/// A new random seed.
pub fn MakeSeed() -> Seed {
    Seed { bits: RandomState::new().hash_one(()).max(1).into() }
}

#[track_caller]
fn hash_bytes(seed: &Seed, bytes: &[u8]) -> u64 {
    if seed.bits.get() == 0 {
        panic_text("maphash: use of uninitialized Seed");
    }
    let mut hasher = FixedState::with_seed(seed.bits.get()).build_hasher();
    hasher.write_usize(bytes.len());
    hasher.write(bytes);
    hasher.finish()
}

/// The hash of `b`.
#[track_caller]
pub fn Bytes(seed: Seed, b: &Slice<u8>) -> u64 {
    hash_bytes(&seed, b.lend())
}

/// The hash of `s`.
#[track_caller]
pub fn String(seed: Seed, s: &Str) -> u64 {
    hash_bytes(&seed, s)
}

/// The hash of `v`. Equal values have equal hashes.
#[track_caller]
pub fn Comparable<T: gopr_runtime::Comparable>(seed: Seed, v: T) -> u64 {
    let mut hasher = gopr_runtime::Hasher::default();
    gopr_runtime::Comparable::hash(&v, &mut hasher);
    hash_bytes(&seed, &hasher.finish().to_le_bytes())
}

/// The hash of the bytes that are written to it. The zero `Hash` has a random seed.
pub struct Hash {
    seed: Var<Seed>,
    written: Var<Str>,
}
record!(Hash { seed, written });

impl Hash {
    /// Its seed.
    pub fn Seed(&self) -> Seed {
        if self.seed.bits.get() == 0 {
            self.seed.set(MakeSeed());
        }
        self.seed.get()
    }

    /// Starts again with `seed`.
    pub fn SetSeed(&self, seed: Seed) {
        self.seed.set(seed);
        self.Reset();
    }

    /// Starts again with the same seed.
    pub fn Reset(&self) {
        self.written.take();
    }

    /// Adds `b`.
    pub fn Write(&self, b: &Slice<u8>) -> (i64, Error) {
        self.WriteString(&Str::from_bytes(b))
    }

    /// Adds `s`.
    pub fn WriteString(&self, s: &Str) -> (i64, Error) {
        self.written.push(s);
        (s.size(), Any::NIL)
    }

    /// Adds `b`.
    pub fn WriteByte(&self, b: u8) -> Error {
        self.written.push(&[b]);
        Any::NIL
    }

    /// The hash of what has been written.
    pub fn Sum64(&self) -> u64 {
        hash_bytes(&self.Seed(), &self.written.get())
    }

    /// Appends `Sum64`, lowest byte first.
    pub fn Sum(&self, b: Slice<u8>) -> Slice<u8> {
        b.append(self.Sum64().to_le_bytes())
    }

    /// The length of the hash in bytes.
    pub fn Size(&self) -> i64 {
        8
    }

    /// The most efficient length for a write.
    pub fn BlockSize(&self) -> i64 {
        128
    }
}
