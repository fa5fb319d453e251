//! Checking that a text is JSON. Everything else in the package reads only what has passed.

use gopr_runtime::Error;
use gopr_std_base::strconv::QuoteRune;

use super::SyntaxError;

const DEEPEST: usize = 10_000;

/// What may come next.
#[derive(Clone, Copy, Default, PartialEq)]
pub enum Expect {
    #[default]
    Value,
    FirstElement,
    FirstKey,
    Key,
    Colon,
    AfterElement,
    AfterMember,
}

impl Expect {
    pub fn context(self) -> &'static str {
        match self {
            Expect::Value | Expect::FirstElement => "looking for beginning of value",
            Expect::FirstKey | Expect::Key => "looking for beginning of object key string",
            Expect::Colon => "after object key",
            Expect::AfterElement => "after array element",
            Expect::AfterMember => "after object key:value pair",
        }
    }

    /// What follows a separator, if this one is in place.
    #[inline]
    pub fn past(self, separator: u8) -> Option<Expect> {
        match (self, separator) {
            (Expect::Colon, b':') | (Expect::AfterElement, b',') => Some(Expect::Value),
            (Expect::AfterMember, b',') => Some(Expect::Key),
            _ => None,
        }
    }

    #[inline]
    pub fn is_closed_by(self, byte: u8) -> bool {
        use Expect::{AfterElement, AfterMember, FirstElement, FirstKey};
        matches!((self, byte), (FirstElement | AfterElement, b']') | (FirstKey | AfterMember, b'}'))
    }
}

/// Where scanning stopped, and what it was doing. At the end of the text, more might mend it.
pub struct Stop {
    pub at: usize,
    /// Absent if nothing but the end of the text could stop it here.
    context: Option<String>,
}

impl Stop {
    #[cold]
    pub fn new(at: usize, context: &str) -> Stop {
        Stop { at, context: Some(context.into()) }
    }

    /// `skipped` bytes came before the text.
    pub fn error(&self, text: &[u8], skipped: usize) -> Error {
        let offset = skipped + text.len().min(self.at + 1);
        let Some(context) = &self.context else {
            return SyntaxError::at(offset, "unexpected end of JSON input");
        };
        let character = QuoteRune(text.get(self.at).copied().unwrap_or(b' ').into());
        SyntaxError::at(offset, &format!("invalid character {character} {context}"))
    }
}

/// Scans one value, and can go on when its text has grown.
#[derive(Default)]
pub struct Scanner {
    /// The start of the first token that has not been scanned.
    at: usize,
    expect: Expect,
    /// For each open array its place in `lengths`, and `None` for each open object.
    open: Vec<Option<usize>>,
    /// Of every array, in the order of their opening brackets.
    pub lengths: Vec<usize>,
}

/// Checks a text that holds one value, and returns the lengths of its arrays.
pub fn document(text: &[u8]) -> Result<Vec<usize>, Error> {
    let mut scanner = Scanner::default();
    let end = skip_space(text, scanner.run(text).map_err(|stop| stop.error(text, 0))?);
    match end == text.len() {
        true => Ok(scanner.lengths),
        false => Err(Stop::new(end, "after top-level value").error(text, 0)),
    }
}

impl Scanner {
    /// Returns where the value ends.
    pub fn run(&mut self, text: &[u8]) -> Result<usize, Stop> {
        loop {
            let at = skip_space(text, self.at);
            let Some(&byte) = text.get(at) else { return Err(Stop { at, context: None }) };
            let end = match (self.expect, byte) {
                (Expect::FirstKey | Expect::Key, b'"') => {
                    (self.at, self.expect) = (string_end(text, at)?, Expect::Colon);
                    continue;
                }
                _ if self.expect.is_closed_by(byte) => {
                    self.open.pop();
                    at + 1
                }
                (Expect::Value | Expect::FirstElement, b'[' | b'{') => {
                    self.enter(byte, at)?;
                    continue;
                }
                (Expect::Value | Expect::FirstElement, _) => match literal_end(text, at)? {
                    // The rest of a number may be yet to come.
                    end if end == text.len() && !self.open.is_empty() => {
                        return Err(Stop { at: end, context: None });
                    }
                    end => end,
                },
                _ => {
                    let past = self.expect.past(byte);
                    self.expect = past.ok_or_else(|| Stop::new(at, self.expect.context()))?;
                    self.at = at + 1;
                    continue;
                }
            };
            self.expect = match self.open.last() {
                None => return Ok(end),
                Some(None) => Expect::AfterMember,
                Some(&Some(array)) => {
                    self.lengths[array] += 1;
                    Expect::AfterElement
                }
            };
            self.at = end;
        }
    }

