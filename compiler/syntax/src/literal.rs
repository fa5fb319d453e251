//! Decodes the text of numbers, runes and strings.

use gopr_source::{Diagnostic, Span};

use crate::ast::{Number, NumberSuffix};

pub type Decoded<T> = Result<T, Box<Diagnostic>>;

pub fn number(text: &str, span: Span) -> Decoded<Number> {
    let invalid = |reason: &str| {
        Box::new(Diagnostic::error(span, format!("`{text}` is not a valid number: {reason}")))
    };
    let (mut radix, body) = match text.as_bytes() {
        [b'0', b'x' | b'X', ..] => (16, &text[2..]),
        [b'0', b'o' | b'O', ..] => (8, &text[2..]),
        [b'0', b'b' | b'B', ..] => (2, &text[2..]),
        _ => (10, text),
    };
    let digit_radix = radix.max(10);
    let is_digit = |c: char| c.is_digit(digit_radix);
    let after_mantissa = body.trim_start_matches(|c| is_digit(c) || c == '_' || c == '.');
    let mantissa = &body[..body.len() - after_mantissa.len()];
    let suffix = after_mantissa
        .strip_prefix(if radix == 16 { ['p', 'P'] } else { ['e', 'E'] })
        .map(|exponent| exponent.trim_start_matches(['+', '-']))
        .filter(|exponent| exponent.starts_with(|c: char| c.is_ascii_digit()))
        .map(|exponent| exponent.trim_start_matches(|c: char| c.is_ascii_digit() || c == '_'))
        .unwrap_or(after_mantissa);
    let written = &body[..body.len() - suffix.len()];
    let has_exponent = written.len() > mantissa.len();
    let is_float = has_exponent || mantissa.contains('.');

    if !mantissa.contains(is_digit) {
        return Err(invalid("it has no digits"));
    }
    if suffix.eq_ignore_ascii_case("e") {
        return Err(invalid("its exponent has no digits"));
    }
    if is_float && radix < 10 {
        return Err(invalid("only decimal and hexadecimal numbers can have a fraction"));
    }
    if is_float && radix == 16 && !has_exponent {
        return Err(invalid("a hexadecimal fraction needs a `p` exponent"));
    }
    let separates_digits = |(at, _)| {
        (at == 0 || written[..at].ends_with(is_digit)) && written[at + 1..].starts_with(is_digit)
    };
    if !written.match_indices('_').all(separates_digits) {
        return Err(invalid("`_` must stand between two digits"));
    }
    if radix == 10 && !is_float && suffix != "i" && written.len() > 1 && written.starts_with('0') {
        radix = 8;
        if written.contains(['8', '9']) {
            return Err(invalid("a leading 0 makes it octal, with digits up to 7; drop the 0"));
        }
    }
    if let Some(digit) = mantissa.chars().find(|c| c.is_ascii_digit() && !c.is_digit(radix)) {
        return Err(invalid(&format!("base {radix} has no digit {digit}")));
    }
    let digits = written.chars().filter(|&c| c != '_').map(|c| c.to_ascii_lowercase()).collect();
    let suffix = match suffix {
        "" => NumberSuffix::None,
        "i" => NumberSuffix::Imaginary,
        "r" => NumberSuffix::Big,
        unit => NumberSuffix::Unit(unit.into()),
    };
    Ok(Number { digits, radix, is_float, suffix })
}

/// Decodes a rune literal, given with its quotes.
pub fn rune(text: &str, span: Span) -> Decoded<u32> {
    let inside = &text[1..text.len() - 1];
    let (value, length) = match inside.chars().next() {
        Some('\\') => {
            let (escape, length) = escape(inside, Span { start: span.start + 1, ..span }, '\'')?;
            let value = match escape {
                Escape::Byte(byte) => byte.into(),
                Escape::Char(character) => character.into(),
            };
            (value, length)
        }
        Some(character) => (character.into(), character.len_utf8()),
        None => (0, 1),
    };
    if length == inside.len() {
        return Ok(value);
    }
    let quoted = inside.replace("\\'", "'").replace('"', "\\\"");
    Err(Box::new(
        Diagnostic::error(span, "single quotes hold exactly one character")
            .help(format!("text goes in double quotes: \"{quoted}\"")),
    ))
}

