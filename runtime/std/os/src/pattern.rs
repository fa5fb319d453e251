//! Shell patterns, in Go's dialect, over bytes that need not be UTF-8.

use std::range::RangeInclusive;

use gopr_runtime::{Error, utf8};

use crate::path::ErrBadPattern;

enum Element {
    Byte(u8),
    /// `?`
    AnyRune,
    Class {
        ranges: Vec<RangeInclusive<i32>>,
        is_negated: bool,
    },
}

/// The elements between two runs of stars.
#[derive(Default)]
struct Segment {
    follows_star: bool,
    elements: Vec<Element>,
}

pub struct Pattern {
    segments: Vec<Segment>,
    /// A segment with a syntax error follows `segments`.
    is_malformed: bool,
}

impl Pattern {
    pub fn new(mut text: &[u8]) -> Pattern {
        let mut segments = Vec::new();
        while !text.is_empty() {
            match parse_segment(&mut text) {
                Some(segment) => segments.push(segment),
                None => return Pattern { segments, is_malformed: true },
            }
        }
        Pattern { segments, is_malformed: false }
    }

    /// Reports a syntax error anywhere in the pattern.
    pub fn validate(&self) -> Result<(), Error> {
        if self.is_malformed { Err(ErrBadPattern().get()) } else { Ok(()) }
    }

    /// Reports a syntax error only if `name` matches the segments before it. Each segment takes
    /// its leftmost match, so many stars cannot make it slow.
    pub fn match_name(&self, mut name: &[u8]) -> Result<bool, Error> {
        for (index, segment) in self.segments.iter().enumerate() {
            let must_reach_end = index + 1 == self.segments.len() && !self.is_malformed;
            let max_skipped = match segment.follows_star {
                true => memchr::memchr(b'/', name).unwrap_or(name.len()),
                false => 0,
            };
            let mut remainders =
                (0..=max_skipped).filter_map(|skipped| segment.strip_match(&name[skipped..]));
            match remainders.find(|rest| rest.is_empty() || !must_reach_end) {
                Some(rest) => name = rest,
                None => return Ok(false),
            }
        }
        self.validate().map(|()| name.is_empty())
    }
}

impl Segment {
    /// The rest of `name`, if the elements match its start.
    fn strip_match<'a>(&self, name: &'a [u8]) -> Option<&'a [u8]> {
        self.elements.iter().try_fold(name, |name, element| {
            let (first, (rune, width)) = (*name.first()?, utf8::decode(name));
            let (is_match, width) = match element {
                Element::Byte(byte) => (first == *byte, 1),
                Element::AnyRune => (first != b'/', width),
                Element::Class { ranges, is_negated } => {
                    (ranges.iter().any(|range| range.contains(&rune)) != *is_negated, width)
                }
            };
            is_match.then(|| &name[width..])
        })
    }
}

fn skip_byte(rest: &mut &[u8], expected: u8) -> bool {
    rest.strip_prefix(&[expected]).map(|after| *rest = after).is_some()
}

fn parse_segment(rest: &mut &[u8]) -> Option<Segment> {
    let mut segment = Segment::default();
    while skip_byte(rest, b'*') {
        segment.follows_star = true;
    }
    while !matches!(rest, [] | [b'*', ..]) {
        segment.elements.push(match *rest.split_off_first()? {
            b'?' => Element::AnyRune,
            b'[' => parse_class(rest)?,
            b'\\' => Element::Byte(*rest.split_off_first()?),
            byte => Element::Byte(byte),
        });
    }
    Some(segment)
}

fn parse_class(rest: &mut &[u8]) -> Option<Element> {
    let (is_negated, mut ranges) = (skip_byte(rest, b'^'), Vec::new());
    while ranges.is_empty() || !skip_byte(rest, b']') {
        let low = parse_class_rune(rest)?;
        let high = if skip_byte(rest, b'-') { parse_class_rune(rest)? } else { low };
        ranges.push((low..=high).into());
    }
    Some(Element::Class { ranges, is_negated })
}

fn parse_class_rune(rest: &mut &[u8]) -> Option<i32> {
    if matches!(rest, [b'-' | b']', ..]) {
        return None;
    }
    skip_byte(rest, b'\\');
    match utf8::decode(rest) {
        (_, 0) | (utf8::REPLACEMENT, 1) => None,
        (rune, width) => rest.split_off(..width).map(|_| rune),
    }
}
