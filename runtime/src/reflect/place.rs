//! Reading and writing a variable whose type is known only at run time.

use std::any::TypeId;

use super::{Shape, Type};
use crate::heap::{Object, Reference};
use crate::slice_growth::RawSlice;
use crate::{Any, Complex, FieldLayout, Str, Value, Var};

/// A variable and its type. It keeps the variable alive.
///
/// Asking a place for what its shape does not have is the caller's bug, and panics.
#[derive(Clone)]
pub struct Place {
    pub(super) reference: Reference,
    pub(super) ty: &'static Type,
}

impl Place {
    /// A new variable that holds the zero value.
    pub fn new(ty: &'static Type) -> Place {
        Place { reference: Reference::adopt(Object::allocate_zeroed(ty.kind, 1)), ty }
    }

    /// A new variable that holds a copy of what is in the interface, unless that is nil.
    pub fn of(value: &Any) -> Option<Place> {
        let ty = value.ty()?;
        // SAFETY: the interface holds a value of its type.
        Some(unsafe { Place::copy_from(value.address(ty.is_inline), ty) })
    }

    /// # Safety
    ///
    /// A value of the type `ty` lies at `address`.
    pub(super) unsafe fn copy_from(address: *const u8, ty: &'static Type) -> Place {
        // SAFETY: the caller's promise is the same.
        Place { reference: unsafe { ty.kind.clone_to_heap(address) }, ty }
    }

    #[inline]
    pub fn ty(&self) -> &'static Type {
        self.ty
    }

    #[inline]
    pub(crate) fn address(&self) -> *mut u8 {
        self.reference.address()
    }

    /// The variable, if `T` represents its type.
    #[inline]
    pub fn cell<T: Value>(&self) -> Option<&Var<T>> {
        // SAFETY: the representation is checked.
        (self.ty.rust == TypeId::of::<T>()).then(|| unsafe { self.cell_unchecked() })
    }

    /// # Safety
    ///
    /// `T` has the layout of the type's representation, and only valid values of that are stored.
    #[inline(always)]
    pub(super) unsafe fn cell_unchecked<T>(&self) -> &Var<T> {
        // SAFETY: the variable lives as long as `self`.
        unsafe { &*self.address().cast() }
    }

    /// The variable's address, as a number.
    #[inline]
    pub fn location(&self) -> usize {
        self.address().addr()
    }

    /// The value, if `T` represents its type.
    #[inline]
    pub fn get<T: Value>(&self) -> Option<T> {
        self.cell().map(Var::get)
    }

    /// Assigns `value`, whose type must represent the variable's.
    pub fn set<T: Value>(&self, value: T) {
        self.cell::<T>().unwrap_or_else(|| self.lacks(std::any::type_name::<T>())).set(value);
    }

    /// A new variable that points to this one.
    pub fn address_of(&self) -> Place {
        let pointer = Place::new(self.ty.derive_pointer());
        pointer.point_to(self);
        pointer
    }

    /// The value in an interface; an interface's own contents if the variable is one.
    pub fn load(&self) -> Any {
        self.get::<Any>().unwrap_or_else(|| Any::copy_of(self))
    }

    /// Assigns the value of a variable with the same representation.
    pub fn assign(&self, source: &Place) {
        let (ty, source_type) = (self.ty, source.ty);
        assert!(ty.shares_representation(source_type), "{} is not {}", source_type.name, ty.name);
        // SAFETY: both hold this representation. The old value drops with the copy's object.
        unsafe {
            let copy = self.ty.kind.clone_to_heap(source.address());
            std::ptr::swap_nonoverlapping(self.address(), copy.address(), self.ty.size());
        }
    }

    /// The address of the variable in an interface, if the pointer type has methods.
    pub fn pointer(&self) -> Option<Any> {
        let pointer = Place::new(self.ty.pointer?);
        pointer.point_to(self);
        Some(pointer.load())
    }

    /// # Safety
    ///
    /// A variable of type `ty` lies at `address`, in `object` or in a static.
    #[inline]
    pub(crate) unsafe fn at(object: Option<Object>, address: *mut u8, ty: &'static Type) -> Place {
        // SAFETY: the caller's promise is the same.
        Place { reference: unsafe { Reference::within(object, address) }, ty }
    }

    #[cold]
    pub(super) fn lacks(&self, what: &str) -> ! {
        panic!("a value of type {} has no {what}", self.ty.name)
    }
}

