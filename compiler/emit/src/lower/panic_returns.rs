//! Carries a `panic` to its `recover` by returning, which is many times faster than unwinding.
//!
//! ```text
//! panic(err)              raise(err); return 0
//! n := parse(text)        n := parse(text); if raised { return 0 }
//! ```
//!
//! This applies to the functions between a `panic` and a function that recovers and may run many
//! times. Any other caller of those functions starts the unwinding itself.

use gopr_source::Span;
use gopr_tree::{
    Block, Builtin, Expr, ExprKind, FuncId, LabelId, NodeMut, Program, Stmt, StmtKind, Target,
    TypeId,
};
use rustc_hash::FxHashSet;

use super::build::{save, take, when};
use crate::analysis::{CallGraph, Effects, recovers, repeated_funcs};
use crate::visit::Tree;

pub fn return_panics(program: &mut Program, effects: &Effects) {
    // A destructor could call the program while a panic is on its way.
    if effects.has_rust_values {
        return;
    }
    let recovering = find_recovering_funcs(program, effects);
    if recovering.is_empty() {
        return;
    }
    let raising = find_raising_funcs(program, effects, &recovering);
    for id in (0..program.funcs.len() as u32).map(FuncId) {
        let mut body = std::mem::take(&mut program.funcs[id.index()].body);
        let results = body.results.iter().map(|&result| program.local(result).ty).collect();
        let exit = if raising.contains(&id) { Exit::Return(results) } else { Exit::Unwind };
        let enters_guards = raising.contains(&id) || recovering.contains(&id);
        let calls = &effects.calls;
        Propagation { program, calls, raising: &raising, exit, enters_guards, has_jumped: false }
            .rewrite_block(&mut body.block);
        program.funcs[id.index()].body = body;
    }
}

fn find_recovering_funcs(program: &Program, effects: &Effects) -> FxHashSet<FuncId> {
    let defers_recovery = |id: &FuncId| {
        let block = &program.func(*id).body.block;
        let mut has_recovery = false;
        if block.has_stmt(|kind| matches!(kind, StmtKind::Guarded { .. })) {
            block.each_expr(|expr| {
                let callees = effects.calls.list_callees(expr);
                has_recovery |= matches!(expr.kind, ExprKind::Builtin(Builtin::Recover, _))
                    || callees.iter().any(|&callee| recovers(&program.func(callee).body));
            });
        }
        has_recovery
    };
    let funcs = (0..program.funcs.len() as u32).map(FuncId);
    let mut recovering = FxHashSet::from_iter(funcs.filter(defers_recovery));
    if !recovering.is_empty() {
        let repeated = repeated_funcs(program, effects);
        recovering.retain(|id| repeated.contains(id));
    }
    recovering
}

/// The functions that `recovering` call and that may `panic`, apart from those that Rust calls.
fn find_raising_funcs(
    program: &Program,
    effects: &Effects,
    recovering: &FxHashSet<FuncId>,
) -> FxHashSet<FuncId> {
    let methods = program.method_sets.values().flatten();
    let dynamic = methods.filter(|it| effects.dynamic_methods.contains(&it.name)).map(|it| it.func);
    let implemented = program.implementations.iter().flat_map(|(_, it)| &it.methods);
    let entries = implemented.map(|(_, func)| *func).chain(program.entry.iter().copied());
    let external = FxHashSet::from_iter(dynamic.chain(entries));

    let reachable = effects.calls.find_callees(recovering.iter().copied());
    let is_eligible = |id: FuncId| reachable.contains(&id) && !external.contains(&id);
    let panicking = Vec::from_iter(reachable.iter().copied().filter(|&id| {
        is_eligible(id)
            && (program.func(id).body.block)
                .has_expr(|kind| matches!(kind, ExprKind::Builtin(Builtin::Panic, _)))
    }));
    let mut raising = effects.calls.find_callers(panicking.iter().copied(), is_eligible);
    raising.extend(panicking);
    raising
}

/// How a raised panic leaves the current code.
enum Exit {
    /// With zero values of these types.
    Return(Vec<TypeId>),
    /// To the guard that runs the deferred calls.
    Break(LabelId),
    Unwind,
}

