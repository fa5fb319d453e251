//! Go's `bufio`: reading and writing in large pieces, and scanning lines and words.

mod intake;
mod reader;
mod scanner;
mod split;
mod writer;

use crate::support::error;
use gopr_runtime::{Error, Ptr, Slice, Str, Var, Variable, record, variable};

pub use self::reader::*;
pub use self::scanner::*;
pub use self::split::*;
pub use self::writer::*;

/// Programs can observe it, by when their output appears.
const DEFAULT_SIZE: i64 = 4096;

/// The buffer filled up before the delimiter came.
pub fn ErrBufferFull() -> Variable<Error> {
    variable!(Error, error("bufio: buffer full"))
}

/// A count was below zero.
pub fn ErrNegativeCount() -> Variable<Error> {
    variable!(Error, error("bufio: negative count"))
}

/// There is no byte to take back.
pub fn ErrInvalidUnreadByte() -> Variable<Error> {
    variable!(Error, error("bufio: invalid use of UnreadByte"))
}

/// The last operation was no `ReadRune`.
pub fn ErrInvalidUnreadRune() -> Variable<Error> {
    variable!(Error, error("bufio: invalid use of UnreadRune"))
}

/// A reader and a writer in one.
pub struct ReadWriter {
    pub Reader: Var<Ptr<Reader>>,
    pub Writer: Var<Ptr<Writer>>,
}
record!(ReadWriter { Reader, Writer });

/// Pairs the two.
pub fn NewReadWriter(r: Ptr<Reader>, w: Ptr<Writer>) -> Ptr<ReadWriter> {
    Ptr::new(ReadWriter { Reader: r.into(), Writer: w.into() })
}

impl ReadWriter {
    /// The reader's `Read`.
    pub fn Read(&self, p: &Slice<u8>) -> (i64, Error) {
        self.Reader.get().Read(p)
    }

    /// The reader's `ReadByte`.
    pub fn ReadByte(&self) -> (u8, Error) {
        self.Reader.get().ReadByte()
    }

    /// The reader's `ReadRune`.
    pub fn ReadRune(&self) -> (i32, i64, Error) {
        self.Reader.get().ReadRune()
    }

    /// The reader's `UnreadRune`.
    pub fn UnreadRune(&self) -> Error {
        self.Reader.get().UnreadRune()
    }

    /// The reader's `ReadString`.
    pub fn ReadString(&self, delim: u8) -> (Str, Error) {
        self.Reader.get().ReadString(delim)
    }

    /// The writer's `Write`.
    pub fn Write(&self, p: &Slice<u8>) -> (i64, Error) {
        self.Writer.get().Write(p)
    }

    /// The writer's `WriteByte`.
    pub fn WriteByte(&self, c: u8) -> Error {
        self.Writer.get().WriteByte(c)
    }

    /// The writer's `WriteString`.
    pub fn WriteString(&self, s: &Str) -> (i64, Error) {
        self.Writer.get().WriteString(s)
    }

    /// The writer's `Flush`.
    pub fn Flush(&self) -> Error {
        self.Writer.get().Flush()
    }
}