macro_rules! numbers {
    ($read:ident $write:ident $widest:ty: $($rust:ty)*) => {
        #[inline]
        pub fn $read(&self) -> $widest {
            None$(.or_else(|| self.get::<$rust>().map(<$widest>::from)))*
                .unwrap_or_else(|| self.lacks(stringify!($read)))
        }

        /// Wraps or rounds a value that does not fit.
        pub fn $write(&self, value: $widest) {
            None$(.or_else(|| self.cell::<$rust>().map(|cell| cell.set(value as $rust))))*
                .unwrap_or_else(|| self.lacks(stringify!($read)))
        }
    };
}

/// Numbers of any width.
impl Place {
    numbers!(int set_int i128: i64 i32 i8 i16 i128);
    numbers!(uint set_uint u128: u8 u64 u32 u16 u128);
    numbers!(float set_float f64: f64 f32);

    /// The value of a string variable.
    #[inline]
    pub fn string(&self) -> Str {
        self.get().unwrap_or_else(|| self.lacks("text"))
    }

    pub fn set_string(&self, text: &str) {
        self.cell::<Str>().unwrap_or_else(|| self.lacks("text")).set(Str::from(text));
    }

    pub fn complex(&self) -> Complex<f64> {
        let narrow = || self.get::<Complex<f32>>().map(Complex::to_f64);
        self.get().or_else(narrow).unwrap_or_else(|| self.lacks("complex"))
    }

    pub fn set_complex(&self, value: Complex<f64>) {
        match self.cell::<Complex<f64>>() {
            Some(cell) => cell.set(value),
            None => self.set(value.to_f32()),
        }
    }
}

/// Structs, pointers, arrays and slices.
impl Place {
    /// The field at `position` in [`Type::fields`].
    pub fn field(&self, position: usize) -> Place {
        let (ty, layout) = self.ty.locate_field(position).unwrap_or_else(|| self.lacks("fields"));
        self.locate_part(layout, ty)
    }

    /// `layout` is that of one of this struct's fields.
    #[inline]
    pub(super) fn locate_part(&self, layout: &FieldLayout, ty: &'static Type) -> Place {
        assert!(ty.rust == layout.rust, "a field of {} is misdescribed", self.ty.name);
        // SAFETY: the layout puts a variable with this representation at this offset.
        unsafe { Place::at(self.reference.object(), self.address().add(layout.offset), ty) }
    }

    /// What a pointer, map, function, channel or slice points to, as a number: zero for nil.
    pub fn target_address(&self) -> usize {
        match self.ty.shape {
            Shape::Slice(_) => self.raw_slice().0.start.addr(),
            Shape::Pointer(_) | Shape::Map(..) | Shape::Chan => self.word().address().addr(),
            Shape::Func => self.identify_code(),
            _ => self.lacks("address"),
        }
    }

    #[inline]
    fn word(&self) -> &Reference {
        assert!(self.ty.is_counted && self.ty.size() >= size_of::<Reference>());
        // SAFETY: these shapes open with a reference; no caller keeps it across a write.
        unsafe { &*self.address().cast() }
    }

    /// What a pointer points to, unless it is nil.
    #[inline]
    pub fn target(&self) -> Option<Place> {
        let Shape::Pointer(ty) = self.ty.shape else { self.lacks("target") };
        Some(Place { reference: self.word().clone(), ty }).filter(|to| !to.reference.is_null())
    }

    /// Makes a pointer point to `target`.
    pub fn point_to(&self, target: &Place) {
        let Shape::Pointer(ty) = self.ty.shape else { self.lacks("target") };
        assert!(ty.shares_representation(target.ty), "{} is not {}", target.ty.name, ty.name);
        // SAFETY: the variable is a pointer to this representation.
        drop(unsafe { self.address().cast::<Reference>().replace(target.reference.clone()) });
    }

