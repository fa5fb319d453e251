//! Small objects: pages cut into slots of one size, and a free list for each size.
//!
//! Freeing a slot does not touch its page. Pages that have become empty are found by a sweep,
//! and are then available to any size class.

use std::alloc::{Layout, alloc, dealloc};
use std::ptr::NonNull;

use super::{HEADER_SIZE, Header, Heap, Object, heap, out_of_memory, reclaim_if_due};

const STEP: usize = 8;
const LARGEST_PAYLOAD: usize = 512;
pub(super) const CLASSES: usize = LARGEST_PAYLOAD / STEP + 1;
pub(super) const PAGE_SIZE: usize = 16 * 1024;
const PAGE_LAYOUT: Layout = match Layout::from_size_align(PAGE_SIZE, HEADER_SIZE) {
    Ok(layout) => layout,
    Err(_) => unreachable!(),
};
/// A size class gives up its empty pages if they are at least one in this many of its pages,
/// since its free list must then be rebuilt.
const RELEASE_DIVISOR: usize = 16;

/// The `system-allocator` feature gives every object its own block, for valgrind to watch.
#[inline(always)]
pub(super) fn class_of(payload: usize) -> Option<usize> {
    let is_small = payload <= LARGEST_PAYLOAD && !cfg!(feature = "system-allocator");
    is_small.then(|| get_class(payload))
}

/// The size class of a small payload.
#[inline(always)]
#[expect(
    clippy::manual_div_ceil,
    reason = "`div_ceil` also handles overflow, in more instructions"
)]
pub(super) const fn get_class(payload: usize) -> usize {
    (payload + STEP - 1) / STEP
}

#[derive(Clone, Copy)]
pub(super) struct Page {
    start: NonNull<Header>,
    pub class: usize,
}

impl Page {
    pub fn slot_size(self) -> usize {
        HEADER_SIZE + self.class * STEP
    }

    fn slots(self) -> impl DoubleEndedIterator<Item = Object> {
        // SAFETY: each slot lies within the page.
        let slot = move |index| Object(unsafe { self.start.byte_add(index * self.slot_size()) });
        (0..PAGE_SIZE / self.slot_size()).map(slot)
    }

    pub fn objects(self) -> impl Iterator<Item = Object> {
        self.slots().filter(|slot| slot.header().shape.get() != 0)
    }

    fn free_slots(self) -> impl DoubleEndedIterator<Item = Object> {
        self.slots().filter(|slot| slot.header().shape.get() == 0)
    }
}

/// A slot whose header the caller sets.
#[inline(always)]
pub(super) fn allocate(class: usize) -> Object {
    let list = &heap().free[class];
    let slot = match NonNull::new(list.get()) {
        Some(slot) => Object(slot),
        None => refill(class),
    };
    list.set(std::ptr::with_exposed_provenance_mut(slot.header().count.get()));
    slot
}

#[inline(always)]
pub(super) fn free(heap: &Heap, slot: Object, class: usize) {
    let list = &heap.free[class];
    slot.header().shape.set(0);
    slot.header().count.set(list.replace(slot.0.as_ptr()).expose_provenance());
}

/// Calls `write` with the offset and size of pieces that cover a payload of `size` bytes, rounded
/// up to a word. Up to 64 bytes, each piece has a constant size. The pieces may overlap.
#[inline(always)]
pub(super) fn cover_payload(size: usize, write: impl Fn(usize, usize)) {
    let size = size.next_multiple_of(STEP);
    let write_ends = |piece: usize| {
        write(0, piece);
        write(size - piece, piece);
    };
    match size {
        0 => {}
        1..=16 => write_ends(8),
        17..=32 => write_ends(16),
        33..=64 => write_ends(32),
        _ => write(0, size),
    }
}

/// Makes the list non-empty, and returns its first slot.
#[cold]
extern "C" fn refill(class: usize) -> Object {
    let heap = heap();
    heap.pacer.charge_exhausted_class(class);
    reclaim_if_due();
    loop {
        if let Some(slot) = NonNull::new(heap.free[class].get()) {
            return Object(slot);
        }
        let spare = heap.spare_pages.borrow_mut().pop();
        // SAFETY: the layout is not empty.
        let start = spare.or_else(|| NonNull::new(unsafe { alloc(PAGE_LAYOUT) }.cast()));
        let page = Page { start: start.unwrap_or_else(|| out_of_memory()), class };
        for slot in page.slots().rev() {
            let next = heap.free[class].replace(slot.0.as_ptr()).expose_provenance();
            // SAFETY: the slot lies within the page, which holds no object.
            unsafe { slot.0.write(Header { count: next.into(), shape: 0.into() }) };
        }
        heap.pages.borrow_mut().push(page);
        heap.pacer.record_growth(PAGE_SIZE as isize);
    }
}

/// The bytes of empty pages that are kept for reuse.
pub(super) fn get_spare_size() -> usize {
    heap().spare_pages.borrow().len() * PAGE_SIZE
}

/// By size class.
pub(super) fn count_free_bytes() -> [usize; CLASSES] {
    let mut free_bytes = [0; CLASSES];
    for page in heap().pages.borrow().iter() {
        free_bytes[page.class] += page.free_slots().count() * page.slot_size();
    }
    free_bytes
}

/// Takes empty pages from their size classes. Up to `max_spare_size` bytes of them are kept for
/// reuse, and the rest return to the system allocator.
pub(super) fn release_empty_pages(max_spare_size: usize) {
    let heap = heap();
    let (mut pages, mut spare_pages) = (heap.pages.borrow_mut(), heap.spare_pages.borrow_mut());
    let is_empty = Vec::from_iter(pages.iter().map(|page| page.objects().next().is_none()));
    let (mut page_counts, mut empty_counts) = ([0; CLASSES], [0; CLASSES]);
    for (page, &is_empty) in pages.iter().zip(&is_empty) {
        page_counts[page.class] += 1;
        empty_counts[page.class] += usize::from(is_empty);
    }
    let is_swept = |class: usize| empty_counts[class] * RELEASE_DIVISOR >= page_counts[class];
    for class in (0..CLASSES).filter(|&class| is_swept(class)) {
        heap.free[class].set(std::ptr::null_mut());
    }
    let mut is_empty = is_empty.into_iter();
    pages.retain(|&page| {
        let is_released = is_empty.next() == Some(true) && is_swept(page.class);
        if is_released {
            heap.pacer.record_released_page(page.class);
            match spare_pages.len() * PAGE_SIZE < max_spare_size {
                true => spare_pages.push(page.start),
                // SAFETY: `refill` allocated it, it holds no object, and no free list leads to it.
                false => unsafe { dealloc(page.start.as_ptr().cast(), PAGE_LAYOUT) },
            }
        } else if is_swept(page.class) {
            page.free_slots().rev().for_each(|slot| free(heap, slot, page.class));
        }
        !is_released
    });
}
