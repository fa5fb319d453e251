//! Counted objects: their header, their allocation and their end.
//!
//! An object is a 16-byte [`Header`] and a payload of one or more elements. The header points to
//! a [`Kind`], so that nothing here is generic. Small objects come from free lists by size, large
//! ones from the system allocator.

mod cycles;
mod external;
mod large;
mod pacer;
mod pin;
mod reference;
mod shared;
mod small;
mod template;

use std::cell::{Cell, RefCell};
use std::mem::{ManuallyDrop, needs_drop};
use std::ptr::NonNull;

pub use cycles::collect_cycles;
pub use large::prefer_huge_pages;
pub(crate) use pacer::reclaim_if_due;
pub use pin::{Pin, Pinned, finishing, pin};
pub(crate) use reference::{Owner, Reference};
pub use shared::Shared;
pub(crate) use template::Template;

use crate::Trace;

/// Called with each object that a value refers to.
#[derive(Clone, Copy)]
pub struct Visitor(pub(crate) fn(Object));

impl Visitor {
    #[inline]
    pub(crate) fn visit(self, object: Option<Object>) {
        if let Some(object) = object {
            self.0(object);
        }
    }
}

/// What the heap must know of an element's type.
pub(crate) struct Kind {
    pub size: usize,
    /// The size class of a small object with one element.
    class: usize,
    /// Whether the cycle collector starts from objects of this kind.
    pub links: bool,
    /// Absent for plain data.
    pub contents: Option<Contents>,
}

/// Takes the first element and the number of elements.
type DropElements = unsafe fn(*mut u8, usize);

#[derive(Clone, Copy)]
pub(crate) struct Contents {
    pub drop: DropElements,
    pub trace: unsafe fn(*const u8, Visitor),
}

impl Kind {
    #[inline(always)]
    pub const fn of<T: Trace>() -> &'static Kind {
        unsafe fn drop<T>(mut element: *mut u8, mut count: usize) {
            while count > 0 {
                // SAFETY: the caller gives up `count` elements of this kind.
                unsafe { element.cast::<T>().drop_in_place() };
                (element, count) = (element.wrapping_add(const { size_of::<T>() }), count - 1);
            }
        }
        unsafe fn trace<T: Trace>(element: *const u8, visit: Visitor) {
            // SAFETY: the caller points to a live element of this kind.
            unsafe { &*element.cast::<T>() }.trace(visit)
        }
        const {
            assert!(align_of::<T>() <= HEADER_SIZE, "an object is aligned to 16 bytes at most");
            &Kind {
                size: size_of::<T>(),
                class: small::get_class(size_of::<T>()),
                links: T::LINKS && needs_drop::<T>(),
                contents: match needs_drop::<T>() {
                    true => Some(Contents { drop: drop::<T>, trace: trace::<T> }),
                    false => None,
                },
            }
        }
    }

    /// # Safety
    ///
    /// `from` holds a [`Value`](crate::Value) of this kind, and `to` has room for one.
    #[inline]
    pub unsafe fn clone_into(&self, from: *const u8, to: *mut u8) {
        // SAFETY: a value is cloned by copying its bytes and counting its references.
        unsafe {
            to.copy_from_nonoverlapping(from, self.size);
            if let Some(contents) = self.contents {
                (contents.trace)(to, Visitor(Object::retain));
            }
        }
    }

    /// # Safety
    ///
    /// `from` holds a [`Value`](crate::Value) of this kind.
    #[inline]
    pub unsafe fn clone_to_heap(&'static self, from: *const u8) -> Reference {
        let object = Object::allocate(self, 1);
        // SAFETY: the object has just been allocated for this kind.
        unsafe { self.clone_into(from, object.payload()) };
        Reference::adopt(object)
    }
}

#[repr(C)]
struct Header {
    /// In a free slot, the address of the next one.
    count: Cell<usize>,
    /// The address of the kind, with a small object's element count above it. Zero in a free slot.
    shape: Cell<usize>,
}

pub(crate) const HEADER_SIZE: usize = size_of::<Header>();

/// Addresses have this many bits, which leaves the top of a word for tags.
const ADDRESS_BITS: u32 = 48;
const ADDRESS_MASK: usize = (1 << ADDRESS_BITS) - 1;

/// In place of the element count, which a large object keeps before its header.
const LARGE: usize = 0xFFFF;

/// Drops nest no deeper than this; the rest wait in a queue, so that a long list can be freed.
const DEEPEST_DROP: usize = 200;

struct Heap {
    free: [Cell<*mut Header>; small::CLASSES],
    /// The depth of nested drops, plus `DEEPEST_DROP` for each pin.
    depth: Cell<usize>,
    has_waiting: Cell<bool>,
    /// Objects that nobody else referred to when they were put here.
    waiting: RefCell<Vec<Object>>,
    pages: RefCell<Vec<small::Page>>,
    /// Empty pages that belong to no size class.
    spare_pages: RefCell<Vec<NonNull<Header>>>,
    large: RefCell<large::Registry>,
    pacer: pacer::Pacer,
}

