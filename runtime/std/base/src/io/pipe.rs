//! A pipe between goroutines, which has no buffer: a write waits for the reads that take it.

use gopr_runtime::goroutine::WaitQueue;
use gopr_runtime::{Any, Error, Ptr, Slice, Var, record};

use super::{EOF, ErrClosedPipe};

struct Exchange {
    /// What the write under way has yet to hand over.
    offered: Var<Slice<u8>>,
    is_writing: Var<bool>,
    /// Why each end was closed; nil while it is open.
    reader_closed: Var<Error>,
    writer_closed: Var<Error>,
    waiting: Var<WaitQueue>,
}
record!(Exchange { offered, is_writing, reader_closed, writer_closed, waiting });

impl Exchange {
    fn is_open(&self) -> bool {
        self.reader_closed.get().is_nil() && self.writer_closed.get().is_nil()
    }

    #[track_caller]
    fn wait_while(&self, condition: fn(&Exchange) -> bool) {
        while self.is_open() && condition(self) {
            self.waiting.wait();
        }
    }

    /// The first reason stands.
    fn close(&self, end: &Var<Error>, reason: &Error, usual_reason: Error) -> Error {
        if end.get().is_nil() {
            end.set(if reason.is_nil() { usual_reason } else { reason.clone() });
        }
        self.waiting.wake_all();
        Any::NIL
    }
}

/// What one end is told once either has been closed.
fn failure(own: &Var<Error>, other: &Var<Error>) -> Error {
    if own.get().is_nil() { other.get() } else { ErrClosedPipe().get() }
}

/// The end of a pipe that is read.
pub struct PipeReader {
    exchange: Var<Ptr<Exchange>>,
}
record!(PipeReader { exchange });

/// The end of a pipe that is written.
pub struct PipeWriter {
    exchange: Var<Ptr<Exchange>>,
}
record!(PipeWriter { exchange });

/// Connects code that writes to code that reads.
pub fn Pipe() -> (Ptr<PipeReader>, Ptr<PipeWriter>) {
    let exchange = Var::new(Ptr::zeroed());
    (Ptr::new(PipeReader { exchange: exchange.clone() }), Ptr::new(PipeWriter { exchange }))
}

impl PipeReader {
    /// Waits for a write, or for the pipe to be closed.
    #[track_caller]
    pub fn Read(&self, data: &Slice<u8>) -> (i64, Error) {
        let pipe = self.exchange.get();
        pipe.wait_while(|pipe| pipe.offered.is_empty());
        if !pipe.is_open() {
            return (0, failure(&pipe.reader_closed, &pipe.writer_closed));
        }
        let count = data.copy_from(&pipe.offered.get());
        pipe.offered.update(|offered| offered.from(count));
        pipe.waiting.wake_all();
        (count, Any::NIL)
    }

    /// Makes writes fail with `ErrClosedPipe`.
    pub fn Close(&self) -> Error {
        self.CloseWithError(&Any::NIL)
    }

    /// Makes writes fail with `err`.
    pub fn CloseWithError(&self, err: &Error) -> Error {
        let pipe = self.exchange.get();
        pipe.close(&pipe.reader_closed, err, ErrClosedPipe().get())
    }
}

impl PipeWriter {
    /// Waits until all of `data` has been read, or the pipe is closed.
    #[track_caller]
    pub fn Write(&self, data: &Slice<u8>) -> (i64, Error) {
        let pipe = self.exchange.get();
        pipe.wait_while(|pipe| pipe.is_writing.get());
        let mut written = 0;
        if pipe.is_open() {
            pipe.is_writing.set(true);
            pipe.offered.set(data.clone());
            pipe.waiting.wake_all();
            pipe.wait_while(|pipe| !pipe.offered.is_empty());
            written = data.len() - pipe.offered.take().len();
            pipe.is_writing.set(false);
            pipe.waiting.wake_all();
            if written == data.len() {
                return (written, Any::NIL);
            }
        }
        (written, failure(&pipe.writer_closed, &pipe.reader_closed))
    }

    /// Makes reads end with `EOF`.
    pub fn Close(&self) -> Error {
        self.CloseWithError(&Any::NIL)
    }

    /// Makes reads fail with `err`.
    pub fn CloseWithError(&self, err: &Error) -> Error {
        let pipe = self.exchange.get();
        pipe.close(&pipe.writer_closed, err, EOF().get())
    }
}
