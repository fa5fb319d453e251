//! Go's interface values. One representation serves every interface type.

use std::any::TypeId;
use std::mem::{ManuallyDrop, MaybeUninit};

use crate::heap::Reference;
use crate::reflect::{MethodKey, Place, equality};
use crate::{
    Comparable, Hasher, Peek, Ptr, Str, Trace, Type, TypeOf, Value, Visitor, fault, lend, zero,
};

/// A value together with its type, or nil.
#[repr(C)]
pub struct Any {
    /// The type, with `COUNTED` added if `word` is a [`Reference`].
    ty: *const Type,
    /// The value itself if it is small and has no cells; otherwise a pointer to a private copy.
    word: MaybeUninit<*mut u8>,
}

const COUNTED: usize = 1;

pub(crate) const fn is_inline<T: Value>() -> bool {
    !T::AGGREGATE && size_of::<T>() <= size_of::<usize>()
}

pub(crate) const fn is_counted<T: Value>() -> bool {
    !is_inline::<T>() || std::mem::needs_drop::<T>()
}

#[inline(always)]
fn tagged(ty: &'static Type, is_counted: bool) -> *const Type {
    std::ptr::from_ref(ty).wrapping_byte_add(if is_counted { COUNTED } else { 0 })
}

impl Any {
    pub const NIL: Any = zero();

    #[inline]
    pub fn new<T: Value>(ty: &'static TypeOf<T>, value: T) -> Any {
        let mut word = MaybeUninit::<*mut u8>::zeroed();
        // SAFETY: whichever is written fits in the word, and `is_counted` tells how to drop it.
        unsafe {
            match is_inline::<T>() {
                true => word.as_mut_ptr().cast::<T>().write(value),
                false => word.as_mut_ptr().cast::<Ptr<T>>().write(Ptr::new(value)),
            }
        }
        Any { ty: tagged(ty, is_counted::<T>()), word }
    }

    /// A copy of a variable whose type is not an interface.
    pub(crate) fn copy_of(place: &Place) -> Any {
        let ty = place.ty();
        let mut word = MaybeUninit::<*mut u8>::zeroed();
        // SAFETY: as in `new`, with the type's own account of its representation.
        unsafe {
            match ty.is_inline {
                true => ty.kind.clone_into(place.address(), word.as_mut_ptr().cast()),
                false => word
                    .as_mut_ptr()
                    .cast::<Reference>()
                    .write(ty.kind.clone_to_heap(place.address())),
            }
        }
        Any { ty: tagged(ty, ty.is_counted), word }
    }

    #[inline(always)]
    pub fn is_nil(&self) -> bool {
        self.ty.is_null()
    }

