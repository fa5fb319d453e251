//! A package's Rust value, as a program holds it.

mod borrows;
mod dependents;
mod erase;
mod owned;
mod part;
mod region;
pub mod sequence;
mod view;

use std::any::Any;
use std::cell::{Ref, RefMut};
use std::hash::Hasher as _;
use std::hint::cold_path;
use std::rc::Rc;

pub use self::borrows::Borrows;
use self::dependents::{Cause, Node, get_current_site};
use self::owned::Owned;
pub(crate) use self::owned::drop_live_values;
use self::part::Parts;
use self::region::{Extent, Region};
use crate::lines::{self, Site};
use crate::marshal::short_type_name;
use crate::value::value_wrapper;
use crate::{Comparable, Hasher, Shared, Untraced, stop};

/// A shared handle to a Rust value, or nil. Two are equal if they lead to one value.
#[repr(transparent)]
pub struct Handle<T>(Shared<Untraced<Slot<T>>>);

value_wrapper!([T: 'static] Handle<T>, 0, links: false);

enum Slot<T> {
    Own(Owned<T>, Parts),
    Elsewhere(Rc<dyn Access<T>>),
}

/// Reaches a value that something else owns.
trait Access<T>: Any {
    fn try_read(&self) -> Result<Ref<'_, T>, AccessError>;
    fn try_write(&self) -> Result<RefMut<'_, T>, AccessError>;
    /// The node of the cell that guards the value; a part has the cell of its whole.
    fn cell(&self) -> Option<&Node>;
    fn parts(&self) -> &Parts;
    fn get_region(&self) -> Option<Rc<Region>>;
    /// Gives it the value that an assignment has just taken out of its place.
    fn leave(&self, _old: Option<T>) {}
    fn get_shared_reference(&self) -> Option<&'static T> {
        None
    }
    /// Makes the clone that it has put off, if there is one.
    fn detach(&self) {}
    /// Whether the value may be absent.
    fn is_optional(&self) -> bool {
        false
    }
}

enum AccessError {
    Nil,
    InUse,
    Absent,
    ReadOnly,
    Lost(Cause),
}

impl<T: 'static> Handle<T> {
    pub fn new(value: T) -> Handle<T> {
        Handle::from_slot(Slot::Own(Owned::new(Some(value)), Parts::default()))
    }

    /// [`Handle::new`] in the allocations of `self`, which is nil or has been
    /// [emptied](Handle::empty_if_unique). Reuse adds no value, so it triggers no collection.
    #[inline]
    pub(crate) fn refill(self, value: T) -> Handle<T> {
        match self.get_owned().filter(|owned| owned.is_newest()) {
            Some(owned) => {
                owned.refill(value);
                self
            }
            None => Handle::new(value),
        }
    }

    fn from_slot(slot: Slot<T>) -> Handle<T> {
        // The handle is small, but a value with a destructor may own any amount of memory.
        if std::mem::needs_drop::<T>() {
            crate::heap::reclaim_if_due();
        }
        Handle(Shared::new(Untraced(slot)))
    }

    /// A handle to an optional field is nil for as long as the field is not set.
    #[track_caller]
    pub fn is_nil(&self) -> bool {
        match self.access() {
            Some(access) if access.is_optional() => {
                matches!(self.read(), Err(AccessError::Nil | AccessError::Absent))
            }
            _ => self.0.is_nil(),
        }
    }

    pub fn non_nil(&self) -> Option<&Handle<T>> {
        (!self.is_nil()).then_some(self)
    }

    /// Invalidates the handles that borrow the value mutably.
    #[inline]
    #[track_caller]
    pub fn borrow(&self) -> Ref<'_, T> {
        match self.get_owned() {
            Some(owned) if let Some(value) = owned.hold_for_reading() => value,
            _ => {
                cold_path();
                self.borrow_slowly()
            }
        }
    }

    /// Invalidates the handles that borrow the value.
    #[inline]
    #[track_caller]
    pub fn borrow_mut(&self) -> RefMut<'_, T> {
        match self.get_owned() {
            Some(owned) if let Some(value) = owned.hold_for_writing() => value,
            _ => {
                cold_path();
                self.borrow_mut_slowly()
            }
        }
    }

    #[cold]
    #[inline(never)]
    #[track_caller]
    fn borrow_slowly(&self) -> Ref<'_, T> {
        match self.read() {
            Ok(value) => value,
            Err(error) => error
                .raise(std::any::type_name::<T>(), self.get_owned().and_then(Owned::get_holder)),
        }
    }

    #[cold]
    #[inline(never)]
    #[track_caller]
    fn borrow_mut_slowly(&self) -> RefMut<'_, T> {
        match self.retry_if_borrowed(Handle::try_write) {
            Ok(value) => value,
            Err(error) => error
                .raise(std::any::type_name::<T>(), self.get_owned().and_then(Owned::get_holder)),
        }
    }

    #[track_caller]
    pub fn cloned(&self) -> T
    where
        T: Clone,
    {
        self.borrow().clone()
    }

    /// The value, moved if no other handle shares it and else cloned.
    #[track_caller]
    pub fn into_value(self) -> T
    where
        T: Clone,
    {
        let owned = self.get_owned().filter(|_| self.0.is_unique());
        match owned.and_then(|owned| owned.take(Cause::Moved(None))) {
            Some(value) => value,
            None => self.cloned(),
        }
    }

    /// Moves the value out. A later use of any copy of the handle panics, and names this line.
    #[track_caller]
    pub fn take(&self) -> T {
        drop(self.borrow());
        let site = if self.0.is_unique() { None } else { get_current_site() };
        match self.get_owned() {
            Some(owned) => {
                drop(self.borrow_mut());
                owned.take(Cause::Moved(site)).expect("the value has just been borrowed")
            }
            None => stop(&format_args!(
                "this call moves the {}, which has no `Clone` and is owned by another value",
                short_type_name(std::any::type_name::<T>())
            )),
        }
    }

    /// This handle, after it has made any clone that it has put off, so that the value's owner may
    /// be changed while it is borrowed.
    #[inline]
    pub fn detached(&self) -> &Handle<T> {
        self.access().inspect(|access| access.detach());
        self
    }

    /// This handle, or one to a clone if the value cannot be read while `other` is changed.
    #[track_caller]
    pub fn apart_from<U: 'static>(&self, other: &Handle<U>) -> Handle<T>
    where
        T: Clone,
    {
        let is_same_cell = self.cell().zip(other.cell()).is_some_and(|(a, b)| std::ptr::eq(a, b));
        if is_same_cell { Handle::new(self.cloned()) } else { self.clone() }
    }

    fn through(access: Rc<dyn Access<T>>) -> Handle<T> {
        Handle::from_slot(Slot::Elsewhere(access))
    }

    #[track_caller]
    fn read(&self) -> Result<Ref<'_, T>, AccessError> {
        self.retry_if_borrowed(Handle::try_read)
    }

    /// If `borrow` finds the value in use, invalidates the handles that borrow it and tries again.
    #[track_caller]
    fn retry_if_borrowed<'a, Guard>(
        &'a self,
        borrow: fn(&'a Self) -> Result<Guard, AccessError>,
    ) -> Result<Guard, AccessError> {
        let outcome = borrow(self);
        if let (Err(AccessError::InUse), Some(cell)) = (&outcome, self.cell())
            && cell.release_dependents(Cause::Conflict(get_current_site()))
        {
            return borrow(self);
        }
        outcome
    }

    fn try_read(&self) -> Result<Ref<'_, T>, AccessError> {
        match &self.0.get().ok_or(AccessError::Nil)?.0 {
            Slot::Own(value, _) => value.try_read(),
            Slot::Elsewhere(access) => access.try_read(),
        }
    }

    fn try_write(&self) -> Result<RefMut<'_, T>, AccessError> {
        match &self.0.get().ok_or(AccessError::Nil)?.0 {
            Slot::Own(value, _) => value.try_write(),
            Slot::Elsewhere(access) => access.try_write(),
        }
    }

    #[inline]
    fn get_owned(&self) -> Option<&Owned<T>> {
        match &self.0.get()?.0 {
            Slot::Own(value, _) => Some(value),
            Slot::Elsewhere(_) => None,
        }
    }

    fn cell(&self) -> Option<&Node> {
        match &self.0.get()?.0 {
            Slot::Own(value, _) => Some(value.node()),
            Slot::Elsewhere(access) => access.cell(),
        }
    }

    /// Returns what the value borrows from. The lifetimes of a value without a region are `'static`.
    #[inline]
    fn get_region(&self) -> Rc<Region> {
        self.find_region().unwrap_or_else(|| Region::new(Extent::Static, None))
    }

    #[inline]
    fn find_region(&self) -> Option<Rc<Region>> {
        match &self.0.get()?.0 {
            Slot::Own(value, _) => value.get_region(),
            Slot::Elsewhere(access) => access.get_region(),
        }
    }

    fn parts(&self) -> Option<&Parts> {
        Some(match &self.0.get()?.0 {
            Slot::Own(_, parts) => parts,
            Slot::Elsewhere(access) => access.parts(),
        })
    }
}

