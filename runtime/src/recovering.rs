//! Recovering from a panic in a package's own code.

use crate::Any;

/// Runs `body`, and returns what it panicked with, if it did.
pub fn recovering(body: &mut dyn FnMut()) -> Option<Any> {
    let panic = crate::panic::catch(body)?;
    if panic.is_goexit() { panic.resume() } else { Some(panic.value) }
}
