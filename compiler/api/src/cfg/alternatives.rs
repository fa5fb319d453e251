//! Finds the other definitions that a name could have, depending on what a build script sets.

use std::rc::Rc;

use crate::resolve::Use;
use crate::{Api, Cache, Item, ItemId, Kind, ModuleId, Namespace, Target};

/// A definition, and an undetermined `cfg` on the path that leads to it.
type Candidate = (Target, Option<Rc<str>>);

/// Says that the meaning of a name depends on `cfg`.
#[derive(Clone)]
pub(crate) struct Alternatives {
    pub cfg: Rc<str>,
    /// The definitions besides the one that applies if the build script sets nothing.
    pub targets: Vec<Target>,
}

#[derive(Default)]
pub(crate) struct Index {
    bindings: Cache<(ModuleId, String, Namespace), Vec<Candidate>>,
    glob_sources: Cache<ModuleId, Rc<[Candidate]>>,
    /// For each target that has been reached by a path with an undetermined `cfg`.
    reached: Cache<Target, Alternatives>,
}

impl Api<'_> {
    /// Finds and records the alternatives to `target`, which `path` resolves to in `module`.
    pub(crate) fn find_alternatives(
        &self,
        module: ModuleId,
        path: &[String],
        namespace: Namespace,
        target: &Target,
    ) -> Option<Alternatives> {
        let home = match *target {
            Target::Item(item) => self.item(item).module,
            Target::Module(module) => module,
            _ => module,
        };
        if ![module, home].iter().any(|&it| self.crate_info(self.crate_of(it)).has_build_script) {
            return None;
        }
        self.record_alternatives(target, self.find_candidates(module, path, namespace))
    }

    /// Records the alternatives to `target`, which `module` exports as `name`. The module may
    /// itself have alternatives.
    pub(crate) fn record_export_alternatives(
        &self,
        module: ModuleId,
        name: &str,
        namespace: Namespace,
        target: &Target,
    ) {
        let Some(Alternatives { cfg, targets }) = self.cfg.reached.get(&Target::Module(module))
        else {
            self.find_alternatives(module, &[name.to_owned()], namespace, target);
            return;
        };
        let modules = targets.into_iter().chain([Target::Module(module)]);
        let modules = modules.map(|module| (module, Some(cfg.clone()))).collect();
        self.record_alternatives(target, self.step_candidates(modules, name, namespace));
    }

    fn record_alternatives(
        &self,
        target: &Target,
        candidates: Vec<Candidate>,
    ) -> Option<Alternatives> {
        let cfg = candidates.iter().find_map(|(_, cfg)| cfg.clone())?;
        let mut targets = self.cfg.reached.get(target).map(|it| it.targets).unwrap_or_default();
        for (other, _) in candidates {
            if other != *target && !targets.contains(&other) {
                targets.push(other);
            }
        }
        let alternatives = Alternatives { cfg, targets };
        self.cfg.reached.set(target.clone(), alternatives.clone());
        Some(alternatives)
    }

    /// Returns the alternatives to a member, or to an item by the paths that have reached it.
    pub(crate) fn get_alternatives(&self, id: ItemId) -> Option<Alternatives> {
        let item = self.item(id);
        let Some(owner) = item.owner else { return self.cfg.reached.get(&Target::Item(id)) };
        if !item.krate().has_build_script {
            return None;
        }
        let declaration = self.implementation(owner).and_then(|it| it.self_ty.as_item());
        let of_type = self.cfg.reached.get(&Target::Item(declaration.unwrap_or(owner)));
        let other_types = of_type.as_ref().map_or(&[][..], |it| &it.targets);
        let owners = self.find_parallel_impls(owner, other_types).into_iter().chain([owner]);
        let others = Vec::from_iter(owners.flat_map(|owner| self.all_members(owner)).filter(
            |(other_id, other)| {
                *other_id != id && other.name() == item.name() && other.may_be_enabled()
            },
        ));
        let mut ids = [id].into_iter().chain(others.iter().map(|(id, _)| *id));
        let cfg = ids.find_map(|id| self.find_enclosing(id, Item::get_undetermined_cfg));
        Some(Alternatives {
            cfg: cfg.or(of_type.map(|it| it.cfg))?,
            targets: others.into_iter().map(|(id, _)| Target::Item(id)).collect(),
        })
    }

    /// Returns the other impls of the same trait as `id`, for its type or one of `other_types`.
    fn find_parallel_impls(&self, id: ItemId, other_types: &[Target]) -> Vec<ItemId> {
        let Some(own) = self.implementation(id) else { return Vec::new() };
        let format_trait = |it: &crate::Impl| self.show_bounds(it.implements.as_slice());
        let types = other_types.iter().filter_map(|target| self.get_target_type(target));
        let mut found = Vec::new();
        for ty in types.chain([own.self_ty.clone()]) {
            let krate = self.crate_of(self.item(id).module);
            let is_parallel = |&other_id: &ItemId| {
                self.implementation(other_id).is_some_and(|other| {
                    other_id != id
                        && (other.self_ty == ty
                            || ty != own.self_ty && other.self_ty.as_item() == ty.as_item())
                        && format_trait(&other) == format_trait(&own)
                })
            };
            let impls = self.find_possible_impls(krate, &self.head_word(&ty));
            found.extend(impls.iter().copied().filter(is_parallel));
        }
        found
    }

    /// Like [`Api::resolve`], for every value of the undetermined `cfg`s.
    fn find_candidates(
        &self,
        module: ModuleId,
        path: &[String],
        namespace: Namespace,
    ) -> Vec<Candidate> {
        let candidates = match path {
            [] => Vec::new(),
            [name] => self.find_bindings(module, name, namespace),
            [prefix @ .., name] => {
                let parents = self.find_candidates(module, prefix, Namespace::Types);
                self.step_candidates(parents, name, namespace)
            }
        };
        if candidates.is_empty() {
            return Vec::from_iter(self.resolve(module, path, namespace).map(|it| (it, None)));
        }
        candidates
    }

    fn step_candidates(
        &self,
        parents: Vec<Candidate>,
        name: &str,
        namespace: Namespace,
    ) -> Vec<Candidate> {
        let step = |(parent, cfg): Candidate| match parent {
            Target::Module(module) if !matches!(name, "self" | "super") => {
                add_cfg(self.find_bindings(module, name, namespace), &cfg)
            }
            _ => Vec::from_iter(self.step(parent, name, namespace).map(|it| (it, cfg))),
        };
        parents.into_iter().flat_map(step).collect()
    }

    fn find_bindings(&self, module: ModuleId, name: &str, namespace: Namespace) -> Vec<Candidate> {
        self.cfg.bindings.get_or_guarded((module, name.to_owned(), namespace), Vec::new(), || {
            let mut found = Vec::new();
            let mut modules = vec![(module, None)];
            let mut index = 0;
            while let Some((id, cfg)) = modules.get(index).cloned() {
                index += 1;
                let (explicit, is_certain) = self.find_explicit_bindings(id, name, namespace);
                found.extend(add_cfg(explicit, &cfg));
                if is_certain {
                    continue;
                }
                for (source, glob_cfg) in self.find_glob_sources(id).iter() {
                    if let Target::Module(source) = *source
                        && modules.iter().all(|(visited, _)| *visited != source)
                    {
                        modules.push((source, cfg.clone().or(glob_cfg.clone())));
                    }
                }
            }
            found
        })
    }

    /// Returns what `id` declares or imports as `name`, and whether that always shadows its globs.
    fn find_explicit_bindings(
        &self,
        id: ModuleId,
        name: &str,
        namespace: Namespace,
    ) -> (Vec<Candidate>, bool) {
        let module = self.module(id);
        let contents = self.contents(&module, id);
        let declarations = contents.by_name.get(name).into_iter().flatten();
        let imports = contents.imports.iter().filter(|&&it| self.item(it).may_import(name));
        let (mut found, mut is_certain) = (Vec::new(), false);
        for &item_id in declarations.chain(imports).filter(|&&it| self.item(it).may_be_enabled()) {
            let item = self.item(item_id);
            let candidates = match item.kind {
                Kind::Use | Kind::ExternCrate => {
                    let leaves = self.parse_uses(item_id);
                    let named = leaves.iter().filter(|leaf| leaf.name.as_deref() == Some(name));
                    named.flat_map(|leaf| self.find_imported(id, leaf, namespace)).collect()
                }
                _ => Vec::from_iter(self.get_target(item_id, namespace).map(|it| (it, None))),
            };
            let cfg = item.get_undetermined_cfg();
            is_certain |= cfg.is_none() && !candidates.is_empty();
            found.extend(add_cfg(candidates, &cfg));
        }
        (found, is_certain)
    }

    fn find_glob_sources(&self, id: ModuleId) -> Rc<[Candidate]> {
        self.cfg.glob_sources.get_or_guarded(id, Rc::default(), || {
            let module = self.module(id);
            let mut sources = Vec::new();
            for &import in &self.contents(&module, id).imports {
                let item = self.item(import);
                if !item.head().contains('*') || !item.may_be_enabled() {
                    continue;
                }
                for leaf in self.parse_uses(import).iter().filter(|leaf| leaf.name.is_none()) {
                    let candidates = self.find_imported(id, leaf, Namespace::Types);
                    sources.extend(add_cfg(candidates, &item.get_undetermined_cfg()));
                }
            }
            sources.into()
        })
    }

    fn find_imported(&self, module: ModuleId, leaf: &Use, namespace: Namespace) -> Vec<Candidate> {
        let (start, path) = self.get_import_path(module, leaf);
        self.find_candidates(start, &path, namespace)
    }
}

/// Gives `cfg` to the `candidates` that have none.
fn add_cfg(candidates: Vec<Candidate>, cfg: &Option<Rc<str>>) -> Vec<Candidate> {
    candidates.into_iter().map(|(target, own)| (target, cfg.clone().or(own))).collect()
}
