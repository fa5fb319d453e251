//! The errors that `Errorf` makes.

use gopr_runtime::{
    Any, ERROR, Error, Field, Method, Ptr, STRING, Slice, Str, TypeOf, Var, record,
};

use super::printer::Printer;
use crate::errors::{self, ERRORS};

/// Declares the error type that wraps `$wrapped`.
macro_rules! wrapper {
    ($name:ident $pointer:ident $go_name:literal $field:literal: $wrapped:ty = $description:ident) => {
        struct $name {
            message: Var<Str>,
            wrapped: Var<$wrapped>,
        }
        record!($name { message, wrapped });

        static $pointer: TypeOf<Ptr<$name>> = {
            static RECORD: TypeOf<$name> = TypeOf::record(
                $go_name,
                &[Field::new("msg", &STRING), Field::new($field, &$description)],
            );
            TypeOf::pointer(concat!("*", $go_name), &RECORD).methods(&[
                Method::new("Error", |this, ()| this.receiver::<Ptr<$name>>().message.get()),
                Method::new("Unwrap", |this, ()| this.receiver::<Ptr<$name>>().wrapped.get()),
            ])
        };
    };
}

wrapper!(One ONE "fmt.wrapError" "err": Error = ERROR);
wrapper!(Several SEVERAL "fmt.wrapErrors" "errs": Slice<Error> = ERRORS);

pub fn formatted_error(format: &[u8], operands: &[Any]) -> Error {
    let mut printer = Printer::default();
    printer.wrapped = Some(Vec::new());
    let text = Str::new(printer.formatted(format, operands));
    let mut positions = printer.wrapped.take().unwrap_or_default();
    let directives = positions.len();
    positions.sort_unstable();
    positions.dedup();
    let wrapped = positions.iter().map(|&position| operands[position].clone());
    let mut wrapped = wrapped.filter(|operand| operand.implements(&ERROR));
    match directives {
        0 => errors::New(text),
        1 => {
            let wrapped = wrapped.next().unwrap_or_default().into();
            Any::new(&ONE, Ptr::new(One { message: text.into(), wrapped }))
        }
        _ => {
            let wrapped = Var::new(wrapped.collect());
            Any::new(&SEVERAL, Ptr::new(Several { message: text.into(), wrapped }))
        }
    }
}
