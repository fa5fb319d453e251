//! Go's `io`: the interfaces of streams, and the functions that work on any of them.

mod interfaces;
mod pipe;
mod readers;
mod writers;

use gopr_runtime::{Any, Error, Int64, Ptr, Slice, Str, Untyped, Variable, panic_text, variable};

pub use interfaces::*;
pub use pipe::*;
pub use readers::*;
pub use writers::*;

use crate::support::stdio::{Checking, is_stdout, write_stdout};
use crate::support::{bytes_of, error};

/// Seek from the start of the stream.
pub const SeekStart: Untyped<i64> = 0;
/// Seek from the current position.
pub const SeekCurrent: Untyped<i64> = 1;
/// Seek from the end of the stream.
pub const SeekEnd: Untyped<i64> = 2;

const COPY_BUFFER_SIZE: i64 = 32 * 1024;

/// What a read returns when the input has ended.
pub fn EOF() -> Variable<Error> {
    variable!(Error, error("EOF"))
}

/// The input ended in the middle of something.
pub fn ErrUnexpectedEOF() -> Variable<Error> {
    variable!(Error, error("unexpected EOF"))
}

/// A write took fewer bytes than it was given, without saying why.
pub fn ErrShortWrite() -> Variable<Error> {
    variable!(Error, error("short write"))
}

/// The buffer is too small for what has to be read.
pub fn ErrShortBuffer() -> Variable<Error> {
    variable!(Error, error("short buffer"))
}

/// A reader keeps returning neither data nor an error.
pub fn ErrNoProgress() -> Variable<Error> {
    variable!(Error, error("multiple Read calls return no data or error"))
}

/// The pipe has been closed.
pub fn ErrClosedPipe() -> Variable<Error> {
    variable!(Error, error("io: read/write on closed pipe"))
}

#[doc(hidden)]
pub fn is_eof(error: &Error) -> bool {
    !error.is_nil() && *error == EOF().get()
}

/// The end of the input is no failure for those who read up to it.
#[doc(hidden)]
pub fn unless_eof(error: Error) -> Error {
    if is_eof(&error) { Any::NIL } else { error }
}

#[doc(hidden)]
#[track_caller]
pub fn write_bytes(w: &Writer, bytes: &[u8]) -> (i64, Error) {
    w.Write(bytes_of(bytes))
}

/// One write, which fails unless it takes everything.
#[doc(hidden)]
#[track_caller]
pub fn write_whole(w: &Writer, bytes: &Slice<u8>) -> (i64, Error) {
    match w.Write(bytes.clone()) {
        (count, failure) if failure.is_nil() && count < bytes.len() => {
            (count, ErrShortWrite().get())
        }
        outcome => outcome,
    }
}

/// Writes a string to `w`.
#[track_caller]
pub fn WriteString(w: &Writer, s: &Str) -> (i64, Error) {
    match w.method("WriteString") {
        Some(write_string) => write_string(w, (s.clone(),)),
        None => write_bytes(w, s),
    }
}

#[doc(hidden)]
#[track_caller]
pub fn WriteString_unchecked(w: &Writer, s: &Str) -> (i64, Error) {
    if is_stdout(w) { write_stdout(s, Checking::Unchecked) } else { WriteString(w, s) }
}

/// Reads up to the end of the input, which is not an error.
#[track_caller]
pub fn ReadAll(r: &Reader) -> (Slice<u8>, Error) {
    read_to_end(0, &mut |space| r.Read(space.clone()))
}

#[doc(hidden)]
pub fn read_to_end(expected_size: i64, read: Transfer) -> (Slice<u8>, Error) {
    // The read that finds the end needs room too.
    let mut all = Slice::with_capacity(0, (expected_size + 1).max(512));
    loop {
        all.reserve(1);
        let (count, failure) = read(&all.slice(all.len(), all.cap()));
        all = all.slice(0, all.len() + count);
        if !failure.is_nil() {
            return (all, unless_eof(failure));
        }
    }
}

/// Reads until `buf` holds at least `min` bytes.
#[track_caller]
pub fn ReadAtLeast(r: &Reader, buf: &Slice<u8>, min: i64) -> (i64, Error) {
    if buf.len() < min {
        return (0, ErrShortBuffer().get());
    }
    let mut filled = 0;
    while filled < min {
        let (count, failure) = r.Read(buf.from(filled));
        filled += count;
        if filled < min && !failure.is_nil() {
            let is_cut_short = filled > 0 && is_eof(&failure);
            return (filled, if is_cut_short { ErrUnexpectedEOF().get() } else { failure });
        }
    }
    (filled, Any::NIL)
}

/// Reads until `buf` is full.
#[track_caller]
pub fn ReadFull(r: &Reader, buf: &Slice<u8>) -> (i64, Error) {
    ReadAtLeast(r, buf, buf.len())
}

/// Copies all of `src` to `dst`, and returns the number of bytes.
#[track_caller]
pub fn Copy(dst: &Writer, src: &Reader) -> (Int64, Error) {
    CopyBuffer(dst, src, &Slice::NIL)
}

/// Like `Copy`, through the given buffer.
#[track_caller]
pub fn CopyBuffer(dst: &Writer, src: &Reader, buf: &Slice<u8>) -> (Int64, Error) {
    if buf.is_empty() && !buf.is_nil() {
        panic_text("empty buffer in CopyBuffer");
    }
    if let Some(write_to) = src.method("WriteTo") {
        return write_to(src, (dst.clone(),));
    }
    if let Some(read_from) = dst.method("ReadFrom") {
        return read_from(dst, (src.clone(),));
    }
    let limit = src.downcast::<Ptr<LimitedReader>>().filter(|it| buf.is_nil() && !it.is_nil());
    let limited = limit.map(|it| Slice::make(it.N.get().clamp(1, COPY_BUFFER_SIZE)));
    pump(limited.as_ref().unwrap_or(buf), &mut |chunk| write_whole(dst, chunk), &mut |chunk| {
        src.Read(chunk.clone())
    })
}

/// A read or a write.
#[doc(hidden)]
pub type Transfer<'a> = &'a mut dyn FnMut(&Slice<u8>) -> (i64, Error);

/// Writes what it reads, through `buffer` if that is not nil, up to the end of the input.
#[doc(hidden)]
pub fn pump(buffer: &Slice<u8>, write: Transfer, read: Transfer) -> (Int64, Error) {
    let buffer = if buffer.is_nil() { Slice::make(COPY_BUFFER_SIZE) } else { buffer.clone() };
    let mut copied = 0;
    loop {
        let (count, read_failure) = read(&buffer);
        if count > 0 {
            let (written, failure) = write(&buffer.slice(0, count));
            copied += written;
            if !failure.is_nil() {
                return (copied, failure);
            }
        }
        if !read_failure.is_nil() {
            return (copied, unless_eof(read_failure));
        }
    }
}

/// Copies `n` bytes, and fails with `EOF` if there are fewer.
#[track_caller]
pub fn CopyN(dst: &Writer, src: &Reader, n: Int64) -> (Int64, Error) {
    match Copy(dst, &LimitReader(src, n)) {
        (copied, _) if copied == n => (n, Any::NIL),
        (copied, failure) if copied < n && failure.is_nil() => (copied, EOF().get()),
        outcome => outcome,
    }
}
