//! The left side of a macro's rule, and what it binds in a call's arguments.

use std::ops::Range;

use proc_macro2::{Delimiter, Spacing, TokenStream, TokenTree};
use rustc_hash::FxHashMap;
use syn::buffer::{Cursor, TokenBuffer};
use syn::ext::IdentExt;
use syn::parse::discouraged::Speculative;
use syn::parse::{ParseStream, Parser};

use super::Budget;

/// To the next macro, a type or an expression that is passed on is a single token, equal to no
/// other. These two mark where it starts and ends; to everything else they are white space.
const OPAQUE: [char; 2] = ['\x0c', '\x0b'];

const LONG_OPERATORS: [&str; 25] = [
    "::", "->", "=>", "<-", "==", "!=", "<=", ">=", "&&", "||", "+=", "-=", "*=", "/=", "%=", "^=",
    "&=", "|=", "<<", ">>", "<<=", ">>=", "..", "...", "..=",
];

pub struct Matcher(Vec<Pattern>);

enum Pattern {
    Token(String),
    Fragment { name: String, kind: String },
    Group(Delimiter, Matcher),
    Repetition { each: Matcher, separator: Option<String>, least: usize, most: usize },
}

pub type Bindings = FxHashMap<String, Binding>;

pub enum Binding {
    Text(String),
    /// What each round of a repetition bound.
    Rounds(Vec<Binding>),
}

impl Matcher {
    pub fn parse(text: &str) -> Option<Matcher> {
        Matcher::of(TokenBuffer::new2(text.parse().ok()?).begin())
    }

    fn of(mut cursor: Cursor) -> Option<Matcher> {
        let mut patterns = Vec::new();
        while !cursor.eof() {
            let pattern;
            (pattern, cursor) = Pattern::at(cursor)?;
            patterns.push(pattern);
        }
        Some(Matcher(patterns))
    }

    fn names(&self) -> Vec<&String> {
        let names = self.0.iter().flat_map(|pattern| match pattern {
            Pattern::Token(_) => Vec::new(),
            Pattern::Fragment { name, .. } => vec![name],
            Pattern::Group(_, inner) | Pattern::Repetition { each: inner, .. } => inner.names(),
        });
        names.collect()
    }
}

impl Pattern {
    fn at(cursor: Cursor) -> Option<(Pattern, Cursor)> {
        if let Some((inside, delimiter, _, rest)) = cursor.any_group() {
            return Some((Pattern::Group(delimiter, Matcher::of(inside)?), rest));
        }
        let (first, rest) = token(cursor)?;
        if first != "$" {
            return Some((Pattern::Token(first), rest));
        }
        let Some((inside, _, rest)) = rest.group(Delimiter::Parenthesis) else {
            let (name, rest) = rest.ident()?;
            let (kind, rest) = rest.punct()?.1.ident()?;
            let (name, kind) = (name.unraw().to_string(), kind.to_string());
            return Some((Pattern::Fragment { name, kind }, rest));
        };
        let counts = |operator: &str| match operator {
            "*" => Some((0, usize::MAX)),
            "+" => Some((1, usize::MAX)),
            "?" => Some((0, 1)),
            _ => None,
        };
        let (next, after) = token(rest)?;
        let (separator, (operator, rest)) = match counts(&next) {
            Some(_) => (None, (next, after)),
            None => (Some(next), token(after)?),
        };
        let (least, most) = counts(&operator)?;
        Some((Pattern::Repetition { each: Matcher::of(inside)?, separator, least, most }, rest))
    }
}

/// The next token as rustc cuts them, where `'a` and `=>` are one. `None` at a bracket.
fn token(cursor: Cursor) -> Option<(String, Cursor)> {
    if let Some((lifetime, rest)) = cursor.lifetime() {
        return Some((lifetime.to_string(), rest));
    }
    let (mut last, mut rest) = cursor.token_tree().filter(|_| cursor.any_group().is_none())?;
    let mut text = last.to_string();
    while matches!(&last, TokenTree::Punct(mark) if mark.spacing() == Spacing::Joint)
        && let Some((next, after)) = rest.punct()
        && LONG_OPERATORS.contains(&format!("{text}{next}").as_str())
    {
        text.push(next.as_char());
        (last, rest) = (next.into(), after);
    }
    Some((text, rest))
}

