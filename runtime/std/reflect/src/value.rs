//! `reflect.Value`: its state, the checks that its methods share, and the methods of any kind.

mod channels;
mod functions;
mod maps;
mod scalars;
mod sequences;
mod structs;

pub use channels::*;
pub use functions::*;
use gopr_runtime::reflect::{self, NilablePlace, Place, Shape};
use gopr_runtime::{
    Any, Error, Ptr, Str, TypeOf, TypeTarget, Uintptr, Var, comparable, interface, panic,
    panic_text, record, zero,
};
pub use maps::*;
pub use sequences::*;

use crate::deep_equal::is_zero;
use crate::kind::{self, Gopt_Kind_String, Kind, get_kind};
use crate::types::{Type, box_type, get_target_type, unbox_type};

/// A Go value, or a variable. The zero `Value` is invalid.
pub struct Value {
    /// Unless it is addressable, nothing writes to it.
    place: Var<NilablePlace>,
    flags: Var<u8>,
    /// The addresses that `==` compares, as in Go: that of the type, and that of the variable or,
    /// for a reference that is not addressable, of its target.
    type_address: Var<u64>,
    address: Var<u64>,
}
record!(Value { place, flags, type_address, address });
comparable!(Value { flags, type_address, address });

const ADDRESSABLE: u8 = 1;
/// It was reached through an unexported field that is not embedded.
const UNEXPORTED: u8 = 2;
/// It is an unexported embedded field, whose own exported fields are accessible.
const UNEXPORTED_EMBEDDED: u8 = 4;
const READ_ONLY: u8 = UNEXPORTED | UNEXPORTED_EMBEDDED;

interface! {
    /// The method with which `fmt` finds the value to print, which programs must keep callable.
    trait PrintedMethods for Printed {
        fn Gop_Reflected() -> (Any, bool);
    }
}

/// The value of a panic for a method that does not apply to a `Value`'s kind.
pub struct ValueError {
    pub Method: Var<Str>,
    pub Kind: Var<Kind>,
}
record!(ValueError { Method, Kind });

impl ValueError {
    /// The message.
    pub fn Error(&self) -> Str {
        let kind = match self.Kind.get() {
            kind::Invalid => "zero".into(),
            kind => Gopt_Kind_String(kind),
        };
        format!("reflect: call of {} on {kind} Value", self.Method.get()).into()
    }
}

#[track_caller]
fn panic_with_kind(function: &str, kind: Kind) -> ! {
    static RECORD: TypeOf<ValueError> = TypeOf::opaque("reflect.ValueError");
    static POINTER: TypeOf<Ptr<ValueError>> = TypeOf::pointer("*reflect.ValueError", &RECORD)
        .methods(&[reflect::Method::new("Error", |this, ()| {
            this.receiver::<Ptr<ValueError>>().Error()
        })]);
    let value = ValueError { Method: Str::from(function).into(), Kind: kind.into() };
    let error: Error = Any::new(&POINTER, Ptr::new(value));
    panic(error)
}

impl Value {
    #[inline]
    pub(crate) fn from_place(place: Place, flags: u8) -> Value {
        let address = match place.ty().shape() {
            _ if flags & ADDRESSABLE != 0 => place.location(),
            Shape::Pointer(_) | Shape::Map(..) | Shape::Chan => place.target_address(),
            Shape::Func => place.identify_code(),
            _ => place.location(),
        };
        Value {
            type_address: (std::ptr::from_ref(place.ty()).addr() as u64).into(),
            address: (address as u64).into(),
            place: NilablePlace::from(place).into(),
            flags: flags.into(),
        }
    }

    /// A value that was reached from this one, and is read-only if this one is.
    pub(crate) fn derive(&self, place: Place, flags: u8) -> Value {
        Value::from_place(place, flags | if self.has_flag(READ_ONLY) { UNEXPORTED } else { 0 })
    }

    fn has_flag(&self, flags: u8) -> bool {
        self.flags.get() & flags != 0
    }

    #[inline]
    pub(crate) fn find_place(&self) -> Option<Place> {
        self.place.get().get()
    }

    fn get_kind(&self) -> Kind {
        self.place.view().ty().map_or(kind::Invalid, get_kind)
    }

    #[cold]
    #[track_caller]
    fn reject(&self, method: &str) -> ! {
        panic_with_kind(&format!("reflect.Value.{method}"), self.get_kind())
    }

