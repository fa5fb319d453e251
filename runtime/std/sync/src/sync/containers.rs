//! Containers that goroutines may share without a lock.

use gopr_runtime::{Any, Func, Slice, Var, checkpoint, record};

/// A map from any comparable value to any value.
pub struct Map {
    entries: Var<gopr_runtime::Map<Any, Any>>,
}
record!(Map { entries });

impl Map {
    fn entries(&self) -> gopr_runtime::Map<Any, Any> {
        checkpoint();
        if self.entries.get().is_nil() {
            self.entries.set(gopr_runtime::Map::make());
        }
        self.entries.get()
    }

    /// The value for a key, and whether there is one.
    #[track_caller]
    pub fn Load(&self, key: &Any) -> (Any, bool) {
        self.entries().lookup(key)
    }

    /// Sets the value for a key.
    #[track_caller]
    pub fn Store(&self, key: &Any, value: Any) {
        self.entries().set(key, value);
    }

    /// Removes a key.
    #[track_caller]
    pub fn Delete(&self, key: &Any) {
        self.entries().delete(key);
    }

    /// Removes every key.
    pub fn Clear(&self) {
        self.entries().clear();
    }

    /// The value that is there and true, or else stores `value` and returns it and false.
    #[track_caller]
    pub fn LoadOrStore(&self, key: &Any, value: Any) -> (Any, bool) {
        if let present @ (_, true) = self.Load(key) {
            return present;
        }
        self.entries.get().set(key, value.clone());
        (value, false)
    }

    /// Removes a key, and returns what it had.
    #[track_caller]
    pub fn LoadAndDelete(&self, key: &Any) -> (Any, bool) {
        let previous = self.Load(key);
        self.entries.get().delete(key);
        previous
    }

    /// Sets the value for a key, and returns what it had.
    #[track_caller]
    pub fn Swap(&self, key: &Any, value: Any) -> (Any, bool) {
        let previous = self.Load(key);
        self.entries.get().set(key, value);
        previous
    }

    /// Sets the value for a key only if it is `old`.
    #[track_caller]
    pub fn CompareAndSwap(&self, key: &Any, old: Any, new: Any) -> bool {
        let matches = self.Load(key) == (old, true);
        if matches {
            self.entries.get().set(key, new);
        }
        matches
    }

    /// Removes a key only if its value is `old`.
    #[track_caller]
    pub fn CompareAndDelete(&self, key: &Any, old: Any) -> bool {
        let matches = self.Load(key) == (old, true);
        if matches {
            self.entries.get().delete(key);
        }
        matches
    }

    /// Calls `f` with each key and value, until it returns false.
    pub fn Range(&self, f: &Func<(Any, Any), bool>) {
        self.entries().iter().all(|entry| f.call(entry));
    }
}

/// Keeps values for reuse. `New` makes one when there is none.
pub struct Pool {
    pub New: Var<Func<(), Any>>,
    spare: Var<Slice<Any>>,
}
record!(Pool { New, spare });

/// A pool may drop what it is given, and so stays small if nothing is ever taken out.
const MOST_SPARE: i64 = 1024;

impl Pool {
    /// Takes a value out, or makes one.
    pub fn Get(&self) -> Any {
        let spare = self.spare.get();
        if let Some(last) = spare.cells().last() {
            self.spare.set(spare.slice(0, spare.len() - 1));
            return last.take();
        }
        let new = self.New.get();
        if new.is_nil() { Any::NIL } else { new.call(()) }
    }

    /// Puts a value in.
    pub fn Put(&self, x: Any) {
        if !x.is_nil() && self.spare.len() < MOST_SPARE {
            self.spare.push(x);
        }
    }
}
