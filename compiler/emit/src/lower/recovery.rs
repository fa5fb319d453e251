//! Keeps `recover` from working in a function that a deferred one calls.
//!
//! The runtime offers a panic just before a deferred call, and the first function to ask claims
//! it. So a function that may be deferred and does not recover, but may call one that does, asks
//! too and throws the offer away. A wrapper that only passes its call on must not.

use gopr_source::Span;
use gopr_tree::{
    Block, Body, Builtin, Callee, Expr, ExprKind, FuncId, NodeMut, Program, Stmt, StmtKind, TypeId,
};

use crate::analysis::recovers;
use crate::visit::{Item, Rewrite, Tree};

pub fn recovery_rights(program: &mut Program) {
    let recovering: Vec<_> = program.funcs.iter().map(|func| recovers(&func.body)).collect();
    let mut any_recovers = recovering.contains(&true);
    let mut deferred = vec![false; recovering.len()];
    program.each(|item| match item {
        Item::Expr(Expr { kind: ExprKind::Closure(body), .. }) => any_recovers |= recovers(body),
        Item::Stmt(Stmt { kind: StmtKind::Defer(call), .. }) => {
            static_callee(call).into_iter().for_each(|func| deferred[func.index()] = true);
        }
        _ => {}
    });
    if !any_recovers {
        return;
    }
    let mut rights = Rights { recovering };
    for (func, is_deferred) in program.funcs.iter_mut().zip(deferred) {
        rights.rewrite(NodeMut::Block(&mut func.body.block));
        if !func.is_wrapper && (is_deferred || rights.calls_recovering(&func.body)) {
            forfeit(&mut func.body, func.span);
        }
    }
}

struct Rights {
    /// By function: whether it calls `recover`.
    recovering: Vec<bool>,
}

impl Rights {
    fn calls_recovering(&self, body: &Body) -> bool {
        body.block.has_expr(|kind| matches!(kind, ExprKind::Call(Callee::Func(func), _) if self.recovering[func.index()]))
    }
}

impl Rewrite for Rights {
    fn expr(&mut self, expr: &mut Expr) {
        let ExprKind::Closure(body) = &mut expr.kind else { return };
        // A method value is written out with the span of its one statement.
        let is_wrapper = body.block.iter().all(|stmt| stmt.span == expr.span);
        if !is_wrapper && self.calls_recovering(body) {
            forfeit(body, expr.span);
        }
    }

    fn stmt(&mut self, mut stmt: Stmt, out: &mut Block) {
        if let StmtKind::Defer(Expr { kind: ExprKind::Call(Callee::Value(function), _), .. }) =
            &mut stmt.kind
            && let ExprKind::Closure(body) = &mut function.kind
        {
            forfeit(body, stmt.span);
        }
        out.push(stmt);
    }
}

fn static_callee(call: &Expr) -> Option<FuncId> {
    match &call.kind {
        ExprKind::Call(Callee::Func(func), _) => Some(*func),
        ExprKind::Block(_, call) => static_callee(call),
        _ => None,
    }
}

fn forfeit(body: &mut Body, span: Span) {
    let calls_program = body.block.has_expr(
        |kind| matches!(kind, ExprKind::Call(callee, _) if !matches!(callee, Callee::Foreign(_))),
    );
    let has_forfeited =
        body.block.has_expr(|kind| matches!(kind, ExprKind::Builtin(Builtin::Forfeit, _)));
    if calls_program && !has_forfeited && !recovers(body) {
        let forfeit =
            Expr::new(ExprKind::Builtin(Builtin::Forfeit, Vec::new()), TypeId::VOID, span);
        body.block.insert(0, Stmt::new(StmtKind::Expr(forfeit), span));
    }
}

/// Whether it claims its function's right to recover, and so cannot move to another function.
pub fn claims_recovery(kind: &ExprKind) -> bool {
    matches!(kind, ExprKind::Builtin(Builtin::Recover | Builtin::Forfeit, _))
}
