//! Moments in time.

use std::cmp::Ordering;
use std::time::{SystemTime, UNIX_EPOCH};

use gopr_runtime::goroutine::monotonic_time;
use gopr_runtime::{
    Any, Error, Int64, Ptr, Slice, Str, Var, checkpoint, comparable, lit, panic_text, record,
};
use gopr_std_base::support::{built, bytes_of, error};

use super::calendar::{Civil, SECONDS_PER_DAY, seconds_of, to_weekday};
use super::duration::saturated;
use super::format::format;
use super::location::{Zone, utc};
use super::{Duration, Local, Location, Microsecond, Millisecond, Month, Parse, Second, Weekday};
use super::{Gopt_Month_String, RFC3339, RFC3339Nano};

/// From the zero time, the start of the year 1, to the start of 1970.
pub(super) const UNIX_START: i64 = 719_162 * SECONDS_PER_DAY;
const BILLION: i128 = Second as i128;

/// A moment, and the zone to show it in.
pub struct Time {
    /// Since the zero time.
    seconds: Var<i64>,
    nanoseconds: Var<i64>,
    /// The monotonic clock's reading if it came from `Now`, and otherwise zero.
    monotonic: Var<i64>,
    /// Nil for UTC, so that `==` finds the zero time.
    location: Var<Ptr<Location>>,
}
record!(Time { seconds, nanoseconds, monotonic, location });
comparable!(Time { seconds, nanoseconds, monotonic, location });

/// The current time.
pub fn Now() -> Time {
    checkpoint();
    Time { monotonic: monotonic_time().into(), ..from_system_time(SystemTime::now()) }
}

/// How long ago `t` was.
pub fn Since(t: Time) -> Duration {
    checkpoint();
    match t.monotonic.get() {
        0 => Now().Sub(t),
        reading => monotonic_time().saturating_sub(reading),
    }
}

/// How long it is until `t`.
pub fn Until(t: Time) -> Duration {
    t.Sub(Now())
}

/// The local time this long after the start of 1970 in UTC.
pub fn Unix(sec: Int64, nsec: Int64) -> Time {
    Time::at(sec, nsec, Local().get())
}

/// Like `Unix`, in milliseconds.
pub fn UnixMilli(msec: Int64) -> Time {
    Unix(msec / 1000, msec % 1000 * Millisecond)
}

/// Like `Unix`, in microseconds.
pub fn UnixMicro(usec: Int64) -> Time {
    Unix(usec / 1_000_000, usec % 1_000_000 * Microsecond)
}

/// The moment when clocks in `loc` show this. A field that is out of range carries over.
#[track_caller]
#[expect(clippy::too_many_arguments, reason = "Go's signature")]
pub fn Date(
    year: i64,
    month: Month,
    day: i64,
    hour: i64,
    min: i64,
    sec: i64,
    nsec: i64,
    loc: &Ptr<Location>,
) -> Time {
    if loc.is_nil() {
        panic_text("time: missing Location in call to Date");
    }
    let clock = [hour, min, sec.wrapping_add(nsec.div_euclid(Second))];
    let unix = Location::moment_of(loc, seconds_of([year, month, day], clock));
    Time::at(unix, nsec.rem_euclid(Second), loc.clone())
}

#[doc(hidden)]
pub fn from_system_time(time: SystemTime) -> Time {
    match time.duration_since(UNIX_EPOCH).map_err(|earlier| earlier.duration()) {
        Ok(after) => Unix(after.as_secs() as i64, after.subsec_nanos().into()),
        Err(before) => Unix(-(before.as_secs() as i64), -i64::from(before.subsec_nanos())),
    }
}

impl Time {
    #[inline]
    pub(super) fn at(unix: i64, nanoseconds: i64, location: Ptr<Location>) -> Time {
        let seconds = unix.wrapping_add(UNIX_START).wrapping_add(nanoseconds.div_euclid(Second));
        Time {
            seconds: seconds.into(),
            nanoseconds: nanoseconds.rem_euclid(Second).into(),
            monotonic: 0.into(),
            location: if location == utc() { Ptr::NIL } else { location }.into(),
        }
    }

