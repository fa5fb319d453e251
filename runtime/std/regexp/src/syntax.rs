//! Go's regular expression syntax, read into the form that `regex-automata` compiles.
//!
//! Rust's own syntax is close, but not Go's: there `\d` and `\b` are Unicode, classes nest, and a
//! stray `{` is a mistake.

use regex_syntax::ast::ClassAsciiKind;
use regex_syntax::hir::{
    Capture, Class, ClassUnicode, ClassUnicodeRange, Dot, Hir, HirKind, Look, Repetition,
};

const MOST_REPEATS: u32 = 1000;
const DEEPEST: usize = 1000;

/// What is wrong, and the part of the pattern that shows it.
pub type Mistake<'a> = (&'static str, &'a str);
type Parsed<'a, T> = Result<T, Mistake<'a>>;

#[derive(Clone, Copy, Default)]
struct Flags {
    ignores_case: bool,
    is_multiline: bool,
    dot_matches_newline: bool,
    is_ungreedy: bool,
}

struct Parser<'a> {
    pattern: &'a str,
    rest: &'a str,
    flags: Flags,
    is_posix: bool,
    depth: usize,
    /// Of the whole match and of each group; empty for one that has none.
    names: Vec<String>,
}

/// The expression, and the names of its groups. In a POSIX one, `^` and `$` match at each line.
pub fn parse(pattern: &str, is_posix: bool) -> Parsed<'_, (Hir, Vec<String>)> {
    let flags = Flags { is_multiline: is_posix, ..Flags::default() };
    let mut parser =
        Parser { pattern, rest: pattern, flags, is_posix, depth: 0, names: vec![String::new()] };
    let whole = parser.alternation()?;
    if parser.rest.is_empty() { Ok((whole, parser.names)) } else { Err(("unexpected )", pattern)) }
}

impl<'a> Parser<'a> {
    fn eat(&mut self, prefix: &str) -> bool {
        self.rest.strip_prefix(prefix).map(|rest| self.rest = rest).is_some()
    }

    fn next(&mut self) -> Option<char> {
        let first = self.rest.chars().next()?;
        self.rest = &self.rest[first.len_utf8()..];
        Some(first)
    }

