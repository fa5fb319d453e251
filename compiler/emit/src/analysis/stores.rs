//! Which variables a piece of code may assign to, told apart by their types.

use std::ops::BitOr;

use gopr_tree::{Type, TypeId, Types};

use super::is_aggregate;

/// A type that nests deeper than this is assumed to contain a struct tag.
const MAX_INSPECTED_DEPTH: u32 = 4;

/// A set of underlying types, one bit each. Two types may share a bit, which only adds caution.
#[derive(Clone, Copy, Default)]
pub struct Stores(u64);

impl Stores {
    pub const NONE: Stores = Stores(0);
    pub const ALL: Stores = Stores(u64::MAX);

    /// What an assignment to a variable of this type changes.
    pub fn of(types: &Types, ty: TypeId) -> Stores {
        if is_aggregate(types, ty) {
            // The bit of its own stands for a package's private fields.
            let parts = types.components(ty).into_iter().map(|part| Stores::of(types, part));
            return parts.fold(Stores(1), BitOr::bitor);
        }
        let underlying = types.underlying_id(ty);
        // A pointer conversion ignores tags, so one variable can have two types that differ in them.
        if may_contain_tags(types, underlying, MAX_INSPECTED_DEPTH) {
            return Stores(2);
        }
        Stores(4 << (underlying.0 % 62))
    }

    pub fn is_empty(self) -> bool {
        self.0 == 0
    }

    pub fn overlaps(self, other: Stores) -> bool {
        self.0 & other.0 != 0
    }
}

/// Whether an unnamed struct type may be written out within `ty`.
fn may_contain_tags(types: &Types, ty: TypeId, depth: u32) -> bool {
    match types.get(ty) {
        _ if types.named(ty).is_some() => false,
        Type::Struct(record) => !record.fields.is_empty(),
        _ => (types.components(ty).into_iter())
            .any(|part| depth == 0 || may_contain_tags(types, part, depth - 1)),
    }
}

impl BitOr for Stores {
    type Output = Stores;

    fn bitor(self, other: Stores) -> Stores {
        Stores(self.0 | other.0)
    }
}
