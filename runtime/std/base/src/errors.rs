//! Go's `errors`: making errors, and searching the tree that wrapping forms.

use gopr_runtime::reflect::{Place, Shape};
use gopr_runtime::{
    Any, ERROR, Error, ErrorTarget, Field, Method, Ptr, Rest, STRING, Slice, Str, TypeOf, Value,
    Var, Variable, interface, lit, panic_text, record, variable,
};

use crate::streams::matches_io_error;
use crate::support::message_of;

interface! {
    /// The methods that this package looks for, which programs must therefore keep callable.
    trait WrapperMethods for Wrapper {
        fn Unwrap() -> Error;
        fn Is(target: Error) -> bool;
        fn As(target: Any) -> bool;
    }
}

struct Text {
    text: Var<Str>,
}
record!(Text { text });

static TEXT: TypeOf<Text> = TypeOf::record("errors.errorString", &[Field::new("s", &STRING)]);
static TEXT_POINTER: TypeOf<Ptr<Text>> = TypeOf::pointer("*errors.errorString", &TEXT)
    .methods(&[Method::new("Error", |this, ()| this.receiver::<Ptr<Text>>().text.get())]);

struct Joined {
    errors: Var<Slice<Error>>,
}
record!(Joined { errors });

pub(crate) static ERRORS: TypeOf<Slice<Error>> = TypeOf::slice("[]error", &ERROR);
static JOINED: TypeOf<Joined> = TypeOf::record("errors.joinError", &[Field::new("errs", &ERRORS)]);
static JOINED_POINTER: TypeOf<Ptr<Joined>> =
    TypeOf::pointer("*errors.joinError", &JOINED).methods(&[
        Method::new("Error", |this, ()| {
            let errors = this.receiver::<Ptr<Joined>>().errors.get();
            let lines: Vec<_> = errors.iter().map(|error| message_of(&error).to_vec()).collect();
            Str::new(&lines.join(&b'\n'))
        }),
        Method::new("Unwrap", |this, ()| this.receiver::<Ptr<Joined>>().errors.get()),
    ]);

/// Says that an operation is not available.
pub fn ErrUnsupported() -> Variable<Error> {
    variable!(Error, New(lit("unsupported operation")))
}

/// An error with this message, equal to no other.
#[inline]
pub fn New(text: Str) -> Error {
    Any::new(&TEXT_POINTER, Ptr::new(Text { text: text.into() }))
}

/// An error that wraps those that are not nil; nil if there are none.
pub fn Join(errs: Rest<Error>) -> Error {
    let errors: Slice<Error> = errs.iter().filter(|error| !error.is_nil()).cloned().collect();
    if errors.is_empty() {
        return Any::NIL;
    }
    Any::new(&JOINED_POINTER, Ptr::new(Joined { errors: errors.into() }))
}

/// The one error that `err` wraps, or nil.
pub fn Unwrap(err: &Error) -> Error {
    err.method::<(), Error>("Unwrap").map_or(Any::NIL, |unwrap| unwrap(err, ()))
}

/// Whether `err`, or anything that it wraps, matches `target`.
pub fn Is(err: &Error, target: &Error) -> bool {
    let Some(ty) = target.ty() else { return err.is_nil() };
    let is_comparable = ty.is_comparable();
    any_in_tree(err, &|error| {
        is_comparable && error == target
            || claims(error, "Is", target)
            || matches_io_error(error, target)
    })
}

/// Stores, where `target` points, the first error of that type in the tree of `err`.
#[track_caller]
pub fn As(err: &Error, target: &Any) -> bool {
    if err.is_nil() {
        return false;
    }
    let Some(pointer) = Place::of(target) else { panic_text("errors: target cannot be nil") };
    let is_pointer = matches!(pointer.ty().shape(), Shape::Pointer(_));
    let Some(place) = is_pointer.then(|| pointer.target()).flatten() else {
        panic_text("errors: target must be a non-nil pointer")
    };
    if place.cell::<Any>().is_none() && place.ty().missing_method(&ERROR).is_some() {
        panic_text("errors: *target must be interface or implement error");
    }
    any_in_tree(err, &|error| store(error, &place) || claims(error, "As", target))
}

/// The first error of the type `E` in the tree of `err`, and whether there is one.
pub fn AsType<E: Value>(err: &Error, target: ErrorTarget<E>) -> (E, bool) {
    let is_found = As(err, &target);
    (target.receiver::<Ptr<E>>().get(), is_found)
}

/// Assigns the error to the variable, if its type allows.
fn store(error: &Error, place: &Place) -> bool {
    match (place.cell::<Any>(), Place::of(error)) {
        (Some(interface), _) if error.implements(place.ty()) => interface.set(error.clone()),
        (None, Some(value)) if value.ty() == place.ty() => place.assign(&value),
        _ => return false,
    }
    true
}

/// Whether the error's own `Is` or `As` method accepts the target.
#[inline]
fn claims(error: &Error, method: &str, target: &Any) -> bool {
    error.method::<(Any,), bool>(method).is_some_and(|method| method(error, (target.clone(),)))
}

fn any_in_tree(root: &Error, matches: &dyn Fn(&Error) -> bool) -> bool {
    let mut error = root.clone();
    while !error.is_nil() {
        if matches(&error) {
            return true;
        }
        if let Some(unwrap) = error.method::<(), Slice<Error>>("Unwrap") {
            return unwrap(&error, ()).iter().any(|branch| any_in_tree(&branch, matches));
        }
        error = Unwrap(&error);
    }
    false
}