    fn enter(&mut self, bracket: u8, at: usize) -> Result<(), Stop> {
        if self.open.len() == DEEPEST {
            return Err(Stop::new(at, "exceeded max depth"));
        }
        let is_array = bracket == b'[';
        self.open.push(is_array.then_some(self.lengths.len()));
        self.lengths.extend(is_array.then_some(0));
        self.expect = if is_array { Expect::FirstElement } else { Expect::FirstKey };
        self.at = at + 1;
        Ok(())
    }
}

#[inline]
pub fn skip_space(text: &[u8], mut at: usize) -> usize {
    while let Some(b' ' | b'\n' | b'\t' | b'\r') = text.get(at) {
        at += 1;
    }
    at
}

/// Where the string, number or word that starts at `at` ends.
#[inline(always)]
pub fn literal_end(text: &[u8], at: usize) -> Result<usize, Stop> {
    let word = match text[at] {
        b'"' => return string_end(text, at),
        b'-' | b'0'..=b'9' => return number_end(text, at),
        b't' => "true",
        b'f' => "false",
        b'n' => "null",
        _ => return Err(Stop::new(at, Expect::Value.context())),
    };
    match word.char_indices().find(|&(index, letter)| text.get(at + index) != Some(&(letter as u8)))
    {
        Some((index, letter)) => {
            Err(Stop::new(at + index, &format!("in literal {word} (expecting '{letter}')")))
        }
        None => Ok(at + word.len()),
    }
}

/// The first quote, backslash or control character from `at` on, or else the end.
#[inline]
pub fn plain_end(text: &[u8], mut at: usize) -> usize {
    const ONES: u64 = u64::MAX / 255;
    let below = |word: u64, limit: u64| word.wrapping_sub(ONES * limit) & !word;
    while let Some(bytes) = text[at..].first_chunk() {
        let word = u64::from_le_bytes(*bytes);
        let has = |byte: u8| below(word ^ (ONES * u64::from(byte)), 1);
        match (has(b'"') | has(b'\\') | below(word, 0x20)) & (ONES << 7) {
            0 => at += 8,
            found => return at + found.trailing_zeros() as usize / 8,
        }
    }
    at + text[at..].iter().take_while(|byte| !matches!(byte, b'"' | b'\\' | ..0x20)).count()
}

#[inline]
fn string_end(text: &[u8], mut at: usize) -> Result<usize, Stop> {
    loop {
        at = plain_end(text, at + 1);
        match text[at..] {
            [] => return Err(Stop { at, context: None }),
            [b'"', ..] => return Ok(at + 1),
            [b'\\', b'"' | b'\\' | b'/' | b'b' | b'f' | b'n' | b'r' | b't', ..] => at += 1,
            [b'\\', b'u', ref rest @ ..] => {
                match rest.iter().take(4).take_while(|digit| digit.is_ascii_hexdigit()).count() {
                    4 => at += 5,
                    good => {
                        return Err(Stop::new(
                            at + 2 + good,
                            "in \\u hexadecimal character escape",
                        ));
                    }
                }
            }
            [b'\\', ..] => return Err(Stop::new(at + 1, "in string escape code")),
            _ => return Err(Stop::new(at, "in string literal")),
        }
    }
}

#[inline]
fn number_end(text: &[u8], start: usize) -> Result<usize, Stop> {
    let digits = |at: usize, context: &str| match text[at..]
        .iter()
        .take_while(|digit| digit.is_ascii_digit())
        .count()
    {
        0 => Err(Stop::new(at, context)),
        count => Ok(at + count),
    };
    let first = start + usize::from(text[start] == b'-');
    let is_zero = text.get(first) == Some(&b'0');
    let mut at = if is_zero { first + 1 } else { digits(first, "in numeric literal")? };
    if let Some(b'.') = text.get(at) {
        at = digits(at + 1, "after decimal point in numeric literal")?;
    }
    if let Some(b'e' | b'E') = text.get(at) {
        let sign = usize::from(matches!(text.get(at + 1), Some(b'+' | b'-')));
        at = digits(at + 1 + sign, "in exponent of numeric literal")?;
    }
    Ok(at)
}

pub fn is_number(text: &[u8]) -> bool {
    !text.is_empty() && number_end(text, 0).is_ok_and(|end| end == text.len())
}

/// The first token from `at` on in checked text, as its start and its end.
#[inline]
pub fn token(text: &[u8], at: usize) -> (usize, usize) {
    let start = skip_space(text, at);
    match text[start] {
        b'[' | b']' | b'{' | b'}' | b',' | b':' => (start, start + 1),
        _ => (start, literal_end(text, start).unwrap_or(text.len())),
    }
}
