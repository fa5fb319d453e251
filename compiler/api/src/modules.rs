//! Crates and their modules, loaded when first looked into.

use std::cell::OnceCell;
use std::ops::Range;
use std::path::{Path, PathBuf};
use std::rc::Rc;

use rustc_hash::FxHashMap;

use crate::attributes::comment_docs;
use crate::cfg::Condition;
use crate::macros::Scope;
use crate::skim::{Kind, skim};
use crate::{Api, Attributes, CrateId, CrateInfo, File, Item, ItemId};

/// Modules nest no deeper than this.
const MAX_MODULE_DEPTH: usize = 32;

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct ModuleId(u32);

pub(crate) struct Crate {
    pub info: Rc<CrateInfo>,
    pub root: ModuleId,
}

pub(crate) struct Module {
    pub krate: CrateId,
    /// The `mod` item, or the item whose block this is the scope of. A crate's root has none.
    pub declaration: Option<ItemId>,
    source: OnceCell<ModuleSource>,
    written: OnceCell<Rc<[ItemId]>>,
    contents: OnceCell<Contents>,
}

struct ModuleSource {
    file: Rc<File>,
    range: Range<usize>,
    /// Where the files of its own modules are.
    folder: PathBuf,
    /// What a `#[path]` in it is relative to.
    path_folder: PathBuf,
}

#[derive(Default)]
pub(crate) struct Contents {
    /// In the order written, with what macros make. Disabled ones are included.
    pub items: Vec<ItemId>,
    pub by_name: FxHashMap<String, Vec<ItemId>>,
    /// `use` and `extern crate` items.
    pub imports: Vec<ItemId>,
    /// The functions and constants whose blocks may contain impls.
    blocks: OnceCell<Vec<ItemId>>,
    /// The macros in scope at its end.
    macros: Scope,
}

