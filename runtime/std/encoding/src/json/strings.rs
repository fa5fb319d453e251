//! JSON's strings and their escapes.

use std::io::Write;

use gopr_runtime::Str;
use gopr_runtime::utf8::{self, REPLACEMENT};
use gopr_std_base::support::quote::ESCAPES;
use gopr_std_base::support::{built, pieces, write_rune};
use gopr_std_base::unicode::utf16;

use super::encode::Html;

/// The separators of lines and paragraphs, which older JavaScript bars from strings.
fn is_separator(rune: i32) -> bool {
    matches!(rune, 0x2028 | 0x2029)
}

fn is_markup(rune: i32) -> bool {
    matches!(utf8::to_char(rune), '<' | '>' | '&')
}

fn write_code(out: &mut Vec<u8>, rune: i32) {
    let _ = write!(out, "\\u{rune:04x}");
}

pub fn write_quoted(out: &mut Vec<u8>, mut text: &[u8], html: Html) {
    const IS_PLAIN: [bool; 256] = {
        let (mut table, mut byte) = ([false; 256], b' ');
        while byte < 0x80 {
            table[byte as usize] = !matches!(byte, b'"' | b'\\' | b'<' | b'>' | b'&');
            byte += 1;
        }
        table
    };
    out.push(b'"');
    while let Some(at) = text.iter().position(|&byte| !IS_PLAIN[usize::from(byte)]) {
        out.extend_from_slice(&text[..at]);
        let (rune, width) = utf8::decode(&text[at..]);
        match rune {
            0x22 => out.extend(b"\\\""),
            8..=10 | 12 | 13 | 0x5C => {
                let escape = ESCAPES.iter().filter(|escape| rune == escape.1.into());
                out.extend(escape.flat_map(|escape| [b'\\', escape.0]));
            }
            ..0x20 => write_code(out, rune),
            REPLACEMENT if width == 1 => write_code(out, rune),
            _ if is_separator(rune) || html == Html::Escaped && is_markup(rune) => {
                write_code(out, rune)
            }
            _ => write_rune(out, rune),
        }
        text = &text[at + width..];
    }
    out.extend_from_slice(text);
    out.push(b'"');
}

/// Copies JSON, escaping only what would be unsafe within HTML.
pub fn write_html_safe(out: &mut Vec<u8>, text: &[u8]) {
    for (rune, bytes) in pieces(text) {
        match is_separator(rune) || is_markup(rune) {
            true => write_code(out, rune),
            false => out.extend_from_slice(bytes),
        }
    }
}

/// The value of a checked string, which lies in `text`. One without escapes is not copied.
#[inline]
pub fn unquoted(text: &Str, quoted: &[u8]) -> Str {
    let inside = &quoted[1..quoted.len() - 1];
    match inside.iter().fold(true, |plain, &byte| plain & (byte < 0x80) & (byte != b'\\')) {
        true => text.substring(inside),
        false => built(|out| unescape(out, inside)),
    }
}

fn unescape(out: &mut Vec<u8>, mut text: &[u8]) {
    let unit = |text: &[u8]| {
        let digits = str::from_utf8(text.strip_prefix(b"\\u")?.get(..4)?).ok()?;
        i32::from_str_radix(digits, 16).ok()
    };
    loop {
        let (rune, width) = match (text, unit(text)) {
            ([], _) => return,
            (_, Some(high)) => match unit(&text[6..]).map(|low| utf16::DecodeRune(high, low)) {
                None | Some(REPLACEMENT) => (high, 6),
                Some(pair) => (pair, 12),
            },
            (&[b'\\', letter, ..], _) => {
                let escape = ESCAPES.iter().find(|escape| escape.0 == letter);
                (escape.map_or(letter, |escape| escape.1).into(), 2)
            }
            _ => utf8::decode(text),
        };
        write_rune(out, rune);
        text = &text[width..];
    }
}
