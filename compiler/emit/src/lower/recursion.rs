//! Notes where a stack overflow is to be reported, in each function that may recur.
//!
//! The note comes just before the first call, so that a base case does not pay for it.

use gopr_source::Span;
use gopr_tree::{
    Body, Builtin, Callee, Expr, ExprKind, FuncId, NodeMut, Program, Stmt, StmtKind, TypeId,
};

use crate::analysis::{Effects, Storage};
use crate::visit::{Rewrite, Tree, as_local};

pub fn recursion_notes(program: &mut Program, storage: &Storage, effects: &Effects) {
    for id in (0..program.funcs.len() as u32).map(FuncId) {
        let may_recurse = effects.may_recurse(program, id);
        let func = &mut program.funcs[id.index()];
        Closures { storage }.rewrite(NodeMut::Block(&mut func.body.block));
        if may_recurse {
            note(&mut func.body, func.span);
        }
    }
}

struct Closures<'a> {
    storage: &'a Storage,
}

impl Rewrite for Closures<'_> {
    fn expr(&mut self, expr: &mut Expr) {
        // A closure can reach itself only through a variable that changes.
        let may_be_itself = |kind: &ExprKind| match kind {
            ExprKind::Call(Callee::Value(callee), _) => {
                as_local(callee).is_none_or(|local| self.storage.is_boxed(local))
            }
            _ => false,
        };
        if let ExprKind::Closure(body) = &mut expr.kind
            && body.block.has_expr(may_be_itself)
        {
            note(body, expr.span);
        }
    }
}

fn note(body: &mut Body, span: Span) {
    let first_call =
        body.block.iter().position(|stmt| stmt.has_expr(|kind| matches!(kind, ExprKind::Call(..))));
    let note = Expr::new(ExprKind::Builtin(Builtin::Recursing, Vec::new()), TypeId::VOID, span);
    body.block.insert(first_call.unwrap_or(0), Stmt::new(StmtKind::Expr(note), span));
}
