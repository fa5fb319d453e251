//! Go's `==` and `<`, as bounds.

use std::hash::Hasher as _;
use std::sync::atomic::AtomicU64;
use std::sync::atomic::Ordering::Relaxed;

use crate::{Complex, Hasher, Ptr, Shared, Str, Value};

/// A value that `==` compares, and so a map's key. Equal values hash alike.
pub trait Comparable: Value + PartialEq {
    /// Zero equals negative zero, so an assignment to a map must replace such a key.
    const MAY_HOLD_FLOAT: bool = false;

    /// Two values are equal exactly if their bytes are.
    #[doc(hidden)]
    const BYTEWISE: Option<Bytewise> = None;

    fn hash(&self, hasher: &mut Hasher);
}

/// Proof that a type has no padding. Only this crate can make one.
#[derive(Clone, Copy)]
pub struct Bytewise(());

/// A value that `<` compares.
pub trait Ordered: Comparable + PartialOrd {
    #[inline(always)]
    fn is_nan(&self) -> bool {
        false
    }

    /// `<`, except that a negative zero comes before a positive one, as `min` and `max` have it.
    #[inline(always)]
    fn precedes(&self, other: &Self) -> bool {
        self < other
    }
}

macro_rules! exact {
    ($($exact:ty)*) => {$(
        impl Comparable for $exact {
            const BYTEWISE: Option<Bytewise> = Some(Bytewise(()));

            #[inline(always)]
            fn hash(&self, hasher: &mut Hasher) {
                std::hash::Hash::hash(self, hasher);
            }
        }

        impl Ordered for $exact {}
    )*};
}

exact!(() bool i8 i16 i32 i64 i128 u8 u16 u32 u64 u128);

macro_rules! floats {
    ($($float:ty)*) => {$(
        impl Comparable for $float {
            const MAY_HOLD_FLOAT: bool = true;

            #[inline]
            fn hash(&self, hasher: &mut Hasher) {
                // Adding zero makes the two zeros one.
                let bits = if self.is_nan() { next_nan() } else { u64::from((self + 0.0).to_bits()) };
                hasher.write_u64(bits);
            }
        }

        impl Ordered for $float {
            #[inline(always)]
            fn is_nan(&self) -> bool {
                <$float>::is_nan(*self)
            }

            #[inline(always)]
            fn precedes(&self, other: &Self) -> bool {
                self < other || self == other && self.is_sign_negative()
            }
        }

        impl Comparable for Complex<$float> {
            const MAY_HOLD_FLOAT: bool = true;

            fn hash(&self, hasher: &mut Hasher) {
                self.re.hash(hasher);
                self.im.hash(hasher);
            }
        }
    )*};
}

floats!(f32 f64);

/// A NaN equals nothing, so each is a new key, and they must not all share one hash.
#[cold]
fn next_nan() -> u64 {
    static COUNT: AtomicU64 = AtomicU64::new(0);
    COUNT.fetch_add(1, Relaxed)
}

impl Ordered for Str {}

impl<T: 'static> Comparable for Ptr<T> {
    #[inline]
    fn hash(&self, hasher: &mut Hasher) {
        hasher.write_usize(self.address());
    }
}

impl<T: 'static> Comparable for Shared<T> {
    #[inline]
    fn hash(&self, hasher: &mut Hasher) {
        hasher.write_usize(self.address());
    }
}
