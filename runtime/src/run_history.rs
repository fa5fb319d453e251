//! Tells `gopr run` whether a program computes for long, so that it can choose the optimisation
//! level of the next build. Each run appends at most one byte to a file in gopr's cache.

use std::ffi::CString;
use std::sync::OnceLock;
use std::sync::atomic::AtomicU32;
use std::sync::atomic::Ordering::Relaxed;

const LONG_RUN: u8 = b'L';
const SHORT_RUN: u8 = b'S';

static PATH: OnceLock<CString> = OnceLock::new();
/// Zero unless a run is being recorded and has not been found to be long.
static REMAINING_MILLISECONDS: AtomicU32 = AtomicU32::new(0);

/// A run is long once it has used `milliseconds` of CPU time.
pub fn start_recording(path: &str, milliseconds: u32) {
    PATH.get_or_init(|| CString::new(path).unwrap_or_default());
    REMAINING_MILLISECONDS.store(milliseconds, Relaxed);
}

/// A signal handler may call it, so a long run is recorded even if the user then interrupts it.
pub(crate) fn add_cpu_time(milliseconds: u32) {
    let remaining = REMAINING_MILLISECONDS.load(Relaxed);
    REMAINING_MILLISECONDS.store(remaining.saturating_sub(milliseconds), Relaxed);
    if (1..=milliseconds).contains(&remaining) {
        append(LONG_RUN);
    }
}

/// A run that ends in a panic, with status 2, says nothing about the time that the program needs.
pub(crate) fn record_exit(status: i32) {
    if REMAINING_MILLISECONDS.swap(0, Relaxed) > 0 && status != 2 {
        append(SHORT_RUN);
    }
}

/// A failure costs only a later prediction.
fn append(outcome: u8) {
    let Some(path) = PATH.get() else { return };
    // SAFETY: the path ends in a zero byte, one byte is read, and the descriptor is this function's.
    unsafe {
        let fd = libc::open(path.as_ptr(), libc::O_WRONLY | libc::O_APPEND | libc::O_CLOEXEC);
        if fd >= 0 {
            libc::write(fd, (&raw const outcome).cast(), 1);
            libc::close(fd);
        }
    }
}
