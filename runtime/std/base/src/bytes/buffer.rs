//! `bytes.Buffer`.

use gopr_runtime::{
    Any, Error, Int64, Ptr, Slice, Str, Untyped, Var, Variable, lit, panic_text, record, utf8,
    variable,
};

use crate::io::{self, EOF, Reader, ReaderMethods, Writer};
use crate::support::{bytes_of, error};
use crate::text::search::find_byte;

/// The least room that `ReadFrom` offers to a reader.
pub const MinRead: Untyped<i64> = 512;

/// Says that a buffer cannot grow.
pub fn ErrTooLarge() -> Variable<Error> {
    variable!(Error, error("bytes.Buffer: too large"))
}

/// A queue of bytes, written at one end and read at the other.
pub struct Buffer {
    bytes: Var<Slice<u8>>,
    /// How many of them have been read.
    offset: Var<i64>,
    /// After `ReadRune` its width, after another read `OTHER_READ`, and otherwise zero.
    last_read: Var<i8>,
}
record!(Buffer { bytes, offset, last_read });

const OTHER_READ: i8 = -1;

/// A buffer that takes over `buf` as its contents.
pub fn NewBuffer(buf: Slice<u8>) -> Ptr<Buffer> {
    Ptr::new(Buffer { bytes: buf.into(), ..Buffer::default() })
}

/// A buffer that holds `s`.
pub fn NewBufferString(s: &Str) -> Ptr<Buffer> {
    NewBuffer(s.to_bytes())
}

/// Looking and resizing.
impl Buffer {
    /// The unread bytes, which the next change may overwrite.
    #[inline]
    pub fn Bytes(&self) -> Slice<u8> {
        self.bytes.get().from(self.offset.get())
    }

    /// The unread bytes as a string; `<nil>` for a nil buffer.
    pub fn String(this: &Ptr<Self>) -> Str {
        if this.is_nil() { lit("<nil>") } else { Str::from_bytes(&this.Bytes()) }
    }

    /// How many bytes are unread.
    #[inline]
    pub fn Len(&self) -> i64 {
        self.bytes.len() - self.offset.get()
    }

    /// How many bytes it has room for in all.
    pub fn Cap(&self) -> i64 {
        self.bytes.get().cap()
    }

    /// How many more bytes fit without moving.
    #[inline]
    pub fn Available(&self) -> i64 {
        self.bytes.get().cap() - self.bytes.len()
    }

    /// An empty slice over the spare room, to append to and then `Write`.
    pub fn AvailableBuffer(&self) -> Slice<u8> {
        self.bytes.get().from(self.bytes.len())
    }

    /// The next `n` bytes, which stay unread.
    pub fn Peek(&self, n: i64) -> (Slice<u8>, Error) {
        if n > self.Len() {
            (self.Bytes(), EOF().get())
        } else {
            (self.Bytes().slice(0, n), Any::NIL)
        }
    }

    /// Empties it, but keeps its room.
    pub fn Reset(&self) {
        self.offset.set(0);
        self.end_at(0);
    }

    /// Keeps only the first `n` unread bytes.
    #[track_caller]
    pub fn Truncate(&self, n: i64) {
        match n {
            0 => self.Reset(),
            1.. if n <= self.Len() => self.end_at(self.offset.get() + n),
            _ => panic_text("bytes.Buffer: truncation out of range"),
        }
    }

    /// Makes room for `n` more bytes.
    #[track_caller]
    pub fn Grow(&self, n: i64) {
        if n < 0 {
            panic_text("bytes.Buffer.Grow: negative count");
        }
        self.reserve(n);
    }

    fn end_at(&self, length: i64) {
        self.last_read.set(0);
        self.bytes.update(|bytes| bytes.slice(0, length));
    }

    #[inline]
    fn reserve(&self, extra: i64) {
        self.last_read.set(0);
        if self.Available() < extra {
            self.make_room(extra);
        }
    }

    /// Slides the unread bytes to the front if that frees enough, or else moves them.
    fn make_room(&self, extra: i64) {
        const SMALLEST: i64 = 64;
        let (unread, needed) = (self.Bytes(), self.Len().saturating_add(extra));
        let room = match needed <= self.Cap() / 2 {
            true => self.bytes.get().slice(0, unread.len()),
            false => Slice::with_capacity(unread.len(), needed.max(2 * self.Cap()).max(SMALLEST)),
        };
        room.copy_from(&unread);
        self.bytes.set(room);
        self.offset.set(0);
    }
}

/// Writing.
impl Buffer {
    /// Adds the bytes.
    pub fn Write(&self, p: &Slice<u8>) -> (i64, Error) {
        self.reserve(p.len());
        self.bytes.set(self.bytes.take().append_all(p));
        (p.len(), Any::NIL)
    }

