//! What it takes to be one of a program's values.

use crate::Visitor;

/// Something that the cycle collector can look into.
///
/// # Safety
///
/// `trace` visits only counted references that `self` owns, each at most once, visits the same
/// ones until `self` is changed, and does nothing else.
pub unsafe trait Trace: 'static {
    /// Whether it can refer to an object that refers to others, and so lie on a cycle.
    const LINKS: bool;

    fn trace(&self, visit: Visitor);
}

/// The representation of a Go type. Declare one with [`record!`](crate::record).
///
/// # Safety
///
/// All-zero bytes are a valid value. Cloning copies the bytes and counts once more each
/// reference that `trace` visits; dropping gives up those and does nothing else. If it is one
/// word, needs dropping and is not an aggregate, that word is a reference to an object.
pub unsafe trait Value: Trace + Clone {
    /// Whether it is a struct or an array, whose parts are cells of their own.
    const AGGREGATE: bool = false;

    /// Whether two variables of this type can overlap in part, as arrays converted from slices do.
    const MAY_OVERLAP: bool = false;
}

/// Go's zero value.
#[inline(always)]
pub const fn zero<T: Value>() -> T {
    // SAFETY: `Value` promises that zero bytes are valid.
    unsafe { std::mem::zeroed() }
}

/// Rust data that the collector does not look into: whatever it refers to stays alive.
pub struct Untraced<T>(pub T);

// SAFETY: visiting nothing is always allowed.
unsafe impl<T: 'static> Trace for Untraced<T> {
    const LINKS: bool = false;

    fn trace(&self, _: Visitor) {}
}

macro_rules! scalars {
    ($($scalar:ty),*) => {$(
        // SAFETY: a scalar holds no references.
        unsafe impl $crate::Trace for $scalar {
            const LINKS: bool = false;

            #[inline]
            fn trace(&self, _: $crate::Visitor) {}
        }

        // SAFETY: zero is a valid scalar, and scalars are `Copy`.
        unsafe impl $crate::Value for $scalar {}
    )*};
}

scalars!((), bool, i8, i16, i32, i64, i128, u8, u16, u32, u64, u128, f32, f64);
scalars!(crate::Complex<f32>, crate::Complex<f64>);

/// Makes a value of a struct whose other fields, if any, are plain data that may be zero.
macro_rules! value_wrapper {
    ([$($generics:tt)*] $wrapper:ty, $field:tt, links: $links:expr) => {
        // SAFETY: the field is all that it owns.
        unsafe impl<$($generics)*> $crate::Trace for $wrapper {
            const LINKS: bool = $links;

            #[inline]
            fn trace(&self, visit: $crate::Visitor) {
                $crate::Trace::trace(&self.$field, visit);
            }
        }

        // SAFETY: beyond copying bytes, its clone and its drop are the field's.
        unsafe impl<$($generics)*> $crate::Value for $wrapper {}

        impl<$($generics)*> Default for $wrapper {
            #[inline]
            fn default() -> Self {
                $crate::zero()
            }
        }
    };
}
pub(crate) use value_wrapper;

/// Tuples hold what a closure captures.
macro_rules! tuples {
    () => {};
    ($first:ident $($rest:ident)*) => {
        // SAFETY: each element is visited once.
        unsafe impl<$first: Trace, $($rest: Trace),*> Trace for ($first, $($rest,)*) {
            const LINKS: bool = $first::LINKS $(|| $rest::LINKS)*;

            #[allow(non_snake_case)]
            fn trace(&self, visit: Visitor) {
                let ($first, $($rest,)*) = self;
                $first.trace(visit);
                $($rest.trace(visit);)*
            }
        }
        tuples!($($rest)*);
    };
}

tuples!(A B C D E F G H);

// SAFETY: the contents are visited as they are, or not at all while someone is changing them;
// no borrow begins or ends during a collection.
unsafe impl<T: Trace> Trace for std::cell::RefCell<T> {
    const LINKS: bool = T::LINKS;

    fn trace(&self, visit: Visitor) {
        if let Ok(contents) = self.try_borrow() {
            contents.trace(visit);
        }
    }
}
