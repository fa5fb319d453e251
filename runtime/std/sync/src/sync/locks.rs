//! Locks. Each passes straight to the goroutine that has waited longest, so none can starve.

use gopr_runtime::goroutine::{WaitQueue, idle_checkpoint};
use gopr_runtime::{Any, Method, Ptr, TypeOf, Var, checkpoint, fatal, interface, record};

interface! {
    /// Anything that can be locked.
    pub trait LockerMethods for Locker {
        fn Lock();
        fn Unlock();
    }
}

/// A lock that one goroutine holds at a time.
pub struct Mutex {
    /// The holder, and those who wait.
    claims: Var<i64>,
    waiting: Var<WaitQueue>,
}
record!(Mutex { claims, waiting });

impl Mutex {
    /// Takes the lock, waiting for it if need be.
    #[inline]
    #[track_caller]
    pub fn Lock(&self) {
        checkpoint();
        if self.claims.replace(self.claims.get() + 1) != 0 {
            self.waiting.wait();
        }
    }

    /// Takes the lock only if it is free.
    pub fn TryLock(&self) -> bool {
        attempt(self.claims.get() == 0, || self.claims.set(1))
    }

    /// Gives the lock up.
    #[inline]
    #[track_caller]
    pub fn Unlock(&self) {
        if self.claims.replace(self.claims.get() - 1) != 1 && !self.waiting.wake_one() {
            fatal("sync: unlock of unlocked mutex");
        }
    }
}

fn attempt(is_free: bool, take: impl FnOnce()) -> bool {
    if is_free {
        take()
    } else {
        idle_checkpoint()
    }
    is_free
}

/// A lock for one writer or any number of readers. A waiting writer keeps new readers out.
pub struct RWMutex {
    readers: Var<i64>,
    /// The writer that holds it, and those who wait.
    writers: Var<i64>,
    waiting_readers: Var<WaitQueue>,
    waiting_writers: Var<WaitQueue>,
}
record!(RWMutex { readers, writers, waiting_readers, waiting_writers });

impl RWMutex {
    /// Takes the lock for writing.
    #[inline]
    #[track_caller]
    pub fn Lock(&self) {
        checkpoint();
        if self.writers.replace(self.writers.get() + 1) != 0 || self.readers.get() != 0 {
            self.waiting_writers.wait();
        }
    }

    /// Takes the lock for writing only if it is free.
    pub fn TryLock(&self) -> bool {
        attempt(self.writers.get() == 0 && self.readers.get() == 0, || self.writers.set(1))
    }

    /// Ends the writing. Readers that wait go before the next writer.
    #[track_caller]
    pub fn Unlock(&self) {
        if self.writers.get() == 0 || self.readers.get() != 0 {
            fatal("sync: Unlock of unlocked RWMutex");
        }
        self.writers.update(|writers| writers - 1);
        self.readers.set(self.waiting_readers.wake_all());
        self.admit_writer();
    }

    /// Takes the lock for reading.
    #[inline]
    #[track_caller]
    pub fn RLock(&self) {
        checkpoint();
        match self.writers.get() {
            0 => self.readers.update(|readers| readers + 1),
            _ => self.waiting_readers.wait(),
        }
    }

    /// Takes the lock for reading only if that needs no wait.
    pub fn TryRLock(&self) -> bool {
        attempt(self.writers.get() == 0, || self.readers.update(|readers| readers + 1))
    }

    /// Ends one reading.
    #[inline]
    #[track_caller]
    pub fn RUnlock(&self) {
        if self.readers.replace(self.readers.get() - 1) == 0 {
            fatal("sync: RUnlock of unlocked RWMutex");
        }
        self.admit_writer();
    }

    /// A `Locker` that takes this lock for reading.
    pub fn RLocker(this: &Ptr<Self>) -> Locker {
        static TYPE: TypeOf<Ptr<RWMutex>> = TypeOf::opaque_comparable("*sync.rlocker").methods(&[
            Method::new("Lock", |this, ()| this.receiver::<Ptr<RWMutex>>().RLock()),
            Method::new("Unlock", |this, ()| this.receiver::<Ptr<RWMutex>>().RUnlock()),
        ]);
        Any::new(&TYPE, this.clone())
    }

    #[inline]
    fn admit_writer(&self) {
        if self.writers.get() != 0 && self.readers.get() == 0 {
            self.waiting_writers.wake_one();
        }
    }
}
