//! Go's slices.

mod guard;

use std::marker::PhantomData;
use std::mem::needs_drop;

use crate::heap::{Kind, Owner};
use crate::slice_growth::RawSlice;
use crate::{Array, Ptr, Str, Trace, Value, Var, Visitor, fault, zero};

/// `[]T`: a window on elements that other slices and pointers may share.
#[repr(transparent)]
pub struct Slice<T>(pub(crate) RawSlice, PhantomData<*mut T>);

impl<T> Slice<T> {
    pub const NIL: Slice<T> = Slice(RawSlice::NIL, PhantomData);

    #[inline(always)]
    pub fn len(&self) -> i64 {
        // SAFETY: no length exceeds the limit of an allocation. Knowing it removes bounds checks.
        unsafe { std::hint::assert_unchecked(self.0.length as i64 >= 0) };
        self.0.length as i64
    }

    #[inline(always)]
    pub fn cap(&self) -> i64 {
        self.0.capacity as i64
    }

    #[inline(always)]
    pub fn is_empty(&self) -> bool {
        self.0.length == 0
    }

    #[inline(always)]
    pub fn is_nil(&self) -> bool {
        self.0.start.is_null()
    }

    #[inline(always)]
    #[track_caller]
    pub fn at(&self, index: i64) -> &Var<T> {
        let index = fault::check_index(index, self.0.length);
        // SAFETY: the index is in bounds, and the elements live as long as `self`.
        unsafe { &*self.start().add(index).cast() }
    }

    #[inline]
    pub fn cells(&self) -> &[Var<T>] {
        if self.is_nil() {
            return &[];
        }
        // SAFETY: these elements live as long as `self`.
        unsafe { std::slice::from_raw_parts(self.start().cast(), self.0.length) }
    }

    /// `slice[low:high]`
    #[inline]
    #[track_caller]
    pub fn slice(&self, low: i64, high: i64) -> Slice<T> {
        let (low, high) = fault::check_range(low, high, self.0.capacity, "capacity");
        self.window(low, high, self.0.capacity)
    }

    /// `slice[low:]`
    #[inline]
    #[track_caller]
    pub fn from(&self, low: i64) -> Slice<T> {
        self.slice(low, self.len())
    }

    /// [`Slice::slice`] without counting, since `self` keeps the elements alive.
    #[inline(always)]
    #[track_caller]
    pub fn peek_slice(&self, low: i64, high: i64) -> crate::Peek<'_, Slice<T>>
    where
        T: Value,
    {
        // SAFETY: the copy is never dropped, and the result borrows `self`.
        let mut part = std::mem::ManuallyDrop::new(unsafe { std::ptr::read(self) });
        part.reslice(low, high);
        // SAFETY: likewise.
        unsafe { crate::Peek::new(std::mem::ManuallyDrop::into_inner(part)) }
    }

    /// [`Slice::from`] without counting.
    #[inline(always)]
    #[track_caller]
    pub fn peek_from(&self, low: i64) -> crate::Peek<'_, Slice<T>>
    where
        T: Value,
    {
        self.peek_slice(low, self.len())
    }

    /// `slice = slice[low:high]`, which counts nothing.
    #[inline(always)]
    #[track_caller]
    pub fn reslice(&mut self, low: i64, high: i64) {
        let (low, high) = fault::check_range(low, high, self.0.capacity, "capacity");
        self.0.start = self.start().wrapping_add(low).cast();
        (self.0.length, self.0.capacity) = (high - low, self.0.capacity - low);
    }

    /// `slice[low:high:max]`
    #[inline]
    #[track_caller]
    pub fn slice3(&self, low: i64, high: i64, max: i64) -> Slice<T> {
        fault::check_full_range(low, high, max, self.0.capacity);
        self.window(low as usize, high as usize, max as usize)
    }

    #[inline(always)]
    fn window(&self, low: usize, high: usize, max: usize) -> Slice<T> {
        let start = self.start().wrapping_add(low);
        // SAFETY: the callers have checked that the window lies within the capacity.
        unsafe { Slice::from_parts(self.0.owner.clone(), start, high - low, max - low) }
    }

    #[inline(always)]
    fn start(&self) -> *mut T {
        self.0.start.cast()
    }

