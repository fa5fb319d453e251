//! Reads a slice, map, string or pointer once before a loop that cannot change it.
//!
//! Rust gives the optimiser no types to tell places apart by, so after a store to `c[i][j]` it
//! would load the row `c[i]` again. Here the types are known:
//!
//! ```text
//! for j := 0; j < n; j++ {        if 0 < n {
//!     c[i][j] += x                    row := c[i]
//! }                                   for j := 0; j < n; j++ { row[j] += x }
//!                                 }
//! ```
//!
//! A read that can panic moves only if the first iteration would make it before doing anything,
//! and before any earlier statement could panic.

use gopr_tree::{
    BinaryOp, Block, Builtin, Constant, Expr, ExprKind, For, LocalId, NodeMut, Program, Stmt,
    StmtKind, Target, Type,
};
use num_traits::Signed;
use rustc_hash::FxHashSet;

use super::build::{compare, read, when};
use crate::analysis::{CountedLoop, Effects, Storage, Stores, is_aggregate, is_copy};
use crate::visit::{Item, Rewrite, Tree, as_local, each_body, root, same, written};

/// More would only spill registers.
const MOST_PER_LOOP: usize = 8;

pub fn loop_invariants(program: &mut Program, storage: &Storage, effects: &Effects) {
    each_body(program, |program, body| {
        Loops { program, storage, effects }.rewrite(NodeMut::Block(&mut body.block));
    });
}

struct Loops<'a> {
    program: &'a mut Program,
    storage: &'a Storage,
    effects: &'a Effects,
}

impl Rewrite for Loops<'_> {
    fn stmt(&mut self, mut stmt: Stmt, out: &mut Block) {
        let StmtKind::For(header) = &stmt.kind else { return out.push(stmt) };
        let survey = Survey::of(&stmt, self);
        let guard = survey.entry_test(header);
        let mut reads = Vec::new();
        if guard.is_some() {
            survey.collect_opening(header, &mut reads);
        }
        survey.collect(&stmt, false, &mut reads);
        let guard = guard.filter(|_| reads.iter().any(|read| can_panic(read)));

        let mut block = Vec::new();
        let mut replacements = Vec::new();
        for value in reads.into_iter().cloned().collect::<Vec<_>>() {
            let local = self.program.add_local(&self.name_for(&value), value.ty, value.span);
            replacements.push((value.clone(), read(self.program, local, value.span)));
            block.push(Stmt::declare(local, value));
        }
        if !replacements.is_empty() {
            stmt.children_mut(&mut |child| replace(child, &replacements));
        }
        block.push(stmt);
        match guard {
            Some(guard) => out.push(when(guard, block)),
            None => out.extend(block),
        }
    }
}

impl Loops<'_> {
    fn name_for(&self, value: &Expr) -> String {
        match &value.kind {
            ExprKind::Global(global) => self.program.global(*global).name.to_string(),
            ExprKind::Local(local) => self.program.local(*local).name.to_string(),
            ExprKind::Field(base, position) => match self.program.types.underlying(base.ty) {
                Type::Struct(record) => record.fields[*position].name.clone(),
                _ => unreachable!("only a struct has fields"),
            },
            _ => "row".into(),
        }
    }
}

/// What one loop changes.
struct Survey<'a> {
    loops: &'a Loops<'a>,
    stores: Stores,
    /// The locals that it declares or assigns to.
    varying: FxHashSet<LocalId>,
}

