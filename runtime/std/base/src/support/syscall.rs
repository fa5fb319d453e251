//! `syscall.Errno`, which `fmt` also returns for the standard streams.

use std::io::{self, ErrorKind};

use gopr_runtime::{Any, Error, Method, Named, Str, TypeOf, UINTPTR, Uintptr};

use super::error;
use super::fs::{ErrExist, ErrNotExist, ErrPermission};
use crate::errors::ErrUnsupported;

/// The system's number for an error.
pub type Errno = Named<Uintptr>;

pub static ERRNO: TypeOf<Errno> = TypeOf::named("syscall.Errno", &UINTPTR).methods(&[
    Method::new("Error", |this, ()| Gopt_Errno_Error(*this.receiver())),
    Method::new("Is", |this, (target,)| Gopt_Errno_Is(*this.receiver(), &target)),
    Method::new("Timeout", |this, ()| Gopt_Errno_Timeout(*this.receiver())),
]);

pub fn errno(number: Errno) -> Error {
    Any::new(&ERRNO, number)
}

pub fn error_of(failure: &io::Error) -> Error {
    match failure.raw_os_error() {
        Some(number) => errno(number as Errno),
        None if failure.kind() == ErrorKind::InvalidInput => errno(libc::EINVAL as Errno),
        None => error(failure.to_string()),
    }
}

fn to_rust(e: Errno) -> io::Error {
    io::Error::from_raw_os_error(e as i32)
}

/// The system's description, starting in lower case.
pub fn Gopt_Errno_Error(e: Errno) -> Str {
    let mut text = to_rust(e).to_string();
    text.truncate(text.rfind(" (os error").unwrap_or(text.len()));
    lowercase_description(text)
}

/// Go's form of the C library's description: its first word is in lower case, unless that is an
/// acronym such as `CPU`.
pub fn lowercase_description(mut text: String) -> Str {
    if text.as_bytes().get(1).is_some_and(u8::is_ascii_lowercase) {
        text.get_mut(..1).into_iter().for_each(str::make_ascii_lowercase);
    }
    text.into()
}

/// Whether it is a case of `fs.ErrNotExist` or one of its like.
pub fn Gopt_Errno_Is(e: Errno, target: &Error) -> bool {
    let general = match to_rust(e).kind() {
        ErrorKind::NotFound => ErrNotExist(),
        ErrorKind::AlreadyExists | ErrorKind::DirectoryNotEmpty => ErrExist(),
        ErrorKind::PermissionDenied => ErrPermission(),
        ErrorKind::Unsupported => ErrUnsupported(),
        _ => return false,
    };
    general.get() == *target
}

/// Whether the operation ran out of time.
pub fn Gopt_Errno_Timeout(e: Errno) -> bool {
    matches!(to_rust(e).kind(), ErrorKind::WouldBlock | ErrorKind::TimedOut)
}
