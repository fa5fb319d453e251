//! Go's `sync`: locks, and other ways for goroutines to wait for each other.

mod containers;
mod locks;

use gopr_runtime::goroutine::WaitQueue;
use gopr_runtime::{Any, Func, Ptr, Value, Var, go, panic, panic_text, record, recovering};

pub use containers::*;
pub use locks::*;

/// Runs however its scope is left, as a deferred call does.
struct Finally<F: Fn()>(F);

impl<F: Fn()> Drop for Finally<F> {
    fn drop(&mut self) {
        self.0();
    }
}

/// Counts tasks, so that a goroutine can wait for all of them.
pub struct WaitGroup {
    pending: Var<i64>,
    waiting: Var<WaitQueue>,
}
record!(WaitGroup { pending, waiting });

impl WaitGroup {
    /// Changes the number of tasks.
    #[inline]
    #[track_caller]
    pub fn Add(&self, delta: i64) {
        self.pending.update(|pending| pending.wrapping_add(delta));
        match self.pending.get() {
            1.. => {}
            0 => _ = self.waiting.wake_all(),
            _ => panic_text("sync: negative WaitGroup counter"),
        }
    }

    /// Says that one task has ended.
    #[inline]
    #[track_caller]
    pub fn Done(&self) {
        self.Add(-1);
    }

    /// Runs `f` as a task, in a new goroutine.
    #[track_caller]
    pub fn Go(this: &Ptr<Self>, f: Func<(), ()>) {
        this.Add(1);
        go(Func::new((this.clone(), f), |(group, f), ()| {
            // Unlike `Done`, this cannot panic while the task is unwinding.
            let _done = Finally(|| group.Add(-group.pending.get().clamp(0, 1)));
            f.call(());
        }));
    }

    /// Waits until no task is left.
    #[track_caller]
    pub fn Wait(&self) {
        gopr_runtime::checkpoint();
        if self.pending.get() != 0 {
            self.waiting.wait();
        }
    }
}

/// Makes something happen only once.
pub struct Once {
    is_done: Var<bool>,
    lock: Var<Mutex>,
}
record!(Once { is_done, lock });

impl Once {
    /// Calls `f` if this is the first call, and otherwise waits until that one has returned.
    #[inline]
    #[track_caller]
    pub fn Do(&self, f: &Func<(), ()>) {
        if !self.is_done.get() {
            self.run(&|| f.call(()));
        }
    }

    #[track_caller]
    fn run(&self, action: &dyn Fn()) {
        self.lock.Lock();
        let _finish = Finally(|| {
            self.is_done.set(true);
            self.lock.Unlock();
        });
        if !self.is_done.get() {
            action();
        }
    }
}

/// Like `Once`, but if the one call panics, every call does.
struct Memo {
    once: Var<Once>,
    failure: Var<Any>,
}
record!(Memo { once, failure });

impl Memo {
    #[track_caller]
    fn run(&self, action: &dyn Fn()) {
        self.once.run(&|| self.failure.set(recovering(&mut || action()).unwrap_or_default()));
        if !self.failure.get().is_nil() {
            panic(self.failure.get());
        }
    }
}

/// A function that calls `f` the first time only.
pub fn OnceFunc(f: Func<(), ()>) -> Func<(), ()> {
    OnceValue(f)
}

/// A function that calls `f` the first time only, and always returns what that returned.
pub fn OnceValue<T: Value>(f: Func<(), T>) -> Func<(), T> {
    Func::new((Ptr::<Memo>::zeroed(), f, Var::<T>::default()), |(once, f, result), ()| {
        once.run(&|| result.set(f.call(())));
        result.get()
    })
}

/// Like `OnceValue`, for two results.
pub fn OnceValues<A: Value, B: Value>(f: Func<(), (A, B)>) -> Func<(), (A, B)> {
    let results = (Var::<A>::default(), Var::<B>::default());
    Func::new((Ptr::<Memo>::zeroed(), f, results), |(once, f, results), ()| {
        once.run(&|| {
            let (first, second) = f.call(());
            results.0.set(first);
            results.1.set(second);
        });
        (results.0.get(), results.1.get())
    })
}

/// Lets goroutines wait for a change to what `L` guards.
pub struct Cond {
    pub L: Var<Locker>,
    waiting: Var<WaitQueue>,
}
record!(Cond { L, waiting });

/// A condition whose lock is `l`.
pub fn NewCond(l: Locker) -> Ptr<Cond> {
    Ptr::new(Cond { L: l.into(), waiting: Var::default() })
}

impl Cond {
    /// Unlocks `L`, waits to be woken, and locks it again.
    #[track_caller]
    pub fn Wait(&self) {
        self.L.get().Unlock();
        self.waiting.wait();
        self.L.get().Lock();
    }

    /// Wakes the goroutine that has waited longest.
    pub fn Signal(&self) {
        self.waiting.wake_one();
    }

    /// Wakes every waiting goroutine.
    pub fn Broadcast(&self) {
        self.waiting.wake_all();
    }
}