impl<'a> Survey<'a> {
    fn of(stmt: &Stmt, loops: &'a Loops<'a>) -> Survey<'a> {
        let mut varying = FxHashSet::default();
        stmt.each(|item| {
            varying.extend(item.declared());
            if let Item::Stmt(stmt) = item {
                varying.extend(written(stmt).filter_map(|place| root(place, &loops.program.types)));
            }
        });
        Survey {
            loops,
            stores: loops.effects.of_tree(stmt, loops.program, loops.storage).stores,
            varying,
        }
    }

    /// The condition with the counter at its start, if that can be tested beforehand.
    fn entry_test(&self, header: &For) -> Option<Expr> {
        let ([init], Some(condition)) = (&header.init[..], &header.condition) else { return None };
        let StmtKind::Assign { targets, values } = &init.kind else { return None };
        let ([Target::Declare(counter)], [start]) = (&targets[..], &values[..]) else {
            return None;
        };
        let ExprKind::Binary(op, tested, end) = &condition.kind else { return None };
        let is_simple = op.is_comparison() && as_local(tested) == Some(*counter);
        (is_simple && self.is_fixed(start) && self.is_fixed(end))
            .then(|| compare(*op, start.clone(), (**end).clone()))
    }

    /// Collects from what every iteration evaluates before it can store, print, panic or leave.
    fn collect_opening<'e>(&self, header: &'e For, reads: &mut Vec<&'e Expr>) {
        let Loops { program, storage, effects } = self.loops;
        header.condition.iter().for_each(|condition| self.collect(condition, true, reads));
        for stmt in &header.body {
            let own: Vec<&Expr> = match &stmt.kind {
                StmtKind::Assign { values, .. } => written(stmt).chain(values).collect(),
                StmtKind::Update { target, value, .. } => vec![target, value],
                StmtKind::If { condition, .. } => vec![condition],
                _ => break,
            };
            let is_block = |kind: &ExprKind| matches!(kind, ExprKind::Block(..));
            if own.iter().any(|&operand| {
                effects.of_tree(operand, program, storage).writes || operand.has_expr(is_block)
            }) {
                break;
            }
            own.iter().for_each(|&operand| self.collect(operand, true, reads));
            let only_declares =
                matches!(stmt.kind, StmtKind::Assign { .. }) && written(stmt).next().is_none();
            if !only_declares || own.iter().any(|operand| self.may_panic(operand, header, reads)) {
                break;
            }
        }
    }

    /// Whether the first iteration may panic in `operand`, apart from the hoisted `reads`.
    fn may_panic(&self, operand: &Expr, header: &For, reads: &[&Expr]) -> bool {
        let types = &self.loops.program.types;
        let mut may_panic = false;
        operand.walk(&mut |item| {
            let Some(expr) = item.as_expr() else { return true };
            if item.is_closure() || reads.iter().any(|read| same(read, expr)) {
                return false;
            }
            may_panic |= match &expr.kind {
                ExprKind::Constant(_) | ExprKind::Zero | ExprKind::Local(_) => false,
                ExprKind::Global(_) | ExprKind::Field(..) | ExprKind::Unary(..) => false,
                ExprKind::Builtin(builtin, _) => !matches!(builtin, Builtin::Len | Builtin::Cap),
                ExprKind::Convert(from) => types.basic(from.ty).is_none(),
                ExprKind::Index(base, index) => !self.is_within_bounds(base, index, header),
                ExprKind::Binary(op, left, right) => match op {
                    BinaryOp::Quo | BinaryOp::Rem | BinaryOp::Shl | BinaryOp::Shr => {
                        types.basic(left.ty).is_some_and(|basic| basic.is_integer())
                            && !matches!(right.kind, ExprKind::Constant(_))
                    }
                    _ => types.basic(left.ty).is_none(),
                },
                _ => true,
            };
            true
        });
        may_panic
    }

    /// Whether `index` counts from a non-negative constant up to `len(base)`.
    fn is_within_bounds(&self, base: &Expr, index: &Expr, header: &For) -> bool {
        let counted = CountedLoop::recognise(header, self.loops.storage, &self.loops.program.types);
        counted.is_some_and(|CountedLoop { counter, start, end }| {
            as_local(index) == Some(counter)
                && matches!(&start.kind, ExprKind::Constant(Constant::Int(it)) if !it.is_negative())
                && matches!(&end.kind, ExprKind::Builtin(Builtin::Len, it) if same(&it[0], base))
        })
    }

    /// `is_certain` says that the first iteration evaluates the tree.
    fn collect<'e>(&self, tree: &'e impl Tree, is_certain: bool, reads: &mut Vec<&'e Expr>) {
        tree.walk(&mut |item| {
            let Item::Expr(expr) = item else { return true };
            if let ExprKind::Binary(BinaryOp::LogicalAnd | BinaryOp::LogicalOr, left, _) =
                &expr.kind
                && is_certain
            {
                self.collect(&**left, true, reads);
                return false;
            }
            let Some(base) = base_of(expr)
                .filter(|base| self.is_movable(base) && (is_certain || !can_panic(base)))
            else {
                return !is_opaque(expr);
            };
            if reads.len() < MOST_PER_LOOP && !reads.iter().any(|read| same(read, base)) {
                reads.push(base);
            }
            if let ExprKind::Index(_, index) = &expr.kind {
                self.collect(&**index, is_certain, reads);
            }
            false
        });
    }

    fn is_movable(&self, expr: &Expr) -> bool {
        let Loops { program, storage, .. } = self.loops;
        let is_reference =
            !is_copy(&program.types, expr.ty) && !is_aggregate(&program.types, expr.ty);
        is_reference && storage.is_cell(expr, &program.types) && self.is_fixed(expr)
    }

    /// Whether its value is the same throughout the loop.
    fn is_fixed(&self, expr: &Expr) -> bool {
        let types = &self.loops.program.types;
        match &expr.kind {
            ExprKind::Constant(_) => true,
            ExprKind::Local(local) if !self.loops.storage.is_shared(*local) => {
                !self.varying.contains(local)
            }
            ExprKind::Binary(BinaryOp::Add | BinaryOp::Sub | BinaryOp::Mul, left, right) => {
                is_copy(types, expr.ty) && self.is_fixed(left) && self.is_fixed(right)
            }
            ExprKind::Builtin(Builtin::Len, operands) => {
                matches!(types.underlying(operands[0].ty), Type::Slice(_) | Type::Basic(_))
                    && self.is_fixed(&operands[0])
            }
            _ => !self.stores.overlaps(Stores::of(types, expr.ty)) && self.is_fixed_place(expr),
        }
    }

    /// Whether it is the same variable throughout the loop.
    fn is_fixed_place(&self, place: &Expr) -> bool {
        match &place.kind {
            ExprKind::Global(_) => true,
            ExprKind::Local(local) => !self.varying.contains(local),
            ExprKind::Field(base, _) => self.is_fixed_place(base),
            ExprKind::Deref(pointer) => self.is_fixed(pointer),
            ExprKind::Index(base, index) => match self.loops.program.types.underlying(base.ty) {
                Type::Array(..) => self.is_fixed_place(base) && self.is_fixed(index),
                Type::Slice(_) => self.is_fixed(base) && self.is_fixed(index),
                _ => false,
            },
            _ => false,
        }
    }
}

