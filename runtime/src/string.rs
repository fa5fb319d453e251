//! Go's strings: immutable bytes that need not be UTF-8.

mod comparing;
mod packed;
mod parts;
mod text;

use std::borrow::Cow;
use std::cell::Cell;
use std::fmt;
use std::mem::ManuallyDrop;
use std::ops::Deref;

use self::packed::Packed;
use crate::heap::{Kind, Object};
use crate::{Slice, Trace, Value, Visitor, fatal, fault, short_bytes, utf8};

/// `string`. It derefs to `[u8]`, and holds under 4 GiB. Up to 15 bytes are usually held in place;
/// cloning or slicing more copies none of them.
#[repr(C)]
pub struct Str {
    start: *const u8,
    /// The length, and above it how far `start` is into its object: zero for a literal. With the
    /// tag of a [`Packed`], the two words are that instead.
    extent: u64,
}

/// Opens the payload of a string's object. Bytes before `used` never change; a string that ends
/// there may claim those that follow, which makes repeated `+=` linear.
#[repr(C)]
struct Buffer {
    used: Cell<u32>,
    size: u32,
}

const PREFIX: usize = size_of::<Buffer>();
const LONGEST: usize = u32::MAX as usize - PREFIX;

/// An offset that would pass for the tag.
const TOO_FAR: usize = (Packed::TAG >> 32) as usize;

/// A string literal, which costs nothing.
#[inline(always)]
pub const fn lit(text: &'static str) -> Str {
    Str::literal(text.as_bytes())
}

impl Str {
    pub const EMPTY: Str = lit("");

    #[inline]
    pub const fn literal(bytes: &'static [u8]) -> Str {
        if bytes.len() <= Packed::LONGEST {
            return Str::in_place(Packed::of(bytes));
        }
        assert!(bytes.len() <= LONGEST);
        Str { start: bytes.as_ptr(), extent: bytes.len() as u64 }
    }

    /// # Safety
    ///
    /// `bytes` is neither changed nor freed while the result or a clone of it exists.
    #[inline]
    pub(crate) unsafe fn borrow_bytes(bytes: &[u8]) -> Str {
        // SAFETY: the caller's promise is the same.
        Str::literal(unsafe { &*std::ptr::from_ref(bytes) })
    }

    #[inline(always)]
    const fn in_place(Packed(bits): Packed) -> Str {
        Str { start: std::ptr::without_provenance(bits as usize), extent: (bits >> 64) as u64 }
    }

    /// A copy of the bytes.
    #[inline]
    pub fn new(bytes: &[u8]) -> Str {
        match bytes.len() {
            ..=Packed::LONGEST => Str::in_place(Packed::of(bytes)),
            _ => Str::copy_of_long(bytes),
        }
    }

    #[inline(never)]
    fn copy_of_long(bytes: &[u8]) -> Str {
        Str::joined(&[bytes])
    }

    /// `a + b + …`
    pub fn concat(parts: &[&[u8]]) -> Str {
        // With a known count, each part gets branches of its own, which are better predicted.
        match *parts {
            [a, b] => Str::joined(&[a, b]),
            [a, b, c] => Str::joined(&[a, b, c]),
            _ => Str::joined(parts),
        }
    }

    #[inline(always)]
    fn joined(parts: &[&[u8]]) -> Str {
        let length = parts.iter().fold(0, |sum: usize, part| sum.saturating_add(part.len()));
        if length <= Packed::LONGEST {
            let mut packed = Packed::of(&[]);
            for part in parts {
                packed = packed.followed_by(Packed::of(part));
            }
            return Str::in_place(packed);
        }
        let mut joined = Str::with_capacity(length);
        // SAFETY: the string has this many spare bytes, which the parts then fill.
        let mut spare =
            unsafe { std::slice::from_raw_parts_mut(joined.start.cast_mut().cast(), length) };
        for part in parts {
            let filled;
            (filled, spare) = spare.split_at_mut(part.len());
            short_bytes::copy(filled, part);
        }
        joined.claim(length);
        joined
    }

    /// Makes spare bytes, which have been written, part of the string.
    #[inline(always)]
    fn claim(&mut self, bytes: usize) {
        self.buffer().inspect(|buffer| buffer.used.update(|used| used + bytes as u32));
        self.extent += bytes as u64;
    }

    /// An empty string, to which pushing this many bytes allocates no more.
    #[inline]
    pub fn with_room(bytes: usize) -> Str {
        if bytes <= Packed::LONGEST { Str::EMPTY } else { Str::with_capacity(bytes) }
    }