    /// # Safety
    ///
    /// `capacity` variables of type `T` lie at `start`, in `owner`'s object or in a static.
    #[inline(always)]
    pub(crate) unsafe fn from_parts(
        owner: Owner,
        start: *mut T,
        length: usize,
        capacity: usize,
    ) -> Slice<T> {
        Slice(RawSlice { owner, start: start.cast(), length, capacity }, PhantomData)
    }
}

impl<T: Value> Slice<T> {
    /// `make([]T, length)`
    #[inline]
    #[track_caller]
    pub fn make(length: i64) -> Slice<T> {
        Slice::with_capacity(length, length)
    }

    /// `make([]T, length, capacity)`
    #[inline]
    #[track_caller]
    pub fn with_capacity(length: i64, capacity: i64) -> Slice<T> {
        Slice(RawSlice::make(Kind::of::<T>(), length, capacity), PhantomData)
    }

    /// `[]T{…}`
    #[inline]
    pub fn new<const N: usize>(elements: [T; N]) -> Slice<T> {
        let elements = std::mem::ManuallyDrop::new(elements);
        // SAFETY: the elements have this kind, and are moved.
        Slice(unsafe { RawSlice::moved(Kind::of::<T>(), elements.as_ptr().cast(), N) }, PhantomData)
    }

    /// A new slice of clones.
    pub fn of(elements: &[T]) -> Slice<T> {
        let mut slice = Slice::with_capacity(0, elements.len() as i64);
        slice.extend_from(elements);
        slice
    }

    /// `&slice[index]`
    #[inline]
    #[track_caller]
    pub fn pointer(&self, index: i64) -> Ptr<T> {
        let pointer = self.peek_pointer(index);
        // The slice knows its object, which a far pointer would have to look up.
        std::mem::forget(self.0.owner.clone());
        // SAFETY: this is the reference that has just been counted.
        unsafe { std::ptr::read(&*pointer) }
    }

    /// The same, without counting.
    #[inline(always)]
    #[track_caller]
    pub fn peek_pointer(&self, index: i64) -> crate::Peek<'_, Ptr<T>> {
        // SAFETY: the element lies in the slice's object.
        unsafe { Ptr::within(self.0.owner.object(), self.at(index)) }
    }

    /// `(*[N]T)(slice)`
    #[track_caller]
    pub fn array_pointer<const N: usize>(&self) -> Ptr<Array<T, N>> {
        if self.0.length < N {
            fault::short_slice(self.0.length, N);
        }
        if self.is_nil() {
            return Ptr::NIL;
        }
        // SAFETY: at least `N` elements lie in the slice's object, as an array's do.
        unsafe { Ptr::<Array<T, N>>::within(self.0.owner.object(), &*self.start().cast()) }.clone()
    }

    /// `slice = append(slice, value)`
    #[inline]
    pub fn push(&mut self, value: T) {
        self.reserve(1);
        self.0.length += 1;
        self.at(self.len() - 1).set(value);
    }

    /// Makes room for `extra` more elements, moving if Go's `append` would.
    #[inline(always)]
    pub fn reserve(&mut self, extra: usize) {
        if self.0.capacity - self.0.length < extra {
            // By value, so that a local slice can stay in registers.
            self.0 = std::mem::replace(&mut self.0, RawSlice::NIL).grow(Kind::of::<T>(), extra);
        }
    }

    /// `append(slice, a, b, …)`
    #[inline]
    #[must_use]
    pub fn append<const N: usize>(mut self, values: [T; N]) -> Slice<T> {
        self.reserve(N);
        for value in values {
            self.push(value);
        }
        self
    }

    /// `append(slice, other...)`
    #[inline]
    #[must_use]
    pub fn append_all(mut self, other: &Slice<T>) -> Slice<T> {
        self.lengthen(other.0.length).copy_from(other);
        self
    }

    #[inline]
    pub fn extend_from(&mut self, elements: &[T]) {
        let added = self.lengthen(elements.len());
        added.cells().iter().zip(elements).for_each(|(cell, element)| cell.set(element.clone()));
    }

    /// Returns the elements that the slice has gained.
    #[inline]
    fn lengthen(&mut self, extra: usize) -> Slice<T> {
        self.reserve(extra);
        self.0.length += extra;
        self.window(self.0.length - extra, self.0.length, self.0.length)
    }

    /// `copy(slice, source)`; the two may overlap.
    #[inline]
    pub fn copy_from(&self, source: &Slice<T>) -> i64 {
        let count = self.0.length.min(source.0.length);
        let pairs = self.cells().iter().zip(source.cells());
        let distance = self.start().addr().abs_diff(source.start().addr());
        if !needs_drop::<T>() {
            if count > 0 {
                // SAFETY: both have this many elements, which are plain data in cells.
                unsafe { self.start().copy_from(source.start(), count) };
            }
        } else if distance.is_multiple_of(size_of::<T>()) && distance < count * size_of::<T>() {
            self.shift_from(source, count, distance / size_of::<T>());
        } else if self.start() <= source.start() {
            pairs.for_each(|(to, from)| to.set(from.get()));
        } else {
            pairs.rev().for_each(|(to, from)| to.set(from.get()));
        }
        count as i64
    }

    /// Copies `count` elements from a `source` that starts `shift` elements away, where `shift` is
    /// less than `count`. Only the `shift` elements at each end need their references counted.
    fn shift_from(&self, source: &Slice<T>, count: usize, shift: usize) {
        let start = self.start().min(source.start());
        // SAFETY: the two overlapping ranges make up these elements. No reference into a `Var` is
        // in use, and a rotation runs no other code.
        let union = unsafe { std::slice::from_raw_parts_mut(start, count + shift) };
        let (vacated, moved) = if self.start() < source.start() {
            union.rotate_left(shift);
            (&source.cells()[count - shift..count], &self.cells()[count - shift..count])
        } else {
            union.rotate_right(shift);
            (&source.cells()[..shift], &self.cells()[..shift])
        };
        vacated.iter().zip(moved).for_each(|(to, from)| to.set(from.get()));
    }

    /// `clear(slice)`
    pub fn clear(&self) {
        self.cells().iter().for_each(|cell| cell.set(zero()));
    }

    /// Clones of the elements, each read when its turn comes.
    #[inline]
    pub fn iter(&self) -> impl DoubleEndedIterator<Item = T> + ExactSizeIterator {
        self.cells().iter().map(Var::get)
    }

    pub fn to_vec(&self) -> Vec<T> {
        self.iter().collect()
    }

    /// Whether the two have an element in common.
    pub fn overlaps<U>(&self, other: &Slice<U>) -> bool {
        let (mine, theirs) = (self.cells().as_ptr_range(), other.cells().as_ptr_range());
        mine.start.addr() < theirs.end.addr() && theirs.start.addr() < mine.end.addr()
    }
}

