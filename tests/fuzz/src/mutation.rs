//! Small changes to a text, most of which leave its syntax whole.

use std::ops::Range;

use fastrand::Rng;

use crate::Subject;

impl Subject {
    pub fn mutate(&self, text: &str, random: &mut Rng) -> String {
        let pieces = Vec::from_iter(self.dictionary.split(' ').chain([" ", "\n", "\r\n", "\t"]));
        let piece = pieces[random.usize(..pieces.len())];
        let (words, lines, groups) = (words(text), lines(text), groups(text));
        let at = text.floor_char_boundary(random.usize(..=text.len()));
        let kind = random.u8(..12);
        let mut any = |ranges: &[Range<usize>]| random.choice(ranges).cloned().unwrap_or(at..at);
        let (range, new) = match kind {
            0 | 1 => (any(&words), &text[any(&words)]),
            2 | 3 => (any(&words), piece),
            4 => (any(&words), &text[any(&groups)]),
            5 => (any(&groups), &text[any(&groups)]),
            6 => (any(&lines), ""),
            7 => (empty(any(&lines).start), &text[any(&lines)]),
            8 => (empty(any(&words).end), piece),
            9 => (empty(any(&words).start), piece),
            10 => (at..text.ceil_char_boundary(at + random.usize(..4)), piece),
            _ => (any(&groups), ""),
        };
        [&text[..range.start], new, &text[range.end..]].concat()
    }
}

fn empty(at: usize) -> Range<usize> {
    at..at
}

fn words(text: &str) -> Vec<Range<usize>> {
    let words = ranges(text, text.split(|c: char| !c.is_alphanumeric() && c != '_'));
    words.filter(|word| !word.is_empty()).collect()
}

fn lines(text: &str) -> Vec<Range<usize>> {
    ranges(text, text.split_inclusive('\n')).collect()
}

/// Where in `text` each of its `parts` lies.
fn ranges<'t>(
    text: &str,
    parts: impl Iterator<Item = &'t str>,
) -> impl Iterator<Item = Range<usize>> {
    parts.map(|part| {
        let start = part.as_ptr().addr() - text.as_ptr().addr();
        start..start + part.len()
    })
}

/// Each pair of brackets with the name before it, such as `f(x)` or `T{}`.
fn groups(text: &str) -> Vec<Range<usize>> {
    let (mut open, mut groups) = (Vec::new(), Vec::new());
    for (at, character) in text.char_indices() {
        match character {
            '(' | '[' | '{' => open.push(text[..at].trim_end_matches(char::is_alphanumeric).len()),
            ')' | ']' | '}' => groups.extend(open.pop().map(|start| start..at + 1)),
            _ => {}
        }
    }
    groups
}
