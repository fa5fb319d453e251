//! Turns a function literal whose variable is only called into a declared function.
//!
//! ```text
//! var visit func(n *Node)                  func visit(n *Node, count *int) {
//! visit = func(n *Node) {                      *count++
//!     count++                                  visit(n.next, count)
//!     visit(n.next)                        }
//! }
//! visit(first)                             visit(first, &count)
//! ```
//!
//! Its calls are then direct, their effects are known, and a recursive one makes no reference cycle.

use gopr_source::Span;
use gopr_tree::{
    Block, Body, Callee, Expr, ExprKind, Func, FuncId, LocalId, NodeMut, Program, Stmt, StmtKind,
    Target,
};
use rustc_hash::{FxHashMap, FxHashSet};

use super::build::{read, read_or_address, take};
use super::call_sites::strip_conversions;
use super::recovery::claims_recovery;
use crate::analysis::is_large;
use crate::visit::{Item, Rewrite, Tree, as_local, root, written};

/// With more captured variables, passing them costs more than a closure does.
const MAX_CAPTURE_COUNT: usize = 8;
/// How many literals are lifted out of one function. Each takes a pass over that function.
const MAX_LIFTED_COUNT: usize = 32;

pub fn lift_closures(program: &mut Program) {
    let mut index = 0;
    while index < program.funcs.len() {
        let mut body = std::mem::take(&mut program.funcs[index].body);
        for _ in 0..MAX_LIFTED_COUNT {
            let Some(lifting) = find_liftable(program, &body) else { break };
            lifting.apply(program, &mut body.block);
        }
        program.funcs[index].body = body;
        index += 1;
    }
}

/// `variable := literal`, or `variable = literal`.
fn get_definition(stmt: &Stmt) -> Option<(LocalId, &Expr)> {
    let StmtKind::Assign { targets, values } = &stmt.kind else { return None };
    let ([target], [value]) = (&targets[..], &values[..]) else { return None };
    let variable = match target {
        Target::Declare(local) => *local,
        Target::Place(place) => as_local(place)?,
        Target::Discard => return None,
    };
    Some((variable, strip_conversions(value)))
}

fn get_called_local(expr: &Expr) -> Option<LocalId> {
    let ExprKind::Call(Callee::Value(callee), _) = &expr.kind else { return None };
    as_local(callee)
}

/// How one function uses its locals.
#[derive(Default)]
struct Usages<'a> {
    /// Each function literal that is its variable's first value, and whether it is assigned.
    definitions: Vec<(LocalId, &'a Expr, bool)>,
    /// By local: the mentions that are not calls of it.
    value_counts: FxHashMap<LocalId, isize>,
    /// By local: the function literals that call it directly.
    callers: FxHashMap<LocalId, Vec<&'a Expr>>,
    assigned: FxHashSet<LocalId>,
    /// The locals that may change during a call.
    shared: FxHashSet<LocalId>,
}

impl<'a> Usages<'a> {
    /// `literal` is the function literal whose body this is, if it is one.
    fn add_body(&mut self, program: &Program, body: &'a Body, literal: Option<&'a Expr>) {
        self.shared.extend(&body.results);
        let mut previous: Option<&Stmt> = None;
        body.block.walk(&mut |item| {
            match item {
                Item::Stmt(stmt) => {
                    let roots = written(stmt).filter_map(|place| root(place, &program.types));
                    literal.map_or(&mut self.assigned, |_| &mut self.shared).extend(roots);
                    self.add_definition(stmt, previous.replace(stmt));
                }
                Item::Expr(expr) => match &expr.kind {
                    &ExprKind::Local(local) => *self.value_counts.entry(local).or_default() += 1,
                    ExprKind::AddressOf(place) => self.shared.extend(root(place, &program.types)),
                    ExprKind::Closure(inner) => self.add_body(program, inner, Some(expr)),
                    _ if let Some(local) = get_called_local(expr) => {
                        *self.value_counts.entry(local).or_default() -= 1;
                        self.callers.entry(local).or_default().extend(literal);
                    }
                    _ => {}
                },
            }
            !item.is_closure()
        });
    }

    fn add_definition(&mut self, stmt: &'a Stmt, previous: Option<&Stmt>) {
        let Some((variable, literal)) = get_definition(stmt) else { return };
        let is_assigned = written(stmt).next().is_some();
        let follows_declaration = previous.is_some_and(|previous| {
            std::ptr::eq(std::ptr::from_ref(previous).wrapping_add(1), stmt)
                && Item::Stmt(previous).declared() == [variable]
                && get_definition(previous).is_some_and(|it| matches!(it.1.kind, ExprKind::Zero))
        });
        if Item::Expr(literal).is_closure() && (!is_assigned || follows_declaration) {
            self.definitions.push((variable, literal, is_assigned));
        }
    }

