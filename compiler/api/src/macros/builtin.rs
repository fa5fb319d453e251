//! Expands the standard library's macros that declare items: `cfg_select!` and `include!`.

use std::rc::Rc;

use proc_macro2::TokenStream;

use super::{Budget, Expansion};
use crate::cfg::Condition;
use crate::skim::Cursor;
use crate::{Api, File, Item};

impl Api<'_> {
    /// Expands an `include!` whose path is a string literal.
    pub(super) fn expand_include(&self, call: &Item, budget: &Budget) -> Option<Expansion> {
        let argument = call.body()?.trim_end().trim_end_matches(',');
        let relative_path = syn::parse_str::<syn::LitStr>(argument).ok()?.value();
        let path = call.file.path.parent()?.join(relative_path);
        let text = self.provider.read(&path)?;
        budget.spend(text.len())?;
        let file = Rc::new(File { path, text, call: None, depth: call.source.depth + 1 });
        Some(Expansion { file, condition: Condition::default() })
    }
}

/// Returns an expansion for each arm of a `cfg_select!` that may be selected.
pub(super) fn expand_cfg_select(call: &Rc<Item>) -> Option<Vec<Expansion>> {
    let body = call.body()?;
    let mut cursor = Cursor::over(body, 0..body.len());
    let mut expansions = Vec::new();
    let mut is_unmatched = Condition::default();
    while cursor.peek().is_some() {
        let predicate = body[cursor.skip_until(b"=>")].parse::<TokenStream>().ok()?;
        let matches = match &Vec::from_iter(predicate)[..] {
            [wildcard] if wildcard.to_string() == "_" => Condition::default(),
            predicate => Condition::evaluate(predicate, call.krate()),
        };
        let arm = if cursor.peek()? == b'{' { cursor.group() } else { cursor.skip_until(b",") };
        cursor.eat(b',');
        let condition = is_unmatched.clone().and(matches.clone());
        if condition.may_hold() {
            expansions.push(Expansion::new(call, body[arm].to_owned(), condition));
        }
        is_unmatched = is_unmatched.and(!matches);
    }
    Some(expansions)
}
