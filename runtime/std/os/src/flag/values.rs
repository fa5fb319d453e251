//! The kinds of value that a flag can hold.

use gopr_runtime::{self as rt, Any, Error, Func, Method, Ptr, Str, TypeOf, interface};
use gopr_std_base::errors;
use gopr_std_base::fmt::Sprint;
use gopr_std_base::strconv::{ErrRange, ParseBool, ParseFloat, ParseInt, ParseUint};
use gopr_std_base::support::error;
use gopr_std_time::time::{Gopt_Duration_String, ParseDuration};

interface! {
    /// What a flag holds. If it also has an `IsBoolFlag` that says so, the flag needs no value.
    pub trait ValueMethods for Value {
        fn String() -> Str;
        fn Set(text: Str) -> Error;
    }

    /// A `Value` that gives out what it holds.
    pub trait GetterMethods for Getter {
        fn String() -> Str;
        fn Set(text: Str) -> Error;
        fn Get() -> Any;
    }
}

pub fn is_switch(value: &Value) -> bool {
    value.method("IsBoolFlag").is_some_and(|is_switch| is_switch(value, ()))
}

fn store<T: rt::Value>(this: &Value, (value, failure): (T, Error)) -> Error {
    this.receiver::<Ptr<T>>().set(value);
    match failure {
        failure if failure.is_nil() => failure,
        failure if errors::Is(&failure, &ErrRange().get()) => error("value out of range"),
        _ => error("parse error"),
    }
}

static PLAIN_DURATION: TypeOf<i64> = TypeOf::named("time.Duration", &rt::INT64)
    .methods(&[Method::new("String", |this, ()| Gopt_Duration_String(*this.receiver()))]);

macro_rules! kinds {
    ($($kind:ident: $rust:ty = $name:literal, $plain:path, $parse:expr, $is_switch:literal;)*) => {$(
        pub static $kind: TypeOf<Ptr<$rust>> = TypeOf::pointer($name, &$plain).methods(&[
            Method::new("Get", |this, ()| Any::new(&$plain, this.receiver::<Ptr<$rust>>().get())),
            Method::new("String", |this, ()| Sprint(&[this.Get()])),
            Method::new("Set", |this, (text,): (Str,)| store::<$rust>(this, $parse(&text))),
            Method::new("IsBoolFlag", |_, ()| $is_switch),
        ]);
    )*};
}

kinds! {
    BOOLEAN: bool = "*flag.boolValue", rt::BOOL, ParseBool, true;
    INT: i64 = "*flag.intValue", rt::INT, |text| ParseInt(text, 0, 64), false;
    INT64: i64 = "*flag.int64Value", rt::INT64, |text| ParseInt(text, 0, 64), false;
    UINT: u64 = "*flag.uintValue", rt::UINT, |text| ParseUint(text, 0, 64), false;
    UINT64: u64 = "*flag.uint64Value", rt::UINT64, |text| ParseUint(text, 0, 64), false;
    FLOAT: f64 = "*flag.float64Value", rt::FLOAT64, |text| ParseFloat(text, 64), false;
    STRING: Str = "*flag.stringValue", rt::STRING, |text: &Str| (text.clone(), Any::NIL), false;
    DURATION: i64 = "*flag.durationValue", PLAIN_DURATION, ParseDuration, false;
}

type Setter = Func<(Str,), Error>;

const CALL: Method = Method::new("Set", |this, (text,)| this.receiver::<Setter>().call((text,)));
const BLANK: Method = Method::new("String", |_, ()| Str::EMPTY);

pub static FUNCTION: TypeOf<Setter> = TypeOf::func("flag.funcValue").methods(&[CALL, BLANK]);
pub static SWITCH_FUNCTION: TypeOf<Setter> = TypeOf::func("flag.boolFuncValue").methods(&[
    CALL,
    BLANK,
    Method::new("IsBoolFlag", |_, ()| true),
]);