    /// Whether the value that `capture` has when `variable` is called may be out of date later.
    fn needs_address(&self, capture: LocalId, variable: LocalId, literal: &Expr) -> bool {
        let ExprKind::Closure(body) = &literal.kind else { unreachable!("it is a literal") };
        let may_run_later = || {
            self.callers[&variable].iter().any(|&caller| !std::ptr::eq(caller, literal))
                || body.block.has(|item| {
                    item.as_expr().is_some_and(|it| item.is_closure() && it.mentions(capture))
                })
        };
        self.shared.contains(&capture) || self.assigned.contains(&capture) && may_run_later()
    }
}

fn find_liftable(program: &Program, body: &Body) -> Option<Lifting> {
    if !body.block.has(Item::is_closure) {
        return None;
    }
    let mut usages = Usages::default();
    usages.add_body(program, body, None);
    usages.definitions.iter().find_map(|&(variable, literal, is_assigned)| {
        let ExprKind::Closure(inner) = &literal.kind else { return None };
        let is_only_called = usages.value_counts.get(&variable) == Some(&isize::from(is_assigned))
            && usages.callers.contains_key(&variable);
        if !is_only_called || inner.block.has_expr(claims_recovery) {
            return None;
        }
        let captures = literal.free_locals().into_iter().filter(|&local| local != variable);
        let captures = Vec::from_iter(captures.map(|local| {
            let by_address = is_large(&program.types, program.local(local).ty)
                || usages.needs_address(local, variable, literal);
            (local, by_address)
        }));
        (captures.len() <= MAX_CAPTURE_COUNT).then_some(Lifting { variable, captures })
    })
}

struct Lifting {
    variable: LocalId,
    /// Each with whether it is passed by address.
    captures: Vec<(LocalId, bool)>,
}

impl Lifting {
    fn apply(self, program: &mut Program, block: &mut Block) {
        let span = program.local(self.variable).span;
        let arguments = Vec::from_iter(
            self.captures
                .iter()
                .map(|&(local, by_address)| read_or_address(program, local, by_address, span)),
        );
        let func = FuncId(program.funcs.len() as u32);
        let mut calls = Calls { variable: self.variable, func, arguments, literal: None };
        calls.rewrite(NodeMut::Block(block));

        let (mut body, span) = calls.literal.expect("the variable has a definition");
        let mut replacements = Parameters(FxHashMap::default());
        for (&(local, by_address), argument) in self.captures.iter().zip(&calls.arguments) {
            let name = program.local(local).name.clone();
            let param = program.add_local(&name, argument.ty, span);
            let mut value = read(program, param, span);
            if by_address {
                value = Expr::new(ExprKind::Deref(value.into()), program.local(local).ty, span);
            }
            body.params.push(param);
            replacements.0.insert(local, value);
        }
        replacements.rewrite(NodeMut::Block(&mut body.block));
        let name = program.local(self.variable).name.to_string();
        program.funcs.push(Func { name, owner: None, body, span, is_wrapper: false });
    }
}

/// Removes the definition of `variable`, and turns its calls into calls of `func`.
struct Calls {
    variable: LocalId,
    func: FuncId,
    arguments: Vec<Expr>,
    literal: Option<(Body, Span)>,
}

impl Rewrite for Calls {
    fn expr(&mut self, expr: &mut Expr) {
        if get_called_local(expr) == Some(self.variable)
            && let ExprKind::Call(callee, arguments) = &mut expr.kind
        {
            *callee = Callee::Func(self.func);
            arguments.extend(self.arguments.iter().cloned());
        }
    }

    fn stmt(&mut self, stmt: Stmt, out: &mut Block) {
        match get_definition(&stmt).filter(|(variable, _)| *variable == self.variable) {
            Some((_, Expr { kind: ExprKind::Closure(body), span, .. })) => {
                self.literal = Some((Body::clone(body), *span));
            }
            Some(_) => {}
            None => out.push(stmt),
        }
    }
}

/// Replaces each captured variable with the expression that reads it from its parameter.
struct Parameters(FxHashMap<LocalId, Expr>);

impl Rewrite for Parameters {
    fn expr(&mut self, expr: &mut Expr) {
        if let Some(replacement) = as_local(expr).and_then(|local| self.0.get(&local)) {
            expr.kind = replacement.kind.clone();
        } else if let ExprKind::AddressOf(place) = &mut expr.kind
            && let ExprKind::Deref(pointer) = &mut place.kind
            && self.0.values().any(
                |it| matches!(&it.kind, ExprKind::Deref(own) if as_local(own) == as_local(pointer)),
            )
        {
            expr.kind = take(pointer).kind;
        }
    }
}
