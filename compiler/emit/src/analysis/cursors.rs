//! Finds the pointers that walk a structure, as in `node = node.next`. Under a pin they are not
//! counted, so that a walk writes to none of the objects that it passes.

use gopr_tree::{LocalId, Program, Stmt, StmtKind, Target, Type, Types};
use rustc_hash::FxHashSet;

use super::Storage;
use crate::visit::{Item, Tree, as_local, written};

pub fn cursors(program: &Program, storage: &Storage) -> FxHashSet<LocalId> {
    let (mut cursors, mut given_results) = (FxHashSet::default(), Vec::new());
    program.each(|item| {
        let Item::Stmt(stmt) = item else { return };
        cursors.extend(advanced(stmt, &program.types, storage));
        if matches!(&stmt.kind, StmtKind::Assign { targets, values } if targets.len() != values.len())
        {
            given_results.extend(written(stmt).filter_map(as_local));
        }
    });
    given_results.iter().for_each(|local| _ = cursors.remove(local));
    cursors
}

/// The plain pointers to which the statement assigns a field or an element.
pub fn advanced(stmt: &Stmt, types: &Types, storage: &Storage) -> impl Iterator<Item = LocalId> {
    let (targets, values) = match &stmt.kind {
        StmtKind::Assign { targets, values } => (&targets[..], &values[..]),
        _ => Default::default(),
    };
    targets.iter().zip(values).filter_map(|(target, value)| {
        let Target::Place(place) = target else { return None };
        let is_step = matches!(types.get(place.ty), Type::Pointer(_))
            && as_local(value).is_none()
            && value.is_place(types);
        as_local(place)
            .filter(|&local| is_step && !storage.is_shared(local) && !storage.is_captured(local))
    })
}
