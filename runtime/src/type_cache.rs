//! Remembers answers that depend only on the dynamic type of an interface value.

use std::cell::Cell;

use crate::{Any, Type};

const INDEX_BITS: u32 = 9;

#[derive(Clone, Copy)]
struct Entry {
    ty: usize,
    /// The address that identifies the question. It is zero in an empty entry.
    question: usize,
    answer: usize,
}

thread_local! {
    static ENTRIES: [Cell<Entry>; 1 << INDEX_BITS] =
        const { [const { Cell::new(Entry { ty: 0, question: 0, answer: 0 }) }; 1 << INDEX_BITS] };
}

#[inline(always)]
fn memoize(value: &Any, question: usize, compute: impl Fn() -> usize) -> usize {
    let ty = value.get_type_word();
    let hash = (ty ^ question << 16).wrapping_mul(crate::hash::MULTIPLIER as usize);
    let index = hash >> (usize::BITS - INDEX_BITS);
    let find_answer = |index: usize| {
        let entry = ENTRIES.with(|entries| entries[index].get());
        (entry.ty == ty && entry.question == question).then_some(entry.answer)
    };
    let answer = find_answer(index).or_else(|| find_answer(index ^ 1));
    answer.unwrap_or_else(|| resolve_miss(index, Entry { ty, question, answer: 0 }, &compute))
}

/// An entry that is displaced moves to the adjacent index, so that two can share a hash.
#[cold]
#[inline(never)]
fn resolve_miss(index: usize, key: Entry, compute: &dyn Fn() -> usize) -> usize {
    let entry = Entry { answer: compute(), ..key };
    ENTRIES.with(|entries| {
        let displaced = entries[index].replace(entry);
        if displaced.question != 0 {
            entries[index ^ 1].set(displaced);
        }
    });
    entry.answer
}

impl Any {
    /// Whether it is not nil and has the interface's methods.
    #[inline]
    pub fn implements(&self, interface: &'static Type) -> bool {
        let compute = || self.ty().is_some_and(|ty| ty.missing_method(interface).is_none()).into();
        memoize(self, std::ptr::from_ref(interface).addr(), compute) != 0
    }

    /// The index of the first of `tests` that holds, or `N`. They examine only the dynamic type.
    #[doc(hidden)]
    #[inline(always)]
    pub fn find_case<const N: usize>(&self, tests: fn(&Any) -> [bool; N]) -> usize {
        memoize(self, tests as usize, || find_first(&tests(self)))
    }
}

fn find_first(results: &[bool]) -> usize {
    results.iter().take_while(|holds| !**holds).count()
}