/// The position of the first matcher that takes all of `arguments`, and what it binds.
pub fn first_match<'m>(
    matchers: impl Iterator<Item = &'m Matcher>,
    arguments: &str,
    budget: &Budget,
) -> Option<(usize, Bindings)> {
    budget.spend(arguments.len())?;
    Call { arguments, budget }.bind_whole(matchers, arguments.parse().ok()?)
}

struct Call<'a> {
    arguments: &'a str,
    budget: &'a Budget,
}

impl Call<'_> {
    fn bind_whole<'m>(
        &self,
        matchers: impl Iterator<Item = &'m Matcher>,
        tokens: TokenStream,
    ) -> Option<(usize, Bindings)> {
        let parser = |input: ParseStream| {
            let found = matchers.enumerate().find_map(|(index, matcher)| {
                let ahead = input.fork();
                let bindings = self.bind(matcher, &ahead).filter(|_| ahead.is_empty())?;
                input.advance_to(&ahead);
                Some((index, bindings))
            });
            Ok(found)
        };
        parser.parse2(tokens).ok()?
    }

    fn bind(&self, matcher: &Matcher, input: ParseStream) -> Option<Bindings> {
        let mut bindings = Bindings::default();
        for pattern in &matcher.0 {
            self.budget.spend(0)?;
            match pattern {
                Pattern::Token(wanted) => drop(self.plain_token(input).filter(|it| it == wanted)?),
                Pattern::Fragment { name, kind } => {
                    let text = self.fragment(kind, input)?;
                    self.budget.spend(text.len())?;
                    bindings.insert(name.clone(), Binding::Text(text));
                }
                Pattern::Group(delimiter, inner) => {
                    let is_plain = self.opaque_end(input).is_none();
                    let group = input.parse::<proc_macro2::Group>().ok();
                    let group = group.filter(|it| is_plain && it.delimiter() == *delimiter)?;
                    self.budget.spend(group.span().byte_range().len())?;
                    bindings.extend(self.bind_whole([inner].into_iter(), group.stream())?.1);
                }
                Pattern::Repetition { each, separator, least, most } => {
                    let mut rounds = self.rounds(each, separator.as_deref(), *most, input);
                    if rounds.len() < *least {
                        return None;
                    }
                    for name in each.names() {
                        self.budget.spend(rounds.len())?;
                        let rounds = rounds.iter_mut().filter_map(|round| round.remove(name));
                        bindings.insert(name.clone(), Binding::Rounds(rounds.collect()));
                    }
                }
            }
        }
        Some(bindings)
    }

    /// rustc refuses a call in which it cannot tell at once whether a fragment starts another
    /// round, so being greedy binds what it binds.
    fn rounds(
        &self,
        each: &Matcher,
        separator: Option<&str>,
        most: usize,
        input: ParseStream,
    ) -> Vec<Bindings> {
        let mut rounds = Vec::new();
        while rounds.len() < most {
            let ahead = input.fork();
            let separator = separator.filter(|_| !rounds.is_empty());
            if separator.is_some() && self.plain_token(&ahead).as_deref() != separator {
                break;
            }
            let round = self.bind(each, &ahead).filter(|_| ahead.cursor() != input.cursor());
            let Some(round) = round else { break };
            input.advance_to(&ahead);
            rounds.push(round);
        }
        rounds
    }

    /// Moves past a fragment, and gives text that means the same wherever it is put.
    fn fragment(&self, kind: &str, input: ParseStream) -> Option<String> {
        let start = input.cursor();
        let mut needs_parentheses = false;
        match kind {
            "ident" => {
                let is_name = input.peek(syn::Ident::peek_any);
                return self.plain_token(input).filter(|name| is_name && name != "_");
            }
            "lifetime" => return Some(input.parse::<syn::Lifetime>().ok()?.to_string()),
            "tt" if let Some(end) = self.opaque_end(input) => {
                while !input.is_empty() && place(input.cursor()).start < end {
                    input.parse::<TokenTree>().ok()?;
                }
            }
            "tt" => {
                return self.plain_token(input).or_else(|| {
                    input.parse::<TokenTree>().ok()?;
                    self.text_between(start, input.cursor())
                });
            }
            "ty" => {
                needs_parentheses = matches!(
                    input.parse().ok()?,
                    syn::Type::TraitObject(syn::TypeTraitObject { bounds, .. })
                    | syn::Type::ImplTrait(syn::TypeImplTrait { bounds, .. }) if bounds.len() > 1
                );
            }
            "expr" | "expr_2021" => {
                needs_parentheses =
                    matches!(input.parse().ok()?, syn::Expr::Binary(_) | syn::Expr::Cast(_));
            }
            "block" => drop(input.parse::<syn::Block>().ok()?),
            "item" => drop(input.parse::<syn::Item>().ok()?),
            "literal" => drop(input.parse::<syn::Lit>().ok()?),
            "meta" => drop(input.parse::<syn::Meta>().ok()?),
            "pat" => drop(input.call(syn::Pat::parse_multi_with_leading_vert).ok()?),
            "pat_param" => drop(input.call(syn::Pat::parse_single).ok()?),
            "path" => drop(input.parse::<syn::Path>().ok()?),
            "stmt" => statement(input).ok()?,
            "vis" => drop(input.parse::<syn::Visibility>().ok()?),
            _ => return None,
        }
        let text = self.text_between(start, input.cursor())?.replace(OPAQUE, " ");
        let [open, close] = OPAQUE;
        Some(match needs_parentheses {
            true => format!("{open}({text}){close}"),
            false => format!("{open}{text}{close}"),
        })
    }

    /// Moves past a token that is neither a bracket nor part of a fragment passed on.
    fn plain_token(&self, input: ParseStream) -> Option<String> {
        if self.opaque_end(input).is_some() || token(input.cursor()).is_none() {
            return None;
        }
        input.step(|cursor| token(*cursor).ok_or_else(|| cursor.error("no token"))).ok()
    }

    /// If a fragment that was passed on starts here: where it ends.
    fn opaque_end(&self, input: ParseStream) -> Option<usize> {
        let start = (!input.is_empty()).then(|| place(input.cursor()).start)?;
        let (before, after) = self.arguments.split_at_checked(start)?;
        before.ends_with(OPAQUE[0]).then(|| Some(start + after.find(OPAQUE[1])?))?
    }

    fn text_between(&self, start: Cursor, end: Cursor) -> Option<String> {
        let cursors = std::iter::successors(Some(start), |cursor| Some(cursor.token_tree()?.1));
        let cursors = Vec::from_iter(cursors.take_while(|&cursor| cursor != end));
        let Some(&last) = cursors.last() else { return Some(String::new()) };
        // The tokens that a doc comment turns into all have the place of the whole comment.
        if self.arguments.get(place(last))?.starts_with('/') {
            let tokens = cursors.iter().filter_map(|cursor| Some(cursor.token_tree()?.0));
            return Some(TokenStream::from_iter(tokens).to_string());
        }
        Some(self.arguments.get(place(start).start..place(last).end)?.to_owned())
    }
}

/// Where the next token or group lies in the arguments.
fn place(cursor: Cursor) -> Range<usize> {
    cursor.span().byte_range()
}

/// A `stmt` fragment leaves out the semicolon, which syn's statements have.
fn statement(input: ParseStream) -> syn::Result<()> {
    if input.fork().parse::<syn::Item>().is_ok() {
        return input.parse::<syn::Item>().map(drop);
    }
    if input.parse::<Option<syn::Token![let]>>()?.is_some() {
        syn::Pat::parse_single(input)?;
        if input.parse::<Option<syn::Token![:]>>()?.is_some() {
            input.parse::<syn::Type>()?;
        }
        if input.parse::<Option<syn::Token![=]>>()?.is_none() {
            return Ok(());
        }
    }
    input.parse::<syn::Expr>().map(drop)
}
