//! Finds the last use of each local, where its value can be moved rather than cloned.
//!
//! This is liveness, from the end of a function to its start, and must never be bolder than
//! rustc's own. So a loop keeps alive all that it mentions, and a local moves only where its
//! statement names it once, since another operand might be borrowing it.

use gopr_tree::{Body, Expr, ExprKind, LabelId, LocalId, Node, Program, Stmt, StmtKind, Target};
use rustc_hash::{FxHashMap, FxHashSet};

use super::{Views, is_copy};
use crate::visit::{Item, Tree, as_local};

/// Nodes are known by address, so this holds only while the tree stays as it is.
pub struct Moves(FxHashSet<*const Expr>);

impl Moves {
    pub fn of(program: &Program, views: &Views) -> Moves {
        let mut moves = Moves(FxHashSet::default());
        program.funcs.iter().for_each(|func| moves.add(program, views, &func.body));
        program.each_expr(|expr| {
            if let ExprKind::Closure(body) = &expr.kind {
                moves.add(program, views, body);
            }
        });
        moves
    }

    pub fn is_last_use(&self, local: &Expr) -> bool {
        self.0.contains(&std::ptr::from_ref(local))
    }

    fn add(&mut self, program: &Program, views: &Views, body: &Body) {
        // rustc cannot tell which way the dispatch of a `goto` goes.
        if !body.block.has_stmt(|kind| matches!(kind, StmtKind::Goto(_))) {
            let (live, held, after) = Default::default();
            Liveness { program, views, moves: self, live, held, after }.block(&body.block);
        }
    }
}

type Locals = FxHashSet<LocalId>;

struct Liveness<'a> {
    program: &'a Program,
    views: &'a Views,
    moves: &'a mut Moves,
    live: Locals,
    /// Never moved, since an enclosing expression or Rust closure may be borrowing them.
    held: Locals,
    /// What is live wherever a `break` or `continue` with this label lands.
    after: FxHashMap<LabelId, Locals>,
}

