//! A class's objects with their Rust type erased, so that a package can hold, copy and call them.
//!
//! An object is a struct of the program whose first field is a [`Base`]. The `Base` leads to the
//! [`Class`], which lives for ever and knows the struct's layout.

use std::any::TypeId;
use std::cell::{Cell, OnceCell, RefCell};
use std::mem::replace;
use std::ptr::NonNull;
use std::rc::Rc;

use super::Project;
use super::prototype::Prototype;
use crate::heap::{Kind, Reference, Template};
use crate::marshal::call_back;
use crate::reflect::Place;
use crate::value::value_wrapper;
use crate::{Aggregate, Func, Handle, Ptr, TaggedField, Trace, Type, Value, Var, Visitor, fault};

/// A function of the program that takes an object of one class.
pub(super) type Method = Box<dyn Fn(Object)>;

pub(super) struct Class {
    pub name: String,
    rust_type: TypeId,
    kind: &'static Kind,
    base_offset: usize,
    /// An object that has only its constant fields and its link to the main object; new instances are copies of it.
    template: Template,
    /// A leaked `Cell<Handle<B>>` of the base class: nil, or the emptied handle of a freed instance.
    spare_base: NonNull<()>,
    /// Absent if the file's statements take parameters.
    pub main: Option<Method>,
    /// Gives each field that is a Rust struct its `Default`.
    pub defaults: OnceCell<Method>,
    pub initializers: OnceCell<Method>,
    prototype: OnceCell<Prototype>,
    /// The address of the instance that `prototype` may refer to.
    cached_instance: Cell<usize>,
    /// Whether the package has run or listed an instance.
    pub is_used: Cell<bool>,
    /// For a main class.
    pub project: OnceCell<Project>,
    tagged_fields: RefCell<Vec<FieldDeclaration>>,
}

impl Class {
    /// # Safety
    ///
    /// `B` is the base class.
    #[inline]
    unsafe fn get_spare_base<B>(&self) -> &Cell<Handle<B>> {
        // SAFETY: the variable was made for the base class, and is never freed.
        unsafe { self.spare_base.cast().as_ref() }
    }
}

struct FieldDeclaration {
    name: String,
    tag: String,
    position: String,
    offset: usize,
    ty: &'static Type,
}

/// The first field of a class's struct: its base object, and its class.
#[repr(C)]
pub struct Base<B> {
    handle: Handle<B>,
    class: Option<&'static Class>,
}