    /// Takes the text before `end`, and `end` too.
    fn until(&mut self, end: &str) -> Option<&'a str> {
        let (inside, rest) = self.rest.split_once(end)?;
        self.rest = rest;
        Some(inside)
    }

    /// What has been read since `rest` was `start`.
    fn since(&self, start: &'a str) -> &'a str {
        &start[..start.len() - self.rest.len()]
    }

    fn alternation(&mut self) -> Parsed<'a, Hir> {
        let mut branches = vec![self.sequence()?];
        while self.eat("|") {
            branches.push(self.sequence()?);
        }
        Ok(Hir::alternation(branches))
    }

    fn sequence(&mut self) -> Parsed<'a, Hir> {
        let (mut items, mut last_repetition) = (Vec::new(), None);
        while !self.rest.is_empty() && !self.rest.starts_with(['|', ')']) {
            let start = self.rest;
            let Some((min, max)) = self.repetition()? else {
                self.atom(&mut items)?;
                last_repetition = None;
                continue;
            };
            // POSIX has no lazy repetition, and lets one operator follow another.
            let greedy = (!self.is_posix && self.eat("?")) == self.flags.is_ungreedy;
            if let Some(earlier) = last_repetition.replace(start).filter(|_| !self.is_posix) {
                return Err(("invalid nested repetition operator", self.since(earlier)));
            }
            let missing = ("missing argument to repetition operator", self.since(start));
            let sub = Box::new(items.pop().ok_or(missing)?);
            let repeated = Hir::repetition(Repetition { min, max, greedy, sub });
            if max.unwrap_or(min) > 1 && copies(&repeated) > MOST_REPEATS {
                return Err(("invalid repeat count", self.since(start)));
            }
            items.push(repeated);
        }
        Ok(Hir::concat(items))
    }

    fn repetition(&mut self) -> Parsed<'a, Option<(u32, Option<u32>)>> {
        for (operator, counts) in [("*", (0, None)), ("+", (1, None)), ("?", (0, Some(1)))] {
            if self.eat(operator) {
                return Ok(Some(counts));
            }
        }
        let start = self.rest;
        let Some((min, max, rest)) = counts_in_braces(start) else { return Ok(None) };
        self.rest = rest;
        match (min..=MOST_REPEATS).contains(&max.unwrap_or(min)) {
            true => Ok(Some((min, max))),
            false => Err(("invalid repeat count", self.since(start))),
        }
    }

    fn atom(&mut self, items: &mut Vec<Hir>) -> Parsed<'a, ()> {
        let (start, is_multiline) = (self.rest, self.flags.is_multiline);
        let assertions = [
            ("^", if is_multiline { Look::StartLF } else { Look::Start }),
            ("$", if is_multiline { Look::EndLF } else { Look::End }),
            ("\\A", Look::Start),
            ("\\z", Look::End),
            ("\\b", Look::WordAscii),
            ("\\B", Look::WordAsciiNegate),
        ];
        if let Some((_, look)) = assertions.into_iter().find(|(spelling, _)| self.eat(spelling)) {
            items.push(Hir::look(look));
        } else if self.eat("(") {
            items.extend(self.group(start)?);
        } else if self.eat("[") {
            items.push(Hir::class(Class::Unicode(self.bracketed(start)?)));
        } else if self.eat(".") {
            let is_any = self.flags.dot_matches_newline;
            items.push(Hir::dot(if is_any { Dot::AnyChar } else { Dot::AnyCharExceptLF }));
        } else if self.eat("\\Q") {
            let quoted = self.until("\\E").unwrap_or_else(|| std::mem::take(&mut self.rest));
            items.extend(quoted.chars().map(|character| self.literal(character)));
        } else if let Some(class) = self.escaped_class()? {
            items.push(Hir::class(Class::Unicode(class)));
        } else {
            let character = self.character(start)?;
            items.push(self.literal(character));
        }
        Ok(())
    }

    fn literal(&self, character: char) -> Hir {
        Hir::class(Class::Unicode(self.finished(class_of([(character, character)]), false)))
    }

    /// What follows `(`. Flags alone, as in `(?i)`, yield nothing.
    fn group(&mut self, start: &'a str) -> Parsed<'a, Option<Hir>> {
        let (outer_flags, number) = (self.flags, self.names.len());
        let mut captures = true;
        if self.eat("?P<") || self.eat("?<") {
            let name = self.until(">").ok_or(("invalid named capture", start))?;
            if name.is_empty() || !name.chars().all(|c| c.is_ascii_alphanumeric() || c == '_') {
                return Err(("invalid named capture", self.since(start)));
            }
            self.names.push(name.into());
        } else if !self.eat("?") {
            self.names.push(String::new());
        } else if self.set_flags(start)? == ':' {
            captures = false;
        } else {
            return Ok(None);
        }
        if self.depth == DEEPEST {
            return Err(("expression nests too deeply", self.pattern));
        }
        self.depth += 1;
        let sub = Box::new(self.alternation()?);
        (self.depth, self.flags) = (self.depth - 1, outer_flags);
        match (self.eat(")"), captures) {
            (false, _) => Err(("missing closing )", self.pattern)),
            (_, true) => Ok(Some(Hir::capture(Capture { index: number as u32, name: None, sub }))),
            (_, false) => Ok(Some(*sub)),
        }
    }

    /// Reads flags such as `i-s`, and returns the `:` or `)` that ends them.
    fn set_flags(&mut self, start: &'a str) -> Parsed<'a, char> {
        let mut setting = true;
        loop {
            let follows_minus = self.since(start).ends_with('-');
            match self.next() {
                Some('i') => self.flags.ignores_case = setting,
                Some('m') => self.flags.is_multiline = setting,
                Some('s') => self.flags.dot_matches_newline = setting,
                Some('U') => self.flags.is_ungreedy = setting,
                Some('-') if setting => setting = false,
                Some(end @ (':' | ')')) if !follows_minus => return Ok(end),
                _ => return Err(("invalid or unsupported Perl syntax", self.since(start))),
            }
        }
    }

    /// What follows `[`.
    fn bracketed(&mut self, start: &'a str) -> Parsed<'a, ClassUnicode> {
        let (is_negated, mut class) = (self.eat("^"), ClassUnicode::empty());
        if is_negated && self.is_posix {
            class.push(ClassUnicodeRange::new('\n', '\n'));
        }
        loop {
            class.union(&self.class_item(start)?);
            if self.eat("]") {
                return Ok(self.finished(class, is_negated));
            }
        }
    }

    fn class_item(&mut self, bracket: &'a str) -> Parsed<'a, ClassUnicode> {
        let start = self.rest;
        if start.strip_prefix("[:").is_some_and(|rest| rest.contains(":]")) {
            let name = self.until(":]").unwrap_or_default().get(2..).unwrap_or_default();
            let bare = name.strip_prefix('^').unwrap_or(name);
            let class =
                ClassAsciiKind::from_name(bare).and_then(|_| named_class(&format!("[[:{bare}:]]")));
            let class = class.ok_or(("invalid character class range", self.since(start)))?;
            return Ok(self.finished(class, name.starts_with('^')));
        }
        if let Some(class) = self.escaped_class()? {
            return Ok(class);
        }
        let low = self.character(bracket)?;
        let is_range = self.rest.len() > 1 && !self.rest.starts_with("-]") && self.eat("-");
        let high = if is_range { self.character(bracket)? } else { low };
        if high < low {
            return Err(("invalid character class range", self.since(start)));
        }
        Ok(class_of([(low, high)]))
    }

    /// `\d`, `\pL`, `\P{Greek}` and their like.
    fn escaped_class(&mut self) -> Parsed<'a, Option<ClassUnicode>> {
        let start = self.rest;
        let [b'\\', letter, ..] = *start.as_bytes() else { return Ok(None) };
        let ranges: &[(char, char)] = match letter.to_ascii_lowercase() {
            b'd' => &[('0', '9')],
            b's' => &[('\t', '\n'), ('\x0C', '\r'), (' ', ' ')],
            b'w' => &[('0', '9'), ('A', 'Z'), ('_', '_'), ('a', 'z')],
            b'p' => &[],
            _ => return Ok(None),
        };
        self.rest = &start[2..];
        let (mut class, mut is_negated) = (class_of(ranges.to_vec()), letter.is_ascii_uppercase());
        if ranges.is_empty() {
            let unknown = "invalid character class range";
            let name = match self.eat("{") {
                true => {
                    is_negated ^= self.eat("^");
                    self.until("}").ok_or((unknown, start))?.to_owned()
                }
                false => self.next().into_iter().collect(),
            };
            class = named_class(&format!("\\p{{{name}}}")).ok_or((unknown, self.since(start)))?;
        }
        Ok(Some(self.finished(class, is_negated)))
    }

    fn finished(&self, mut class: ClassUnicode, is_negated: bool) -> ClassUnicode {
        if self.flags.ignores_case {
            class.case_fold_simple();
        }
        if is_negated {
            class.negate();
        }
        class
    }

    /// One character, perhaps escaped. Only within the class at `bracket` can there be none.
    fn character(&mut self, bracket: &'a str) -> Parsed<'a, char> {
        let start = self.rest;
        match self.next().ok_or(("missing closing ]", bracket))? {
            '\\' if self.rest.is_empty() => Err(("trailing backslash at end of expression", "")),
            '\\' => self.escape().ok_or_else(|| ("invalid escape sequence", self.since(start))),
            plain => Ok(plain),
        }
    }

    fn escape(&mut self) -> Option<char> {
        let is_octal = |c: char| c.is_digit(8);
        let start = self.rest;
        let code = match self.next()? {
            // A digit alone would be a reference to a group.
            first @ '0'..='7' if first == '0' || self.rest.starts_with(is_octal) => {
                self.rest = &start[start.chars().take(3).take_while(|&c| is_octal(c)).count()..];
                u32::from_str_radix(self.since(start), 8).ok()?
            }
            'x' if self.eat("{") => u32::from_str_radix(self.until("}")?, 16).ok()?,
            'x' => {
                let (high, low) = (self.next()?, self.next()?);
                high.to_digit(16)? * 16 + low.to_digit(16)?
            }
            plain if plain.is_ascii() && !plain.is_ascii_alphanumeric() => plain.into(),
            letter => 7 + "a_tnvfr".find(letter)? as u32,
        };
        char::from_u32(code)
    }
}

fn class_of(ranges: impl IntoIterator<Item = (char, char)>) -> ClassUnicode {
    ClassUnicode::new(ranges.into_iter().map(|(low, high)| ClassUnicodeRange::new(low, high)))
}

/// The class that `regex-syntax` has for this spelling.
fn named_class(spelling: &str) -> Option<ClassUnicode> {
    match regex_syntax::parse(spelling).ok()?.into_kind() {
        HirKind::Class(Class::Unicode(class)) => Some(class),
        HirKind::Literal(only) => {
            Some(class_of(str::from_utf8(&only.0).ok()?.chars().map(|c| (c, c))))
        }
        _ => None,
    }
}

/// Reads `{2}`, `{2,}` or `{2,5}`, and returns what follows too. Anything else is plain text.
fn counts_in_braces(text: &str) -> Option<(u32, Option<u32>, &str)> {
    let inside = text.strip_prefix('{')?;
    let length = inside.find(|c: char| !c.is_ascii_digit() && c != ',')?;
    let (inside, rest) = (&inside[..length], inside[length..].strip_prefix('}')?);
    let count = |digits: &str| {
        let is_number = digits == "0" || digits.starts_with(|c| matches!(c, '1'..='9'));
        (is_number && !digits.contains(',')).then(|| digits.parse().unwrap_or(u32::MAX))
    };
    match inside.split_once(',').unwrap_or((inside, inside)) {
        (min, "") => Some((count(min)?, None, rest)),
        (min, max) => Some((count(min)?, Some(count(max)?), rest)),
    }
}

/// How many times its most repeated part must be copied.
fn copies(expression: &Hir) -> u32 {
    let inner = expression.kind().subs().iter().map(copies).max().unwrap_or(1);
    match expression.kind() {
        HirKind::Repetition(it) => inner.saturating_mul(it.max.unwrap_or(it.min).max(1)),
        _ => inner,
    }
}
