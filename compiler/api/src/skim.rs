//! Cuts Rust source into items without parsing them.
//!
//! Most of a crate is function bodies and comments, and a program uses few of its items. Matching
//! brackets over the bytes is some hundred times faster than building syntax trees for them all.

use std::ops::Range;

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Kind {
    Function,
    Const,
    Static,
    Struct,
    Enum,
    Union,
    Alias,
    Trait,
    /// A Go interface, declared through the runtime's macro.
    Interface,
    Impl,
    Module,
    Use,
    ExternCrate,
    /// A macro's definition or use; the name is that of the macro.
    Macro,
    Other,
}

/// Where the parts of an item lie in its file.
#[derive(Clone, Debug)]
pub struct Outline {
    pub kind: Kind,
    /// Plain `pub`, without a restriction.
    pub public: bool,
    /// The comments and attributes before the item.
    pub preamble: Range<usize>,
    /// The inside of each `#[…]`.
    pub attributes: Vec<Range<usize>>,
    pub name: Range<usize>,
    /// From after the visibility up to the body or the semicolon.
    pub head: Range<usize>,
    /// The inside of the braces, or of a macro's brackets.
    pub body: Option<Range<usize>>,
}

#[derive(Default)]
pub struct Skimmed {
    /// The inside of each `#![…]`.
    pub inner_attributes: Vec<Range<usize>>,
    pub items: Vec<Outline>,
}

/// The items within `range`: a file, or the body of a module, impl or trait.
pub fn skim(text: &str, range: Range<usize>) -> Skimmed {
    let mut cursor = Cursor::over(text, range.clone());
    if text[range].starts_with('\u{feff}') {
        cursor.at += '\u{feff}'.len_utf8();
    }
    let mut skimmed = Skimmed::default();
    while let Some(item) = cursor.item(&mut skimmed.inner_attributes) {
        skimmed.items.push(item);
    }
    skimmed
}

pub fn is_name(word: &[u8]) -> bool {
    let mut characters = str::from_utf8(word).unwrap_or_default().chars();
    characters.next().is_some_and(|first| first == '_' || unicode_ident::is_xid_start(first))
        && characters.all(unicode_ident::is_xid_continue)
}

pub fn is_word_byte(byte: u8) -> bool {
    byte.is_ascii_alphanumeric() || byte == b'_' || !byte.is_ascii()
}

/// Where `word` stands in `text` as a whole word.
pub fn find_word<'a>(text: &'a str, word: &'a str) -> impl Iterator<Item = usize> + 'a {
    let is_word_at = |at: usize| text.as_bytes().get(at).is_some_and(|&byte| is_word_byte(byte));
    memchr::memmem::find_iter(text.as_bytes(), word.as_bytes())
        .filter(move |&at| !is_word_at(at.wrapping_sub(1)) && !is_word_at(at + word.len()))
}

pub fn words(text: &str) -> impl Iterator<Item = &str> {
    text.split(|c: char| c.is_ascii() && !is_word_byte(c as u8)).filter(|word| !word.is_empty())
}

#[derive(Clone)]
pub struct Cursor<'a> {
    bytes: &'a [u8],
    pub at: usize,
}

