//! For packages that run parts of a program and go on whatever happens there, as tests do.

use crate::panic::catch;
use crate::{Any, lines};

/// A panic that ended an [`attempt`].
pub struct Panicked {
    /// What `recover` would have given.
    pub value: Any,
    /// As the program would have printed it, such as `panic: boom`.
    pub message: String,
    /// The user's `file:line`.
    pub place: Option<&'static str>,
}

/// Runs `body` until it returns, panics or calls [`goroutine::exit`](crate::goroutine::exit).
pub fn attempt(body: impl FnOnce()) -> Result<(), Panicked> {
    match catch(body).filter(|panic| !panic.is_goexit()) {
        Some(panic) => Err(Panicked {
            message: panic.message(),
            place: panic.site.and_then(lines::source_of),
            value: panic.value,
        }),
        None => Ok(()),
    }
}

/// The user's `file:line` that last called into a package.
pub fn caller() -> Option<&'static str> {
    lines::last_site().and_then(lines::source_of)
}
