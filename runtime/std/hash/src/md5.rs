//! Go's `crypto/md5`.

use gopr_runtime::{Array, Slice, Untyped};

use crate::hash::Hash;
use crate::running::{Crypto, digest_of, start};

/// The length of a digest in bytes.
pub const Size: Untyped<i64> = 16;
/// How many bytes MD5 takes at a time.
pub const BlockSize: Untyped<i64> = 64;

/// A hash that computes MD5.
pub fn New() -> Hash {
    start(Crypto::<::md5::Md5>::default())
}

/// The MD5 digest of the bytes.
pub fn Sum(data: &Slice<u8>) -> Array<u8, 16> {
    digest_of::<::md5::Md5, _>(data)
}
