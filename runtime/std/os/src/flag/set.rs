//! A set of flags, and how it reads a command line.

use gopr_runtime::{
    self as rt, Any, Error, Map, Named, Ptr, Slice, Str, TypeOf, exit, lit, panic, panic_text,
    record,
};
use gopr_std_base::io;
use gopr_std_base::strconv::Quote;
use gopr_std_base::support::{error, message_of};
use gopr_std_time::time;

use super::ErrHelp;
use super::usage::describe;
use super::values::{self, Value, ValueMethods, is_switch};
use crate::native::succeeded;
use crate::os::{File, Stderr};

/// What `Parse` does about a mistake, once it has explained it.
pub type ErrorHandling = Named<i64>;

/// Return the error.
pub const ContinueOnError: ErrorHandling = 0;
/// Exit with status 2, or 0 after `-help`.
pub const ExitOnError: ErrorHandling = 1;
/// Panic with the error.
pub const PanicOnError: ErrorHandling = 2;

/// A flag that has been defined.
pub struct Flag {
    pub Name: rt::Var<Str>,
    pub Usage: rt::Var<Str>,
    pub Value: rt::Var<Value>,
    pub DefValue: rt::Var<Str>,
}
record!(Flag { Name, Usage, Value, DefValue });

type Flags = rt::Var<Map<Str, Ptr<Flag>>>;

/// Flags that are read together. `Usage`, if set, explains them after a mistake.
pub struct FlagSet {
    pub Usage: rt::Var<rt::Func<(), ()>>,
    name: rt::Var<Str>,
    handling: rt::Var<ErrorHandling>,
    output: rt::Var<io::Writer>,
    defined: Flags,
    given: Flags,
    arguments: rt::Var<Slice<Str>>,
    is_parsed: rt::Var<bool>,
}
record!(FlagSet { Usage, name, handling, output, defined, given, arguments, is_parsed });

/// A set without flags.
pub fn NewFlagSet(name: Str, errorHandling: ErrorHandling) -> Ptr<FlagSet> {
    let flags = Ptr::<FlagSet>::zeroed();
    flags.Init(name, errorHandling);
    flags.Usage.set(rt::Func::new(flags.clone(), |flags, ()| flags.explain()));
    flags
}

fn insert(flags: &Flags, flag: Ptr<Flag>) {
    if flags.get().is_nil() {
        flags.set(Map::make());
    }
    flags.get().set(&flag.Name.get(), flag);
}

fn sorted(flags: &Flags) -> impl Iterator<Item = Ptr<Flag>> {
    let mut flags: Vec<_> = flags.get().iter().collect();
    flags.sort_unstable_by(|a, b| a.0.cmp(&b.0));
    flags.into_iter().map(|(_, flag)| flag)
}

/// Defining and reading flags.
impl FlagSet {
    #[track_caller]
    fn define<T: rt::Value>(
        &self,
        kind: &'static TypeOf<Ptr<T>>,
        variable: &Ptr<T>,
        name: &Str,
        default: T,
        usage: &Str,
    ) -> Ptr<T> {
        variable.set(default);
        self.add(Any::new(kind, variable.clone()), name, usage);
        variable.clone()
    }

    #[track_caller]
    fn add(&self, value: Value, name: &Str, usage: &Str) {
        if name.starts_with(b"-") || name.contains(&b'=') {
            let fault = if name.starts_with(b"-") { "begins with -" } else { "contains =" };
            panic_text(&format!("flag {} {fault}", Quote(name)));
        }
        if !self.Lookup(name).is_nil() {
            panic_text(format!("{} flag redefined: {name}", self.Name()).trim_start());
        }
        let [Name, Usage, DefValue] =
            [name.clone(), usage.clone(), value.String()].map(rt::Var::new);
        insert(&self.defined, Ptr::new(Flag { Name, Usage, Value: value.into(), DefValue }));
    }

    fn assign(&self, name: &Str, value: &Str) -> Error {
        let flag = self.Lookup(name);
        if flag.is_nil() {
            return error(format!("no such flag -{name}"));
        }
        let failure = flag.Value.get().Set(value.clone());
        if failure.is_nil() {
            insert(&self.given, flag);
        }
        failure
    }

    fn print(&self, text: &str) {
        io::write_bytes(&self.Output(), text.as_bytes());
    }

    pub(super) fn explain(&self) {
        let name = self.Name();
        self.print(&if name.is_empty() {
            "Usage:\n".into()
        } else {
            format!("Usage of {name}:\n")
        });
        self.PrintDefaults();
    }

    fn next_argument(&self) -> Option<Str> {
        let next = self.Args().iter().next()?;
        self.arguments.update(|arguments| arguments.from(1));
        Some(next)
    }

    fn read_flags(&self) -> Result<(), Error> {
        while let [b'-', _, ..] = *self.Arg(0) {
            if let [_, b'=', ..] | [_, b'-', b'-' | b'=', ..] = *self.Arg(0) {
                return Err(error(format!("bad flag syntax: {}", self.Arg(0))));
            }
            match self.next_argument() {
                Some(argument) if *argument != *b"--" => self.read_flag(&argument)?,
                _ => break,
            }
        }
        Ok(())
    }

