//! Finds the *cold* functions, which optimising would not speed up measurably: they run a bounded
//! number of times, and the time of their own code does not depend on the data.
//!
//! Generic and inline code is compiled with its caller, so a cold function must not use any that
//! loops. A wrong answer costs time, never a result.

use gopr_tree::{
    Builtin, Callee, Constant, Expr, ExprKind, FuncId, Packages, Program, StmtKind, Type, Types,
};
use num_traits::ToPrimitive;
use rustc_hash::FxHashSet;

use crate::visit::{Item, Tree};

/// In nodes of the tree. A smaller function costs less to optimise than to call from another crate.
const MIN_FUNCTION_SIZE: usize = 100;
/// The code that frees and traces an allocation's elements is compiled with its `make`.
const MAX_ALLOCATION_LENGTH: u64 = 1 << 14;

pub fn find_cold_funcs(
    program: &Program,
    packages: &dyn Packages,
    repeated: &FxHashSet<FuncId>,
) -> FxHashSet<FuncId> {
    let is_cold = |func: &FuncId| {
        let block = &program.func(*func).body.block;
        !repeated.contains(func)
            && block.size() >= MIN_FUNCTION_SIZE
            && !block.has(|item| match item {
                Item::Stmt(stmt) => {
                    matches!(stmt.kind, StmtKind::For(_) | StmtKind::Range(_) | StmtKind::Goto(_))
                }
                Item::Expr(expr) => may_run_long(&program.types, packages, expr),
            })
    };
    (0..program.funcs.len() as u32).map(FuncId).filter(is_cold).collect()
}

/// Whether `expr` itself, apart from its operands, has code that may run many times.
fn may_run_long(types: &Types, packages: &dyn Packages, expr: &Expr) -> bool {
    let is_unbounded = |operand: &Expr| match types.underlying(operand.ty) {
        Type::Slice(_) | Type::Map(..) => {
            !matches!(operand.kind, ExprKind::List(_) | ExprKind::Map(_) | ExprKind::Zero)
        }
        _ => false,
    };
    match &expr.kind {
        // An interface's dispatch function is inline, and so are the methods that it calls.
        ExprKind::Closure(_) | ExprKind::Call(Callee::Interface(_), _) => true,
        ExprKind::Call(Callee::Foreign(id), arguments) => {
            let is_function = |argument: &Expr| types.signature(argument.ty).is_some();
            !packages.function(*id).go_rules
                || arguments.iter().any(|it| is_unbounded(it) || is_function(it))
        }
        ExprKind::Builtin(Builtin::Make, sizes) => !sizes.iter().all(|size| {
            matches!(&size.kind, ExprKind::Constant(Constant::Int(length))
                if length.to_u64().is_some_and(|length| length <= MAX_ALLOCATION_LENGTH))
        }),
        ExprKind::Builtin(Builtin::AppendAll, operands) => is_unbounded(&operands[1]),
        ExprKind::Builtin(Builtin::Copy | Builtin::Clear, _) => true,
        _ => matches!(types.underlying(expr.ty), Type::Array(length, _)
            if *length > MAX_ALLOCATION_LENGTH),
    }
}