value_wrapper!([B: 'static] Base<B>, handle, links: <Handle<B> as Trace>::LINKS);

impl<B> Clone for Base<B> {
    #[inline]
    fn clone(&self) -> Self {
        Base { handle: self.handle.clone(), class: self.class }
    }
}

impl<B: 'static> Base<B> {
    #[inline(always)]
    pub fn object(&self) -> &Handle<B> {
        &self.handle
    }

    /// The base of a copy of the object.
    #[track_caller]
    pub fn duplicate(&self) -> Base<B>
    where
        B: Clone,
    {
        let handle = self.class.map(|_| Handle::new(self.handle.cloned()));
        Base { handle: handle.unwrap_or_default(), class: self.class }
    }

    /// The base of a variable that has been assigned an object whose base is `new`. The variable
    /// keeps its handle, which a package may share.
    #[track_caller]
    pub fn assign(self, new: Base<B>) -> Base<B> {
        if self.class.is_none() || new.class.is_none() || self.handle == new.handle {
            return new;
        }
        std::mem::swap(&mut *self.handle.borrow_mut(), &mut *new.handle.borrow_mut());
        self
    }
}

/// A pointer to a struct whose layout `class` describes, or nil if there is no class.
#[derive(Clone)]
#[repr(C)]
pub(super) struct Object {
    reference: Reference,
    class: Option<&'static Class>,
}

impl Object {
    #[inline]
    #[track_caller]
    pub fn class(&self) -> &'static Class {
        self.class.unwrap_or_else(|| fault::nil_dereference())
    }

    #[inline]
    pub fn address(&self) -> usize {
        self.reference.address().addr()
    }

    #[inline]
    #[track_caller]
    pub fn into_pointer<T: 'static>(self) -> Ptr<T> {
        assert!(self.class().rust_type == TypeId::of::<T>(), "the object is of another class");
        // SAFETY: the reference points to a struct of the class, which has just been checked.
        unsafe { Ptr::from_reference(self.reference) }
    }

    /// Declares the prototype for all objects of the class. `construct` returns a struct whose
    /// first field is its argument, as the compiler guarantees.
    pub fn set_prototype<T: 'static, P: ?Sized + 'static>(&self, construct: fn(Ptr<T>) -> Rc<P>) {
        assert!(self.class().rust_type == TypeId::of::<T>(), "the object is of another class");
        // SAFETY: every object of the class is a `T`.
        _ = self.class().prototype.set(unsafe { Prototype::new(construct) });
    }

    pub fn get_tagged_fields(&self) -> Vec<TaggedField> {
        let declarations = self.class().tagged_fields.borrow();
        let to_field = |FieldDeclaration { name, tag, position, offset, ty }: &FieldDeclaration| {
            // SAFETY: `add_tagged_field` found a variable of the type `ty` at `offset` in a struct
            // of this class.
            let place = unsafe {
                Place::at(self.reference.object(), self.reference.address().add(*offset), ty)
            };
            TaggedField { name: name.clone(), tag: tag.clone(), position: position.clone(), place }
        };
        declarations.iter().map(to_field).collect()
    }

    /// Declares `field`, which is a field of this object, for all objects of the class.
    pub fn add_tagged_field(&self, field: TaggedField) {
        let TaggedField { name, tag, position, place } = field;
        let (class, ty) = (self.class(), place.ty());
        let offset = place.address().addr().wrapping_sub(self.address());
        assert!(offset.saturating_add(ty.size()) <= class.kind.size, "{name} is no field");
        class.tagged_fields.borrow_mut().push(FieldDeclaration { name, tag, position, offset, ty });
    }
}

/// An object together with its base, which so outlives any assignment to the object.
#[repr(C)]
pub(super) struct Instance<B> {
    pub object: Object,
    pub base: Handle<B>,
}

// SAFETY: it owns the two references that it visits.
unsafe impl<B: 'static> Trace for Instance<B> {
    const LINKS: bool = true;

    fn trace(&self, visit: Visitor) {
        self.object.reference.trace(visit);
        self.base.trace(visit);
    }
}

// SAFETY: zero bytes are nil, and a clone counts both references. A drop frees the values that giving
// those up would free.
unsafe impl<B: 'static> Value for Instance<B> {}

impl<B> Clone for Instance<B> {
    #[inline]
    fn clone(&self) -> Self {
        Instance { object: self.object.clone(), base: self.base.clone() }
    }
}

impl<B> Drop for Instance<B> {
    #[inline(always)]
    fn drop(&mut self) {
        let reference = replace(&mut self.object.reference, Reference::NULL);
        release_instance(reference, self.object.class, replace(&mut self.base, Handle::NIL));
    }
}

/// Drops the fields of an [`Instance`]. If that frees the instance, its class keeps the allocations
/// of the base and of the prototype for the next one.
///
/// It takes its arguments by value and cannot unwind, so that an instance can stay in registers.
#[inline(never)]
extern "C" fn release_instance<B>(reference: Reference, class: Option<&Class>, base: Handle<B>) {
    let Some(class) = class else { return };
    if class.cached_instance.get() == reference.address().addr() {
        class.cached_instance.set(0);
        class.prototype.get().inspect(|prototype| prototype.release_instance());
    }
    drop(reference);
    if base.empty_if_unique() {
        // SAFETY: an `Instance<B>` has a class whose base class is `B`.
        unsafe { class.get_spare_base() }.set(base);
    }
}

/// The offset of the [`Base`] in the struct `T`.
#[inline]
fn get_base_offset<T: Aggregate, B: 'static>() -> usize {
    let first = &T::FIELDS[0];
    assert!(first.rust == TypeId::of::<Base<B>>(), "a class starts with its base");
    first.offset
}

/// # Safety
///
/// `object` points to a struct that has a `Base<B>` at `offset`.
#[inline]
unsafe fn get_base_field<B>(object: &Reference, offset: usize) -> &Var<Base<B>> {
    // SAFETY: the caller's promise is the same, and `object` keeps the struct alive.
    unsafe { &*object.address().add(offset).cast() }
}

