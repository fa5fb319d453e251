//! Slicing a string. A short part is copied, and a long one shares its object.

use std::marker::PhantomData;
use std::mem::ManuallyDrop;
use std::ops::Deref;

use super::packed::Packed;
use super::{Str, TOO_FAR};
use crate::{Var, fault, short_bytes};

impl Str {
    /// `string[low:high]`
    #[inline]
    #[track_caller]
    pub fn slice(&self, low: i64, high: i64) -> Str {
        let (low, high) = fault::check_range(low, high, self.length(), "length");
        self.part(low, high - low)
    }

    /// `string[low:high] == other`
    #[inline]
    #[track_caller]
    pub fn part_equals(&self, low: i64, high: i64, other: &Str) -> bool {
        let bytes = self.bytes_for_loop();
        let (low, high) = fault::check_range(low, high, bytes.len(), "length");
        short_bytes::are_equal(other, &bytes[low..high])
    }

    /// [`Str::slice`] without counting, since `self` keeps the bytes alive.
    #[doc(hidden)]
    #[inline]
    #[track_caller]
    pub fn peek_slice(&self, low: i64, high: i64) -> Substring<'_> {
        let (low, high) = fault::check_range(low, high, self.length(), "length");
        self.peek_part(low, high - low)
    }

    /// [`Str::tail`] without counting.
    #[doc(hidden)]
    #[inline]
    #[track_caller]
    pub fn peek_from(&self, low: i64) -> Substring<'_> {
        self.peek_slice(low, self.length() as i64)
    }

    /// It is within bounds.
    #[inline]
    fn part(&self, low: usize, length: usize) -> Str {
        match length {
            ..=Packed::LONGEST => Str::in_place(self.pack_part(low, length)),
            _ => self.peek_part(low, length).clone(),
        }
    }

    #[inline(always)]
    fn peek_part(&self, low: usize, length: usize) -> Substring<'_> {
        let offset = if self.offset() == 0 { 0 } else { self.offset() + low };
        let (text, is_copy) = match length {
            ..=Packed::LONGEST => (Str::in_place(self.pack_part(low, length)), false),
            _ if offset >= TOO_FAR => (copy_part(self.words(), low, length), true),
            _ => {
                let extent = (offset as u64) << 32 | length as u64;
                (Str { start: self.start.wrapping_add(low), extent }, false)
            }
        };
        Substring { part: Part { text: ManuallyDrop::new(text), is_copy }, whole: PhantomData }
    }

    #[inline(always)]
    fn pack_part(&self, low: usize, length: usize) -> Packed {
        if let Some(Packed(bytes)) = self.packed() {
            return Packed::first(bytes >> (8 * (low & Packed::LONGEST)), length);
        }
        // Reading on past its end spares a branch on its length.
        match self[low..].first_chunk() {
            Some(&bytes) => Packed::first(u128::from_le_bytes(bytes), length),
            None => pack_last_part(self.words(), low, length),
        }
    }

    /// `string = string[low:]`, which counts nothing while it stays long.
    #[inline]
    #[track_caller]
    pub fn skip(&mut self, low: i64) {
        let (length, step) = (u64::from(self.extent as u32), low as u64);
        let stays_long = step < length.saturating_sub(Packed::LONGEST as u64);
        // A packed string is too far as it is.
        if stays_long && self.offset() != 0 && self.offset() + (step as usize) < TOO_FAR {
            self.start = self.start.wrapping_add(step as usize);
            self.extent = self.extent + (step << 32) - step;
        } else {
            *self = tail_apart(self.words(), low);
        }
    }

    /// `string[low:]`
    #[inline]
    #[track_caller]
    pub fn tail(&self, low: i64) -> Str {
        self.slice(low, self.size())
    }

    /// The string for `part`, which was borrowed from this one. A long one is not copied.
    #[inline]
    pub fn substring(&self, part: &[u8]) -> Str {
        // The part may be from a clone, which has bytes of its own if it is packed.
        if part.is_empty() || self.packed().is_some() {
            return Str::new(part);
        }
        let low = part.as_ptr().addr().wrapping_sub(self.start.addr()) as i64;
        self.slice(low, low.wrapping_add(part.len() as i64))
    }
}

#[track_caller]
#[inline(never)]
fn tail_apart(text: ManuallyDrop<Str>, low: i64) -> Str {
    text.tail(low)
}

#[cold]
fn copy_part(text: ManuallyDrop<Str>, low: usize, length: usize) -> Str {
    Str::new(&text[low..][..length])
}

#[inline(never)]
fn pack_last_part(text: ManuallyDrop<Str>, low: usize, length: usize) -> Packed {
    Packed::of(&text[low..][..length])
}

/// A part of a string that has no reference count of its own.
pub struct Substring<'a> {
    /// The destructor is on a type without a lifetime, so the borrow ends with the last use.
    part: Part,
    whole: PhantomData<&'a Str>,
}

struct Part {
    text: ManuallyDrop<Str>,
    /// Whether `text` owns a copy of the bytes, because they are too far into their object.
    is_copy: bool,
}

impl Deref for Substring<'_> {
    type Target = Str;

    #[inline(always)]
    fn deref(&self) -> &Str {
        &self.part.text
    }
}

impl Drop for Part {
    #[inline(always)]
    fn drop(&mut self) {
        if self.is_copy {
            drop_copy(self.text.words());
        }
    }
}

#[cold]
extern "C" fn drop_copy(text: ManuallyDrop<Str>) {
    drop(ManuallyDrop::into_inner(text));
}

impl Var<Str> {
    #[inline]
    #[track_caller]
    pub fn skip(&self, low: i64) {
        // SAFETY: no reference into a `Var` is in use, and this runs none of the program's code.
        unsafe { &mut *self.as_ptr() }.skip(low);
    }
}
