//! Turns a long composite literal or string concatenation into a statement for each element.
//!
//! Go makes an expression's calls before it reads its variables. So from the first element that
//! reads a variable which a call could change, the calls are saved and the stores are postponed.

use gopr_tree::{
    BinaryOp, Block, Builtin, Expr, ExprKind, NodeMut, Stmt, StmtKind, Target, Type, TypeId,
};

use super::Splitter;
use crate::lower::build::{int, read, save, take};
use crate::lower::order::{is_hoistable, is_ordered};
use crate::visit::{Item, Tree};

/// So many operands of a concatenation are appended by one statement.
const TERMS_PER_STATEMENT: usize = 8;

impl Splitter<'_> {
    /// If `expr` is a literal that can be built in steps, or its address, returns the statements that
    /// build it, and the variable that then holds it.
    pub(super) fn expand_literal(&mut self, expr: &mut Expr) -> Option<(Block, Expr)> {
        // A block cannot be the operand of `&`: later passes may save it in an unboxed temporary.
        let (variable_type, is_pointer) = (expr.ty, matches!(expr.kind, ExprKind::AddressOf(_)));
        let literal = match &mut expr.kind {
            ExprKind::AddressOf(literal) => literal,
            _ => expr,
        };
        let (ty, span, types) = (literal.ty, literal.span, &self.program.types);
        let start = match (&literal.kind, types.underlying(ty)) {
            (ExprKind::List(elements), Type::Slice(_)) => {
                let length = elements.iter().map(|(index, _)| index + 1).max().unwrap_or(0);
                ExprKind::Builtin(Builtin::Make, vec![int(length as i64, TypeId::INT, span)])
            }
            (ExprKind::Map(_), _) => ExprKind::Map(Vec::new()),
            (ExprKind::List(_), Type::Array(..)) => ExprKind::Zero,
            (ExprKind::Struct(_), Type::Struct(record)) if record.foreign.is_none() => {
                ExprKind::Zero
            }
            (ExprKind::Binary(BinaryOp::Add, ..), Type::Basic(basic))
                if basic.is_string() && count_terms(literal) > TERMS_PER_STATEMENT =>
            {
                ExprKind::Zero
            }
            _ => return None,
        };
        let local = self.program.add_local("literal", variable_type, span);
        let variable = read(self.program, local, span);
        let (mut start, mut target) = (Expr::new(start, ty, span), variable.clone());
        if is_pointer {
            start = Expr::new(ExprKind::AddressOf(start.into()), variable_type, span);
            target = Expr::new(ExprKind::Deref(target.into()), ty, span);
        }
        let mut block = vec![Stmt::declare(local, start)];
        self.order_stores(make_stores(take(literal), &target), &mut block);
        Some((block, variable))
    }

    fn order_stores(&mut self, mut stores: Block, out: &mut Block) {
        let has_call = |store: &Stmt| store.has(|item| item.as_expr().is_some_and(is_ordered));
        let last_call = stores.iter().rposition(has_call).unwrap_or(0);
        let first_read = (0..last_call).find(|&index| self.reads_late(&mut stores[index]));
        let mut postponed = stores.split_off(first_read.unwrap_or(stores.len()));
        out.extend(stores);
        for store in &mut postponed {
            list_operands(store).into_iter().for_each(|operand| self.save_calls(operand, out));
        }
        out.extend(postponed);
    }

    /// Whether `store` reads, outside any call, a variable that a call could change.
    fn reads_late(&self, store: &mut Stmt) -> bool {
        let mut is_found = false;
        for operand in list_operands(store) {
            operand.walk(&mut |item| {
                let Item::Expr(expr) = item else { return false };
                is_found |= match expr.kind {
                    ExprKind::Local(local) => self.storage.is_shared(local),
                    ExprKind::Global(_) | ExprKind::Deref(_) | ExprKind::Index(..) => true,
                    _ => false,
                };
                !is_ordered(expr) && !item.is_closure()
            });
        }
        is_found
    }

    fn save_calls(&mut self, expr: &mut Expr, out: &mut Block) {
        if is_hoistable(&self.program.types, expr) {
            return save(self.program, "value", expr, out);
        }
        expr.children_mut(&mut |child| {
            if let NodeMut::Expr(child) = child {
                self.save_calls(child, out);
            }
        });
    }
}

/// The statements that give `variable` the elements of `literal`.
fn make_stores(literal: Expr, variable: &Expr) -> Block {
    let base = || Box::new(variable.clone());
    let store = |place, value: Expr| Stmt::assign(Expr::new(place, value.ty, value.span), value);
    match literal.kind {
        ExprKind::List(elements) => Vec::from_iter(elements.into_iter().map(|(index, value)| {
            store(ExprKind::Index(base(), int(index as i64, TypeId::INT, value.span).into()), value)
        })),
        ExprKind::Map(entries) => Vec::from_iter(
            entries
                .into_iter()
                .map(|(key, value)| store(ExprKind::Index(base(), key.into()), value)),
        ),
        ExprKind::Struct(fields) => Vec::from_iter(
            fields.into_iter().map(|(index, value)| store(ExprKind::Field(base(), index), value)),
        ),
        _ => make_appends(literal, variable),
    }
}

fn count_terms(sum: &Expr) -> usize {
    let left_operands = std::iter::successors(Some(sum), |sum| match &sum.kind {
        ExprKind::Binary(BinaryOp::Add, left, _) => Some(left),
        _ => None,
    });
    left_operands.count()
}

fn make_appends(mut sum: Expr, variable: &Expr) -> Block {
    let mut terms = Vec::new();
    while let ExprKind::Binary(BinaryOp::Add, left, right) = sum.kind {
        terms.push(*right);
        sum = *left;
    }
    terms.push(sum);
    let add = |left: Expr, right: Expr| {
        let span = left.span;
        Expr::new(ExprKind::Binary(BinaryOp::Add, left.into(), right.into()), variable.ty, span)
    };
    let mut terms = terms.into_iter().rev();
    let values = std::iter::from_fn(|| terms.by_ref().take(TERMS_PER_STATEMENT).reduce(add));
    let append = |value: Expr| {
        let span = value.span;
        Stmt::new(StmtKind::Update { target: variable.clone(), op: BinaryOp::Add, value }, span)
    };
    values.map(append).collect()
}

/// The expressions of `store` that come from the literal.
fn list_operands(store: &mut Stmt) -> Vec<&mut Expr> {
    match &mut store.kind {
        StmtKind::Assign { targets, values } => match &mut targets[..] {
            [Target::Place(Expr { kind: ExprKind::Index(_, key), .. })] => {
                [&mut **key].into_iter().chain(values).collect()
            }
            _ => values.iter_mut().collect(),
        },
        StmtKind::Update { value, .. } => vec![value],
        _ => unreachable!("`make_stores` makes only assignments and updates"),
    }
}
