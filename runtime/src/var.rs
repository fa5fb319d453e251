//! Variables that can be reached from more than one place: fields, elements and globals.

use std::any::TypeId;
use std::cell::UnsafeCell;
use std::marker::PhantomData;
use std::mem::{ManuallyDrop, MaybeUninit};
use std::ops::Deref;

use crate::{Pin, Ptr, Trace, Value, Visitor, zero};

/// A cell that is read by cloning and written by replacing.
#[repr(transparent)]
pub struct Var<T>(UnsafeCell<T>);

impl<T: Value> Var<T> {
    #[inline(always)]
    pub const fn new(value: T) -> Var<T> {
        Var(UnsafeCell::new(value))
    }

    #[inline(always)]
    pub fn get(&self) -> T {
        self.inspect(T::clone)
    }

    /// The old value is dropped once the new one is in place.
    #[inline(always)]
    pub fn set(&self, value: T) {
        self.replace(value);
    }

    #[inline(always)]
    pub fn replace(&self, value: T) -> T {
        // SAFETY: the only references into a `Var` that outlive a call here are to an
        // aggregate's own cells, which may be written at any time.
        unsafe { self.0.get().replace(value) }
    }

    /// Leaves the zero value behind.
    #[inline(always)]
    pub fn take(&self) -> T {
        self.replace(zero())
    }

    #[inline(always)]
    pub fn update(&self, change: impl FnOnce(T) -> T) {
        self.set(change(self.get()));
    }

    #[inline(always)]
    pub fn swap(&self, other: &Var<T>) {
        if T::MAY_OVERLAP && self.as_ptr().addr().abs_diff(other.as_ptr().addr()) < size_of::<T>() {
            return self.swap_overlapping(other);
        }
        // SAFETY: as in `replace`; the two are disjoint or identical.
        unsafe { std::ptr::swap(self.0.get(), other.0.get()) }
    }

    #[cold]
    fn swap_overlapping(&self, other: &Var<T>) {
        let own_value = self.get();
        self.set(other.get());
        other.set(own_value);
    }

    /// Shows the value to code that may do anything: in place if it is all cells, else as a clone.
    #[inline(always)]
    pub fn show<R>(&self, look: impl FnOnce(&T) -> R) -> R {
        // SAFETY: as in the `Deref` of an aggregate.
        if T::AGGREGATE { look(unsafe { &*self.0.get() }) } else { look(&self.get()) }
    }

    /// Like `get`, without counting: the pin keeps alive whatever the value refers to.
    #[inline(always)]
    pub fn peek<'a>(&self, _pin: Pin<'a>) -> Peek<'a, T> {
        // SAFETY: the copy is never dropped, and nothing is freed while it exists.
        unsafe { Peek::new(self.0.get().read()) }
    }

    /// The value in place. The compiler writes this call only where it proves that the cell is not
    /// assigned while the result is in use.
    #[doc(hidden)]
    #[inline(always)]
    pub fn view(&self) -> &T {
        // SAFETY: nothing writes to the cell while the reference is in use.
        unsafe { &*self.0.get() }
    }

    #[inline(always)]
    pub fn into_inner(self) -> T {
        self.0.into_inner()
    }

    /// Looks at the value in place. `look` is this crate's code, and writes to no `Var`.
    #[inline(always)]
    pub(crate) fn inspect<R>(&self, look: impl FnOnce(&T) -> R) -> R {
        // SAFETY: nothing writes to the cell while `look` runs.
        look(unsafe { &*self.0.get() })
    }

    #[inline(always)]
    pub(crate) fn as_ptr(&self) -> *mut T {
        self.0.get()
    }
}

macro_rules! updates {
    ($($operator:ident $method:ident;)*) => {$(
        impl<T: Value + std::ops::$operator<Output = T>> Var<T> {
            /// Go's assignment with this operator.
            #[inline(always)]
            pub fn $method(&self, operand: T) {
                self.set(self.get().$method(operand));
            }
        }
    )*};
}

updates!(Add add; Sub sub; Mul mul; BitAnd bitand; BitOr bitor; BitXor bitxor;);

impl<T: Value> Clone for Var<T> {
    #[inline(always)]
    fn clone(&self) -> Var<T> {
        Var::new(self.get())
    }
}

impl<T: Value> Default for Var<T> {
    #[inline]
    fn default() -> Var<T> {
        Var::new(zero())
    }
}

impl<T: Value> From<T> for Var<T> {
    #[inline(always)]
    fn from(value: T) -> Var<T> {
        Var::new(value)
    }
}

