//! Classifies loops: which ones count over a fixed range, and how each is made preemptible.

use gopr_tree::{
    Basic, BinaryOp, Builtin, Callee, Constant, Expr, ExprKind, For, LocalId, StmtKind, Target,
    Type, Types,
};
use num_traits::{One, ToPrimitive};

use super::Storage;
use crate::visit::{Item, Tree, as_local};

/// A loop with at most this many iterations, known at compile time, needs no preemption point.
const MAX_SHORT_LOOP_ITERATIONS: i128 = 64;

/// `for counter := start; counter < end; counter++`, whose body changes neither `counter` nor `end`.
pub struct CountedLoop<'e> {
    pub counter: LocalId,
    pub start: &'e Expr,
    pub end: &'e Expr,
}

impl<'e> CountedLoop<'e> {
    pub fn recognise(header: &'e For, storage: &Storage, types: &Types) -> Option<Self> {
        let ([init], Some(condition), [post]) =
            (&header.init[..], &header.condition, &header.post[..])
        else {
            return None;
        };
        let StmtKind::Assign { targets, values } = &init.kind else { return None };
        let ([Target::Declare(counter)], [start]) = (&targets[..], &values[..]) else {
            return None;
        };
        let ExprKind::Binary(BinaryOp::Lt, tested, end) = &condition.kind else { return None };
        let StmtKind::Update { target, op: BinaryOp::Add, value: step } = &post.kind else {
            return None;
        };

        let is_fixed = |local| !storage.is_shared(local) && !header.body.assigns(local, types);
        let is_fixed_end = !end.has(|item| match item {
            Item::Expr(expr) => match &expr.kind {
                ExprKind::Local(local) => local == counter || !is_fixed(*local),
                ExprKind::Builtin(Builtin::Len, operands) => {
                    matches!(types.underlying(operands[0].ty), Type::Map(..) | Type::Chan(..))
                }
                ExprKind::Constant(_)
                | ExprKind::Binary(BinaryOp::Add | BinaryOp::Sub | BinaryOp::Mul, ..) => false,
                _ => true,
            },
            Item::Stmt(_) => true,
        });
        let counts = [tested, target].iter().all(|place| as_local(place) == Some(*counter))
            && matches!(&step.kind, ExprKind::Constant(Constant::Int(step)) if step.is_one());
        (counts && is_fixed(*counter) && is_fixed_end).then_some(CountedLoop {
            counter: *counter,
            start,
            end,
        })
    }

    /// Whether the runtime's `preemptible` can split its range.
    pub fn has_int_counter(&self, types: &Types) -> bool {
        matches!(types.basic(self.start.ty), Some(Basic::Int | Basic::Int64))
    }

    /// Whether `header`, which is this loop, takes a small and constant time.
    pub fn is_short(&self, header: &For) -> bool {
        let get_value = |bound: &Expr| match &bound.kind {
            ExprKind::Constant(Constant::Int(value)) => value.to_i64().map(i128::from),
            _ => None,
        };
        let bounds = get_value(self.start).zip(get_value(self.end));
        bounds.is_some_and(|(start, end)| end - start <= MAX_SHORT_LOOP_ITERATIONS)
            && !header.body.has_stmt(|kind| matches!(kind, StmtKind::For(_)))
            && !header.body.has_expr(|kind| {
                matches!(kind, ExprKind::Call(Callee::Func(_) | Callee::Interface(_), _))
            })
    }
}