impl<T> Handle<T> {
    pub(crate) const NIL: Handle<T> = Handle(Shared::NIL);

    /// If dropping this handle would drop the value, drops only the value, and returns true.
    #[inline]
    pub(crate) fn empty_if_unique(&self) -> bool {
        let Some(Untraced(Slot::Own(owned, _))) = self.0.get() else { return false };
        match std::mem::needs_drop::<T>() {
            true => self.0.is_unique() && crate::heap::run_as_drop(|| owned.empty_if_unique()),
            false => self.0.is_unique() && owned.empty_if_unique(),
        }
    }

    fn access(&self) -> Option<&Rc<dyn Access<T>>> {
        match &self.0.get()?.0 {
            Slot::Own(..) => None,
            Slot::Elsewhere(access) => Some(access),
        }
    }

    fn identity(&self) -> usize {
        self.access().map_or(self.0.address(), |access| Rc::as_ptr(access).addr())
    }
}

impl<T> Clone for Handle<T> {
    fn clone(&self) -> Handle<T> {
        Handle(self.0.clone())
    }
}

impl<T> PartialEq for Handle<T> {
    fn eq(&self, other: &Handle<T>) -> bool {
        self.identity() == other.identity()
    }
}

impl<T: 'static> Comparable for Handle<T> {
    fn hash(&self, hasher: &mut Hasher) {
        hasher.write_usize(self.identity());
    }
}

