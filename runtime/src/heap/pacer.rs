//! Decides when to collect cycles and when to release empty pages, so that the work of each stays
//! proportional to the amount allocated.
//!
//! Allocation is charged in bulk, off the fast path: a page or a large object when it is added,
//! and the free slots that a collection left in a size class when that class runs out.

use std::cell::Cell;

use super::external::ExternalMemory;
use super::{collect_cycles, heap, heap_size, small};

/// The heap may grow this much between collections, however little is live.
const MIN_BUDGET: usize = 4 << 20;
/// Empty pages are looked for each time the heap has grown by one part in this many.
const SWEEP_DIVISOR: usize = 8;
const MIN_SWEEP_GROWTH: usize = MIN_BUDGET / 4;

pub(super) struct Pacer {
    /// Bytes charged since the last collection, and the amount that triggers the next one.
    charged: Cell<usize>,
    budget: Cell<usize>,
    /// By size class, the bytes that were free after the last collection and are not charged yet.
    uncharged: [Cell<usize>; small::CLASSES],
    growth_since_sweep: Cell<usize>,
    external: ExternalMemory,
}

impl Pacer {
    pub const fn new() -> Pacer {
        Pacer {
            charged: Cell::new(0),
            budget: Cell::new(MIN_BUDGET),
            uncharged: [const { Cell::new(0) }; small::CLASSES],
            growth_since_sweep: Cell::new(0),
            external: ExternalMemory::new(),
        }
    }

    pub fn record_growth(&self, bytes: isize) {
        for counter in [&self.charged, &self.growth_since_sweep] {
            counter.update(|total| total.saturating_add_signed(bytes));
        }
    }

    pub fn charge_exhausted_class(&self, class: usize) {
        self.charged.update(|charged| charged + self.uncharged[class].take());
    }

    /// An empty page leaves its class. It is charged again if it is reused.
    pub fn record_released_page(&self, class: usize) {
        self.uncharged[class].update(|bytes| bytes.saturating_sub(small::PAGE_SIZE));
    }

    /// Sets the next budget, after a collection.
    pub fn restart(&self, has_found_garbage: bool) {
        let free_bytes = match has_found_garbage {
            true => small::count_free_bytes(),
            false => [0; small::CLASSES],
        };
        self.uncharged.iter().zip(free_bytes).for_each(|(counter, bytes)| counter.set(bytes));
        self.external.measure();
        let total = heap_size() + self.external.get_size();
        let budget = match has_found_garbage {
            // A collection visits every page, however sparse, hence the second term.
            true => (total - free_bytes.iter().sum::<usize>()).max(total / 2) / 2,
            // A program that makes no cycles is examined less and less often.
            false => total * 2,
        };
        self.budget.set(budget.max(MIN_BUDGET));
        self.charged.set(0);
        self.sweep();
    }

    fn sweep(&self) {
        // Keeping pages that the next budget will use again avoids page faults.
        small::release_empty_pages(MIN_BUDGET);
        self.growth_since_sweep.set(0);
    }
}

/// Frees what can be freed, if enough has been allocated. Call it before memory is requested,
/// where every object is initialised.
#[inline]
pub(crate) fn reclaim_if_due() {
    let pacer = &heap().pacer;
    if pacer.external.is_sample_due()
        || pacer.charged.get() >= pacer.budget.get()
        || pacer.growth_since_sweep.get() >= MIN_SWEEP_GROWTH
    {
        reclaim(pacer);
    }
}

#[inline(never)]
fn reclaim(pacer: &Pacer) {
    pacer.record_growth(pacer.external.sample_growth());
    if pacer.charged.get() >= pacer.budget.get() {
        collect_cycles();
    }
    let growth = pacer.growth_since_sweep.get();
    if growth >= MIN_SWEEP_GROWTH && growth >= heap_size() / SWEEP_DIVISOR {
        pacer.sweep();
    }
}
