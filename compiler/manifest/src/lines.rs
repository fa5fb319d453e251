//! Go's module file syntax: words, quotes, comments and `( )` blocks.
//!
//! What a directive means is not known here.

use gopr_source::{Diagnostic, FileId, Span};
use logos::Logos;

use crate::Word;

#[derive(Logos, Clone, Copy, Debug, PartialEq)]
#[logos(skip r"[\s,\u{feff}&&[^\n]]+")]
enum Token {
    #[token("\n")]
    Newline,
    #[regex(r"//[^\n]*", priority = 10, allow_greedy = true)]
    Comment,
    #[token("(")]
    Open,
    #[token(")")]
    Close,
    #[regex(r#""([^"\\\n]|\\[^\n])*"|`[^`\n]*`"#)]
    Quoted,
    #[regex(r#"[^\s,\u{feff}()"`]"#, rest_of_word)]
    Bare,
}

/// Extends a word to the next gap or comment. The `//` of a URL starts no comment, `=>` is a
/// word even where it touches others, and `name="value"` is one word.
fn rest_of_word(lexer: &mut logos::Lexer<Token>) {
    let mut has_scheme = false;
    loop {
        let (word, rest) = (lexer.slice(), lexer.remainder());
        let Some(next) = rest.chars().next() else { return };
        has_scheme |= word.ends_with(":/");
        let in_url = word.ends_with(':') || has_scheme;
        if word == "=>"
            || rest.starts_with("=>")
            || (rest.starts_with("//") && !in_url)
            || next.is_whitespace()
            || ",()`".contains(next)
        {
            return;
        }
        if next != '"' {
            lexer.bump(next.len_utf8());
            continue;
        }
        match rest[1..].find(['"', '\n']) {
            Some(end) if word.ends_with('=') && rest[1 + end..].starts_with('"') => {
                lexer.bump(end + 2);
            }
            _ => {}
        }
        return;
    }
}

/// One directive. Each line of a block is one, with the block's verb.
#[derive(Debug)]
pub struct Line {
    pub verb: Word,
    pub arguments: Vec<Word>,
    /// What follows `//`, trimmed.
    pub comment: String,
    /// From the first to the last word on the line itself.
    pub span: Span,
}

impl Line {
    pub fn is_in_block(&self) -> bool {
        self.verb.span.start < self.span.start
    }
}

pub fn split(file: FileId, text: &str) -> (Vec<Line>, Vec<Diagnostic>) {
    let mut splitter = Splitter::default();
    let mut row = Row::default();
    let mut lexer = Token::lexer(text);
    while let Some(token) = lexer.next() {
        let (slice, span) = (lexer.slice(), Span::new(file, lexer.span()));
        match token {
            Ok(Token::Newline) => splitter.take(std::mem::take(&mut row)),
            Ok(Token::Comment) => row.comment = slice[2..].trim().to_owned(),
            Ok(Token::Quoted) => {
                row.words.push((Token::Quoted, Word { text: unquote(slice), span }))
            }
            Ok(token) => row.words.push((token, Word { text: slice.to_owned(), span })),
            Err(()) => row.open_quote = row.open_quote.or(Some(span)),
        }
    }
    splitter.take(row);
    if let Some(verb) = splitter.block {
        let message = format!("this `{} (` block is never closed", verb.text);
        let error =
            Diagnostic::error(verb.span, message).help("end it with `)` on a line of its own");
        return (Vec::new(), vec![error]);
    }
    (splitter.lines, splitter.diagnostics)
}

fn unquote(quoted: &str) -> String {
    let inner = &quoted[1..quoted.len() - 1];
    if quoted.starts_with('`') {
        return inner.to_owned();
    }
    let parts: Vec<String> = inner.split(r"\\").map(|part| part.replace("\\\"", "\"")).collect();
    parts.join(r"\")
}

/// The tokens of one line of text.
#[derive(Default)]
struct Row {
    words: Vec<(Token, Word)>,
    comment: String,
    open_quote: Option<Span>,
}

#[derive(Default)]
struct Splitter {
    /// The verb of the block that is open.
    block: Option<Word>,
    lines: Vec<Line>,
    diagnostics: Vec<Diagnostic>,
}

impl Splitter {
    fn take(&mut self, row: Row) {
        if let Some(span) = row.open_quote {
            let error = Diagnostic::error(span, "this quote is never closed");
            return self.diagnostics.push(error.help("close it on the same line"));
        }
        let is_miswritten = |(token, word): &&(Token, Word)| {
            *token == Token::Bare && word.text.starts_with(gopr_source::is_curly_quote)
        };
        if let Some((_, word)) = row.words.iter().find(is_miswritten) {
            let error = Diagnostic::error(word.span, "curly quotes cannot start or end a word");
            return self.diagnostics.push(error.help("retype both as straight ones: \"text\""));
        }
        match (row.words.as_slice(), &self.block) {
            ([], _) | ([_, (Token::Open, _), (Token::Close, _)], None) => {}
            ([(Token::Close, _)], Some(_)) => self.block = None,
            ([(Token::Close, word)], None) => {
                let error = Diagnostic::error(word.span, "this `)` closes no block");
                self.diagnostics.push(error.help("remove it"));
            }
            ([(_, verb), (Token::Open, _)], None) => self.block = Some(verb.clone()),
            ([(_, first), ..], block) => {
                let span = first.span.to(row.words[row.words.len() - 1].1.span);
                let mut words = block.iter().chain(row.words.iter().map(|(_, word)| word)).cloned();
                let verb = words.next().expect("the row has a word");
                self.lines.push(Line {
                    verb,
                    arguments: words.collect(),
                    comment: row.comment,
                    span,
                });
            }
        }
    }
}
