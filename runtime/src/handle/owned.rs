//! The Rust values that handles own, and the list through which they are dropped at exit.

use std::cell::{Cell, Ref, RefCell, RefMut};
use std::mem::{ManuallyDrop, needs_drop};
use std::panic::Location;
use std::rc::{Rc, Weak};

use super::AccessError;
use super::dependents::{Cause, Dependent, Node, UseGuard, push_pruning};
use super::region::Region;
use crate::console;
use crate::lines::Site;

thread_local! {
    /// Each value that has a destructor, oldest first. Entries of freed values are removed lazily.
    static LIVE_VALUES: ManuallyDrop<RefCell<Vec<Weak<dyn Dependent>>>> =
        const { ManuallyDrop::new(RefCell::new(Vec::new())) };
}

/// Changes a value so that it borrows nothing, and returns whether it could.
pub(super) type Detach<T> = fn(&mut T) -> bool;

/// A value in an allocation of its own, which unlike a heap object may have any alignment.
pub(super) struct Owned<T>(Rc<Storage<T>>);

struct Storage<T> {
    value: RefCell<Option<T>>,
    /// Why `value` is `None`, unless it always was.
    cause: Cell<Option<Cause>>,
    /// Its dependents are the regions that borrow `value`.
    node: Node,
    /// What `value` borrows from.
    region: RefCell<Option<Rc<Region>>>,
    detach: Cell<Option<Detach<T>>>,
    /// Where the outermost borrow of `value` began, if `Handle` made it.
    holder: Cell<Option<Site>>,
}

impl<T: 'static> Owned<T> {
    pub fn new(value: Option<T>) -> Owned<T> {
        // Unlike `Rc::new`, this allocates first, so the fields are written in place.
        let storage = Rc::new_cyclic(|_| {
            let (cause, node, region, detach, holder) = Default::default();
            Storage { value: RefCell::new(value), cause, node, region, detach, holder }
        });
        if needs_drop::<T>() {
            register_value(Rc::<Storage<T>>::downgrade(&storage));
        }
        Owned(storage)
    }

    /// When `region` is released, `value` is dropped unless `detach` succeeds.
    pub fn in_region(value: T, region: &Rc<Region>, detach: Option<Detach<T>>) -> Owned<T> {
        let owned = Owned::new(Some(value));
        region.node().add_dependent(Rc::<Storage<T>>::downgrade(&owned.0));
        owned.0.region.replace(Some(region.clone()));
        owned.0.detach.set(detach);
        owned
    }

    #[inline]
    pub fn try_read(&self) -> Result<Ref<'_, T>, AccessError> {
        let contents = self.0.value.try_borrow().map_err(|_| self.explain_conflict())?;
        Ref::filter_map(contents, Option::as_ref).map_err(|_| self.explain_absence())
    }

    #[inline]
    pub fn try_write(&self) -> Result<RefMut<'_, T>, AccessError> {
        let contents = self.0.value.try_borrow_mut().map_err(|_| self.explain_conflict())?;
        RefMut::filter_map(contents, Option::as_mut).map_err(|_| self.explain_absence())
    }

    /// [`Owned::try_read`], which records the caller as the holder unless the value is borrowed.
    #[inline]
    #[track_caller]
    pub fn hold_for_reading(&self) -> Option<Ref<'_, T>> {
        let Storage { value, holder, .. } = &*self.0;
        // SAFETY: the reference ends before any other code runs. With this test first, a read of
        // a field stores to the flag once instead of twice.
        unsafe { value.try_borrow_unguarded() }.ok()?.as_ref()?;
        if value.try_borrow_mut().is_ok() {
            holder.set(Some(Location::caller()));
        }
        Ref::filter_map(value.try_borrow().ok()?, Option::as_ref).ok()
    }

    /// [`Owned::try_write`], which records the caller as the holder.
    #[inline]
    #[track_caller]
    pub fn hold_for_writing(&self) -> Option<RefMut<'_, T>> {
        let Storage { value, holder, .. } = &*self.0;
        let contents = value.try_borrow_mut().ok()?;
        holder.set(Some(Location::caller()));
        RefMut::filter_map(contents, Option::as_mut).ok()
    }

    pub fn get_holder(&self) -> Option<Site> {
        self.0.holder.get()
    }

    #[cold]
    fn explain_conflict(&self) -> AccessError {
        match self.0.node.is_leaked.get() {
            true => AccessError::Lost(Cause::SelfBorrowed(self.get_holder())),
            false => AccessError::InUse,
        }
    }

    fn explain_absence(&self) -> AccessError {
        self.0.cause.get().map_or(AccessError::Absent, AccessError::Lost)
    }

    /// Moves the value out, unless it is borrowed. The caller must have inherited its region.
    pub fn take(&self, cause: Cause) -> Option<T> {
        let value = self.0.value.try_borrow_mut().ok()?.take()?;
        self.0.cause.set(Some(cause));
        self.0.leave_region();
        Some(value)
    }

    pub fn node(&self) -> &Node {
        &self.0.node
    }

    pub fn get_region(&self) -> Option<Rc<Region>> {
        self.0.region.borrow().clone()
    }

    /// Makes the value independent of its region, if it can be and is not borrowed.
    pub fn detach(&self) {
        if self.0.detach.get().is_some()
            && let Ok(mut value) = self.0.value.try_borrow_mut()
            && self.0.try_detach(&mut value)
        {
            drop(value);
            self.0.leave_region();
        }
    }
}

