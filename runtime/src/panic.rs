//! Go's panics, carried by Rust's unwinding, and the report of one that nobody recovers.

use std::cell::Cell;
use std::fmt::Display;
use std::panic::{AssertUnwindSafe, Location, catch_unwind, resume_unwind};

use crate::lines::{self, Site};
use crate::reflect::{Place, Shape};
use crate::{Any, Method, STRING, Str, TypeOf, console, exit};

pub(crate) struct Panic {
    pub value: Any,
    pub site: Option<Site>,
    /// `stop` says "error", since the program itself did nothing wrong.
    heading: &'static str,
    /// The one that was under way when a deferred call started this one.
    pub earlier: Option<Box<Panic>>,
}

/// Rust wants its payload to be `Send`, so the panic itself travels in `UNWINDING`.
struct Unwinding;

thread_local! {
    static UNWINDING: Cell<Option<Panic>> = const { Cell::new(None) };
    /// Whether the panic in `UNWINDING` travels by returning; see [`raise`].
    static IS_RAISED: Cell<bool> = const { Cell::new(false) };
}

static RUNTIME_ERROR: TypeOf<Str> = TypeOf::named("runtime.Error", &STRING).methods(&[
    Method::new("Error", |this, ()| this.receiver::<Str>().clone()),
    Method::new("RuntimeError", |_, ()| ()),
]);

/// `panic(value)`
#[cold]
#[track_caller]
pub fn panic(value: Any) -> ! {
    raise(value);
    unwind_raised()
}

/// `panic(value)`, where the caller and its callers return at once while [`is_raised`] holds.
#[cold]
#[track_caller]
pub fn raise(value: Any) {
    if value.is_nil() {
        plain_error("panic called with nil argument (obsolete and GODEBUG=panicnil=1 is unset)");
    }
    Panic::new(value, "panic", Location::caller()).raise();
}

#[inline(always)]
pub fn is_raised() -> bool {
    IS_RAISED.try_with(Cell::get).unwrap_or(false)
}

/// Continues a raised panic by unwinding.
#[cold]
pub fn unwind_raised() -> ! {
    take_raised().expect("a panic has been raised").resume()
}

pub(crate) fn take_raised() -> Option<Panic> {
    if IS_RAISED.replace(false) { UNWINDING.take() } else { None }
}

/// `panic("text")`
#[cold]
#[track_caller]
pub fn panic_text(text: &str) -> ! {
    panic(Any::new(&STRING, text.into()))
}

/// One of Go's `runtime error: …` panics.
#[cold]
#[track_caller]
pub fn runtime_error(message: &str) -> ! {
    plain_error(&format!("runtime error: {message}"))
}

/// A run-time error whose message has no prefix.
#[cold]
#[track_caller]
pub(crate) fn plain_error(message: &str) -> ! {
    panic(Any::new(&RUNTIME_ERROR, message.into()))
}

/// Stops the program at the line that called into the package. Deferred calls run, and may
/// recover an `error` with this message.
#[cold]
#[track_caller]
pub fn stop(message: &dyn Display) -> ! {
    let value = Any::new(&RUNTIME_ERROR, message.to_string().into());
    Panic::new(value, "error", Location::caller()).resume()
}

/// Ends the program at once, as Go's `fatal error: …` does.
#[cold]
#[track_caller]
pub fn fatal(message: &str) -> ! {
    report(&format!("fatal error: {message}\n"), Some(Location::caller()))
}

fn report(message: &str, site: Option<Site>) -> ! {
    let place = site.and_then(lines::source_of).map(|place| format!("\tat {place}\n"));
    console::write_error(format!("{message}{}", place.unwrap_or_default()).as_bytes());
    exit(2)
}

/// Runs `body`, and turns a package's Rust panic into a Go one.
pub(crate) fn catch(body: impl FnOnce()) -> Option<Panic> {
    caught(catch_unwind(AssertUnwindSafe(body)).err()?)
}

pub(crate) type Payload = Box<dyn std::any::Any + Send>;

#[cold]
pub(crate) fn caught(payload: Payload) -> Option<Panic> {
    if payload.is::<Unwinding>() {
        return UNWINDING.take();
    }
    let owned = payload.downcast_ref::<String>().map(String::as_str);
    let message = owned.or_else(|| payload.downcast_ref::<&str>().copied());
    let value = Any::new(&RUNTIME_ERROR, message.unwrap_or("a package panicked").into());
    Some(Panic { value, site: lines::last_site(), heading: "panic", earlier: None })
}

impl Panic {
    fn new(value: Any, heading: &'static str, caller: Site) -> Panic {
        let site = if lines::is_emitted(caller) { Some(caller) } else { lines::last_site() };
        Panic { value, site, heading, earlier: None }
    }

    /// `runtime.Goexit` unwinds as a panic without a value.
    pub fn goexit() -> Panic {
        Panic { value: Any::NIL, site: None, heading: "", earlier: None }
    }

    pub fn is_goexit(&self) -> bool {
        self.value.is_nil()
    }

    pub fn raise(self) {
        UNWINDING.set(Some(self));
        IS_RAISED.set(true);
    }

    pub fn resume(self) -> ! {
        UNWINDING.set(Some(self));
        resume_unwind(Box::new(Unwinding))
    }

    /// Ends the program with Go's message and the user's line.
    pub fn report(self) -> ! {
        report(&self.message(), self.site)
    }

    pub fn message(&self) -> String {
        let chain = std::iter::successors(Some(self), |panic| panic.earlier.as_deref());
        let mut lines: Vec<String> =
            chain.map(|panic| format!("{}: {}\n", panic.heading, describe(&panic.value))).collect();
        lines.reverse();
        lines.join("\t")
    }
}

/// What Go prints after `panic: `.
fn describe(value: &Any) -> String {
    let mut description = None;
    catch(|| description = value.description());
    if let Some(description) = description {
        return description.to_string();
    }
    let Some(place) = Place::of(value) else { return "nil".into() };
    let name = place.ty().name();
    let is_declared = name.contains('.');
    let text = match (place.ty().shape(), place.get::<Str>()) {
        (_, Some(text)) if is_declared => format!("\"{text}\""),
        (_, Some(text)) => text.to_string(),
        (Shape::Bool, _) => (place.get() == Some(true)).to_string(),
        (Shape::Int, _) => place.int().to_string(),
        (Shape::Uint, _) => place.uint().to_string(),
        (Shape::Float, _) => place.float().to_string(),
        _ => return format!("({name}) {:#x}", place.address().addr()),
    };
    if is_declared { format!("{name}({text})") } else { text }
}
