//! How running a program can fail.

use gopr_runtime::{
    self as rt, Any, ERROR, Field, Method, Ptr, STRING, Slice, Str, TypeOf, Var, Variable, record,
    variable,
};
use gopr_std_base::strconv::Quote;
use gopr_std_base::support::{error, message_of};

use crate::os;

/// No directory of `$PATH` has the program.
pub fn ErrNotFound() -> Variable<rt::Error> {
    variable!(rt::Error, error("executable file not found in $PATH"))
}

/// The program was found only through a relative directory in `$PATH`.
pub fn ErrDot() -> Variable<rt::Error> {
    variable!(rt::Error, error("cannot run executable found relative to current directory"))
}

/// Why the program `Name` could not be found.
pub struct Error {
    pub Name: Var<Str>,
    pub Err: Var<rt::Error>,
}
record!(Error { Name, Err });

static LOOKUP: TypeOf<Error> =
    TypeOf::record("exec.Error", &[Field::new("Name", &STRING), Field::new("Err", &ERROR)]);
static LOOKUP_POINTER: TypeOf<Ptr<Error>> = TypeOf::pointer("*exec.Error", &LOOKUP).methods(&[
    Method::new("Error", |this, ()| this.receiver::<Ptr<Error>>().Error()),
    Method::new("Unwrap", |this, ()| this.receiver::<Ptr<Error>>().Unwrap()),
]);

pub(super) fn lookup_error(name: &Str, cause: rt::Error) -> rt::Error {
    Any::new(&LOOKUP_POINTER, Ptr::new(Error { Name: name.clone().into(), Err: cause.into() }))
}

impl Error {
    /// The message.
    #[track_caller]
    pub fn Error(&self) -> Str {
        format!("exec: {}: {}", Quote(&self.Name.get()), message_of(&self.Unwrap())).into()
    }

    /// The cause.
    pub fn Unwrap(&self) -> rt::Error {
        self.Err.get()
    }
}

/// The program ran and failed. `Output` keeps in `Stderr` what it complained of.
pub struct ExitError {
    pub ProcessState: Var<Ptr<os::ProcessState>>,
    pub Stderr: Var<Slice<u8>>,
}
record!(ExitError { ProcessState, Stderr });

static EXIT_POINTER: TypeOf<Ptr<ExitError>> =
    TypeOf::opaque_comparable("*exec.ExitError").methods(&[
        Method::new("Error", |this, ()| this.receiver::<Ptr<ExitError>>().Error()),
        Method::new("ExitCode", |this, ()| this.receiver::<Ptr<ExitError>>().ExitCode()),
    ]);

pub(super) fn exit_error(state: Ptr<os::ProcessState>) -> rt::Error {
    Any::new(
        &EXIT_POINTER,
        Ptr::new(ExitError { ProcessState: state.into(), Stderr: Var::default() }),
    )
}

impl ExitError {
    /// In the form `exit status 1` or `signal: killed`.
    pub fn Error(&self) -> Str {
        os::ProcessState::String(&self.ProcessState.get())
    }

    /// The same as `Error`.
    pub fn String(&self) -> Str {
        self.Error()
    }

    /// -1 if a signal ended the program.
    pub fn ExitCode(&self) -> i64 {
        os::ProcessState::ExitCode(&self.ProcessState.get())
    }

    /// Whether the program ended by itself, and not by a signal.
    #[track_caller]
    pub fn Exited(&self) -> bool {
        self.ProcessState.get().Exited()
    }

    /// Whether its exit code was 0.
    #[track_caller]
    pub fn Success(&self) -> bool {
        self.ProcessState.get().Success()
    }
}
