//! Lengths of time.

use gopr_runtime::{Any, Error, Int64, Named, Str, lit};
use gopr_std_base::support::integer::Decimal;
use gopr_std_base::support::{built, error};

use super::parse::quote;

/// A length of time, in nanoseconds.
pub type Duration = Named<Int64>;

pub const Nanosecond: Duration = 1;
pub const Microsecond: Duration = 1000 * Nanosecond;
pub const Millisecond: Duration = 1000 * Microsecond;
pub const Second: Duration = 1000 * Millisecond;
pub const Minute: Duration = 60 * Second;
pub const Hour: Duration = 60 * Minute;

/// Of the spellings of a unit, the first is the one that is printed.
const UNITS: [(&str, Duration); 8] = [
    ("h", Hour),
    ("m", Minute),
    ("s", Second),
    ("ms", Millisecond),
    ("\u{b5}s", Microsecond),
    ("\u{3bc}s", Microsecond),
    ("us", Microsecond),
    ("ns", Nanosecond),
];

#[doc(hidden)]
pub fn from_std_duration(d: std::time::Duration) -> Duration {
    saturated(d.as_nanos() as i128)
}

#[inline]
pub(super) fn saturated(nanoseconds: i128) -> Duration {
    nanoseconds.clamp(i64::MIN.into(), i64::MAX.into()) as i64
}

/// In the form `1h2m0.5s`, or `1.5ms` below a second.
pub fn Gopt_Duration_String(d: Duration) -> Str {
    let length = d.unsigned_abs();
    let mut units = UNITS.into_iter().map(|(name, size)| (name, size as u64));
    let is_last = |&(_, size): &(&str, u64)| size <= length.min(Second as u64);
    let Some((name, size)) = units.clone().find(is_last) else { return lit("0s") };

    built(|out| {
        out.extend((d < 0).then_some(b'-'));
        let mut rest = length;
        for (name, size) in units.by_ref().take(2).filter(|&(_, size)| size <= length) {
            out.extend(Decimal::unsigned(rest / size).iter().chain(name.as_bytes()));
            rest %= size;
        }
        out.extend(Decimal::unsigned(rest / size).iter());
        // Adding `size` gives the fraction its leading zeros, after a 1.
        let fraction = Decimal::unsigned(size + rest % size);
        if let Some(last @ 1..) = fraction.iter().rposition(|&digit| digit != b'0') {
            out.extend(b".".iter().chain(&fraction[1..=last]));
        }
        out.extend(name.as_bytes());
    })
}

/// In whole nanoseconds.
#[inline]
pub fn Gopt_Duration_Nanoseconds(d: Duration) -> Int64 {
    d
}

/// In whole microseconds.
#[inline]
pub fn Gopt_Duration_Microseconds(d: Duration) -> Int64 {
    d / Microsecond
}

/// In whole milliseconds.
#[inline]
pub fn Gopt_Duration_Milliseconds(d: Duration) -> Int64 {
    d / Millisecond
}

/// In seconds.
#[inline]
pub fn Gopt_Duration_Seconds(d: Duration) -> f64 {
    measured_in(d, Second)
}

/// In minutes.
#[inline]
pub fn Gopt_Duration_Minutes(d: Duration) -> f64 {
    measured_in(d, Minute)
}

/// In hours.
#[inline]
pub fn Gopt_Duration_Hours(d: Duration) -> f64 {
    measured_in(d, Hour)
}

/// Whole units are converted apart, so that a long duration loses no precision.
#[inline]
fn measured_in(d: Duration, unit: Duration) -> f64 {
    (d / unit) as f64 + (d % unit) as f64 / unit as f64
}

/// Without its sign.
pub fn Gopt_Duration_Abs(d: Duration) -> Duration {
    d.saturating_abs()
}

/// Rounded towards zero to a multiple of `m`.
pub fn Gopt_Duration_Truncate(d: Duration, m: Duration) -> Duration {
    if m > 0 { d - d % m } else { d }
}

/// Rounded to the nearest multiple of `m`; a half goes away from zero.
pub fn Gopt_Duration_Round(d: Duration, m: Duration) -> Duration {
    if m <= 0 {
        return d;
    }
    let (d, m) = (i128::from(d), i128::from(m));
    saturated((d + d.signum() * (m / 2)) / m * m)
}

/// Reads a duration such as `300ms` or `-1.5h`.
pub fn ParseDuration(s: &Str) -> (Duration, Error) {
    match duration_of(s) {
        Ok(duration) => (duration, Any::NIL),
        Err(fault) => (0, error(format!("time: {fault} {}", quote(s)))),
    }
}

fn duration_of(text: &[u8]) -> Result<Duration, String> {
    let invalid = || String::from("invalid duration");
    let (sign, mut rest) = match text {
        [b'-', rest @ ..] => (-1, rest),
        [b'+', rest @ ..] => (1, rest),
        _ => (1, text),
    };
    if rest == b"0" {
        return Ok(0);
    }
    let mut total = 0;
    loop {
        let whole = take_while(&mut rest, u8::is_ascii_digit);
        let mut fraction: &[u8] = &[];
        if let [b'.', after @ ..] = rest {
            rest = after;
            fraction = take_while(&mut rest, u8::is_ascii_digit);
        }
        if whole.is_empty() && fraction.is_empty() {
            return Err(invalid());
        }
        let unit = match take_while(&mut rest, |byte| !matches!(byte, b'0'..=b'9' | b'.')) {
            [] => return Err("missing unit in duration".into()),
            name => match UNITS.iter().find(|unit| unit.0.as_bytes() == name) {
                Some(unit) => i128::from(unit.1),
                None => return Err(format!("unknown unit {} in duration", quote(name))),
            },
        };
        let fraction = &fraction[..fraction.len().min(19)];
        // In floating point, so that a long run of threes after `0.` makes a whole third.
        let scale = unit as f64 / 10_f64.powi(fraction.len() as i32);
        let part = (number_of(fraction) as f64 * scale) as i128;
        total += sign * (number_of(whole) * unit + part);
        let duration = i64::try_from(total).map_err(|_| invalid())?;
        if rest.is_empty() {
            return Ok(duration);
        }
    }
}

pub(super) fn take_while<'a>(rest: &mut &'a [u8], accepts: fn(&u8) -> bool) -> &'a [u8] {
    let (taken, left) = rest.split_at(rest.iter().take_while(|byte| accepts(byte)).count());
    *rest = left;
    taken
}

/// A number that no duration could hold stops growing.
pub(super) fn number_of(digits: &[u8]) -> i128 {
    digits.iter().fold(0, |number, digit| (number * 10 + i128::from(digit - b'0')).min(1 << 64))
}
