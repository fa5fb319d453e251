//! Chooses the parameters that are passed by reference: those that a function neither changes
//! nor retains. Their callers then count nothing.

use gopr_tree::{Builtin, Expr, ExprKind, LocalId, Program, Stmt, StmtKind, Target};
use rustc_hash::FxHashSet;

use super::{Storage, is_copy};
use crate::visit::{Item, Tree, as_local};

pub struct Borrows {
    pub params: FxHashSet<LocalId>,
    /// The locals whose values are stored or returned, directly or through an alias.
    pub retained: FxHashSet<LocalId>,
}

impl Borrows {
    pub fn of(program: &Program, storage: &Storage) -> Borrows {
        let (mut retained, mut aliases) = (FxHashSet::default(), Vec::new());
        program.each(|item| match get_alias(item, storage) {
            Some(alias) => aliases.push(alias),
            None => retained.extend(list_retained(item).into_iter().filter_map(as_local)),
        });
        for (alias, original) in aliases.into_iter().rev() {
            if retained.contains(&alias) {
                retained.insert(original);
            }
        }
        let params = program.funcs.iter().flat_map(|func| &func.body.params).copied();
        let params = params.filter(|&param| {
            storage.is_constant(param)
                && !is_copy(&program.types, program.local(param).ty)
                && !retained.contains(&param)
        });
        Borrows { params: params.collect(), retained }
    }
}

/// The two locals of `alias := original`, if `alias` never changes and no closure captures it.
fn get_alias(item: Item<'_>, storage: &Storage) -> Option<(LocalId, LocalId)> {
    let Item::Stmt(Stmt { kind: StmtKind::Assign { targets, values }, .. }) = item else {
        return None;
    };
    let (&[Target::Declare(alias)], [original]) = (&targets[..], &values[..]) else { return None };
    let is_alias = storage.is_constant(alias) && !storage.is_captured(alias);
    is_alias.then_some((alias, as_local(original)?))
}

/// The operands whose values `item` stores or returns.
fn list_retained(item: Item<'_>) -> Vec<&Expr> {
    match item {
        Item::Stmt(stmt) => match &stmt.kind {
            StmtKind::Assign { values, .. } | StmtKind::Return(values) => values.iter().collect(),
            StmtKind::Send { value, .. } => vec![value],
            _ => Vec::new(),
        },
        Item::Expr(expr) => match &expr.kind {
            ExprKind::Struct(fields) => fields.iter().map(|(_, value)| value).collect(),
            ExprKind::Builtin(Builtin::Append, operands) => operands.iter().collect(),
            ExprKind::Builtin(Builtin::AppendAll, operands) => vec![&operands[0]],
            _ => Vec::new(),
        },
    }
}
