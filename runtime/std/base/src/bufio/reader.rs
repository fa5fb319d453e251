//! The buffered reader.

use crate::io::{self, unless_eof, write_whole};
use crate::support::bytes_of;
use crate::unicode::utf8::FullRune;
use gopr_runtime::{Any, Error, Int64, Ptr, Slice, Str, Var, record, utf8};

use super::intake::{Intake, find};
use super::{
    DEFAULT_SIZE, ErrBufferFull, ErrInvalidUnreadByte, ErrInvalidUnreadRune, ErrNegativeCount,
};

const LEAST_SIZE: i64 = 16;

/// Reads ahead, so that small reads are cheap.
pub struct Reader {
    intake: Var<Intake>,
    /// The byte that can be taken back, plus one; zero if there is none.
    last_byte: Var<u16>,
    /// The size of the rune that can be taken back; zero if there is none.
    last_rune_size: Var<u8>,
}
record!(Reader { intake, last_byte, last_rune_size });

/// A buffered reader of `rd`.
pub fn NewReader(rd: &io::Reader) -> Ptr<Reader> {
    NewReaderSize(rd, DEFAULT_SIZE)
}

/// A reader of `rd` whose buffer has at least this size; `rd` itself if it is one.
pub fn NewReaderSize(rd: &io::Reader, size: i64) -> Ptr<Reader> {
    match rd.downcast::<Ptr<Reader>>() {
        Some(reader) if reader.Size() >= size => reader.clone(),
        _ => Ptr::new(Reader::new(rd, Slice::make(size.max(LEAST_SIZE)))),
    }
}

impl Reader {
    fn new(source: &io::Reader, buffer: Slice<u8>) -> Reader {
        Reader { intake: Intake::new(source, buffer).into(), ..Reader::default() }
    }

    #[inline]
    fn remember(&self, last: Option<u8>, rune_size: u8) {
        self.last_byte.set(last.map_or(0, |byte| u16::from(byte) + 1));
        self.last_rune_size.set(rune_size);
    }

    /// Consumes unread bytes, which stay valid until the next read.
    #[inline]
    fn take(&self, count: i64) -> Slice<u8> {
        let taken = self.intake.unread().slice(0, count);
        self.consume(|_| (taken, count as usize))
    }

    /// Offers the unread bytes to `parse`, which gives a result and says how many it has used.
    #[inline(always)]
    pub(crate) fn consume<R>(&self, parse: impl FnOnce(&[u8]) -> (R, usize)) -> R {
        self.intake.lending(|unread| {
            let (result, count) = parse(unread);
            if let Some(&last) = unread[..count].last() {
                self.intake.skip(count as i64);
                self.remember(Some(last), 0);
            }
            result
        })
    }

    /// Stops early if the buffer is full or the source fails.
    fn fill_until(&self, is_enough: impl Fn(&Slice<u8>) -> bool) {
        let intake = &self.intake;
        while !is_enough(&intake.unread()) && !intake.is_full() && !intake.has_failed() {
            intake.fill();
        }
    }

    /// Why `fill_until` stopped early.
    fn shortage(&self) -> Error {
        if self.intake.has_failed() { self.intake.failure.take() } else { ErrBufferFull().get() }
    }

    /// Forgets what it has read ahead, and turns to `r`.
    pub fn Reset(this: &Ptr<Self>, r: &io::Reader) {
        if r.downcast() != Some(this) {
            let buffer = Some(this.intake.buffer.get()).filter(|buffer| !buffer.is_nil());
            this.set(Reader::new(r, buffer.unwrap_or_else(|| Slice::make(DEFAULT_SIZE))));
        }
    }

    /// The size of the buffer.
    pub fn Size(&self) -> i64 {
        self.intake.buffer.len()
    }

    /// How many bytes it has read ahead.
    pub fn Buffered(&self) -> i64 {
        self.intake.count()
    }

    /// The next `n` bytes, without consuming them.
    pub fn Peek(&self, n: i64) -> (Slice<u8>, Error) {
        if n < 0 {
            return (Slice::NIL, ErrNegativeCount().get());
        }
        self.remember(None, 0);
        self.fill_until(|unread| unread.len() >= n);
        match self.intake.unread() {
            unread if n <= unread.len() => (unread.slice(0, n), Any::NIL),
            unread if n > self.Size() => (unread, ErrBufferFull().get()),
            unread => (unread, self.shortage()),
        }
    }

    /// Skips `n` bytes.
    pub fn Discard(&self, n: i64) -> (i64, Error) {
        if n < 0 {
            return (0, ErrNegativeCount().get());
        }
        let mut skipped = 0;
        while skipped < n {
            self.remember(None, 0);
            self.fill_until(|unread| !unread.is_empty());
            let count = self.Buffered().min(n - skipped);
            if count == 0 {
                return (skipped, self.shortage());
            }
            self.intake.skip(count);
            skipped += count;
        }
        (n, Any::NIL)
    }

    /// Reads what is at hand, asking the source at most once.
    pub fn Read(&self, p: &Slice<u8>) -> (i64, Error) {
        let intake = &self.intake;
        if intake.count() == 0 && !intake.has_failed() && !p.is_empty() {
            if p.len() >= self.Size() {
                let count = intake.read_into(p.clone());
                self.remember(p.lend()[..count as usize].last().copied(), 0);
                return (count, intake.failure.take());
            }
            intake.move_to(intake.buffer.get());
            intake.end.set(intake.read_into(intake.buffer.get()));
        }
        match intake.count() {
            0 => (0, intake.failure.take()),
            unread => (p.copy_from(&self.take(unread.min(p.len()))), Any::NIL),
        }
    }

