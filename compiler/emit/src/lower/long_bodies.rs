//! Splits a very long function into declared functions, its *parts*.
//!
//! rustc's time grows much faster than a function's length, so it is linear only in a program whose
//! functions have a bounded [`weight`]. This file finds what is too heavy. [`literals`] turns an
//! expression into statements; [`sequences`], [`switches`] and [`gotos`] choose the statements of
//! each part; and [`outlining`] moves them.

mod gotos;
mod literals;
mod outlining;
mod sequences;
mod spilling;
mod switches;
mod weight;

use gopr_source::Span;
use gopr_tree::{
    Block, Body, Callee, Expr, ExprKind, LocalId, NodeMut, Packages, Program, Stmt, StmtKind,
};
use rustc_hash::FxHashSet;

use self::weight::{weigh_block, weigh_expr, weigh_stmt};
use crate::analysis::Storage;
use crate::visit::Tree;

/// Code without a loop stays whole up to this weight: about 150 lines that each make a call.
const MAX_STRAIGHT_WEIGHT: usize = 6000;
/// The limit for a loop's body, a `switch` or a block with labels. It is higher, because the call
/// of a part there may be executed for only a few of the part's statements.
const MAX_BRANCHING_WEIGHT: usize = 12_000;
const PART_WEIGHT: usize = 1200;

pub fn long_bodies(program: &mut Program, packages: &dyn Packages) {
    let mut storage = None;
    for index in 0..program.funcs.len() {
        let func = &program.funcs[index];
        if weigh_block(&program.types, &func.body.block) <= MAX_STRAIGHT_WEIGHT {
            continue;
        }
        let (part_name, span) = (format!("{}_part", func.name), func.span);
        let storage = storage.get_or_insert_with(|| Storage::of(program, packages));
        let mut body = std::mem::take(&mut program.funcs[index].body);
        let (addressed, results) = Default::default();
        Splitter { program, storage, part_name, span, addressed, results, is_in_loop: false }
            .split_body(&mut body);
        program.funcs[index].body = body;
    }
}

/// Splits one declared function, and the closures in it.
struct Splitter<'a> {
    program: &'a mut Program,
    /// As it was before any function was split.
    storage: &'a Storage,
    part_name: String,
    /// Of the declared function.
    span: Span,
    /// Locals that parts reach through pointers, besides those that `storage` reports as shared.
    addressed: FxHashSet<LocalId>,
    /// Of the innermost function or closure.
    results: Vec<LocalId>,
    is_in_loop: bool,
}

impl Splitter<'_> {
    fn split_body(&mut self, body: &mut Body) {
        // After a recovered panic, the function returns whatever a part has assigned to these.
        if body.block.has_stmt(|kind| matches!(kind, StmtKind::Defer(_))) {
            self.addressed.extend(&body.results);
        }
        let outer_results = std::mem::replace(&mut self.results, body.results.clone());
        self.split_block(&mut body.block, None);
        self.results = outer_results;
    }

    /// `value` is the expression that follows `block` in its scope, if there is one.
    fn split_block(&mut self, block: &mut Block, value: Option<&Expr>) {
        if weigh_block(&self.program.types, block) <= MAX_STRAIGHT_WEIGHT {
            return;
        }
        block.iter_mut().for_each(|stmt| self.split_stmt(stmt));
        if !block.iter().any(|stmt| matches!(stmt.kind, StmtKind::Label(_))) {
            self.split_sequence(block, value);
        } else if value.is_none() {
            self.split_at_labels(block);
        }
    }

    fn split_stmt(&mut self, stmt: &mut Stmt) {
        let weight = weigh_stmt(&self.program.types, stmt);
        if weight <= MAX_STRAIGHT_WEIGHT {
            return;
        }
        if weight > MAX_BRANCHING_WEIGHT {
            self.convert_else_chain(stmt);
        }
        let was_in_loop = self.is_in_loop;
        match &mut stmt.kind {
            // The variables of `init` are in scope beyond that block, so it is never split.
            StmtKind::For(header) => {
                self.is_in_loop = true;
                self.split_block(&mut header.body, None);
            }
            StmtKind::Range(range) => {
                self.split_expr(&mut range.over);
                self.is_in_loop = true;
                self.split_block(&mut range.body, None);
            }
            _ => stmt.children_mut(&mut |child| self.split_node(child)),
        }
        self.is_in_loop = was_in_loop;
        if let StmtKind::Switch(switch) = &mut stmt.kind {
            self.split_switch(switch, stmt.span);
        }
    }

    fn split_expr(&mut self, expr: &mut Expr) {
        if weigh_expr(&self.program.types, expr) <= MAX_STRAIGHT_WEIGHT {
            return;
        }
        if let Some((mut stores, variable)) = self.expand_literal(expr) {
            stores.iter_mut().for_each(|store| self.split_stmt(store));
            self.outline_runs(&mut stores, Some(&variable));
            expr.kind = ExprKind::Block(stores, variable.into());
            return;
        }
        match &mut expr.kind {
            ExprKind::Closure(body) => self.split_body(body),
            ExprKind::Block(block, value) => {
                self.split_expr(value);
                self.split_block(block, Some(value));
            }
            // The bridge may pass a literal argument without building its Go value.
            ExprKind::Call(Callee::Foreign(_), arguments) => {
                for argument in arguments {
                    match argument.kind {
                        ExprKind::List(_) | ExprKind::Struct(_) | ExprKind::Map(_) => {
                            argument.children_mut(&mut |child| self.split_node(child));
                        }
                        _ => self.split_expr(argument),
                    }
                }
            }
            _ => expr.children_mut(&mut |child| self.split_node(child)),
        }
    }

    fn split_node(&mut self, node: NodeMut<'_>) {
        match node {
            NodeMut::Expr(expr) => self.split_expr(expr),
            NodeMut::Block(block) => self.split_block(block, None),
        }
    }
}

/// Partitions `items` into consecutive groups of about [`PART_WEIGHT`].
fn group_by_weight<T>(items: Vec<T>, weigh: impl Fn(&T) -> usize) -> Vec<Vec<T>> {
    let (mut groups, mut group_weight) = (Vec::<Vec<T>>::new(), 0);
    for item in items {
        let weight = weigh(&item);
        group_weight += weight;
        match groups.last_mut() {
            Some(group) if group_weight <= PART_WEIGHT => group.push(item),
            _ => {
                groups.push(vec![item]);
                group_weight = weight;
            }
        }
    }
    groups
}
