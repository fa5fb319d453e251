//! The `fmt.State` that a `Format` method is given.

use std::cell::RefCell;

use gopr_runtime::{Any, Error, Method, Shared, Slice, Str, TypeOf, Untraced};

use super::StateMethods;
use super::printer::Flags;

struct Call {
    flags: Flags,
    written: RefCell<Str>,
}

static STATE: TypeOf<Shared<Untraced<Call>>> = TypeOf::opaque_comparable("*fmt.pp").methods(&[
    Method::new("Write", |this, (bytes,): (Slice<u8>,)| write(this, bytes.lend())),
    Method::new("WriteString", |this, (text,): (Str,)| write(this, &text)),
    Method::new("Width", |this, ()| optional(call_of(this).flags.width)),
    Method::new("Precision", |this, ()| optional(call_of(this).flags.precision)),
    Method::new("Flag", |this, (symbol,): (i64,)| {
        let mut flags = call_of(this).flags;
        flags.plus |= flags.field_names;
        flags.sharp |= flags.go_syntax;
        u8::try_from(symbol).ok().and_then(|symbol| flags.named(symbol)).is_some_and(|flag| *flag)
    }),
]);

pub fn new(flags: Flags) -> Any {
    Any::new(&STATE, Shared::new(Untraced(Call { flags, written: RefCell::default() })))
}

pub fn written(state: &Any) -> Str {
    call_of(state).written.take()
}

#[track_caller]
pub fn directive_of(state: &Any, verb: i32) -> Str {
    let mut text = String::from("%");
    text.extend(" +-#0".chars().filter(|&symbol| state.Flag(symbol as i64)));
    for (prefix, (number, is_set)) in [("", state.Width()), (".", state.Precision())] {
        if is_set {
            text += &format!("{prefix}{number}");
        }
    }
    text.push(gopr_runtime::utf8::to_char(verb));
    text.into()
}

fn call_of(state: &Any) -> &Call {
    &state.receiver::<Shared<Untraced<Call>>>().get().expect("`new` makes no nil state").0
}

fn write(state: &Any, bytes: &[u8]) -> (i64, Error) {
    call_of(state).written.borrow_mut().push(bytes);
    (bytes.len() as i64, Any::NIL)
}

fn optional(number: Option<usize>) -> (i64, bool) {
    (number.unwrap_or(0) as i64, number.is_some())
}
