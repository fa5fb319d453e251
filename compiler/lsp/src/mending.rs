//! Makes a line that is half typed parse, so that the checker gets as far as the cursor.
//!
//! Nothing before the cursor ever moves.

use std::ops::Range;

use gopr_source::FileId;
use gopr_syntax::{Kind, Options, Source, Tokens, tokenize};

/// Stands for the name that is yet to be typed.
const PLACEHOLDER: &str = "gopr_cursor";

fn is_letter(letter: char) -> bool {
    letter.is_alphanumeric() || letter == '_'
}

/// The name that the cursor touches, which may be empty.
pub fn word_at(text: &str, cursor: usize) -> Range<usize> {
    let start = text[..cursor].trim_end_matches(is_letter).len();
    start..text.len() - text[cursor..].trim_start_matches(is_letter).len()
}

fn line_at(text: &str, cursor: usize) -> Range<usize> {
    let start = text[..cursor].rfind('\n').map_or(0, |newline| newline + 1);
    start..text[cursor..].find('\n').map_or(text.len(), |newline| cursor + newline)
}

fn tokens(text: &str, options: &Options) -> Tokens {
    let mut lexed = tokenize(Source { file: FileId::default(), text }, options);
    lexed.tokens.retain(|token| token.start < token.end);
    lexed
}

/// The text with a name at the cursor, unless the word there is a number. A keyword may be the
/// start of a longer name, so it is made one.
pub fn with_name(text: &str, cursor: usize) -> Option<String> {
    let word = word_at(text, cursor);
    let is_number = text[word.clone()].starts_with(|first: char| first.is_ascii_digit());
    (!is_number).then(|| [&text[..word.end], PLACEHOLDER, &text[word.end..]].concat())
}

/// The text with a name at the cursor if an argument is missing there.
pub fn with_argument(text: &str, cursor: usize) -> String {
    let line = line_at(text, cursor);
    let (before, after) = (&text[line.start..cursor], text[cursor..line.end].trim_start());
    let is_missing = before.ends_with([' ', '\t', '(', ',', '='])
        && (after.is_empty() || after.starts_with([')', ',', '}', '#']) || after.starts_with("//"));
    [&text[..cursor], if is_missing { PLACEHOLDER } else { "" }, &text[cursor..]].concat()
}

/// The text with its statements finished, as far as that can be done after the cursor.
pub fn finished(text: &str, cursor: usize, options: &Options) -> String {
    let part = part_at(text, cursor);
    let (mended, parses) = with_line_ended(&text[part.clone()], cursor - part.start, options);
    let text = [&text[..part.start], &mended, &text[part.end..]].concat();
    if parses { text } else { with_brackets_closed(text, cursor, options) }
}

/// The top-level declaration or statement at the cursor, going by indentation. Trying endings on
/// that alone saves parsing a long document several times.
fn part_at(text: &str, cursor: usize) -> Range<usize> {
    let opens = |start: &usize| {
        text[*start..].starts_with(is_letter) && !text[*start..].starts_with("case ")
    };
    let mut before = text[..cursor].rmatch_indices('\n').map(|(newline, _)| newline + 1);
    let mut after = text[cursor..].match_indices('\n').map(|(newline, _)| cursor + newline + 1);
    before.find(opens).unwrap_or(0)..after.find(opens).unwrap_or(text.len())
}

/// Writes in the closing brackets that the tokenizer finds missing, where it would have them.
fn with_brackets_closed(mut text: String, cursor: usize, options: &Options) -> String {
    let tokens = tokenize(Source { file: FileId::default(), text: &text }, options).tokens;
    for token in tokens.iter().rev() {
        let closer = match token.kind {
            Kind::RParen => ')',
            Kind::RBracket => ']',
            Kind::RBrace | Kind::BlockClose => '}',
            _ => continue,
        };
        let offset = token.start as usize;
        if token.start == token.end && offset >= cursor {
            text.insert(offset, closer);
        }
    }
    text
}

/// The text with whatever the end of the cursor's line lacks: brackets, a block or a comma.
/// Also tells whether all of it parses now.
fn with_line_ended(text: &str, cursor: usize, options: &Options) -> (String, bool) {
    let line = line_at(text, cursor);
    let tokens = tokens(&text[line.clone()], options).tokens;
    let mut closers = String::new();
    for token in &tokens {
        match &text[line.start..][token.start as usize..token.end as usize] {
            "(" => closers.insert(0, ')'),
            "[" => closers.insert(0, ']'),
            "{" => closers.insert(0, '}'),
            ")" | "]" | "}" if !closers.is_empty() => drop(closers.remove(0)),
            _ => {}
        }
    }
    let end = tokens.last().map_or(cursor, |last| line.start + last.end as usize).max(cursor);
    let mut endings =
        vec![String::new(), closers.clone(), format!("{closers} {{}}"), format!("{closers},")];
    endings.dedup();
    let mut attempts = endings.iter().map(|ending| [&text[..end], ending, &text[end..]].concat());
    let mended = attempts.find_map(|attempt| {
        let line = line_at(&attempt, cursor);
        let (_, errors) = gopr_parser::parse(FileId::default(), &attempt, options);
        let mut spans = errors.iter().filter_map(|error| error.span);
        let is_mended = !spans.any(|span| (line.start..=line.end).contains(&(span.start as usize)));
        is_mended.then_some((attempt, errors.is_empty()))
    });
    mended.unwrap_or_else(|| (text.to_owned(), false))
}

/// The text with nothing on the cursor's line but the names and dots that lead to the cursor, and
/// a block if the line opens one. `None` where a new name is being declared.
pub fn with_name_alone(text: &str, cursor: usize) -> Option<String> {
    let (line, word) = (line_at(text, cursor), word_at(text, cursor));
    let before = text[line.start..word.start].trim_end_matches(|it| is_letter(it) || it == '.');
    let previous = before.split_whitespace().next_back().unwrap_or_default();
    if matches!(previous, "func" | "var" | "const" | "type" | "package") {
        return None;
    }
    let whole = text[line.clone()].trim();
    let closer = if whole.starts_with('}') && !before.trim().is_empty() { "}" } else { "" };
    let indent = before.len() - before.trim_start().len();
    let gap = format!("{}{closer}{}", &before[..indent], if closer.is_empty() { "" } else { ";" });
    let block = if whole.ends_with('{') { "; if true {" } else { "" };
    let chain = &text[line.start + before.len()..word.end];
    let gap = format!("{gap:width$}", width = before.len());
    (gap.len() == before.len())
        .then(|| [&text[..line.start], &gap, chain, block, &text[line.end..]].concat())
}

/// Whether the cursor is in a comment or a string, rather than in code.
pub fn is_in_prose(text: &str, cursor: usize, options: &Options) -> bool {
    let Tokens { tokens, comments, .. } = tokens(text, options);
    let cursor = cursor as u32;
    let is_text = |kind| {
        use Kind::*;
        matches!(kind, String | Rune | StringHead | StringMiddle | StringTail | DomainText | Error)
    };
    comments.iter().any(|comment| comment.start < cursor && cursor < comment.end)
        || tokens.iter().any(|it| is_text(it.kind) && it.start < cursor && cursor < it.end)
}
