//! The predeclared types.

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Basic {
    Bool,
    Int,
    Int8,
    Int16,
    Int32,
    Int64,
    Int128,
    Uint,
    Uint8,
    Uint16,
    Uint32,
    Uint64,
    Uint128,
    Uintptr,
    Float32,
    Float64,
    Complex64,
    Complex128,
    String,
    // The kinds of constants, and of `nil`. None of them appears in a finished tree.
    UntypedBool,
    UntypedInt,
    UntypedRune,
    UntypedFloat,
    UntypedComplex,
    UntypedString,
    UntypedNil,
}

use Basic::*;

impl Basic {
    /// In the order of the variants.
    #[rustfmt::skip]
    pub const ALL: [Basic; 26] = [
        Bool, Int, Int8, Int16, Int32, Int64, Int128, Uint, Uint8, Uint16, Uint32, Uint64, Uint128,
        Uintptr, Float32, Float64, Complex64, Complex128, String, UntypedBool, UntypedInt,
        UntypedRune, UntypedFloat, UntypedComplex, UntypedString, UntypedNil,
    ];

    pub fn name(self) -> &'static str {
        match self {
            Bool => "bool",
            Int => "int",
            Int8 => "int8",
            Int16 => "int16",
            Int32 => "int32",
            Int64 => "int64",
            Int128 => "int128",
            Uint => "uint",
            Uint8 => "uint8",
            Uint16 => "uint16",
            Uint32 => "uint32",
            Uint64 => "uint64",
            Uint128 => "uint128",
            Uintptr => "uintptr",
            Float32 => "float32",
            Float64 => "float64",
            Complex64 => "complex64",
            Complex128 => "complex128",
            String => "string",
            UntypedBool => "untyped bool",
            UntypedInt => "untyped int",
            UntypedRune => "untyped rune",
            UntypedFloat => "untyped float",
            UntypedComplex => "untyped complex",
            UntypedString => "untyped string",
            UntypedNil => "nil",
        }
    }

    /// The width of a typed integer.
    pub fn integer_bits(self) -> Option<u32> {
        match self {
            Int8 | Uint8 => Some(8),
            Int16 | Uint16 => Some(16),
            Int32 | Uint32 => Some(32),
            Int | Int64 | Uint | Uint64 | Uintptr => Some(64),
            Int128 | Uint128 => Some(128),
            _ => None,
        }
    }

    pub fn is_bool(self) -> bool {
        matches!(self, Bool | UntypedBool)
    }

    pub fn is_integer(self) -> bool {
        self.integer_bits().is_some() || matches!(self, UntypedInt | UntypedRune)
    }

    pub fn is_unsigned(self) -> bool {
        matches!(self, Uint | Uint8 | Uint16 | Uint32 | Uint64 | Uint128 | Uintptr)
    }

    pub fn is_float(self) -> bool {
        matches!(self, Float32 | Float64 | UntypedFloat)
    }

    pub fn is_complex(self) -> bool {
        matches!(self, Complex64 | Complex128 | UntypedComplex)
    }

    pub fn is_numeric(self) -> bool {
        self.is_integer() || self.is_float() || self.is_complex()
    }

    pub fn is_string(self) -> bool {
        matches!(self, String | UntypedString)
    }

    pub fn is_ordered(self) -> bool {
        self.is_integer() || self.is_float() || self.is_string()
    }

    pub fn is_untyped(self) -> bool {
        self as u8 >= UntypedBool as u8
    }
}
