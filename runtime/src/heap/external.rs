//! Measures the memory that objects own outside the heap: the tables of maps, and whatever a
//! package's Rust values allocate.
//!
//! The figure comes from `malloc`'s statistics, because a package may define the global allocator.
//! Reading them takes time proportional to the number of free blocks, so they are sampled.

use std::cell::Cell;
use std::time::Instant;

use super::{heap_size, small};

/// The interval between samples is this many times the duration of the last one.
const SAMPLING_RATIO: u64 = 100;

pub(super) struct ExternalMemory {
    size: Cell<usize>,
    next_sample_time: Cell<u64>,
}

impl ExternalMemory {
    pub const fn new() -> ExternalMemory {
        ExternalMemory { size: Cell::new(0), next_sample_time: Cell::new(0) }
    }

    /// In bytes, as last measured.
    pub fn get_size(&self) -> usize {
        self.size.get()
    }

    #[inline]
    pub fn is_sample_due(&self) -> bool {
        read_coarse_clock() > self.next_sample_time.get()
    }

    /// The change in bytes since the last measurement; zero unless a sample is due.
    #[inline]
    pub fn sample_growth(&self) -> isize {
        let previous = self.size.get();
        if self.is_sample_due() {
            self.measure();
        }
        self.size.get().wrapping_sub(previous) as isize
    }

    #[cold]
    pub fn measure(&self) {
        let start = Instant::now();
        let own = heap_size() + small::get_spare_size();
        self.size.set(read_malloc_size().saturating_sub(own));
        let interval = start.elapsed().as_nanos() as u64 * SAMPLING_RATIO;
        self.next_sample_time.set(read_coarse_clock() + interval);
    }
}

/// Nanoseconds, in steps of a few milliseconds. It is several times faster than `Instant::now`.
#[inline]
fn read_coarse_clock() -> u64 {
    let clock = cfg_select! {
        target_os = "linux" => libc::CLOCK_MONOTONIC_COARSE,
        _ => libc::CLOCK_MONOTONIC,
    };
    let mut time = libc::timespec { tv_sec: 0, tv_nsec: 0 };
    // SAFETY: it only fills in `time`.
    unsafe { libc::clock_gettime(clock, &mut time) };
    time.tv_sec as u64 * 1_000_000_000 + time.tv_nsec as u64
}

/// The bytes in use, or zero where the C library does not report them.
fn read_malloc_size() -> usize {
    cfg_select! {
        all(target_os = "linux", target_env = "gnu") => {
            // SAFETY: it only reads the allocator's state, under the allocator's locks.
            let statistics = unsafe { libc::mallinfo2() };
            statistics.uordblks + statistics.hblkhd
        }
        _ => 0,
    }
}
