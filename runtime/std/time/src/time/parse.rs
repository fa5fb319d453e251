//! Reads a time by a layout.

use std::ops::RangeInclusive;

use gopr_runtime::{Any, Error, Field, Method, Ptr, STRING, Str, TypeOf, Var, record};
use gopr_std_base::support::has_prefix;

use super::calendar::{Civil, MONTHS, SECONDS_PER_DAY, WEEKDAYS, seconds_of};
use super::duration::{number_of, take_while};
use super::layout::{Element, Unit, get_elements, name_as, offset_fields};
use super::location::utc;
use super::{FixedZone, Local, Location, Time};

/// Says why a text is not a time.
pub struct ParseError {
    pub Layout: Var<Str>,
    pub Value: Var<Str>,
    pub LayoutElem: Var<Str>,
    pub ValueElem: Var<Str>,
    pub Message: Var<Str>,
}
record!(ParseError { Layout, Value, LayoutElem, ValueElem, Message });

static PARSE_ERROR: TypeOf<ParseError> = TypeOf::record(
    "time.ParseError",
    &[
        Field::new("Layout", &STRING),
        Field::new("Value", &STRING),
        Field::new("LayoutElem", &STRING),
        Field::new("ValueElem", &STRING),
        Field::new("Message", &STRING),
    ],
);
static PARSE_ERROR_POINTER: TypeOf<Ptr<ParseError>> =
    TypeOf::pointer("*time.ParseError", &PARSE_ERROR)
        .methods(&[Method::new("Error", |this, ()| this.receiver::<Ptr<ParseError>>().Error())]);

impl ParseError {
    /// The message.
    pub fn Error(&self) -> Str {
        let [value, layout, found, wanted] =
            [&self.Value, &self.Layout, &self.ValueElem, &self.LayoutElem].map(|s| quote(&s.get()));
        match self.Message.get() {
            message if message.is_empty() => {
                format!("parsing time {value} as {layout}: cannot parse {found} as {wanted}").into()
            }
            message => format!("parsing time {value}{message}").into(),
        }
    }
}

/// This package's messages show what is not printable ASCII byte by byte.
pub(super) fn quote(text: &[u8]) -> String {
    let escape = |&byte: &u8| match byte {
        b'"' | b'\\' => format!("\\{}", char::from(byte)),
        b' '..=0x7f => char::from(byte).to_string(),
        _ => format!("\\x{byte:02x}"),
    };
    format!("\"{}\"", text.iter().map(escape).collect::<String>())
}

/// Reads a time that is written like `layout`. Without a zone it is in UTC.
pub fn Parse(layout: &Str, value: &Str) -> (Time, Error) {
    parse(layout, value, &utc(), &Local().get())
}

/// Like `Parse`, but without a zone the time is in `loc`.
pub fn ParseInLocation(layout: &Str, value: &Str, loc: &Ptr<Location>) -> (Time, Error) {
    parse(layout, value, loc, loc)
}

enum Fault {
    Mismatch,
    OutOfRange(&'static str),
    Other(String),
}

/// A zone in the text that agrees with `familiar` is taken to be that location.
fn parse(
    layout: &Str,
    value: &Str,
    default: &Ptr<Location>,
    familiar: &Ptr<Location>,
) -> (Time, Error) {
    let mut reading = Reading { rest: value, ..Reading::default() };
    let mut place: (&[u8], &[u8]);
    let (elements, layout_text) = (get_elements(layout), layout.as_bytes());
    let mut rest = &*elements;
    let outcome = loop {
        let Some(&(element, ref range)) = rest.split_off_first() else {
            place = (b"", reading.rest);
            break reading.shown();
        };
        let text = &layout_text[range.clone()];
        place = (text, reading.rest);
        if let Err(fault) = reading.read(element, text, rest.first().map(|next| next.0)) {
            if element == Element::Literal || matches!(fault, Fault::OutOfRange(_)) {
                place.1 = reading.rest;
            }
            break Err(fault);
        }
    };
    let message = match outcome {
        Ok(shown) => return (reading.locate(shown, default, familiar), Any::NIL),
        Err(Fault::Mismatch) => String::new(),
        Err(Fault::OutOfRange(what)) => format!(": {what} out of range"),
        Err(Fault::Other(message)) => format!(": {message}"),
    };
    let failure = ParseError {
        Layout: layout.clone().into(),
        Value: value.clone().into(),
        LayoutElem: Str::new(place.0).into(),
        ValueElem: Str::new(place.1).into(),
        Message: Str::from(message).into(),
    };
    (Time::default(), Any::new(&PARSE_ERROR_POINTER, Ptr::new(failure)))
}

/// What has been read so far.
#[derive(Default)]
struct Reading<'a> {
    rest: &'a [u8],
    year: i64,
    month: Option<i64>,
    day: Option<i64>,
    year_day: Option<i64>,
    clock: [i64; 3],
    nanoseconds: i64,
    is_afternoon: Option<bool>,
    is_utc: bool,
    offset: Option<i64>,
    abbreviation: &'a [u8],
}