    /// An empty string with this many [spare](Str::spare) bytes.
    #[inline]
    pub fn with_capacity(capacity: usize) -> Str {
        if capacity > LONGEST {
            fatal("a string cannot be longer than 4 GiB");
        }
        let size = PREFIX + capacity;
        let payload = Object::allocate(Kind::of::<u8>(), size).payload();
        let buffer = Buffer { used: Cell::new(PREFIX as u32), size: size as u32 };
        // SAFETY: the payload is aligned, and starts with room for this.
        unsafe { payload.cast::<Buffer>().write(buffer) };
        Str { start: payload.wrapping_add(PREFIX), extent: (PREFIX as u64) << 32 }
    }

    /// `string += bytes`, in amortised constant time for each byte.
    pub fn push(&mut self, bytes: &[u8]) {
        if self.spare() < bytes.len() {
            if self.length() + bytes.len() <= Packed::LONGEST {
                return *self = Str::in_place(self.pack().followed_by(Packed::of(bytes)));
            }
            self.move_to_larger(bytes.len());
        }
        self.try_push(bytes);
    }

    /// `push`, if the bytes fit in place.
    #[inline(always)]
    fn try_push(&mut self, bytes: &[u8]) -> bool {
        let fits = self.spare() >= bytes.len();
        if fits && !bytes.is_empty() {
            // SAFETY: the spare bytes after the string belong to no other.
            let spare = unsafe {
                let end = self.start.cast_mut().add(self.length());
                std::slice::from_raw_parts_mut(end.cast(), bytes.len())
            };
            short_bytes::copy(spare, bytes);
            self.claim(bytes.len());
        }
        fits
    }

    pub fn push_rune(&mut self, rune: i32) {
        self.push(utf8::to_char(rune).encode_utf8(&mut [0; 4]).as_bytes());
    }

    /// How many bytes `push` can add in place.
    #[inline]
    pub fn spare(&self) -> usize {
        match self.buffer() {
            Some(buffer) if buffer.used.get() as usize == self.offset() + self.length() => {
                (buffer.size - buffer.used.get()) as usize
            }
            _ => 0,
        }
    }

    #[inline(never)]
    fn move_to_larger(&mut self, extra: usize) {
        let needed = self.length() + extra;
        let mut larger = Str::with_capacity(needed.max((needed + needed / 2 + 8).min(LONGEST)));
        larger.push(self);
        *self = larger;
    }

    #[inline(always)]
    fn packed(&self) -> Option<Packed> {
        match self.extent >= Packed::TAG {
            true => Some(Packed((self.extent as u128) << 64 | self.start.addr() as u128)),
            false => None,
        }
    }

    /// An uncounted copy, for a call that would otherwise keep the string out of registers.
    #[inline(always)]
    pub(crate) fn words(&self) -> ManuallyDrop<Str> {
        ManuallyDrop::new(Str { start: self.start, extent: self.extent })
    }

    /// It is short enough, wherever its bytes are.
    #[inline(always)]
    fn pack(&self) -> Packed {
        self.packed().unwrap_or_else(|| Packed::of(self))
    }

    #[inline]
    fn length(&self) -> usize {
        self.as_bytes().len()
    }

    /// Of a packed string it is at least [`TOO_FAR`], and means nothing more.
    #[inline(always)]
    fn offset(&self) -> usize {
        (self.extent >> 32) as usize
    }

    #[inline(always)]
    fn object(&self) -> Option<Object> {
        let payload = self.start.cast_mut().wrapping_sub(self.offset());
        let has_object = (self.offset() as u32).wrapping_sub(1) < TOO_FAR as u32 - 1;
        // SAFETY: a string with an offset keeps alive the object that starts that far back.
        has_object.then(|| unsafe { Object::from_payload(payload) })
    }

    #[inline(always)]
    fn buffer(&self) -> Option<&Buffer> {
        // SAFETY: `with_capacity` wrote one at the start of the payload.
        self.object().map(|object| unsafe { &*object.payload().cast() })
    }

    /// Whether `start` leads to the bytes: it is neither packed nor the zero value, where that is null.
    #[inline(always)]
    fn is_elsewhere(&self) -> bool {
        self.extent.wrapping_sub(1) < Packed::TAG - 1
    }

