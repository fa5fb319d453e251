//! The errors of `io/fs`, which `fmt` also returns for the standard streams.

use gopr_runtime::{
    Any, ERROR, Error, Field, Method, Ptr, STRING, Str, TypeOf, Var, Variable, lit, record,
    variable,
};

use super::{error, message_of};

/// What went wrong in doing `Op` to `Path`.
pub struct PathError {
    pub Op: Var<Str>,
    pub Path: Var<Str>,
    pub Err: Var<Error>,
}
record!(PathError { Op, Path, Err });

static PATH_ERROR: TypeOf<PathError> = TypeOf::record(
    "fs.PathError",
    &[Field::new("Op", &STRING), Field::new("Path", &STRING), Field::new("Err", &ERROR)],
);
static PATH_ERROR_POINTER: TypeOf<Ptr<PathError>> = TypeOf::pointer("*fs.PathError", &PATH_ERROR)
    .methods(&[
        Method::new("Error", |this, ()| this.receiver::<Ptr<PathError>>().Error()),
        Method::new("Unwrap", |this, ()| this.receiver::<Ptr<PathError>>().Unwrap()),
        Method::new("Timeout", |this, ()| this.receiver::<Ptr<PathError>>().Timeout()),
    ]);

/// A `*PathError`.
pub fn path_error(operation: &'static str, path: &Str, cause: Error) -> Error {
    let error =
        PathError { Op: lit(operation).into(), Path: path.clone().into(), Err: cause.into() };
    Any::new(&PATH_ERROR_POINTER, Ptr::new(error))
}

impl PathError {
    /// The message.
    #[track_caller]
    pub fn Error(&self) -> Str {
        Str::concat(&[&self.Op.get(), b" ", &self.Path.get(), b": ", &message_of(&self.Unwrap())])
    }

    /// The cause.
    pub fn Unwrap(&self) -> Error {
        self.Err.get()
    }

    /// Whether the operation ran out of time.
    pub fn Timeout(&self) -> bool {
        let cause = self.Unwrap();
        cause.method("Timeout").is_some_and(|timeout| timeout(&cause, ()))
    }
}

/// An argument, such as a nil file, makes no sense.
pub fn ErrInvalid() -> Variable<Error> {
    variable!(Error, error("invalid argument"))
}

/// The operation is not allowed.
pub fn ErrPermission() -> Variable<Error> {
    variable!(Error, error("permission denied"))
}

/// The file is already there.
pub fn ErrExist() -> Variable<Error> {
    variable!(Error, error("file already exists"))
}

/// There is no such file.
pub fn ErrNotExist() -> Variable<Error> {
    variable!(Error, error("file does not exist"))
}

/// The file has been closed.
pub fn ErrClosed() -> Variable<Error> {
    variable!(Error, error("file already closed"))
}