    /// Adds the string.
    #[inline]
    pub fn WriteString(&self, s: &Str) -> (i64, Error) {
        self.add(s)
    }

    /// Adds one byte.
    #[inline]
    pub fn WriteByte(&self, c: u8) -> Error {
        self.add(&[c]).1
    }

    /// Adds the rune's bytes.
    pub fn WriteRune(&self, r: i32) -> (i64, Error) {
        self.add(utf8::to_char(r).encode_utf8(&mut [0; 4]).as_bytes())
    }

    #[inline]
    pub(crate) fn add(&self, added: &[u8]) -> (i64, Error) {
        self.last_read.set(0);
        while !self.bytes.try_extend(added) {
            self.make_room(added.len() as i64);
        }
        (added.len() as i64, Any::NIL)
    }

    /// Adds all that the reader has.
    #[track_caller]
    pub fn ReadFrom(&self, r: &Reader) -> (Int64, Error) {
        let mut total = 0;
        loop {
            self.reserve(MinRead);
            let end = self.bytes.len();
            let (count, failure) = r.Read(self.bytes.get().slice(end, self.Cap()));
            self.end_at(end + count);
            total += count;
            if !failure.is_nil() {
                return (total, io::unless_eof(failure));
            }
        }
    }
}

/// Reading.
impl Buffer {
    /// Reads up to `n` bytes, which the next change may overwrite.
    #[track_caller]
    pub fn Next(&self, n: i64) -> Slice<u8> {
        let taken = self.Bytes().slice(0, n.min(self.Len()));
        self.offset.update(|offset| offset + taken.len());
        self.last_read.set(if taken.is_empty() { 0 } else { OTHER_READ });
        taken
    }

    /// Fills `p`, as far as the bytes go.
    pub fn Read(&self, p: &Slice<u8>) -> (i64, Error) {
        let count = p.copy_from(&self.Next(p.len()));
        (count, if count == 0 && !p.is_empty() { EOF().get() } else { Any::NIL })
    }

    /// The next byte.
    pub fn ReadByte(&self) -> (u8, Error) {
        self.Next(1).iter().next().map_or_else(|| (0, EOF().get()), |byte| (byte, Any::NIL))
    }

    /// The next rune and its width.
    pub fn ReadRune(&self) -> (i32, i64, Error) {
        let (rune, width) = utf8::decode(self.Bytes().lend());
        self.offset.update(|offset| offset + width as i64);
        self.last_read.set(width as i8);
        if width == 0 { (0, 0, EOF().get()) } else { (rune, width as i64, Any::NIL) }
    }

    /// Steps back over the last byte that was read.
    pub fn UnreadByte(&self) -> Error {
        let width = self.last_read.get().abs().min(1);
        self.step_back(width, "UnreadByte: previous operation was not a successful read")
    }

    /// Steps back over the rune that has just been read.
    pub fn UnreadRune(&self) -> Error {
        let width = self.last_read.get();
        self.step_back(width, "UnreadRune: previous operation was not a successful ReadRune")
    }

    fn step_back(&self, width: i8, complaint: &str) -> Error {
        if width <= 0 {
            return error(format!("bytes.Buffer: {complaint}"));
        }
        self.offset.update(|offset| offset - i64::from(width));
        self.last_read.set(0);
        Any::NIL
    }

    /// The bytes up to and with `delim`; without one, all that are left and `io.EOF`.
    pub fn ReadBytes(&self, delim: u8) -> (Slice<u8>, Error) {
        let (line, failure) = self.line(delim);
        (if line.is_empty() { Slice::NIL } else { bytes_of(line.lend()) }, failure)
    }

    /// `ReadBytes` as a string.
    pub fn ReadString(&self, delim: u8) -> (Str, Error) {
        let (line, failure) = self.line(delim);
        (Str::from_bytes(&line), failure)
    }

    fn line(&self, delimiter: u8) -> (Slice<u8>, Error) {
        match find_byte(self.Bytes().lend(), delimiter) {
            Some(at) => (self.Next(at as i64 + 1), Any::NIL),
            None => (self.Next(self.Len()), EOF().get()),
        }
    }

    /// Writes all the unread bytes.
    #[track_caller]
    pub fn WriteTo(&self, w: &Writer) -> (Int64, Error) {
        if self.Len() == 0 {
            return (0, Any::NIL);
        }
        let (count, failure) = io::write_whole(w, &self.Bytes());
        self.Next(count);
        self.last_read.set(0);
        (count, failure)
    }
}
