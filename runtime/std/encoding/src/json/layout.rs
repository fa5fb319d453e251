//! Laying out checked JSON anew.

use super::encode::Html;
use super::{scan, strings};

fn tokens(text: &[u8]) -> impl Iterator<Item = &[u8]> {
    let (text, mut at) = (text.trim_ascii_end(), 0);
    std::iter::from_fn(move || {
        let (start, end) = (at < text.len()).then(|| scan::token(text, at))?;
        at = end;
        Some(&text[start..end])
    })
}

pub fn compacted(text: &[u8], html: Html) -> Vec<u8> {
    let mut out = Vec::with_capacity(text.len());
    for token in tokens(text) {
        match html {
            Html::Escaped => strings::write_html_safe(&mut out, token),
            Html::Plain => out.extend_from_slice(token),
        }
    }
    out
}

/// Space at the end of the text is kept.
pub fn indented(text: &[u8], prefix: &[u8], indent: &[u8]) -> Vec<u8> {
    let mut out = Vec::with_capacity(2 * text.len());
    let (mut depth, mut previous) = (0, 0);
    for token in tokens(text) {
        let (follows_opening, closes) =
            (matches!(previous, b'[' | b'{'), matches!(token, b"]" | b"}"));
        depth = depth + usize::from(follows_opening) - usize::from(closes);
        if follows_opening != closes || previous == b',' {
            out.push(b'\n');
            out.extend_from_slice(prefix);
            (0..depth).for_each(|_| out.extend_from_slice(indent));
        } else if previous == b':' {
            out.push(b' ');
        }
        out.extend_from_slice(token);
        previous = token[0];
    }
    out.extend_from_slice(&text[text.trim_ascii_end().len()..]);
    out
}
