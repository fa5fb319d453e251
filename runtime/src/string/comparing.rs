//! Comparing and hashing strings. A short one that was built in spare room is not packed, so each
//! operation has a slower way, which agrees.

use std::cmp::Ordering;
use std::hash::Hasher as _;
use std::mem::ManuallyDrop;

use super::Str;
use super::packed::Packed;
use crate::{Comparable, Hasher, short_bytes};

impl PartialEq for Str {
    #[inline]
    fn eq(&self, other: &Str) -> bool {
        let is_same = (self.start == other.start) & (self.extent == other.extent);
        if self.extent & other.extent >= Packed::TAG {
            return is_same;
        }
        is_same || self.length() == other.length() && have_same_bytes(self.words(), other.words())
    }
}

fn have_same_bytes(a: ManuallyDrop<Str>, b: ManuallyDrop<Str>) -> bool {
    short_bytes::are_equal(&a, &b)
}

impl Comparable for Str {
    #[inline(always)]
    fn hash(&self, hasher: &mut Hasher) {
        match self.packed() {
            Some(Packed(bits)) => hasher.write_u128(bits),
            None => *hasher = hash_elsewhere(self.words(), hasher.clone()),
        }
    }
}

fn hash_elsewhere(text: ManuallyDrop<Str>, mut hasher: Hasher) -> Hasher {
    match text.length() {
        ..=Packed::LONGEST => hasher.write_u128(text.pack().0),
        _ => hasher.write(&text),
    }
    hasher
}

impl Eq for Str {}

impl PartialOrd for Str {
    #[inline]
    fn partial_cmp(&self, other: &Str) -> Option<Ordering> {
        Some(self.cmp(other))
    }
}

impl Ord for Str {
    #[inline]
    fn cmp(&self, other: &Str) -> Ordering {
        match (self.packed(), other.packed()) {
            (Some(own), Some(other)) => own.rank().cmp(&other.rank()),
            _ => compare_bytes(self.words(), other.words()),
        }
    }
}

fn compare_bytes(a: ManuallyDrop<Str>, b: ManuallyDrop<Str>) -> Ordering {
    a.as_bytes().cmp(b.as_bytes())
}
