//! Connects `fmt`, `io` and `bufio` to the standard streams.

use std::cell::Cell;
use std::thread::LocalKey;

use gopr_runtime::console::{self, OutputStream};
use gopr_runtime::{Any, Error, checkpoint, lit};

use super::fs::path_error;
use super::syscall::error_of;
use crate::io::{self, Writer};

/// Whether the program uses the results of a write. Only an unchecked write may be buffered.
#[derive(Clone, Copy, PartialEq)]
pub enum Checking {
    Checked,
    Unchecked,
}

/// Gives the file that the program has assigned to `os.Stdin` or `os.Stdout`, or else nil.
/// The `os` package sets it, since only a program that imports that can assign one.
pub type Replacement = Cell<Option<fn() -> Any>>;

thread_local! {
    pub static STDIN: Replacement = const { Cell::new(None) };
    pub static STDOUT: Replacement = const { Cell::new(None) };
}

#[inline]
pub fn replacement(stream: &'static LocalKey<Replacement>) -> Any {
    stream.get().map_or(Any::NIL, |current| current())
}

thread_local! {
    /// The implementation of [`is_stdout`], which `os` sets when it creates `os.Stdout`.
    pub static IS_STDOUT: Cell<fn(&Writer) -> bool> = const { Cell::new(|_| false) };
}

/// Whether `writer` is the original `os.Stdout`, and still open.
#[inline]
pub fn is_stdout(writer: &Writer) -> bool {
    IS_STDOUT.get()(writer)
}

/// Writes to the process's standard output.
#[inline]
pub fn write_stdout(bytes: &[u8], checking: Checking) -> (i64, Error) {
    let results = match checking {
        Checking::Unchecked => {
            console::print(bytes);
            (bytes.len() as i64, Any::NIL)
        }
        Checking::Checked => {
            let (count, outcome) = console::write_through(OutputStream::Stdout, bytes);
            (count as i64, outcome.err().as_ref().map_or(Any::NIL, wrap_stdout_error))
        }
    };
    checkpoint();
    results
}

/// `writer.Write(bytes)`
#[inline]
#[track_caller]
pub fn write_to(writer: &Writer, bytes: &[u8], checking: Checking) -> (i64, Error) {
    if is_stdout(writer) { write_stdout(bytes, checking) } else { io::write_bytes(writer, bytes) }
}

pub fn wrap_stdout_error(error: &std::io::Error) -> Error {
    path_error("write", &lit("/dev/stdout"), error_of(error))
}

pub fn wrap_stdin_error(error: std::io::Error) -> Error {
    path_error("read", &lit("/dev/stdin"), error_of(&error))
}
