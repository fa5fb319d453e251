//! Go's maps.

use std::cell::RefCell;
use std::hash::Hasher as _;
use std::mem;

use crate::heap::{out_of_memory, reclaim_if_due};
use crate::map_index::Index;
use crate::value::value_wrapper;
use crate::{Comparable, Hasher, Shared, Slice, Str, Trace, Value, Visitor, fault, zero};

/// `map[K]V`. It ranges in the order of insertion, except that new entries fill deleted ones.
#[repr(transparent)]
pub struct Map<K, V>(Shared<RefCell<Table<K, V>>>);

value_wrapper!([K: 'static, V: 'static] Map<K, V>, 0, links: true);

struct Table<K, V> {
    index: Index,
    /// A deleted entry holds zero values.
    entries: Vec<(K, V)>,
}

// SAFETY: each key and value is visited once.
unsafe impl<K: Value, V: Value> Trace for Table<K, V> {
    const LINKS: bool = K::LINKS || V::LINKS;

    fn trace(&self, visit: Visitor) {
        self.entries.iter().for_each(|entry| entry.trace(visit));
    }
}

impl<K: Comparable, V: Value> Table<K, V> {
    #[inline(always)]
    fn find(&self, hash: u32, key: &K) -> Option<usize> {
        self.index.find(
            hash,
            #[inline(always)]
            |position| self.entries[position].0 == *key,
        )
    }

    #[inline(always)]
    fn value_mut(&mut self, hash: u32, key: &K) -> &mut V {
        let position = match self.find(hash, key) {
            Some(position) => {
                if K::MAY_HOLD_FLOAT {
                    self.entries[position].0 = key.clone();
                }
                position
            }
            None => self.add(hash, key),
        };
        &mut self.entries[position].1
    }

    #[inline(never)]
    fn add(&mut self, hash: u32, key: &K) -> usize {
        let position = self.index.insert(hash);
        match self.entries.get_mut(position) {
            Some(entry) => entry.0 = key.clone(),
            None => {
                self.entries.try_reserve(1).unwrap_or_else(|_| out_of_memory());
                self.entries.push((key.clone(), zero()));
            }
        }
        position
    }
}

#[inline(always)]
#[track_caller]
fn hash_of(key: &impl Comparable) -> u32 {
    let mut hasher = Hasher::default();
    key.hash(&mut hasher);
    (hasher.finish() >> 32) as u32
}

impl<K: Comparable, V: Value> Map<K, V> {
    /// `make(map[K]V)`
    pub fn make() -> Self {
        // The table's memory is outside the heap.
        reclaim_if_due();
        Map(Shared::new(RefCell::new(Table { index: Index::default(), entries: Vec::new() })))
    }

    /// `make(map[K]V, hint)`
    pub fn with_capacity(hint: i64) -> Self {
        /// A hint must not take more memory than the entries that really come.
        const LARGEST_HINT: i64 = 1 << 22;
        let map = Self::make();
        map.table().borrow_mut().index.reserve(hint.clamp(0, LARGEST_HINT) as usize);
        map
    }

    /// `map[K]V{…}`
    #[track_caller]
    pub fn new<const N: usize>(entries: [(K, V); N]) -> Self {
        let map = Self::make();
        for (key, value) in entries {
            map.set(&key, value);
        }
        map
    }

    /// `maps.Clone(map)`
    pub fn duplicate(&self) -> Self {
        let Some(table) = self.0.get() else { return Self::default() };
        let copy = Self::make();
        let Table { index, entries } = &*table.borrow();
        copy.table().replace(Table { index: index.clone(), entries: entries.clone() });
        copy
    }

    /// `map[key]`
    #[inline]
    #[track_caller]
    pub fn get(&self, key: &K) -> V {
        self.lookup(key).0
    }

    /// `value, ok := map[key]`
    #[inline]
    #[track_caller]
    pub fn lookup(&self, key: &K) -> (V, bool) {
        let hash = hash_of(key);
        if let Some(table) = self.0.get() {
            let table = table.borrow();
            if let Some(position) = table.find(hash, key) {
                return (table.entries[position].1.clone(), true);
            }
        }
        (zero(), false)
    }

