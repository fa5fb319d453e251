//! Go's `crypto/sha256`.

use gopr_runtime::{Array, Slice, Untyped};

use crate::hash::Hash;
use crate::running::{Crypto, digest_of, start};

/// The length of a digest in bytes.
pub const Size: Untyped<i64> = 32;
/// How many bytes SHA-256 takes at a time.
pub const BlockSize: Untyped<i64> = 64;

/// A hash that computes SHA-256.
pub fn New() -> Hash {
    start(Crypto::<::sha2::Sha256>::default())
}

/// The SHA-256 digest of the bytes.
pub fn Sum256(data: &Slice<u8>) -> Array<u8, 32> {
    digest_of::<::sha2::Sha256, _>(data)
}