    #[inline]
    fn unix(&self) -> i64 {
        self.seconds.get().wrapping_sub(UNIX_START)
    }

    #[inline]
    fn nanoseconds_since_zero(&self) -> i128 {
        i128::from(self.seconds.get()) * BILLION + i128::from(self.nanoseconds.get())
    }

    /// By the monotonic clock if both have a reading.
    #[inline]
    fn nanoseconds_after(&self, other: &Time) -> i128 {
        match (self.monotonic.get(), other.monotonic.get()) {
            (0, _) | (_, 0) => self.nanoseconds_since_zero() - other.nanoseconds_since_zero(),
            (mine, theirs) => i128::from(mine) - i128::from(theirs),
        }
    }

    #[inline]
    fn order(&self, other: &Time) -> Ordering {
        let get_key = |time: &Time| (time.seconds.get(), time.nanoseconds.get());
        match (self.monotonic.get(), other.monotonic.get()) {
            (0, _) | (_, 0) => get_key(self).cmp(&get_key(other)),
            (own, other) => own.cmp(&other),
        }
    }

    #[inline]
    fn unix_in(&self, unit: Duration) -> i64 {
        self.unix().wrapping_mul(Second / unit).wrapping_add(self.nanoseconds.get() / unit)
    }

    /// The seconds since the start of 1970 on the clock of its zone.
    #[inline]
    fn get_local_seconds(&self) -> i64 {
        self.unix().wrapping_add(Location::offset_at(self.location.view(), self.unix()))
    }

    fn civil(&self) -> Civil {
        Civil::at(self.get_local_seconds())
    }

    fn zone(&self) -> Zone {
        Location::zone_at(&self.location.get(), self.unix())
    }

    fn formatted(&self, layout: &Str) -> Str {
        built(|out| format(out, layout, self.civil(), self.nanoseconds.get(), &self.zone()))
    }

    /// Without a monotonic reading.
    #[inline]
    fn shifted(self, nanoseconds: i64) -> Time {
        let fraction = self.nanoseconds.get() + nanoseconds % Second;
        let carry = i64::from(fraction >= Second) - i64::from(fraction < 0);
        Time {
            seconds: self.seconds.get().wrapping_add(nanoseconds / Second + carry).into(),
            nanoseconds: (fraction - carry * Second).into(),
            monotonic: 0.into(),
            location: self.location,
        }
    }

    fn encoded(&self, method: &str, quote: &[u8]) -> (Slice<u8>, Error) {
        if !(0..=9999).contains(&self.civil().year()) {
            return (Slice::NIL, error(format!("Time.{method}: year outside of range [0,9999]")));
        }
        if Location::offset_at(&self.location.get(), self.unix()).unsigned_abs() >= 24 * 60 * 60 {
            let message = format!("Time.{method}: timezone hour outside of range [0,23]");
            return (Slice::NIL, error(message));
        }
        (bytes_of(&[quote, &self.formatted(&lit(RFC3339Nano)), quote].concat()), Any::NIL)
    }

    fn decode(this: &Ptr<Time>, text: &[u8]) -> Error {
        let (time, failure) = Parse(&lit(RFC3339), &Str::new(text));
        this.set(time);
        failure
    }

    /// The time `d` later.
    #[inline]
    pub fn Add(self, d: Duration) -> Time {
        let reading = Some(self.monotonic.get()).filter(|&reading| reading != 0);
        let monotonic = reading.and_then(|reading| reading.checked_add(d)).unwrap_or(0);
        Time { monotonic: monotonic.into(), ..self.shifted(d) }
    }

    /// The same time of day, so many years, months and days later.
    pub fn AddDate(self, years: i64, months: i64, days: i64) -> Time {
        let (year, month, day) = self.clone().Date();
        let (hour, min, sec) = self.clone().Clock();
        let (year, month) = (year.wrapping_add(years), month.wrapping_add(months));
        let nsec = self.nanoseconds.get();
        Date(year, month, day.wrapping_add(days), hour, min, sec, nsec, &self.Location())
    }

