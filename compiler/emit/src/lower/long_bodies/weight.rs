//! Estimates what code costs rustc to optimise. A plain node of the tree weighs 1.

use gopr_tree::{BinaryOp, Builtin, Callee, Expr, ExprKind, Node, Stmt, StmtKind, Types};

use crate::analysis::is_copy;
use crate::rust::MAX_LITERAL_SIZE_AS_CODE;
use crate::visit::{Item, Tree};

/// A call or an allocation brings a cleanup path and inlined runtime code, and a `goto` an edge
/// along which every variable is live.
const COSTLY_NODE_WEIGHT: usize = 15;
const FIELD_PAIRS_PER_WEIGHT: usize = 8;

#[derive(Clone, Copy)]
struct Measure {
    weight: usize,
    node_count: usize,
    /// Whether it consists only of constants and composite literals.
    is_data: bool,
}

pub fn weigh_block(types: &Types, block: &[Stmt]) -> usize {
    block.iter().map(|stmt| weigh_stmt(types, stmt)).sum()
}

pub fn weigh_stmt(types: &Types, stmt: &Stmt) -> usize {
    let mut weight = if matches!(stmt.kind, StmtKind::Goto(_)) { COSTLY_NODE_WEIGHT } else { 1 };
    stmt.children(&mut |child| weight += measure_node(types, child).weight);
    weight
}

pub fn weigh_expr(types: &Types, expr: &Expr) -> usize {
    measure_node(types, Node::Expr(expr)).weight
}

/// Whether `block`, outside its branches, makes a map or a slice, or passes a package a value other
/// than a number. That takes several times as long as the call of a part.
pub fn is_slow_to_run(types: &Types, block: &[Stmt]) -> bool {
    let is_slow = |item: Item<'_>| {
        item.as_expr().is_some_and(|expr| match &expr.kind {
            ExprKind::Call(Callee::Foreign(_), arguments) => {
                !arguments.iter().all(|argument| is_copy(types, argument.ty))
            }
            ExprKind::Map(_) | ExprKind::Builtin(Builtin::Make, _) => true,
            _ => false,
        })
    };
    let is_unconditional = |stmt: &&Stmt| {
        use StmtKind::{Assign, Expr, Return, Update};
        matches!(stmt.kind, Expr(_) | Assign { .. } | Update { .. } | Return(_))
    };
    block.iter().filter(is_unconditional).any(|stmt| stmt.has(is_slow))
}

fn measure_node(types: &Types, node: Node<'_>) -> Measure {
    let expr = match node {
        Node::Expr(expr) => expr,
        Node::Block(block) => {
            return Measure { weight: weigh_block(types, block), node_count: 0, is_data: false };
        }
    };
    let weight = match &expr.kind {
        // The cleanup path of each field's value drops all the fields before it.
        ExprKind::Struct(fields) => 1 + fields.len().pow(2) / FIELD_PAIRS_PER_WEIGHT,
        _ if is_costly(types, expr) => COSTLY_NODE_WEIGHT,
        _ => 1,
    };
    let mut total = Measure { weight, node_count: 1, is_data: is_data(types, expr) };
    expr.children(&mut |child| {
        let child = measure_node(types, child);
        total.weight += child.weight;
        total.node_count += child.node_count;
        total.is_data &= child.is_data;
    });
    let is_table = matches!(expr.kind, ExprKind::List(_) | ExprKind::Map(_))
        && total.is_data
        && total.node_count > MAX_LITERAL_SIZE_AS_CODE;
    if is_table { Measure { weight: COSTLY_NODE_WEIGHT, ..total } } else { total }
}

fn is_data(types: &Types, expr: &Expr) -> bool {
    match &expr.kind {
        ExprKind::Constant(_)
        | ExprKind::Zero
        | ExprKind::List(_)
        | ExprKind::Map(_)
        | ExprKind::AddressOf(_) => true,
        ExprKind::Struct(_) => !types.is_foreign(expr.ty),
        ExprKind::Convert(from) => {
            types.is_interface(expr.ty) || types.underlying(from.ty) == types.underlying(expr.ty)
        }
        _ => false,
    }
}

fn is_costly(types: &Types, expr: &Expr) -> bool {
    match &expr.kind {
        ExprKind::Call(..)
        | ExprKind::Closure(_)
        | ExprKind::List(_)
        | ExprKind::Map(_)
        | ExprKind::Slice(_)
        | ExprKind::Builtin(Builtin::Append | Builtin::AppendAll | Builtin::Make, _) => true,
        ExprKind::AddressOf(operand) => !operand.is_place(types),
        ExprKind::Convert(_) => types.is_interface(expr.ty),
        ExprKind::Binary(BinaryOp::Add, ..) => {
            types.basic(expr.ty).is_some_and(|basic| basic.is_string())
        }
        _ => false,
    }
}
