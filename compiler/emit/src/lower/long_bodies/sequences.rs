//! Splits a long block without labels into runs of consecutive statements.

use gopr_tree::{Block, Expr, LocalId, Stmt, StmtKind, Types};
use rustc_hash::{FxHashMap, FxHashSet};

use super::outlining::is_movable;
use super::spilling::spill_locals;
use super::weight::weigh_stmt;
use super::{MAX_BRANCHING_WEIGHT, MAX_STRAIGHT_WEIGHT, PART_WEIGHT, Splitter, group_by_weight};
use crate::analysis::is_large;
use crate::visit::{Item, Tree, as_local};

/// So few variables are cheaper to pass between the parts than to spill.
const MAX_UNSPILLED_COUNT: usize = 32;
/// A lighter run stays in its function, since the call of a part would weigh nearly as much.
const MIN_PART_WEIGHT: usize = PART_WEIGHT / 8;

struct Run {
    block: Block,
    is_outlined: bool,
    /// The locals that it declares and that later code uses.
    exported: Vec<LocalId>,
}

impl Splitter<'_> {
    /// `value` is the expression that follows `block` in its scope, if there is one.
    pub(super) fn split_sequence(&mut self, block: &mut Block, value: Option<&Expr>) {
        let max_weight = if self.is_in_loop { MAX_BRANCHING_WEIGHT } else { MAX_STRAIGHT_WEIGHT };
        let weights = Vec::from_iter(block.iter().map(|it| weigh_stmt(&self.program.types, it)));
        // One heavy statement is no lighter in a function of its own.
        if weights.iter().sum::<usize>() - weights.iter().max().unwrap_or(&0) > max_weight {
            self.outline_runs(block, value);
        }
    }

    /// Splits `block` whatever its weight.
    pub(super) fn outline_runs(&mut self, block: &mut Block, value: Option<&Expr>) {
        let value_operands = value.map(Tree::free_locals).unwrap_or_default();
        let mut unspillable = find_loop_operands(block);
        unspillable.extend(&value_operands);
        let mut runs = make_runs(&self.program.types, std::mem::take(block));
        find_exported_locals(&mut runs, &value_operands);

        let is_spillable = |local: &LocalId| {
            !unspillable.contains(local)
                && !is_large(&self.program.types, self.program.local(*local).ty)
        };
        let exported = runs.iter().flat_map(|run| &run.exported).copied();
        let spilled = Vec::from_iter(exported.filter(is_spillable));
        if spilled.len() > MAX_UNSPILLED_COUNT {
            let blocks = runs.iter_mut().map(|run| &mut run.block);
            *block = spill_locals(self.program, &spilled, blocks);
            self.addressed.extend(block.iter().flat_map(|array| Item::Stmt(array).declared()));
            find_exported_locals(&mut runs, &value_operands);
        }
        for run in runs {
            block.extend(match run.is_outlined {
                true => self.outline(run.block, &run.exported),
                false => run.block,
            });
        }
    }
}

fn make_runs(types: &Types, block: Block) -> Vec<Run> {
    let weights = Vec::from_iter(block.iter().map(|stmt| weigh_stmt(types, stmt)));
    let can_move = |stmt: &Stmt| is_movable(std::slice::from_ref(stmt));
    // An immovable statement counts as too heavy to share its run.
    let weigh = |(stmt, weight): &(Stmt, usize)| match can_move(stmt) {
        true => *weight,
        false => PART_WEIGHT + 1,
    };
    let make_run = |group: Vec<(Stmt, usize)>| {
        let (block, weights): (Block, Vec<_>) = group.into_iter().unzip();
        let is_outlined = weights.iter().sum::<usize>() >= MIN_PART_WEIGHT;
        Run { block, is_outlined, exported: Vec::new() }
    };
    group_by_weight(block.into_iter().zip(weights).collect(), weigh)
        .into_iter()
        .map(make_run)
        .collect()
}

/// `used_at_end` are the locals that are used after the last of `runs`.
fn find_exported_locals(runs: &mut [Run], used_at_end: &[LocalId]) {
    let mut last_uses = FxHashMap::default();
    for (index, run) in runs.iter().enumerate() {
        run.block.each_expr(|expr| last_uses.extend(as_local(expr).map(|local| (local, index))));
    }
    last_uses.extend(used_at_end.iter().map(|&local| (local, runs.len())));
    for (index, run) in runs.iter_mut().enumerate() {
        let declared = run.block.iter().flat_map(|stmt| Item::Stmt(stmt).declared());
        run.exported = declared.filter(|local| last_uses.get(local) > Some(&index)).collect();
    }
}

fn find_loop_operands(block: &Block) -> FxHashSet<LocalId> {
    let mut locals = FxHashSet::default();
    block.walk(&mut |item| match item {
        Item::Stmt(stmt) if matches!(stmt.kind, StmtKind::For(_) | StmtKind::Range(_)) => {
            stmt.each_expr(|expr| locals.extend(as_local(expr)));
            false
        }
        _ => true,
    });
    locals
}
