//! Types and places as the program's own values, which a `record!` can hold.

use super::{Place, Type};
use crate::heap::Reference;
use crate::value::value_wrapper;
use crate::{Comparable, Hasher, Trace, Value, Visitor};

// SAFETY: it holds no counted reference.
unsafe impl Trace for Option<&'static Type> {
    const LINKS: bool = false;

    fn trace(&self, _: Visitor) {}
}

// SAFETY: zero bytes are `None`, and it is `Copy`.
unsafe impl Value for Option<&'static Type> {}

/// An `Option<Place>` that is a [`Value`]. Two are equal if they are one variable with one type.
#[derive(Clone, PartialEq)]
pub struct NilablePlace {
    reference: Reference,
    ty: Option<&'static Type>,
}

value_wrapper!([] NilablePlace, reference, links: true);

impl NilablePlace {
    #[inline]
    pub fn ty(&self) -> Option<&'static Type> {
        self.ty
    }

    #[inline]
    pub fn get(self) -> Option<Place> {
        Some(Place { ty: self.ty?, reference: self.reference })
    }
}

impl From<Place> for NilablePlace {
    #[inline]
    fn from(place: Place) -> NilablePlace {
        NilablePlace { reference: place.reference, ty: Some(place.ty) }
    }
}

impl Comparable for NilablePlace {
    fn hash(&self, hasher: &mut Hasher) {
        std::hash::Hasher::write_usize(hasher, self.reference.address().addr());
    }
}
