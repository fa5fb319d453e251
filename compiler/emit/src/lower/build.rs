//! Shorthands for the nodes that the lowering steps make.

use gopr_source::Span;
use gopr_tree::{
    BinaryOp, Block, Body, Callee, Constant, Expr, ExprKind, FuncId, LocalId, Program, Stmt,
    StmtKind, Target, Type, TypeId,
};

pub fn read(program: &Program, local: LocalId, span: Span) -> Expr {
    Expr::new(ExprKind::Local(local), program.local(local).ty, span)
}

/// `&local` if `by_address`, and otherwise `local`.
pub fn read_or_address(
    program: &mut Program,
    local: LocalId,
    by_address: bool,
    span: Span,
) -> Expr {
    let value = read(program, local, span);
    if !by_address {
        return value;
    }
    let pointer = program.types.intern(Type::Pointer(value.ty));
    Expr::new(ExprKind::AddressOf(value.into()), pointer, span)
}

pub fn int(value: i64, ty: TypeId, span: Span) -> Expr {
    Expr::new(ExprKind::Constant(Constant::Int(value.into())), ty, span)
}

pub fn boolean(value: bool, ty: TypeId, span: Span) -> Expr {
    Expr::new(ExprKind::Constant(Constant::Bool(value)), ty, span)
}

pub fn compare(op: BinaryOp, left: Expr, right: Expr) -> Expr {
    let span = left.span;
    Expr::new(ExprKind::Binary(op, left.into(), right.into()), TypeId::BOOL, span)
}

pub fn when(condition: Expr, then: Block) -> Stmt {
    let span = condition.span;
    Stmt::new(StmtKind::If { condition, then, otherwise: Vec::new() }, span)
}

pub fn closure(body: Body, ty: TypeId, span: Span) -> Expr {
    Expr::new(ExprKind::Closure(body.into()), ty, span)
}

pub fn take(expr: &mut Expr) -> Expr {
    std::mem::replace(expr, Expr::new(ExprKind::Zero, expr.ty, expr.span))
}

pub fn is_constant(expr: &Expr) -> bool {
    matches!(expr.kind, ExprKind::Constant(_) | ExprKind::Zero)
}

/// Evaluates the expression at the end of `out`, and leaves in its place the variables that hold it.
pub fn save(program: &mut Program, name: &str, expr: &mut Expr, out: &mut Block) {
    let (ty, span) = (expr.ty, expr.span);
    let Type::Results(types) = program.types.get(ty).clone() else {
        let local = program.add_local(name, ty, span);
        out.push(Stmt::declare(local, take(expr)));
        expr.kind = ExprKind::Local(local);
        return;
    };
    let locals: Vec<_> = types.iter().map(|&ty| program.add_local(name, ty, span)).collect();
    let targets = locals.iter().map(|&local| Target::Declare(local)).collect();
    out.push(Stmt::new(StmtKind::Assign { targets, values: vec![take(expr)] }, span));
    expr.kind = ExprKind::Results(locals.iter().map(|&local| read(program, local, span)).collect());
}

/// `results = values`, unless that is what they hold already.
pub fn set_results(program: &Program, results: &[LocalId], values: Vec<Expr>, out: &mut Block) {
    let is_unchanged = |(value, &result)| crate::visit::as_local(value) == Some(result);
    if !values.iter().zip(results).all(is_unchanged) {
        let span = values[0].span;
        let place = |&result| Target::Place(read(program, result, span));
        let targets = results.iter().map(place).collect();
        out.push(Stmt::new(StmtKind::Assign { targets, values }, span));
    }
}

/// `return results`
pub fn return_results(program: &Program, results: &[LocalId], span: Span) -> Stmt {
    let values = results.iter().map(|&result| read(program, result, span)).collect();
    Stmt::new(StmtKind::Return(values), span)
}

/// New locals with the names and the types of `locals`.
pub fn copy_locals(program: &mut Program, locals: &[LocalId], span: Span) -> Vec<LocalId> {
    Vec::from_iter(locals.iter().map(|&local| {
        let variable = program.local(local).clone();
        program.add_local(&variable.name, variable.ty, span)
    }))
}

/// `func(params) results { return func(params) }`
pub fn forward_call(
    program: &mut Program,
    func: FuncId,
    params: Vec<LocalId>,
    result_types: &[TypeId],
    span: Span,
) -> Body {
    let results = Vec::from_iter(result_types.iter().map(|&ty| program.add_local("", ty, span)));
    let arguments = params.iter().map(|&param| read(program, param, span)).collect();
    let ty = program.types.results(result_types);
    let call = Expr::new(ExprKind::Call(Callee::Func(func), arguments), ty, span);
    let kind = if results.is_empty() { StmtKind::Expr(call) } else { StmtKind::Return(vec![call]) };
    Body { params, results, block: vec![Stmt::new(kind, span)] }
}
