//! Decides which locals live on the heap.
//!
//! A local is boxed if its address is taken, or if a closure captures it and anyone assigns to
//! it. A closure gets its own copy of one that never changes. All others are Rust's own `let`s.

use gopr_tree::{
    Builtin, Callee, Expr, ExprKind, LocalId, Node, Packages, Passing, Program, Stmt, StmtKind,
    Types,
};

use super::layout::is_large;
use crate::visit::{Item, Tree, as_local, declared_by, root, written};

#[derive(Clone, Copy, Default)]
struct Usage {
    assigned: bool,
    /// Assigned by the last clause of its `for`, which makes a new variable for each iteration.
    stepped: bool,
    of_loop: bool,
    /// Its address is lent to a package for the length of a call.
    lent: bool,
    addressed: bool,
    captured: bool,
    read_in_panic: bool,
}

pub struct Storage {
    /// By local. Temporaries that are added later are plain and never change.
    usage: Vec<Usage>,
}

impl Storage {
    pub fn of(program: &Program, packages: &dyn Packages) -> Storage {
        let usage = (program.locals.iter())
            .map(|local| Usage {
                addressed: is_large(&program.types, local.ty),
                ..Usage::default()
            })
            .collect();
        let mut survey = Survey { usage, types: &program.types, packages, loop_variables: &[] };
        program.funcs.iter().for_each(|func| survey.node(Node::Block(&func.body.block)));
        Storage { usage: survey.usage }
    }

    fn usage(&self, local: LocalId) -> Usage {
        self.usage.get(local.index()).copied().unwrap_or_default()
    }

    pub fn is_boxed(&self, local: LocalId) -> bool {
        let usage = self.usage(local);
        usage.addressed || usage.captured && (usage.assigned || usage.lent)
    }

    /// Whether it is a variable that others may reach: neither a map's entry nor a plain local.
    pub fn is_cell(&self, expr: &Expr, types: &Types) -> bool {
        as_local(expr).map_or(expr.is_place(types), |local| self.is_boxed(local))
    }

    /// Whether a call could change it.
    pub fn is_shared(&self, local: LocalId) -> bool {
        self.is_boxed(local) || self.usage(local).lent
    }

    pub fn is_captured(&self, local: LocalId) -> bool {
        self.usage(local).captured
    }

    /// Whether the argument of a `panic` mentions it, where effects may have been left out.
    pub fn is_read_in_panic(&self, local: LocalId) -> bool {
        self.usage(local).read_in_panic
    }

    pub fn is_assigned(&self, local: LocalId) -> bool {
        self.usage(local).assigned || self.usage(local).stepped
    }

    /// Whether a `for` declares it, and so makes it anew for each iteration.
    pub fn is_of_loop(&self, local: LocalId) -> bool {
        self.usage(local).of_loop
    }

    /// Whether it keeps its first value.
    pub fn is_constant(&self, local: LocalId) -> bool {
        !self.is_assigned(local) && !self.is_shared(local)
    }

    /// For the counter of a new loop.
    pub fn set_assigned(&mut self, local: LocalId) {
        self.usage.resize(self.usage.len().max(local.index() + 1), Usage::default());
        self.usage[local.index()].stepped = true;
    }
}

struct Survey<'a> {
    usage: Vec<Usage>,
    types: &'a Types,
    packages: &'a dyn Packages,
    /// Within the last clause of a `for`: the targets of its first.
    loop_variables: &'a [Stmt],
}

impl<'a> Survey<'a> {
    fn node(&mut self, node: Node<'a>) {
        match node {
            Node::Expr(expr) => self.expr(expr),
            Node::Block(block) => block.iter().for_each(|stmt| self.stmt(stmt)),
        }
    }

    fn stmt(&mut self, stmt: &'a Stmt) {
        for local in written(stmt).filter_map(|place| root(place, self.types)) {
            let declares = |init: &Stmt| match &init.kind {
                StmtKind::Assign { targets, .. } => {
                    targets.iter().any(|t| declared_by(t) == Some(local))
                }
                _ => false,
            };
            match self.loop_variables.iter().any(declares) {
                true => self.usage[local.index()].stepped = true,
                false => self.usage[local.index()].assigned = true,
            }
        }
        let StmtKind::For(header) = &stmt.kind else {
            return stmt.children(&mut |child| self.node(child));
        };
        self.node(Node::Block(&header.init));
        for local in header.init.iter().flat_map(|init| Item::Stmt(init).declared()) {
            self.usage[local.index()].of_loop = true;
        }
        header.condition.iter().for_each(|condition| self.expr(condition));
        self.node(Node::Block(&header.body));
        // A closure that is made by the clause itself shares the variable that the clause assigns.
        let init = if header.post.has(Item::is_closure) { &[] } else { &header.init[..] };
        let outer = std::mem::replace(&mut self.loop_variables, init);
        self.node(Node::Block(&header.post));
        self.loop_variables = outer;
    }

    fn expr(&mut self, expr: &'a Expr) {
        match &expr.kind {
            ExprKind::AddressOf(place) => self.mark(place, |usage| usage.addressed = true),
            ExprKind::Closure(_) => {
                for local in expr.free_locals() {
                    self.usage[local.index()].captured = true;
                }
            }
            ExprKind::Builtin(Builtin::Panic, _) => {
                for local in expr.free_locals() {
                    self.usage[local.index()].read_in_panic = true;
                }
            }
            ExprKind::Call(Callee::Foreign(id), arguments) => {
                for (argument, param) in arguments.iter().zip(&self.packages.function(*id).params) {
                    match (&argument.kind, param.passing) {
                        (ExprKind::AddressOf(place), Passing::Pointee) => {
                            self.mark(place, |usage| usage.lent = true);
                            self.expr(place);
                        }
                        _ => self.expr(argument),
                    }
                }
                return;
            }
            _ => {}
        }
        expr.children(&mut |child| self.node(child));
    }

    fn mark(&mut self, place: &Expr, mark: impl FnOnce(&mut Usage)) {
        if let Some(local) = root(place, self.types) {
            mark(&mut self.usage[local.index()]);
        }
    }
}
