//! Turns a `range` over a function into a call, with the loop's body as the `yield` closure.
//!
//! A jump out of the body cannot cross the closure. It is given a number instead, and is made
//! once the iterator has returned:
//!
//! ```text
//! state := 0
//! iterator(func(x T) bool {
//!     state = beginIteration(state); …; state = 1; return false; …; state = 0; return true
//! })
//! exit := state; state = finishIteration(state)
//! if exit == 1 { goto done }
//! ```

use gopr_source::Span;
use gopr_tree::{
    BinaryOp, Block, Body, Builtin, Callee, Expr, ExprKind, LabelId, LocalId, NodeMut, Program,
    Range, Stmt, StmtKind, TypeId,
};
use rustc_hash::FxHashSet;

use super::build::{boolean, closure, compare, int, read, return_results, set_results, when};
use crate::visit::{Item, Rewrite, Tree, as_local, each_function, get_defined_label};

pub fn iterator_loops(program: &mut Program) {
    let escaping_yields = &find_escaping_yields(program);
    each_function(program, |program, body| {
        Loops { program, results: &body.results, escaping_yields }
            .rewrite(NodeMut::Block(&mut body.block));
    });
}

struct Loops<'a> {
    program: &'a mut Program,
    results: &'a [LocalId],
    escaping_yields: &'a FxHashSet<TypeId>,
}

impl Rewrite for Loops<'_> {
    const ENTERS_CLOSURES: bool = false;

    fn stmt(&mut self, stmt: Stmt, out: &mut Block) {
        match stmt.kind {
            StmtKind::Range(range) if self.program.types.signature(range.over.ty).is_some() => {
                self.lower(*range, stmt.span, out);
            }
            _ => out.push(stmt),
        }
    }
}

impl Loops<'_> {
    fn lower(&mut self, mut range: Range, span: Span, out: &mut Block) {
        let program = &mut *self.program;
        let yield_type = program.types.components(range.over.ty)[0];
        let signature = program.types.signature(yield_type).expect("an iterator takes one").clone();
        let params = (signature.params.iter().zip([range.key, range.value]))
            .map(|(&ty, local)| local.unwrap_or_else(|| program.add_local("", ty, span)))
            .collect();
        let answer = signature.results[0];
        let results = vec![program.add_local("more", answer, span)];
        let state = program.add_local("state", TypeId::INT, span);
        let is_checked = self.escaping_yields.contains(&program.types.underlying_id(yield_type));

        let mut jumps = Jumps {
            program,
            results: self.results,
            label: range.label,
            inner: labels_in(&range.body),
            answer,
            state,
            is_checked,
            exits: Vec::new(),
        };
        range.body.push(Stmt::new(StmtKind::Continue(range.label), span));
        jumps.rewrite(NodeMut::Block(&mut range.body));
        let exits = jumps.exits;

        let advance_state = |program: &Program, builtin| {
            let next = ExprKind::Builtin(builtin, vec![read(program, state, span)]);
            let next = Expr::new(next, TypeId::INT, span);
            match is_checked {
                true => Stmt::assign(read(program, state, span), next),
                false => Stmt::new(StmtKind::Expr(next), span),
            }
        };
        if is_checked || !exits.is_empty() {
            out.push(Stmt::declare(state, int(0, TypeId::INT, span)));
            range.body.insert(0, advance_state(program, Builtin::BeginIteration));
        }
        let body = closure(Body { params, results, block: range.body }, yield_type, span);
        let call = ExprKind::Call(Callee::Value(range.over.into()), vec![body]);
        out.push(Stmt::new(StmtKind::Expr(Expr::new(call, TypeId::VOID, span)), span));
        let exit = program.add_local("exit", TypeId::INT, span);
        if exits.iter().any(Option::is_some) {
            out.push(Stmt::declare(exit, read(program, state, span)));
        }
        out.extend(is_checked.then(|| advance_state(program, Builtin::FinishIteration)));
        for (code, jump) in (1..).zip(exits) {
            let is_taken =
                compare(BinaryOp::Eq, read(program, exit, span), int(code, TypeId::INT, span));
            out.extend(jump.map(|jump| when(is_taken, vec![jump])));
        }
    }
}

/// The types of the `yield` parameters that some function of the program could call after it has
/// returned, or whose panics it could recover. Packages' iterators do neither.
fn find_escaping_yields(program: &Program) -> FxHashSet<TypeId> {
    let mut escaping = FxHashSet::default();
    let mut inspect = |body: &Body| {
        let ([param], []) = (&body.params[..], &body.results[..]) else { return };
        let ty = program.local(*param).ty;
        if program.types.signature(ty).is_none() {
            return;
        }
        let (mut use_count, mut call_count) = (0, 0);
        body.block.each_expr(|expr| use_count += u32::from(as_local(expr) == Some(*param)));
        body.block.walk(&mut |item| {
            if let Some(ExprKind::Call(Callee::Value(callee), _)) =
                item.as_expr().map(|it| &it.kind)
            {
                call_count += u32::from(as_local(callee) == Some(*param));
            }
            !item.is_closure()
        });
        if use_count > call_count
            || body.block.has_stmt(|it| matches!(it, StmtKind::Guarded { .. }))
        {
            escaping.insert(program.types.underlying_id(ty));
        }
    };
    program.funcs.iter().for_each(|func| inspect(&func.body));
    program.each_expr(|expr| {
        if let ExprKind::Closure(body) = &expr.kind {
            inspect(body);
        }
    });
    escaping
}

fn labels_in(body: &Block) -> FxHashSet<LabelId> {
    let mut labels = FxHashSet::default();
    body.each(|item| {
        let Item::Stmt(stmt) = item else { return };
        labels.extend(get_defined_label(stmt));
    });
    labels
}

/// Rewrites the jumps of one loop's body.
struct Jumps<'a> {
    program: &'a Program,
    results: &'a [LocalId],
    label: LabelId,
    inner: FxHashSet<LabelId>,
    /// The type of `yield`'s result.
    answer: TypeId,
    state: LocalId,
    /// Whether `state` also records that the body is running.
    is_checked: bool,
    /// What remains to do after each way out; nothing, for the loop's own `break`.
    exits: Vec<Option<Stmt>>,
}

impl Rewrite for Jumps<'_> {
    const ENTERS_CLOSURES: bool = false;

    fn stmt(&mut self, stmt: Stmt, out: &mut Block) {
        let span = stmt.span;
        let answer =
            |more| Stmt::new(StmtKind::Return(vec![boolean(more, self.answer, span)]), span);
        let set_state =
            |code| Stmt::assign(read(self.program, self.state, span), int(code, TypeId::INT, span));
        let jump = match stmt.kind {
            StmtKind::Continue(label) if label == self.label => {
                out.extend(self.is_checked.then(|| set_state(0)));
                return out.push(answer(true));
            }
            StmtKind::Break(label) if label == self.label => None,
            StmtKind::Break(label) | StmtKind::Continue(label) | StmtKind::Goto(label)
                if !self.inner.contains(&label) =>
            {
                Some(stmt)
            }
            StmtKind::Return(values) => {
                set_results(self.program, self.results, values, out);
                Some(return_results(self.program, self.results, span))
            }
            _ => return out.push(stmt),
        };
        self.exits.push(jump);
        out.push(set_state(self.exits.len() as i64));
        out.push(answer(false));
    }
}
