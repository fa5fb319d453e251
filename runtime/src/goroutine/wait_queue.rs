//! What locks and their like are built on.

use std::cell::RefCell;
use std::collections::VecDeque;

use super::{Waker, current};
use crate::value::value_wrapper;
use crate::{Shared, Untraced, Var};

/// Goroutines that wait for something, oldest first. Its zero value is an empty queue.
///
/// No operation has a checkpoint, so nothing can happen between a test and the wait it leads to.
#[derive(Clone)]
#[repr(transparent)]
pub struct WaitQueue(Shared<Untraced<RefCell<VecDeque<Waker>>>>);

value_wrapper!([] WaitQueue, 0, links: false);

impl Var<WaitQueue> {
    /// Suspends the calling goroutine until it is woken.
    #[track_caller]
    pub fn wait(&self) {
        if self.inspect(|queue| queue.0.is_nil()) {
            self.set(WaitQueue(Shared::new(Untraced(RefCell::default()))));
        }
        let me = current();
        if let Some(wakers) = self.get().0.get() {
            wakers.0.borrow_mut().push_back(me.waker());
        }
        me.park();
    }

    /// Says whether there was a goroutine to wake.
    pub fn wake_one(&self) -> bool {
        let oldest = self.inspect(|queue| queue.0.get()?.0.borrow_mut().pop_front());
        oldest.map(|waker| waker.wake(0)).is_some()
    }

    /// Returns how many there were.
    pub fn wake_all(&self) -> i64 {
        let mut woken = 0;
        while self.wake_one() {
            woken += 1;
        }
        woken
    }
}