/// Lending plain elements to Rust without a copy. While a loan lasts, no code of the program may
/// run and no overlapping slice may be written; the compiler lends only where it can prove so.
impl<T: Value + Copy> Slice<T> {
    #[inline]
    pub fn lend(&self) -> &[T] {
        // SAFETY: `Var` is transparent, and nothing writes during the loan.
        unsafe { &*(std::ptr::from_ref(self.cells()) as *const [T]) }
    }

    #[inline]
    pub fn lend_mut(&mut self) -> &mut [T] {
        if self.is_nil() {
            return &mut [];
        }
        // SAFETY: the elements live as long as `self`, and nothing else uses them during the loan.
        unsafe { std::slice::from_raw_parts_mut(self.start(), self.0.length) }
    }
}

impl Slice<u8> {
    /// A new slice of a copy of `bytes`, which is not nil.
    #[inline]
    pub fn from_bytes(bytes: &[u8]) -> Slice<u8> {
        let (owner, start) = crate::slice_growth::allocate_bytes(bytes);
        // SAFETY: the object has just been allocated for these bytes.
        unsafe { Slice::from_parts(owner, start, bytes.len(), bytes.len()) }
    }

    /// Appends `bytes`, which do not lie in the slice's spare capacity.
    #[inline]
    pub fn extend_bytes(&mut self, bytes: &[u8]) {
        self.reserve(bytes.len());
        let length = self.0.length;
        self.0.length += bytes.len();
        self.peek_from(length as i64).copy_bytes(bytes);
    }

    /// `append(bytes, text...)`
    #[must_use]
    #[inline]
    pub fn append_str(mut self, text: &Str) -> Slice<u8> {
        self.extend_bytes(text);
        self
    }

    /// `string(bytes) == text`
    #[inline]
    pub fn equals_text(&self, text: &Str) -> bool {
        crate::short_bytes::are_equal(self.lend(), text)
    }

    /// `copy(bytes, text)`
    #[inline]
    pub fn copy_bytes(&self, bytes: &[u8]) -> i64 {
        let count = self.0.length.min(bytes.len());
        if count > 0 {
            // SAFETY: the cells are live plain bytes. Nothing writes to a loan, so `bytes` lies elsewhere.
            let cells = unsafe { std::slice::from_raw_parts_mut(self.start().cast(), count) };
            crate::short_bytes::copy(cells, &bytes[..count]);
        }
        count as i64
    }
}

