//! The checks behind Go's run-time errors. Each failure is one cold call that is not generic.

use std::cell::Cell;

use crate::reflect::Shape;
use crate::{Type, runtime_error};

thread_local! {
    /// The last operand that [`to_index`] could not convert, for the message of the failed check.
    static OVERSIZED_INDEX: Cell<Option<String>> = const { Cell::new(None) };
}

/// An index or a size of a type that is wider than `int`. One that does not fit fails any check.
#[inline(always)]
pub fn to_index<T: Copy + TryInto<i64> + ToString>(operand: T) -> i64 {
    operand.try_into().unwrap_or_else(|_| record_oversized_index(operand))
}

#[cold]
#[inline(never)]
extern "C" fn record_oversized_index<T: ToString>(operand: T) -> i64 {
    OVERSIZED_INDEX.set(Some(operand.to_string()));
    i64::MAX
}

fn format_index(index: i64) -> String {
    OVERSIZED_INDEX.take().filter(|_| index == i64::MAX).unwrap_or_else(|| index.to_string())
}

#[inline(always)]
#[track_caller]
pub fn check_index(index: i64, length: usize) -> usize {
    if index as usize >= length {
        bad_index(index, length);
    }
    index as usize
}

#[cold]
#[inline(never)]
#[track_caller]
fn bad_index(index: i64, length: usize) -> ! {
    runtime_error(&format!(
        "index out of range [{}]{}",
        format_index(index),
        beside(index, "length", length)
    ))
}

/// `measure` says what `limit` is: the length or the capacity.
#[inline(always)]
#[track_caller]
pub fn check_range(low: i64, high: i64, limit: usize, measure: &str) -> (usize, usize) {
    if high as usize > limit || low as usize > high as usize {
        bad_range(low, high, limit, measure);
    }
    (low as usize, high as usize)
}

#[cold]
#[inline(never)]
#[track_caller]
fn bad_range(low: i64, high: i64, limit: usize, measure: &str) -> ! {
    bad_bounds(if high as usize > limit {
        format!("[:{}]{}", format_index(high), beside(high, measure, limit))
    } else if low < 0 {
        format!("[{low}:]")
    } else {
        format!("[{}:{high}]", format_index(low))
    })
}

#[track_caller]
pub fn check_full_range(low: i64, high: i64, max: i64, capacity: usize) {
    bad_bounds(if max as usize > capacity {
        format!("[::{}]{}", format_index(max), beside(max, "capacity", capacity))
    } else if high < 0 {
        format!("[:{high}:]")
    } else if high > max {
        format!("[:{}:{max}]", format_index(high))
    } else if low < 0 {
        format!("[{low}::]")
    } else if low > high {
        format!("[{}:{high}:]", format_index(low))
    } else {
        return;
    })
}

#[track_caller]
fn bad_bounds(bounds: String) -> ! {
    runtime_error(&format!("slice bounds out of range {bounds}"))
}

/// Go leaves the limit out when the index is negative.
fn beside(index: i64, measure: &str, limit: usize) -> String {
    if index < 0 { String::new() } else { format!(" with {measure} {limit}") }
}

#[cold]
#[track_caller]
pub fn short_slice(length: usize, wanted: usize) -> ! {
    runtime_error(&format!(
        "cannot convert slice with length {length} to array or pointer to array with length {wanted}"
    ))
}

#[cold]
#[inline(never)]
#[track_caller]
pub fn nil_dereference() -> ! {
    runtime_error("invalid memory address or nil pointer dereference")
}

#[cold]
#[inline(never)]
#[track_caller]
pub fn divide_by_zero() -> ! {
    runtime_error("integer divide by zero")
}

#[cold]
#[inline(never)]
#[track_caller]
pub fn nil_map() -> ! {
    crate::panic::plain_error("assignment to entry in nil map")
}

#[cold]
#[track_caller]
pub fn failed_assertion(actual: Option<&Type>, wanted: &Type, from: &str) -> ! {
    let (have, want) = (actual.map_or("", Type::name), wanted.name());
    let to_interface = matches!(wanted.shape(), Shape::Interface);
    let detail = match actual.map(|ty| ty.missing_method(wanted)) {
        None if to_interface => format!("interface is nil, not {want}"),
        None => format!("{from} is nil, not {want}"),
        Some(Some(method)) if to_interface => {
            format!("{have} is not {want}: missing method {method}")
        }
        _ if have == want => {
            format!("{from} is {have}, not {want} (types from different scopes)")
        }
        _ => format!("{from} is {have}, not {want}"),
    };
    crate::panic::plain_error(&format!("interface conversion: {detail}"))
}

#[cold]
#[track_caller]
pub fn no_method(receiver: Option<&Type>, name: &str) -> ! {
    let Some(receiver) = receiver else { nil_dereference() };
    runtime_error(&format!("{} has no method {name}", receiver.name()))
}
