//! The buffer that a `Reader` and a `Scanner` each keep ahead of their source.

use crate::io::{self, ErrNoProgress, ReaderMethods};
use gopr_runtime::{Error, Slice, Var, panic_text, record};

/// A source that gives nothing this many times in a row is taken to be stuck.
pub const MOST_EMPTY_STEPS: i64 = 100;

pub struct Intake {
    pub source: Var<io::Reader>,
    pub buffer: Var<Slice<u8>>,
    /// The unread bytes lie between these.
    pub start: Var<i64>,
    pub end: Var<i64>,
    /// What the source said last, which waits until the bytes before it have been read.
    pub failure: Var<Error>,
}
record!(Intake { source, buffer, start, end, failure });

impl Intake {
    pub fn new(source: &io::Reader, buffer: Slice<u8>) -> Intake {
        Intake { source: source.clone().into(), buffer: buffer.into(), ..Intake::default() }
    }

    #[inline]
    pub fn count(&self) -> i64 {
        self.end.get() - self.start.get()
    }

    #[inline]
    pub fn is_full(&self) -> bool {
        self.count() >= self.buffer.len()
    }

    #[inline]
    pub fn has_failed(&self) -> bool {
        !self.failure.get().is_nil()
    }

    #[inline]
    pub fn unread(&self) -> Slice<u8> {
        self.buffer.get().slice(self.start.get(), self.end.get())
    }

    /// Like `unread`, for a look that runs none of the program's code.
    #[inline(always)]
    pub fn lending<R>(&self, look: impl FnOnce(&[u8]) -> R) -> R {
        let (start, end) = (self.start.get() as usize, self.end.get() as usize);
        self.buffer.lending(|bytes| look(&bytes[start..end]))
    }

    #[inline]
    pub fn skip(&self, count: i64) {
        self.start.update(|start| start + count);
    }

    /// Moves the unread bytes to the front of a buffer, which may be the same one.
    pub fn move_to(&self, buffer: Slice<u8>) {
        self.end.set(buffer.copy_from(&self.unread()));
        self.start.set(0);
        self.buffer.set(buffer);
    }

    /// Gets at least one more byte, or a failure. The buffer is not full.
    pub fn fill(&self) {
        if self.start.get() > 0 {
            self.move_to(self.buffer.get());
        }
        for _ in 0..MOST_EMPTY_STEPS {
            let count = self.read_into(self.buffer.get().from(self.end.get()));
            self.end.update(|end| end + count);
            if count > 0 || self.has_failed() {
                return;
            }
        }
        self.failure.set(ErrNoProgress().get());
    }

    /// One read of the source.
    pub fn read_into(&self, space: Slice<u8>) -> i64 {
        let room = space.len();
        let (count, failure) = self.source.get().Read(space);
        if !(0..=room).contains(&count) {
            panic_text("bufio: reader returned an impossible count from Read");
        }
        self.failure.set(failure);
        count
    }
}

/// `memchr`, without its start-up cost where lines are short.
#[inline(always)]
pub fn find(wanted: u8, bytes: &[u8]) -> Option<usize> {
    const ONES: u128 = u128::MAX / 0xff;
    let Some((head, rest)) = bytes.split_first_chunk() else {
        return memchr::memchr(wanted, bytes);
    };
    let differences = u128::from_le_bytes(*head) ^ (ONES * u128::from(wanted));
    // The lowest bit that is set marks the first byte without a difference.
    match differences.wrapping_sub(ONES) & !differences & (ONES << 7) {
        0 => memchr::memchr(wanted, rest).map(|position| head.len() + position),
        marks => Some(marks.trailing_zeros() as usize / 8),
    }
}
