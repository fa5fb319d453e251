//! Go's `hash`: the interfaces of hash functions.

use gopr_runtime::{Error, Slice, interface};

interface! {
    /// A writer that can append the hash of what it has been given.
    pub trait HashMethods for Hash {
        fn Write(p: Slice<u8>) -> (i64, Error);
        fn Sum(b: Slice<u8>) -> Slice<u8>;
        fn Reset();
        fn Size() -> i64;
        fn BlockSize() -> i64;
    }

    /// A `Hash` whose result is a `uint32`.
    pub trait Hash32Methods for Hash32 {
        fn Sum32() -> u32;
        fn Write(p: Slice<u8>) -> (i64, Error);
        fn Sum(b: Slice<u8>) -> Slice<u8>;
        fn Reset();
        fn Size() -> i64;
        fn BlockSize() -> i64;
    }

    /// A `Hash` whose result is a `uint64`.
    pub trait Hash64Methods for Hash64 {
        fn Sum64() -> u64;
        fn Write(p: Slice<u8>) -> (i64, Error);
        fn Sum(b: Slice<u8>) -> Slice<u8>;
        fn Reset();
        fn Size() -> i64;
        fn BlockSize() -> i64;
    }
}
