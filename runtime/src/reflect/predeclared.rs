//! The descriptions of the types that need no declaration.

use super::{Method, Shape, TypeOf};
use crate::{Any, Complex, Str};

macro_rules! basic {
    ($($constant:ident: $rust:ty = $name:literal $shape:ident;)*) => {$(
        pub static $constant: TypeOf<$rust> = TypeOf::new($name, Shape::$shape).unique();
    )*};
}

basic! {
    BOOL: bool = "bool" Bool;
    INT: i64 = "int" Int;
    INT8: i8 = "int8" Int;
    INT16: i16 = "int16" Int;
    INT32: i32 = "int32" Int;
    INT64: i64 = "int64" Int;
    INT128: i128 = "int128" Int;
    UINT: u64 = "uint" Uint;
    UINT8: u8 = "uint8" Uint;
    UINT16: u16 = "uint16" Uint;
    UINT32: u32 = "uint32" Uint;
    UINT64: u64 = "uint64" Uint;
    UINT128: u128 = "uint128" Uint;
    UINTPTR: u64 = "uintptr" Uint;
    FLOAT32: f32 = "float32" Float;
    FLOAT64: f64 = "float64" Float;
    COMPLEX64: Complex<f32> = "complex64" Complex;
    COMPLEX128: Complex<f64> = "complex128" Complex;
    STRING: Str = "string" String;
}

pub static ANY: TypeOf<Any> = TypeOf::interface("interface {}", &[]);
pub static ERROR: TypeOf<Any> = TypeOf::interface("error", &[Method::declared::<(), Str>("Error")]);
