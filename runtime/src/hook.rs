//! A function that a later edit of the program may replace, without its callers being rebuilt.

use std::cell::Cell;

pub struct Hook<F>(Cell<F>);

// SAFETY: as for a global variable, a program's code never leaves its thread.
unsafe impl<F> Sync for Hook<F> {}

impl<F: Copy> Hook<F> {
    pub const fn new(function: F) -> Hook<F> {
        Hook(Cell::new(function))
    }

    #[inline(always)]
    pub fn get(&self) -> F {
        self.0.get()
    }

    pub fn set(&self, function: F) {
        self.0.set(function);
    }
}
