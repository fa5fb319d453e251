//! Finds the definition that a macro's call means.
//!
//! A macro is in scope from its definition down, and may also be named by a path. Paths are
//! followed through items as written only, since a module's other items are what is being made.

use std::cell::RefCell;

use super::{Budget, UNREAD, defined_name};
use crate::skim::words;
use crate::{Api, Cache, CrateId, Item, ItemId, Kind, ModuleId, Target};

/// The macros that are defined above some item: the position of the last in [`Scopes::entries`].
#[derive(Clone, Copy, Default)]
pub(crate) struct Scope(Option<usize>);

#[derive(Default)]
pub(super) struct Scopes {
    /// Each definition and each `#[macro_use]` module, which in turn knows the scope above it.
    entries: RefCell<Vec<ItemId>>,
    by_path: Cache<(ModuleId, String), Option<ItemId>>,
}

impl Api<'_> {
    pub(super) fn scope_after(&self, id: ItemId) -> Scope {
        let item = self.item(id);
        let brings_macros = defined_name(&item).is_some()
            || item.kind == Kind::Module
                && item.may_have("macro_use")
                && item.attributes().macro_use;
        if !brings_macros || !item.is_enabled() {
            return item.macros.get();
        }
        let mut entries = self.macros.scopes.entries.borrow_mut();
        entries.push(id);
        Scope(Some(entries.len() - 1))
    }

    pub(super) fn called_macro(&self, call: &Item, budget: &Budget) -> Option<ItemId> {
        let path = Vec::from_iter(words(call.head()).map(str::to_owned));
        let mut scope = if path.len() == 1 { call.macros.get() } else { Scope::default() };
        while let Scope(Some(position)) = scope {
            budget.spend(0)?;
            let id = self.macros.scopes.entries.borrow()[position];
            let entry = self.item(id);
            scope = match defined_name(&entry) {
                Some(name) if name == call.name() => return Some(id),
                Some(_) => entry.macros.get(),
                None => self.macros_at_end(self.declared_module(id)),
            };
        }
        if UNREAD.contains(&call.name()) {
            return None;
        }
        let by_path = self.macro_at(call.module, &path);
        by_path.or_else(|| self.macro_of_used_crate(call).filter(|_| path.len() == 1))
    }

    fn macro_at(&self, from: ModuleId, path: &[String]) -> Option<ItemId> {
        let (name, modules) = path.split_last()?;
        let found = self.module_at(from, modules).and_then(|module| self.macro_in(module, name));
        found.or_else(|| self.macro_at(self.get_outer_scope(from)?, path))
    }

    fn module_at(&self, from: ModuleId, path: &[String]) -> Option<ModuleId> {
        path.iter().try_fold(from, |module, name| match name.as_str() {
            "self" | "" => Some(module),
            "super" => self.parent(module),
            "crate" => Some(self.root(self.crate_of(module))),
            name => self.written_child(module, name).or_else(|| self.readable_crate(module, name)),
        })
    }

    fn written_child(&self, module: ModuleId, name: &str) -> Option<ModuleId> {
        let children = self.written_of_kind(module, Kind::Module);
        let child = children.into_iter().find(|&child| self.item(child).name() == name)?;
        Some(self.declared_module(child))
    }

    fn macro_in(&self, module: ModuleId, name: &str) -> Option<ItemId> {
        self.macros.scopes.by_path.get_or_guarded((module, name.to_owned()), None, || {
            let imports = self.written_of_kind(module, Kind::Use).into_iter();
            let imports = imports.filter(|&id| self.item(id).may_import(name));
            let leaves = Vec::from_iter(imports.flat_map(|id| self.uses(id).to_vec()));
            let mut named = leaves.iter().filter(|leaf| leaf.name.as_deref() == Some(name));
            let globs = leaves.iter().filter(|leaf| leaf.name.is_none());
            let krate = self.crate_of(module);
            (self.definitions(module, name).pop())
                .or_else(|| named.find_map(|leaf| self.macro_at(module, &leaf.path)))
                .or_else(|| (module == self.root(krate)).then(|| self.exported(krate, name))?)
                .or_else(|| {
                    let sources = globs.filter_map(|it| self.module_at(module, &it.path));
                    let mut own = sources.filter(|&source| self.crate_of(source) == krate);
                    own.find_map(|source| self.macro_in(source, name))
                })
        })
    }

    /// `#[macro_export]` puts a macro in its crate's root, wherever it is defined.
    fn exported(&self, krate: CrateId, name: &str) -> Option<ItemId> {
        let mut modules = vec![self.root(krate)];
        while let Some(module) = modules.pop() {
            let mut definitions = self.definitions(module, name).into_iter();
            if let Some(found) = definitions.find(|&id| self.item(id).may_have("macro_export")) {
                return Some(found);
            }
            let children = self.written_of_kind(module, Kind::Module).into_iter().rev();
            modules.extend(children.map(|child| self.declared_module(child)));
        }
        None
    }

    /// What `#[macro_use] extern crate` brings in.
    fn macro_of_used_crate(&self, call: &Item) -> Option<ItemId> {
        let root = self.root(self.crate_of(call.module));
        let crates = self.written_of_kind(root, Kind::ExternCrate).into_iter();
        crates.filter(|&id| self.item(id).attributes().macro_use).find_map(|id| {
            let used = self.readable_crate(root, self.uses(id).first()?.path.first()?)?;
            self.macro_in(used, call.name())
        })
    }

    /// A bundled crate's dependencies are left unread, since finding them would start cargo.
    fn readable_crate(&self, from: ModuleId, name: &str) -> Option<ModuleId> {
        let is_bundled = self.crate_info(self.crate_of(from)).is_bundled;
        match (!is_bundled).then(|| self.extern_crate(from, name))?? {
            Target::Module(root) => Some(root),
            _ => None,
        }
    }

    fn definitions(&self, module: ModuleId, name: &str) -> Vec<ItemId> {
        let mut macros = self.written_of_kind(module, Kind::Macro);
        macros.retain(|&id| defined_name(&self.item(id)) == Some(name));
        macros
    }

    fn written_of_kind(&self, module: ModuleId, kind: Kind) -> Vec<ItemId> {
        self.enabled_of_kind(&self.written(module), kind)
    }
}
