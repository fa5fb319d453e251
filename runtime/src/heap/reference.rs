//! The two counted references: to an object, and to a place within one.

use std::mem::ManuallyDrop;

use super::{ADDRESS_BITS, ADDRESS_MASK, Object, Visitor, large};
use crate::Trace;

/// Keeps a whole object alive, or nothing. It is the address of the payload.
#[repr(transparent)]
pub(crate) struct Owner(*mut u8);

impl Owner {
    pub const NONE: Owner = Owner(std::ptr::null_mut());

    /// Takes over the one reference of a new object.
    #[inline(always)]
    pub fn adopt(object: Object) -> Owner {
        Owner(object.payload())
    }

    #[inline(always)]
    pub fn payload(&self) -> *mut u8 {
        self.0
    }

    #[inline(always)]
    pub fn object(&self) -> Option<Object> {
        // SAFETY: this reference keeps the object alive.
        (!self.0.is_null()).then(|| unsafe { Object::from_payload(self.0) })
    }
}

impl Clone for Owner {
    #[inline(always)]
    fn clone(&self) -> Owner {
        let payload = self.0;
        if let Some(object) = self.object() {
            object.retain();
        }
        Owner(payload)
    }
}

impl Drop for Owner {
    #[inline(always)]
    fn drop(&mut self) {
        if let Some(object) = self.object() {
            // SAFETY: this reference ends here.
            unsafe { object.release() }
        }
    }
}

// SAFETY: it owns the one reference that it visits.
unsafe impl Trace for Owner {
    const LINKS: bool = true;

    #[inline]
    fn trace(&self, visit: Visitor) {
        visit.visit(self.object());
    }
}

/// An address that keeps alive the object it lies in, in one word.
///
/// At the start of a payload it is the plain address, just like an [`Owner`]. Further in, the
/// top bit is set and the next fifteen hold the offset, or say that there is none to hold.
#[derive(PartialEq)]
#[repr(transparent)]
pub(crate) struct Reference(*mut u8);

const INTERIOR: usize = 1 << 15;
/// Offsets below this fit in the tag.
pub(super) const NEAR: usize = 0x7FFE;
/// The owner must be looked up by address.
const FAR: usize = NEAR;
/// A global variable or one on the stack, which has no owner.
const STATIC: usize = NEAR + 1;

impl Reference {
    pub const NULL: Reference = Reference(std::ptr::null_mut());

    #[inline(always)]
    pub fn adopt(object: Object) -> Reference {
        Reference(object.payload())
    }

    /// An uncounted reference.
    ///
    /// # Safety
    ///
    /// `address` lies in the payload of `object`, or in a static if there is none, and the
    /// result is not used once the object has been freed.
    #[inline(always)]
    pub unsafe fn lent(object: Option<Object>, address: *mut u8) -> ManuallyDrop<Reference> {
        let offset = |object: Object| (address.addr() - object.payload().addr()).min(FAR);
        Reference::tagged(address, object.map_or(STATIC, offset))
    }

    /// Like `lent`, for an address in the variable that this one points to.
    ///
    /// # Safety
    ///
    /// As for `lent`.
    #[inline(always)]
    pub unsafe fn lent_part(&self, address: *mut u8) -> ManuallyDrop<Reference> {
        let (own, further) =
            (self.0.addr() >> ADDRESS_BITS & !INTERIOR, address.addr() - self.address().addr());
        Reference::tagged(address, if own == STATIC { STATIC } else { (own + further).min(FAR) })
    }

    /// # Safety
    ///
    /// `address` lies in the payload of `object`, or in a static if there is none.
    #[inline]
    pub unsafe fn within(object: Option<Object>, address: *mut u8) -> Reference {
        object.inspect(|object| object.retain());
        // SAFETY: the caller's promise is the same, and the reference has just been counted.
        ManuallyDrop::into_inner(unsafe { Reference::lent(object, address) })
    }

    #[inline(always)]
    fn tagged(address: *mut u8, offset: usize) -> ManuallyDrop<Reference> {
        let tag = if offset == 0 { 0 } else { INTERIOR | offset };
        let word = address.expose_provenance() | tag << ADDRESS_BITS;
        // SAFETY: a variable's address is not null. Knowing it removes the checks for nil.
        unsafe { std::hint::assert_unchecked(word != 0) };
        ManuallyDrop::new(Reference(std::ptr::with_exposed_provenance_mut(word)))
    }

    #[inline(always)]
    pub fn is_null(&self) -> bool {
        self.0.is_null()
    }

    /// Whether it is null or has the tag [`STATIC`], given that it is no plain address.
    #[inline(always)]
    fn has_no_owner(&self) -> bool {
        self.0.addr() as isize >= -1 << ADDRESS_BITS
    }

    #[inline(always)]
    pub fn address(&self) -> *mut u8 {
        // Through an integer, which compiles to one instruction where `map_addr` takes three.
        std::ptr::with_exposed_provenance_mut(self.0.expose_provenance() & ADDRESS_MASK)
    }

    #[inline(always)]
    fn whole_object(&self) -> Option<Object> {
        // SAFETY: without a tag it is the start of a payload, which it keeps alive.
        (self.0.addr() as isize > 0).then(|| unsafe { Object::from_payload(self.0) })
    }

    #[inline(always)]
    pub fn object(&self) -> Option<Object> {
        self.whole_object().or_else(|| if self.is_null() { None } else { interior_owner(self.0) })
    }

    pub fn owner(&self) -> Owner {
        self.object().inspect(|object| object.retain()).map_or(Owner::NONE, Owner::adopt)
    }
}

#[inline]
extern "C" fn interior_owner(word: *mut u8) -> Option<Object> {
    let address = word.map_addr(|word| word & ADDRESS_MASK);
    match word.addr() >> ADDRESS_BITS & !INTERIOR {
        STATIC => None,
        FAR => Some(large::containing(address.addr())),
        // SAFETY: `within` measured the offset from the start of the payload.
        offset => Some(unsafe { Object::from_payload(address.wrapping_sub(offset)) }),
    }
}

/// Out of line, so that the code to count a plain address stays short.
#[cold]
#[inline(never)]
extern "C" fn retain_interior(word: *mut u8) {
    interior_owner(word).inspect(|object| object.retain());
}

/// # Safety
///
/// The caller gives up this reference.
#[cold]
#[inline(never)]
unsafe extern "C" fn release_interior(word: *mut u8) {
    // SAFETY: the caller's promise is the same.
    interior_owner(word).inspect(|object| unsafe { object.release() });
}

impl Clone for Reference {
    #[inline(always)]
    fn clone(&self) -> Reference {
        let word = self.0;
        match self.whole_object() {
            Some(object) => object.retain(),
            None if self.has_no_owner() => {}
            None => retain_interior(word),
        }
        Reference(word)
    }
}

impl Drop for Reference {
    #[inline(always)]
    fn drop(&mut self) {
        // SAFETY: this reference ends here.
        unsafe {
            match self.whole_object() {
                Some(object) => object.release(),
                None if self.has_no_owner() => {}
                None => release_interior(self.0),
            }
        }
    }
}

// SAFETY: it owns the one reference that it visits.
unsafe impl Trace for Reference {
    const LINKS: bool = true;

    #[inline]
    fn trace(&self, visit: Visitor) {
        visit.visit(self.object());
    }
}
