//! Frees objects that only refer to each other, by trial deletion.
//!
//! Every reference from one linked object to another is subtracted from the counts. What still
//! has a count is held from outside, by a stack or a package, and so is all that it reaches; the
//! rest is garbage. No work is done when a count changes, and stacks are never scanned.

use std::cell::RefCell;

use super::{Object, Visitor, heap, release_waiting};

/// Set in the count of an object that has been reached.
const REACHED: usize = 1 << (usize::BITS - 1);

thread_local! {
    /// Reached objects whose own references have yet to be followed.
    static FRONTIER: RefCell<Vec<Object>> = const { RefCell::new(Vec::new()) };
}

/// Frees this thread's cyclic garbage now. It also happens by itself as the heap grows.
pub fn collect_cycles() {
    let heap = heap();
    // Objects that are being dropped are half gone, and pinned readers hold no counts.
    if heap.depth.get() > 0 {
        return;
    }
    let garbage = find_garbage();

    heap.depth.set(1);
    garbage.iter().for_each(|object| object.adjust_count(1));
    for object in &garbage {
        object.kind().contents.into_iter().for_each(|contents| object.drop_contents(contents));
    }
    garbage.iter().for_each(|object| object.free(heap));
    heap.depth.set(heap.depth.get() - 1);
    release_waiting();
    let has_found_garbage = !garbage.is_empty();
    drop(garbage);
    heap.pacer.restart(has_found_garbage);
}

/// Leaves every count as it found it.
fn find_garbage() -> Vec<Object> {
    each_linked(|object| object.trace(|child| child.adjust_count(-1)));
    each_linked(|root| {
        if root.header().count.get() != 0 {
            reach(root);
        }
        while let Some(object) = FRONTIER.with_borrow_mut(Vec::pop) {
            object.trace(|child| {
                child.adjust_count(1);
                reach(child);
            });
        }
    });
    let mut garbage = Vec::new();
    each_linked(|object| match object.header().count.get() {
        0 => garbage.push(object),
        count => object.header().count.set(count & !REACHED),
    });
    garbage.iter().for_each(|object| object.trace(|child| child.adjust_count(1)));
    garbage
}

fn reach(object: Object) {
    let count = &object.header().count;
    if count.get() & REACHED == 0 && object.kind().links {
        count.set(count.get() | REACHED);
        FRONTIER.with_borrow_mut(|frontier| frontier.push(object));
    }
}

fn each_linked(mut action: impl FnMut(Object)) {
    for page in heap().pages.borrow().iter() {
        page.objects().filter(|object| object.kind().links).for_each(&mut action);
    }
    heap().large.borrow().linked.iter().copied().for_each(action);
}

impl Object {
    fn adjust_count(self, change: isize) {
        self.header().count.update(|count| count.wrapping_add_signed(change));
    }

    fn trace(self, visit: fn(Object)) {
        if let Some(contents) = self.kind().contents {
            // SAFETY: each element is live and has the object's kind.
            self.each_element(|element| unsafe { (contents.trace)(element, Visitor(visit)) });
        }
    }
}
