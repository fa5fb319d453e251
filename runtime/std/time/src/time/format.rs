//! Writes a time by a layout.

use gopr_runtime::Str;

use super::calendar::{Civil, MONTHS, WEEKDAYS};
use super::layout::{Element, Unit, get_elements, name_as, offset_fields};
use super::location::Zone;

pub(super) fn format(out: &mut Vec<u8>, layout: &Str, civil: Civil, nanoseconds: i64, zone: &Zone) {
    let (elements, layout) = (get_elements(layout), layout.as_bytes());
    for (element, range) in &*elements {
        let text = &layout[range.clone()];
        match *element {
            Element::Literal => text.iter().for_each(|&byte| out.push(byte)),
            Element::Number(unit) => {
                let width = if matches!(unit, Unit::Hour) { 2 } else { text.len() };
                let padding = if text[0] == b'_' { b' ' } else { b'0' };
                push_number(out, number(unit, civil), width, padding);
            }
            Element::MonthName => {
                out.extend(name_as(text, MONTHS[civil.fields.month() as usize - 1]));
            }
            Element::WeekdayName => out.extend(name_as(text, WEEKDAYS[civil.weekday() as usize])),
            Element::Meridiem if civil.fields.hour() >= 12 => out.extend(text),
            Element::Meridiem => out.extend(if text == b"PM" { b"AM" } else { b"am" }),
            Element::ZoneName if zone.abbreviation.is_empty() => {
                push_offset(out, zone.offset, b"-0700");
            }
            Element::ZoneName => out.extend(zone.abbreviation.as_bytes()),
            Element::Offset => push_offset(out, zone.offset, text),
            Element::Fraction => push_fraction(out, nanoseconds, text),
        }
    }
}

fn number(unit: Unit, civil: Civil) -> i64 {
    let fields = civil.fields;
    match unit {
        Unit::Year => civil.year(),
        Unit::ShortYear => civil.year().abs() % 100,
        Unit::Month => fields.month().into(),
        Unit::Day => fields.day().into(),
        Unit::YearDay => fields.day_of_year().into(),
        Unit::Hour => fields.hour().into(),
        Unit::Hour12 => ((fields.hour() + 11) % 12 + 1).into(),
        Unit::Minute => fields.minute().into(),
        Unit::Second => fields.second().into(),
    }
}

#[inline]
fn push_number(out: &mut Vec<u8>, number: i64, width: usize, padding: u8) {
    let to_digits = |pair: i64| [b'0' + (pair / 10) as u8, b'0' + (pair % 10) as u8];
    match (width, padding, number) {
        (2, b'0', 0..100) => out.extend(to_digits(number)),
        (4, b'0', 0..10_000) => {
            out.extend([number / 100, number % 100].map(to_digits).as_flattened())
        }
        _ => push_any_number(out, number, width, padding),
    }
}

fn push_any_number(out: &mut Vec<u8>, number: i64, width: usize, padding: u8) {
    if number < 0 {
        out.push(b'-');
    }
    let (start, mut left) = (out.len(), number.unsigned_abs());
    while left > 0 || out.len() == start {
        out.push(b'0' + (left % 10) as u8);
        left /= 10;
    }
    out.resize(out.len().max(start + width), padding);
    out[start..].reverse();
}

fn push_offset(out: &mut Vec<u8>, offset: i64, text: &[u8]) {
    if offset == 0 && text[0] == b'Z' {
        return out.push(b'Z');
    }
    out.push(if offset < 0 { b'-' } else { b'+' });
    let mut left = offset.saturating_abs();
    for (seconds, separator) in offset_fields(text) {
        out.extend(separator);
        push_number(out, left / seconds, 2, b'0');
        left %= seconds;
    }
}

/// Nines in the layout drop trailing zeros, and then the separator too if nothing is left.
fn push_fraction(out: &mut Vec<u8>, nanoseconds: i64, text: &[u8]) {
    let start = out.len();
    out.push(text[0]);
    push_number(out, nanoseconds, 9, b'0');
    out.truncate(start + text.len());
    if text[1] == b'9' {
        let last = out[start..].iter().rposition(|digit| (b'1'..=b'9').contains(digit));
        out.truncate(start + last.map_or(0, |last| last + 1));
    }
}