pub(super) fn erase_method<T: 'static>(method: Func<(Ptr<T>,), ()>) -> Method {
    Box::new(move |object| call_back(&method, (object.into_pointer(),)))
}

impl<B: 'static> Instance<B> {
    /// Declares a class, and makes `object` its first instance.
    pub fn declare_class<T: Aggregate>(object: Ptr<T>, name: String, main: Option<Method>) -> Self
    where
        B: Default,
    {
        let layout = (TypeId::of::<T>(), Kind::of::<T>(), get_base_offset::<T, B>());
        // SAFETY: the pointer is not nil, and these describe its target.
        unsafe { Self::declare_erased_class(object.non_nil().0.clone(), layout, name, main) }
    }

    /// # Safety
    ///
    /// `object` points to a struct of this type and kind, which has a `Base<B>` at this offset.
    unsafe fn declare_erased_class(
        object: Reference,
        (rust_type, kind, base_offset): (TypeId, &'static Kind, usize),
        name: String,
        main: Option<Method>,
    ) -> Self
    where
        B: Default,
    {
        // SAFETY: the caller's promise is the same, and a `Base` aligns the struct to a word.
        let template = unsafe { Template::new(kind, object.address()) };
        let (defaults, initializers, prototype, is_used, project, tagged_fields) =
            Default::default();
        let class = Box::leak(Box::new(Class {
            name,
            rust_type,
            kind,
            base_offset,
            template,
            spare_base: NonNull::from(Box::leak(Box::<Cell<Handle<B>>>::default())).cast(),
            main,
            defaults,
            initializers,
            prototype,
            cached_instance: Cell::new(0),
            is_used,
            project,
            tagged_fields,
        }));
        // SAFETY: the class has just been made for this object and `B`.
        unsafe { Self::with_base(object, class, B::default()) }
    }

    /// # Safety
    ///
    /// `object` points to a struct of `class`, whose base class is `B`.
    #[inline]
    unsafe fn with_base(object: Reference, class: &'static Class, base: B) -> Self {
        // SAFETY: the caller's promise is the same.
        let base = unsafe { class.get_spare_base() }.take().refill(base);
        // SAFETY: the caller's promise is the same.
        let field = unsafe { get_base_field(&object, class.base_offset) };
        field.set(Base { handle: base.clone(), class: Some(class) });
        Instance { object: Object { reference: object, class: Some(class) }, base }
    }

    #[inline]
    #[track_caller]
    pub fn from_pointer<T: Aggregate>(object: Ptr<T>) -> Self {
        // SAFETY: the pointer is not nil, and the offset is that of a `Base<B>` in its target.
        let field = unsafe { get_base_field(&object.non_nil().0, get_base_offset::<T, B>()) };
        let Base { handle, class } = field.get();
        let class = class.filter(|class| class.rust_type == TypeId::of::<T>());
        let class = Some(class.unwrap_or_else(|| fault::nil_dereference()));
        Instance { object: Object { reference: object.0, class }, base: handle }
    }

    /// Returns `None` unless `P` is the prototype of the class.
    #[inline]
    #[track_caller]
    pub fn create_prototype<P: ?Sized + 'static>(&self) -> Option<Rc<P>> {
        let class = self.object.class();
        let prototype = class.prototype.get()?.create(&self.object.reference)?;
        class.cached_instance.set(self.object.address());
        Some(prototype)
    }

    /// A new object of the class, with zero fields.
    #[inline]
    #[track_caller]
    pub fn allocate(&self, base: B) -> Self {
        let class = self.object.class();
        // SAFETY: the template is a struct of the class, and `self` shows that its base is `B`.
        unsafe { Self::with_base(class.template.instantiate(), class, base) }
    }

    #[inline]
    #[track_caller]
    pub fn copy(&self, base: B) -> Self {
        let (class, source) = (self.object.class(), self.object.reference.address());
        // SAFETY: `source` is a struct of the class, and `self` shows that its base is `B`.
        unsafe { Self::with_base(class.kind.clone_to_heap(source), class, base) }
    }
}
