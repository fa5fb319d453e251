//! Go's `crypto/sha1`.

use gopr_runtime::{Array, Slice, Untyped};

use crate::hash::Hash;
use crate::running::{Crypto, digest_of, start};

/// The length of a digest in bytes.
pub const Size: Untyped<i64> = 20;
/// How many bytes SHA-1 takes at a time.
pub const BlockSize: Untyped<i64> = 64;

/// A hash that computes SHA-1.
pub fn New() -> Hash {
    start(Crypto::<::sha1::Sha1>::default())
}

/// The SHA-1 digest of the bytes.
pub fn Sum(data: &Slice<u8>) -> Array<u8, 20> {
    digest_of::<::sha1::Sha1, _>(data)
}