    fn read_flag(&self, argument: &Str) -> Result<(), Error> {
        let text = argument.tail(if argument.starts_with(b"--") { 2 } else { 1 });
        let (name, attached) = match memchr::memchr(b'=', &text) {
            Some(equals) => (text.slice(0, equals as i64), Some(text.tail(equals as i64 + 1))),
            None => (text, None),
        };
        let flag = self.Lookup(&name);
        if flag.is_nil() {
            return Err(match &*name {
                b"h" | b"help" => ErrHelp().get(),
                _ => error(format!("flag provided but not defined: -{name}")),
            });
        }
        let (value, complaint) = match (is_switch(&flag.Value.get()), attached) {
            (true, None) => (lit("true"), format!("invalid boolean flag {name}")),
            (true, Some(value)) => {
                let complaint = format!("invalid boolean value {} for -{name}", Quote(&value));
                (value, complaint)
            }
            (false, attached) => {
                let missing = || error(format!("flag needs an argument: -{name}"));
                let value = attached.or_else(|| self.next_argument()).ok_or_else(missing)?;
                let complaint = format!("invalid value {} for flag -{name}", Quote(&value));
                (value, complaint)
            }
        };
        let explained = |failure| error(format!("{complaint}: {}", message_of(&failure)));
        succeeded(self.assign(&name, &value)).map_err(explained)
    }
}

impl FlagSet {
    /// Reads the flags at the start of `arguments`, which do not include the command's name.
    #[track_caller]
    pub fn Parse(&self, arguments: &Slice<Str>) -> Error {
        self.is_parsed.set(true);
        self.arguments.set(arguments.clone());
        let Err(mistake) = self.read_flags() else { return Any::NIL };
        let wants_help = mistake == ErrHelp().get();
        if !wants_help {
            self.print(&format!("{}\n", message_of(&mistake)));
        }
        match self.Usage.get() {
            usage if usage.is_nil() => self.explain(),
            usage => usage.call(()),
        }
        match self.ErrorHandling() {
            ExitOnError => exit(if wants_help { 0 } else { 2 }),
            PanicOnError => panic(mistake),
            _ => mistake,
        }
    }

    /// Sets its name, and what it does about a mistake.
    pub fn Init(&self, name: Str, errorHandling: ErrorHandling) {
        self.name.set(name);
        self.handling.set(errorHandling);
    }

    /// Its name.
    pub fn Name(&self) -> Str {
        self.name.get()
    }

    /// What it does about a mistake.
    pub fn ErrorHandling(&self) -> ErrorHandling {
        self.handling.get()
    }

    /// Where its messages go; standard error unless that was changed.
    pub fn Output(&self) -> io::Writer {
        let chosen = self.output.get();
        if chosen.is_nil() { File::to_interface(&Stderr().get()) } else { chosen }
    }

    /// Sets where its messages go.
    pub fn SetOutput(&self, output: io::Writer) {
        self.output.set(output);
    }

    /// Defines a flag that takes a bool, and returns its variable.
    #[track_caller]
    pub fn Bool(&self, name: &Str, value: bool, usage: &Str) -> Ptr<bool> {
        self.define(&values::BOOLEAN, &Ptr::zeroed(), name, value, usage)
    }

    /// Defines a flag that stores a bool in `*p`.
    #[track_caller]
    pub fn BoolVar(&self, p: &Ptr<bool>, name: &Str, value: bool, usage: &Str) {
        self.define(&values::BOOLEAN, p, name, value, usage);
    }

    /// Defines a flag that takes an int, and returns its variable.
    #[track_caller]
    pub fn Int(&self, name: &Str, value: i64, usage: &Str) -> Ptr<i64> {
        self.define(&values::INT, &Ptr::zeroed(), name, value, usage)
    }

    /// Defines a flag that stores an int in `*p`.
    #[track_caller]
    pub fn IntVar(&self, p: &Ptr<i64>, name: &Str, value: i64, usage: &Str) {
        self.define(&values::INT, p, name, value, usage);
    }

    /// Defines a flag that takes an int64, and returns its variable.
    #[track_caller]
    pub fn Int64(&self, name: &Str, value: rt::Int64, usage: &Str) -> Ptr<rt::Int64> {
        self.define(&values::INT64, &Ptr::zeroed(), name, value, usage)
    }

    /// Defines a flag that stores an int64 in `*p`.
    #[track_caller]
    pub fn Int64Var(&self, p: &Ptr<rt::Int64>, name: &Str, value: rt::Int64, usage: &Str) {
        self.define(&values::INT64, p, name, value, usage);
    }

    /// Defines a flag that takes a uint, and returns its variable.
    #[track_caller]
    pub fn Uint(&self, name: &Str, value: rt::Uint, usage: &Str) -> Ptr<rt::Uint> {
        self.define(&values::UINT, &Ptr::zeroed(), name, value, usage)
    }