    #[inline]
    pub fn as_bytes(&self) -> &[u8] {
        let (start, length) = match self.is_elsewhere() {
            true => (self.start, self.extent as u32 as usize),
            false => {
                (std::ptr::from_ref(self).cast(), (self.extent >> 56) as usize & Packed::LONGEST)
            }
        };
        // SAFETY: the bytes are in `self`, or else live as long as it does and never change.
        unsafe { std::slice::from_raw_parts(start, length) }
    }

    /// `as_bytes` behind a branch, which the optimiser can share among the uses in a loop.
    #[inline]
    fn bytes_for_loop(&self) -> &[u8] {
        if !self.is_elsewhere() {
            // It is not rare, but otherwise the branch would become a selection.
            std::hint::cold_path();
            return self.as_bytes();
        }
        self.as_bytes()
    }

    /// `len(string)`; `len()` is the `usize` of `[u8]`.
    #[inline]
    pub fn size(&self) -> i64 {
        self.bytes_for_loop().len() as i64
    }

    /// `string[index]`
    #[inline]
    #[track_caller]
    pub fn byte(&self, index: i64) -> u8 {
        let bytes = self.bytes_for_loop();
        bytes[fault::check_index(index, bytes.len())]
    }

    /// `for index, rune := range string`
    #[inline]
    pub fn runes(&self) -> utf8::Runes<'_> {
        utf8::Runes::new(self)
    }

    /// `string(rune)`
    pub fn from_rune(rune: i64) -> Str {
        let rune = utf8::to_char(i32::try_from(rune).unwrap_or(-1));
        Str::new(rune.encode_utf8(&mut [0; 4]).as_bytes())
    }

    /// `string(bytes)`
    #[inline]
    pub fn from_bytes(bytes: &Slice<u8>) -> Str {
        Str::new(bytes.lend())
    }

    /// `string(runes)`
    pub fn from_runes(runes: &Slice<i32>) -> Str {
        let size = runes.iter().map(|rune| utf8::to_char(rune).len_utf8()).sum();
        let mut text = Str::with_room(size);
        runes.iter().for_each(|rune| text.push_rune(rune));
        text
    }

    /// `[]byte(string)`
    #[inline]
    pub fn to_bytes(&self) -> Slice<u8> {
        Slice::from_bytes(self)
    }

    /// `[]rune(string)`
    pub fn to_runes(&self) -> Slice<i32> {
        let mut runes = Slice::with_capacity(0, self.runes().count() as i64);
        self.runes().for_each(|(_, rune)| runes.push(rune));
        runes
    }

    /// With U+FFFD for what is not UTF-8.
    pub fn to_text(&self) -> Cow<'_, str> {
        String::from_utf8_lossy(self)
    }
}

impl Deref for Str {
    type Target = [u8];

    #[inline]
    fn deref(&self) -> &[u8] {
        self.as_bytes()
    }
}

impl Clone for Str {
    #[inline(always)]
    fn clone(&self) -> Str {
        let copy = self.words();
        if let Some(object) = copy.object() {
            object.retain();
        }
        ManuallyDrop::into_inner(copy)
    }
}

impl Drop for Str {
    #[inline(always)]
    fn drop(&mut self) {
        if let Some(object) = self.object() {
            // SAFETY: this reference ends here.
            unsafe { object.release() }
        }
    }
}

// SAFETY: it owns the one reference that it visits.
unsafe impl Trace for Str {
    const LINKS: bool = false;

    #[inline]
    fn trace(&self, visit: Visitor) {
        visit.visit(self.object());
    }
}

// SAFETY: zero bytes are the empty string, and a clone counts the object.
unsafe impl Value for Str {}

impl Default for Str {
    #[inline]
    fn default() -> Str {
        Str::EMPTY
    }
}

impl From<&str> for Str {
    fn from(text: &str) -> Str {
        Str::new(text.as_bytes())
    }
}

impl From<String> for Str {
    fn from(text: String) -> Str {
        Str::new(text.as_bytes())
    }
}

impl fmt::Display for Str {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.to_text().fmt(formatter)
    }
}

impl fmt::Debug for Str {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.to_text().fmt(formatter)
    }
}

impl crate::Var<Str> {
    /// `push`, if the bytes fit in place.
    #[inline(always)]
    pub fn try_push(&self, bytes: &[u8]) -> bool {
        // SAFETY: no reference into a `Var` is in use, and this runs no other code.
        unsafe { &mut *self.as_ptr() }.try_push(bytes)
    }

    /// `string += bytes`, of a field or an element.
    #[inline]
    pub fn push(&self, bytes: &[u8]) {
        let mut text = self.take();
        text.push(bytes);
        self.set(text);
    }
}
