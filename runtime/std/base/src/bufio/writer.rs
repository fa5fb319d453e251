//! The buffered writer.

use gopr_runtime::{Any, Error, Int64, Ptr, Slice, Str, Var, console, record, utf8};

use super::DEFAULT_SIZE;
use crate::io::{self, ReaderMethods, pump, write_whole};
use crate::support::bytes_of;
use crate::support::stdio::Checking::{self, Checked, Unchecked};
use crate::support::stdio::{is_stdout, wrap_stdout_error, write_stdout};

/// Gathers small writes. What is left at the end is written only by `Flush`.
pub struct Writer {
    destination: Var<io::Writer>,
    buffer: Var<Slice<u8>>,
    used: Var<i64>,
    /// After one failure it takes nothing more.
    failure: Var<Error>,
    /// What fits without a look at anything else: the buffer's size, or zero after a failure.
    limit: Var<i64>,
    /// An unchecked call has passed bytes to the buffer of standard output. The next checked call
    /// must report whether they could be written.
    has_unconfirmed_output: Var<bool>,
}
record!(Writer { destination, buffer, used, failure, limit, has_unconfirmed_output });

/// A buffered writer to `w`.
pub fn NewWriter(w: &io::Writer) -> Ptr<Writer> {
    NewWriterSize(w, DEFAULT_SIZE)
}

/// A writer to `w` whose buffer has at least this size; `w` itself if it is one.
pub fn NewWriterSize(w: &io::Writer, size: i64) -> Ptr<Writer> {
    match w.downcast::<Ptr<Writer>>() {
        Some(writer) if writer.Size() >= size => writer.clone(),
        _ => Ptr::new(Writer::new(w, Slice::make(if size > 0 { size } else { DEFAULT_SIZE }))),
    }
}

impl Writer {
    fn new(destination: &io::Writer, buffer: Slice<u8>) -> Writer {
        let (destination, limit) = (destination.clone().into(), buffer.len().into());
        Writer { destination, limit, buffer: buffer.into(), ..Writer::default() }
    }

    /// The fast path of every write. Returns false if the slow path must be taken.
    #[inline]
    fn try_add(&self, bytes: &[u8], checking: Checking) -> bool {
        let (start, end) = (self.used.get(), self.used.get() + bytes.len() as i64);
        let fits = end <= self.limit.get() && !bytes.is_empty() && !self.must_confirm(checking);
        if fits {
            self.buffer.overwrite(start as usize, bytes);
            self.used.set(end);
        }
        fits
    }

    #[inline]
    fn must_confirm(&self, checking: Checking) -> bool {
        checking == Checked && self.has_unconfirmed_output.get()
    }

    fn confirm_output(&self, checking: Checking) {
        if self.must_confirm(checking) {
            console::drain();
            self.has_unconfirmed_output.set(false);
            if let Some(error) = console::get_output_error() {
                self.set_failure(wrap_stdout_error(&error));
            }
        }
    }

    fn set_failure(&self, failure: Error) {
        self.limit.set(0);
        self.failure.set(failure);
    }

    /// One write to the destination.
    fn pass_on(&self, bytes: &Slice<u8>, checking: Checking) -> i64 {
        let destination = self.destination.get();
        // After any error of standard output, `confirm_output` could not tell whose bytes failed.
        if checking == Unchecked && is_stdout(&destination) && console::get_output_error().is_none()
        {
            self.has_unconfirmed_output.set(true);
            return write_stdout(bytes.lend(), Unchecked).0;
        }
        let (written, failure) = write_whole(&destination, bytes);
        if !failure.is_nil() {
            self.set_failure(failure);
        }
        written.clamp(0, bytes.len())
    }

    /// `may_bypass` says whether what is more than a bufferful may skip the buffer.
    #[cold]
    fn add_slowly(&self, bytes: &Slice<u8>, may_bypass: bool, checking: Checking) -> (i64, Error) {
        self.confirm_output(checking);
        let mut done = 0;
        while done < bytes.len() && self.failure.get().is_nil() {
            let rest = bytes.from(done);
            let overflows = rest.len() > self.Available();
            if overflows && may_bypass && self.Buffered() == 0 || self.Size() == 0 {
                done += self.pass_on(&rest, checking);
                continue;
            }
            let added = self.buffer.get().from(self.used.get()).copy_from(&rest);
            self.used.update(|used| used + added);
            done += added;
            if overflows {
                self.flush_buffer(checking);
            }
        }
        (done, self.failure.get())
    }

    #[cold]
    fn add_string_slowly(&self, text: &[u8], checking: Checking) -> (i64, Error) {
        let takes_strings = self.destination.get().ty().and_then(|ty| ty.method("WriteString"));
        self.add_slowly(&bytes_of(text), takes_strings.is_some(), checking)
    }

