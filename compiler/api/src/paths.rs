//! Finds a path by which another crate can name an item.

use std::collections::VecDeque;

use rustc_hash::FxHashSet;

use crate::skim::Kind;
use crate::{Api, CrateId, ModuleId, Namespace, Target};

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct PublicPath {
    pub krate: CrateId,
    pub segments: Vec<String>,
}

impl PublicPath {
    fn join(mut self, name: &str) -> PublicPath {
        self.segments.push(name.to_owned());
        self
    }
}

impl Api<'_> {
    /// Like [`Api::export`], and makes this the path by which the result is named from now on.
    /// So the code that gopr writes names a re-exported item as the program did.
    pub fn enter(&self, module: ModuleId, name: &str, namespace: Namespace) -> Option<Target> {
        let target = self.export(module, name, namespace)?;
        self.record_export_alternatives(module, name, namespace, &target);
        if self.paths.get(&target).flatten().is_none() {
            let path = self.public_path(&Target::Module(module))?.join(name);
            self.paths.set(target.clone(), Some(path));
        }
        Some(target)
    }

    /// `None` for what is out of other crates' reach, even if it is declared `pub`.
    pub fn public_path(&self, target: &Target) -> Option<PublicPath> {
        self.paths.get_or_guarded(target.clone(), None, || {
            let item = match *target {
                Target::Item(item) => item,
                Target::Module(module) => match self.module(module).declaration {
                    Some(declaration) => declaration,
                    None => {
                        return Some(PublicPath { krate: self.crate_of(module), segments: vec![] });
                    }
                },
                _ => return None,
            };
            let item = self.item(item);
            if !item.is_public() {
                return None;
            }
            let namespace = match item.kind {
                Kind::Function | Kind::Const | Kind::Static => Namespace::Values,
                _ => Namespace::Types,
            };
            // Nearly always, one of the modules around an item exports it under its own name.
            let around = std::iter::successors(Some(item.module), |&module| self.parent(module));
            let around: Vec<ModuleId> = around.collect();
            let through = |&module: &ModuleId| {
                (self.export(module, item.name(), namespace).as_ref() == Some(target))
                    .then(|| Some(self.public_path(&Target::Module(module))?.join(item.name())))?
            };
            let nearby = around.iter().rev().find_map(through);
            nearby.or_else(|| self.search_crate(self.crate_of(item.module), target, namespace))
        })
    }

    fn search_crate(
        &self,
        krate: CrateId,
        target: &Target,
        namespace: Namespace,
    ) -> Option<PublicPath> {
        let root = self.root(krate);
        let mut seen = FxHashSet::from_iter([root]);
        let mut queue = VecDeque::from([(root, PublicPath { krate, segments: Vec::new() })]);
        while let Some((module, path)) = queue.pop_front() {
            for name in self.export_names(module) {
                if self.export(module, &name, namespace).as_ref() == Some(target) {
                    return Some(path.join(&name));
                }
                if let Some(Target::Module(child)) = self.export(module, &name, Namespace::Types)
                    && self.crate_of(child) == krate
                    && seen.insert(child)
                {
                    queue.push_back((child, path.clone().join(&name)));
                }
            }
        }
        None
    }
}
