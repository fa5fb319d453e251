//! Finds the reads that need no reference count, because no store can replace the value while it
//! is in use. Unlike a deferred-free guard, this also works in code that allocates.
//!
//! A *view* is a Rust reference into a cell. The cell's own reference keeps the value alive, and
//! rustc checks that the cell outlives the view. A local that never changes can be a view too,
//! until a store that may replace a cell on the path to it. Memory safety depends on this analysis.

use gopr_tree::{
    Body, Builtin, Callee, Expr, ExprKind, LocalId, Node, Program, Stmt, StmtKind, Target, Type,
};
use rustc_hash::{FxHashMap, FxHashSet};

use super::borrows::Borrows;
use super::{Effects, Storage, Stores, holds_references, is_aggregate, is_copy};
use crate::visit::{Item, Tree, as_local, root, written};

/// Expressions are known by address, so this holds only while the tree stays as it is.
#[derive(Default)]
pub struct Views {
    /// Cells, type assertions and slice expressions.
    reads: FxHashSet<*const Expr>,
    /// Each local that is a view, with the local that it borrows from, unless that is a global.
    owners: FxHashMap<LocalId, Option<LocalId>>,
    /// The locals whose values are stored or returned, so that they are counted in any case.
    retained: FxHashSet<LocalId>,
}

impl Views {
    pub fn of(program: &Program, storage: &Storage, effects: &Effects, borrows: &Borrows) -> Views {
        // Any drop could run a destructor that calls the program.
        if effects.has_rust_values {
            return Views::default();
        }
        let views = Views { retained: borrows.retained.clone(), ..Views::default() };
        let flow = Flow::default();
        let mut survey = Survey { program, storage, effects, borrows, views, flow };
        program.funcs.iter().for_each(|func| survey.visit_function(&func.body));
        survey.views
    }

    pub fn is_view(&self, expr: &Expr) -> bool {
        self.reads.contains(&std::ptr::from_ref(expr))
    }

    pub fn is_view_local(&self, local: LocalId) -> bool {
        self.owners.contains_key(&local)
    }

    /// Whether a deferred-free guard could save counting the value of `local`.
    pub fn needs_guard(&self, local: LocalId) -> bool {
        !self.is_view_local(local) && !self.retained.contains(&local)
    }

    /// `local`, and each local that must not be moved while `local` is in use.
    pub fn list_with_owners(&self, local: LocalId) -> impl Iterator<Item = LocalId> {
        std::iter::successors(Some(local), |local| *self.owners.get(local)?)
    }
}

/// How an expression's value is used.
#[derive(Clone, Copy)]
enum Usage {
    Owned,
    /// Through a reference, during which these stores may happen.
    Viewed(Stores),
}

/// What a value is reached through.
#[derive(Clone, Copy)]
struct Path {
    cells: Stores,
    owner: Option<LocalId>,
}

/// A set of indices into [`Flow::candidates`].
type CandidateSet = u64;

/// The state within one function.
#[derive(Default)]
struct Flow {
    /// The locals in scope that may be views.
    candidates: Vec<(LocalId, Path)>,
    /// Those that a store may have invalidated before the current node.
    invalid: CandidateSet,
    /// Those that were invalid at a `break` or a `continue`.
    invalid_at_jumps: CandidateSet,
    /// Whether declarations make no candidates, because control flow does not follow their scopes.
    is_unstructured: bool,
}

impl Flow {
    fn select(&self, test: impl Fn(&Path) -> bool) -> CandidateSet {
        let matching = self.candidates.iter().enumerate().filter(|(_, (_, path))| test(path));
        matching.fold(0, |set, (index, _)| set | 1 << index)
    }

    fn apply_stores(&mut self, stores: Stores) {
        self.invalid |= self.select(|path| path.cells.overlaps(stores));
    }
}

struct Survey<'a> {
    program: &'a Program,
    storage: &'a Storage,
    effects: &'a Effects,
    borrows: &'a Borrows,
    views: Views,
    flow: Flow,
}

