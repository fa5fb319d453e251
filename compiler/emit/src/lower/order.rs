//! Makes Rust's left-to-right evaluation agree with Go's.
//!
//! Go's compiler makes a statement's calls first, in order, and reads its variables afterwards:
//! `[]int{n, next()}` sees the `n` that `next` leaves behind. Programs rely on it, so where a read
//! comes before a call that could change it, the calls are hoisted into variables.

use gopr_tree::{
    BinaryOp, Block, Builtin, Callee, Communication, Expr, ExprKind, Node, NodeMut, Packages,
    Passing, Program, Stmt, StmtKind, Target, Type, Types,
};

use super::build::{save, take};
use crate::analysis::{Effects, Storage};
use crate::visit::{Item, Rewrite, Tree, as_local, each_body};

pub fn evaluation_order(
    program: &mut Program,
    packages: &dyn Packages,
    storage: &Storage,
    effects: &Effects,
) {
    each_body(program, |program, body| {
        Order { program, packages, storage, effects }.rewrite(NodeMut::Block(&mut body.block));
    });
}

struct Order<'a> {
    program: &'a mut Program,
    packages: &'a dyn Packages,
    storage: &'a Storage,
    effects: &'a Effects,
}

impl Rewrite for Order<'_> {
    fn expr(&mut self, expr: &mut Expr) {
        match &mut expr.kind {
            ExprKind::Binary(BinaryOp::LogicalAnd | BinaryOp::LogicalOr, left, right) => {
                self.order_in_place(left);
                self.order_in_place(right);
            }
            ExprKind::Block(block, value) => self.order(&mut [], &mut [value], block),
            _ => {}
        }
    }

    fn stmt(&mut self, mut stmt: Stmt, out: &mut Block) {
        match &mut stmt.kind {
            StmtKind::Expr(expr) | StmtKind::If { condition: expr, .. } => {
                self.order(&mut [], &mut [expr], out);
            }
            StmtKind::Assign { targets, values } => {
                let mut places: Vec<_> = (targets.iter_mut())
                    .filter_map(|target| match target {
                        Target::Place(place) if !self.is_plain_local(place) => Some(place),
                        _ => None,
                    })
                    .collect();
                self.order(&mut places, &mut Vec::from_iter(values), out);
            }
            StmtKind::Update { target, value, .. } if self.is_plain_local(target) => {
                self.order(&mut [], &mut [value], out);
            }
            StmtKind::Update { target, value, .. } => self.order(&mut [target], &mut [value], out),
            StmtKind::Send { channel, value } => self.order(&mut [], &mut [channel, value], out),
            StmtKind::Return(values) => self.order(&mut [], &mut Vec::from_iter(values), out),
            StmtKind::Range(range) => self.order(&mut [], &mut [&mut range.over], out),
            StmtKind::For(header) => {
                header.condition.iter_mut().for_each(|c| self.order_in_place(c))
            }
            StmtKind::Switch(switch) => {
                let conditions = switch.cases.iter_mut().flat_map(|case| &mut case.conditions);
                conditions.for_each(|condition| self.order_in_place(condition));
            }
            StmtKind::Select(select) => {
                for (communication, _) in &mut select.cases {
                    if let Communication::Send { value, .. } = communication {
                        self.order_in_place(value);
                    }
                }
            }
            _ => {}
        }
        out.push(stmt);
    }
}