    /// How long after `u` it is.
    #[inline]
    pub fn Sub(self, u: Time) -> Duration {
        saturated(self.nanoseconds_after(&u))
    }

    /// Whether it is earlier than `u`.
    #[inline]
    pub fn Before(self, u: Time) -> bool {
        self.order(&u).is_lt()
    }

    /// Whether it is later than `u`.
    #[inline]
    pub fn After(self, u: Time) -> bool {
        self.order(&u).is_gt()
    }

    /// Whether the two are one moment, whatever their zones.
    #[inline]
    pub fn Equal(self, u: Time) -> bool {
        self.order(&u).is_eq()
    }

    /// -1, 0 or 1, as it is before, at or after `u`.
    #[inline]
    pub fn Compare(self, u: Time) -> i64 {
        self.order(&u) as i64
    }

    /// Whether it is the start of the year 1 in UTC.
    #[inline]
    pub fn IsZero(self) -> bool {
        self.nanoseconds_since_zero() == 0
    }

    /// Rounded down to a multiple of `d` since the zero time.
    #[inline]
    pub fn Truncate(self, d: Duration) -> Time {
        let excess = match d.max(1) {
            // Division of 128 bits is several times slower.
            d if d % Second == 0 => {
                self.seconds.get().rem_euclid(d / Second) * Second + self.nanoseconds.get()
            }
            d => self.nanoseconds_since_zero().rem_euclid(d.into()) as i64,
        };
        self.shifted(-excess)
    }

    /// Rounded to the nearest multiple of `d` since the zero time; a half goes up.
    pub fn Round(self, d: Duration) -> Time {
        self.shifted(d.max(0) / 2).Truncate(d)
    }

    /// Its year, month and day.
    pub fn Date(self) -> (i64, Month, i64) {
        let civil = self.civil();
        (civil.year(), civil.fields.month().into(), civil.fields.day().into())
    }

    /// Its hour, minute and second.
    #[inline]
    pub fn Clock(self) -> (i64, i64, i64) {
        let seconds = self.get_local_seconds().rem_euclid(SECONDS_PER_DAY);
        (seconds / 3600, seconds / 60 % 60, seconds % 60)
    }

    /// Its year.
    #[inline]
    pub fn Year(self) -> i64 {
        self.Date().0
    }

    /// Its month.
    #[inline]
    pub fn Month(self) -> Month {
        self.Date().1
    }

    /// Its day of the month.
    #[inline]
    pub fn Day(self) -> i64 {
        self.Date().2
    }

    /// Its hour, from 0 to 23.
    #[inline]
    pub fn Hour(self) -> i64 {
        self.Clock().0
    }

    /// Its minute of the hour.
    #[inline]
    pub fn Minute(self) -> i64 {
        self.Clock().1
    }

    /// Its second of the minute.
    #[inline]
    pub fn Second(self) -> i64 {
        self.Clock().2
    }

    /// Its nanosecond of the second.
    #[inline]
    pub fn Nanosecond(self) -> i64 {
        self.nanoseconds.get()
    }

    /// Its day of the week.
    #[inline]
    pub fn Weekday(self) -> Weekday {
        to_weekday(self.get_local_seconds())
    }

    /// Its day of the year, counted from 1.
    pub fn YearDay(self) -> i64 {
        self.civil().fields.day_of_year().into()
    }

    /// Its year and week by ISO 8601.
    pub fn ISOWeek(self) -> (i64, i64) {
        self.civil().iso_week()
    }

    /// Seconds since the start of 1970 in UTC.
    #[inline]
    pub fn Unix(self) -> Int64 {
        self.unix()
    }

    /// Milliseconds since the start of 1970 in UTC.
    #[inline]
    pub fn UnixMilli(self) -> Int64 {
        self.unix_in(Millisecond)
    }