impl Api<'_> {
    pub fn root(&self, krate: CrateId) -> ModuleId {
        self.krate(krate).root
    }

    pub fn crate_info(&self, krate: CrateId) -> Rc<CrateInfo> {
        self.krate(krate).info.clone()
    }

    pub fn crate_of(&self, module: ModuleId) -> CrateId {
        self.module(module).krate
    }

    pub fn parent(&self, module: ModuleId) -> Option<ModuleId> {
        Some(self.item(self.module(module).declaration?).module)
    }

    /// The file that holds a module, and where in it the module starts.
    pub fn module_start(&self, id: ModuleId) -> (Rc<File>, usize) {
        let module = self.module(id);
        let source = self.source(&module);
        match &source.file.call {
            Some(call) => (call.file.clone(), call.name_range().start),
            None => (source.file.clone(), source.range.start),
        }
    }

    /// The `//!` comment at the top of a module.
    pub fn module_docs(&self, id: ModuleId) -> String {
        let module = self.module(id);
        let source = self.source(&module);
        let first = self.written(id).first().map(|&item| self.item(item));
        let end = first.map_or(source.range.end, |item| item.outline.head.start);
        comment_docs(&source.file.text[source.range.start..end], "//!")
    }

    /// The modules that `module` declares, whether or not they are public, each with its `mod` item.
    pub fn child_modules(&self, module: ModuleId) -> Vec<(ModuleId, Rc<Item>)> {
        let declarations = self.items_of_kind(module, Kind::Module).into_iter();
        declarations.map(|item| (self.declared_module(item), self.item(item))).collect()
    }

    pub(crate) fn module(&self, id: ModuleId) -> Rc<Module> {
        self.modules.borrow()[id.0 as usize].clone()
    }

    /// The module that a `mod` item declares.
    pub(crate) fn declared_module(&self, id: ItemId) -> ModuleId {
        let item = self.item(id);
        *item.declares.get_or_init(|| self.add_module(self.crate_of(item.module), Some(id)))
    }

    /// The enabled items of one kind in a module.
    pub(crate) fn items_of_kind(&self, id: ModuleId, kind: Kind) -> Vec<ItemId> {
        self.enabled_of_kind(&self.contents(&self.module(id), id).items, kind)
    }

    /// Returns the items of one kind that may be enabled, in the module `id` and in the blocks of
    /// its functions and constants.
    pub(crate) fn find_nested_items(&self, id: ModuleId, kind: Kind) -> Vec<ItemId> {
        let mut found = Vec::new();
        let mut scopes = vec![(id, 0)];
        while let Some((id, depth)) = scopes.pop() {
            let module = self.module(id);
            let Contents { items, blocks, .. } = self.contents(&module, id);
            let is_match = |item: Rc<Item>| item.kind == kind && item.may_be_enabled();
            found.extend(items.iter().filter(|&&item| is_match(self.item(item))));
            let has_block =
                |item: Rc<Item>| item.find_block_with_impls().is_some() && item.may_be_enabled();
            let blocks = blocks.get_or_init(|| {
                items.iter().copied().filter(|&item| has_block(self.item(item))).collect()
            });
            if depth < MAX_MODULE_DEPTH {
                scopes.extend(blocks.iter().map(|&item| (self.declared_module(item), depth + 1)));
            }
        }
        found
    }

    /// If `id` is the scope of a block, returns the scope around it.
    pub(crate) fn get_outer_scope(&self, id: ModuleId) -> Option<ModuleId> {
        let declaration = self.item(self.module(id).declaration?);
        (declaration.kind != Kind::Module).then_some(declaration.module)
    }

    /// A module's text, read but not skimmed.
    pub(crate) fn module_text<'m>(&self, module: &'m Module) -> &'m str {
        let source = self.source(module);
        &source.file.text[source.range.clone()]
    }

    /// A module's items before its macros are expanded.
    pub(crate) fn written(&self, id: ModuleId) -> Rc<[ItemId]> {
        let module = self.module(id);
        let written = module.written.get_or_init(|| {
            let ModuleSource { file, range, .. } = self.source(&module);
            let skimmed = skim(&file.text, range.clone());
            let krate = self.crate_info(module.krate);
            let (ranges, inherited) = (&skimmed.inner_attributes, Condition::default());
            let condition = Attributes::skimmed(&file.text, ranges, &krate, inherited).condition;
            match condition.may_hold() {
                true => self.add_items(skimmed.items, file, id, None, &condition).into(),
                false => Rc::default(),
            }
        });
        written.clone()
    }

    pub(crate) fn contents<'m>(&self, module: &'m Module, id: ModuleId) -> &'m Contents {
        module.contents.get_or_init(|| {
            let above = module.declaration.map(|declaration| self.item(declaration).macros.get());
            let mut contents = Contents { macros: above.unwrap_or_default(), ..Default::default() };
            contents.items = self.with_expansions(&self.written(id), &mut contents.macros);
            for &id in &contents.items {
                let item = self.item(id);
                match item.kind {
                    Kind::Use | Kind::ExternCrate => contents.imports.push(id),
                    Kind::Impl | Kind::Macro => {}
                    _ => contents.by_name.entry(item.name().to_owned()).or_default().push(id),
                }
            }
            contents
        })
    }

    pub(crate) fn macros_at_end(&self, id: ModuleId) -> Scope {
        self.contents(&self.module(id), id).macros
    }

    fn krate(&self, id: CrateId) -> Rc<Crate> {
        self.crates.get_or(id, || {
            Rc::new(Crate {
                info: Rc::new(self.provider.info(id)),
                root: self.add_module(id, None),
            })
        })
    }

    fn source<'m>(&self, module: &'m Module) -> &'m ModuleSource {
        module.source.get_or_init(|| match module.declaration {
            Some(declaration) => self.declared_source(&self.item(declaration)),
            None => self.file_source(&[self.crate_info(module.krate).root.clone()], None),
        })
    }

    fn declared_source(&self, item: &Item) -> ModuleSource {
        let parent = self.module(item.module);
        let parent = self.source(&parent);
        let path = item.attributes().path.as_ref().map(|path| parent.path_folder.join(path));
        let folder = parent.folder.join(item.name());
        if let Some(range) = item.outline.body.clone().or_else(|| item.find_block_with_impls()) {
            let folder = path.unwrap_or(folder);
            let file = item.source.clone();
            return ModuleSource { file, range, path_folder: folder.clone(), folder };
        }
        let found = match path {
            Some(path) => self.file_source(&[path], None),
            None => {
                let candidates = [folder.with_extension("rs"), folder.join("mod.rs")];
                self.file_source(&candidates, Some(folder))
            }
        };
        // A `#[path]` may lead back to a file around it, under the same name or a longer one.
        let mut ancestors = std::iter::successors(Some(item.module), |&module| self.parent(module));
        let is_circular = ancestors.clone().count() > MAX_MODULE_DEPTH
            || ancestors.any(|id| self.source(&self.module(id)).file.path == found.file.path);
        if is_circular { self.file_source(&[], None) } else { found }
    }

    /// The first of `candidates` that exists; a module without a file is empty.
    fn file_source(&self, candidates: &[PathBuf], folder: Option<PathBuf>) -> ModuleSource {
        let found =
            candidates.iter().find_map(|path| Some((path.clone(), self.provider.read(path)?)));
        let (path, text) = found.unwrap_or_default();
        let path_folder = path.parent().map(Path::to_owned).unwrap_or_default();
        let folder = folder.unwrap_or_else(|| path_folder.clone());
        ModuleSource {
            range: 0..text.len(),
            file: Rc::new(File { path, text, call: None, depth: 0 }),
            folder,
            path_folder,
        }
    }

    fn add_module(&self, krate: CrateId, declaration: Option<ItemId>) -> ModuleId {
        let mut modules = self.modules.borrow_mut();
        let (source, written, contents) = Default::default();
        modules.push(Rc::new(Module { krate, declaration, source, written, contents }));
        ModuleId(modules.len() as u32 - 1)
    }
}
