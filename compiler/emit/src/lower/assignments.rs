//! Splits the assignments that Rust cannot make at once, and finds the updates among the rest.
//!
//! Afterwards a statement with several targets either only declares or only assigns to plain
//! locals, and nothing that is evaluated while a map's entry is being changed can touch a map.

use gopr_source::Span;
use gopr_tree::{
    BinaryOp, Block, Builtin, Expr, ExprKind, NodeMut, Program, Stmt, StmtKind, Target, Type,
};

use super::build::{int, is_constant, save, take};
use crate::analysis::Storage;
use crate::visit::{Rewrite, Tree, as_local, declared_by, each_body, root, same};

pub fn assignments(program: &mut Program, storage: &mut Storage) {
    each_body(program, |program, body| {
        Assignments { program, storage }.rewrite(NodeMut::Block(&mut body.block));
    });
}

struct Assignments<'a> {
    program: &'a mut Program,
    storage: &'a Storage,
}

impl Rewrite for Assignments<'_> {
    fn stmt(&mut self, stmt: Stmt, out: &mut Block) {
        let span = stmt.span;
        match stmt.kind {
            StmtKind::Assign { targets, mut values } => {
                if let [Expr { kind: ExprKind::Results(several), .. }] = &mut values[..] {
                    values = std::mem::take(several);
                }
                match (&targets[..], &values[..]) {
                    ([Target::Place(place)], [_]) => {
                        self.single(place.clone(), values.remove(0), span, out)
                    }
                    _ if targets.len() == values.len()
                        && targets.iter().all(|t| declared_by(t).is_some()) =>
                    {
                        let declarations = targets.iter().filter_map(declared_by).zip(values);
                        out.extend(declarations.map(|(local, value)| Stmt::declare(local, value)));
                    }
                    _ if self.is_direct(&targets, &values) => {
                        out.push(Stmt::new(StmtKind::Assign { targets, values }, span));
                    }
                    _ => self.split(targets, values, span, out),
                }
            }
            StmtKind::Update { target, op, mut value } => {
                self.keep_off_maps(&target, &mut value, out);
                if self.can_fail_in_map(&target, op, &value) {
                    let trial =
                        ExprKind::Binary(op, int(1, target.ty, span).into(), value.clone().into());
                    out.push(Stmt::new(StmtKind::Expr(Expr::new(trial, target.ty, span)), span));
                }
                out.push(Stmt::new(StmtKind::Update { target, op, value }, span));
            }
            _ => out.push(stmt),
        }
    }
}

