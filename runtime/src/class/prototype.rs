//! Makes the trait objects of a class's prototype, and reuses the allocation of the last one.
//!
//! The cached trait object refers to an instance only until a `Worker` or an `App` of that instance
//! is dropped, so the cache delays no destructor.

use std::alloc::Layout;
use std::any::TypeId;
use std::cell::{Cell, RefCell};
use std::mem::transmute;
use std::rc::Rc;

use crate::Ptr;
use crate::heap::Reference;

pub(super) struct Prototype {
    /// The copy that was last requested, so that comparing addresses usually suffices.
    trait_type: Cell<&'static TypeId>,
    /// A `Factory<P>`, where `P` is `trait_type`.
    factory: Box<dyn Cache>,
}

struct Factory<P: ?Sized> {
    construct: fn(Reference) -> Rc<P>,
    cached: RefCell<Option<Rc<P>>>,
}

trait Cache {
    fn release_instance(&self);
}

impl Prototype {
    /// # Safety
    ///
    /// [`Prototype::create`] is given only references to a `T`. If the struct that `construct`
    /// returns has the size of a pointer, it consists of the argument of `construct`.
    pub unsafe fn new<T, P: ?Sized + 'static>(construct: fn(Ptr<T>) -> Rc<P>) -> Prototype {
        // SAFETY: `Ptr` is a transparent wrapper of `Reference`, which will refer to a `T`.
        let construct =
            unsafe { transmute::<fn(Ptr<T>) -> Rc<P>, fn(Reference) -> Rc<P>>(construct) };
        let factory = Box::new(Factory { construct, cached: RefCell::new(None) });
        Prototype { trait_type: Cell::new(const { &TypeId::of::<P>() }), factory }
    }

    /// Returns `None` unless `P` is the prototype's trait.
    #[inline]
    pub fn create<P: ?Sized + 'static>(&self, instance: &Reference) -> Option<Rc<P>> {
        let requested = const { &TypeId::of::<P>() };
        if !std::ptr::eq(self.trait_type.get(), requested) {
            std::hint::cold_path();
            self.trait_type.set((requested == self.trait_type.get()).then_some(requested)?);
        }
        // SAFETY: `new` stored a factory of the trait whose id has just been compared.
        let factory = unsafe { &*std::ptr::from_ref(&*self.factory).cast::<Factory<P>>() };
        Some(factory.create(instance.clone()))
    }

    /// Makes the cache give up its reference to an instance.
    #[inline]
    pub fn release_instance(&self) {
        self.factory.release_instance();
    }
}

impl<P: ?Sized> Factory<P> {
    #[inline]
    fn create(&self, instance: Reference) -> Rc<P> {
        if let Some(prototype) = &mut *self.cached.borrow_mut()
            && let Some(reference) = get_unique_reference(prototype)
        {
            *reference = instance;
            return prototype.clone();
        }
        self.allocate(instance)
    }

    #[inline(never)]
    fn allocate(&self, instance: Reference) -> Rc<P> {
        let prototype = (self.construct)(instance);
        self.cached.replace(Some(prototype.clone()));
        prototype
    }
}

impl<P: ?Sized> Cache for Factory<P> {
    fn release_instance(&self) {
        let mut cached = self.cached.borrow_mut();
        match cached.as_mut().and_then(get_unique_reference) {
            Some(reference) => *reference = Reference::NULL,
            None => *cached = None,
        }
    }
}

/// The only field of a trait object that a [`Factory`] has made, unless that has another owner or
/// other fields.
#[inline]
fn get_unique_reference<P: ?Sized>(prototype: &mut Rc<P>) -> Option<&mut Reference> {
    let fields = Rc::get_mut(prototype)
        .filter(|it| Layout::for_value::<P>(it) == Layout::new::<Reference>())?;
    // SAFETY: by the contract of `Prototype::new`, the struct is one such reference.
    Some(unsafe { &mut *std::ptr::from_mut(fields).cast() })
}
