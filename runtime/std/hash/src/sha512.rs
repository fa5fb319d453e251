//! Go's `crypto/sha512`.

use gopr_runtime::{Array, Slice, Untyped};

use crate::hash::Hash;
use crate::running::{Crypto, digest_of, start};

/// The length of a digest in bytes.
pub const Size: Untyped<i64> = 64;
/// How many bytes SHA-512 takes at a time.
pub const BlockSize: Untyped<i64> = 128;

/// A hash that computes SHA-512.
pub fn New() -> Hash {
    start(Crypto::<::sha2::Sha512>::default())
}

/// The SHA-512 digest of the bytes.
pub fn Sum512(data: &Slice<u8>) -> Array<u8, 64> {
    digest_of::<::sha2::Sha512, _>(data)
}