impl<'a> Cursor<'a> {
    pub fn over(text: &'a str, range: Range<usize>) -> Cursor<'a> {
        Cursor { bytes: &text.as_bytes()[..range.end], at: range.start }
    }

    fn item(&mut self, inner_attributes: &mut Vec<Range<usize>>) -> Option<Outline> {
        let mut preamble_start = self.at;
        let mut attributes = Vec::new();
        while self.eat(b'#') {
            if self.eat(b'!') {
                inner_attributes.push(self.group());
                preamble_start = self.at;
            } else {
                attributes.push(self.group());
            }
        }
        self.peek()?;
        let preamble = preamble_start..self.at;
        let mut public = false;
        if self.next_word() == b"pub" {
            self.word();
            public = self.peek() != Some(b'(');
            if !public {
                self.group();
            }
        }
        self.peek();
        let start = self.at;
        let (kind, name) = self.kind_and_name();
        let (end, body) = self.rest_of(kind);
        Some(Outline { kind, public, preamble, attributes, name, head: start..end, body })
    }

    fn kind_and_name(&mut self) -> (Kind, Range<usize>) {
        loop {
            let word = self.word();
            let is_path = matches!(self.peek(), Some(b'!' | b':'));
            let kind = match (&self.bytes[word.clone()], self.next_word()) {
                (b"impl", _) => return (Kind::Impl, word),
                (b"use", _) => return (Kind::Use, word),
                _ if is_path => return self.macro_name(word),
                (b"const", b"fn" | b"unsafe" | b"async" | b"extern") => continue,
                (b"unsafe" | b"async" | b"default" | b"auto", _) => continue,
                (b"extern", b"crate") => return (Kind::ExternCrate, word),
                (b"extern", _) => {
                    if self.peek() == Some(b'"') {
                        self.token();
                    }
                    continue;
                }
                (b"static", b"mut") => Kind::Other,
                (b"fn", _) => Kind::Function,
                (b"const", _) => Kind::Const,
                (b"static", _) => Kind::Static,
                (b"struct", _) => Kind::Struct,
                (b"enum", _) => Kind::Enum,
                (b"union", _) => Kind::Union,
                (b"type", _) => Kind::Alias,
                (b"trait", _) => Kind::Trait,
                (b"mod", _) => Kind::Module,
                _ => return (Kind::Other, word),
            };
            let name = self.word();
            return (if is_name(&self.bytes[name.clone()]) { kind } else { Kind::Other }, name);
        }
    }

    fn macro_name(&mut self, mut name: Range<usize>) -> (Kind, Range<usize>) {
        while self.eat(b':') {
            name = self.word();
        }
        if !self.eat(b'!') {
            return (Kind::Other, name);
        }
        // `macro_rules!` is followed by the name that it defines.
        self.word();
        (Kind::Macro, name)
    }

    /// Moves past the item. Gives the end of its head, and its body.
    fn rest_of(&mut self, kind: Kind) -> (usize, Option<Range<usize>>) {
        if kind == Kind::Macro {
            let (end, body) = (self.at, self.group());
            self.eat(b';');
            return (end, Some(body));
        }
        let has_body = !matches!(kind, Kind::Const | Kind::Static | Kind::Alias | Kind::Use);
        let mut angle_depth = 0usize;
        while let Some(byte) = self.peek() {
            let end = self.at;
            match byte {
                b';' => {
                    self.at += 1;
                    return (end, None);
                }
                // Within angle brackets, braces hold a constant argument.
                b'{' if has_body && angle_depth == 0 => return (end, Some(self.group())),
                b'{' | b'(' | b'[' => drop(self.group()),
                _ => {
                    if byte == b'<' {
                        angle_depth += 1;
                    } else if byte == b'>' && !self.bytes[..end].ends_with(b"-") {
                        angle_depth = angle_depth.saturating_sub(1);
                    }
                    self.token();
                }
            }
        }
        (self.at, None)
    }

    /// Moves past a bracketed group and gives its inside.
    pub fn group(&mut self) -> Range<usize> {
        if !matches!(self.peek(), Some(b'{' | b'(' | b'[')) {
            return self.at..self.at;
        }
        let start = self.at + 1;
        let mut depth = 0usize;
        while let Some(&byte) = self.bytes.get(self.at) {
            match byte {
                b'{' | b'(' | b'[' => depth += 1,
                b'}' | b')' | b']' => depth -= 1,
                b'"' | b'\'' => {
                    self.token();
                    continue;
                }
                b'/' if self.comment() => continue,
                _ => {}
            }
            self.at += 1;
            if depth == 0 {
                return start..self.at - 1;
            }
        }
        start..self.at
    }

    /// Moves past the next `delimiter` outside brackets, or to the end. Returns what precedes it.
    pub fn skip_until(&mut self, delimiter: &[u8]) -> Range<usize> {
        let start = self.at;
        while let Some(byte) = self.peek() {
            if self.bytes[self.at..].starts_with(delimiter) {
                self.at += delimiter.len();
                return start..self.at - delimiter.len();
            }
            match byte {
                b'{' | b'(' | b'[' => drop(self.group()),
                _ => self.token(),
            }
        }
        start..self.at
    }

    /// Moves past one literal or one byte.
    pub fn token(&mut self) {
        let start = self.at;
        let rest = &self.bytes[start..];
        self.at += match rest {
            [b'"', ..] => string_length(&self.bytes[..start], rest),
            [b'\'', b'\\', _, escape @ ..] => 4 + memchr::memchr(b'\'', escape).unwrap_or(0),
            [b'\'', first, ..] => {
                let width = (first.leading_ones() as usize).max(1);
                let is_lifetime = rest.get(1 + width) != Some(&b'\'');
                if is_lifetime { 1 } else { width + 2 }
            }
            _ => 1,
        }
        .min(rest.len());
    }

    /// Moves past a comment, if one starts here.
    fn comment(&mut self) -> bool {
        let rest = &self.bytes[self.at..];
        if rest.starts_with(b"//") {
            self.at += memchr::memchr(b'\n', rest).unwrap_or(rest.len());
            return true;
        }
        let mut depth = 0usize;
        let mut length = 0;
        while length < rest.len() {
            match &rest[length..] {
                [b'/', b'*', ..] => (depth, length) = (depth + 1, length + 2),
                _ if depth == 0 => break,
                [b'*', b'/', ..] => (depth, length) = (depth - 1, length + 2),
                _ => length += 1,
            }
            if depth == 0 {
                break;
            }
        }
        self.at += length;
        length > 0
    }

    /// The next byte that is neither space nor comment.
    pub fn peek(&mut self) -> Option<u8> {
        loop {
            let byte = *self.bytes.get(self.at)?;
            if byte.is_ascii_whitespace() || byte == b'\x0b' {
                self.at += 1;
            } else if byte != b'/' || !self.comment() {
                return Some(byte);
            }
        }
    }

    pub fn eat(&mut self, byte: u8) -> bool {
        let found = self.peek() == Some(byte);
        self.at += usize::from(found);
        found
    }

    /// Moves past a name or keyword, leaving out any `r#`. Empty if none comes next.
    pub fn word(&mut self) -> Range<usize> {
        self.peek();
        if self.bytes[self.at..].starts_with(b"r#") {
            self.at += 2;
        }
        let start = self.at;
        self.at += self.bytes[start..].iter().take_while(|&&byte| is_word_byte(byte)).count();
        start..self.at
    }

    fn next_word(&self) -> &'a [u8] {
        &self.bytes[self.clone().word()]
    }
}