impl Order<'_> {
    fn is_plain_local(&self, place: &Expr) -> bool {
        as_local(place).is_some_and(|local| !self.storage.is_shared(local))
    }

    /// For an expression that no statement can come before.
    fn order_in_place(&mut self, expr: &mut Expr) {
        let mut block = Vec::new();
        self.order(&mut [], &mut [expr], &mut block);
        if !block.is_empty() {
            expr.kind = ExprKind::Block(block, take(expr).into());
        }
    }

    /// Rust finds a place before it evaluates what is stored there, so a place counts as a read.
    fn order(&mut self, places: &mut [&mut Expr], values: &mut [&mut Expr], out: &mut Block) {
        let mut has_read = !places.is_empty();
        let mut is_unsafe = places.iter().any(|place| self.has_effect(place));
        // `x = append(x, v)` writes only where nothing else in the statement can read.
        let lone_append = matches!(
            values,
            [Expr { kind: ExprKind::Builtin(Builtin::Append | Builtin::AppendAll, _), .. }]
        );
        for value in values.iter() {
            is_unsafe |= match lone_append {
                true => self.conflicts_within(value, &mut has_read),
                false => self.conflicts(value, &mut has_read),
            };
        }
        if !is_unsafe {
            return;
        }
        places.iter_mut().for_each(|place| self.hoist_within(place, out));
        if lone_append || places.is_empty() && values.len() == 1 {
            self.hoist_within(values[0], out);
        } else {
            values.iter_mut().for_each(|value| self.hoist(value, out));
        }
    }

    /// Whether, from left to right, something with an effect comes after a read.
    fn conflicts(&self, expr: &Expr, has_read: &mut bool) -> bool {
        if !is_ordered(expr) {
            let conflicts = self.conflicts_within(expr, has_read);
            *has_read |= self.is_read(expr);
            return conflicts;
        }
        // What its own operands read is settled by the time it runs.
        *has_read && self.has_effect(expr) || self.conflicts_within(expr, &mut has_read.clone())
    }

    fn conflicts_within(&self, expr: &Expr, has_read: &mut bool) -> bool {
        let mut conflicts = false;
        if !is_sealed(expr) {
            expr.children(&mut |child| {
                conflicts |= matches!(child, Node::Expr(child) if self.conflicts(child, has_read));
            });
        }
        conflicts
    }

    /// Whether it reads what a call could change, or can panic.
    fn is_read(&self, expr: &Expr) -> bool {
        match &expr.kind {
            ExprKind::Local(local) => self.storage.is_shared(*local),
            ExprKind::Global(_) | ExprKind::Deref(_) | ExprKind::Index(..) => true,
            ExprKind::Convert(from) => {
                let is_slice = |ty| matches!(self.program.types.underlying(ty), Type::Slice(_));
                is_slice(from.ty) && !is_slice(expr.ty) && !self.program.types.is_interface(expr.ty)
            }
            ExprKind::Binary(BinaryOp::Quo | BinaryOp::Rem, _, divisor) => {
                !matches!(divisor.kind, ExprKind::Constant(_))
            }
            _ => false,
        }
    }

    fn has_effect(&self, expr: &Expr) -> bool {
        expr.has(|item| match item {
            // It may leave the function, which a half-built statement must not see.
            Item::Expr(Expr { kind: ExprKind::Block(..), .. }) => true,
            _ => self.effects.of_item(item, self.program, self.storage).writes,
        })
    }

    fn hoist(&mut self, expr: &mut Expr, out: &mut Block) {
        self.hoist_within(expr, out);
        let types = &self.program.types;
        if is_hoistable(types, expr) || self.allocates_result(expr) {
            let name = match types.named(expr.ty) {
                Some(named) if types.is_foreign(expr.ty) => named
                    .name
                    .chars()
                    .take_while(|it| it.is_alphanumeric())
                    .collect::<String>()
                    .to_lowercase(),
                _ => "value".into(),
            };
            save(self.program, &name, expr, out);
        }
    }

    /// Whether `expr` is like `new(f())`. It is saved as a whole, since a temporary has no address.
    fn allocates_result(&self, expr: &Expr) -> bool {
        matches!(&expr.kind, ExprKind::AddressOf(operand)
            if is_ordered(operand) && !self.program.types.is_foreign(operand.ty))
    }

    fn hoist_within(&mut self, expr: &mut Expr, out: &mut Block) {
        if let ExprKind::Call(Callee::Foreign(id), arguments) = &mut expr.kind {
            for (argument, param) in arguments.iter_mut().zip(&self.packages.function(*id).params) {
                match param.passing {
                    Passing::Moved => self.hoist_within(argument, out),
                    _ => self.hoist(argument, out),
                }
            }
        } else if self.allocates_result(expr)
            && let ExprKind::AddressOf(operand) = &mut expr.kind
        {
            self.hoist_within(operand, out);
        } else if !is_sealed(expr) {
            expr.children_mut(&mut |child| {
                if let NodeMut::Expr(child) = child {
                    self.hoist(child, out);
                }
            });
        }
    }
}

/// Whether it is ordered, and its value can be saved in a variable.
pub(super) fn is_hoistable(types: &Types, expr: &Expr) -> bool {
    is_ordered(expr)
        && !matches!(types.underlying(expr.ty), Type::Opaque(id) if types.foreign(*id).transient)
}

/// Whether Go's compiler evaluates it in its turn among the calls.
pub(super) fn is_ordered(expr: &Expr) -> bool {
    matches!(
        expr.kind,
        ExprKind::Call(..)
            | ExprKind::Builtin(..)
            | ExprKind::Receive(_)
            | ExprKind::Slice(_)
            | ExprKind::Assert(..)
            | ExprKind::Map(_)
    ) || is_sealed(expr) && !matches!(expr.kind, ExprKind::Closure(_))
}

/// Whether nothing can be hoisted out of it, since its parts run later or not at all.
fn is_sealed(expr: &Expr) -> bool {
    matches!(
        expr.kind,
        ExprKind::Closure(_)
            | ExprKind::Block(..)
            | ExprKind::Binary(BinaryOp::LogicalAnd | BinaryOp::LogicalOr, ..)
    )
}