    #[inline(always)]
    pub fn ty(&self) -> Option<&'static Type> {
        // SAFETY: without its tag it is null or points to a static type.
        unsafe { self.ty.wrapping_byte_sub(self.ty.addr() & COUNTED).as_ref() }
    }

    /// Equal words mean equal types, and zero means nil.
    #[inline(always)]
    pub(crate) fn get_type_word(&self) -> usize {
        self.ty.addr()
    }

    /// As `%T` prints it.
    pub fn type_name(&self) -> &'static str {
        self.ty().map_or("<nil>", Type::name)
    }

    #[inline(always)]
    fn reference(&self) -> Option<&Reference> {
        // SAFETY: the tag says that the word is a reference.
        (self.ty.addr() & COUNTED != 0).then(|| unsafe { &*self.word.as_ptr().cast() })
    }

    /// Where the value is, given whether its type is inline.
    #[inline(always)]
    pub(crate) fn address(&self, is_inline: bool) -> *const u8 {
        // SAFETY: the word is always initialised.
        if is_inline { self.word.as_ptr().cast() } else { unsafe { self.word.assume_init() } }
    }

    /// # Safety
    ///
    /// `T` represents the value's type.
    #[inline(always)]
    unsafe fn value<T: Value>(&self) -> &T {
        // SAFETY: the value is there, so the address is not null.
        unsafe { self.address(is_inline::<T>()).cast::<T>().as_ref().unwrap_unchecked() }
    }

    /// The value, if it has exactly this type.
    #[inline(always)]
    pub fn get<T: Value>(&self, ty: &'static TypeOf<T>) -> Option<&T> {
        let matches = self.ty == tagged(ty, is_counted::<T>())
            || !ty.is_unique && self.ty().is_some_and(|own| own == &**ty);
        // SAFETY: equal types have one representation.
        matches.then(|| unsafe { self.value() })
    }

    /// `get`, for a type that has no other description. The optimiser cannot read that from a
    /// description in another module.
    #[inline(always)]
    pub fn get_unique<T: Value>(&self, ty: &'static TypeOf<T>) -> Option<&T> {
        // SAFETY: `new` was given this description, and so a `T`.
        (self.ty == tagged(ty, is_counted::<T>())).then(|| unsafe { self.value() })
    }

    /// The value, if it is represented by `T`, whatever its Go type is called.
    #[inline]
    pub fn downcast<T: Value>(&self) -> Option<&T> {
        let matches = self.ty()?.rust == TypeId::of::<T>();
        // SAFETY: the representation has just been checked.
        matches.then(|| unsafe { self.value() })
    }

    /// The receiver, within one of a type's own [`Method`](crate::Method)s.
    #[inline]
    pub fn receiver<T: Value>(&self) -> &T {
        self.downcast().expect("a method is called on a value of its own type")
    }

    #[inline(always)]
    pub fn is<T: Value>(&self, ty: &'static TypeOf<T>) -> bool {
        self.get(ty).is_some()
    }

    /// `value, ok := x.(T)`
    #[inline]
    pub fn try_assert<T: Value>(&self, ty: &'static TypeOf<T>) -> (T, bool) {
        match self.get(ty) {
            Some(value) => (value.clone(), true),
            None => (zero(), false),
        }
    }

    /// [`Any::try_assert`] without counting.
    #[doc(hidden)]
    #[inline]
    pub fn peek_as<T: Value>(&self, ty: &'static TypeOf<T>) -> (Peek<'_, T>, bool) {
        peek_or_zero(self.get(ty))
    }

    /// [`Any::try_assert_interface`] without counting.
    #[doc(hidden)]
    #[inline]
    pub fn peek_interface(&self, interface: &'static Type) -> (Peek<'_, Any>, bool) {
        peek_or_zero(self.implements(interface).then_some(self))
    }

    /// `x == value`, without putting `value` in an interface.
    #[doc(hidden)]
    #[inline]
    pub fn equals<T: Comparable>(&self, ty: &'static TypeOf<T>, value: T) -> bool {
        self.get(ty) == Some(&value)
    }

    /// `x.(T)`, where `from` names the type of `x`.
    #[inline]
    #[track_caller]
    pub fn assert<T: Value>(&self, ty: &'static TypeOf<T>, from: &str) -> T {
        self.view_as(ty, from).clone()
    }

    /// [`Any::assert`] without a copy.
    #[doc(hidden)]
    #[inline]
    #[track_caller]
    pub fn view_as<T: Value>(&self, ty: &'static TypeOf<T>, from: &str) -> &T {
        match self.get(ty) {
            Some(value) => value,
            None => fault::failed_assertion(self.ty(), ty, from),
        }
    }

    /// `value, ok := x.(I)`
    #[inline]
    pub fn try_assert_interface(&self, interface: &'static Type) -> (Any, bool) {
        if self.implements(interface) { (self.clone(), true) } else { (Any::NIL, false) }
    }

    /// `x.(I)`, where `from` names the type of `x`.
    #[track_caller]
    pub fn assert_interface(&self, interface: &'static Type, from: &str) -> Any {
        if !self.implements(interface) {
            fault::failed_assertion(self.ty(), interface, from);
        }
        self.clone()
    }

    /// The method with this name, parameters and results, if the value has one.
    #[inline(always)]
    pub fn method<A: 'static, R: 'static>(&self, name: &str) -> Option<fn(&Any, A) -> R> {
        self.ty()?.method(name)?.function()
    }

    /// Calls a method that the interface's static type promises.
    #[inline]
    #[track_caller]
    pub fn call<A: 'static, R: 'static>(&self, name: &str, arguments: A) -> R {
        self.require_method(MethodKey::of(name), name)(self, arguments)
    }

    #[inline(never)]
    #[track_caller]
    fn require_method<A: 'static, R: 'static>(
        &self,
        key: MethodKey,
        name: &str,
    ) -> fn(&Any, A) -> R {
        match self.ty().and_then(|ty| ty.find_method(key, name)?.function()) {
            Some(method) => method,
            None => self.no_method(name),
        }
    }

    /// Ends a call whose receiver had none of the types that could have the method.
    #[inline(always)]
    #[track_caller]
    pub fn no_method(&self, name: &str) -> ! {
        fault::no_method(self.ty(), name)
    }

    /// What its `Error` method says, or else its `String` method.
    pub fn description(&self) -> Option<Str> {
        let method = self.method("Error").or_else(|| self.method("String"))?;
        Some(method(self, ()))
    }
}

#[inline(always)]
fn peek_or_zero<T: Value>(value: Option<&T>) -> (Peek<'_, T>, bool) {
    // SAFETY: a zero value refers to nothing.
    (value.map_or_else(|| unsafe { Peek::new(zero()) }, lend), value.is_some())
}

impl Clone for Any {
    #[inline(always)]
    fn clone(&self) -> Any {
        // Read before the count is written, the two words stay in registers.
        let copy = Any { ty: self.ty, word: self.word };
        let _counted = ManuallyDrop::new(copy.reference().cloned());
        copy
    }
}

impl Drop for Any {
    #[inline(always)]
    fn drop(&mut self) {
        if let Some(reference) = self.reference() {
            // SAFETY: the word's reference ends here.
            drop(unsafe { std::ptr::read(reference) });
        }
    }
}

// SAFETY: it owns the one reference that it visits.
unsafe impl Trace for Any {
    const LINKS: bool = true;

    fn trace(&self, visit: Visitor) {
        self.reference().into_iter().for_each(|reference| reference.trace(visit));
    }
}

// SAFETY: zero bytes are nil, and a clone counts the reference.
unsafe impl Value for Any {}

impl Default for Any {
    #[inline]
    fn default() -> Any {
        Any::NIL
    }
}

/// Panics, as Go does, if the two have one type and it cannot be compared.
impl PartialEq for Any {
    #[inline]
    #[track_caller]
    fn eq(&self, other: &Any) -> bool {
        equality::equal(self, other)
    }
}

impl Comparable for Any {
    const MAY_HOLD_FLOAT: bool = true;

    #[track_caller]
    fn hash(&self, hasher: &mut Hasher) {
        equality::hash(self, hasher);
    }
}