impl<T> Owned<T> {
    /// Drops the value if it neither borrows nor is borrowed, and returns whether it has.
    #[inline]
    pub fn empty_if_unique(&self) -> bool {
        let Storage { value, region, .. } = &*self.0;
        let is_independent =
            Rc::strong_count(&self.0) == 1 && region.try_borrow().is_ok_and(|it| it.is_none());
        match value.try_borrow_mut() {
            Ok(mut value) if is_independent && value.is_some() => drop_value(&mut value),
            _ => return false,
        }
        true
    }

    /// Whether a value that is stored here now would be the first to be dropped at exit.
    #[inline]
    pub fn is_newest(&self) -> bool {
        !needs_drop::<T>() || get_newest_address() == Rc::as_ptr(&self.0).addr()
    }

    #[inline]
    pub fn refill(&self, value: T) {
        *self.0.value.borrow_mut() = Some(value);
    }
}

impl<T> Storage<T> {
    fn try_detach(&self, value: &mut Option<T>) -> bool {
        value.as_mut().zip(self.detach.take()).is_some_and(|(value, detach)| detach(value))
    }

    fn leave_region(&self) {
        self.node.mark_released();
        drop(self.region.take());
    }
}

impl<T> Dependent for Storage<T> {
    fn node(&self) -> &Node {
        &self.node
    }

    fn release(&self, cause: Cause) -> bool {
        if self.node.is_leaked.get() {
            self.leave_region();
            return true;
        }
        let Ok(mut value) = self.value.try_borrow_mut() else { return false };
        console::flush();
        let is_kept = !matches!(cause, Cause::MainReturned) && self.try_detach(&mut value);
        let lost = value.take_if(|_| !is_kept).inspect(|_| self.cause.set(Some(cause)));
        drop(value);
        drop(lost);
        self.leave_region();
        true
    }
}

impl<T> Drop for Storage<T> {
    fn drop(&mut self) {
        if needs_drop::<T>() && self.value.get_mut().is_some() {
            // The destructor may call the program, for which this value is no longer a dependent.
            let _region = self.region.get_mut().take().map(UseGuard::new);
            drop_value(self.value.get_mut());
        }
    }
}

#[inline]
fn drop_value<T>(value: &mut Option<T>) {
    if needs_drop::<T>() {
        // What the destructor prints must follow what the program has printed.
        console::flush();
    }
    *value = None;
}

/// Unlike `with`, `try_with` is inlined into every module.
#[inline(always)]
fn with_live_values<R>(action: impl FnOnce(&mut Vec<Weak<dyn Dependent>>) -> R) -> R {
    let result = LIVE_VALUES.try_with(|values| action(&mut values.borrow_mut()));
    result.expect("`LIVE_VALUES` has no destructor")
}

/// The address of the newest entry of `LIVE_VALUES` that has not been freed, or 0.
#[inline]
fn get_newest_address() -> usize {
    with_live_values(|values| {
        while values.pop_if(|last| last.strong_count() == 0).is_some() {}
        values.last().map_or(0, |last| last.as_ptr().addr())
    })
}

fn register_value(value: Weak<dyn Dependent>) {
    with_live_values(|values| push_pruning(values, value, |it| it.strong_count() > 0));
}

/// Drops the value of every remaining handle, newest first but after the values that borrow it,
/// wherever the handle is stored.
pub(crate) fn drop_live_values() {
    while let Some(value) = with_live_values(Vec::pop) {
        if let Some(value) = value.upgrade().map(UseGuard::new)
            && value.get().node().release_dependents(Cause::MainReturned)
        {
            value.get().release(Cause::MainReturned);
        }
    }
}
