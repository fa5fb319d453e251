//! Calls a function value directly if the whole program makes only one function of its type, and
//! that function captures nothing, as is usual for the comparison of a generic container.
//!
//! ```text
//! heap := Heap{less: func(a, b Job) bool { A }}     func less(a, b Job) bool { A }
//!                                                   func call_less(f, a, b) { non_nil(f); return less(a, b) }
//! if h.less(x, y) {                                 if call_less(h.less, x, y) {
//! ```
//!
//! The call can then borrow its arguments and be inlined, and its effects are known.

use gopr_tree::{
    Body, Builtin, Callee, Expr, ExprKind, Func, FuncId, NodeMut, Packages, Program, Reflection,
    Stmt, StmtKind, TypeId,
};
use rustc_hash::{FxHashMap, FxHashSet};

use super::build::{copy_locals, forward_call, read};
use crate::analysis::recovers;
use crate::visit::{Rewrite, Tree, as_local, each_body};

pub fn devirtualise_calls(
    program: &mut Program,
    packages: &dyn Packages,
    dynamic_methods: &[String],
) {
    let mut targets = find_targets(program, packages, dynamic_methods);
    if targets.is_empty() {
        return;
    }
    // The two passes are separate because the literal may contain calls of its own type.
    each_body(program, |program, body| {
        Literals { program, targets: &mut targets }.rewrite(NodeMut::Block(&mut body.block));
    });
    let mut calls = FxHashMap::default();
    each_body(program, |program, body| {
        Calls { program, targets: &targets, callers: &mut calls }
            .rewrite(NodeMut::Block(&mut body.block));
    });
}

/// By underlying function type: the one function, which is `None` while it is still a literal.
type Targets = FxHashMap<TypeId, Option<FuncId>>;

fn find_targets(program: &Program, packages: &dyn Packages, dynamic_methods: &[String]) -> Targets {
    let types = &program.types;
    let (mut targets, mut called) = (Targets::default(), FxHashSet::default());
    let mut ambiguous = FxHashSet::default();
    // A package may make values of these types, and of the types that they consist of.
    let mut exposed = Vec::new();
    let mut is_open =
        program.reflection == Reflection::Calls || !program.implementations.is_empty();
    program.each_expr(|expr| match &expr.kind {
        ExprKind::Closure(body) => {
            let (ty, target) = (types.underlying_id(expr.ty), get_forwarded_func(body));
            let is_repeated =
                targets.insert(ty, target).is_some_and(|it| it.is_none() || it != target);
            if is_repeated || recovers(body) || !expr.free_locals().is_empty() {
                ambiguous.insert(ty);
            }
        }
        ExprKind::Call(Callee::Value(callee), _) => {
            _ = called.insert(types.underlying_id(callee.ty))
        }
        ExprKind::Call(callee @ (Callee::Foreign(_) | Callee::Interface(_)), arguments) => {
            is_open |= matches!(callee, Callee::Foreign(id) if !packages.function(*id).go_rules);
            exposed.push(expr.ty);
            exposed.extend(arguments.iter().flat_map(|it| types.components(it.ty)));
        }
        // The two types may differ in their struct tags.
        ExprKind::Convert(from)
            if !types.is_interface(expr.ty)
                && types.underlying_id(from.ty) != types.underlying_id(expr.ty) =>
        {
            exposed.extend([from.ty, expr.ty]);
        }
        &ExprKind::Assert(_, ty) => exposed.push(ty),
        _ if types.is_foreign(expr.ty) => exposed.push(expr.ty),
        _ => {}
    });
    targets.retain(|ty, _| !is_open && called.contains(ty) && !ambiguous.contains(ty));
    if targets.is_empty() {
        return targets;
    }
    let methods = program.method_sets.values().flatten();
    exposed.extend(methods.filter(|it| dynamic_methods.contains(&it.name)).map(|it| it.signature));
    let mut visited = FxHashSet::default();
    while let Some(ty) = exposed.pop().map(|ty| types.underlying_id(ty)) {
        if visited.insert(ty) {
            targets.remove(&ty);
            exposed.extend(types.components(ty));
        }
    }
    targets
}

/// The declared function to which `body` only passes its parameters.
fn get_forwarded_func(body: &Body) -> Option<FuncId> {
    let call = match &body.block[..] {
        [Stmt { kind: StmtKind::Expr(call), .. }] if call.ty == TypeId::VOID => call,
        [Stmt { kind: StmtKind::Return(values), .. }] if let [call] = &values[..] => call,
        _ => return None,
    };
    let ExprKind::Call(Callee::Func(func), arguments) = &call.kind else { return None };
    arguments.iter().map(as_local).eq(body.params.iter().copied().map(Some)).then_some(*func)
}

/// Moves the body of each target that is a literal into a declared function.
struct Literals<'a> {
    program: &'a mut Program,
    targets: &'a mut Targets,
}

impl Rewrite for Literals<'_> {
    fn expr(&mut self, expr: &mut Expr) {
        let (program, span) = (&mut *self.program, expr.span);
        if let ExprKind::Closure(body) = &mut expr.kind
            && let Some(target @ None) = self.targets.get_mut(&program.types.underlying_id(expr.ty))
        {
            let func = *target.insert(FuncId(program.funcs.len() as u32));
            let results = Vec::from_iter(body.results.iter().map(|&it| program.local(it).ty));
            let params = copy_locals(program, &body.params, span);
            let forwarding = forward_call(program, func, params, &results, span);
            let body = std::mem::replace(&mut **body, forwarding);
            program.funcs.push(Func {
                name: "literal".into(),
                owner: None,
                body,
                span,
                is_wrapper: false,
            });
        }
    }
}

struct Calls<'a> {
    program: &'a mut Program,
    targets: &'a Targets,
    /// By the type of a function value: the function that tests it for nil and calls the target.
    callers: &'a mut FxHashMap<TypeId, FuncId>,
}

impl Calls<'_> {
    fn add_caller(&mut self, target: FuncId, ty: TypeId) -> FuncId {
        let program = &mut *self.program;
        let (name, span) =
            (format!("call_{}", program.func(target).name), program.func(target).span);
        let signature = program.types.signature(ty).expect("it is a function type").clone();
        let params = signature.params.iter().map(|&ty| program.add_local("argument", ty, span));
        let params = Vec::from_iter(params);
        let mut body = forward_call(program, target, params, &signature.results, span);
        let function = program.add_local("function", ty, span);
        let test = ExprKind::Builtin(Builtin::RequireFunction, vec![read(program, function, span)]);
        body.block.insert(0, Stmt::new(StmtKind::Expr(Expr::new(test, TypeId::VOID, span)), span));
        body.params.insert(0, function);
        program.funcs.push(Func { name, owner: None, body, span, is_wrapper: true });
        FuncId(program.funcs.len() as u32 - 1)
    }
}

impl Rewrite for Calls<'_> {
    fn expr(&mut self, expr: &mut Expr) {
        let ExprKind::Call(callee, arguments) = &mut expr.kind else { return };
        let Callee::Value(function) = callee else { return };
        let ty = function.ty;
        let Some(&Some(target)) = self.targets.get(&self.program.types.underlying_id(ty)) else {
            return;
        };
        let caller = self.callers.get(&ty).copied().unwrap_or_else(|| self.add_caller(target, ty));
        self.callers.insert(ty, caller);
        if let Callee::Value(function) = std::mem::replace(callee, Callee::Func(caller)) {
            arguments.insert(0, *function);
        }
    }
}
