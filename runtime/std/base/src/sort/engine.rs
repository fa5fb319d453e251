//! The one sort behind every function that takes a comparison from the program.
//!
//! It first sorts the elements' positions, comparing them where they lie, and then swaps the
//! elements. So the sequence is whole whenever the program looks at it or panics, and no
//! answer of the comparison, however inconsistent, can lose an element or stall the sort.
//!
//! The positions are sorted by a stable quicksort. Its partition has no branch that depends on a
//! comparison, and reads the elements in ascending order of address.

use std::ops::Range;

/// Whether the element at the first position belongs before the one at the second.
pub type Less<'a> = &'a dyn Order;

/// A comparison, and the two loops that make nearly all its calls. Only these are compiled again
/// for each comparison, so that it is inlined there and the rest costs a program nothing.
pub trait Order {
    fn before(&self, a: i64, b: i64) -> bool;

    fn insertion_sort(&self, order: &mut [u32]) {
        for last in 1..order.len() {
            let (element, mut at) = (order[last], last);
            while at > 0 && self.before(element.into(), order[at - 1].into()) {
                order[at] = order[at - 1];
                at -= 1;
            }
            order[at] = element;
        }
    }

    /// Puts the pivot in its final place, which it returns. Its equals stay on their side of it.
    fn partition(&self, order: &mut [u32], scratch: &mut [u32], pivot_at: usize) -> usize {
        let pivot = order[pivot_at];
        let (mut left, mut right, mut at) = (0, 0, 0);
        while at < order.len() {
            let (element, is_later) = (order[at], at > pivot_at);
            if at != pivot_at {
                let (a, b) = if is_later { (element, pivot) } else { (pivot, element) };
                let goes_left = self.before(a.into(), b.into()) == is_later;
                (order[left], scratch[right]) = (element, element);
                left += usize::from(goes_left);
                right += usize::from(!goes_left);
            }
            at += 1;
        }
        rejoin(&mut order[left..], pivot, scratch);
        left
    }
}

impl<F: Fn(i64, i64) -> bool> Order for F {
    #[inline(always)]
    fn before(&self, a: i64, b: i64) -> bool {
        self(a, b)
    }
}

fn rejoin(rest: &mut [u32], pivot: u32, right: &[u32]) {
    let length = rest.len() - 1;
    rest[0] = pivot;
    rest[1..].copy_from_slice(&right[..length]);
}

/// Up to this length, Go sorts by insertion. Programs can tell, if their comparison is sloppy.
const SHORT: usize = 12;

/// About this many elements fit in the processor's cache, if they lie together.
const BLOCK: usize = 2048;

pub fn sort(length: i64, less: Less, swap: &dyn Fn(i64, i64)) {
    if length <= SHORT as i64 {
        for last in 1..length {
            (1..=last)
                .rev()
                .take_while(|&at| less.before(at, at - 1))
                .for_each(|at| swap(at, at - 1));
        }
        return;
    }
    let Ok(length) = u32::try_from(length) else {
        gopr_runtime::fatal("cannot sort more than 4294967295 elements");
    };
    let (mut order, scratch): (Vec<u32>, _) = ((0..length).collect(), vec![0; length as usize]);
    let depth = 2 * length.ilog2();
    let deferrable = if order.len() > 4 * BLOCK { BLOCK } else { 0 };
    let mut sorter = Sorter { less, scratch, deferrable, deferred: Vec::new() };
    sorter.quicksort(&mut order, 0, depth);
    arrange(&mut order, 0..length as usize, swap);
    sorter.deferrable = 0;
    for block in std::mem::take(&mut sorter.deferred) {
        sorter.quicksort(&mut order[block.clone()], block.start, depth);
        arrange(&mut order, block, swap);
    }
}

/// Moves the elements in this range to where `order` wants them, and makes that say so.
fn arrange(order: &mut [u32], range: Range<usize>, swap: &dyn Fn(i64, i64)) {
    for start in range {
        let mut at = start;
        while let source = std::mem::replace(&mut order[at], at as u32) as usize
            && source != start
        {
            swap(at as i64, source as i64);
            at = source;
        }
    }
}

pub fn is_sorted(length: i64, less: Less) -> bool {
    (1..length).rev().all(|at| !less.before(at, at - 1))
}

/// The first position below `length` that passes the test, which all later ones pass too.
#[inline]
pub fn first_passing(length: i64, passes: impl Fn(i64) -> bool) -> i64 {
    let (mut low, mut high) = (0, length);
    while low < high {
        let middle = low.midpoint(high);
        if passes(middle) { high = middle } else { low = middle + 1 }
    }
    low
}

struct Sorter<'a> {
    less: Less<'a>,
    scratch: Vec<u32>,
    /// A stretch up to this length is left in `deferred`, to be sorted once it lies together.
    deferrable: usize,
    deferred: Vec<Range<usize>>,
}