    /// Makes a pointer to an array point to the first elements of `slice`, or be nil if that is.
    pub fn point_to_elements(&self, slice: &Place) {
        let Shape::Pointer(array) = self.ty.shape else { self.lacks("target") };
        let Shape::Array(length, element) = array.shape else { self.lacks("elements") };
        let (slice, own_element) = slice.raw_slice();
        assert!(length <= slice.length && element.shares_representation(own_element));
        match slice.start.is_null() {
            true => self.assign(&Place::new(self.ty)),
            // SAFETY: that many elements lie in the slice's object, as an array's do.
            false => self.point_to(&unsafe { Place::at(slice.owner.object(), slice.start, array) }),
        }
    }

    #[inline]
    fn raw_slice(&self) -> (&RawSlice, &'static Type) {
        let Shape::Slice(element) = self.ty.shape else { self.lacks("elements") };
        // SAFETY: every slice is a `RawSlice`; no caller keeps it across a write.
        (unsafe { &*self.address().cast() }, element)
    }

    /// The length of an array, a slice or a map.
    #[inline]
    pub fn length(&self) -> usize {
        match self.ty.shape {
            Shape::Array(length, _) => length,
            Shape::Map(..) => self.count_entries(),
            _ => self.raw_slice().0.length,
        }
    }

    #[inline]
    pub fn element(&self, index: usize) -> Place {
        let (object, address, ty) = self.locate(index);
        // SAFETY: `locate` has checked that the element is there.
        unsafe { Place::at(object, address, ty) }
    }

    /// Exchanges two elements of an array or a slice.
    #[inline]
    pub fn swap_elements(&self, first: usize, second: usize) {
        let ((_, first, ty), (_, second, _)) = (self.locate(first), self.locate(second));
        if first != second {
            // SAFETY: they are distinct variables of one type, and values may be moved.
            unsafe { std::ptr::swap_nonoverlapping(first, second, ty.size()) };
        }
    }

    #[inline(always)]
    fn locate(&self, index: usize) -> (Option<Object>, *mut u8, &'static Type) {
        let (object, start, length, ty) = match self.ty.shape {
            Shape::Array(length, ty) => (self.reference.object(), self.address(), length, ty),
            _ => {
                let (slice, ty) = self.raw_slice();
                (slice.owner.object(), slice.start, slice.length, ty)
            }
        };
        assert!(index < length);
        (object, start.wrapping_add(index * ty.size()), ty)
    }

    /// The capacity of a slice.
    pub fn capacity(&self) -> usize {
        self.raw_slice().0.capacity
    }

    /// Reslices a slice to `length`; beyond its capacity, it grows as for `append`.
    pub fn set_length(&self, length: usize) {
        let (kind, variable) = (self.raw_slice().1.kind, self.address().cast::<RawSlice>());
        // SAFETY: the variable is a slice, and holds a valid one throughout.
        let mut slice = unsafe { variable.replace(RawSlice::NIL) };
        if let extra @ 1.. = length.saturating_sub(slice.capacity) {
            slice.length = slice.capacity;
            slice = slice.grow(kind, extra);
        }
        slice.length = length;
        // SAFETY: as above; every element up to the capacity is initialised.
        drop(unsafe { variable.replace(slice) });
    }

    /// `self[low:high:max]` of a slice or an array, in a new variable of the slice type `ty`.
    pub fn slice(&self, ty: &'static Type, [low, high, max]: [usize; 3]) -> Place {
        let (owner, start, capacity, element) = match self.ty.shape {
            Shape::Array(length, element) => {
                (self.reference.owner(), self.address(), length, element)
            }
            _ => {
                let (slice, element) = self.raw_slice();
                (slice.owner.clone(), slice.start, slice.capacity, element)
            }
        };
        let result = Place::new(ty);
        assert!(low <= high && high <= max && max <= capacity);
        assert!(result.raw_slice().1.shares_representation(element));
        let start = start.wrapping_add(low * element.size());
        let slice = RawSlice { owner, start, length: high - low, capacity: max - low };
        // SAFETY: the variable is a nil slice of these elements, which are within the bounds.
        unsafe { result.address().cast::<RawSlice>().write(slice) };
        result
    }

    /// Gives a slice new, zero elements.
    pub fn make_slice(&self, length: usize) {
        let slice = RawSlice::make(self.raw_slice().1.kind, length as i64, length as i64);
        // SAFETY: the variable is a slice of this kind of element.
        drop(unsafe { self.address().cast::<RawSlice>().replace(slice) });
    }
}
