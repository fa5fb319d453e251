//! Turns a declared function that is used as a value into a closure that calls it.
//!
//! A function value owns its arguments, whereas each declared function borrows those it can.

use gopr_tree::{Expr, ExprKind, NodeMut, Program};

use super::build::{copy_locals, forward_call};
use crate::visit::{Rewrite, each_body};

pub fn function_values(program: &mut Program) {
    let params: Vec<_> = program.funcs.iter().map(|func| func.body.params.clone()).collect();
    each_body(program, |program, body| {
        Wrap { program, params: &params }.rewrite(NodeMut::Block(&mut body.block));
    });
}

struct Wrap<'a> {
    program: &'a mut Program,
    params: &'a [Vec<gopr_tree::LocalId>],
}

impl Rewrite for Wrap<'_> {
    fn expr(&mut self, expr: &mut Expr) {
        let ExprKind::Func(func) = expr.kind else { return };
        let (program, span) = (&mut *self.program, expr.span);
        let signature = program.types.signature(expr.ty).expect("a function has one").clone();
        let params = copy_locals(program, &self.params[func.index()], span);
        let body = forward_call(program, func, params, &signature.results, span);
        expr.kind = ExprKind::Closure(body.into());
    }
}
