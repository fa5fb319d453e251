//! The errors of `encoding/json`.

use gopr_runtime::{
    Any, ERROR, Error, Field, INT64, Int64, Method, Ptr, STRING, Str, TypeOf, Var, record,
};
use gopr_std_base::builtin::Type;
use gopr_std_base::support::message_of;

static TYPE: TypeOf<Type> = TypeOf::opaque_comparable("builtin.Type")
    .methods(&[Method::new("String", |this, ()| this.receiver::<Type>().clone().String())]);

/// Lets a pointer to the record be an `error`.
macro_rules! error_type {
    ($name:ident { $($field:ident: $ty:ident),* } $($method:ident)*) => {
        impl From<$name> for Error {
            fn from(error: $name) -> Error {
                static RECORD: TypeOf<$name> = TypeOf::record(
                    concat!("json.", stringify!($name)),
                    &[$(Field::new(stringify!($field), &$ty)),*],
                );
                static POINTER: TypeOf<Ptr<$name>> =
                    TypeOf::pointer(concat!("*json.", stringify!($name)), &RECORD).methods(&[$(
                        Method::new(stringify!($method), |this, ()| {
                            this.receiver::<Ptr<$name>>().$method()
                        })
                    ),*]);
                Any::new(&POINTER, Ptr::new(error))
            }
        }
    };
}

/// The text is not JSON.
pub struct SyntaxError {
    msg: Var<Str>,
    /// How many bytes had been read.
    pub Offset: Var<Int64>,
}
record!(SyntaxError { msg, Offset });
error_type!(SyntaxError { msg: STRING, Offset: INT64 } Error);

impl SyntaxError {
    pub(super) fn at(offset: usize, message: &str) -> Error {
        SyntaxError { msg: Var::new(message.into()), Offset: Var::new(offset as i64) }.into()
    }

    /// The message.
    pub fn Error(&self) -> Str {
        self.msg.get()
    }
}

/// A JSON value does not suit the variable that it is meant for.
pub struct UnmarshalTypeError {
    /// What the JSON has: `string`, `array`, `number -5`.
    pub Value: Var<Str>,
    /// The variable's type.
    pub Type: Var<Type>,
    /// How many bytes had been read.
    pub Offset: Var<Int64>,
    /// The name of the struct that has the field.
    pub Struct: Var<Str>,
    /// The keys that lead to the field.
    pub Field: Var<Str>,
}
record!(UnmarshalTypeError { Value, Type, Offset, Struct, Field });
error_type!(UnmarshalTypeError { Value: STRING, Type: TYPE, Offset: INT64, Struct: STRING, Field: STRING } Error);

impl UnmarshalTypeError {
    /// The message.
    pub fn Error(&self) -> Str {
        let (value, ty, field) = (self.Value.get(), self.Type.get().String(), self.Field.get());
        let target = match field.is_empty() {
            true => "value".into(),
            false => format!("struct field {}.{field}", self.Struct.get()),
        };
        format!("json: cannot unmarshal {value} into Go {target} of type {ty}").into()
    }
}

/// `Unmarshal` was given something other than a pointer to a variable.
pub struct InvalidUnmarshalError {
    /// What it was given.
    pub Type: Var<Type>,
}
record!(InvalidUnmarshalError { Type });
error_type!(InvalidUnmarshalError { Type: TYPE } Error);

impl InvalidUnmarshalError {
    /// The message.
    pub fn Error(&self) -> Str {
        let ty = self.Type.get().String();
        Str::from(match self.Type.get().Kind().as_bytes() {
            b"invalid" => "json: Unmarshal(nil)".into(),
            b"ptr" => format!("json: Unmarshal(nil {ty})"),
            _ => format!("json: Unmarshal(non-pointer {ty})"),
        })
    }
}

/// JSON has no form for values of a type.
pub struct UnsupportedTypeError {
    /// The type.
    pub Type: Var<Type>,
}
record!(UnsupportedTypeError { Type });
error_type!(UnsupportedTypeError { Type: TYPE } Error);

impl UnsupportedTypeError {
    /// The message.
    pub fn Error(&self) -> Str {
        Str::concat(&[b"json: unsupported type: ", &self.Type.get().String()])
    }
}

/// JSON has no form for a value, such as NaN or a cycle.
pub struct UnsupportedValueError {
    /// The value, in words.
    pub Str: Var<Str>,
}
record!(UnsupportedValueError { Str });
error_type!(UnsupportedValueError { Str: STRING } Error);

impl UnsupportedValueError {
    /// The message.
    pub fn Error(&self) -> Str {
        Str::concat(&[b"json: unsupported value: ", &self.Str.get()])
    }
}

/// A value's own `MarshalJSON` or `MarshalText` has failed.
pub struct MarshalerError {
    /// The value's type.
    pub Type: Var<Type>,
    /// The failure.
    pub Err: Var<Error>,
    pub(super) sourceFunc: Var<Str>,
}
record!(MarshalerError { Type, Err, sourceFunc });
error_type!(MarshalerError { Type: TYPE, Err: ERROR, sourceFunc: STRING } Error Unwrap);

impl MarshalerError {
    /// The message.
    pub fn Error(&self) -> Str {
        let (method, ty) = (self.sourceFunc.get(), self.Type.get().String());
        format!("json: error calling {method} for type {ty}: {}", message_of(&self.Err.get()))
            .into()
    }

    /// The failure.
    pub fn Unwrap(&self) -> Error {
        self.Err.get()
    }
}
