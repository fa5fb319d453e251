//! Memory for questions whose answers ask further questions, and may come back to themselves.

use std::cell::{Cell, RefCell};
use std::hash::Hash;

use rustc_hash::FxHashMap;

/// Remembers results. Computing one may ask the same cache for others.
pub struct Cache<K, V>(RefCell<FxHashMap<K, V>>);

impl<K, V> Default for Cache<K, V> {
    fn default() -> Self {
        Cache(RefCell::default())
    }
}

impl<K: Hash + Eq, V: Clone> Cache<K, V> {
    pub fn get(&self, key: &K) -> Option<V> {
        self.0.borrow().get(key).cloned()
    }

    pub fn set(&self, key: K, value: V) {
        self.0.borrow_mut().insert(key, value);
    }

    pub fn clear(&self) {
        self.0.borrow_mut().clear();
    }

    pub fn get_or(&self, key: K, compute: impl FnOnce() -> V) -> V {
        self.get(&key).unwrap_or_else(|| {
            let value = compute();
            self.set(key, value.clone());
            value
        })
    }

    /// Like [`Cache::get_or`], but a computation that needs its own result is given `on_cycle`.
    pub fn get_or_guarded(&self, key: K, on_cycle: V, compute: impl FnOnce() -> V) -> V
    where
        K: Clone,
    {
        self.get_or(key.clone(), || {
            self.set(key, on_cycle);
            compute()
        })
    }
}

/// Remembers searches that lead into one another in circles.
///
/// A search that meets one in progress takes that to find nothing. If it then fails, it stays open
/// until the one that it met has ended: with a failure, which settles both, or with a find, which
/// voids it. This is Tarjan's walk of a strongly connected component. Without it, a search is
/// repeated for every path through the circle.
pub(crate) struct Searches<K, V> {
    settled: Cache<K, Option<V>>,
    /// In the order of their starts.
    open: RefCell<Vec<K>>,
    positions: RefCell<FxHashMap<K, usize>>,
    /// The earliest open search that the current one has met.
    earliest_met: Cell<Option<usize>>,
}

impl<K, V> Default for Searches<K, V> {
    fn default() -> Self {
        let (settled, open, positions, earliest_met) = Default::default();
        Searches { settled, open, positions, earliest_met }
    }
}

impl<K: Hash + Eq + Clone, V: Clone> Searches<K, V> {
    pub fn get_or(&self, key: K, search: impl FnOnce() -> Option<V>) -> Option<V> {
        if let Some(settled) = self.settled.get(&key) {
            return settled;
        }
        if let Some(&position) = self.positions.borrow().get(&key) {
            self.meet(Some(position));
            return None;
        }
        let position = self.open.borrow().len();
        self.open.borrow_mut().push(key.clone());
        self.positions.borrow_mut().insert(key.clone(), position);
        let outer = self.earliest_met.take();
        let found = search();
        let met = self.earliest_met.replace(outer).filter(|&met| met < position);
        self.meet(met);
        if found.is_some() || met.is_none() {
            for ended in self.open.borrow_mut().drain(position..) {
                self.positions.borrow_mut().remove(&ended);
                if found.is_none() {
                    self.settled.set(ended, None);
                }
            }
            self.settled.set(key, found.clone());
        }
        found
    }

    fn meet(&self, position: Option<usize>) {
        self.earliest_met.set(self.earliest_met.get().into_iter().chain(position).min());
    }
}