struct Propagation<'a> {
    program: &'a mut Program,
    calls: &'a CallGraph,
    raising: &'a FxHashSet<FuncId>,
    exit: Exit,
    enters_guards: bool,
    /// Whether a jump to `exit` has been written.
    has_jumped: bool,
}

fn call_builtin(builtin: Builtin, ty: TypeId, span: Span) -> Expr {
    Expr::new(ExprKind::Builtin(builtin, Vec::new()), ty, span)
}

impl Propagation<'_> {
    fn is_raising_call(&self, expr: &Expr) -> bool {
        self.calls.list_callees(expr).iter().any(|callee| self.raising.contains(callee))
    }

    fn write_exit(&mut self, span: Span) -> Stmt {
        self.has_jumped = true;
        let kind = match &self.exit {
            Exit::Return(results) => StmtKind::Return(Vec::from_iter(
                results.iter().map(|&ty| Expr::new(ExprKind::Zero, ty, span)),
            )),
            Exit::Break(label) => StmtKind::Break(*label),
            Exit::Unwind => StmtKind::Expr(call_builtin(Builtin::Unwind, TypeId::VOID, span)),
        };
        Stmt::new(kind, span)
    }

    fn write_test(&mut self, span: Span) -> Stmt {
        when(call_builtin(Builtin::IsRaised, TypeId::BOOL, span), vec![self.write_exit(span)])
    }

    fn rewrite_block(&mut self, block: &mut Block) {
        for stmt in std::mem::take(block) {
            self.rewrite_stmt(stmt, block);
        }
    }

    fn rewrite_stmt(&mut self, mut stmt: Stmt, out: &mut Block) {
        let (span, can_jump) = (stmt.span, !matches!(self.exit, Exit::Unwind));
        let needs_test = match &mut stmt.kind {
            StmtKind::Expr(panic @ Expr { kind: ExprKind::Builtin(Builtin::Panic, _), .. })
                if can_jump =>
            {
                self.rewrite_operands(panic);
                if let ExprKind::Builtin(builtin, _) = &mut panic.kind {
                    *builtin = Builtin::Raise;
                }
                out.push(stmt);
                return out.push(self.write_exit(span));
            }
            StmtKind::Return(values)
                if matches!(self.exit, Exit::Return(_))
                    && matches!(&values[..], [call] if self.is_raising_call(call)) =>
            {
                self.rewrite_operands(&mut values[0]);
                false
            }
            StmtKind::Expr(call) if self.is_raising_call(call) => {
                self.rewrite_operands(call);
                true
            }
            StmtKind::Assign { targets, values }
                if matches!(&values[..], [call] if self.is_raising_call(call))
                    && !targets.iter().any(|target| matches!(target, Target::Place(_))) =>
            {
                self.rewrite_operands(&mut values[0]);
                true
            }
            StmtKind::Guarded { label, defers, body } if self.enters_guards => {
                self.rewrite_node(NodeMut::Expr(defers));
                let exit = std::mem::replace(&mut self.exit, Exit::Break(*label));
                let had_jumped = std::mem::take(&mut self.has_jumped);
                self.rewrite_block(body);
                self.exit = exit;
                std::mem::replace(&mut self.has_jumped, had_jumped)
            }
            _ => {
                stmt.children_mut(&mut |child| self.rewrite_node(child));
                false
            }
        };
        out.push(stmt);
        out.extend(needs_test.then(|| self.write_test(span)));
    }

    fn rewrite_operands(&mut self, expr: &mut Expr) {
        expr.children_mut(&mut |child| self.rewrite_node(child));
    }

    fn rewrite_node(&mut self, node: NodeMut<'_>) {
        let expr = match node {
            NodeMut::Block(block) => return self.rewrite_block(block),
            NodeMut::Expr(expr) => expr,
        };
        if let ExprKind::Closure(body) = &mut expr.kind {
            let (calls, raising, exit) = (self.calls, self.raising, Exit::Unwind);
            let program = &mut *self.program;
            return Propagation {
                program,
                calls,
                raising,
                exit,
                enters_guards: false,
                has_jumped: false,
            }
            .rewrite_block(&mut body.block);
        }
        self.rewrite_operands(expr);
        if self.is_raising_call(expr) {
            let mut block = Vec::new();
            save(self.program, "value", expr, &mut block);
            block.push(self.write_test(expr.span));
            expr.kind = ExprKind::Block(block, take(expr).into());
        }
    }
}