impl Liveness<'_> {
    fn block(&mut self, block: &[Stmt]) {
        block.iter().rev().for_each(|stmt| self.stmt(stmt));
    }

    fn stmt(&mut self, stmt: &Stmt) {
        match &stmt.kind {
            StmtKind::Block(block) => self.block(block),
            StmtKind::If { condition, then, otherwise } => {
                self.branches([then, otherwise].into_iter());
                self.operands(&[condition]);
            }
            StmtKind::For(header) => {
                let parts = [&header.body[..], &header.post[..]].map(Tree::free_locals);
                let condition = header.condition.iter().flat_map(Tree::free_locals);
                self.repeated(
                    header.label,
                    &header.body,
                    parts.into_iter().flatten().chain(condition),
                );
                self.block(&header.init);
            }
            StmtKind::Range(range) => self.repeated(range.label, &range.body, stmt.free_locals()),
            StmtKind::Switch(switch) => {
                self.after.insert(switch.label, self.live.clone());
                if switch.cases.iter().any(|case| case.falls_through) {
                    self.keep(stmt.free_locals());
                }
                self.choice(switch.cases.iter().map(|case| &case.body));
                self.keep(switch.cases.iter().flat_map(|case| case.conditions.free_locals()));
            }
            StmtKind::Select(select) => {
                self.after.insert(select.label, self.live.clone());
                self.choice(select.cases.iter().map(|(_, body)| body));
                self.keep(stmt.free_locals());
            }
            StmtKind::Guarded { label, body, .. } => {
                // A panic that is recovered goes on after the guard, from anywhere within it.
                let after = self.live.clone();
                self.after.insert(*label, after.clone());
                self.holding(stmt.free_locals(), |liveness| liveness.block(body));
                self.live.extend(after);
            }
            StmtKind::Break(label) | StmtKind::Continue(label) => {
                self.live = self.after[label].clone()
            }
            StmtKind::Return(values) => {
                self.live.clear();
                self.operands(&Vec::from_iter(values));
            }
            StmtKind::Assign { targets, values } => {
                let mut operands = Vec::from_iter(values);
                for target in targets {
                    match target {
                        Target::Declare(local) => _ = self.live.remove(local),
                        Target::Place(Expr { kind: ExprKind::Local(local), .. }) => {
                            _ = self.live.remove(local)
                        }
                        Target::Place(place) => operands.push(place),
                        Target::Discard => {}
                    }
                }
                self.operands(&operands);
            }
            _ => {
                let mut operands = Vec::new();
                stmt.children(&mut |child| {
                    if let Node::Expr(operand) = child {
                        operands.push(operand);
                    }
                });
                self.operands(&operands);
            }
        }
    }

    fn keep(&mut self, locals: impl IntoIterator<Item = LocalId>) {
        let program = self.program;
        let is_moved = |&local: &LocalId| !is_copy(&program.types, program.local(local).ty);
        let locals = locals.into_iter().flat_map(|local| self.views.list_with_owners(local));
        self.live.extend(locals.filter(is_moved));
    }

    /// Exactly one of the blocks runs.
    fn branches<'b>(&mut self, blocks: impl Iterator<Item = &'b Vec<Stmt>>) {
        let (after, mut before) = (std::mem::take(&mut self.live), Locals::default());
        for block in blocks {
            self.live.clone_from(&after);
            self.block(block);
            before.extend(self.live.drain());
        }
        self.live = before;
    }

    /// One of the blocks runs, or none.
    fn choice<'b>(&mut self, blocks: impl Iterator<Item = &'b Vec<Stmt>>) {
        let after = self.live.clone();
        self.branches(blocks);
        self.live.extend(after);
    }

    fn repeated(
        &mut self,
        label: LabelId,
        body: &[Stmt],
        mentioned: impl IntoIterator<Item = LocalId>,
    ) {
        self.keep(mentioned);
        self.after.insert(label, self.live.clone());
        self.block(body);
        self.live = self.after.remove(&label).expect("it was inserted above");
    }

    fn holding(&mut self, locals: Vec<LocalId>, analyse: impl FnOnce(&mut Self)) {
        let all = locals.iter().flat_map(|&local| self.views.list_with_owners(local));
        let added = Vec::from_iter(all.filter(|&local| self.held.insert(local)));
        analyse(self);
        added.iter().for_each(|local| _ = self.held.remove(local));
        self.keep(locals);
    }

    /// The expressions of one statement.
    fn operands(&mut self, operands: &[&Expr]) {
        // Each local's use, if it has only one and that is not nested.
        let mut uses = FxHashMap::<LocalId, Option<&Expr>>::default();
        let mut blocks = Vec::new();
        for operand in operands {
            operand.walk(&mut |item| {
                let Item::Expr(expr) = item else { return false };
                if let Some(local) = as_local(expr) {
                    uses.entry(local).and_modify(|only| *only = None).or_insert(Some(expr));
                }
                if let ExprKind::Block(block, value) = &expr.kind {
                    blocks.push((block, value));
                } else if !item.is_closure() {
                    return true;
                }
                uses.extend(expr.free_locals().into_iter().map(|local| (local, None)));
                false
            });
        }
        let owners = uses.keys().flat_map(|&local| self.views.list_with_owners(local).skip(1));
        uses.extend(Vec::from_iter(owners.map(|owner| (owner, None))));
        for (local, only) in &uses {
            if !self.live.contains(local) && !self.held.contains(local) {
                self.moves.0.extend(only.map(std::ptr::from_ref));
            }
        }
        for (block, value) in blocks {
            let after = self.live.clone();
            self.holding(uses.keys().copied().collect(), |liveness| {
                liveness.operands(&[value]);
                liveness.block(block);
            });
            self.live.extend(after);
        }
        self.keep(uses.into_keys());
    }
}
