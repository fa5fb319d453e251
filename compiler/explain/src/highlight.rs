//! Source text as lines of HTML, coloured by the lexers that the compiler itself uses.

use std::ops::Range;

use gopr_syntax::{Kind, Options, Source};
use html_escape::encode_text;
use proc_macro2::{TokenStream, TokenTree};

/// A piece of text and its element. Elements with short names keep a long page small.
type Colour = (Range<usize>, &'static str);

const KEYWORD: &str = "b";
const COMMENT: &str = "i";
const STRING: &str = "samp";
const NUMBER: &str = "var";

pub fn dsl(source: Source, options: &Options) -> Vec<String> {
    let lexed = gopr_syntax::tokenize(source, options);
    let tokens = lexed.tokens.iter().filter_map(|&token| {
        use Kind::*;
        let element = match token.kind {
            kind if kind.is_keyword() || kind == In => KEYWORD,
            Number => NUMBER,
            Rune | String | StringHead | StringMiddle | StringTail | DomainText | DomainHead => {
                STRING
            }
            _ => return None,
        };
        Some((source.span_of(token).range(), element))
    });
    let comments = lexed.comments.iter().map(|span| (span.range(), COMMENT));
    lines(source.text, tokens.chain(comments).collect())
}

/// Whether a highlighted line is more than space or a comment.
pub fn has_code(line: &str) -> bool {
    let line = line.trim();
    let comment = line.strip_prefix(&format!("<{COMMENT}>")).and_then(|it| it.split_once('>'));
    !comment.map_or(line, |(_, rest)| rest).is_empty()
}

pub fn rust(text: &str) -> Vec<String> {
    let mut colours = Vec::new();
    rust_tokens(text.parse().unwrap_or_default(), &mut colours);
    // The emitter's comments are whole lines, which the lexer drops or turns into attributes.
    let mut start = 0;
    for line in text.split_inclusive('\n') {
        if line.trim_start().starts_with("//") {
            colours.push((start..start + line.len(), COMMENT));
        }
        start += line.len();
    }
    lines(text, colours)
}

fn rust_tokens(tokens: TokenStream, out: &mut Vec<Colour>) {
    for token in tokens {
        let range = token.span().byte_range();
        match token {
            TokenTree::Group(group) => rust_tokens(group.stream(), out),
            TokenTree::Literal(literal) => {
                let is_number = literal.to_string().starts_with(|it: char| it.is_ascii_digit());
                out.push((range, if is_number { NUMBER } else { STRING }));
            }
            TokenTree::Ident(_) if syn::parse2::<syn::Ident>(token.clone().into()).is_err() => {
                out.push((range, KEYWORD));
            }
            _ => {}
        }
    }
}

/// Of colours that overlap, the first and longest counts.
fn lines(text: &str, mut colours: Vec<Colour>) -> Vec<String> {
    colours.sort_by_key(|(range, _)| (range.start, std::cmp::Reverse(range.end)));
    let mut lines = vec![String::new()];
    let mut write = |piece: &str, element: Option<&str>| {
        for (index, part) in piece.split('\n').enumerate() {
            if index > 0 {
                lines.push(String::new());
            }
            let part = encode_text(part.trim_end_matches('\r'));
            let line = lines.last_mut().expect("there is always a line");
            match element.filter(|_| !part.is_empty()) {
                Some(element) => line.push_str(&format!("<{element}>{part}</{element}>")),
                None => line.push_str(&part),
            }
        }
    };
    let mut done = 0;
    for (range, element) in colours {
        if range.start >= done {
            write(&text[done..range.start], None);
            write(&text[range.clone()], Some(element));
            done = range.end;
        }
    }
    write(&text[done..], None);
    lines.pop_if(|last| last.is_empty());
    lines
}