impl Survey<'_> {
    fn visit_function(&mut self, body: &Body) {
        let is_unstructured = body.block.has_stmt(|kind| matches!(kind, StmtKind::Label(_)));
        let outer = std::mem::replace(&mut self.flow, Flow { is_unstructured, ..Flow::default() });
        self.visit_block(&body.block);
        self.flow = outer;
    }

    fn visit_block(&mut self, block: &[Stmt]) {
        let outer_count = self.flow.candidates.len();
        block.iter().for_each(|stmt| self.visit_stmt(stmt));
        self.flow.candidates.truncate(outer_count);
    }

    fn get_own_stores(&self, item: Item<'_>) -> Stores {
        self.effects.of_item(item, self.program, self.storage).get_all_stores()
    }

    fn get_stores(&self, tree: &impl Tree) -> Stores {
        let mut stores = Stores::NONE;
        tree.walk(&mut |item| {
            stores = stores | self.get_own_stores(item);
            !item.is_closure()
        });
        stores
    }

    /// Invalidates the views of the locals that `stmt` itself assigns to.
    fn apply_assignments(&mut self, stmt: &Stmt) {
        for local in written(stmt).filter_map(|place| root(place, &self.program.types)) {
            self.flow.invalid |= self.flow.select(|path| path.owner == Some(local));
        }
    }

    fn visit_stmt(&mut self, stmt: &Stmt) {
        match &stmt.kind {
            StmtKind::Block(block) => self.visit_block(block),
            StmtKind::If { condition, then, otherwise } => {
                self.visit_expr(condition, Usage::Owned);
                self.visit_branches([then, otherwise].into_iter());
            }
            StmtKind::Switch(switch) if !switch.cases.iter().any(|case| case.falls_through) => {
                let conditions = switch.cases.iter().flat_map(|case| &case.conditions);
                conditions.for_each(|condition| self.visit_expr(condition, Usage::Owned));
                let before = self.flow.invalid;
                self.visit_branches(switch.cases.iter().map(|case| &case.body));
                self.flow.invalid |= before | self.flow.invalid_at_jumps;
            }
            StmtKind::Break(_) | StmtKind::Continue(_) => {
                self.flow.invalid_at_jumps |= std::mem::take(&mut self.flow.invalid);
            }
            StmtKind::Return(values) => {
                values.iter().for_each(|value| self.visit_expr(value, Usage::Owned));
                self.flow.invalid = 0;
            }
            StmtKind::Expr(expr) => self.visit_expr(expr, Usage::Viewed(Stores::NONE)),
            StmtKind::Assign { targets, values } => {
                match (&targets[..], &values[..]) {
                    (&[Target::Declare(local)], [value]) => self.visit_declaration(local, value),
                    (&[Target::Declare(local), Target::Declare(_) | Target::Discard], [value])
                        if let ExprKind::Assert(interface, ty) = &value.kind
                            && !is_aggregate(&self.program.types, *ty) =>
                    {
                        self.visit_declaration(local, interface);
                    }
                    _ => self.visit_assignment(stmt, values),
                }
                self.flow.apply_stores(self.get_own_stores(Item::Stmt(stmt)));
                self.apply_assignments(stmt);
            }
            StmtKind::Update { target, value, .. } => {
                let stores = self.get_own_stores(Item::Stmt(stmt));
                // Appending to a string reads the operand while it replaces the target.
                if !is_copy(&self.program.types, target.ty) {
                    self.flow.apply_stores(stores);
                    self.apply_assignments(stmt);
                }
                self.visit_assignment(stmt, std::slice::from_ref(value));
                self.flow.apply_stores(stores);
                self.apply_assignments(stmt);
            }
            _ => self.visit_unordered(stmt),
        }
    }

    /// Exactly one of `blocks` runs.
    fn visit_branches<'b>(&mut self, blocks: impl Iterator<Item = &'b Vec<Stmt>>) {
        let (before, mut after) = (self.flow.invalid, 0);
        for block in blocks {
            self.flow.invalid = before;
            self.visit_block(block);
            after |= self.flow.invalid;
        }
        self.flow.invalid = after;
    }

    /// For a statement whose parts may run in any order and any number of times.
    fn visit_unordered(&mut self, stmt: &Stmt) {
        let stores = self.get_stores(stmt);
        self.flow.apply_stores(stores);
        if !self.flow.candidates.is_empty() {
            stmt.each(|item| {
                if let Item::Stmt(inner) = item {
                    self.apply_assignments(inner);
                }
            });
        }
        let invalid = self.flow.invalid;
        // The variables of a `for` clause are used outside that clause's block.
        let is_unstructured = self.flow.is_unstructured;
        stmt.children(&mut |child| {
            match child {
                Node::Expr(expr) => self.visit_expr(expr, Usage::Viewed(stores)),
                Node::Block(block) => {
                    self.flow.is_unstructured = is_unstructured || is_loop_clause(stmt, block);
                    self.visit_block(block);
                    self.flow.is_unstructured = is_unstructured;
                }
            }
            self.flow.invalid = invalid;
        });
    }

    /// The store comes last, and does not free the object that holds its own target.
    fn visit_assignment(&mut self, stmt: &Stmt, values: &[Expr]) {
        let operands = written(stmt).chain(values);
        let stores = operands.fold(Stores::NONE, |all, operand| all | self.get_stores(operand));
        written(stmt).for_each(|place| self.visit_expr(place, Usage::Viewed(stores)));
        values.iter().for_each(|value| self.visit_expr(value, Usage::Owned));
    }

    /// `value` is the value of `local`, or the interface value that contains it.
    fn visit_declaration(&mut self, local: LocalId, value: &Expr) {
        let Some(path) = self.find_view_path(local, value) else {
            return self.visit_expr(value, Usage::Owned);
        };
        self.visit_expr(value, Usage::Viewed(Stores::NONE));
        let others = !(1 << self.flow.candidates.len());
        self.flow.invalid &= others;
        self.flow.invalid_at_jumps &= others;
        self.flow.candidates.push((local, path));
        self.views.owners.insert(local, path.owner);
    }

    /// The path to `value`, if `local` could be a view of it.
    fn find_view_path(&self, local: LocalId, value: &Expr) -> Option<Path> {
        let types = &self.program.types;
        let ty = self.program.local(local).ty;
        let is_counted = match is_aggregate(types, ty) {
            true => holds_references(types, ty),
            false => !is_copy(types, ty),
        };
        let is_moved =
            as_local(value).is_some() && ty == value.ty && self.views.retained.contains(&local);
        let is_eligible = is_counted
            && !is_moved
            && self.storage.is_constant(local)
            && !self.storage.is_captured(local)
            && !self.flow.is_unstructured
            && self.flow.candidates.len() < CandidateSet::BITS as usize;
        let path = match &value.kind {
            _ if !is_eligible => None,
            ExprKind::AddressOf(place) if self.has_direct_address(place, value) => {
                self.trace_location(place)
            }
            _ => self.trace_value(value),
        };
        path.filter(|_| self.get_stores(value).is_empty())
    }

    /// Whether one call of the runtime makes `address`, which points to `place`.
    fn has_direct_address(&self, place: &Expr, address: &Expr) -> bool {
        let types = &self.program.types;
        let is_direct = match &place.kind {
            ExprKind::Index(base, _) => matches!(types.underlying(base.ty), Type::Slice(_)),
            ExprKind::Field(base, _) => matches!(base.kind, ExprKind::Deref(_)),
            _ => false,
        };
        is_direct && matches!(types.get(address.ty), Type::Pointer(_))
    }

    fn trace_value(&self, value: &Expr) -> Option<Path> {
        if let ExprKind::Assert(interface, ty) = &value.kind {
            let is_concrete = *ty == value.ty && !self.program.types.is_interface(*ty);
            return self.trace_value(interface).filter(|_| is_concrete);
        }
        let path = self.trace_location(value)?;
        Some(Path { cells: path.cells | self.get_replacing_stores(value), ..path })
    }

    fn trace_location(&self, place: &Expr) -> Option<Path> {
        match &place.kind {
            // Each iteration replaces the object of a loop variable.
            &ExprKind::Local(it) if self.storage.is_boxed(it) && self.storage.is_of_loop(it) => {
                None
            }
            &ExprKind::Local(local) => Some(Path { cells: Stores::NONE, owner: Some(local) }),
            ExprKind::Global(_) => Some(Path { cells: Stores::NONE, owner: None }),
            ExprKind::Deref(pointer) => self.trace_value(pointer),
            ExprKind::Field(base, _) | ExprKind::Index(base, _) => {
                match self.program.types.underlying(base.ty) {
                    Type::Slice(_) => self.trace_value(base),
                    Type::Struct(_) | Type::Array(..) => self.trace_location(base),
                    _ => None,
                }
            }
            _ => None,
        }
    }

    /// The stores that may change `cell`, other than assignments that name its local.
    fn get_replacing_stores(&self, cell: &Expr) -> Stores {
        let types = &self.program.types;
        match root(cell, types) {
            Some(local) if !self.storage.is_shared(local) => Stores::NONE,
            _ => Stores::of(types, cell.ty),
        }
    }

    fn is_cell(&self, expr: &Expr) -> bool {
        matches!(expr.kind, ExprKind::Field(..)) || self.storage.is_cell(expr, &self.program.types)
    }

    fn use_local(&mut self, local: LocalId, stores: Stores) {
        let Flow { candidates, invalid, .. } = &self.flow;
        let Some(index) = candidates.iter().rposition(|(it, _)| *it == local) else { return };
        let path = candidates[index].1;
        if invalid & 1 << index != 0 || path.cells.overlaps(stores) {
            self.views.owners.remove(&local);
        }
        if let Some(owner) = path.owner.filter(|_| self.views.is_view_local(local)) {
            self.use_local(owner, stores);
        }
    }

    fn visit_expr(&mut self, expr: &Expr, usage: Usage) {
        let is_reference = matches!(expr.kind, ExprKind::Assert(..) | ExprKind::Slice(_));
        let outer_stores = match usage {
            Usage::Viewed(stores) if self.is_cell(expr) || is_reference => {
                if is_reference || !stores.overlaps(self.get_replacing_stores(expr)) {
                    self.views.reads.insert(expr);
                }
                stores
            }
            Usage::Viewed(stores) if is_transparent(expr) => stores,
            _ => Stores::NONE,
        };
        match &expr.kind {
            &ExprKind::Local(local) => return self.use_local(local, outer_stores),
            ExprKind::Closure(body) => return self.visit_function(body),
            ExprKind::Block(block, value) => {
                let (before, outer_count) = (self.flow.invalid, self.flow.candidates.len());
                block.iter().for_each(|stmt| self.visit_stmt(stmt));
                self.visit_expr(value, Usage::Owned);
                self.flow.candidates.truncate(outer_count);
                self.flow.invalid |= before;
                return;
            }
            _ => {}
        }
        let (mut index, mut all_stores) = (0, None);
        expr.children(&mut |child| {
            let Node::Expr(operand) = child else { return };
            let mut child_usage = Usage::Owned;
            if !self.is_taken_by_value(expr, index, operand, usage) {
                let stores =
                    *all_stores.get_or_insert_with(|| outer_stores | self.get_stores(expr));
                let is_cloned = matches!(expr.kind, ExprKind::Call(..))
                    && self.is_cell(operand)
                    && stores.overlaps(self.get_replacing_stores(operand));
                if !is_cloned {
                    child_usage = Usage::Viewed(stores);
                }
            }
            self.visit_expr(operand, child_usage);
            index += 1;
        });
        self.flow.apply_stores(self.get_own_stores(Item::Expr(expr)));
    }

    /// Whether no reference to `operand`, the child of `parent` at `index`, outlives its evaluation.
    fn is_taken_by_value(&self, parent: &Expr, index: usize, operand: &Expr, usage: Usage) -> bool {
        let types = &self.program.types;
        match &parent.kind {
            ExprKind::AddressOf(_) => false,
            _ if is_copy(types, operand.ty) => true,
            ExprKind::Struct(_) | ExprKind::List(_) | ExprKind::Map(_) | ExprKind::Results(_) => {
                true
            }
            ExprKind::Convert(_) => {
                matches!(usage, Usage::Owned)
                    && types.underlying_id(operand.ty) == types.underlying_id(parent.ty)
                    || types.is_interface(parent.ty) && !types.is_interface(operand.ty)
            }
            ExprKind::Builtin(Builtin::Append, _) => true,
            ExprKind::Call(Callee::Value(_), _) => index > 0,
            ExprKind::Call(Callee::Func(func), _) => {
                let param = self.program.func(*func).body.params.get(index);
                param.is_some_and(|param| !self.borrows.params.contains(param))
            }
            _ => false,
        }
    }
}

/// Whether a reference to `expr` may be a reference to a local, or into an operand.
fn is_transparent(expr: &Expr) -> bool {
    matches!(
        expr.kind,
        ExprKind::Local(_) | ExprKind::AddressOf(_) | ExprKind::Convert(_) | ExprKind::Index(..)
    )
}

fn is_loop_clause(stmt: &Stmt, block: &Vec<Stmt>) -> bool {
    matches!(&stmt.kind, StmtKind::For(header) if !std::ptr::eq(&header.body, block))
}
