//! Evaluates `cfg` predicates.
//!
//! Build scripts are not run. In a crate that has one, a `cfg` that only the script could set is
//! *undetermined* unless gop.mod states it. It is read as unset, and `alternatives` finds what
//! would differ if it were set.

mod alternatives;
mod conflicts;
mod rustc_arguments;

use std::rc::Rc;

use proc_macro2::{TokenStream, TokenTree};

pub(crate) use self::alternatives::Index;
pub use self::conflicts::CfgConflict;
pub use self::rustc_arguments::PRINT_CFG_ARGUMENTS;
use crate::CrateInfo;

/// The output of rustc with [`PRINT_CFG_ARGUMENTS`] for the target that gopr was compiled for.
pub const HOST_CFGS: &str = include_str!(concat!(env!("OUT_DIR"), "/cfgs.txt"));

/// Besides `target_*`, the names that are set by rustc, cargo or a development tool.
#[rustfmt::skip]
const TOOL_CFG_NAMES: &[&str] = &[
    "clippy", "coverage", "coverage_nightly", "debug_assertions", "doc", "docsrs", "doctest",
    "feature", "fuzzing", "kani", "loom", "miri", "overflow_checks", "panic", "proc_macro",
    "rust_analyzer", "rustfmt", "sanitize", "tarpaulin", "test", "ub_checks", "unix", "windows",
];

/// The value of a predicate.
#[derive(Clone, Debug)]
pub(crate) struct Condition {
    /// Its value if the build script sets nothing.
    pub holds: bool,
    /// An undetermined `cfg` that could change the value, as gop.mod spells it.
    pub undetermined_cfg: Option<Rc<str>>,
}

impl Default for Condition {
    fn default() -> Condition {
        Condition::from(true)
    }
}

impl From<bool> for Condition {
    fn from(holds: bool) -> Condition {
        Condition { holds, undetermined_cfg: None }
    }
}

impl std::ops::Not for Condition {
    type Output = Condition;

    fn not(self) -> Condition {
        Condition { holds: !self.holds, ..self }
    }
}

impl Condition {
    /// A malformed `predicate` is false.
    pub fn evaluate(predicate: &[TokenTree], krate: &CrateInfo) -> Condition {
        let [TokenTree::Ident(name), rest @ ..] = predicate else { return false.into() };
        let name = name.to_string();
        if let [TokenTree::Group(group)] = rest {
            let operands = split_arguments(group.stream());
            let mut operands = operands.iter().map(|operand| Condition::evaluate(operand, krate));
            return match name.as_str() {
                "all" => operands.fold(true.into(), Condition::and),
                "any" => operands.fold(false.into(), Condition::or),
                "not" => !operands.next().unwrap_or_default(),
                _ => false.into(),
            };
        }
        match (name.as_str(), rest, parse_string_value(rest)) {
            ("true" | "false", [], _) => (name == "true").into(),
            (_, [_, ..], None) => false.into(),
            ("feature", _, Some(value)) if krate.features.contains(&value) => true.into(),
            (name, _, value) => Condition::look_up(name.trim_start_matches("r#"), value, krate),
        }
    }

    fn look_up(name: &str, value: Option<String>, krate: &CrateInfo) -> Condition {
        let cfg = value.map_or(name.to_owned(), |value| format!("{name}={value:?}"));
        let holds = krate.cfgs.contains(&cfg);
        let is_determined = holds
            || !krate.has_build_script
            || name.starts_with("target_")
            || TOOL_CFG_NAMES.contains(&name)
            || krate.cfgs.iter().any(|stated| {
                // The stated values of a name are all that it has.
                stated.strip_prefix('-') == Some(&cfg)
                    || stated.split_once('=').is_some_and(|(key, _)| key == name)
            });
        Condition { holds, undetermined_cfg: (!is_determined).then(|| cfg.replace('"', "").into()) }
    }

    pub fn may_hold(&self) -> bool {
        self.holds || self.undetermined_cfg.is_some()
    }

    pub fn and(self, other: Condition) -> Condition {
        if !self.may_hold() || !other.may_hold() {
            return false.into();
        }
        let undetermined_cfg = self.undetermined_cfg.or(other.undetermined_cfg);
        Condition { holds: self.holds && other.holds, undetermined_cfg }
    }

    pub fn or(self, other: Condition) -> Condition {
        !(!self).and(!other)
    }
}

/// Splits `tokens` at its commas.
pub(crate) fn split_arguments(tokens: TokenStream) -> Vec<Vec<TokenTree>> {
    let tokens = Vec::from_iter(tokens);
    let arguments = tokens.split(|it| matches!(it, TokenTree::Punct(it) if it.as_char() == ','));
    arguments.filter(|argument| !argument.is_empty()).map(<[_]>::to_vec).collect()
}

/// Returns the string in `tokens` if they are `= "string"`.
pub(crate) fn parse_string_value(tokens: &[TokenTree]) -> Option<String> {
    let [TokenTree::Punct(_), value] = tokens else { return None };
    // The expansion of an `expr` fragment is in parentheses.
    let value = match value {
        TokenTree::Group(group) => group.stream(),
        _ => value.clone().into(),
    };
    Some(syn::parse2::<syn::LitStr>(value).ok()?.value())
}