    /// Panics in the name of `method` if the value is invalid.
    #[track_caller]
    pub(crate) fn get_place(&self, method: &str) -> Place {
        self.require_kind(method, |_| true)
    }

    #[inline]
    #[track_caller]
    fn require_kind(&self, method: &str, is_allowed: fn(Kind) -> bool) -> Place {
        match self.find_place() {
            Some(place) if is_allowed(get_kind(place.ty())) => place,
            _ => self.reject(method),
        }
    }

    #[track_caller]
    fn require_exported(&self, method: &str) -> Place {
        let place = self.get_place(method);
        if self.has_flag(READ_ONLY) {
            panic_text(&format!(
                "reflect: reflect.Value.{method} using value obtained using unexported field"
            ));
        }
        place
    }

    #[track_caller]
    fn require_settable(&self, method: &str, is_allowed: fn(Kind) -> bool) -> Place {
        if self.has_flag(READ_ONLY) || self.place.view().ty().is_none() {
            self.require_exported(method);
        }
        if !self.has_flag(ADDRESSABLE) {
            panic_text(&format!("reflect: reflect.Value.{method} using unaddressable value"));
        }
        self.require_kind(method, is_allowed)
    }

    /// The value, which `method` is about to assign to a variable of the type `target`.
    #[track_caller]
    fn require_assignable(
        &self,
        method: &str,
        context: &str,
        target: &'static reflect::Type,
    ) -> Place {
        let place = self.require_exported(method);
        if !place.ty().is_assignable_to(target) {
            let (own, target) = (place.ty().name(), target.name());
            panic_text(&format!(
                "{context}: value of type {own} is not assignable to type {target}"
            ));
        }
        place
    }

    #[doc(hidden)]
    pub fn Gop_Reflected(self) -> (Any, bool) {
        self.find_place().map_or((Any::NIL, false), |place| (place.load(), true))
    }

    /// Whether it is not the zero `Value`.
    pub fn IsValid(self) -> bool {
        self.find_place().is_some()
    }

    /// The kind of its type, or `Invalid`.
    pub fn Kind(self) -> Kind {
        self.get_kind()
    }

    /// Its type.
    #[track_caller]
    pub fn Type(self) -> Type {
        box_type(self.get_place("Type").ty())
    }

    /// Whether `Addr` is allowed.
    pub fn CanAddr(self) -> bool {
        self.has_flag(ADDRESSABLE)
    }

    /// Whether it is addressable, and was not reached through an unexported field.
    pub fn CanSet(self) -> bool {
        self.flags.get() == ADDRESSABLE
    }

    /// Whether `Interface` is allowed.
    #[track_caller]
    pub fn CanInterface(self) -> bool {
        self.get_place("CanInterface");
        !self.has_flag(READ_ONLY)
    }

    /// A copy of the value.
    #[track_caller]
    pub fn Interface(self) -> Any {
        let place = self.get_place("Interface");
        if self.has_flag(READ_ONLY) {
            panic_text(
                "reflect.Value.Interface: cannot return value obtained from unexported field or method",
            );
        }
        place.load()
    }

    /// A pointer to the variable.
    #[track_caller]
    pub fn Addr(self) -> Value {
        let Some(place) = self.find_place().filter(|_| self.has_flag(ADDRESSABLE)) else {
            panic_text("reflect.Value.Addr of unaddressable value")
        };
        Value::from_place(place.address_of(), self.flags.get() & READ_ONLY)
    }

    /// The variable's address, as a number.
    #[track_caller]
    pub fn UnsafeAddr(self) -> Uintptr {
        let place = self.get_place("UnsafeAddr");
        if !self.has_flag(ADDRESSABLE) {
            panic_text("reflect.Value.UnsafeAddr of unaddressable value");
        }
        place.location() as u64
    }

    /// What a pointer points to, or an interface contains. Invalid for nil.
    #[track_caller]
    pub fn Elem(self) -> Value {
        let place = self.require_kind("Elem", |it| matches!(it, kind::Pointer | kind::Interface));
        let element = match place.get::<Any>() {
            Some(contents) => unbox_value(&contents).map(|contents| self.derive(contents, 0)),
            None => place.target().map(|it| Value::from_place(it, self.flags.get() | ADDRESSABLE)),
        };
        element.unwrap_or_default()
    }

