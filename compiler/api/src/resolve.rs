//! Finds what a name or a path means in a module, through `use`, renames and globs.

use std::collections::BTreeSet;
use std::rc::Rc;

use syn::UseTree;
use syn::ext::IdentExt;

use crate::cache::Searches;
use crate::skim::{Kind, find_word};
use crate::{Api, Cache, ItemId, ModuleId, RUNTIME, Ty};

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Namespace {
    /// Types, traits and modules.
    Types,
    /// Functions, constants and statics.
    Values,
}

/// What a path leads to.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub enum Target {
    Module(ModuleId),
    Item(ItemId),
    /// A variant of an enum, by position.
    Variant(ItemId, usize),
    /// A path below `std`, `core` or `alloc`.
    Std(Vec<String>),
    /// A path below `gopr_runtime`.
    Runtime(Vec<String>),
}

#[derive(Clone)]
struct Binding {
    target: Target,
    public: bool,
}

/// One leaf of a `use` tree. A glob has no name.
#[derive(Clone)]
pub(crate) struct Use {
    pub name: Option<String>,
    pub path: Vec<String>,
}

type Query = (ModuleId, String, Namespace);

#[derive(Default)]
pub(crate) struct Lookups {
    /// Globs may import one another in a circle.
    found: Searches<Query, Binding>,
    uses: Cache<ItemId, Rc<[Use]>>,
}