/// The reference through which the node reads or writes.
fn base_of(expr: &Expr) -> Option<&Expr> {
    match &expr.kind {
        ExprKind::Index(base, _) | ExprKind::Deref(base) => Some(base),
        ExprKind::Builtin(Builtin::Len, operands) => operands.first(),
        _ => None,
    }
}

fn can_panic(read: &Expr) -> bool {
    read.has_expr(|kind| matches!(kind, ExprKind::Index(..) | ExprKind::Deref(_)))
}

/// Whether its insides are left out of a loop's effects.
fn is_opaque(expr: &Expr) -> bool {
    matches!(
        expr.kind,
        ExprKind::Closure(_) | ExprKind::Builtin(Builtin::Panic | Builtin::Raise, _)
    )
}

/// From the top down, since one read may contain another.
fn replace(node: NodeMut<'_>, replacements: &[(Expr, Expr)]) {
    let expr = match node {
        NodeMut::Expr(expr) if is_opaque(expr) => return,
        NodeMut::Expr(expr) => expr,
        NodeMut::Block(block) => {
            return block
                .iter_mut()
                .for_each(|stmt| stmt.children_mut(&mut |child| replace(child, replacements)));
        }
    };
    let mut found =
        base_of(expr).and_then(|base| replacements.iter().find(|(read, _)| same(read, base)));
    // The base is the first child.
    expr.children_mut(&mut |child| match (found.take(), child) {
        (Some((_, local)), NodeMut::Expr(base)) => *base = local.clone(),
        (_, child) => replace(child, replacements),
    });
}