impl Reading<'_> {
    fn read(&mut self, element: Element, text: &[u8], next: Option<Element>) -> Result<(), Fault> {
        match element {
            Element::Literal => self.literal(text)?,
            Element::Number(unit) => {
                self.number(unit, text)?;
                // Seconds may have a fraction even if the layout shows none.
                if unit == Unit::Second && next != Some(Element::Fraction) {
                    self.optional_fraction();
                }
            }
            Element::MonthName => self.month = Some(self.name(text, &MONTHS)? + 1),
            Element::WeekdayName => _ = self.name(text, &WEEKDAYS)?,
            Element::Meridiem => {
                let morning = if text == b"PM" { b"AM" } else { b"am" };
                let is_afternoon = self.skip(text);
                require(is_afternoon || self.skip(morning))?;
                self.is_afternoon = Some(is_afternoon);
            }
            Element::ZoneName if self.skip(b"UTC") => self.is_utc = true,
            Element::ZoneName => {
                let length = abbreviation_length(self.rest).ok_or(Fault::Mismatch)?;
                (self.abbreviation, self.rest) = self.rest.split_at(length);
            }
            Element::Offset if text[0] == b'Z' && self.skip(b"Z") => self.is_utc = true,
            Element::Offset => self.offset = Some(self.offset(text)?),
            Element::Fraction if text[1] == b'9' => self.optional_fraction(),
            Element::Fraction => {
                require(self.skip(b".") || self.skip(b","))?;
                let digits = self.rest.split_off(..text.len() - 1).ok_or(Fault::Mismatch)?;
                require(digits.iter().all(u8::is_ascii_digit))?;
                self.nanoseconds = nanoseconds_of(digits);
            }
        }
        Ok(())
    }

    #[inline]
    fn skip(&mut self, prefix: &[u8]) -> bool {
        has_prefix(self.rest, prefix) && self.rest.split_off(..prefix.len()).is_some()
    }

    /// Any run of spaces matches any other.
    fn literal(&mut self, mut text: &[u8]) -> Result<(), Fault> {
        while let Some(byte) = text.split_off_first() {
            if *byte == b' ' {
                take_while(&mut text, |&byte| byte == b' ');
                let spaces = take_while(&mut self.rest, |&byte| byte == b' ');
                require(!spaces.is_empty() || self.rest.is_empty())?;
            } else {
                require(self.skip(&[*byte]))?;
            }
        }
        Ok(())
    }

    #[inline]
    fn digits(&mut self, count: RangeInclusive<usize>) -> Result<i64, Fault> {
        let digits = self.rest.iter().take(*count.end()).take_while(|byte| byte.is_ascii_digit());
        let add =
            |(number, length), digit: &u8| (number * 10 + i64::from(digit - b'0'), length + 1);
        let (number, length) = digits.fold((0, 0), add);
        require(count.contains(&length))?;
        self.rest = &self.rest[length..];
        Ok(number)
    }

    fn number(&mut self, unit: Unit, text: &[u8]) -> Result<(), Fault> {
        for _ in text.iter().take_while(|&&byte| byte == b'_') {
            self.skip(b" ");
        }
        let is_padded = text[0] == b'0' || unit == Unit::Year;
        let number = self.digits(if is_padded { text.len() } else { 1 }..=text.len().max(2))?;
        match unit {
            Unit::Year => self.year = number,
            Unit::ShortYear => self.year = number + if number < 69 { 2000 } else { 1900 },
            Unit::Month => self.month = Some(within(number, 1..=12, "month")?),
            Unit::Day => self.day = Some(number),
            Unit::YearDay => self.year_day = Some(number),
            Unit::Hour => self.clock[0] = within(number, 0..=23, "hour")?,
            Unit::Hour12 => self.clock[0] = within(number, 0..=12, "hour")?,
            Unit::Minute => self.clock[1] = within(number, 0..=59, "minute")?,
            Unit::Second => self.clock[2] = within(number, 0..=59, "second")?,
        }
        Ok(())
    }

    /// The position of the name that comes next, in any case.
    fn name(&mut self, text: &[u8], names: &[&'static str]) -> Result<i64, Fault> {
        for (position, name) in names.iter().map(|name| name_as(text, name)).enumerate() {
            if self.rest.get(..name.len()).is_some_and(|start| start.eq_ignore_ascii_case(name)) {
                self.rest = &self.rest[name.len()..];
                return Ok(position as i64);
            }
        }
        Err(Fault::Mismatch)
    }

    fn optional_fraction(&mut self) {
        if let [b'.' | b',', b'0'..=b'9', ..] = self.rest {
            self.rest = &self.rest[1..];
            self.nanoseconds = nanoseconds_of(take_while(&mut self.rest, u8::is_ascii_digit));
        }
    }

    fn offset(&mut self, text: &[u8]) -> Result<i64, Fault> {
        let is_west = self.skip(b"-");
        require(is_west || self.skip(b"+"))?;
        let limits = [
            (24, "time zone offset hour"),
            (60, "time zone offset minute"),
            (60, "time zone offset second"),
        ];
        let mut offset = 0;
        for ((seconds, separator), (most, what)) in offset_fields(text).zip(limits) {
            require(self.skip(separator))?;
            offset += within(self.digits(2..=2)?, 0..=most, what)? * seconds;
        }
        Ok(if is_west { -offset } else { offset })
    }

    /// The seconds since 1970 on the clock that the text shows.
    fn shown(&self) -> Result<i64, Fault> {
        if !self.rest.is_empty() {
            return Err(Fault::Other(format!("extra text: {}", quote(self.rest))));
        }
        let mut clock = self.clock;
        match self.is_afternoon {
            Some(true) if clock[0] < 12 => clock[0] += 12,
            Some(false) if clock[0] == 12 => clock[0] = 0,
            _ => {}
        }
        let Some(year_day) = self.year_day else {
            let day = self.day.unwrap_or(1);
            let start = seconds_of([self.year, self.month.unwrap_or(1), 1], clock);
            if !(1..=28).contains(&day) {
                within(day, 1..=Civil::at(start).fields.days_in_month().into(), "day")?;
            }
            return Ok(start + (day - 1) * SECONDS_PER_DAY);
        };
        let shown = seconds_of([self.year, 1, year_day], clock);
        let civil = Civil::at(shown);
        within(civil.year(), self.year..=self.year, "day-of-year")?;
        let given =
            [(self.month, civil.fields.month(), "month"), (self.day, civil.fields.day(), "day")];
        match given.iter().find(|(given, own, _)| given.is_some_and(|given| given != (*own).into()))
        {
            Some((.., what)) => Err(Fault::Other(format!("day-of-year does not match {what}"))),
            None => Ok(shown),
        }
    }

    fn locate(&self, shown: i64, default: &Ptr<Location>, familiar: &Ptr<Location>) -> Time {
        let abbreviation = Str::new(self.abbreviation);
        let (unix, location) = if self.is_utc {
            (shown, utc())
        } else if let Some(offset) = self.offset {
            let zone = Location::zone_at(familiar, shown - offset);
            let agrees = zone.offset == offset
                && (abbreviation.is_empty() || abbreviation == zone.abbreviation);
            (
                shown - offset,
                if agrees { familiar.clone() } else { FixedZone(&abbreviation, offset) },
            )
        } else if abbreviation.is_empty() {
            (Location::moment_of(default, shown), default.clone())
        } else {
            // A location's other abbreviation is in force at some other season.
            let seasons = (0..4).map(|season| shown + season * 91 * SECONDS_PER_DAY);
            let mut zones = seasons.map(|moment| Location::zone_at(familiar, moment));
            match zones.find(|zone| zone.abbreviation == abbreviation) {
                Some(zone) => (shown - zone.offset, familiar.clone()),
                None => {
                    let hours = abbreviation.to_text().strip_prefix("GMT").map(str::parse::<i64>);
                    let hours = hours.and_then(Result::ok).unwrap_or(0);
                    (shown, FixedZone(&abbreviation, hours * 3600))
                }
            }
        };
        Time::at(unix, self.nanoseconds, location)
    }
}

