//! The ways in which a command fails, and the words that make it fail.

use gopr_runtime::{Any, Error, Method, STRING, Str, TypeOf, console, panic};

pub(crate) type Outcome<T = ()> = Result<T, Failure>;

pub(crate) enum Failure {
    /// The line names no command; the list of commands would bury the suggestions.
    UnknownCommand(String),
    /// The tool's user got a flag or an argument wrong.
    Usage(String),
    /// A hook returned an error or said `fail`, or the tool's author made a mistake.
    Command(String),
    /// A hook panicked. This is the runtime's report, with the file and line.
    Panic(String),
}

impl Failure {
    pub fn status(&self) -> i32 {
        match self {
            Failure::UnknownCommand(_) | Failure::Usage(_) => 2,
            Failure::Command(_) | Failure::Panic(_) => 1,
        }
    }

    pub fn print(&self) {
        let text = match self {
            Failure::Panic(report) => report.clone(),
            Failure::UnknownCommand(text) | Failure::Usage(text) | Failure::Command(text) => {
                format!("Error: {text}\n")
            }
        };
        console::write_error(text.as_bytes());
    }
}

const MESSAGE: &[Method] = &[Method::new("Error", |this, ()| this.receiver::<Str>().clone())];

static FAILED: TypeOf<Str> = TypeOf::named("cli.Failure", &STRING).methods(MESSAGE);
static MISUSED: TypeOf<Str> = TypeOf::named("cli.UsageError", &STRING).methods(MESSAGE);

/// Ends the command with this message and the status 1. Deferred calls run.
pub fn fail__0(message: Str) -> ! {
    panic(Any::new(&FAILED, message))
}

/// The same for an error, unless that is nil.
pub fn fail__1(error: Error) {
    if !error.is_nil() {
        fail__0(message_of(error));
    }
}

/// Ends the command with this message and the status 2, as a wrong flag does.
pub fn usage_error(message: Str) -> ! {
    panic(Any::new(&MISUSED, message))
}

/// Runs some of the program's code, which may `fail` or panic.
pub(crate) fn attempt(action: impl FnOnce()) -> Outcome {
    let caught = match gopr_runtime::attempt(action) {
        Ok(()) => return Ok(()),
        Err(caught) => caught,
    };
    Err(match (caught.value.get(&FAILED), caught.value.get(&MISUSED)) {
        (Some(message), _) => Failure::Command(message.to_string()),
        (_, Some(message)) => Failure::Usage(message.to_string()),
        _ => {
            let place = caught.place.map(|place| format!("\tat {place}\n"));
            Failure::Panic(caught.message + &place.unwrap_or_default())
        }
    })
}

/// The source lines that `?` adds to an error mean nothing to the tool's user.
fn message_of(mut error: Error) -> Str {
    while error.type_name() == "*errors.Frame" {
        error = error.call("Unwrap", ());
    }
    error.call("Error", ())
}
