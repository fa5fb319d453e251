//! Months, weekdays, and the conversion between a count of seconds and a calendar's fields.

use gopr_runtime::{Named, Str, lit};
use jiff::Timestamp;
use jiff::civil::{Date, DateTime};
use jiff::tz::Offset;

/// A month, counted from 1.
pub type Month = Named<i64>;

pub const January: Month = 1;
pub const February: Month = 2;
pub const March: Month = 3;
pub const April: Month = 4;
pub const May: Month = 5;
pub const June: Month = 6;
pub const July: Month = 7;
pub const August: Month = 8;
pub const September: Month = 9;
pub const October: Month = 10;
pub const November: Month = 11;
pub const December: Month = 12;

/// A day of the week, counted from 0.
pub type Weekday = Named<i64>;

pub const Sunday: Weekday = 0;
pub const Monday: Weekday = 1;
pub const Tuesday: Weekday = 2;
pub const Wednesday: Weekday = 3;
pub const Thursday: Weekday = 4;
pub const Friday: Weekday = 5;
pub const Saturday: Weekday = 6;

pub(super) const MONTHS: [&str; 12] = [
    "January",
    "February",
    "March",
    "April",
    "May",
    "June",
    "July",
    "August",
    "September",
    "October",
    "November",
    "December",
];
pub(super) const WEEKDAYS: [&str; 7] =
    ["Sunday", "Monday", "Tuesday", "Wednesday", "Thursday", "Friday", "Saturday"];

/// Its name in English.
pub fn Gopt_Month_String(m: Month) -> Str {
    let name = MONTHS.get(m.wrapping_sub(1) as usize).copied();
    name.map_or_else(|| format!("%!Month({})", m as u64).into(), lit)
}

/// Its name in English.
pub fn Gopt_Weekday_String(d: Weekday) -> Str {
    WEEKDAYS.get(d as usize).copied().map_or_else(|| format!("%!Weekday({})", d as u64).into(), lit)
}

pub(super) const SECONDS_PER_DAY: i64 = 86_400;

// jiff ends at the year 9999, and Go does not. The calendar repeats, weekdays and all, so whole
// cycles are set aside and jiff is asked about the one that begins in 1970.
const YEARS_PER_CYCLE: i64 = 400;
const SECONDS_PER_CYCLE: i64 = 146_097 * SECONDS_PER_DAY;
const FIRST_YEAR: i64 = 1970;

/// What a calendar and a clock show.
#[derive(Clone, Copy)]
pub(super) struct Civil {
    cycles: i64,
    pub fields: DateTime,
}

impl Civil {
    /// `seconds` count from the start of 1970 on that clock.
    #[inline]
    pub fn at(seconds: i64) -> Civil {
        let within = Timestamp::from_second(seconds.rem_euclid(SECONDS_PER_CYCLE));
        let fields = Offset::UTC.to_datetime(within.unwrap_or_default());
        Civil { cycles: seconds.div_euclid(SECONDS_PER_CYCLE), fields }
    }

    pub fn year(self) -> i64 {
        i64::from(self.fields.year()) + self.cycles * YEARS_PER_CYCLE
    }

    pub fn weekday(self) -> Weekday {
        self.fields.weekday().to_sunday_zero_offset().into()
    }

    pub fn iso_week(self) -> (i64, i64) {
        let week = self.fields.date().iso_week_date();
        (i64::from(week.year()) + self.cycles * YEARS_PER_CYCLE, week.week().into())
    }
}

/// `seconds` count from the start of 1970, which was a Thursday.
#[inline]
pub(super) fn to_weekday(seconds: i64) -> Weekday {
    (seconds.div_euclid(SECONDS_PER_DAY) + Thursday).rem_euclid(7)
}

/// The inverse of [`Civil::at`]. A field that is out of range carries into the next.
pub(super) fn seconds_of([year, month, day]: [i64; 3], [hour, minute, second]: [i64; 3]) -> i64 {
    let months = month.wrapping_sub(1);
    let years = year.wrapping_sub(FIRST_YEAR).wrapping_add(months.div_euclid(12));
    let year = FIRST_YEAR + years.rem_euclid(YEARS_PER_CYCLE);
    let first = Date::new(year as i16, (months.rem_euclid(12) + 1) as i8, 1);
    let start = first.and_then(|first| Offset::UTC.to_timestamp(first.into())).unwrap_or_default();
    let parts = [
        (years.div_euclid(YEARS_PER_CYCLE), SECONDS_PER_CYCLE),
        (day.wrapping_sub(1), SECONDS_PER_DAY),
        (hour, 3600),
        (minute, 60),
        (second, 1),
    ];
    let add = |sum: i64, (count, unit): (i64, i64)| sum.wrapping_add(count.wrapping_mul(unit));
    parts.into_iter().fold(start.as_second(), add)
}