// SAFETY: it owns what its value owns.
unsafe impl<T: Value> Trace for Var<T> {
    const LINKS: bool = T::LINKS;

    #[inline]
    fn trace(&self, visit: Visitor) {
        self.inspect(|value| value.trace(visit));
    }
}

/// A struct or an array.
///
/// # Safety
///
/// It consists of `Var`s alone, and `FIELDS` describes some of them truly.
pub unsafe trait Aggregate: Value {
    const FIELDS: &'static [FieldLayout] = &[];
    /// The names of `FIELDS`, for a package's struct.
    const FIELD_NAMES: &'static [&'static str] = &[];
}

// SAFETY: it is Go's `struct{}`, and has no bytes.
unsafe impl Aggregate for () {}

/// Where a struct keeps a field.
pub struct FieldLayout {
    pub(crate) offset: usize,
    pub(crate) rust: TypeId,
    /// Whether the field is one word that refers to an object.
    pub(crate) is_reference: bool,
}

impl FieldLayout {
    pub const fn of<T: Value>(offset: usize) -> FieldLayout {
        let is_reference = crate::any::is_inline::<T>() && std::mem::needs_drop::<T>();
        FieldLayout { offset, rust: TypeId::of::<T>(), is_reference }
    }

    /// The accessor only tells the field's type.
    pub const fn new<S, T: Value>(offset: usize, _accessor: fn(&S) -> &Var<T>) -> FieldLayout {
        FieldLayout::of::<T>(offset)
    }
}

/// The parts of an aggregate are reached in place: `p.Pos.X.get()`.
impl<T: Aggregate> Deref for Var<T> {
    type Target = T;

    #[inline(always)]
    fn deref(&self) -> &T {
        // SAFETY: every byte of an aggregate is in a cell, so the reference forbids no write.
        unsafe { &*self.0.get() }
    }
}

/// A value whose references are not counted, since something else keeps their objects for `'a`.
pub struct Peek<'a, T>(ManuallyDrop<T>, PhantomData<Pin<'a>>);

impl<T> Peek<'_, T> {
    /// # Safety
    ///
    /// What the value refers to is not freed during the lifetime.
    #[inline(always)]
    pub(crate) unsafe fn new(uncounted: T) -> Self {
        Peek(ManuallyDrop::new(uncounted), PhantomData)
    }

    /// Lasts as long as the pin, whatever becomes of what it was read from.
    #[inline(always)]
    pub fn under<'a>(self, _pin: Pin<'a>) -> Peek<'a, T> {
        Peek(self.0, PhantomData)
    }
}

/// A reference's stand-in that is passed in registers.
#[inline(always)]
pub fn lend<T: Value>(value: &T) -> Peek<'_, T> {
    // SAFETY: the copy is never dropped, and the original outlives it.
    unsafe { Peek::new(std::ptr::read(value)) }
}

/// Gives up counting a value, which the pin then keeps alive.
#[inline(always)]
pub fn hold<'a, T: Value>(value: T, pin: Pin<'a>) -> Peek<'a, T> {
    lend(&value).under(pin)
}

impl<T: Value> Deref for Peek<'_, T> {
    type Target = T;

    #[inline(always)]
    fn deref(&self) -> &T {
        const { assert!(!T::AGGREGATE, "an aggregate's cells could be written through the copy") };
        &self.0
    }
}

/// A package-level variable of a compiled program.
///
/// The storage is `MaybeUninit` only so that rustc need not inspect a large array's zeros.
pub struct Global<T>(UnsafeCell<MaybeUninit<T>>);

// SAFETY: a static must be `Sync`, but a program's code runs on one thread only: packages get
// its functions as `Func`s, which cannot be sent.
unsafe impl<T> Sync for Global<T> {}

impl<T: Value> Global<T> {
    #[doc(hidden)]
    pub const fn zeroed() -> Global<T> {
        Global(UnsafeCell::new(MaybeUninit::zeroed()))
    }

    #[inline]
    pub fn pointer(&'static self) -> Ptr<T> {
        // SAFETY: the variable lives for ever.
        unsafe { Ptr::within(None, self) }.clone()
    }
}

impl<T: Value> Deref for Global<T> {
    type Target = Var<T>;

    #[inline(always)]
    fn deref(&self) -> &Var<T> {
        // SAFETY: zero bytes are a valid value, and `Var` is a transparent `UnsafeCell`.
        unsafe { &*self.0.get().cast() }
    }
}
