//! Explains characters that belong to no token: mostly what word processors and
//! input methods put in place of ASCII.

use gopr_source::{Diagnostic, full_width_twin, is_curly_quote};

use super::Lexer;

impl Lexer<'_> {
    /// Reports the character at `start`, and returns where to go on.
    pub(super) fn stray_character(&mut self, start: usize, limit: usize) -> usize {
        let rest = &self.source.text[start..limit];
        let character = rest.chars().next().expect("logos stopped at a character");
        let span = self.span(start..start + character.len_utf8());
        let code = format!("U+{:04X}", character as u32);
        let error = |message: String| Diagnostic::error(span, message);
        let error = if is_curly_quote(character) {
            error(format!("`{character}` is a curly quote, which cannot start or end a string"))
                .help("retype both quotes as straight ones: \"text\"")
        } else if character.is_whitespace() || is_invisible(character) {
            error(format!("there is an invisible character here ({code})"))
                .help("delete it, or type an ordinary space in its place")
        } else if let Some(ascii) = full_width_twin(character) {
            error(format!("`{character}` is full-width punctuation, which code cannot use"))
                .help(format!("switch the keyboard to English and type `{ascii}`"))
        } else if let Some(ascii) = typeset_twin(character) {
            error(format!("`{character}` ({code}) is not an operator"))
                .help(format!("type `{ascii}` instead"))
        } else if character == '\\' {
            error("a backslash has a meaning only inside quotes".into())
                .help("to continue on the next line, end this one with an operator or a comma")
        } else {
            error(format!("`{character}` ({code}) can only appear in a string or a comment"))
        };
        // The rest of the line is likely to be more of the same mistake.
        self.fail(error, start..self.line_end(start, limit))
    }
}

fn is_invisible(character: char) -> bool {
    character.is_control()
        || matches!(character, '\u{ad}' | '\u{200b}'..='\u{200f}' | '\u{202a}'..='\u{202e}')
        || matches!(character, '\u{2060}'..='\u{2069}' | '\u{feff}')
}

fn typeset_twin(character: char) -> Option<&'static str> {
    Some(match character {
        '−' | '–' | '—' => "-",
        '×' | '·' => "*",
        '÷' => "/",
        '≠' => "!=",
        '≤' => "<=",
        '≥' => ">=",
        '←' => "<-",
        '⇒' => "=>",
        '…' => "...",
        _ => return None,
    })
}
