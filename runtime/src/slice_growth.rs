//! Allocating and growing slices, once for all element types.

use crate::heap::{Kind, Object, Owner};
use crate::{Visitor, runtime_error, short_bytes};

#[repr(C)]
pub(crate) struct RawSlice {
    /// None for the nil slice, an empty one, or one of a global array.
    pub owner: Owner,
    pub start: *mut u8,
    pub length: usize,
    pub capacity: usize,
}

/// Go's limit on one allocation.
pub(crate) const MOST_BYTES: usize = 1 << 48;

impl RawSlice {
    pub const NIL: RawSlice =
        RawSlice { owner: Owner::NONE, start: std::ptr::null_mut(), length: 0, capacity: 0 };

    #[inline]
    #[track_caller]
    pub fn make(kind: &'static Kind, length: i64, capacity: i64) -> RawSlice {
        let most = MOST_BYTES / kind.size.max(1);
        if length as usize > most {
            runtime_error("makeslice: len out of range");
        }
        if capacity < length || capacity as usize > most {
            runtime_error("makeslice: cap out of range");
        }
        let (owner, start) = allocate(kind, capacity as usize);
        // Built here, so that the optimiser sees the length.
        RawSlice { owner, start, length: length as usize, capacity: capacity as usize }
    }

    /// # Safety
    ///
    /// `length` elements of this kind lie at `source`, and the caller gives them up.
    #[inline]
    pub unsafe fn moved(kind: &'static Kind, source: *const u8, length: usize) -> RawSlice {
        let (owner, start) = match length {
            0 => allocate(kind, 0),
            _ => adopt(Object::allocate(kind, length)),
        };
        // SAFETY: the new elements are uninitialised, and are filled before anything is allocated.
        unsafe { start.copy_from_nonoverlapping(source, length * kind.size) };
        RawSlice { owner, start, length, capacity: length }
    }

    /// The same elements, with room for `extra` more. `kind` is theirs.
    #[inline(never)]
    pub fn grow(self, kind: &'static Kind, extra: usize) -> RawSlice {
        let length = self.length;
        let capacity = grown_capacity(kind, self.capacity, length.saturating_add(extra));
        let unique = self.owner.object().filter(|object| object.is_unique());
        // The spare elements of a whole buffer would have to be cleared.
        let whole = unique.filter(|object| object.is_filled_by(self.start, length));
        // SAFETY: this slice is the only way to the object, and is replaced.
        if let Some(object) = whole.and_then(|object| unsafe { object.extend(kind, capacity) }) {
            std::mem::forget(self);
            let (owner, start) = adopt(object);
            return RawSlice { owner, start, length, capacity };
        }
        let (owner, start) = adopt(Object::allocate_zeroed(kind, capacity));
        let size = length * kind.size;
        // SAFETY: the new elements are zero. The old ones are cloned, or moved out if nothing else
        // can see them.
        unsafe {
            if size > 0 {
                start.copy_from_nonoverlapping(self.start, size);
            }
            match kind.contents {
                _ if let Some(object) = whole.filter(|object| object.has_kind(kind)) => {
                    std::mem::forget(self);
                    object.free_moved();
                }
                Some(_) if unique.is_some() => self.start.write_bytes(0, size),
                Some(contents) => (0..length).for_each(|index| {
                    (contents.trace)(start.add(index * kind.size), Visitor(Object::retain));
                }),
                None => {}
            }
        }
        RawSlice { owner, start, length, capacity }
    }
}

#[inline(never)]
fn allocate(kind: &'static Kind, capacity: usize) -> (Owner, *mut u8) {
    if capacity == 0 {
        return (Owner::NONE, std::ptr::dangling_mut::<u128>().cast());
    }
    adopt(Object::allocate_zeroed(kind, capacity))
}

/// A new object that holds a copy of `bytes`.
#[inline(never)]
pub(crate) fn allocate_bytes(bytes: &[u8]) -> (Owner, *mut u8) {
    if bytes.is_empty() {
        return allocate(Kind::of::<u8>(), 0);
    }
    let (owner, start) = adopt(Object::allocate(Kind::of::<u8>(), bytes.len()));
    // SAFETY: the payload has just been allocated with this size.
    short_bytes::copy(unsafe { std::slice::from_raw_parts_mut(start.cast(), bytes.len()) }, bytes);
    (owner, start)
}

#[inline(always)]
fn adopt(object: Object) -> (Owner, *mut u8) {
    (Owner::adopt(object), object.payload())
}

/// The capacity that Go's `append` chooses, which programs can observe.
fn grown_capacity(kind: &Kind, old: usize, needed: usize) -> usize {
    if needed.saturating_mul(kind.size.max(1)) > MOST_BYTES {
        runtime_error("growslice: len out of range");
    }
    if kind.size == 0 {
        return needed;
    }
    let mut capacity = old;
    if needed > 2 * old {
        capacity = needed;
    } else if old < 256 {
        capacity *= 2;
    }
    while capacity < needed {
        capacity += capacity / 4 + 192;
    }
    let size = block_size(capacity * kind.size, kind.contents.is_some());
    // Most often the block is an exact fit, which spares a division.
    if size == capacity * kind.size { capacity } else { size / kind.size }
}

/// The usable size of the block that Go's allocator gives for `bytes`.
pub(crate) fn block_size(bytes: usize, has_pointers: bool) -> usize {
    const CLASSES: [u16; 67] = [
        8, 16, 24, 32, 48, 64, 80, 96, 112, 128, 144, 160, 176, 192, 208, 224, 240, 256, 288, 320,
        352, 384, 416, 448, 480, 512, 576, 640, 704, 768, 896, 1024, 1152, 1280, 1408, 1536, 1792,
        2048, 2304, 2688, 3072, 3200, 3456, 4096, 4864, 5376, 6144, 6528, 6784, 6912, 8192, 9472,
        9728, 10240, 10880, 12288, 13568, 14336, 16384, 18432, 19072, 20480, 21760, 24576, 27264,
        28672, 32768,
    ];
    /// For each multiple of 8 up to 1,024, the class that holds it.
    const SMALL: [u16; 129] = {
        let (mut sizes, mut eighths, mut class) = ([0; 129], 0, 0);
        while eighths < sizes.len() {
            class += (CLASSES[class] < eighths as u16 * 8) as usize;
            sizes[eighths] = CLASSES[class];
            eighths += 1;
        }
        sizes
    };
    if bytes > 32768 - 8 {
        return bytes.next_multiple_of(8192);
    }
    let header = if has_pointers && bytes > 512 { 8 } else { 0 };
    let search = || &CLASSES[CLASSES.partition_point(|&class| usize::from(class) < bytes + header)];
    usize::from(*SMALL.get((bytes + header).div_ceil(8)).unwrap_or_else(search)) - header
}
