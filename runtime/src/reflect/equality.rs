//! `==` and hashing of interface values.

use std::hash::Hasher as _;

use super::{Place, Shape, Type};
use crate::{Any, Comparable, Hasher, Str, runtime_error};

#[inline]
#[track_caller]
pub fn equal(a: &Any, b: &Any) -> bool {
    let (Some(ty), Some(other)) = (a.ty(), b.ty()) else { return a.is_nil() && b.is_nil() };
    if ty != other {
        return false;
    }
    if let Some(bits) = identifying_bits(a, ty) {
        return bits == b.address(false).addr();
    }
    if let Some((a, b)) = a.downcast::<Str>().zip(b.downcast()) {
        return a == b;
    }
    match a.downcast::<f64>().zip(b.downcast()) {
        Some((a, b)) => a == b,
        None => compare_by_shape(a, b, ty),
    }
}

#[track_caller]
fn compare_by_shape(a: &Any, b: &Any, ty: &Type) -> bool {
    if !ty.is_comparable() {
        runtime_error(&format!("comparing uncomparable type {}", ty.name()));
    }
    match ty.shape() {
        Shape::Opaque(Some(equal)) => equal(a, b),
        _ => Place::of(a).zip(Place::of(b)).is_some_and(|(a, b)| compare_places(&a, &b)),
    }
}

/// `a` and `b` have one comparable type.
#[track_caller]
fn compare_places(a: &Place, b: &Place) -> bool {
    match a.ty().shape() {
        Shape::Int => a.int() == b.int(),
        Shape::Uint => a.uint() == b.uint(),
        Shape::Float => a.float() == b.float(),
        Shape::Complex => a.complex() == b.complex(),
        Shape::String => a.string() == b.string(),
        Shape::Struct(..) | Shape::Array(..) => {
            for (a, b) in list_parts(a).zip(list_parts(b)) {
                if !compare_places(&a, &b) {
                    return false;
                }
            }
            true
        }
        _ => equal(&a.load(), &b.load()),
    }
}

#[track_caller]
pub fn hash(value: &Any, hasher: &mut Hasher) {
    let Some(ty) = value.ty() else { return };
    if let Some(bits) = identifying_bits(value, ty) {
        return hasher.write_usize(bits);
    }
    if let Some(text) = value.downcast::<Str>() {
        return text.hash(hasher);
    }
    if !ty.is_comparable() {
        runtime_error(&format!("hash of unhashable type {}", ty.name()));
    }
    if let Some(place) = Place::of(value) {
        hash_place(&place, hasher);
    }
}

#[track_caller]
fn hash_place(place: &Place, hasher: &mut Hasher) {
    match place.ty().shape() {
        Shape::Int => place.int().hash(hasher),
        Shape::Uint => place.uint().hash(hasher),
        Shape::Float => place.float().hash(hasher),
        Shape::Complex => place.complex().hash(hasher),
        Shape::String => place.string().hash(hasher),
        Shape::Struct(..) | Shape::Array(..) => {
            for part in list_parts(place) {
                hash_place(&part, hasher);
            }
        }
        Shape::Opaque(_) => {}
        _ => hash(&place.load(), hasher),
    }
}

/// The word that holds the value, for a type whose values are equal exactly when their words are.
#[inline(always)]
fn identifying_bits(value: &Any, ty: &Type) -> Option<usize> {
    use Shape::{Bool, Chan, Int, Pointer, Uint};
    let is_exact = ty.is_inline && matches!(ty.shape(), Bool | Int | Uint | Pointer(_) | Chan);
    // Read as if it were boxed, an inline value yields the word itself.
    is_exact.then(|| value.address(false).addr())
}

/// The elements of an array, or the fields of a struct that are not blank.
fn list_parts(whole: &Place) -> impl Iterator<Item = Place> {
    let (fields, elements) = match whole.ty().shape() {
        Shape::Struct(fields, _) => (fields, 0),
        Shape::Array(length, _) => (&[][..], length),
        _ => (&[][..], 0),
    };
    let named = (0..fields.len()).filter(|&position| fields[position].name != "_");
    let fields = named.map(|position| whole.field(position));
    fields.chain((0..elements).map(|index| whole.element(index)))
}
