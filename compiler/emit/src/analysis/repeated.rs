//! Finds the functions that may be called many times. Inlining any other gains nothing, and a
//! function that calls thousands once each would grow too large to optimise.

use gopr_tree::{FuncId, Program, StmtKind};
use rustc_hash::FxHashSet;

use super::Effects;
use super::call_graph::get_func_node;
use crate::visit::{Item, Tree};

pub fn repeated_funcs(program: &Program, effects: &Effects) -> FxHashSet<FuncId> {
    let recursive =
        (0..program.funcs.len() as u32).map(FuncId).filter(|&func| effects.is_recursive(func));
    let methods = program.method_sets.values().flatten().map(|method| method.func);
    let implemented = program.implementations.iter().flat_map(|(_, it)| &it.methods);
    let implemented = implemented.map(|(_, func)| *func);
    let mut pending: Vec<_> =
        recursive.chain(methods).chain(implemented).map(get_func_node).collect();
    // A `goto` may form a loop.
    let blocks = program.funcs.iter().map(|func| &func.body.block);
    for block in blocks.filter(|block| block.has_stmt(|kind| matches!(kind, StmtKind::Goto(_)))) {
        block.each_expr(|expr| pending.extend(effects.calls.find_callee(expr)));
    }
    program.walk(&mut |item| {
        let mut add = |expr| pending.extend(effects.calls.find_callee(expr));
        match item {
            Item::Stmt(stmt) if matches!(stmt.kind, StmtKind::For(_) | StmtKind::Range(_)) => {
                stmt.each_expr(&mut add)
            }
            Item::Expr(closure) if item.is_closure() => closure.each_expr(&mut add),
            _ => return true,
        }
        false
    });
    let (mut visited, mut repeated) = (FxHashSet::default(), FxHashSet::default());
    while let Some(node) = pending.pop() {
        let funcs = visited.insert(node).then(|| effects.calls.list_funcs(node));
        for func in funcs.into_iter().flatten().filter(|&func| repeated.insert(func)) {
            let body = &program.func(func).body.block;
            body.each_expr(|expr| pending.extend(effects.calls.find_callee(expr)));
        }
    }
    repeated
}
