//! Why a name that a package's source has is not in its API.

use gopr_api::{ItemId, Kind, Ty};
use gopr_tree::PackageId;

use crate::Bridge;
use crate::names::Matching;

impl Bridge<'_> {
    pub(crate) fn absence_of_member(&self, package: PackageId, name: &str) -> Option<String> {
        let module = self.packages[package.index()].module;
        if self.follows_go_rules(module) {
            let note = "if Go's package of this name has it, gopr's lacks it";
            return name.starts_with(char::is_uppercase).then(|| note.to_owned());
        }
        let is_wanted = |declared: &str| Matching::Rust.finds(name, declared);
        let in_child = || {
            self.api.child_modules(module).into_iter().find_map(|(child, declaration)| {
                let items = self.api.declared(child, &is_wanted);
                let mut public = items.iter().map(|&item| self.api.item(item));
                let found =
                    public.find(|it| it.is_public() && it.is_enabled() && it.kind != Kind::Use);
                let (child, Some(found)) = (declaration.name(), found) else {
                    return self.withheld(name, &items);
                };
                let found = found.name();
                Some(match declaration.is_public() {
                    true => format!(
                        "`{found}` is in the package's module `{child}`, \
                         which has an import path of its own"
                    ),
                    false => format!(
                        "`{found}` is in the private module `{child}`; \
                         the package must export it, with `pub use {child}::*;`"
                    ),
                })
            })
        };
        let mut bases: Vec<&Ty> =
            self.bases.iter().filter(|(_, home)| **home == module).map(|(base, _)| base).collect();
        bases.sort_by_key(|base| base.as_item());
        let in_base = |base: &Ty| {
            let is_offered = self
                .type_entries(base)
                .iter()
                .any(|it| !it.is_associated() && is_wanted(&it.declared));
            let class = self.api.show(base);
            match is_offered {
                true => Some(format!(
                    "`{name}` belongs to the class `{class}`, which this file is not based on"
                )),
                false => self.absence_of_selector(base, name),
            }
        };
        let own = self.withheld(name, &self.api.declared(module, &is_wanted));
        own.or_else(|| bases.into_iter().find_map(in_base)).or_else(in_child)
    }

    pub(crate) fn absence_of_selector(&self, ty: &Ty, name: &str) -> Option<String> {
        let is_wanted = |declared: &str| {
            self.matching(ty) == Matching::Rust && Matching::Rust.finds(name, declared)
        };
        let owner = self.api.show(ty);
        let adt = ty.as_item().and_then(|item| self.api.adt(item));
        let mut fields =
            adt.iter().flat_map(|adt| &adt.variants).flat_map(|variant| &variant.fields);
        if let Some(field) = fields.find(|field| !field.public && is_wanted(&field.name)) {
            return Some(format!(
                "the field `{}` of `{owner}` is not `pub` in its Rust source",
                field.name
            ));
        }
        if let Some(unmet) = self.api.unmet_bound(ty, &is_wanted) {
            return Some(format!("`{name}` exists, but {}", self.unmet(&unmet)));
        }
        let misplaced = self.type_entries(ty).into_iter().find(|entry| is_wanted(&entry.declared));
        match misplaced {
            Some(entry) if entry.is_associated() => {
                Some(format!("it follows the type's name: `{owner}.{}`", entry.name))
            }
            Some(_) => {
                Some(format!("`{name}` follows a value of the type `{owner}`, not the type's name"))
            }
            None => self.withheld(name, &self.api.withheld_members(ty, &is_wanted)),
        }
    }

    fn withheld(&self, name: &str, items: &[ItemId]) -> Option<String> {
        items.iter().map(|&item| self.api.item(item)).find_map(|item| {
            let krate = &item.krate().name;
            match (&item.attributes().disabled_by, item.kind) {
                (_, Kind::Module) => None,
                (Some(condition), _) => Some(format!(
                    "`{name}` is left out of this build of `{krate}`: it needs `cfg({condition})`, \
                     which a `features` or `cfg` line in gop.mod can give"
                )),
                (None, Kind::Macro) => item.seems_to_declare(&|it| Matching::Rust.finds(name, it)).then(|| {
                    format!("`{name}` is made by a macro in `{krate}`, and gopr cannot expand it; \
                     a plain Rust function that calls it can be used")
                }),
                (None, Kind::Use) => Some(format!(
                    "`{krate}` re-exports `{name}`, but gopr cannot find where it is declared: a macro may make it"
                )),
                _ => (!item.is_public()).then(|| format!("`{}` is not `pub` in the Rust source of `{krate}`", item.name())),
            }
        })
    }
}