    /// `Write` of bytes that are not in a slice of the program.
    #[inline]
    pub(crate) fn add_bytes(&self, bytes: &[u8], checking: Checking) -> (i64, Error) {
        match self.try_add(bytes, checking) {
            true => (bytes.len() as i64, Any::NIL),
            false => self.add_slowly(&bytes_of(bytes), true, checking),
        }
    }

    #[inline]
    fn add_slice(&self, bytes: &Slice<u8>, checking: Checking) -> (i64, Error) {
        match !bytes.overlaps(&self.buffer.get()) && self.try_add(bytes.lend(), checking) {
            true => (bytes.len(), Any::NIL),
            false => self.add_slowly(bytes, true, checking),
        }
    }

    #[inline]
    fn add_string(&self, text: &[u8], checking: Checking) -> (i64, Error) {
        match self.try_add(text, checking) {
            true => (text.len() as i64, Any::NIL),
            false => self.add_string_slowly(text, checking),
        }
    }

    fn add_rune(&self, rune: i32, checking: Checking) -> (i64, Error) {
        let mut space = [0; 4];
        let bytes = utf8::to_char(rune).encode_utf8(&mut space).as_bytes();
        if bytes.len() as i64 > self.Available() {
            self.flush_buffer(checking);
        }
        self.add_string(bytes, checking)
    }

    fn flush_buffer(&self, checking: Checking) -> Error {
        self.confirm_output(checking);
        if self.Buffered() > 0 && self.failure.get().is_nil() {
            let gathered = self.buffer.get().slice(0, self.Buffered());
            let written = self.pass_on(&gathered, checking);
            self.used.set(gathered.copy_from(&gathered.from(written)));
        }
        self.failure.get()
    }

    /// Forgets what it has gathered, and turns to `w`.
    pub fn Reset(this: &Ptr<Self>, w: &io::Writer) {
        if w.downcast() != Some(this) {
            let buffer = Some(this.buffer.get()).filter(|buffer| !buffer.is_nil());
            this.set(Writer::new(w, buffer.unwrap_or_else(|| Slice::make(DEFAULT_SIZE))));
        }
    }

    /// The size of the buffer.
    #[inline]
    pub fn Size(&self) -> i64 {
        self.buffer.len()
    }

    /// How many bytes it has gathered.
    #[inline]
    pub fn Buffered(&self) -> i64 {
        self.used.get()
    }

    /// How many more bytes the buffer holds.
    #[inline]
    pub fn Available(&self) -> i64 {
        self.Size() - self.Buffered()
    }

    /// An empty slice with the buffer's spare room, to append to and then `Write`.
    pub fn AvailableBuffer(&self) -> Slice<u8> {
        self.buffer.get().slice(self.used.get(), self.used.get())
    }

    /// Writes what it has gathered.
    pub fn Flush(&self) -> Error {
        self.flush_buffer(Checked)
    }

    #[doc(hidden)]
    pub fn Flush_unchecked(&self) -> Error {
        self.flush_buffer(Unchecked)
    }

    /// Writes bytes.
    #[inline]
    pub fn Write(&self, p: &Slice<u8>) -> (i64, Error) {
        self.add_slice(p, Checked)
    }

    #[doc(hidden)]
    #[inline]
    pub fn Write_unchecked(&self, p: &Slice<u8>) -> (i64, Error) {
        self.add_slice(p, Unchecked)
    }

    /// Writes a string.
    #[inline]
    pub fn WriteString(&self, s: &Str) -> (i64, Error) {
        self.add_string(s, Checked)
    }

    #[doc(hidden)]
    #[inline]
    pub fn WriteString_unchecked(&self, s: &Str) -> (i64, Error) {
        self.add_string(s, Unchecked)
    }

    /// Writes one byte.
    #[inline]
    pub fn WriteByte(&self, c: u8) -> Error {
        self.add_string(&[c], Checked).1
    }

    #[doc(hidden)]
    #[inline]
    pub fn WriteByte_unchecked(&self, c: u8) -> Error {
        self.add_string(&[c], Unchecked).1
    }

    /// Writes one rune, as UTF-8.
    pub fn WriteRune(&self, r: i32) -> (i64, Error) {
        self.add_rune(r, Checked)
    }

    #[doc(hidden)]
    pub fn WriteRune_unchecked(&self, r: i32) -> (i64, Error) {
        self.add_rune(r, Unchecked)
    }

    /// Writes all that `r` has.
    pub fn ReadFrom(&self, r: &io::Reader) -> (Int64, Error) {
        pump(&Slice::NIL, &mut |chunk| self.Write(chunk), &mut |chunk| r.Read(chunk.clone()))
    }
}
