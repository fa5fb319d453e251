//! What attributes say of an item, once `cfg` and `cfg_attr` are settled.

use std::ops::Range;
use std::rc::Rc;

use proc_macro2::{TokenStream, TokenTree};
use quote::ToTokens;
use syn::{Expr, Lit, Meta};

use crate::CrateInfo;
use crate::cfg::{Condition, parse_string_value, split_arguments};
use crate::skim::words;

#[derive(Clone, Debug, Default)]
pub struct Attributes {
    /// A `cfg` that does not hold, as written: the item is not in this build.
    pub disabled_by: Option<String>,
    /// The last segment of each derived trait.
    pub derives: Vec<String>,
    pub non_exhaustive: bool,
    /// `#[doc(hidden)]`: public for the crate's own macros, not for its users.
    pub hidden: bool,
    /// Whether the item is in this build.
    pub(crate) condition: Condition,
    /// An undetermined `cfg` that controls an attribute on which the item's meaning depends.
    pub(crate) altering_cfg: Option<Rc<str>>,
    pub(crate) has_target_feature: bool,
    pub(crate) macro_use: bool,
    pub(crate) path: Option<String>,
}

impl Attributes {
    /// Reads the attributes whose insides lie at `ranges`. Only those that matter are parsed.
    /// `inherited` is the condition of the macro call or the file that contains the item.
    pub(crate) fn skimmed(
        text: &str,
        ranges: &[Range<usize>],
        krate: &CrateInfo,
        inherited: Condition,
    ) -> Attributes {
        let disabled_by = inherited.undetermined_cfg.as_deref().filter(|_| !inherited.holds);
        let disabled_by = disabled_by.map(str::to_owned);
        let mut attributes = Attributes { disabled_by, condition: inherited, ..Default::default() };
        for range in ranges {
            let source = &text[range.clone()];
            let mut words = words(source);
            let matters = match words.next() {
                Some("cfg" | "cfg_attr" | "derive" | "macro_use" | "non_exhaustive" | "path") => {
                    true
                }
                Some("target_feature") => true,
                Some("doc") => words.next() == Some("hidden"),
                _ => false,
            };
            if matters && let Ok(tokens) = source.parse::<TokenStream>() {
                attributes.add(&Vec::from_iter(tokens), Condition::default(), krate);
            }
        }
        attributes
    }

    pub(crate) fn parsed(parsed: &[syn::Attribute], krate: &CrateInfo) -> Attributes {
        let mut attributes = Attributes::default();
        for attribute in parsed {
            let tokens = Vec::from_iter(attribute.meta.to_token_stream());
            attributes.add(&tokens, Condition::default(), krate);
        }
        attributes
    }

    pub fn is_enabled(&self) -> bool {
        self.condition.holds
    }

    /// Adds the attribute `tokens`. `guard` is the condition of the `cfg_attr`s around it.
    fn add(&mut self, tokens: &[TokenTree], guard: Condition, krate: &CrateInfo) {
        let [TokenTree::Ident(name), rest @ ..] = tokens else { return };
        let arguments = match rest {
            [TokenTree::Group(group)] => split_arguments(group.stream()),
            _ => Vec::new(),
        };
        let mut last_segments = arguments.iter().filter_map(|it| Some(it.last()?.to_string()));
        let name = name.to_string();
        if matches!(name.as_str(), "path" | "target_feature")
            || name == "derive" && last_segments.clone().any(|derived| derived == "Copy")
        {
            self.altering_cfg = self.altering_cfg.take().or(guard.undetermined_cfg.clone());
        }
        match (name.as_str(), &arguments[..]) {
            ("cfg", [predicate]) => {
                let condition = (!guard).or(Condition::evaluate(predicate, krate));
                if !condition.holds {
                    let text = TokenStream::from_iter(predicate.iter().cloned()).to_string();
                    self.disabled_by = Some(text.replace(" (", "(").replace(" ,", ","));
                }
                self.condition = self.condition.clone().and(condition);
            }
            ("cfg_attr", [predicate, guarded @ ..]) => {
                let guard = guard.and(Condition::evaluate(predicate, krate));
                guarded.iter().for_each(|tokens| self.add(tokens, guard.clone(), krate));
            }
            _ if !guard.holds => {}
            ("derive", _) => self.derives.extend(last_segments),
            ("macro_use", _) => self.macro_use = true,
            ("non_exhaustive", _) => self.non_exhaustive = true,
            ("target_feature", _) => self.has_target_feature = true,
            ("doc", _) => self.hidden |= last_segments.any(|word| word == "hidden"),
            ("path", _) => self.path = parse_string_value(rest),
            _ => {}
        }
    }
}

/// The doc comment among parsed attributes.
pub(crate) fn parsed_docs(parsed: &[syn::Attribute]) -> String {
    let docs = parsed.iter().filter(|attribute| attribute.path().is_ident("doc"));
    let lines: Vec<String> = docs.filter_map(|doc| string_value(&doc.meta)).collect();
    join_doc_lines(lines.iter().map(String::as_str))
}

/// What the `#[doc = "…"]` among the attributes at `ranges` say: a macro gets doc comments as those.
pub(crate) fn skimmed_docs(text: &str, ranges: &[Range<usize>]) -> String {
    let sources = ranges.iter().map(|range| &text[range.clone()]);
    let docs = sources.filter(|source| words(source).next() == Some("doc"));
    let lines = Vec::from_iter(docs.filter_map(|doc| string_value(&syn::parse_str(doc).ok()?)));
    join_doc_lines(lines.iter().map(String::as_str))
}

/// The lines of `text` that are comments starting with `marker`, which is `///` or `//!`.
pub(crate) fn comment_docs(text: &str, marker: &str) -> String {
    let lines = text.lines().filter_map(|line| line.trim_start().strip_prefix(marker));
    join_doc_lines(lines.filter(|line| !line.starts_with('/')))
}

fn join_doc_lines<'a>(lines: impl Iterator<Item = &'a str>) -> String {
    lines.map(|line| line.strip_prefix(' ').unwrap_or(line)).collect::<Vec<_>>().join("\n")
}

fn string_value(meta: &Meta) -> Option<String> {
    match &meta.require_name_value().ok()?.value {
        Expr::Lit(syn::ExprLit { lit: Lit::Str(text), .. }) => Some(text.value()),
        _ => None,
    }
}
