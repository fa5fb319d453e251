//! Go's `time`, and `context`, whose deadlines need it.

#![forbid(unsafe_code)]
#![allow(non_snake_case, non_upper_case_globals)]

pub mod context;
pub mod time;
