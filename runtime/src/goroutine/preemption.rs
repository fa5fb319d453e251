//! The points at which a computation yields, in a program that starts goroutines.
//!
//! The timer signal only marks the time slice as used up. Emitted code tests that mark in each
//! loop and recursion, where no uncounted reference is live.

use std::ops::Range;
use std::sync::atomic::Ordering::Relaxed;

use super::{TURN_LEFT, end_turn};

/// A loop that has no preemption point of its own runs this many iterations between two.
const CHUNK_LENGTH: u64 = 1024;

/// Lets other goroutines run if this one's time slice has expired.
#[inline(always)]
pub fn preempt() {
    if TURN_LEFT.load(Relaxed) < 0 {
        end_turn();
    }
}

/// Splits `range` into short ranges, with a preemption point before each. The loop over one of
/// those has no call in it, so the optimiser can keep values in registers and vectorise.
#[inline(always)]
pub fn preemptible(range: Range<i64>) -> Chunks {
    Chunks { start: range.start, remaining: range }
}

pub struct Chunks {
    start: i64,
    remaining: Range<i64>,
}

impl Iterator for Chunks {
    type Item = Range<i64>;

    #[inline(always)]
    fn next(&mut self) -> Option<Range<i64>> {
        let Range { start, end } = self.remaining;
        if start >= end {
            return None;
        }
        preempt();
        let chunk_end = start.wrapping_add_unsigned(end.abs_diff(start).min(CHUNK_LENGTH));
        self.remaining.start = chunk_end;
        // SAFETY: each chunk is a non-empty part of the range. Knowing it removes bounds checks.
        unsafe {
            std::hint::assert_unchecked(self.start <= start);
            std::hint::assert_unchecked(start < chunk_end);
            std::hint::assert_unchecked(chunk_end <= end);
        }
        Some(start..chunk_end)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn chunks_cover_the_range_without_overflow() {
        for range in [0..0, Range { start: 5, end: -5 }, -3000..2049, i64::MAX - 1500..i64::MAX] {
            assert!(preemptible(range.clone()).flatten().eq(range));
        }
        assert_eq!(preemptible(i64::MIN..i64::MAX).next(), Some(i64::MIN..i64::MIN + 1024));
    }
}