    /// `map[key] = value`
    #[inline]
    #[track_caller]
    pub fn set(&self, key: &K, value: V) {
        // The old value drops after the table is let go.
        self.update(key, |place| mem::replace(place, value));
    }

    /// Changes an entry in one probe, adding it first if need be. `change` must not use the map.
    #[inline]
    #[track_caller]
    pub fn update<R>(&self, key: &K, change: impl FnOnce(&mut V) -> R) -> R {
        let (table, hash) = (self.table(), hash_of(key));
        change(table.borrow_mut().value_mut(hash, key))
    }

    /// `delete(map, key)`
    #[track_caller]
    pub fn delete(&self, key: &K) {
        let hash = hash_of(key);
        let Some(table) = self.0.get() else { return };
        let mut table = table.borrow_mut();
        if let Some(position) = table.find(hash, key) {
            table.index.remove(hash, position);
            let entry = mem::replace(&mut table.entries[position], (zero(), zero()));
            drop(table);
            drop(entry);
        }
    }

    /// `clear(map)`
    pub fn clear(&self) {
        let Some(table) = self.0.get() else { return };
        // The entries drop after the table is let go, since a destructor may use the map.
        let mut entries = {
            let Table { index, entries } = &mut *table.borrow_mut();
            index.clear();
            mem::take(entries)
        };
        entries.shrink_to(4 * entries.len());
        entries.clear();
        let own = &mut table.borrow_mut().entries;
        if own.is_empty() {
            *own = entries;
        }
    }

    /// `range map`. The map may change meanwhile; entries added at its end are not visited.
    #[inline]
    pub fn iter(&self) -> Entries<K, V> {
        let (next, end) = self.0.get().map_or((0, 0), |table| {
            let Table { index, entries } = &mut *table.borrow_mut();
            (index.find_first_occupied(), entries.len())
        });
        Entries { map: self.clone(), next, end }
    }

    #[inline(always)]
    #[track_caller]
    fn table(&self) -> &RefCell<Table<K, V>> {
        match self.0.get() {
            Some(table) => table,
            None => fault::nil_map(),
        }
    }
}

impl<V: Value> Map<Str, V> {
    /// `value, ok := map[string(bytes)]`, without a copy of the bytes.
    #[inline]
    pub fn lookup_bytes(&self, bytes: &Slice<u8>) -> (V, bool) {
        // SAFETY: `lookup` keeps no copy of its key, and runs no code that could change the bytes.
        self.lookup(&unsafe { Str::borrow_bytes(bytes.lend()) })
    }
}

impl<K, V> Map<K, V> {
    #[inline]
    pub fn len(&self) -> i64 {
        self.0.get().map_or(0, |table| table.borrow().index.length as i64)
    }

    #[inline]
    pub fn is_empty(&self) -> bool {
        self.len() == 0
    }

    #[inline]
    pub fn is_nil(&self) -> bool {
        self.0.is_nil()
    }
}

impl<K, V> Clone for Map<K, V> {
    #[inline(always)]
    fn clone(&self) -> Self {
        Map(self.0.clone())
    }
}

impl<K: Comparable, V: Value> FromIterator<(K, V)> for Map<K, V> {
    fn from_iter<I: IntoIterator<Item = (K, V)>>(entries: I) -> Self {
        let map = Self::make();
        entries.into_iter().for_each(|(key, value)| map.set(&key, value));
        map
    }
}

pub struct Entries<K, V> {
    map: Map<K, V>,
    next: usize,
    end: usize,
}

impl<K: Value, V: Value> Iterator for Entries<K, V> {
    type Item = (K, V);

    #[inline]
    fn next(&mut self) -> Option<(K, V)> {
        let table = self.map.0.get()?.borrow();
        let position = table.index.next_occupied(self.next);
        self.next = position + 1;
        table.entries.get(position).filter(|_| position < self.end).cloned()
    }
}
