//! Replaces the only call of a function literal with the literal's body.

use gopr_source::Span;
use gopr_tree::{
    BinaryOp, Block, Body, Callee, Case, Expr, ExprKind, LabelId, LocalId, NodeMut, Program, Stmt,
    StmtKind, Switch, Target, TypeId, UnaryOp,
};

use super::build::{read, set_results, take, when};
use super::recovery::claims_recovery;
use crate::visit::{Item, Rewrite, Tree, as_local};

/// `function` without the conversions between function types around it.
pub fn strip_conversions(function: &Expr) -> &Expr {
    match &function.kind {
        ExprKind::Convert(inner) => strip_conversions(inner),
        _ => function,
    }
}

/// Whether `body` does nothing that depends on having a frame of its own.
pub fn is_inlinable(body: &Body) -> bool {
    let needs_frame = |item| match item {
        Item::Stmt(stmt) => matches!(stmt.kind, StmtKind::Guarded { .. } | StmtKind::Label(_)),
        Item::Expr(expr) => claims_recovery(&expr.kind),
    };
    body.results.len() <= 1 && !body.block.has(needs_frame)
}

/// Whether `scope` mentions `function` once, in a call that [`inline_call`] can replace.
pub fn has_only_call(scope: &[Stmt], function: LocalId) -> bool {
    let (mut use_count, mut is_replaceable) = (0, false);
    scope.each(|item| match item {
        Item::Expr(expr) => use_count += usize::from(as_local(expr) == Some(function)),
        Item::Stmt(stmt) => {
            is_replaceable |= get_operand(&stmt.kind).is_some_and(|it| leads_to_call(it, function));
        }
    });
    use_count == 1 && is_replaceable
}

/// Replaces the call of `function` in `scope` with `body`, after `simplify` has had the statements
/// that stand for the call.
pub fn inline_call(
    program: &mut Program,
    scope: &mut Block,
    (function, body): (LocalId, Body),
    simplify: &mut dyn FnMut(&mut Program, &[LocalId], &mut Block),
) {
    CallSite { program, function, body, simplify }.rewrite(NodeMut::Block(scope));
}

/// `params := arguments`. As in Go's compiler, calls come before variables are read.
pub fn declare_parameters(params: &[LocalId], arguments: Vec<Expr>) -> Block {
    let mut pairs = Vec::from_iter(params.iter().zip(arguments));
    let is_ordered = |kind: &ExprKind| {
        matches!(kind, ExprKind::Call(..) | ExprKind::Receive(_) | ExprKind::Block(..))
    };
    pairs.sort_by_cached_key(|(_, argument)| !argument.has_expr(is_ordered));
    pairs.into_iter().map(|(&param, argument)| Stmt::declare(param, argument)).collect()
}

/// The expression that a statement evaluates before it does anything else.
macro_rules! match_operand {
    ($kind:expr, $first:ident) => {
        match $kind {
            StmtKind::Expr(operand) | StmtKind::If { condition: operand, .. } => Some(operand),
            StmtKind::Return(values) if values.len() == 1 => values.$first(),
            StmtKind::Assign { targets, values } if let [Target::Declare(_)] = targets[..] => {
                values.$first()
            }
            _ => None,
        }
    };
}

fn get_operand(kind: &StmtKind) -> Option<&Expr> {
    match_operand!(kind, first)
}

fn get_operand_mut(kind: &mut StmtKind) -> Option<&mut Expr> {
    match_operand!(kind, first_mut)
}

/// Whether `expr` is a call of `function`, or logical operators around one.
fn leads_to_call(expr: &Expr, function: LocalId) -> bool {
    match &expr.kind {
        ExprKind::Call(Callee::Value(callee), _) => {
            as_local(strip_conversions(callee)) == Some(function)
        }
        ExprKind::Unary(UnaryOp::Not, operand) => leads_to_call(operand, function),
        ExprKind::Binary(BinaryOp::LogicalAnd | BinaryOp::LogicalOr, left, right) => {
            leads_to_call(left, function) || leads_to_call(right, function)
        }
        _ => false,
    }
}

struct CallSite<'a> {
    program: &'a mut Program,
    function: LocalId,
    body: Body,
    simplify: &'a mut dyn FnMut(&mut Program, &[LocalId], &mut Block),
}

impl Rewrite for CallSite<'_> {
    fn stmt(&mut self, mut stmt: Stmt, out: &mut Block) {
        if let Some(operand) = get_operand_mut(&mut stmt.kind)
            && leads_to_call(operand, self.function)
        {
            self.hoist_call(operand, out);
            if operand.ty == TypeId::VOID {
                return;
            }
        }
        out.push(stmt);
    }
}

impl CallSite<'_> {
    /// Adds to `out` the statements that evaluate `expr` as far as the call.
    fn hoist_call(&mut self, expr: &mut Expr, out: &mut Block) {
        let span = expr.span;
        match &mut expr.kind {
            ExprKind::Unary(_, operand) => self.hoist_call(operand, out),
            ExprKind::Binary(_, left, _) if leads_to_call(left, self.function) => {
                self.hoist_call(left, out);
            }
            ExprKind::Binary(op, left, right) => {
                let local = self.program.add_local("condition", expr.ty, span);
                let value = read(self.program, local, span);
                out.push(Stmt::declare(local, take(left)));
                let mut block = Vec::new();
                self.hoist_call(right, &mut block);
                block.push(Stmt::assign(value.clone(), take(right)));
                let needs_right = match op {
                    BinaryOp::LogicalAnd => value.clone(),
                    _ => Expr::new(
                        ExprKind::Unary(UnaryOp::Not, value.clone().into()),
                        expr.ty,
                        span,
                    ),
                };
                out.push(when(needs_right, block));
                *expr = value;
            }
            ExprKind::Call(_, arguments) => {
                let Body { params, results, block } = std::mem::take(&mut self.body);
                let mut statements = declare_parameters(&params, std::mem::take(arguments));
                statements.push(self.replace_returns(&results, block, span));
                (self.simplify)(self.program, &params, &mut statements);
                if let [result] = results[..] {
                    out.push(Stmt::declare(result, Expr::new(ExprKind::Zero, expr.ty, span)));
                    expr.kind = ExprKind::Local(result);
                }
                out.push(Stmt::new(StmtKind::Block(statements), span));
            }
            _ => unreachable!("it leads to the call"),
        }
    }

    /// `body`, with each `return` as an assignment to `results` and a jump to its end.
    fn replace_returns(&mut self, results: &[LocalId], mut body: Block, span: Span) -> Stmt {
        let label = self.program.add_label("");
        Returns { program: self.program, results, label }.rewrite(NodeMut::Block(&mut body));
        body.pop_if(|last| matches!(last.kind, StmtKind::Break(target) if target == label));
        let cases = vec![Case { conditions: Vec::new(), body, falls_through: false }];
        Stmt::new(StmtKind::Switch(Box::new(Switch { label, cases })), span)
    }
}

struct Returns<'a> {
    program: &'a Program,
    results: &'a [LocalId],
    label: LabelId,
}

impl Rewrite for Returns<'_> {
    const ENTERS_CLOSURES: bool = false;

    fn stmt(&mut self, mut stmt: Stmt, out: &mut Block) {
        if let StmtKind::Return(values) = stmt.kind {
            set_results(self.program, self.results, values, out);
            stmt.kind = StmtKind::Break(self.label);
        }
        out.push(stmt);
    }
}
