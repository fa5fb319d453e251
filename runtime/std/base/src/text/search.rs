//! Finding, counting and comparing.

use gopr_runtime::short_bytes::are_equal;
use gopr_runtime::utf8::{self, REPLACEMENT, Runes};
use memchr::memmem;

use super::{Test, trim_end};
use crate::support::rune_count;
use crate::unicode::case::folded;
use crate::unicode::utf8::decode_last;

/// Below this length, a plain loop is over before a vectorised search has been set up.
const SHORT: usize = 32;

/// Go's way to say "not found".
#[inline]
pub fn index(found: Option<usize>) -> i64 {
    found.map_or(-1, |at| at as i64)
}

#[inline]
pub fn has_prefix(text: &[u8], prefix: &[u8]) -> bool {
    text.get(..prefix.len()).is_some_and(|start| are_equal(start, prefix))
}

#[inline]
pub fn has_suffix(text: &[u8], suffix: &[u8]) -> bool {
    text.len().checked_sub(suffix.len()).is_some_and(|start| are_equal(&text[start..], suffix))
}

#[inline]
pub fn find_byte(text: &[u8], byte: u8) -> Option<usize> {
    match text.len() {
        ..SHORT => text.iter().position(|&found| found == byte),
        _ => memchr::memchr(byte, text),
    }
}

#[inline]
pub fn find(text: &[u8], needle: &[u8]) -> Option<usize> {
    match *needle {
        [] => Some(0),
        [byte] => find_byte(text, byte),
        _ => find_long(text, needle),
    }
}

/// `needle` has two or more bytes.
fn find_long(text: &[u8], needle: &[u8]) -> Option<usize> {
    /// Up to this many positions are tested sooner than `memmem` has been set up.
    const MAX_DIRECT_COUNT: usize = 256;
    const LANE_COUNT: usize = 16;
    let (first, last) = (needle[0], needle[needle.len() - 1]);
    let lasts = text.get(needle.len() - 1..)?;
    let is_match = |start: usize| are_equal(&text[start..][..needle.len()], needle);
    let count = lasts.len().min(MAX_DIRECT_COUNT);
    if count < LANE_COUNT {
        return (0..count).find(|&start| text[start] == first && is_match(start));
    }
    for start in (0..count).step_by(LANE_COUNT).map(|start| start.min(count - LANE_COUNT)) {
        // This compiles to vector comparisons.
        let pairs = text[start..][..LANE_COUNT].iter().zip(&lasts[start..][..LANE_COUNT]);
        let bits = pairs.map(|(&a, &b)| u16::from((a == first) & (b == last)));
        let mut candidates = bits.enumerate().fold(0, |all, (lane, bit)| all | bit << lane);
        while candidates != 0 {
            let candidate = start + candidates.trailing_zeros() as usize;
            if is_match(candidate) {
                return Some(candidate);
            }
            candidates &= candidates - 1;
        }
    }
    let rest = Some(&text[count..]).filter(|rest| rest.len() >= needle.len())?;
    memmem::find(rest, needle).map(|index| count + index)
}

pub fn find_last(text: &[u8], needle: &[u8]) -> Option<usize> {
    match needle.first() {
        Some(&first) if text.len() < 2 * SHORT => (text.windows(needle.len()))
            .rposition(|window| window[0] == first && are_equal(window, needle)),
        _ => memmem::rfind(text, needle),
    }
}

pub fn find_rune(text: &[u8], rune: i32) -> Option<usize> {
    match rune {
        REPLACEMENT => find_by(text, &|found| found == REPLACEMENT),
        _ => find(text, char::from_u32(rune as u32)?.encode_utf8(&mut [0; 4]).as_bytes()),
    }
}

#[inline]
pub fn set_has(set: &[u8], rune: i32) -> bool {
    if rune < 0x80 { find_byte(set, rune as u8) } else { find_rune(set, rune) }.is_some()
}

pub fn find_any(text: &[u8], set: &[u8]) -> Option<usize> {
    if set.is_ascii() {
        let mut is_member = [false; 256];
        set.iter().for_each(|&byte| is_member[usize::from(byte)] = true);
        return text.iter().position(|&byte| is_member[usize::from(byte)]);
    }
    Runes::new(text).find(|&(_, rune)| set_has(set, rune)).map(|(at, _)| at as usize)
}

pub fn find_last_any(text: &[u8], set: &[u8]) -> Option<usize> {
    find_last_by(text, &|rune| set_has(set, rune))
}

#[inline]
pub fn find_by(text: &[u8], test: Test) -> Option<usize> {
    Runes::new(text).find(|&(_, rune)| test(rune)).map(|(at, _)| at as usize)
}

pub fn find_last_by(text: &[u8], test: Test) -> Option<usize> {
    let through = trim_end(text, |rune| !test(rune));
    (!through.is_empty()).then(|| through.len() - decode_last(through).1)
}

/// Where the needle starts, without overlaps. An empty one is found around each rune.
#[inline]
pub fn matches(text: &[u8], needle: &[u8]) -> impl Iterator<Item = usize> {
    let mut from = 0;
    std::iter::from_fn(move || {
        let at = from + find(text.get(from..)?, needle)?;
        from =
            at + if needle.is_empty() { utf8::decode(&text[at..]).1.max(1) } else { needle.len() };
        Some(at)
    })
}

#[inline]
pub fn count(text: &[u8], needle: &[u8]) -> usize {
    match *needle {
        [] => rune_count(text) + 1,
        [byte] if text.len() < 2 * SHORT => {
            text.iter().map(|&found| u8::from(found == byte)).sum::<u8>().into()
        }
        [byte] => memchr::memchr_iter(byte, text).count(),
        _ => matches(text, needle).count(),
    }
}

pub fn equal_fold(a: &[u8], b: &[u8]) -> bool {
    let fold = |(_, rune): (i64, i32)| folded(rune);
    a.eq_ignore_ascii_case(b)
        || !(a.is_ascii() && b.is_ascii()) && Runes::new(a).map(fold).eq(Runes::new(b).map(fold))
}