impl Api<'_> {
    /// What other crates find under `name` in `module`.
    pub fn export(&self, module: ModuleId, name: &str, namespace: Namespace) -> Option<Target> {
        let binding = self.lookup(module, name, namespace)?;
        binding.public.then_some(binding.target)
    }

    /// Names that `module` may export, sorted. [`Api::export`] says which of them it does.
    pub fn export_names(&self, module: ModuleId) -> BTreeSet<String> {
        let mut names = BTreeSet::new();
        let mut modules = vec![module];
        let mut visited = 0;
        while let Some(&id) = modules.get(visited) {
            visited += 1;
            let module = self.module(id);
            let contents = self.contents(&module, id);
            let is_public = |&item: &ItemId| self.item(item).is_public();
            let declared = contents.by_name.iter().filter(|(_, items)| items.iter().any(is_public));
            names.extend(declared.map(|(name, _)| name.clone()));
            for import in contents.imports.iter().copied().filter(is_public) {
                for leaf in self.uses(import).iter() {
                    match &leaf.name {
                        Some(name) => drop(names.insert(name.clone())),
                        None => match self.resolve_use(id, leaf, Namespace::Types) {
                            Some(Target::Module(source)) if !modules.contains(&source) => {
                                modules.push(source);
                            }
                            Some(Target::Item(source)) => names.extend(self.variant_names(source)),
                            _ => {}
                        },
                    }
                }
            }
        }
        names
    }

    /// Items of `module` that bear a wanted name, whether or not they are public and enabled.
    pub fn declared(&self, id: ModuleId, is_wanted: &dyn Fn(&str) -> bool) -> Vec<ItemId> {
        let module = self.module(id);
        let items = self.contents(&module, id).items.iter().copied();
        items.filter(|&item| self.item(item).mentions(is_wanted)).collect()
    }

    /// Follows a path as written in `module`. A leading `::` is an empty first segment.
    pub(crate) fn resolve(
        &self,
        module: ModuleId,
        path: &[String],
        namespace: Namespace,
    ) -> Option<Target> {
        let namespace_at =
            |index| if index + 1 == path.len() { namespace } else { Namespace::Types };
        let root = self.root(self.crate_of(module));
        let (mut target, start) = match path.first()?.as_str() {
            "" => {
                let name = path.get(1)?;
                let in_root = || Some(self.lookup(root, name, namespace_at(1))?.target);
                (self.extern_crate(module, name).or_else(in_root)?, 2)
            }
            "crate" => (Target::Module(root), 1),
            "self" | "super" => match self.get_outer_scope(module) {
                Some(outer) => return self.resolve(outer, path, namespace),
                None => (Target::Module(module), 0),
            },
            name => (self.in_scope(module, name, namespace_at(0))?, 1),
        };
        for (index, segment) in path.iter().enumerate().skip(start) {
            target = self.step(target, segment, namespace_at(index))?;
        }
        Some(target)
    }

    pub(crate) fn step(&self, from: Target, name: &str, namespace: Namespace) -> Option<Target> {
        let extended = |path: Vec<String>| [path, vec![name.to_owned()]].concat();
        match from {
            _ if name == "self" => Some(from),
            Target::Module(module) if name == "super" => self.parent(module).map(Target::Module),
            Target::Module(module) => match self.lookup(module, name, namespace) {
                Some(binding) => Some(binding.target),
                None => self.in_unread_glob(module, name),
            },
            Target::Item(item) => {
                let position = self.variant_names(item).iter().position(|found| found == name)?;
                Some(Target::Variant(item, position))
            }
            Target::Variant(..) => None,
            Target::Std(path) => Some(Target::Std(extended(path))),
            Target::Runtime(path) => Some(Target::Runtime(extended(path))),
        }
    }

    fn variant_names(&self, item: ItemId) -> Vec<String> {
        let adt = (self.item(item).kind == Kind::Enum).then(|| self.adt(item)).flatten();
        adt.iter().flat_map(|adt| &adt.variants).map(|variant| variant.name.clone()).collect()
    }

    fn in_scope(&self, module: ModuleId, name: &str, namespace: Namespace) -> Option<Target> {
        let bound = self.lookup(module, name, namespace).map(|binding| binding.target);
        if let (None, Some(outer)) = (&bound, self.get_outer_scope(module)) {
            let in_outer = self.in_scope(outer, name, namespace);
            return in_outer.or_else(|| self.in_unread_glob(module, name));
        }
        bound
            .or_else(|| self.extern_crate(module, name))
            .or_else(|| prelude(name))
            .or_else(|| self.extern_crate_of_root(module, name))
            .or_else(|| self.in_unread_glob(module, name))
    }

    pub(crate) fn extern_crate(&self, module: ModuleId, name: &str) -> Option<Target> {
        if matches!(name, "std" | "core" | "alloc") {
            return Some(Target::Std(Vec::new()));
        }
        let info = self.crate_info(self.crate_of(module));
        let (_, krate) = info.dependencies.iter().find(|(known, _)| known == name)?;
        if name == RUNTIME || self.crate_info(*krate).name == RUNTIME {
            return Some(Target::Runtime(Vec::new()));
        }
        Some(Target::Module(self.root(*krate)))
    }

    /// `extern crate a as b` in a crate's root puts `b` in scope everywhere.
    fn extern_crate_of_root(&self, module: ModuleId, name: &str) -> Option<Target> {
        let root = self.root(self.crate_of(module));
        self.items_of_kind(root, Kind::ExternCrate).into_iter().find_map(|item| {
            let uses = self.uses(item);
            let leaf = uses.iter().find(|leaf| leaf.name.as_deref() == Some(name))?;
            match leaf.path.first()?.as_str() {
                "crate" => Some(Target::Module(root)),
                krate => self.extern_crate(root, krate),
            }
        })
    }

    /// A name found nowhere else must come from a glob over a crate that is not read.
    fn in_unread_glob(&self, module: ModuleId, name: &str) -> Option<Target> {
        let mut found = Vec::new();
        let mut modules = vec![module];
        let mut visited = 0;
        while let Some(&module) = modules.get(visited) {
            visited += 1;
            for (source, _) in self.globs(module) {
                match source {
                    Target::Module(source) if !modules.contains(&source) => modules.push(source),
                    Target::Std(_) | Target::Runtime(_) => found.push(source),
                    _ => {}
                }
            }
        }
        let is_std_name = crate::std_impls::is_known(name);
        found.sort_by_key(|source| matches!(source, Target::Std(_)) != is_std_name);
        self.step(found.into_iter().next()?, name, Namespace::Types)
    }

    fn lookup(&self, module: ModuleId, name: &str, namespace: Namespace) -> Option<Binding> {
        let query = (module, name.to_owned(), namespace);
        self.lookups.found.get_or(query, || self.search(module, name, namespace))
    }

    fn search(&self, id: ModuleId, name: &str, namespace: Namespace) -> Option<Binding> {
        let module = self.module(id);
        let contents = self.contents(&module, id);
        for &candidate in contents.by_name.get(name).into_iter().flatten() {
            let item = self.item(candidate);
            if item.is_enabled()
                && let Some(target) = self.get_target(candidate, namespace)
            {
                return Some(Binding { target, public: item.is_public() });
            }
        }
        for &import in &contents.imports {
            let item = self.item(import);
            if find_word(item.head(), name).next().is_none() {
                continue;
            }
            for leaf in self.uses(import).iter().filter(|leaf| leaf.name.as_deref() == Some(name)) {
                if let Some(target) = self.resolve_use(id, leaf, namespace) {
                    return Some(Binding { target, public: item.is_public() });
                }
            }
        }
        let mut private = None;
        for (source, public) in self.globs(id) {
            let binding = match source {
                Target::Module(source) => self
                    .lookup(source, name, namespace)
                    .filter(|binding| binding.public || self.crate_of(source) == module.krate),
                Target::Item(_) => self
                    .step(source, name, namespace)
                    .map(|target| Binding { target, public: true }),
                _ => None,
            };
            match binding {
                Some(binding) if binding.public && public => return Some(binding),
                Some(binding) => private = private.or(Some(Binding { public: false, ..binding })),
                None => {}
            }
        }
        private
    }

    /// Returns what the declaration `id` binds its name to in `namespace`.
    pub(crate) fn get_target(&self, id: ItemId, namespace: Namespace) -> Option<Target> {
        let kind = self.item(id).kind;
        let is_value = matches!(kind, Kind::Function | Kind::Const | Kind::Static);
        (is_value == (namespace == Namespace::Values)).then(|| match kind {
            Kind::Module => Target::Module(self.declared_module(id)),
            _ => Target::Item(id),
        })
    }

    /// What the module's globs import from, and whether each is public.
    fn globs(&self, id: ModuleId) -> Vec<(Target, bool)> {
        let module = self.module(id);
        let mut globs = Vec::new();
        for &import in &self.contents(&module, id).imports {
            let item = self.item(import);
            if !item.head().contains('*') {
                continue;
            }
            for leaf in self.uses(import).iter().filter(|leaf| leaf.name.is_none()) {
                let query = (id, leaf.path.join("::") + "::*", Namespace::Types);
                let source = self.lookups.found.get_or(query, || {
                    let target = self.resolve_use(id, leaf, Namespace::Types)?;
                    Some(Binding { target, public: true })
                });
                globs.extend(source.map(|source| (source.target, item.is_public())));
            }
        }
        globs
    }

    fn resolve_use(&self, module: ModuleId, leaf: &Use, namespace: Namespace) -> Option<Target> {
        let (start, path) = self.get_import_path(module, leaf);
        let is_crate = matches!(&path[..], [first, _] if first.is_empty()) && leaf.path.len() == 1;
        self.resolve(start, &path, namespace).filter(|_| !is_crate || namespace == Namespace::Types)
    }

    /// Returns the path that `leaf` imports into `module`, and the module that it is relative to.
    pub(crate) fn get_import_path(&self, module: ModuleId, leaf: &Use) -> (ModuleId, Vec<String>) {
        let krate = self.crate_of(module);
        let Some(first) = leaf.path.first() else { return (module, Vec::new()) };
        // Asking for a crate first spares a search of every glob for each `use std::…`.
        if self.extern_crate(module, first).is_some() {
            let local = self.module(module);
            if !self.contents(&local, module).by_name.contains_key(first) || leaf.path.len() == 1 {
                return (module, [&[String::new()], &leaf.path[..]].concat());
            }
        }
        let starts_at_root =
            self.crate_info(krate).edition < 2018 && !matches!(first.as_str(), "self" | "super");
        (if starts_at_root { self.root(krate) } else { module }, leaf.path.clone())
    }

    /// The leaves of a `use` or `extern crate` item; none if it is disabled.
    pub(crate) fn uses(&self, id: ItemId) -> Rc<[Use]> {
        if self.item(id).is_enabled() { self.parse_uses(id) } else { Rc::default() }
    }

    pub(crate) fn parse_uses(&self, id: ItemId) -> Rc<[Use]> {
        self.lookups.uses.get_or(id, || {
            let item = self.item(id);
            let mut leaves = Vec::new();
            match syn::parse_str(&format!("{}\n;", item.head())) {
                Ok(syn::Item::Use(parsed)) => {
                    let prefix = parsed.leading_colon.iter().map(|_| String::new()).collect();
                    flatten(&parsed.tree, prefix, &mut leaves);
                }
                Ok(syn::Item::ExternCrate(parsed)) => {
                    let name = parsed.rename.as_ref().map_or(&parsed.ident, |(_, name)| name);
                    let path = match parsed.ident.to_string() {
                        krate if krate == "self" => vec!["crate".to_owned()],
                        krate => vec![krate],
                    };
                    leaves.push(Use { name: Some(name.to_string()), path });
                }
                _ => {}
            }
            leaves.into()
        })
    }
}

