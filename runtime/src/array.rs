//! Go's arrays, which are values.

use crate::compare::Bytewise;
use crate::{Aggregate, Comparable, Hasher, Ptr, Slice, Trace, Value, Var, Visitor, fault, zero};

/// `[N]T`
#[repr(transparent)]
pub struct Array<T, const N: usize>([Var<T>; N]);

impl<T: Value, const N: usize> Array<T, N> {
    #[inline]
    pub fn new(elements: [T; N]) -> Self {
        let elements = std::mem::ManuallyDrop::new(elements);
        // SAFETY: `Array` and `Var` are transparent, and the elements are moved.
        unsafe { std::ptr::from_ref(&elements).cast::<Self>().read() }
    }

    #[inline(always)]
    #[track_caller]
    pub fn at(&self, index: i64) -> &Var<T> {
        &self.0[fault::check_index(index, N)]
    }

    /// `[N]T(slice)`
    #[track_caller]
    pub fn from_slice(slice: &Slice<T>) -> Self {
        if N == 0 { zero() } else { slice.array_pointer().get() }
    }
}

impl<T: Value, const N: usize> Ptr<Array<T, N>> {
    /// `&array[index]`
    #[inline]
    #[track_caller]
    pub fn pointer(&self, index: i64) -> Ptr<T> {
        self.peek_pointer(index).clone()
    }

    /// The same, without counting.
    #[inline(always)]
    #[track_caller]
    pub fn peek_pointer(&self, index: i64) -> crate::Peek<'_, Ptr<T>> {
        self.lend(self.at(index))
    }

    /// `array[:]`
    #[inline]
    #[track_caller]
    pub fn elements(&self) -> Slice<T> {
        // SAFETY: the array's elements lie in this object.
        unsafe { Slice::from_parts(self.0.owner(), self.as_ptr().cast(), N, N) }
    }
}

impl<T: Value, const N: usize> Clone for Array<T, N> {
    #[inline]
    fn clone(&self) -> Self {
        if std::mem::needs_drop::<T>() {
            self.trace(Visitor(|object| object.retain()));
        }
        // SAFETY: a value is cloned by copying its bytes and counting its references.
        unsafe { std::ptr::read(self) }
    }
}

impl<T: Value, const N: usize> Default for Array<T, N> {
    fn default() -> Self {
        zero()
    }
}

// SAFETY: each element is visited once.
unsafe impl<T: Value, const N: usize> Trace for Array<T, N> {
    const LINKS: bool = T::LINKS;

    fn trace(&self, visit: Visitor) {
        self.0.iter().for_each(|element| element.trace(visit));
    }
}

// SAFETY: it is its elements, which are values.
unsafe impl<T: Value, const N: usize> Value for Array<T, N> {
    const AGGREGATE: bool = true;
    const MAY_OVERLAP: bool = true;
}

// SAFETY: each element is a `Var`.
unsafe impl<T: Value, const N: usize> Aggregate for Array<T, N> {}

/// A longer array is hashed faster as bytes.
const MAX_ELEMENTWISE_LENGTH: usize = 4;

impl<T: Comparable, const N: usize> Array<T, N> {
    /// The bytes, if they alone decide equality. No variable may be assigned while they are in use.
    #[inline(always)]
    fn get_bytes(&self) -> Option<&[u8]> {
        let start = std::ptr::from_ref(self).cast();
        // SAFETY: the elements have no padding, and both callers only read.
        T::BYTEWISE.map(|_| unsafe { std::slice::from_raw_parts(start, size_of::<Self>()) })
    }
}

impl<T: Comparable, const N: usize> PartialEq for Array<T, N> {
    #[inline]
    #[track_caller]
    fn eq(&self, other: &Self) -> bool {
        if let Some((own, other)) = self.get_bytes().zip(other.get_bytes()) {
            return own == other;
        }
        for index in 0..N {
            if self.0[index].get() != other.0[index].get() {
                return false;
            }
        }
        true
    }
}

impl<T: Comparable, const N: usize> Comparable for Array<T, N> {
    const MAY_HOLD_FLOAT: bool = T::MAY_HOLD_FLOAT;
    const BYTEWISE: Option<Bytewise> = T::BYTEWISE;

    #[inline]
    #[track_caller]
    fn hash(&self, hasher: &mut Hasher) {
        if let Some(bytes) = self.get_bytes().filter(|_| N > MAX_ELEMENTWISE_LENGTH) {
            return std::hash::Hasher::write(hasher, bytes);
        }
        for element in &self.0 {
            element.get().hash(hasher);
        }
    }
}
