//! Rust helpers that the standard crates share. No program can import this module.

pub mod float;
pub mod fs;
pub mod integer;
pub mod methods;
pub mod quote;
pub mod stdio;
pub mod syscall;

use std::cell::Cell;
use std::mem::ManuallyDrop;

use gopr_runtime::{Error, Slice, Str, utf8};

pub use crate::text::Text;
pub use crate::text::search::{find_byte, has_prefix};

/// `errors.New` of a Rust string.
pub fn error(message: impl Into<Str>) -> Error {
    crate::errors::New(message.into())
}

/// `err.Error()`
#[track_caller]
pub fn message_of(error: &Error) -> Str {
    error.call("Error", ())
}

/// A new `[]byte` that is not nil.
#[inline]
pub fn bytes_of(bytes: &[u8]) -> Slice<u8> {
    Slice::from_bytes(bytes)
}

/// A buffer that is handed on when it drops, so that building text allocates only its result.
pub struct Scratch(pub Vec<u8>);

thread_local! {
    static SPARE: ManuallyDrop<Cell<Vec<u8>>> = const { ManuallyDrop::new(Cell::new(Vec::new())) };
}

impl Default for Scratch {
    #[inline]
    fn default() -> Scratch {
        Scratch(SPARE.with(|spare| spare.take()))
    }
}

impl Drop for Scratch {
    #[inline]
    fn drop(&mut self) {
        const LARGEST_KEPT: usize = 1 << 20;
        if self.0.capacity() <= LARGEST_KEPT {
            self.0.clear();
            SPARE.with(|spare| spare.set(std::mem::take(&mut self.0)));
        }
    }
}

/// The string that `write` builds.
#[inline]
pub fn built(write: impl FnOnce(&mut Vec<u8>)) -> Str {
    let mut scratch = Scratch::default();
    write(&mut scratch.0);
    Str::new(&scratch.0)
}

/// `append(bytes, …)` of what `write` builds.
#[inline]
pub fn appended(mut bytes: Slice<u8>, write: impl FnOnce(&mut Vec<u8>)) -> Slice<u8> {
    let mut scratch = Scratch::default();
    write(&mut scratch.0);
    bytes.extend_bytes(&scratch.0);
    bytes
}

#[inline]
pub fn write_rune(out: &mut Vec<u8>, rune: i32) {
    match rune {
        0..0x80 => out.push(rune as u8),
        _ => out.extend_from_slice(utf8::to_char(rune).encode_utf8(&mut [0; 4]).as_bytes()),
    }
}

/// Each rune, with the bytes that spell it.
#[inline]
pub fn pieces(mut text: &[u8]) -> impl Iterator<Item = (i32, &[u8])> {
    std::iter::from_fn(move || {
        let (rune, width) = utf8::decode(text);
        text.split_off(..width).filter(|_| width > 0).map(|bytes| (rune, bytes))
    })
}

#[inline]
pub fn rune_count(text: &[u8]) -> usize {
    if text.is_ascii() { text.len() } else { utf8::Runes::new(text).count() }
}