    /// Defines a flag that stores a uint in `*p`.
    #[track_caller]
    pub fn UintVar(&self, p: &Ptr<rt::Uint>, name: &Str, value: rt::Uint, usage: &Str) {
        self.define(&values::UINT, p, name, value, usage);
    }

    /// Defines a flag that takes a uint64, and returns its variable.
    #[track_caller]
    pub fn Uint64(&self, name: &Str, value: u64, usage: &Str) -> Ptr<u64> {
        self.define(&values::UINT64, &Ptr::zeroed(), name, value, usage)
    }

    /// Defines a flag that stores a uint64 in `*p`.
    #[track_caller]
    pub fn Uint64Var(&self, p: &Ptr<u64>, name: &Str, value: u64, usage: &Str) {
        self.define(&values::UINT64, p, name, value, usage);
    }

    /// Defines a flag that takes a float64, and returns its variable.
    #[track_caller]
    pub fn Float64(&self, name: &Str, value: f64, usage: &Str) -> Ptr<f64> {
        self.define(&values::FLOAT, &Ptr::zeroed(), name, value, usage)
    }

    /// Defines a flag that stores a float64 in `*p`.
    #[track_caller]
    pub fn Float64Var(&self, p: &Ptr<f64>, name: &Str, value: f64, usage: &Str) {
        self.define(&values::FLOAT, p, name, value, usage);
    }

    /// Defines a flag that takes a string, and returns its variable.
    #[track_caller]
    pub fn String(&self, name: &Str, value: Str, usage: &Str) -> Ptr<Str> {
        self.define(&values::STRING, &Ptr::zeroed(), name, value, usage)
    }

    /// Defines a flag that stores a string in `*p`.
    #[track_caller]
    pub fn StringVar(&self, p: &Ptr<Str>, name: &Str, value: Str, usage: &Str) {
        self.define(&values::STRING, p, name, value, usage);
    }

    /// Defines a flag that takes a duration, and returns its variable.
    #[track_caller]
    pub fn Duration(&self, name: &Str, value: time::Duration, usage: &Str) -> Ptr<time::Duration> {
        self.define(&values::DURATION, &Ptr::zeroed(), name, value, usage)
    }

    /// Defines a flag that stores a duration in `*p`.
    #[track_caller]
    pub fn DurationVar(
        &self,
        p: &Ptr<time::Duration>,
        name: &Str,
        value: time::Duration,
        usage: &Str,
    ) {
        self.define(&values::DURATION, p, name, value, usage);
    }

    /// Defines a flag that calls `set` with each value.
    #[track_caller]
    pub fn Func(&self, name: &Str, usage: &Str, set: rt::Func<(Str,), Error>) {
        self.Var(Any::new(&values::FUNCTION, set), name, usage);
    }

    /// Like `Func`, for a flag that needs no value.
    #[track_caller]
    pub fn BoolFunc(&self, name: &Str, usage: &Str, set: rt::Func<(Str,), Error>) {
        self.Var(Any::new(&values::SWITCH_FUNCTION, set), name, usage);
    }

    /// Defines a flag whose value is of the program's own type.
    #[track_caller]
    pub fn Var(&self, value: Value, name: &Str, usage: &Str) {
        self.add(value, name, usage);
    }

    /// The flag with this name, or nil.
    pub fn Lookup(&self, name: &Str) -> Ptr<Flag> {
        self.defined.get().get(name)
    }

    /// Gives a flag a value, as the command line would.
    pub fn Set(&self, name: &Str, value: &Str) -> Error {
        self.assign(name, value)
    }

    /// Calls `visit` for each flag that was given, in the order of names.
    pub fn Visit(&self, visit: &rt::Func<(Ptr<Flag>,), ()>) {
        sorted(&self.given).for_each(|flag| visit.call((flag,)));
    }

    /// Calls `visit` for each flag, in the order of names.
    pub fn VisitAll(&self, visit: &rt::Func<(Ptr<Flag>,), ()>) {
        sorted(&self.defined).for_each(|flag| visit.call((flag,)));
    }

    /// Writes each flag's usage and default.
    pub fn PrintDefaults(&self) {
        sorted(&self.defined).for_each(|flag| self.print(&describe(&flag)));
    }

    /// Whether `Parse` has been called.
    pub fn Parsed(&self) -> bool {
        self.is_parsed.get()
    }

    /// How many flags were given.
    pub fn NFlag(&self) -> i64 {
        self.given.get().len()
    }

    /// The arguments after the flags.
    pub fn Args(&self) -> Slice<Str> {
        self.arguments.get()
    }

    /// How many arguments follow the flags.
    pub fn NArg(&self) -> i64 {
        self.arguments.len()
    }

    /// One of the arguments after the flags; empty if there are too few.
    pub fn Arg(&self, i: i64) -> Str {
        self.Args().cells().get(i as usize).map(rt::Var::get).unwrap_or_default()
    }
}
