//! Go's `container/heap`: a priority queue in a sequence that the program supplies.
//!
//! `Push` and `Pop` are inlined, so that the optimiser finds the methods of a type that it knows.

use gopr_runtime::{Any, interface};

use crate::sort::{bound, method};

interface! {
    /// A sortable sequence that can grow and shrink at its end.
    pub trait InterfaceMethods for Interface {
        fn Len() -> i64;
        fn Less(i: i64, j: i64) -> bool;
        fn Swap(i: i64, j: i64);
        fn Push(x: Any);
        fn Pop() -> Any;
    }
}

/// Arranges the elements as a heap, with the least first.
#[track_caller]
pub fn Init(h: &Interface) {
    let (heap, length) = (Heap::of(h), h.Len());
    for at in (0..length / 2).rev() {
        heap.sink(at, length);
    }
}

/// Adds an element.
#[inline(always)]
#[track_caller]
pub fn Push(h: &Interface, x: Any) {
    let (heap, push, length) = (Heap::of(h), method(h, "Push"), method::<(), i64>(h, "Len"));
    let () = push(h, (x,));
    heap.raise(length(h, ()) - 1);
}

/// Removes and returns the least element.
#[inline(always)]
#[track_caller]
pub fn Pop(h: &Interface) -> Any {
    let (heap, pop, length) = (Heap::of(h), method(h, "Pop"), method::<(), i64>(h, "Len"));
    let last = length(h, ()) - 1;
    (heap.swap)(0, last);
    heap.sink(0, last);
    pop(h, ())
}

/// Removes and returns the element at `i`.
#[track_caller]
pub fn Remove(h: &Interface, i: i64) -> Any {
    let (heap, last) = (Heap::of(h), h.Len() - 1);
    if i != last {
        (heap.swap)(i, last);
        heap.settle(i, last);
    }
    h.Pop()
}

/// Restores the order after the element at `i` has changed.
#[track_caller]
pub fn Fix(h: &Interface, i: i64) {
    Heap::of(h).settle(i, h.Len());
}

struct Heap<L, S> {
    less: L,
    swap: S,
}

impl Heap<(), ()> {
    #[inline(always)]
    #[track_caller]
    fn of(h: &Interface) -> Heap<impl Fn(i64, i64) -> bool, impl Fn(i64, i64)> {
        Heap { less: bound(h, "Less"), swap: bound(h, "Swap") }
    }
}

impl<L: Fn(i64, i64) -> bool, S: Fn(i64, i64)> Heap<L, S> {
    #[inline(always)]
    fn raise(&self, mut at: i64) {
        while let parent = (at - 1) / 2
            && parent != at
            && (self.less)(at, parent)
        {
            (self.swap)(parent, at);
            at = parent;
        }
    }

    /// Returns where the element has come to rest.
    #[inline(always)]
    fn sink(&self, mut at: i64, length: i64) -> i64 {
        while let left = at.saturating_mul(2).saturating_add(1)
            && (0..length).contains(&left)
        {
            let child = left + i64::from(left + 1 < length && (self.less)(left + 1, left));
            if !(self.less)(child, at) {
                break;
            }
            (self.swap)(at, child);
            at = child;
        }
        at
    }

    fn settle(&self, at: i64, length: i64) {
        if self.sink(at, length) == at {
            self.raise(at);
        }
    }
}
