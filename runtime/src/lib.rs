//! The values, scheduler and class handles of programs compiled by gopr.
//!
//! | A package that wants to | Uses |
//! |---|---|
//! | run, create and call a program's classes | [`App`], [`Worker`], [`attempt`], [`exit`], [`finish`] |
//! | change how arguments are written | [`Variadic`], [`Lazy`], [`LoopBlock`], [`ConditionalBlock`] |
//! | wait, start goroutines or use channels | [`goroutine`], [`Chan`] |
//! | inspect a program's struct | [`reflect`], [`TypeOf`], [`TaggedField`], [`tag_value`] |
//! | return Go's own values | [`Str`], [`Slice`], [`Map`], [`Any`], [`Error`], [`new_error`] |
//! | offer a Go-style API | [`export`] |
//!
//! The items that this documentation hides are for emitted code, and may change in any release.
//!
//! A program runs on one thread. Its objects are reference counted, and a collector finds the
//! cycles. Whatever can be reached from two places is a [`Var`], read by cloning and written by
//! replacing. No reference into a `Var` outlasts an assignment to it and no clone runs foreign
//! code, which is why code built on these types needs no `unsafe`.

mod any;
mod arithmetic;
mod array;
mod attempt;
mod boundary;
mod channel;
mod class;
mod compare;
mod complex;
#[doc(hidden)]
pub mod console;
mod defer;
pub mod export;
mod fault;
mod frame;
mod func;
pub mod goroutine;
mod handle;
mod hash;
mod heap;
mod hook;
#[doc(hidden)]
pub mod instructions;
mod iteration;
mod lazy_variable;
mod lines;
mod map;
mod map_index;
#[doc(hidden)]
pub mod marshal;
mod panic;
mod parameters;
mod plain;
mod pointer;
mod process;
mod record;
mod recovering;
pub mod reflect;
#[doc(hidden)]
pub mod run_history;
#[doc(hidden)]
pub mod rust_error;
mod select;
#[doc(hidden)]
pub mod short_bytes;
#[doc(hidden)]
pub mod signal;
mod slice;
mod slice_growth;
mod stack;
mod string;
mod string_pool;
mod table;
mod tag;
mod type_cache;
mod uncounted_reads;
#[doc(hidden)]
pub mod utf8;
mod value;
mod var;

pub use any::Any;
pub use array::Array;
pub use attempt::{Panicked, attempt, caller};
pub use channel::Chan;
pub use class::{App, Worker};
pub use compare::{Comparable, Ordered};
pub use console::flush_all as flush_output;
pub use export::Error;
pub use func::Func;
pub use map::Map;
pub use parameters::{Block, ConditionalBlock, Lazy, LoopBlock, Variadic};
pub use pointer::Ptr;
pub use process::{exit, finish};
pub use reflect::TypeOf;
pub use rust_error::new_error;
pub use slice::Slice;
pub use string::Str;
pub use tag::{TaggedField, tag_value};
pub use value::Value;
pub use var::Var;

#[doc(hidden)]
pub use self::{
    arithmetic::*,
    class::Base,
    complex::Complex,
    defer::{Defers, Recovery, deferring, with_defers},
    export::*,
    fault::to_index,
    frame::{Frame, recursing},
    goroutine::GoroutineFuture,
    goroutine::{checkpoint, go, preempt, preemptible},
    handle::{Borrows, Handle, sequence},
    hash::Hasher,
    heap::{
        Pin, Pinned, Shared, Visitor, collect_cycles, finishing, heap_size, pin, prefer_huge_pages,
    },
    hook::Hook,
    instructions::with_fused_multiply,
    iteration::{begin_iteration, finish_iteration},
    lines::{caller_line, last_site, return_to_package, site},
    panic::{fatal, is_raised, panic, panic_text, raise, runtime_error, stop, unwind_raised},
    plain::{Choice, DefaultChoice, DefaultPlain, Plain},
    process::{replace_process, run},
    record::Recursive,
    recovering::recovering,
    reflect::{Field, Method, Type, predeclared::*},
    select::{Case, Receiving, Sending, select},
    string::lit,
    string_pool::StringPool,
    table::from_table,
    value::{Trace, Untraced, zero},
    var::{Aggregate, FieldLayout, Global, Peek, hold, lend},
};

/// What emitted code names without a prefix.
#[doc(hidden)]
pub mod prelude {
    pub use crate::{Any, Array, Chan, Complex, Error, Func, Map, Ptr, Slice, Str, Var, lit};
}
#[doc(hidden)]
pub use lazy_variable::LazyVariable;