    /// Microseconds since the start of 1970 in UTC.
    #[inline]
    pub fn UnixMicro(self) -> Int64 {
        self.unix_in(Microsecond)
    }

    /// Nanoseconds since the start of 1970 in UTC.
    #[inline]
    pub fn UnixNano(self) -> Int64 {
        self.unix_in(1)
    }

    /// The same moment, shown in `loc`.
    #[track_caller]
    pub fn In(self, loc: &Ptr<Location>) -> Time {
        if loc.is_nil() {
            panic_text("time: missing Location in call to Time.In");
        }
        Time::at(self.unix(), self.nanoseconds.get(), loc.clone())
    }

    /// The same moment, shown in UTC.
    #[inline]
    pub fn UTC(self) -> Time {
        self.In(&utc())
    }

    /// The same moment, shown in the system's zone.
    pub fn Local(self) -> Time {
        self.In(&Local().get())
    }

    /// The zone that it is shown in.
    pub fn Location(self) -> Ptr<Location> {
        Some(self.location.get()).filter(|location| !location.is_nil()).unwrap_or_else(utc)
    }

    /// Its zone's abbreviation, and offset in seconds east of UTC.
    pub fn Zone(self) -> (Str, i64) {
        let zone = self.zone();
        (zone.abbreviation, zone.offset)
    }

    /// Whether daylight saving time is in force.
    pub fn IsDST(self) -> bool {
        self.zone().is_dst
    }

    /// Written as `layout` writes the reference time, `Mon Jan 2 15:04:05 MST 2006`.
    #[inline]
    pub fn Format(self, layout: &Str) -> Str {
        self.formatted(layout)
    }

    /// Appends what `Format` gives.
    pub fn AppendFormat(self, b: Slice<u8>, layout: &Str) -> Slice<u8> {
        b.append_str(&self.Format(layout))
    }

    /// In full, for debugging.
    pub fn String(self) -> Str {
        let mut text = self.formatted(&lit("2006-01-02 15:04:05.999999999 -0700 MST"));
        let reading = self.monotonic.get();
        if reading != 0 {
            let sign = if reading < 0 { '-' } else { '+' };
            let (whole, part) = ((reading / Second).abs(), (reading % Second).abs());
            text.push(format!(" m={sign}{whole}.{part:09}").as_bytes());
        }
        text
    }

    /// As the call of `Date` that makes it.
    pub fn GoString(self) -> Str {
        let (year, month, day) = self.clone().Date();
        let (hour, min, sec) = self.clone().Clock();
        let (month, nsec) = (Gopt_Month_String(month), self.nanoseconds.get());
        let location = match self.location.get() {
            location if location.is_nil() => "UTC".into(),
            location if location == Local().get() => "Local".into(),
            location => format!("Location({})", super::parse::quote(&Location::String(&location))),
        };
        let date = format!("{year}, time.{month}, {day}");
        format!("time.Date({date}, {hour}, {min}, {sec}, {nsec}, time.{location})").into()
    }

    /// By RFC 3339.
    pub fn MarshalText(self) -> (Slice<u8>, Error) {
        self.encoded("MarshalText", b"")
    }

    /// By RFC 3339, in quotes.
    pub fn MarshalJSON(self) -> (Slice<u8>, Error) {
        self.encoded("MarshalJSON", b"\"")
    }

    /// Reads what `MarshalText` writes.
    pub fn UnmarshalText(this: &Ptr<Self>, data: &Slice<u8>) -> Error {
        Time::decode(this, data.lend())
    }

    /// Reads what `MarshalJSON` writes; `null` changes nothing.
    pub fn UnmarshalJSON(this: &Ptr<Self>, data: &Slice<u8>) -> Error {
        match data.lend() {
            b"null" => Any::NIL,
            [b'"', text @ .., b'"'] => Time::decode(this, text),
            _ => error("Time.UnmarshalJSON: input is not a JSON string"),
        }
    }
}
