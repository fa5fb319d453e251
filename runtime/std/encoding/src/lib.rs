//! Go's `encoding` packages, written by the conventions of [`gopr_runtime::export`].

#![forbid(unsafe_code)]
#![allow(non_snake_case, non_upper_case_globals)]

pub mod base32;
pub mod base64;
pub mod binary;
pub mod csv;
pub mod encoding;
pub mod hex;
pub mod json;
mod streams;

use std::borrow::Cow;

use gopr_runtime::Slice;

/// Copies the bytes to the start of `target`, and panics as an index would if that is too short.
#[inline]
#[track_caller]
fn fill(target: &Slice<u8>, bytes: &[u8]) -> i64 {
    if !bytes.is_empty() {
        target.at(bytes.len() as i64 - 1);
    }
    target.copy_bytes(bytes)
}

/// `text` without its line ends.
fn strip_line_ends(text: &[u8]) -> Cow<'_, [u8]> {
    let is_line_end = |byte: &u8| matches!(byte, b'\r' | b'\n');
    // Without an early exit, the test is vectorised.
    match text.iter().fold(false, |found, byte| found | is_line_end(byte)) {
        true => text.split(is_line_end).collect::<Vec<_>>().concat().into(),
        false => text.into(),
    }
}