impl Assignments<'_> {
    fn single(&mut self, target: Expr, mut value: Expr, span: Span, out: &mut Block) {
        let is_string = self.program.types.basic(target.ty).is_some_and(|basic| basic.is_string());
        if is_string && same(&target, first_term(&value)) && !same(&target, &value) {
            // `s = s + a + b` can then append in place.
            let value = without_first_term(value);
            return self
                .stmt(Stmt::new(StmtKind::Update { target, op: BinaryOp::Add, value }, span), out);
        }
        if let ExprKind::Builtin(Builtin::Append, operands) = &mut value.kind
            && let [slice, element] = &mut operands[..]
            && same(&target, slice)
        {
            self.keep_off_maps(&target, element, out);
        }
        let (targets, values) = (vec![Target::Place(target)], vec![value]);
        out.push(Stmt::new(StmtKind::Assign { targets, values }, span));
    }

    fn keep_off_maps(&mut self, target: &Expr, value: &mut Expr, out: &mut Block) {
        let is_simple = is_constant(value) || as_local(value).is_some();
        if !target.is_place(&self.program.types) && !is_simple {
            save(self.program, "value", value, out);
        }
    }

    /// Whether the operator may panic, which must not leave a new entry behind.
    fn can_fail_in_map(&self, target: &Expr, op: BinaryOp, value: &Expr) -> bool {
        let types = &self.program.types;
        matches!(op, BinaryOp::Quo | BinaryOp::Rem | BinaryOp::Shl | BinaryOp::Shr)
            && types.basic(target.ty).is_some_and(|basic| basic.is_integer())
            && !target.is_place(types)
            && !is_constant(value)
    }

    fn is_direct(&self, targets: &[Target], values: &[Expr]) -> bool {
        let declares = |target: &Target| !matches!(target, Target::Place(_));
        let assigns = |target: &Target| match target {
            Target::Place(place) => {
                as_local(place).is_some_and(|local| !self.storage.is_boxed(local))
            }
            Target::Declare(_) => false,
            Target::Discard => true,
        };
        let is_swap = match (targets, values) {
            ([Target::Place(a), Target::Place(b)], [c, d]) => {
                same(a, d)
                    && same(b, c)
                    && [a, b].iter().all(|place| self.storage.is_cell(place, &self.program.types))
            }
            _ => false,
        };
        is_swap || targets.iter().all(declares) || targets.iter().all(assigns)
    }

    /// Go's two phases: all operands and values first, then the stores from left to right.
    fn split(
        &mut self,
        mut targets: Vec<Target>,
        mut values: Vec<Expr>,
        span: Span,
        out: &mut Block,
    ) {
        let mut assigned = Vec::new();
        let mut has_stored = false;
        for target in &mut targets {
            let Target::Place(place) = target else { continue };
            if has_stored {
                self.save_operands(place, &assigned, out);
            }
            assigned.extend(root(place, &self.program.types));
            has_stored = true;
        }
        for value in &mut values {
            if !self.is_unaffected(value, &assigned) {
                save(self.program, "value", value, out);
            }
        }
        if let [Expr { kind: ExprKind::Results(several), .. }] = &mut values[..] {
            values = std::mem::take(several);
        }
        for (target, value) in targets.into_iter().zip(values) {
            out.push(Stmt::new(
                StmtKind::Assign { targets: vec![target], values: vec![value] },
                span,
            ));
        }
    }

    /// Saves the pointers, slices, maps and indexes through which a place is reached.
    fn save_operands(
        &mut self,
        place: &mut Expr,
        assigned: &[gopr_tree::LocalId],
        out: &mut Block,
    ) {
        let operands = match &mut place.kind {
            ExprKind::Field(base, _) => return self.save_operands(base, assigned, out),
            ExprKind::Index(base, index) => {
                if matches!(self.program.types.underlying(base.ty), Type::Array(..)) {
                    self.save_operands(base, assigned, out);
                    vec![index]
                } else {
                    vec![base, index]
                }
            }
            ExprKind::Deref(pointer) => vec![pointer],
            _ => return,
        };
        for operand in operands {
            if !self.is_unaffected(operand, assigned) {
                save(self.program, "operand", operand, out);
            }
        }
    }

    /// Whether the statement's stores can change neither its value nor whether it panics.
    fn is_unaffected(&self, expr: &Expr, assigned: &[gopr_tree::LocalId]) -> bool {
        !expr.has_expr(|kind| match kind {
            ExprKind::Local(local) => self.storage.is_shared(*local) || assigned.contains(local),
            ExprKind::Constant(_) | ExprKind::Zero => false,
            ExprKind::Binary(BinaryOp::Add | BinaryOp::Sub | BinaryOp::Mul, ..) => false,
            _ => true,
        })
    }
}

fn first_term(sum: &Expr) -> &Expr {
    match &sum.kind {
        ExprKind::Binary(BinaryOp::Add, left, _) => first_term(left),
        _ => sum,
    }
}

fn without_first_term(mut sum: Expr) -> Expr {
    let ExprKind::Binary(_, left, right) = &mut sum.kind else { return sum };
    if !matches!(left.kind, ExprKind::Binary(BinaryOp::Add, ..)) {
        return take(right);
    }
    **left = without_first_term(take(left));
    sum
}