fn flatten(tree: &UseTree, mut path: Vec<String>, leaves: &mut Vec<Use>) {
    let (source, rename) = match tree {
        UseTree::Path(step) => {
            path.push(step.ident.unraw().to_string());
            return flatten(&step.tree, path, leaves);
        }
        UseTree::Group(group) => {
            return group.items.iter().for_each(|tree| flatten(tree, path.clone(), leaves));
        }
        UseTree::Glob(_) => return leaves.push(Use { name: None, path }),
        UseTree::Name(leaf) => (&leaf.ident, None),
        UseTree::Rename(leaf) => (&leaf.ident, Some(leaf.rename.unraw().to_string())),
    };
    if source != "self" {
        path.push(source.unraw().to_string());
    }
    leaves.extend(rename.or(path.last().cloned()).map(|name| Use { name: Some(name), path }));
}

fn prelude(name: &str) -> Option<Target> {
    const PRELUDE: &str = "AsMut AsRef Box Clone Copy Default DoubleEndedIterator Drop Eq \
        ExactSizeIterator Extend Fn FnMut FnOnce From FromIterator Future Into IntoIterator \
        Iterator Option Ord PartialEq PartialOrd Result Send Sized String Sync ToOwned ToString \
        TryFrom TryInto Unpin Vec";
    let is_known = Ty::is_primitive_name(name) || PRELUDE.split(' ').any(|known| known == name);
    is_known.then(|| Target::Std(vec![name.to_owned()]))
}
