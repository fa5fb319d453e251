//! A large program as two crates, so that an edit costs what it changes and not what is there.
//!
//! The *base* is a library of all the items, as they were at some earlier time. The *patch* is the
//! executable: it redeclares each item that differs from the base's, and each that depends on such
//! an item, however indirectly. Nothing that it takes from the base leads to stale code, except
//! through the [`hooks`], which it points at its own functions.

mod hooks;

use rustc_hash::{FxHashMap, FxHashSet};
use serde::{Deserialize, Serialize};

pub(crate) use self::hooks::Hook;
use crate::files::{Crate, EmittedFile, MAIN, Partitioning, get_external_names, write_use_lines};
use crate::listing::{CodegenItem, Listing};
use crate::print::LineRun;

/// What a patch calls its base.
pub const BASE_CRATE: &str = "gopr_program";

/// What a compiled base holds.
#[derive(Serialize, Deserialize)]
pub struct Base {
    /// By the name of their file.
    files: Vec<(String, Vec<CompiledItem>)>,
    /// By a function's name, the fingerprint of its hook's type.
    hooks: FxHashMap<String, u128>,
}

/// An item's fingerprint, and its runs of lines, counted from the start of its file.
type CompiledItem = (u128, Vec<LineRun>);

/// By a name, the items that depend on it.
type Dependants<'a> = FxHashMap<&'a str, Vec<&'a CodegenItem>>;

pub struct Patch<'a> {
    listing: &'a Listing,
    items: Vec<&'a CodegenItem>,
    redirected_hooks: Vec<Hook<'a>>,
    /// The base's files, without their text, and with the sources that their lines have now.
    linked: Vec<EmittedFile>,
}

impl Listing {
    /// The files of a base, the root first, and what it will hold.
    pub fn base(&self, will_inline: bool) -> (Vec<EmittedFile>, Base) {
        let chosen = hooks::choose_functions(self, &self.find_dependants(), will_inline);
        let (mut krate, mut plain) = (Crate::new(self, "lib.rs"), Vec::new());
        let mut hooks = FxHashMap::default();
        for item in &self.items {
            let Some(hook) = chosen.get(item.name()).and_then(|_| Hook::new(self, item)) else {
                plain.push(item);
                continue;
            };
            let module = krate.add_module(&[item], "__hooked_");
            krate.root.push(&self.print_tokens(hook.write_items(&module)));
            hooks.insert(item.name().to_owned(), hook.type_summary.fingerprint);
        }
        krate.add_modules(&plain, Partitioning::Batched, "__");
        let files = krate.modules.iter_mut().map(|module| {
            let items = module.items.drain(..).map(|(item, runs)| (item.fingerprint, runs));
            (module.file.name.clone(), items.collect())
        });
        let base = Base { files: files.collect(), hooks };
        (krate.into_files(), base)
    }

    pub fn patch(&self, base: &Base) -> Patch<'_> {
        let mut changed = FxHashMap::from_iter(self.items.iter().map(|it| (it.fingerprint, it)));
        let mut linked = Vec::new();
        for (name, items) in &base.files {
            let mut file = EmittedFile::new(name.clone());
            for (fingerprint, runs) in items {
                if let Some(item) = changed.remove(fingerprint) {
                    file.add_runs(item, runs);
                }
            }
            linked.push(file);
        }
        let (stale, redirected_hooks) =
            self.find_stale_items(changed.into_values().collect(), base);
        let items = self.items.iter().filter(|item| stale.contains(item.name())).collect();
        Patch { listing: self, items, redirected_hooks, linked }
    }

    fn find_dependants(&self) -> Dependants<'_> {
        let mut dependants = Dependants::default();
        for item in &self.items {
            item.dependencies.iter().for_each(|it| dependants.entry(it).or_default().push(item));
        }
        dependants
    }

    /// The names of the `pending` items and of all that depend on one, and the hooks at which that
    /// search has stopped.
    fn find_stale_items<'a>(
        &'a self,
        mut pending: Vec<&'a CodegenItem>,
        base: &Base,
    ) -> (FxHashSet<&'a str>, Vec<Hook<'a>>) {
        let mut dependants = self.find_dependants();
        let (mut stale, mut hooks) = (FxHashSet::default(), Vec::new());
        while !pending.is_empty() {
            while let Some(item) = pending.pop() {
                if !stale.insert(item.name()) {
                    continue;
                }
                let match_hook =
                    |&ty| Hook::new(self, item).filter(|it| it.type_summary.fingerprint == ty);
                match base.hooks.get(item.name()).and_then(match_hook) {
                    Some(hook) => hooks.push(hook),
                    None => pending.extend(dependants.remove(item.name()).into_iter().flatten()),
                }
            }
            // A type that the patch redeclares is another type, though it is written alike.
            let has_stale_type = |hook: &mut Hook| {
                hook.type_summary.dependencies.iter().any(|name| stale.contains(&**name))
            };
            let unusable = hooks.extract_if(.., has_stale_type);
            pending.extend(unusable.filter_map(|hook| dependants.remove(hook.name)).flatten());
        }
        hooks.sort_by_key(|hook| hook.name);
        (stale, hooks)
    }
}

impl Patch<'_> {
    /// How much of the program it redeclares, from 0 to 1.
    pub fn share(&self) -> f64 {
        let own: u32 = self.items.iter().map(|item| item.estimate_size()).sum();
        f64::from(own) / f64::from(self.listing.estimate_size())
    }

    /// `main.rs`, and then the modules that it declares. None has the name of one of the base's.
    pub fn files(&self) -> Vec<EmittedFile> {
        let mut krate = Crate::new(self.listing, MAIN);
        let mut kept = get_external_names(&[&self.items[..], &[&self.listing.entry]].concat());
        kept.retain(|&name| !self.listing.root_names.imports.contains_key(name));
        krate.root.push(&write_use_lines(&format!("use ::{BASE_CRATE}"), kept));
        krate.add_modules(&self.items, Partitioning::Batched, "__new_");
        let redirections = self.redirected_hooks.iter().map(Hook::write_redirection);
        krate.into_program(redirections.collect(), &self.linked)
    }
}
