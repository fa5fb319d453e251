//! Makes `return` assign to named results that a closure or a pointer may still see afterwards.

use gopr_tree::{Block, Body, Expr, ExprKind, LocalId, NodeMut, Program, Stmt, StmtKind};

use super::build::{return_results, set_results};
use crate::visit::{Rewrite, Tree, each_function};

pub fn shared_results(program: &mut Program) {
    each_function(program, lower_body);
}

fn lower_body(program: &mut Program, body: &mut Body) {
    let is_seen = |&result: &LocalId| {
        let shares = |expr: &Expr| {
            matches!(expr.kind, ExprKind::Closure(_) | ExprKind::AddressOf(_))
                && expr.mentions(result)
        };
        !program.local(result).name.is_empty()
            && body.block.has(|item| item.as_expr().is_some_and(shares))
    };
    if body.results.iter().any(is_seen) {
        Returns { program, results: &body.results }.rewrite(NodeMut::Block(&mut body.block));
    }
}

struct Returns<'a> {
    program: &'a Program,
    results: &'a [LocalId],
}

impl Rewrite for Returns<'_> {
    const ENTERS_CLOSURES: bool = false;

    fn stmt(&mut self, stmt: Stmt, out: &mut Block) {
        match stmt.kind {
            StmtKind::Return(values) => {
                set_results(self.program, self.results, values, out);
                out.push(return_results(self.program, self.results, stmt.span));
            }
            _ => out.push(stmt),
        }
    }
}
