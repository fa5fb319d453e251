//! Pairs brackets, and repairs those that do not pair, so that one missing `)` is one error.
//!
//! Counting comes first. Only when a kind of bracket has too many openers or closers does
//! indentation get a say, to find which of them is at fault.

use std::collections::HashMap;

use gopr_source::Diagnostic;

use crate::{Kind, MAX_ERRORS, Refusal, Source, Token, room_for};

/// How many brackets may be open at once.
pub const MAX_BRACKET_DEPTH: usize = 500;

pub(crate) struct Balanced {
    pub tokens: Vec<Token>,
    /// For each token, the index of the one after it, or after its closer if it opens.
    pub next: Vec<u32>,
}

pub(crate) fn balance(
    source: Source,
    tokens: &[Token],
    diagnostics: &mut Vec<Diagnostic>,
) -> Result<Balanced, Refusal> {
    let mut surplus = [0; 4];
    for token in tokens {
        if let Some(pair) = Pair::of(token.kind) {
            surplus[pair as usize] += if token.kind.opens() { 1 } else { -1 };
        }
    }
    let mut balancer = Balancer {
        source,
        out: Balanced { tokens: room_for(tokens.len()), next: room_for(tokens.len()) },
        open: Vec::new(),
        surplus,
        indent: 0,
        headers: HashMap::new(),
        errors: Vec::new(),
    };
    let uses_indentation = surplus != [0; 4];
    for (index, &token) in tokens.iter().enumerate() {
        let indent = if uses_indentation { balancer.start_line(&tokens[index..]) } else { None };
        if token.kind.opens() {
            balancer.opener(token)?;
        } else if token.kind.closes() {
            balancer.closer(token, indent);
        } else {
            while token.kind == Kind::StringMiddle && balancer.top_pair() != Some(Pair::Quotes) {
                balancer.abandon();
            }
            balancer.push(token);
        }
        balancer.errors.truncate(MAX_ERRORS);
    }
    while !balancer.open.is_empty() {
        balancer.abandon();
    }
    // What the lexer could not read may well have held the missing bracket.
    if diagnostics.is_empty() {
        *diagnostics = balancer.errors;
    }
    Ok(balancer.out)
}

#[derive(Clone, Copy, PartialEq)]
enum Pair {
    Parens,
    Brackets,
    Braces,
    Quotes,
}

impl Pair {
    fn of(kind: Kind) -> Option<Pair> {
        match kind {
            Kind::LParen | Kind::RParen => Some(Pair::Parens),
            Kind::LBracket | Kind::RBracket => Some(Pair::Brackets),
            Kind::LBrace | Kind::RBrace => Some(Pair::Braces),
            Kind::StringHead | Kind::DomainHead | Kind::StringTail => Some(Pair::Quotes),
            _ => None,
        }
    }

    fn closer(self) -> (Kind, char) {
        match self {
            Pair::Parens => (Kind::RParen, ')'),
            Pair::Brackets => (Kind::RBracket, ']'),
            Pair::Braces => (Kind::RBrace, '}'),
            Pair::Quotes => (Kind::StringTail, '}'),
        }
    }
}

#[derive(Clone, Copy)]
struct Open {
    index: usize,
    pair: Pair,
    /// That of the line on which it opened.
    indent: usize,
    /// It ends its line and the next is not indented, so indentation says nothing about it.
    is_flat: bool,
}

struct Balancer<'a> {
    source: Source<'a>,
    out: Balanced,
    open: Vec<Open>,
    /// Openers less closers for each pair, not counting those already blamed.
    surplus: [isize; 4],
    indent: usize,
    /// By indentation, the keyword of a line that should have opened a block and has not.
    headers: HashMap<usize, Token>,
    errors: Vec<Diagnostic>,
}

