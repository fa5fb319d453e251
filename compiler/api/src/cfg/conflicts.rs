//! Decides whether the alternative definitions of a name differ in a way that a program can see.

use std::collections::BTreeMap;
use std::fmt;
use std::rc::Rc;

use super::alternatives::Alternatives;
use crate::{Api, Item, ItemId, Kind, Lifetime, ModuleId, Name, Target, Ty};

/// The definition of `name` depends on whether the build script of `crate_name` sets `cfg`.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct CfgConflict {
    pub name: String,
    crate_name: String,
    cfg: Rc<str>,
}

impl fmt::Display for CfgConflict {
    fn fmt(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        let CfgConflict { name, crate_name, cfg } = self;
        write!(
            formatter,
            "the definition of `{name}` depends on whether the build script of `{crate_name}` sets \
             `{cfg}`; add `cfg {crate_name} {cfg}` to gop.mod if it does, and \
             `cfg {crate_name} -{cfg}` if it does not"
        )
    }
}

impl From<CfgConflict> for Ty {
    fn from(conflict: CfgConflict) -> Ty {
        Ty::Named(Name::Conflict(Rc::new(conflict)), Vec::new(), Lifetime::Static)
    }
}

impl Api<'_> {
    /// Fails if a build script can change the signature or the type of the item `id`.
    pub fn check_cfg_conflict(&self, id: ItemId) -> Result<(), CfgConflict> {
        let item = self.item(id);
        let by_attribute = || self.find_enclosing(id, |it| it.attributes().altering_cfg.clone());
        let by_alternative = || {
            let Alternatives { cfg, targets } = self.get_alternatives(id)?;
            let differs = |other: &Target| {
                let own = self.describe_parts(&Target::Item(id));
                let mut other = self.describe_parts(other).into_iter();
                other.any(|(part, text)| own.get(&part).is_some_and(|own| *own != text))
            };
            targets.iter().any(differs).then_some(cfg)
        };
        match item.krate().has_build_script.then(by_attribute).flatten().or_else(by_alternative) {
            Some(cfg) => Err(self.make_conflict(item.module, item.name(), cfg)),
            None => Ok(()),
        }
    }

    pub(crate) fn make_conflict(&self, module: ModuleId, name: &str, cfg: Rc<str>) -> CfgConflict {
        let crate_name = self.crate_info(self.crate_of(module)).name.clone();
        CfgConflict { name: name.to_owned(), crate_name, cfg }
    }

    /// Returns the first result of `get_cfg` for the item `id` or for an item that contains it.
    pub(super) fn find_enclosing(
        &self,
        id: ItemId,
        get_cfg: impl Fn(&Item) -> Option<Rc<str>>,
    ) -> Option<Rc<str>> {
        self.iterate_enclosing(id).find_map(|item| get_cfg(&item))
    }

    /// Formats the type that `target` declares. Structs of one name in two modules are equal in it.
    pub(crate) fn format_target_type(&self, target: &Target) -> String {
        self.get_target_type(target).map(|ty| self.show(&ty)).unwrap_or_default()
    }

    pub(super) fn get_target_type(&self, target: &Target) -> Option<Ty> {
        match target {
            Target::Item(id) => Some(self.declared_type(*id)?.1),
            Target::Std(path) | Target::Runtime(path) => Some(Ty::std(path.last()?, [])),
            Target::Module(_) | Target::Variant(..) => None,
        }
    }

    /// Formats the parts of a definition that a program depends on, by name.
    fn describe_parts(&self, target: &Target) -> BTreeMap<String, String> {
        let mut parts = BTreeMap::new();
        let Target::Item(id) = *target else { return parts };
        let item = self.item(id);
        let ty = match item.kind {
            Kind::Function => self.function(id).map(|function| {
                let params = function.params.iter().map(|param| param.ty.clone());
                let bounds = function.generics.predicates.iter().map(|(_, it)| it.clone());
                let (bounds, output) = (Ty::Impl(bounds.collect()), function.output.clone());
                let qualifiers = [function.is_async, function.is_unsafe, function.is_method];
                parts.insert("#qualifiers".to_owned(), format!("{qualifiers:?}"));
                Ty::Tuple(params.chain([output, bounds]).collect())
            }),
            Kind::Const | Kind::Static => self.value_type(id),
            _ => self.get_target_type(target),
        };
        parts.extend(ty.map(|ty| ("#type".to_owned(), self.show(&ty))));
        if let Some(adt) = matches!(item.kind, Kind::Struct | Kind::Enum).then(|| self.adt(id)) {
            let is_copy = item.attributes().derives.iter().any(|name| name == "Copy");
            parts.insert("#copy".to_owned(), is_copy.to_string());
            for variant in adt.iter().flat_map(|adt| &adt.variants) {
                for field in variant.fields.iter().filter(|field| field.public) {
                    parts.insert(format!("{}.{}", variant.name, field.name), self.show(&field.ty));
                }
            }
        }
        parts
    }
}
