//! Go's `flag`: options on the command line. These functions work on the set `CommandLine`.

mod set;
mod usage;
mod values;

use gopr_runtime::{self as rt, Error, Ptr, Slice, Str, Variable, variable};
use gopr_std_base::support::error;
use gopr_std_time::time;

pub use self::set::*;
pub use self::usage::UnquoteUsage;
pub use self::values::{Getter, Value};
use crate::os;

/// `-h` or `-help` was given, and is not defined.
pub fn ErrHelp() -> Variable<Error> {
    variable!(Error, error("flag: help requested"))
}

/// The flags of the program itself.
pub fn CommandLine() -> Variable<Ptr<FlagSet>> {
    variable!(Ptr<FlagSet>, {
        let flags = NewFlagSet(os::Args().get().iter().next().unwrap_or_default(), ExitOnError);
        flags.Usage.set(rt::Func::new((), |(), ()| Usage().get().call(())));
        flags
    })
}

/// Explains the flags after a mistake. A program may replace it.
pub fn Usage() -> Variable<rt::Func<(), ()>> {
    variable!(rt::Func<(), ()>, rt::Func::new((), |(), ()| CommandLine().get().explain()))
}

/// Reads the flags from `os.Args`, and exits if they are wrong.
#[track_caller]
pub fn Parse() {
    CommandLine().get().Parse(&os::Args().get().from(1));
}

/// Defines a flag that takes a bool, and returns its variable.
#[track_caller]
pub fn Bool(name: &Str, value: bool, usage: &Str) -> Ptr<bool> {
    CommandLine().get().Bool(name, value, usage)
}

/// Defines a flag that stores a bool in `*p`.
#[track_caller]
pub fn BoolVar(p: &Ptr<bool>, name: &Str, value: bool, usage: &Str) {
    CommandLine().get().BoolVar(p, name, value, usage);
}

/// Defines a flag that takes an int, and returns its variable.
#[track_caller]
pub fn Int(name: &Str, value: i64, usage: &Str) -> Ptr<i64> {
    CommandLine().get().Int(name, value, usage)
}

/// Defines a flag that stores an int in `*p`.
#[track_caller]
pub fn IntVar(p: &Ptr<i64>, name: &Str, value: i64, usage: &Str) {
    CommandLine().get().IntVar(p, name, value, usage);
}

/// Defines a flag that takes an int64, and returns its variable.
#[track_caller]
pub fn Int64(name: &Str, value: rt::Int64, usage: &Str) -> Ptr<rt::Int64> {
    CommandLine().get().Int64(name, value, usage)
}

/// Defines a flag that stores an int64 in `*p`.
#[track_caller]
pub fn Int64Var(p: &Ptr<rt::Int64>, name: &Str, value: rt::Int64, usage: &Str) {
    CommandLine().get().Int64Var(p, name, value, usage);
}

/// Defines a flag that takes a uint, and returns its variable.
#[track_caller]
pub fn Uint(name: &Str, value: rt::Uint, usage: &Str) -> Ptr<rt::Uint> {
    CommandLine().get().Uint(name, value, usage)
}

/// Defines a flag that stores a uint in `*p`.
#[track_caller]
pub fn UintVar(p: &Ptr<rt::Uint>, name: &Str, value: rt::Uint, usage: &Str) {
    CommandLine().get().UintVar(p, name, value, usage);
}

/// Defines a flag that takes a uint64, and returns its variable.
#[track_caller]
pub fn Uint64(name: &Str, value: u64, usage: &Str) -> Ptr<u64> {
    CommandLine().get().Uint64(name, value, usage)
}

/// Defines a flag that stores a uint64 in `*p`.
#[track_caller]
pub fn Uint64Var(p: &Ptr<u64>, name: &Str, value: u64, usage: &Str) {
    CommandLine().get().Uint64Var(p, name, value, usage);
}

/// Defines a flag that takes a float64, and returns its variable.
#[track_caller]
pub fn Float64(name: &Str, value: f64, usage: &Str) -> Ptr<f64> {
    CommandLine().get().Float64(name, value, usage)
}

/// Defines a flag that stores a float64 in `*p`.
#[track_caller]
pub fn Float64Var(p: &Ptr<f64>, name: &Str, value: f64, usage: &Str) {
    CommandLine().get().Float64Var(p, name, value, usage);
}

/// Defines a flag that takes a string, and returns its variable.
#[track_caller]
pub fn String(name: &Str, value: Str, usage: &Str) -> Ptr<Str> {
    CommandLine().get().String(name, value, usage)
}

/// Defines a flag that stores a string in `*p`.
#[track_caller]
pub fn StringVar(p: &Ptr<Str>, name: &Str, value: Str, usage: &Str) {
    CommandLine().get().StringVar(p, name, value, usage);
}

/// Defines a flag that takes a duration, and returns its variable.
#[track_caller]
pub fn Duration(name: &Str, value: time::Duration, usage: &Str) -> Ptr<time::Duration> {
    CommandLine().get().Duration(name, value, usage)
}

/// Defines a flag that stores a duration in `*p`.
#[track_caller]
pub fn DurationVar(p: &Ptr<time::Duration>, name: &Str, value: time::Duration, usage: &Str) {
    CommandLine().get().DurationVar(p, name, value, usage);
}

/// Defines a flag that calls `set` with each value.
#[track_caller]
pub fn Func(name: &Str, usage: &Str, set: rt::Func<(Str,), Error>) {
    CommandLine().get().Func(name, usage, set);
}

/// Like `Func`, for a flag that needs no value.
#[track_caller]
pub fn BoolFunc(name: &Str, usage: &Str, set: rt::Func<(Str,), Error>) {
    CommandLine().get().BoolFunc(name, usage, set);
}

/// Defines a flag whose value is of the program's own type.
#[track_caller]
pub fn Var(value: Value, name: &Str, usage: &Str) {
    CommandLine().get().Var(value, name, usage);
}

/// The flag with this name, or nil.
pub fn Lookup(name: &Str) -> Ptr<Flag> {
    CommandLine().get().Lookup(name)
}

/// Gives a flag a value, as the command line would.
pub fn Set(name: &Str, value: &Str) -> Error {
    CommandLine().get().Set(name, value)
}

/// Calls `visit` for each flag that was given, in the order of names.
pub fn Visit(visit: &rt::Func<(Ptr<Flag>,), ()>) {
    CommandLine().get().Visit(visit);
}

/// Calls `visit` for each flag, in the order of names.
pub fn VisitAll(visit: &rt::Func<(Ptr<Flag>,), ()>) {
    CommandLine().get().VisitAll(visit);
}

/// Writes each flag's usage and default.
pub fn PrintDefaults() {
    CommandLine().get().PrintDefaults();
}

/// Whether `Parse` has been called.
pub fn Parsed() -> bool {
    CommandLine().get().Parsed()
}

/// How many flags were given.
pub fn NFlag() -> i64 {
    CommandLine().get().NFlag()
}

/// The arguments after the flags.
pub fn Args() -> Slice<Str> {
    CommandLine().get().Args()
}

/// How many arguments follow the flags.
pub fn NArg() -> i64 {
    CommandLine().get().NArg()
}

/// One of the arguments after the flags; empty if there are too few.
pub fn Arg(i: i64) -> Str {
    CommandLine().get().Arg(i)
}