thread_local! {
    // Without a destructor, reaching it is one instruction.
    static HEAP: ManuallyDrop<Heap> = const {
        ManuallyDrop::new(Heap {
            free: [const { Cell::new(std::ptr::null_mut()) }; small::CLASSES],
            depth: Cell::new(0),
            has_waiting: Cell::new(false),
            waiting: RefCell::new(Vec::new()),
            pages: RefCell::new(Vec::new()),
            spare_pages: RefCell::new(Vec::new()),
            large: RefCell::new(large::Registry::new()),
            pacer: pacer::Pacer::new(),
        })
    };
}

#[inline(always)]
fn heap() -> &'static Heap {
    // SAFETY: the heap is never dropped, and is not `Sync`, so the reference stays on its thread.
    // It never fails, and unlike `with`, `try_with` is inlined into every module.
    unsafe { HEAP.try_with(|heap| &*std::ptr::from_ref::<Heap>(heap)).unwrap_unchecked() }
}

/// The bytes that this thread's objects occupy, with the free slots in their pages.
pub fn heap_size() -> usize {
    heap().pages.borrow().len() * small::PAGE_SIZE + heap().large.borrow().bytes
}

/// Whether nothing is pinned or being dropped.
pub(crate) fn is_settled() -> bool {
    heap().depth.get() == 0
}

/// Runs `drop_contents` as one more level of nested drops, whose depth is limited.
#[inline(always)]
pub(crate) fn run_as_drop<R>(drop_contents: impl FnOnce() -> R) -> R {
    let result = heap().run_nested(drop_contents);
    heap().release_waiting_if_settled();
    result
}

#[cold]
pub(crate) fn out_of_memory() -> ! {
    crate::fatal("out of memory")
}

/// An uncounted pointer to a live object. Whoever makes one answers for its being live.
#[derive(Clone, Copy)]
#[repr(transparent)]
pub(crate) struct Object(NonNull<Header>);

impl Object {
    /// A new object with one reference. The caller fills it before anything else is allocated.
    #[inline]
    pub fn allocate(kind: &'static Kind, elements: usize) -> Object {
        match small::class_of(kind.size.saturating_mul(elements)) {
            Some(class) => small::allocate(class).start(kind, elements.min(LARGE - 1)),
            None => large::allocate(kind, elements, false),
        }
    }

    /// A new object of zero bytes, with one reference.
    #[inline]
    pub fn allocate_zeroed(kind: &'static Kind, elements: usize) -> Object {
        let size = kind.size.saturating_mul(elements);
        if small::class_of(size).is_none() {
            return large::allocate(kind, elements, true);
        }
        let object = Object::allocate(kind, elements);
        // SAFETY: the payload has just been allocated with this size, rounded up to a word.
        small::cover_payload(size, |offset, length| unsafe {
            object.payload().add(offset).write_bytes(0, length)
        });
        object
    }

    #[inline(always)]
    fn start(self, kind: &'static Kind, elements: usize) -> Object {
        self.header().count.set(1);
        let kind = std::ptr::from_ref(kind).expose_provenance();
        self.header().shape.set(kind | elements << ADDRESS_BITS);
        self
    }

    /// # Safety
    ///
    /// `payload` is the start of a live object's payload.
    #[inline(always)]
    pub unsafe fn from_payload(payload: *mut u8) -> Object {
        // SAFETY: the header comes just before the payload, in the same allocation.
        Object(unsafe { NonNull::new_unchecked(payload).byte_sub(HEADER_SIZE).cast() })
    }

    #[inline(always)]
    pub fn payload(self) -> *mut u8 {
        self.0.as_ptr().wrapping_add(1).cast()
    }

    #[inline(always)]
    fn header<'a>(self) -> &'a Header {
        // SAFETY: the object is live, and its header is only ever shared.
        unsafe { self.0.as_ref() }
    }