    /// Whether a channel, function, interface, map, pointer or slice is nil.
    #[track_caller]
    pub fn IsNil(self) -> bool {
        is_zero(&self.require_kind("IsNil", |it| (kind::Chan..=kind::Slice).contains(&it)))
    }

    /// Whether it is the zero value of its type.
    #[track_caller]
    pub fn IsZero(self) -> bool {
        is_zero(&self.get_place("IsZero"))
    }

    /// The address that a channel, function, map, pointer or slice refers to, as a number.
    #[track_caller]
    pub fn Pointer(self) -> Uintptr {
        let is_allowed = |it| it != kind::Interface && (kind::Chan..=kind::Slice).contains(&it);
        let place = self.require_kind("Pointer", is_allowed);
        place.target_address() as u64
    }

    /// Assigns `x` to the variable.
    #[track_caller]
    pub fn Set(self, x: &Value) {
        let place = self.require_settable("Set", |_| true);
        place.assign_converted(&x.require_assignable("Set", "reflect.Set", place.ty()));
    }

    /// Assigns the zero value to the variable.
    #[track_caller]
    pub fn SetZero(self) {
        let place = self.require_settable("SetZero", |_| true);
        place.assign(&Place::new(place.ty()));
    }

    /// Whether `==` on the value would not panic.
    pub fn Comparable(self) -> bool {
        self.find_place().is_none_or(|place| is_comparable(&place))
    }

    /// `==`, which panics for values that cannot be compared.
    #[track_caller]
    pub fn Equal(self, u: &Value) -> bool {
        let [left, right] = [&self, u].map(|value| value.clone().Gop_Reflected().0);
        if let Some(ty) = left.ty().filter(|&ty| right.ty() == Some(ty) && !ty.is_comparable()) {
            let name = ty.name();
            panic_text(&format!("reflect.Value.Equal: values of type {name} are not comparable"));
        }
        left == right
    }
}

fn is_comparable(place: &Place) -> bool {
    match get_kind(place.ty()) {
        _ if !place.ty().is_comparable() => false,
        kind::Interface => Place::of(&place.load()).is_none_or(|contents| is_comparable(&contents)),
        kind::Array => (0..place.length()).all(|index| is_comparable(&place.element(index))),
        _ => (0..place.ty().fields().len()).all(|index| is_comparable(&place.field(index))),
    }
}

/// A copy of what `value` contains, with the description that its `Type` has.
fn unbox_value(value: &Any) -> Option<Place> {
    let place = Place::of(value)?;
    let canonical = unbox_type(&box_type(place.ty()));
    Some(if std::ptr::eq(canonical, place.ty()) { place } else { place.copy_as(canonical) })
}

/// The value in `i`. Invalid for nil.
pub fn ValueOf(i: &Any) -> Value {
    unbox_value(i).map_or_else(Value::default, |place| Value::from_place(place, 0))
}

/// The zero value of `typ`, which is not addressable.
#[track_caller]
pub fn Zero(typ: &Type) -> Value {
    if typ.is_nil() {
        panic_text("reflect: Zero(nil)");
    }
    Value::from_place(Place::new(unbox_type(typ)), 0)
}

/// A pointer to a new variable of the type `typ`.
#[track_caller]
pub fn New(typ: &Type) -> Value {
    if typ.is_nil() {
        panic_text("reflect: New(nil)");
    }
    Value::from_place(Place::new(unbox_type(typ)).address_of(), 0)
}

/// What `v` points to if it is a pointer, and otherwise `v`.
pub fn Indirect(v: Value) -> Value {
    if v.get_kind() == kind::Pointer { v.Elem() } else { v }
}

/// `v.Interface().(T)`, with `ok`.
#[track_caller]
pub fn TypeAssert<T: gopr_runtime::Value>(v: Value, target: TypeTarget<T>) -> (T, bool) {
    let (value, ty) = (v.Interface(), get_target_type(&target));
    let is_match = match get_kind(ty) {
        kind::Interface => value.implements(ty),
        _ => value.ty() == Some(ty),
    };
    let asserted = Place::of(&value).filter(|_| is_match).and_then(|it| it.copy_as(ty).get());
    (asserted.unwrap_or_else(zero), is_match)
}
