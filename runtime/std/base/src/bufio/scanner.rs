//! The scanner.

use gopr_runtime::{Error, Ptr, Slice, Str, Untyped, Var, Variable, panic_text, record, variable};

use super::DEFAULT_SIZE;
use super::intake::{Intake, MOST_EMPTY_STEPS};
use super::split::{SplitFunc, cut_line, cut_word, lines, words};
use crate::io::{self, unless_eof};
use crate::support::error;

/// The longest token, unless `Buffer` allows more.
pub const MaxScanTokenSize: Untyped<i64> = 64 * 1024;

/// A token does not fit in the buffer.
pub fn ErrTooLong() -> Variable<Error> {
    variable!(Error, error("bufio.Scanner: token too long"))
}

/// A split function consumed less than nothing.
pub fn ErrNegativeAdvance() -> Variable<Error> {
    variable!(Error, error("bufio.Scanner: SplitFunc returns negative advance count"))
}

/// A split function consumed more than there was.
pub fn ErrAdvanceTooFar() -> Variable<Error> {
    variable!(Error, error("bufio.Scanner: SplitFunc returns advance count beyond input"))
}

/// What a split function returns with the last token, to end the scan without an error.
pub fn ErrFinalToken() -> Variable<Error> {
    variable!(Error, error("final token"))
}

/// Reads its input token by token; by lines unless told otherwise.
pub struct Scanner {
    intake: Var<Intake>,
    split: Var<SplitFunc>,
    splits_lines: Var<bool>,
    splits_words: Var<bool>,
    /// Where a token that was found without a call lies in the buffer; zeros for any other.
    token_start: Var<i64>,
    token_end: Var<i64>,
    token: Var<Slice<u8>>,
    longest_token: Var<i64>,
    empty_steps: Var<i64>,
    has_begun: Var<bool>,
    has_ended: Var<bool>,
}
record!(Scanner {
    intake,
    split,
    splits_lines,
    splits_words,
    token_start,
    token_end,
    token,
    longest_token,
    empty_steps,
    has_begun,
    has_ended
});

/// A scanner of the lines of `r`.
pub fn NewScanner(r: &io::Reader) -> Ptr<Scanner> {
    let intake = Intake::new(r, Slice::NIL).into();
    let scanner = Scanner { intake, longest_token: MaxScanTokenSize.into(), ..Scanner::default() };
    scanner.Split(lines());
    Ptr::new(scanner)
}

impl Scanner {
    /// Moves to the next token; false at the end of the input or after an error.
    pub fn Scan(&self) -> bool {
        let cut = self.intake.lending(|unread| match () {
            () if self.splits_lines.get() => cut_line(unread, false),
            () if self.splits_words.get() => cut_word(unread, false),
            () => (0, None),
        });
        // The front of the buffer is left to the calls, so that no token here ends at zero.
        let start = self.intake.start.get();
        let ((advance, Some(token)), 1..) = (cut, start) else { return self.scan_by_calls() };
        self.token_start.set(start + token.start as i64);
        self.token_end.set(start + token.end as i64);
        self.intake.skip(advance as i64);
        true
    }

    #[inline(never)]
    fn scan_by_calls(&self) -> bool {
        self.has_begun.set(true);
        self.token_start.set(0);
        self.token_end.set(0);
        let intake = &self.intake;
        while !self.has_ended.get() {
            let is_at_end = intake.has_failed();
            if intake.count() > 0 || is_at_end {
                let (advance, token, failure) = self.split.get().call((intake.unread(), is_at_end));
                if !failure.is_nil() || !(0..=intake.count()).contains(&advance) {
                    return self.end(advance, token, failure);
                }
                intake.skip(advance);
                let is_found = !token.is_nil();
                self.token.set(token);
                if is_found {
                    if is_at_end {
                        self.check_progress(advance);
                    }
                    return true;
                }
            }
            if is_at_end { self.has_ended.set(true) } else { self.read_more() }
        }
        false
    }

    /// Says whether there is a last token.
    #[cold]
    fn end(&self, advance: i64, token: Slice<u8>, failure: Error) -> bool {
        self.has_ended.set(true);
        if failure == ErrFinalToken().get() {
            self.token.set(token);
            return !self.token.get().is_nil();
        }
        let misuse = if advance < 0 { ErrNegativeAdvance() } else { ErrAdvanceTooFar() };
        if self.Err().is_nil() {
            self.intake.failure.set(if failure.is_nil() { misuse.get() } else { failure });
        }
        false
    }

    #[cold]
    fn check_progress(&self, advance: i64) {
        self.empty_steps.update(|steps| if advance > 0 { 0 } else { steps + 1 });
        if self.empty_steps.get() > MOST_EMPTY_STEPS {
            panic_text("bufio.Scan: too many empty tokens without progressing");
        }
    }

    #[cold]
    fn read_more(&self) {
        let (intake, longest) = (&self.intake, self.longest_token.get());
        let size = intake.buffer.len();
        // A source that fills the buffer is given a larger one, to be asked less often.
        let is_busy = intake.end.get() == size && size < MaxScanTokenSize;
        if size < longest && (intake.is_full() || is_busy) {
            let larger = if size == 0 { DEFAULT_SIZE } else { size * 2 };
            intake.move_to(Slice::make(larger.min(longest)));
        }
        if intake.is_full() {
            self.has_ended.set(true);
            intake.failure.set(ErrTooLong().get());
        } else {
            intake.fill();
        }
    }

    /// The token, as a string of its own.
    #[inline]
    pub fn Text(&self) -> Str {
        match (self.token_start.get() as usize, self.token_end.get() as usize) {
            (_, 0) => self.token.lending(Str::new),
            (start, end) => self.intake.buffer.lending(|bytes| Str::new(&bytes[start..end])),
        }
    }

    /// The token, which lasts until the next `Scan`.
    #[inline]
    pub fn Bytes(&self) -> Slice<u8> {
        match self.token_end.get() {
            0 => self.token.get(),
            end => self.intake.buffer.get().slice(self.token_start.get(), end),
        }
    }

    /// What ended the scan, unless that was the end of the input.
    pub fn Err(&self) -> Error {
        unless_eof(self.intake.failure.get())
    }

    /// Sets how the input is split. It must come before the first `Scan`.
    #[track_caller]
    pub fn Split(&self, split: SplitFunc) {
        self.check_unused("Split");
        self.splits_lines.set(split.is_copy_of(&lines()));
        self.splits_words.set(split.is_copy_of(&words()));
        self.split.set(split);
    }

    /// Sets the first buffer, and the size that it may grow to. It must come before the first `Scan`.
    #[track_caller]
    pub fn Buffer(&self, buf: &Slice<u8>, max: i64) {
        self.check_unused("Buffer");
        self.intake.buffer.set(buf.slice(0, buf.cap()));
        self.longest_token.set(max);
    }

    #[track_caller]
    fn check_unused(&self, method: &str) {
        if self.has_begun.get() {
            panic_text(&format!("{method} called after Scan"));
        }
    }
}