    /// Reads one byte.
    #[inline]
    pub fn ReadByte(&self) -> (u8, Error) {
        if self.Buffered() == 0 && !self.fill_one() {
            return (0, self.shortage());
        }
        let byte = self.intake.buffer.get_at(self.intake.start.get());
        self.intake.skip(1);
        self.remember(Some(byte), 0);
        (byte, Any::NIL)
    }

    #[cold]
    fn fill_one(&self) -> bool {
        self.last_rune_size.set(0);
        self.fill_until(|unread| !unread.is_empty());
        self.Buffered() > 0
    }

    /// Takes back the last byte that was read.
    pub fn UnreadByte(&self) -> Error {
        let intake = &self.intake;
        let has_room = intake.start.get() > 0 || intake.end.get() == 0;
        let Some(byte) = self.last_byte.get().checked_sub(1).filter(|_| has_room) else {
            return ErrInvalidUnreadByte().get();
        };
        if intake.start.get() > 0 {
            intake.skip(-1)
        } else {
            intake.end.set(1)
        }
        intake.buffer.set_at(intake.start.get(), byte as u8);
        self.remember(None, 0);
        Any::NIL
    }

    /// Reads one rune, and gives its size in bytes.
    #[inline]
    pub fn ReadRune(&self) -> (i32, i64, Error) {
        if self.Buffered() > 0 {
            let byte = self.intake.buffer.get_at(self.intake.start.get());
            if byte.is_ascii() {
                self.intake.skip(1);
                self.remember(Some(byte), 1);
                return (byte.into(), 1, Any::NIL);
            }
        }
        self.read_any_rune()
    }

    #[inline(never)]
    fn read_any_rune(&self) -> (i32, i64, Error) {
        self.fill_until(FullRune);
        let (rune, size) = utf8::decode(self.intake.unread().lend());
        self.take(size as i64);
        self.last_rune_size.set(size as u8);
        if size == 0 { (0, 0, self.shortage()) } else { (rune, size as i64, Any::NIL) }
    }

    /// Takes back the rune that has just been read.
    #[inline]
    pub fn UnreadRune(&self) -> Error {
        let size = i64::from(self.last_rune_size.get());
        if size == 0 || size > self.intake.start.get() {
            return ErrInvalidUnreadRune().get();
        }
        self.intake.skip(-size);
        self.remember(None, 0);
        Any::NIL
    }

    /// Reads through `delim`. The bytes lie in the buffer, and last until the next read.
    pub fn ReadSlice(&self, delim: u8) -> (Slice<u8>, Error) {
        let mut searched = 0;
        loop {
            if let Some(found) = self.intake.lending(|unread| find(delim, &unread[searched..])) {
                return (self.take((searched + found + 1) as i64), Any::NIL);
            }
            if self.intake.has_failed() || self.intake.is_full() {
                return (self.take(self.Buffered()), self.shortage());
            }
            searched = self.Buffered() as usize;
            self.intake.fill();
        }
    }

    /// Reads a line without its end, and says whether it is only the part that the buffer holds.
    pub fn ReadLine(&self) -> (Slice<u8>, bool, Error) {
        let (line, failure) = self.ReadSlice(b'\n');
        let is_partial = is_buffer_full(&failure);
        let dropped = match line.lend() {
            [] => return (Slice::NIL, false, failure),
            [.., b'\r', b'\n'] => 2,
            [.., b'\n'] => 1,
            // It may be the first half of the line's end.
            [.., b'\r'] if is_partial => {
                self.intake.skip(-1);
                1
            }
            _ => 0,
        };
        (line.slice(0, line.len() - dropped), is_partial, Any::NIL)
    }

    /// Reads through `delim`, however far it is. It fails exactly if it did not find one.
    #[inline]
    pub fn ReadString(&self, delim: u8) -> (Str, Error) {
        match self.intake.lending(|unread| find(delim, unread)) {
            Some(found) => {
                (self.consume(|unread| (Str::new(&unread[..=found]), found + 1)), Any::NIL)
            }
            None => self.gather(delim),
        }
    }

    #[cold]
    fn gather(&self, delim: u8) -> (Str, Error) {
        let (piece, mut failure) = self.ReadSlice(delim);
        let mut text = Str::from_bytes(&piece);
        while is_buffer_full(&failure) {
            let piece;
            (piece, failure) = self.ReadSlice(delim);
            text.push(piece.lend());
        }
        (text, failure)
    }

    /// Like `ReadString`, for bytes.
    pub fn ReadBytes(&self, delim: u8) -> (Slice<u8>, Error) {
        let (text, failure) = self.ReadString(delim);
        (bytes_of(&text), failure)
    }

    /// Writes all that is left to `w`.
    pub fn WriteTo(&self, w: &io::Writer) -> (Int64, Error) {
        let mut total = 0;
        while self.fill_one() {
            let (written, failure) = write_whole(w, &self.intake.unread());
            self.intake.skip(written);
            total += written;
            if !failure.is_nil() {
                return (total, failure);
            }
        }
        (total, unless_eof(self.shortage()))
    }
}

fn is_buffer_full(failure: &Error) -> bool {
    !failure.is_nil() && *failure == ErrBufferFull().get()
}
