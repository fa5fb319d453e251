//! Go's `maps`.

use gopr_runtime::{Comparable, Func, Map, Value};

use crate::iter::{Seq, Seq2};

/// The keys and the values, one by one.
pub fn All<K: Comparable, V: Value>(m: Map<K, V>) -> Seq2<K, V> {
    Func::new(m, |m, (emit,)| _ = m.iter().all(|entry| emit.call(entry)))
}

/// The keys, one by one.
pub fn Keys<K: Comparable, V: Value>(m: Map<K, V>) -> Seq<K> {
    Func::new(m, |m, (emit,)| _ = m.iter().all(|(key, _)| emit.call((key,))))
}

/// The values, one by one.
pub fn Values<K: Comparable, V: Value>(m: Map<K, V>) -> Seq<V> {
    Func::new(m, |m, (emit,)| _ = m.iter().all(|(_, value)| emit.call((value,))))
}

/// Sets an entry for each pair of the sequence.
#[track_caller]
pub fn Insert<K: Comparable, V: Value>(m: Map<K, V>, seq: &Seq2<K, V>) {
    seq.call((Func::new(m, |m, (key, value)| {
        m.set(&key, value);
        true
    }),));
}

/// A new map of the pairs of the sequence.
#[track_caller]
pub fn Collect<K: Comparable, V: Value>(seq: &Seq2<K, V>) -> Map<K, V> {
    let collected = Map::make();
    Insert(collected.clone(), seq);
    collected
}

/// A copy; nil if `m` is nil.
pub fn Clone<K: Comparable, V: Value>(m: &Map<K, V>) -> Map<K, V> {
    m.duplicate()
}

/// Sets each entry of `src` in `dst`.
#[track_caller]
pub fn Copy<K: Comparable, V: Value>(dst: &Map<K, V>, src: &Map<K, V>) {
    for (key, value) in src.iter() {
        dst.set(&key, value);
    }
}

/// Deletes the entries that pass the test.
pub fn DeleteFunc<K: Comparable, V: Value>(m: &Map<K, V>, del: impl Fn(K, V) -> bool) {
    for (key, value) in m.iter() {
        if del(key.clone(), value) {
            m.delete(&key);
        }
    }
}

/// Whether the two have the same entries.
pub fn Equal<K: Comparable, V: Comparable>(m1: &Map<K, V>, m2: &Map<K, V>) -> bool {
    EqualFunc(m1, m2, |a, b| a == b)
}

/// Whether the two have the same keys, and `eq` holds for the values of each.
pub fn EqualFunc<K: Comparable, A: Value, B: Value>(
    m1: &Map<K, A>,
    m2: &Map<K, B>,
    eq: impl Fn(A, B) -> bool,
) -> bool {
    let has_equal = |(key, a): (K, A)| match m2.lookup(&key) {
        (b, true) => eq(a, b),
        (_, false) => false,
    };
    m1.len() == m2.len() && m1.iter().all(has_equal)
}
