//! Go's checks that an iterator function calls the body of its `range` loop only while it may.
//!
//! Emitted code keeps a state for each loop: zero between iterations, a positive code once the
//! body has left the loop, or one of the constants here.

use crate::runtime_error;

/// The body has been entered and has not returned.
const IN_BODY: i64 = -1;
/// The iterator function has returned.
const FINISHED: i64 = -2;

/// The state while the body runs.
#[inline]
#[track_caller]
pub fn begin_iteration(state: i64) -> i64 {
    if state != 0 {
        reject_iteration(state);
    }
    IN_BODY
}

/// The state after the iterator function has returned.
#[inline]
#[track_caller]
pub fn finish_iteration(state: i64) -> i64 {
    if state == IN_BODY {
        runtime_error("range function recovered a loop body panic and did not resume panicking");
    }
    FINISHED
}

#[cold]
#[track_caller]
fn reject_iteration(state: i64) -> ! {
    let event = match state {
        IN_BODY => "loop body panic",
        FINISHED => "whole loop exit",
        _ => "function for loop body returned false",
    };
    runtime_error(&format!("range function continued iteration after {event}"))
}