/// The length of the string whose opening quote starts `rest`. What came `before` says if it is raw.
fn string_length(before: &[u8], rest: &[u8]) -> usize {
    let hashes = before.iter().rev().take_while(|&&byte| byte == b'#').count();
    if before[..before.len() - hashes].ends_with(b"r") {
        let closing = [b"\"", &before[before.len() - hashes..]].concat();
        return memchr::memmem::find(&rest[1..], &closing)
            .map_or(rest.len(), |at| 1 + at + closing.len());
    }
    let mut length = 1;
    while let Some(at) = rest.get(length..).and_then(|rest| memchr::memchr2(b'"', b'\\', rest)) {
        length += at + 1;
        if rest[length - 1] == b'"' {
            return length;
        }
        length += 1;
    }
    rest.len()
}

#[cfg(test)]
mod tests {
    use super::skim;

    fn names(text: &str) -> Vec<&str> {
        skim(text, 0..text.len()).items.into_iter().map(|item| &text[item.name]).collect()
    }

    #[test]
    fn brackets_in_literals_and_comments_do_not_count() {
        let text = r###"
            fn a<'x>(c: &'x u8) { '}'; '\''; '"'; 'é'; "}\"\\"; r#"}"}"#; b'{'; /* } /* } */ } */ } // {
            pub(crate) const fn r#type() -> Foo<{ 1 }> where T: Fn() -> u8, {}
            const B: Foo = Foo { x: 1 < 2 };
            some::call! { fn hidden() {} }
            unsafe extern "C" fn c() {}
        "###;
        assert_eq!(names(text), ["a", "type", "B", "call", "c"]);
    }

    #[test]
    fn a_stray_first_byte_costs_one_item() {
        assert_eq!(names("> a; fn b() {}"), ["", "b"]);
    }

    #[test]
    fn source_that_is_cut_short_is_skimmed_to_its_end() {
        let text = "#![a] #[b] pub fn é<'a>(x: &'a str) { '\\n'; r#\"é\"#; \"\\é\" /* é */ } >; }";
        for (end, _) in text.char_indices() {
            assert!(names(&text[..end]).len() <= 3);
        }
    }
}
