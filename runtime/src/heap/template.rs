//! A value that is copied to the heap many times, faster than [`Kind::clone_to_heap`] does it.

use std::cell::RefCell;

use super::{Kind, Object, Reference, Visitor, small};

pub(crate) struct Template {
    kind: &'static Kind,
    /// A copy of the value that nothing else can reach, and so never changes.
    original: Reference,
    /// The objects that `original` refers to.
    first_referent: Option<Object>,
    other_referents: Vec<Object>,
}

impl Template {
    /// # Safety
    ///
    /// `source` holds a [`Value`](crate::Value) of this kind, whose size is a multiple of a word's.
    pub unsafe fn new(kind: &'static Kind, source: *const u8) -> Template {
        thread_local!(static VISITED: RefCell<Vec<Object>> = const { RefCell::new(Vec::new()) });
        // SAFETY: the caller's promise is the same.
        let original = unsafe { kind.clone_to_heap(source) };
        if let Some(contents) = kind.contents {
            let visitor = Visitor(|object| VISITED.with_borrow_mut(|visited| visited.push(object)));
            // SAFETY: `original` has this kind.
            unsafe { (contents.trace)(original.address(), visitor) };
        }
        let mut other_referents = VISITED.take();
        let first_referent = other_referents.pop();
        Template { kind, original, first_referent, other_referents }
    }

    #[inline]
    pub fn instantiate(&self) -> Reference {
        let (size, source) = (self.kind.size, self.original.address());
        let object = Object::allocate(self.kind, 1);
        // SAFETY: both payloads have this size, which is a multiple of a word's.
        small::cover_payload(size, |offset, length| unsafe {
            object.payload().add(offset).copy_from_nonoverlapping(source.add(offset), length)
        });
        self.first_referent.inspect(|referent| referent.retain());
        if !self.other_referents.is_empty() {
            self.retain_other_referents();
        }
        Reference::adopt(object)
    }

    #[inline(never)]
    fn retain_other_referents(&self) {
        self.other_referents.iter().for_each(|referent| referent.retain());
    }
}