/// A buffer of bytes in a field, without counting it.
impl Var<Slice<u8>> {
    /// A loan as by [`Slice::lend`], during which the field is not assigned either.
    #[inline(always)]
    pub fn lending<R>(&self, borrower: impl FnOnce(&[u8]) -> R) -> R {
        self.inspect(|slice| borrower(slice.lend()))
    }

    /// Appends bytes, which lie elsewhere, if they fit in the capacity.
    #[inline(always)]
    pub fn try_extend(&self, bytes: &[u8]) -> bool {
        let (length, capacity) = self.inspect(|slice| (slice.0.length, slice.0.capacity));
        let fits = capacity - length >= bytes.len();
        if fits {
            // SAFETY: there is room for them, and no reference into a `Var` is in use.
            unsafe { (*self.as_ptr()).0.length = length + bytes.len() };
            self.overwrite(length, bytes);
        }
        fits
    }

    /// Copies bytes, which lie elsewhere, to this offset.
    #[inline(always)]
    pub fn overwrite(&self, offset: usize, bytes: &[u8]) {
        let cells =
            self.inspect(|slice| std::ptr::from_ref(&slice.cells()[offset..][..bytes.len()]));
        // SAFETY: the cells are live plain bytes, and nothing else uses them during the copy.
        crate::short_bytes::copy(unsafe { &mut *(cells as *mut [_]) }, bytes);
    }
}

/// The commonest operations on a slice in a field or an element, without counting it.
impl<T: Value> Var<Slice<T>> {
    #[inline(always)]
    pub fn len(&self) -> i64 {
        self.inspect(Slice::len)
    }

    #[inline(always)]
    pub fn is_empty(&self) -> bool {
        self.len() == 0
    }

    #[inline(always)]
    #[track_caller]
    pub fn get_at(&self, index: i64) -> T {
        fault::check_index(index, self.len() as usize);
        self.inspect(|slice| slice.at(index).get())
    }

    #[inline(always)]
    #[track_caller]
    pub fn set_at(&self, index: i64, value: T) {
        fault::check_index(index, self.len() as usize);
        let element = self.inspect(|slice| std::ptr::from_ref(slice.at(index)));
        // SAFETY: nothing can free the element before the old value drops, after the write.
        drop(unsafe { &*element }.replace(value));
    }

    #[inline(always)]
    #[track_caller]
    pub fn reslice(&self, low: i64, high: i64) {
        // SAFETY: no reference into a `Var` is in use, and this runs none of the program's code.
        unsafe { &mut *self.as_ptr() }.reslice(low, high);
    }

    #[inline]
    pub fn push(&self, value: T) {
        let length = self.len();
        if length == self.inspect(Slice::cap) {
            self.grow();
        }
        // SAFETY: there is room for one more element, and no reference into a `Var` is in use.
        unsafe { (*self.as_ptr()).0.length = length as usize + 1 };
        self.set_at(length, value);
    }

    #[cold]
    fn grow(&self) {
        let mut slice = self.take();
        slice.reserve(1);
        self.set(slice);
    }
}

impl<T> Clone for Slice<T> {
    #[inline(always)]
    fn clone(&self) -> Slice<T> {
        self.window(0, self.0.length, self.0.capacity)
    }
}

impl<T> Default for Slice<T> {
    #[inline]
    fn default() -> Slice<T> {
        Slice::NIL
    }
}

// SAFETY: the owner is its one reference.
unsafe impl<T: 'static> Trace for Slice<T> {
    const LINKS: bool = true;

    #[inline]
    fn trace(&self, visit: Visitor) {
        self.0.owner.trace(visit);
    }
}

// SAFETY: zero bytes are the nil slice, and a clone counts the owner.
unsafe impl<T: 'static> Value for Slice<T> {}

/// Never nil, and without spare capacity if the iterator knows its length.
impl<T: Value> FromIterator<T> for Slice<T> {
    fn from_iter<I: IntoIterator<Item = T>>(elements: I) -> Slice<T> {
        let elements = elements.into_iter();
        let mut slice = Slice::with_capacity(0, elements.size_hint().0 as i64);
        elements.for_each(|element| slice.push(element));
        slice
    }
}