fn require(condition: bool) -> Result<(), Fault> {
    if condition { Ok(()) } else { Err(Fault::Mismatch) }
}

fn within(number: i64, range: RangeInclusive<i64>, what: &'static str) -> Result<i64, Fault> {
    if range.contains(&number) { Ok(number) } else { Err(Fault::OutOfRange(what)) }
}

fn nanoseconds_of(fraction: &[u8]) -> i64 {
    let digits = &fraction[..fraction.len().min(9)];
    number_of(digits) as i64 * 10_i64.pow(9 - digits.len() as u32)
}

/// Abbreviations have no standard, so this goes by how those in use look.
fn abbreviation_length(text: &[u8]) -> Option<usize> {
    let signed_hours = |text: &[u8]| {
        let [b'+' | b'-', digits @ ..] = text else { return None };
        let digits = take_while(&mut &*digits, u8::is_ascii_digit);
        (!digits.is_empty() && number_of(digits) <= 23).then_some(1 + digits.len())
    };
    if let Some(after) = text.strip_prefix(b"GMT") {
        return Some(3 + signed_hours(after).unwrap_or(0));
    }
    match take_while(&mut &*text, u8::is_ascii_uppercase) {
        _ if text.starts_with(b"ChST") || text.starts_with(b"MeST") => Some(4),
        [] => signed_hours(text).filter(|_| text.len() >= 3),
        letters @ ([_, _, _] | [_, _, _, b'T'] | [_, _, _, _, b'T'] | b"WITA") => {
            Some(letters.len())
        }
        _ => None,
    }
}
