//! Expands the calls of `macro_rules!` macros that stand where an item does.
//!
//! An expansion is text, which is skimmed like any file, so a template's function bodies are
//! copied but never parsed. A call that cannot be expanded stays among the items, and makes none.

mod builtin;
mod matcher;
mod scope;
mod suspects;
mod template;

use std::cell::Cell;
use std::rc::Rc;

use self::matcher::Matcher;
pub(crate) use self::scope::Scope;
use self::template::Template;
use crate::cfg::Condition;
use crate::skim::{Cursor, is_word_byte, skim, words};
use crate::{Api, Cache, CrateId, File, Item, ItemId, Kind};

/// How deep calls may nest: rustc's default.
const MAX_DEPTH: usize = 128;

/// How many bytes the macros of one crate may match and write in all.
const BUDGET: usize = 16 << 20;

/// What a call is charged besides, for the items that even a few bytes can make.
const CALL_COST: usize = 256;

/// The standard library's common macros and the runtime's, whose source is not read.
#[rustfmt::skip]
const UNREAD: &[&str] = &[
    "assert", "assert_eq", "assert_ne", "cfg", "compile_error", "concat", "debug_assert",
    "debug_assert_eq", "debug_assert_ne", "env", "eprint", "eprintln", "format", "format_args",
    "include_bytes", "include_str", "matches", "panic", "print", "println", "stringify",
    "thread_local", "todo", "unimplemented", "unreachable", "vec", "write", "writeln",
    "comparable", "interface", "record",
];

type Rules = Rc<[(Matcher, Template)]>;

#[derive(Default)]
pub(crate) struct Macros {
    scopes: scope::Scopes,
    rules: Cache<ItemId, Option<Rules>>,
    budgets: Cache<CrateId, Rc<Budget>>,
}

/// The source that a call expands to, and the condition under which it does.
struct Expansion {
    file: Rc<File>,
    condition: Condition,
}

impl Expansion {
    fn new(call: &Rc<Item>, text: String, condition: Condition) -> Expansion {
        let file = File {
            path: call.file.path.clone(),
            text,
            call: call.source.call.clone().or(Some(call.clone())),
            depth: call.source.depth + 1,
        };
        Expansion { file: Rc::new(file), condition }
    }
}

/// What is left of [`BUDGET`].
struct Budget(Cell<usize>);

impl Budget {
    fn spend(&self, bytes: usize) -> Option<()> {
        let left = self.0.get().checked_sub(bytes + 1);
        self.0.set(left.unwrap_or(0));
        left.map(drop)
    }
}

impl Api<'_> {
    /// The items as written, each call followed by what it makes. `scope` starts as the macros
    /// that the first can see, and ends as those that an item after the last could.
    pub(crate) fn with_expansions(&self, written: &[ItemId], scope: &mut Scope) -> Vec<ItemId> {
        let mut all = Vec::new();
        let mut waiting = Vec::from_iter(written.iter().rev().copied());
        while let Some(id) = waiting.pop() {
            let item = self.item(id);
            item.macros.set(*scope);
            *scope = self.scope_after(id);
            all.push(id);
            for Expansion { file, condition } in self.expand_call(&item).into_iter().flatten().rev()
            {
                item.is_expanded.set(true);
                let outlines = skim(&file.text, 0..file.text.len()).items;
                let condition = item.attributes().condition.clone().and(condition);
                let made = self.add_items(outlines, &file, item.module, item.owner, &condition);
                waiting.extend(made.into_iter().rev());
            }
        }
        all
    }

    fn expand_call(&self, call: &Rc<Item>) -> Option<Vec<Expansion>> {
        let is_call = call.kind == Kind::Macro && defined_name(call).is_none();
        if !is_call || !call.may_be_enabled() || call.source.depth == MAX_DEPTH {
            return None;
        }
        let krate = self.crate_of(call.module);
        let budget = self.macros.budgets.get_or(krate, || Rc::new(Budget(BUDGET.into())));
        budget.spend(CALL_COST)?;
        let id = match (self.called_macro(call, &budget), call.name()) {
            (Some(id), _) => id,
            (None, "cfg_select") => {
                budget.spend(call.body()?.len())?;
                return builtin::expand_cfg_select(call);
            }
            (None, "include") => return Some(vec![self.expand_include(call, &budget)?]),
            (None, _) => return None,
        };
        let definition = self.item(id);
        let rules = self.macros.rules.get_or(id, || rules(definition.body()?))?;
        let matchers = rules.iter().map(|(matcher, _)| matcher);
        let (index, bindings) = matcher::first_match(matchers, call.body()?, &budget)?;
        let home = self.path_to_crate(krate, self.crate_of(definition.module))?;
        let text = rules[index].1.fill(&bindings, &home, &budget)?;
        definition.is_expanded.set(true);
        Some(vec![Expansion::new(call, text, definition.attributes().condition.clone())])
    }

    /// What `$crate` comes to when `caller` uses a macro of `home`.
    fn path_to_crate(&self, caller: CrateId, home: CrateId) -> Option<String> {
        if caller == home {
            return Some("crate".to_owned());
        }
        let info = self.crate_info(caller);
        let (name, _) = info.dependencies.iter().find(|(_, krate)| *krate == home)?;
        Some(format!("::{name}"))
    }
}

/// Whether a call in `text` may make items. It is far quicker to ask than to skim the text.
pub(crate) fn may_expand(text: &str) -> bool {
    memchr::memchr_iter(b'!', text.as_bytes()).any(|at| {
        let name = text[..at].bytes().rev().take_while(|&byte| is_word_byte(byte)).count();
        name > 0
            && text[at + 1..].trim_start().starts_with(['(', '[', '{'])
            && !UNREAD.contains(&&text[at - name..at])
    })
}

/// The name of the macro that an item defines.
fn defined_name(item: &Item) -> Option<&str> {
    let defines = item.kind == Kind::Macro && item.name() == "macro_rules";
    defines.then(|| words(item.head()).last())?
}

fn rules(body: &str) -> Option<Rules> {
    let mut cursor = Cursor::over(body, 0..body.len());
    let mut rules = Vec::new();
    while cursor.peek().is_some() {
        let matcher = Matcher::parse(&body[cursor.group()])?;
        if !(cursor.eat(b'=') && cursor.eat(b'>')) {
            return None;
        }
        rules.push((matcher, Template::parse(&body[cursor.group()])?));
        cursor.eat(b';');
    }
    Some(rules.into())
}