/// Which marks are special within a string.
#[derive(Clone, Copy)]
pub struct StringSyntax {
    /// Backslashes are text, and carriage returns are dropped.
    pub is_raw: bool,
    /// `$$` is one dollar sign.
    pub has_dollars: bool,
}

/// Decodes a string or one part of it, given without its delimiters; `span` starts where it does.
pub fn string(text: &str, span: Span, syntax: StringSyntax) -> Decoded<Vec<u8>> {
    let mut value = Vec::with_capacity(text.len());
    let mut offset = 0;
    while let Some(&byte) = text.as_bytes().get(offset) {
        let mut length = 1;
        match byte {
            b'\r' if syntax.is_raw => {}
            b'$' if syntax.has_dollars && text[offset..].starts_with("$$") => {
                value.push(byte);
                length = 2;
            }
            b'\\' if !syntax.is_raw => {
                let rest = Span { start: span.start + offset as u32, ..span };
                let decoded;
                (decoded, length) = escape(&text[offset..], rest, '"')?;
                match decoded {
                    Escape::Byte(byte) => value.push(byte),
                    Escape::Char(c) => value.extend(c.encode_utf8(&mut [0; 4]).as_bytes()),
                }
            }
            _ => value.push(byte),
        }
        offset += length;
    }
    Ok(value)
}

enum Escape {
    Byte(u8),
    Char(char),
}

/// Decodes the escape that `text` and `span` start with, and gives its length.
fn escape(text: &str, span: Span, quote: char) -> Decoded<(Escape, usize)> {
    let letter = text[1..].chars().next();
    let shown = &text[..1 + letter.map_or(0, char::len_utf8)];
    let span = Span { end: span.start + shown.len() as u32, ..span };
    let invalid = |message: String| {
        let help = "for a backslash itself, write `\\\\`, or put the text between backquotes";
        Box::new(Diagnostic::error(span, message).help(help))
    };
    let byte = |byte| Ok((Escape::Byte(byte), 2));
    let (digits, radix, wanted) = match letter {
        Some('a') => return byte(7),
        Some('b') => return byte(8),
        Some('f') => return byte(12),
        Some('n') => return byte(b'\n'),
        Some('r') => return byte(b'\r'),
        Some('t') => return byte(b'\t'),
        Some('v') => return byte(11),
        Some(letter) if letter == quote || letter == '\\' => return byte(letter as u8),
        Some('0'..='7') => (1..4, 8, "an octal escape needs 3 digits, up to `\\377`"),
        Some('x') => (2..4, 16, "`\\x` needs 2 hexadecimal digits"),
        Some('u') => (2..6, 16, "`\\u` needs the 4 hexadecimal digits of a Unicode character"),
        Some('U') => (2..10, 16, "`\\U` needs the 8 hexadecimal digits of a Unicode character"),
        Some(other @ ('\'' | '"' | '$')) => {
            let plain = if other == '$' { "$$".into() } else { other.to_string() };
            let error = Diagnostic::error(span, format!("`{other}` takes no backslash here"));
            return Err(Box::new(error.help(format!("write `{plain}`"))));
        }
        _ => return Err(invalid(format!("`{shown}` is not an escape sequence"))),
    };
    let length = digits.end;
    text.get(digits)
        .filter(|digits| !digits.starts_with('+'))
        .and_then(|digits| u32::from_str_radix(digits, radix).ok())
        .and_then(|code| match length {
            4 => u8::try_from(code).ok().map(Escape::Byte),
            _ => char::from_u32(code).map(Escape::Char),
        })
        .map(|escape| (escape, length))
        .ok_or_else(|| invalid(wanted.into()))
}
