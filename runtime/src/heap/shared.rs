//! The safe way to put Rust data in a counted object.

use std::any::Any;
use std::marker::PhantomData;
use std::rc::Rc;

use super::{Kind, Object, Owner};
use crate::value::value_wrapper;
use crate::{Trace, Untraced};

/// Like an `Option<Rc<T>>` that is a [`Value`](crate::Value). Two are equal if they are one object.
#[repr(transparent)]
pub struct Shared<T>(Owner, PhantomData<*mut T>);

value_wrapper!([T: 'static] Shared<T>, 0, links: true);

impl<T> Shared<T> {
    pub(crate) const NIL: Shared<T> = Shared(Owner::NONE, PhantomData);

    #[inline]
    pub fn new(contents: T) -> Shared<T>
    where
        T: Trace,
    {
        let object = Object::allocate(Kind::of::<T>(), 1);
        // SAFETY: the payload has just been allocated for a `T`.
        unsafe { object.payload().cast::<T>().write(contents) };
        Shared(Owner::adopt(object), PhantomData)
    }

    /// `None` for the zero value.
    #[inline(always)]
    pub fn get(&self) -> Option<&T> {
        // SAFETY: the object holds a `T`, lives as long as `self`, and is only ever shared.
        unsafe { self.0.payload().cast::<T>().as_ref() }
    }

    #[inline(always)]
    pub fn is_nil(&self) -> bool {
        self.0.payload().is_null()
    }

    /// Whether no other reference to the object exists.
    #[inline]
    pub fn is_unique(&self) -> bool {
        self.0.object().is_some_and(Object::is_unique)
    }

    #[inline]
    pub fn address(&self) -> usize {
        self.0.payload().addr()
    }

    #[inline(always)]
    pub(crate) fn into_owner(self) -> Owner {
        self.0
    }
}

impl<T> Shared<Untraced<T>> {
    /// `None` if it is nil or has other references.
    pub fn get_mut(&mut self) -> Option<&mut T> {
        // SAFETY: this reference is the only way to the contents, which no collection looks at.
        self.is_unique().then(|| &mut unsafe { &mut *self.0.payload().cast::<Untraced<T>>() }.0)
    }
}

/// A static has an address of its own, by which the objects of this kind are recognised.
static ANY_KIND: Kind = Kind { ..*Kind::of::<Untraced<Rc<dyn Any>>>() };

impl Owner {
    /// Makes an object whose payload is `contents`, which [`Owner::get_any`] can find again.
    pub fn from_any(contents: Rc<dyn Any>) -> Owner {
        let object = Object::allocate(&ANY_KIND, 1);
        // SAFETY: the payload has just been allocated for this type.
        unsafe { object.payload().cast::<Untraced<Rc<dyn Any>>>().write(Untraced(contents)) };
        Owner::adopt(object)
    }

    pub fn get_any(&self) -> Option<&dyn Any> {
        self.object().filter(|object| std::ptr::eq(object.kind(), &ANY_KIND))?;
        // SAFETY: only `from_any` makes objects of this kind, and they are only ever shared.
        Some(&*unsafe { &*self.payload().cast::<Untraced<Rc<dyn Any>>>() }.0)
    }
}

impl<T> Clone for Shared<T> {
    #[inline(always)]
    fn clone(&self) -> Shared<T> {
        Shared(self.0.clone(), PhantomData)
    }
}

impl<T> PartialEq for Shared<T> {
    #[inline]
    fn eq(&self, other: &Shared<T>) -> bool {
        self.address() == other.address()
    }
}
