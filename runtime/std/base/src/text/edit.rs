//! Making new text from old.

use std::cell::Cell;

use gopr_runtime::utf8::Runes;
use gopr_runtime::{Slice, Str, panic_text};

use super::{Text, search};
use crate::support::{Scratch, write_rune};
use crate::unicode::{IsSpace, ToLower, ToTitle, ToUpper};

#[inline]
fn build<T: Text>(write: impl FnOnce(&mut Vec<u8>)) -> T {
    let mut scratch = Scratch::default();
    write(&mut scratch.0);
    T::of(&scratch.0)
}

pub fn join<T: Text>(parts: &Slice<T>, separator: &[u8]) -> Str {
    let gaps = (parts.len() as usize).saturating_sub(1);
    let length = parts.iter().map(|part| part.bytes().len()).sum::<usize>();
    let mut joined = Str::with_room(length + gaps * separator.len());
    for (position, part) in parts.iter().enumerate() {
        joined.push(part.bytes());
        match *separator {
            _ if position == gaps => {}
            // A copy of known length needs no call.
            [byte] => joined.push(&[byte]),
            _ => joined.push(separator),
        }
    }
    joined
}

#[track_caller]
pub fn repeat<T: Text>(text: &T, count: i64) -> T {
    if count < 0 {
        panic_text(&format!("{}: negative Repeat count", T::PACKAGE));
    }
    let length = (text.bytes().len() as i64).checked_mul(count);
    let Some(length) = length.and_then(|length| u32::try_from(length).ok()) else {
        panic_text(&format!("{}: Repeat output length overflow", T::PACKAGE));
    };
    build(|out| {
        let length = length as usize;
        out.reserve(length);
        out.extend_from_slice(if count > 0 { text.bytes() } else { &[] });
        while out.len() < length {
            out.extend_from_within(..out.len().min(length - out.len()));
        }
    })
}

/// Replaces at most `most` matches, unless that is negative.
pub fn replace<T: Text>(text: &T, old: &[u8], new: &[u8], most: i64) -> T {
    let bytes = text.bytes();
    let mut matches = search::matches(bytes, old).take(most as usize).peekable();
    if matches.peek().is_none() {
        return text.unedited();
    }
    build(|out| {
        let mut copied = 0;
        for at in matches {
            out.extend_from_slice(&bytes[copied..at]);
            out.extend_from_slice(new);
            copied = at + old.len();
        }
        out.extend_from_slice(&bytes[copied..]);
    })
}

/// Drops the runes that are mapped to a negative number.
pub fn map<T: Text>(text: &T, mapping: &dyn Fn(i32) -> i32) -> T {
    build(|out| {
        let text = text.frozen();
        let mapped = Runes::new(&text).map(|(_, rune)| mapping(rune));
        mapped.filter(|&rune| rune >= 0).for_each(|rune| write_rune(out, rune));
    })
}

#[inline]
fn recase<T: Text>(text: &T, ascii: impl Fn(&u8) -> u8, mapping: fn(i32) -> i32) -> T {
    match text.bytes() {
        bytes if !bytes.is_ascii() => map(text, &mapping),
        bytes if bytes.iter().all(|byte| ascii(byte) == *byte) => text.unedited(),
        bytes => build(|out| out.extend(bytes.iter().map(ascii))),
    }
}

pub fn upper<T: Text>(text: &T) -> T {
    recase(text, u8::to_ascii_uppercase, ToUpper)
}

pub fn lower<T: Text>(text: &T) -> T {
    recase(text, u8::to_ascii_lowercase, ToLower)
}

/// Puts the first letter of each word in title case.
pub fn title<T: Text>(text: &T) -> T {
    let starts_word = Cell::new(true);
    map(text, &|rune| {
        let ends_word = match u8::try_from(rune) {
            Ok(byte @ ..0x80) => !byte.is_ascii_alphanumeric() && byte != b'_',
            _ => IsSpace(rune),
        };
        if starts_word.replace(ends_word) { ToTitle(rune) } else { rune }
    })
}

/// Replaces each run of bad bytes.
pub fn repair<T: Text>(text: &T, replacement: &[u8]) -> T {
    build(|out| {
        for (index, chunk) in text.bytes().utf8_chunks().enumerate() {
            out.extend_from_slice(chunk.valid().as_bytes());
            // A run of invalid bytes is replaced once.
            if !chunk.invalid().is_empty() && (index == 0 || !chunk.valid().is_empty()) {
                out.extend_from_slice(replacement);
            }
        }
    })
}
