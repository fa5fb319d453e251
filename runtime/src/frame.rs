//! What lets endless recursion end in a message with a line.

use std::panic::Location;
use std::sync::atomic::AtomicPtr;
use std::sync::atomic::Ordering::Relaxed;

use crate::lines;

static ENTERED: AtomicPtr<Location<'static>> = AtomicPtr::new(std::ptr::null_mut());

/// Comes before the calls of every function that may be part of a recursion.
#[inline(always)]
#[track_caller]
pub fn recursing() {
    ENTERED.store(std::ptr::from_ref(Location::caller()).cast_mut(), Relaxed);
}

/// The user's `file:line` of the last such function to be entered. It allocates nothing.
pub(crate) fn last_recursing() -> Option<&'static str> {
    // SAFETY: it is null, or what `recursing` stored.
    unsafe { ENTERED.load(Relaxed).as_ref() }.and_then(lines::source_of)
}

/// Held by a function that ends in a recursive call. Without it the optimiser would turn the call
/// into a jump, and a missing base case would hang where Go overflows its stack.
pub struct Frame;

impl Drop for Frame {
    #[inline(always)]
    fn drop(&mut self) {
        std::hint::black_box(());
    }
}
