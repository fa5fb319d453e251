//! Kinds of types, and directions of channels.

use gopr_runtime::reflect::{self, ChanDirection, Shape};
use gopr_runtime::{Named, Str, lit};

/// The kind of a type's underlying type.
pub type Kind = Named<gopr_runtime::Uint>;

pub const Invalid: Kind = 0;
pub const Bool: Kind = 1;
pub const Int: Kind = 2;
pub const Int8: Kind = 3;
pub const Int16: Kind = 4;
pub const Int32: Kind = 5;
pub const Int64: Kind = 6;
pub const Uint: Kind = 7;
pub const Uint8: Kind = 8;
pub const Uint16: Kind = 9;
pub const Uint32: Kind = 10;
pub const Uint64: Kind = 11;
pub const Uintptr: Kind = 12;
pub const Float32: Kind = 13;
pub const Float64: Kind = 14;
pub const Complex64: Kind = 15;
pub const Complex128: Kind = 16;
pub const Array: Kind = 17;
pub const Chan: Kind = 18;
pub const Func: Kind = 19;
pub const Interface: Kind = 20;
pub const Map: Kind = 21;
pub const Pointer: Kind = 22;
pub const Ptr: Kind = Pointer;
pub const Slice: Kind = 23;
pub const String: Kind = 24;
pub const Struct: Kind = 25;
pub const UnsafePointer: Kind = 26;

/// Indexed by `Kind`.
#[rustfmt::skip]
const KIND_NAMES: [&str; 27] = [
    "invalid", "bool", "int", "int8", "int16", "int32", "int64", "uint", "uint8", "uint16", "uint32",
    "uint64", "uintptr", "float32", "float64", "complex64", "complex128", "array", "chan", "func",
    "interface", "map", "ptr", "slice", "string", "struct", "unsafe.Pointer",
];

/// The kind's name in lower case.
pub fn Gopt_Kind_String(k: Kind) -> Str {
    KIND_NAMES.get(k as usize).map_or_else(|| format!("kind{k}").into(), |name| lit(name))
}

#[inline]
pub(crate) fn get_kind(ty: &reflect::Type) -> Kind {
    match ty.shape() {
        Shape::Bool => Bool,
        Shape::String => String,
        Shape::Pointer(_) => Pointer,
        Shape::Slice(_) => Slice,
        Shape::Array(..) => Array,
        Shape::Map(..) => Map,
        Shape::Interface => Interface,
        Shape::Func => Func,
        Shape::Chan => Chan,
        Shape::Struct(..) | Shape::Opaque(_) => Struct,
        Shape::Int | Shape::Uint | Shape::Float | Shape::Complex => get_numeric_kind(ty),
    }
}

/// The direction of a channel type.
pub type ChanDir = Named<i64>;

pub const RecvDir: ChanDir = 1;
pub const SendDir: ChanDir = 2;
pub const BothDir: ChanDir = 3;

/// `chan`, `chan<-` or `<-chan`.
pub fn Gopt_ChanDir_String(d: ChanDir) -> Str {
    match d {
        RecvDir => lit("<-chan"),
        SendDir => lit("chan<-"),
        BothDir => lit("chan"),
        _ => format!("ChanDir{d}").into(),
    }
}

pub(crate) const DIRECTIONS: [(ChanDir, ChanDirection); 3] = [
    (RecvDir, ChanDirection::Receive),
    (SendDir, ChanDirection::Send),
    (BothDir, ChanDirection::Both),
];

#[inline]
fn get_numeric_kind(ty: &reflect::Type) -> Kind {
    // The kinds of each shape are numbered in the order of their sizes.
    let size_rank = Kind::from(ty.size().trailing_zeros());
    match (ty.shape(), ty.underlying_name()) {
        (Shape::Float, _) => Float32 + size_rank - 2,
        (Shape::Complex, _) => Complex64 + size_rank - 3,
        // `int128` and `uint128` are structs in XGo.
        _ if ty.size() > 8 => Struct,
        (_, "int") => Int,
        (_, "uint") => Uint,
        (_, "uintptr") => Uintptr,
        (Shape::Int, _) => Int8 + size_rank,
        _ => Uint8 + size_rank,
    }
}
