//! Layouts: the reference time, written as a program wants its times to be.

use std::cell::RefCell;
use std::collections::VecDeque;
use std::mem::ManuallyDrop;
use std::ops::Range;
use std::rc::Rc;

use gopr_runtime::{Str, Untyped};

pub const Layout: Untyped<&str> = "01/02 03:04:05PM '06 -0700";
pub const ANSIC: Untyped<&str> = "Mon Jan _2 15:04:05 2006";
pub const UnixDate: Untyped<&str> = "Mon Jan _2 15:04:05 MST 2006";
pub const RubyDate: Untyped<&str> = "Mon Jan 02 15:04:05 -0700 2006";
pub const RFC822: Untyped<&str> = "02 Jan 06 15:04 MST";
pub const RFC822Z: Untyped<&str> = "02 Jan 06 15:04 -0700";
pub const RFC850: Untyped<&str> = "Monday, 02-Jan-06 15:04:05 MST";
pub const RFC1123: Untyped<&str> = "Mon, 02 Jan 2006 15:04:05 MST";
pub const RFC1123Z: Untyped<&str> = "Mon, 02 Jan 2006 15:04:05 -0700";
pub const RFC3339: Untyped<&str> = "2006-01-02T15:04:05Z07:00";
pub const RFC3339Nano: Untyped<&str> = "2006-01-02T15:04:05.999999999Z07:00";
pub const Kitchen: Untyped<&str> = "3:04PM";
pub const Stamp: Untyped<&str> = "Jan _2 15:04:05";
pub const StampMilli: Untyped<&str> = "Jan _2 15:04:05.000";
pub const StampMicro: Untyped<&str> = "Jan _2 15:04:05.000000";
pub const StampNano: Untyped<&str> = "Jan _2 15:04:05.000000000";
pub const DateTime: Untyped<&str> = "2006-01-02 15:04:05";
pub const DateOnly: Untyped<&str> = "2006-01-02";
pub const TimeOnly: Untyped<&str> = "15:04:05";

/// A number that a layout can show.
#[derive(Clone, Copy, PartialEq)]
pub(super) enum Unit {
    Year,
    ShortYear,
    Month,
    Day,
    YearDay,
    Hour,
    Hour12,
    Minute,
    Second,
}

/// What a stretch of a layout stands for. The rest is in its text: `_2` is padded with a space to
/// two places, `Jan` is abbreviated, `Z07:00` has minutes after a colon.
#[derive(Clone, Copy, PartialEq)]
pub(super) enum Element {
    Number(Unit),
    MonthName,
    WeekdayName,
    Meridiem,
    ZoneName,
    Offset,
    Fraction,
    Literal,
}

/// The elements of a layout, each with the range of its text.
pub(super) type Elements = Rc<[(Element, Range<usize>)]>;

/// The elements of `layout`. Those of recent layouts are cached.
pub(super) fn get_elements(layout: &Str) -> Elements {
    const MAX_CACHED_COUNT: usize = 8;
    thread_local! {
        static CACHE: ManuallyDrop<RefCell<VecDeque<(Str, Elements)>>> =
            const { ManuallyDrop::new(RefCell::new(VecDeque::new())) };
    }
    CACHE.with(|cache| {
        let mut cache = cache.borrow_mut();
        if let Some((_, elements)) = cache.iter().find(|(cached, _)| cached == layout) {
            return elements.clone();
        }
        let elements = split_elements(layout);
        cache.truncate(MAX_CACHED_COUNT - 1);
        cache.push_front((Str::new(layout), elements.clone()));
        elements
    })
}

fn split_elements(layout: &[u8]) -> Elements {
    let (mut elements, mut start) = (Vec::new(), 0);
    while let rest @ [_, ..] = &layout[start..] {
        let (element, length) = leading_element(rest).unwrap_or_else(|| {
            let end = (1..rest.len()).find(|&index| leading_element(&rest[index..]).is_some());
            (Element::Literal, end.unwrap_or(rest.len()))
        });
        elements.push((element, start..start + length));
        start += length;
    }
    elements.into()
}

/// Where one spelling starts another, the longer comes first.
fn leading_element(layout: &[u8]) -> Option<(Element, usize)> {
    use Element::*;
    Some(match layout {
        [b'.' | b',', digit @ (b'0' | b'9'), ..] => {
            let length = 1 + layout[1..].iter().take_while(|&byte| byte == digit).count();
            let is_whole = !layout.get(length).is_some_and(u8::is_ascii_digit);
            is_whole.then_some((Fraction, length))?
        }
        [b'J', ..] if layout.starts_with(b"January") => (MonthName, 7),
        [b'M', ..] if layout.starts_with(b"Monday") => (WeekdayName, 6),
        // The start of another word.
        [b'J', b'a', b'n', b'a'..=b'z', ..] | [b'M', b'o', b'n', b'a'..=b'z', ..] => return None,
        [b'J', b'a', b'n', ..] => (MonthName, 3),
        [b'M', b'o', b'n', ..] => (WeekdayName, 3),
        [b'M', b'S', b'T', ..] => (ZoneName, 3),
        [b'P', b'M', ..] | [b'p', b'm', ..] => (Meridiem, 2),
        [b'2', b'0', b'0', b'6', ..] => (Number(Unit::Year), 4),
        [b'0', b'6', ..] => (Number(Unit::ShortYear), 2),
        [b'1', b'5', ..] => (Number(Unit::Hour), 2),
        [b'0', b'0', b'2', ..] | [b'_', b'_', b'2', ..] => (Number(Unit::YearDay), 3),
        // An underscore before the year, not a padded day.
        [b'_', b'2', b'0', b'0', b'6', ..] => return None,
        [b'_', b'2', ..] => (Number(Unit::Day), 2),
        [b'0', digit @ b'1'..=b'5', ..] => (Number(NUMBERED_UNITS[usize::from(digit - b'1')]), 2),
        [digit @ b'1'..=b'5', ..] => (Number(NUMBERED_UNITS[usize::from(digit - b'1')]), 1),
        [b'-' | b'Z', b'0', b'7', rest @ ..] => {
            let suffixes = ["0000", ":00:00", "00", ":00"];
            let suffix = suffixes.into_iter().find(|suffix| rest.starts_with(suffix.as_bytes()));
            (Offset, 3 + suffix.map_or(0, str::len))
        }
        _ => return None,
    })
}

/// The units that the digits 1 to 5 stand for.
const NUMBERED_UNITS: [Unit; 5] =
    [Unit::Month, Unit::Day, Unit::Hour12, Unit::Minute, Unit::Second];

/// A name in full, or cut to three letters if the layout's own is.
pub(super) fn name_as(text: &[u8], name: &'static str) -> &'static [u8] {
    if text.len() == 3 { &name.as_bytes()[..3] } else { name.as_bytes() }
}

/// The seconds in each field of an offset's text, and what comes before the field.
pub(super) fn offset_fields(text: &[u8]) -> impl Iterator<Item = (i64, &'static [u8])> {
    let separator: &[u8] = if text.contains(&b':') { b":" } else { b"" };
    let count = text.iter().filter(|byte| byte.is_ascii_digit()).count() / 2;
    [(3600, &b""[..]), (60, separator), (1, separator)].into_iter().take(count)
}
