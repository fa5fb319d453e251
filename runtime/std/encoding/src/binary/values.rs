//! Reading and writing numbers of fixed size, and arrays, slices and structs of them.

use std::convert::identity;

use gopr_runtime::reflect::{Place, Shape, Type};
use gopr_runtime::{Any, Error, Slice, Value, Var};
use gopr_std_base::io::{self, Reader, Writer};
use gopr_std_base::support::error;

use super::{ByteOrder, ByteOrderMethods, Endianness};

/// How many bytes `Write` takes for a value; -1 if its size is not fixed.
pub fn Size(v: &Any) -> i64 {
    locate_data(v).map_or(-1, |(_, size)| size)
}

/// Writes a number of fixed size, or an array, slice or struct of them.
#[track_caller]
pub fn Write(w: &Writer, order: &ByteOrder, data: &Any) -> Error {
    match encode_data(order, data) {
        Some(bytes) => io::write_whole(w, &bytes).1,
        None => report_variable_size("Write", data),
    }
}

/// Appends what `Write` writes.
#[track_caller]
pub fn Append(buf: Slice<u8>, order: &ByteOrder, data: &Any) -> (Slice<u8>, Error) {
    match encode_data(order, data) {
        Some(bytes) => (buf.append_all(&bytes), Any::NIL),
        None => (Slice::NIL, report_variable_size("Append", data)),
    }
}

/// Reads what `Write` writes into a slice, or into the variable that `data` points to.
#[track_caller]
pub fn Read(r: &Reader, order: &ByteOrder, data: &Any) -> Error {
    let is_reference =
        data.ty().is_some_and(|ty| matches!(ty.shape(), Shape::Pointer(_) | Shape::Slice(_)));
    let Some((place, size)) = locate_data(data).filter(|_| is_reference) else {
        return error(format!("binary.Read: invalid type {}", data.type_name()));
    };
    let bytes = Slice::make(size);
    let (_, failure) = io::ReadFull(r, &bytes);
    if failure.is_nil() {
        Transfer::new(order, &bytes, Direction::Decode).visit(&place);
    }
    failure
}

fn report_variable_size(function: &str, data: &Any) -> Error {
    let name = data.type_name();
    error(format!("binary.{function}: some values are not fixed-sized in type {name}"))
}

fn encode_data(order: &ByteOrder, data: &Any) -> Option<Slice<u8>> {
    let (place, size) = locate_data(data)?;
    let bytes = Slice::make(size);
    Transfer::new(order, &bytes, Direction::Encode).visit(&place);
    Some(bytes)
}

/// The variable that `data` holds or points to, and its encoded size, if that is fixed.
fn locate_data(data: &Any) -> Option<(Place, i64)> {
    let mut place = Place::of(data)?;
    if let Shape::Pointer(_) = place.ty().shape() {
        place = place.target()?;
    }
    let size = match place.ty().shape() {
        Shape::Slice(element) => compute_size(element)? * place.length(),
        _ => compute_size(place.ty())?,
    };
    Some((place, size as i64))
}

fn compute_size(ty: &Type) -> Option<usize> {
    match ty.shape() {
        Shape::Struct(fields, _) => fields.iter().map(|field| compute_size(field.ty)).sum(),
        Shape::Array(length, element) => Some(length * compute_size(element)?),
        Shape::Bool | Shape::Int | Shape::Uint | Shape::Float => {
            let is_word = matches!(ty.underlying_name(), "int" | "uint" | "uintptr");
            Some(ty.size()).filter(|&size| size <= 8 && !is_word)
        }
        _ => None,
    }
}

#[derive(Clone, Copy)]
enum Direction {
    Encode,
    Decode,
}

/// Copies numbers between variables and their encoding.
struct Transfer<'a> {
    order: &'a ByteOrder,
    /// `order`, unless the program has defined that.
    endianness: Option<&'a Endianness>,
    bytes: &'a Slice<u8>,
    offset: i64,
    direction: Direction,
}

impl<'a> Transfer<'a> {
    fn new(order: &'a ByteOrder, bytes: &'a Slice<u8>, direction: Direction) -> Self {
        Transfer { order, endianness: order.downcast(), bytes, offset: 0, direction }
    }

    fn visit(&mut self, place: &Place) {
        macro_rules! visit_numbers {
            ($($number:ty),*) => {$(
                if let Some(slice) = place.get::<Slice<$number>>() {
                    return slice.cells().iter().for_each(|cell| self.visit_number(cell));
                }
            )*};
            ($($number:ty),* => one) => {$(
                if let Some(cell) = place.cell::<$number>() {
                    return self.visit_number(cell);
                }
            )*};
        }
        match place.ty().shape() {
            Shape::Struct(fields, _) => {
                for (index, field) in fields.iter().enumerate() {
                    // A blank field is padding: it is written as zeros, and what is read is discarded.
                    match field.name {
                        "_" => self.offset += compute_size(field.ty).unwrap_or(0) as i64,
                        _ => self.visit(&place.field(index)),
                    }
                }
            }
            Shape::Slice(_) | Shape::Array(..) => {
                visit_numbers!(u8, i8, u16, i16, u32, i32, u64, i64, f32, f64, bool);
                (0..place.length()).for_each(|index| self.visit(&place.element(index)));
            }
            _ => {
                visit_numbers!(u8, i8, u16, i16, u32, i32, u64, i64, f32, f64, bool => one);
            }
        }
    }

    #[inline]
    fn visit_number<T: Number>(&mut self, cell: &Var<T>) {
        let bytes = self.bytes.peek_slice(self.offset, self.offset + size_of::<T>() as i64);
        self.offset += bytes.len();
        macro_rules! call_order {
            ($method:ident($($argument:expr)?)) => {
                match self.endianness {
                    Some(endianness) => endianness.clone().$method(&bytes, $($argument)?),
                    None => self.order.$method(bytes.clone(), $($argument)?),
                }
            };
        }
        let bits = cell.get().to_bits();
        match (self.direction, size_of::<T>()) {
            (Direction::Encode, 1) => bytes.at(0).set(bits as u8),
            (Direction::Encode, 2) => call_order!(PutUint16(bits as u16)),
            (Direction::Encode, 4) => call_order!(PutUint32(bits as u32)),
            (Direction::Encode, _) => call_order!(PutUint64(bits)),
            (Direction::Decode, 1) => cell.set(T::from_bits(bytes.at(0).get().into())),
            (Direction::Decode, 2) => cell.set(T::from_bits(call_order!(Uint16()).into())),
            (Direction::Decode, 4) => cell.set(T::from_bits(call_order!(Uint32()).into())),
            (Direction::Decode, _) => cell.set(T::from_bits(call_order!(Uint64()))),
        }
    }
}

/// A value that is encoded as its lowest bits.
trait Number: Value {
    fn to_bits(self) -> u64;
    fn from_bits(bits: u64) -> Self;
}

macro_rules! implement_number {
    ($($number:ty),* => $to_bits:expr, $from_bits:expr) => {$(
        impl Number for $number {
            fn to_bits(self) -> u64 {
                $to_bits(self)
            }

            fn from_bits(bits: u64) -> Self {
                $from_bits(bits)
            }
        }
    )*};
}

implement_number!(u8, i8, u16, i16, u32, i32, i64 => |it| it as u64, |bits| bits as Self);
implement_number!(u64 => identity, identity);
implement_number!(f32 => |it| f32::to_bits(it).into(), |bits| f32::from_bits(bits as u32));
implement_number!(f64 => f64::to_bits, f64::from_bits);
implement_number!(bool => u64::from, |bits| bits != 0);