impl Sorter<'_> {
    /// `order` is the stretch that begins at `start`.
    fn quicksort(&mut self, order: &mut [u32], start: usize, depth: u32) {
        let (less, length) = (self.less, order.len());
        if length <= SHORT {
            return less.insertion_sort(order);
        }
        if length <= self.deferrable {
            return self.deferred.push(start..start + length);
        }
        // This ends early on unsorted input, and finishes off runs of equal elements.
        if order.is_sorted_by(|&a, &b| !less.before(b.into(), a.into())) {
            return;
        }
        if depth == 0 {
            return merge_sort(order, &mut self.scratch, less);
        }
        let pivot = pseudo_median(order, 0, length, less);
        let middle = less.partition(order, &mut self.scratch, pivot);
        self.quicksort(&mut order[..middle], start, depth - 1);
        self.quicksort(&mut order[middle + 1..], start + middle + 1, depth - 1);
    }
}

/// The place of a median of medians, from more samples the longer the stretch is.
fn pseudo_median(order: &[u32], start: usize, length: usize, less: Less) -> usize {
    if length < 8 {
        return start + length / 2;
    }
    let part = length / 8;
    let sample = |eighths: usize| pseudo_median(order, start + part * eighths, part, less);
    let (a, b, c) = (sample(0), sample(4), sample(7));
    let descends = |left: usize, right: usize| less.before(order[right].into(), order[left].into());
    match (descends(a, b), descends(b, c)) {
        (first, second) if first == second => b,
        (first, _) if first == descends(a, c) => c,
        _ => a,
    }
}

/// Takes over when the pivots have been poor, so that no input takes quadratic time.
fn merge_sort(order: &mut [u32], scratch: &mut [u32], less: Less) {
    if order.len() <= SHORT {
        return less.insertion_sort(order);
    }
    let middle = order.len() / 2;
    merge_sort(&mut order[..middle], scratch, less);
    merge_sort(&mut order[middle..], scratch, less);
    scratch[..middle].copy_from_slice(&order[..middle]);
    let (mut left, mut right) = (0, middle);
    while left < middle {
        let target = left + right - middle;
        if right < order.len() && less.before(order[right].into(), scratch[left].into()) {
            (order[target], right) = (order[right], right + 1);
        } else {
            (order[target], left) = (scratch[left], left + 1);
        }
    }
}

#[cfg(test)]
mod tests {
    use std::cell::{Cell, RefCell};

    /// Pairs of a key below `keys` and the original position.
    fn shuffled(length: usize, keys: u64) -> Vec<(u64, usize)> {
        let key = |at: usize| ((at as u64 + 1).wrapping_mul(0x9E37_79B9_7F4A_7C15) >> 20) % keys;
        (0..length).map(|at| (key(at), at)).collect()
    }

    fn sorted(items: &[(u64, usize)], less: impl Fn(u64, u64) -> bool) -> Vec<(u64, usize)> {
        let items = RefCell::new(items.to_vec());
        let key = |at: i64| items.borrow()[at as usize].0;
        let swap = |a: i64, b: i64| items.borrow_mut().swap(a as usize, b as usize);
        let length = items.borrow().len() as i64;
        super::sort(length, &|a: i64, b: i64| less(key(a), key(b)), &swap);
        items.into_inner()
    }

    #[test]
    fn equal_elements_keep_their_order() {
        for (length, keys) in (0..300).step_by(7).flat_map(|n| [(n, 2), (n, 40), (n * 40, 999)]) {
            let mut items = shuffled(length, keys);
            let result = sorted(&items, |a, b| a < b);
            items.sort();
            assert_eq!(result, items);
        }
    }

    #[test]
    fn less_or_equal_still_sorts() {
        assert!(sorted(&shuffled(2000, 5), |a, b| a <= b).is_sorted_by_key(|item| item.0));
    }

    #[test]
    fn a_senseless_comparison_loses_nothing_and_ends_soon() {
        let items = shuffled(3000, 100);
        for period in [1, 2, 3, 7] {
            let calls = Cell::new(0);
            let mut result = sorted(&items, |_, _| calls.replace(calls.get() + 1) % period == 0);
            result.sort_by_key(|item| item.1);
            assert_eq!(result, items);
            assert!(calls.get() < 200_000);
        }
    }

    #[test]
    fn the_fallback_is_stable_too() {
        let items = shuffled(500, 9);
        let mut order: Vec<u32> = (0..500).collect();
        let less = |a: i64, b: i64| items[a as usize].0 < items[b as usize].0;
        super::merge_sort(&mut order, &mut [0; 500], &less);
        assert!(order.is_sorted_by_key(|&at| items[at as usize]));
    }
}