    #[inline(always)]
    fn kind(self) -> &'static Kind {
        // SAFETY: `start` stored the address of a static kind.
        unsafe { &*std::ptr::with_exposed_provenance(self.header().shape.get() & ADDRESS_MASK) }
    }

    #[inline(always)]
    fn is_large(self) -> bool {
        self.header().shape.get() >> ADDRESS_BITS == LARGE
    }

    #[inline(always)]
    fn elements(self) -> usize {
        match self.is_large() {
            true => large::elements(self),
            false => self.header().shape.get() >> ADDRESS_BITS,
        }
    }

    #[inline(always)]
    fn each_element(self, mut action: impl FnMut(*mut u8)) {
        let size = self.kind().size;
        (0..self.elements()).for_each(|index| action(self.payload().wrapping_add(index * size)));
    }

    /// Whether the caller's reference is the only way to reach the object.
    #[inline]
    pub fn is_unique(self) -> bool {
        self.header().count.get() == 1 && heap().depth.get() < DEEPEST_DROP
    }

    /// The number of elements, if each is one byte.
    pub fn count_single_bytes(self) -> Option<usize> {
        (self.kind().size == 1).then(|| self.elements())
    }

    /// Whether these elements are all that the object has.
    pub fn is_filled_by(self, start: *mut u8, elements: usize) -> bool {
        start == self.payload() && elements == self.elements()
    }

    /// False may also mean that `kind` is another crate's copy of the object's kind.
    #[inline]
    pub fn has_kind(self, kind: &Kind) -> bool {
        std::ptr::eq(self.kind(), kind)
    }

    /// Gives a large object of this kind more zero elements, where possible without copying.
    ///
    /// # Safety
    ///
    /// The object is unique. If this succeeds, the result takes its place.
    pub unsafe fn extend(self, kind: &'static Kind, elements: usize) -> Option<Object> {
        let fits = self.is_large() && self.has_kind(kind) && elements > self.elements();
        fits.then(|| large::extend(self, elements))
    }

    #[inline(always)]
    pub fn retain(self) {
        let count = &self.header().count;
        // SAFETY: a live object has a reference. Knowing it lets a clone and its drop cancel.
        unsafe { std::hint::assert_unchecked(count.get() != 0) };
        count.set(count.get().wrapping_add(1));
    }

    /// # Safety
    ///
    /// The caller gives up one reference.
    #[inline(always)]
    pub unsafe fn release(self) {
        let count = &self.header().count;
        count.set(count.get().wrapping_sub(1));
        if count.get() == 0 {
            destroy(self);
        }
    }

    #[inline(always)]
    fn drop_contents(self, contents: Contents) {
        // SAFETY: each element has the object's kind, and nothing will read it again.
        unsafe { (contents.drop)(self.payload(), self.elements()) };
    }

    /// Frees the object without dropping its elements.
    ///
    /// # Safety
    ///
    /// The object is unique, and the caller gives up that reference.
    #[inline]
    pub unsafe fn free_moved(self) {
        self.free(heap());
    }

    #[inline(always)]
    fn free(self, heap: &Heap) {
        match self.is_large() {
            true => large::free(self),
            false => small::free(heap, self, small::get_class(self.kind().size * self.elements())),
        }
    }
}

/// `extern "C"` says that it cannot unwind, which spares every drop a landing pad.
#[inline(never)]
extern "C" fn destroy(object: Object) {
    // Many are strings, and for those this function needs no frame.
    let (heap, kind) = (heap(), object.kind());
    match kind.contents {
        _ if heap.depth.get() >= DEEPEST_DROP => heap.postpone(object),
        None if !object.is_large() => object.free(heap),
        Some(contents) if object.header().shape.get() >> ADDRESS_BITS == 1 => {
            destroy_single(object, contents.drop, kind.class, heap)
        }
        _ => destroy_elements(object),
    }
}

/// Destroys a small object of one element.
#[inline(never)]
#[expect(improper_ctypes_definitions)]
extern "C" fn destroy_single(object: Object, drop: DropElements, class: usize, heap: &Heap) {
    // SAFETY: the element has the kind of `drop`, and nothing will read it again.
    heap.run_nested(|| unsafe { drop(object.payload(), 1) });
    small::free(heap, object, class);
    heap.release_waiting_if_settled();
}

#[inline(never)]
extern "C" fn destroy_elements(object: Object) {
    let heap = heap();
    if let Some(contents) = object.kind().contents {
        heap.run_nested(|| object.drop_contents(contents));
    }
    object.free(heap);
    heap.release_waiting_if_settled();
}

impl Heap {
    #[inline(always)]
    fn run_nested<R>(&self, drop_contents: impl FnOnce() -> R) -> R {
        self.depth.update(|depth| depth + 1);
        let result = drop_contents();
        self.depth.update(|depth| depth - 1);
        result
    }

    #[inline(always)]
    fn release_waiting_if_settled(&self) {
        if self.has_waiting.get() && self.depth.get() == 0 {
            release_waiting();
        }
    }

    #[cold]
    #[inline(never)]
    extern "C" fn postpone(&self, object: Object) {
        // The queue holds a reference, since a pinned reader may yet clone another.
        object.header().count.set(1);
        self.waiting.borrow_mut().push(object);
        self.has_waiting.set(true);
    }
}

#[cold]
extern "C" fn release_waiting() {
    let heap = heap();
    heap.depth.set(heap.depth.get() + 1);
    let next = || heap.waiting.borrow_mut().pop();
    while let Some(object) = next() {
        // SAFETY: this is the queue's reference.
        unsafe { object.release() };
        if heap.depth.get() >= DEEPEST_DROP {
            break; // A package's `Drop` left a pin behind.
        }
    }
    heap.has_waiting.set(!heap.waiting.borrow().is_empty());
    heap.depth.set(heap.depth.get() - 1);
}