impl AccessError {
    #[cold]
    #[track_caller]
    fn raise(self, type_name: &str, holder: Option<Site>) -> ! {
        let name = match short_type_name(type_name) {
            "Items" => "iterator",
            name if name.starts_with('{') => "function",
            name => name,
        };
        let format_site = |site: Option<Site>| {
            site.and_then(lines::source_of).map(|line| format!(" at {line}")).unwrap_or_default()
        };
        stop(&match self {
            AccessError::Nil => format!("this {name} is nil: it has not been given a value"),
            AccessError::InUse
                if let Some(guard) = holder.filter(|it| lines::is_in_package(it)) =>
            {
                format!(
                    "this {name} is still borrowed by the `base()` guard from {}:{}\n\
                 \thelp: the package must drop that guard before it runs the program's code or waits",
                    guard.file(),
                    guard.line()
                )
            }
            AccessError::InUse => format!(
                "this {name} is still in use by a call into its package{} that has not returned\n\
                 \thelp: a method holds its object, and what that borrows from, while it runs a lambda \
                 or waits, so no lambda, argument or other goroutine can use it. On a base class, the \
                 package's author can make it a `Gopt_{name}_…` function, which takes the `App` or \
                 `Worker` and holds no `base()` guard meanwhile",
                format_site(holder)
            ),
            AccessError::Absent => {
                format!("the field or element that holds this {name} is not set")
            }
            AccessError::ReadOnly => format!("this {name} is borrowed only for reading"),
            AccessError::Lost(Cause::MainReturned) => {
                format!("this {name} was dropped when `main` returned")
            }
            AccessError::Lost(Cause::Moved(site)) => {
                format!("this {name} was moved by the call{}", format_site(site))
            }
            AccessError::Lost(Cause::SelfBorrowed(site)) => format!(
                "this {name} was borrowed for its whole lifetime by the call{}\n\
                 \thelp: use the result of that call instead",
                format_site(site)
            ),
            AccessError::Lost(Cause::Conflict(site)) => format!(
                "this {name} is no longer valid: the value that it borrows from was used{}",
                format_site(site)
            ),
            AccessError::Lost(Cause::CallbackReturned(site)) => format!(
                "this {name} is no longer valid: it was passed to a callback of the call{}, \
                 which has since returned",
                format_site(site)
            ),
        })
    }
}
