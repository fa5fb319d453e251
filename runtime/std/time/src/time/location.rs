//! Time zones, whose rules jiff reads from the system.

use std::sync::LazyLock;

use gopr_runtime::{Any, Error, Ptr, Shared, Str, Untraced, Var, Variable, lit, record, variable};
use gopr_std_base::support::error;
use jiff::Timestamp;
use jiff::tz::TimeZone;

/// A time zone.
pub struct Location {
    name: Var<Str>,
    /// Of a fixed zone.
    offset: Var<i64>,
    /// Nil for a fixed zone.
    rules: Var<Shared<Untraced<Rules>>>,
}
record!(Location { name, offset, rules });

enum Rules {
    /// Read when they are first needed, which for most programs is never.
    System,
    Loaded(TimeZone),
}

/// What a location's clocks do at some moment.
pub(super) struct Zone {
    pub abbreviation: Str,
    /// Seconds east of UTC.
    pub offset: i64,
    pub is_dst: bool,
}

/// Coordinated Universal Time.
pub fn UTC() -> Variable<Ptr<Location>> {
    variable!(Ptr<Location>, utc())
}

/// The system's time zone.
pub fn Local() -> Variable<Ptr<Location>> {
    variable!(Ptr<Location>, with_rules(lit("Local"), Rules::System))
}

/// What `UTC` holds unless the program assigns to it.
#[inline]
pub(super) fn utc() -> Ptr<Location> {
    variable!(Location, Location { name: lit("UTC").into(), ..Location::default() })
}

fn with_rules(name: Str, rules: Rules) -> Ptr<Location> {
    let rules = Shared::new(Untraced(rules)).into();
    Ptr::new(Location { name: name.into(), offset: 0.into(), rules })
}

/// A zone that is always `offset` seconds east of UTC.
pub fn FixedZone(name: &Str, offset: i64) -> Ptr<Location> {
    Ptr::new(Location { name: name.clone().into(), offset: offset.into(), rules: Var::default() })
}

/// The zone with a name such as `Europe/Paris`, `UTC` or `Local`.
pub fn LoadLocation(name: &Str) -> (Ptr<Location>, Error) {
    match &*name.to_text() {
        "" | "UTC" => (utc(), Any::NIL),
        "Local" => (Local().get(), Any::NIL),
        text if text.contains("..") || text.starts_with(['/', '\\']) => {
            (Ptr::NIL, error("time: invalid location name"))
        }
        text => match TimeZone::get(text) {
            // jiff ignores the case of a name, and Go does not.
            Ok(zone) if zone.iana_name() == Some(text) => {
                (with_rules(name.clone(), Rules::Loaded(zone)), Any::NIL)
            }
            _ => (Ptr::NIL, error(format!("unknown time zone {text}"))),
        },
    }
}

impl Location {
    /// The name that it was made with.
    pub fn String(this: &Ptr<Self>) -> Str {
        if this.is_nil() { lit("UTC") } else { this.name.get() }
    }

    /// Nil is UTC.
    #[inline]
    pub(super) fn offset_at(this: &Ptr<Self>, unix: i64) -> i64 {
        if this.is_nil() {
            return 0;
        }
        let offset = this.ask_rules(unix, |rules, moment| rules.to_offset(moment).seconds().into());
        offset.unwrap_or_else(|| this.offset.get())
    }

    pub(super) fn zone_at(this: &Ptr<Self>, unix: i64) -> Zone {
        let fixed = || Zone {
            abbreviation: Location::String(this),
            offset: Location::offset_at(this, unix),
            is_dst: false,
        };
        let by_rules = |rules: &TimeZone, moment| {
            let info = rules.to_offset_info(moment);
            let (offset, is_dst) = (info.offset().seconds().into(), info.dst().is_dst());
            Zone { abbreviation: info.abbreviation().into(), offset, is_dst }
        };
        if this.is_nil() { fixed() } else { this.ask_rules(unix, by_rules).unwrap_or_else(fixed) }
    }

    /// When its clocks show this many seconds since 1970. A reading that a change of offset skips
    /// or repeats is settled as Go settles it, by the offset at about that time.
    pub(super) fn moment_of(this: &Ptr<Self>, shown: i64) -> i64 {
        let estimate = shown.wrapping_sub(Location::offset_at(this, shown));
        shown.wrapping_sub(Location::offset_at(this, estimate))
    }

    fn ask_rules<R>(&self, unix: i64, ask: impl FnOnce(&TimeZone, Timestamp) -> R) -> Option<R> {
        static SYSTEM: LazyLock<TimeZone> =
            LazyLock::new(|| TimeZone::try_system().unwrap_or(TimeZone::UTC));
        /// The Gregorian calendar, and so a zone's final rule, repeats every 400 years.
        const CYCLE_SECONDS: i64 = 146_097 * 24 * 60 * 60;
        let last_cycle_start = Timestamp::MAX.as_second() - 2 * CYCLE_SECONDS;
        let folded = match unix > last_cycle_start {
            true => last_cycle_start + (unix - last_cycle_start) % CYCLE_SECONDS,
            false => unix,
        };
        let moment = Timestamp::from_second(folded).unwrap_or(Timestamp::MIN);
        Some(match &self.rules.get().get()?.0 {
            Rules::System => ask(&SYSTEM, moment),
            Rules::Loaded(rules) => ask(rules, moment),
        })
    }
}