impl Balancer<'_> {
    fn push(&mut self, token: Token) {
        self.out.tokens.push(token);
        self.out.next.push(self.out.tokens.len() as u32);
    }

    fn top_pair(&self) -> Option<Pair> {
        self.open.last().map(|open| open.pair)
    }

    fn opener(&mut self, token: Token) -> Result<(), Refusal> {
        if self.open.len() == MAX_BRACKET_DEPTH {
            let message = format!("brackets are nested more than {MAX_BRACKET_DEPTH} deep");
            let error = Diagnostic::error(self.source.span_of(token), message);
            return Err(error.help("move inner parts into variables or functions").into());
        }
        let pair = Pair::of(token.kind).expect("every opener has a pair");
        if pair == Pair::Braces && !self.headers.is_empty() {
            self.headers.remove(&self.indent);
        }
        let index = self.out.tokens.len();
        self.open.push(Open { index, pair, indent: self.indent, is_flat: false });
        self.push(token);
        Ok(())
    }

    /// If `rest` starts a line, gives up on the brackets that its indentation shows to be over,
    /// and returns that indentation.
    fn start_line(&mut self, rest: &[Token]) -> Option<usize> {
        let (token, previous) = (rest[0], self.out.tokens.last().copied());
        let gap = &self.source.text[previous.map_or(0, |it| it.end) as usize..token.start as usize];
        let line =
            gap.rsplit_once('\n').map(|(_, line)| line).or(previous.is_none().then_some(gap))?;
        let indent = line.bytes().map(|byte| if byte == b'\t' { 4 } else { 1 }).sum();
        let is_outdented_by_custom = matches!(token.kind, Kind::Case | Kind::Default)
            || rest.get(1).is_some_and(|next| next.kind == Kind::Colon);
        if let Some(top) = self.open.last_mut().filter(|top| top.index + 1 == self.out.tokens.len())
        {
            top.is_flat = indent <= top.indent && !is_outdented_by_custom;
        }
        while let Some(&top) = self.open.last() {
            let closes_it = token.kind == top.pair.closer().0 && indent == top.indent;
            let is_over = indent <= top.indent && !closes_it && !top.is_flat;
            if !is_over || is_outdented_by_custom || self.surplus[top.pair as usize] <= 0 {
                break;
            }
            self.abandon();
        }
        if !previous.is_some_and(|previous| previous.kind.is_binary_operator()) {
            self.indent = indent;
        }
        if matches!(token.kind, Kind::If | Kind::For | Kind::Switch | Kind::Func) {
            self.headers.insert(indent, token);
        }
        Some(indent)
    }

    /// `indent` is given if the closer starts its line.
    fn closer(&mut self, token: Token, indent: Option<usize>) {
        let pair = Pair::of(token.kind).expect("every closer has a pair");
        let is_spare = self.surplus[pair as usize] < 0;
        while let Some(&top) = self.open.last() {
            if top.pair == pair {
                if is_spare && indent.is_some_and(|indent| indent > top.indent) {
                    break;
                }
                return self.close(token);
            }
            if pair != Pair::Quotes && self.surplus[top.pair as usize] <= 0 {
                break;
            }
            if is_spare {
                return self.mismatch(top, token, pair);
            }
            self.abandon();
        }
        let header = indent.and_then(|indent| self.headers.remove(&indent));
        self.errors.push(match header.filter(|_| pair == Pair::Braces) {
            Some(header) => {
                let message = format!("this `{}` lacks its `{{`", self.source.text_of(header));
                Diagnostic::error(self.source.span_of(header), message)
                    .related(self.source.span_of(token), "so this closes nothing")
                    .help("add `{` at the end of the line")
            }
            None => {
                let message = format!("this `{}` closes nothing", pair.closer().1);
                Diagnostic::error(self.source.span_of(token), message)
                    .help("delete it, or add the bracket that it should close")
            }
        });
        self.surplus[pair as usize] += 1;
        self.push(Token { kind: Kind::Error, ..token });
    }

    fn close(&mut self, closer: Token) {
        let open = self.open.pop().expect("a bracket is open");
        self.push(closer);
        self.out.next[open.index] = self.out.tokens.len() as u32;
        self.indent = open.indent;
    }

    /// Closes the innermost bracket at `offset`, with an error token to silence its contents.
    fn force_close(&mut self, pair: Pair, offset: u32) {
        self.surplus[pair as usize] -= 1;
        self.push(Token::inserted(Kind::Error, offset));
        self.close(Token::inserted(pair.closer().0, offset));
    }

    fn mismatch(&mut self, open: Open, closer: Token, found: Pair) {
        let opener = self.source.span_of(self.out.tokens[open.index]);
        let message = format!("expected `{}`, found `{}`", open.pair.closer().1, found.closer().1);
        let error = Diagnostic::error(self.source.span_of(closer), message);
        self.errors.push(error.related(opener, "to close this"));
        self.surplus[found as usize] += 1;
        self.force_close(open.pair, closer.start);
    }

    /// Reports the innermost bracket as never closed, and closes it.
    fn abandon(&mut self) {
        let open = *self.open.last().expect("a bracket is open");
        let opener = self.out.tokens[open.index];
        let last = self.out.tokens[self.out.tokens.len() - 1];
        let message = format!("this `{}` is never closed", self.source.text_of(opener));
        let place = format!("a `{}` is missing, perhaps here", open.pair.closer().1);
        let error = Diagnostic::error(self.source.span_of(opener), message);
        self.errors.push(error.related(self.source.span(last.end, last.end), place));
        if last.is_line_end() {
            self.out.tokens.pop();
            self.out.next.pop();
        }
        self.force_close(open.pair, last.end);
        if last.is_line_end() {
            self.push(last);
        }
    }
}
