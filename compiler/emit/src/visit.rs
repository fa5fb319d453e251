//! Whole-subtree traversals, built on the tree's own list of each node's children.

use gopr_tree::{
    Block, Body, Communication, Expr, ExprKind, LabelId, LocalId, Node, NodeMut, Program, Stmt,
    StmtKind, Target, Type, Types,
};

#[derive(Clone, Copy)]
pub enum Item<'a> {
    Stmt(&'a Stmt),
    Expr(&'a Expr),
}

/// Something that holds statements or expressions.
pub trait Tree {
    /// Calls `enter` on each item from the top down, skipping the insides of one that it refuses.
    fn walk<'a>(&'a self, enter: &mut dyn FnMut(Item<'a>) -> bool);

    /// Visits everything, the bodies of closures too.
    fn each<'a>(&'a self, mut visit: impl FnMut(Item<'a>)) {
        self.walk(&mut |item| {
            visit(item);
            true
        });
    }

    /// In nodes.
    fn size(&self) -> usize {
        let mut size = 0;
        self.each(|_| size += 1);
        size
    }

    fn each_expr<'a>(&'a self, mut visit: impl FnMut(&'a Expr)) {
        self.each(|item| {
            if let Item::Expr(expr) = item {
                visit(expr);
            }
        });
    }

    /// Whether anything passes the test, outside the bodies of closures.
    fn has<'a>(&'a self, mut test: impl FnMut(Item<'a>) -> bool) -> bool {
        let mut found = false;
        self.walk(&mut |item| {
            found = found || test(item);
            !found && !item.is_closure()
        });
        found
    }

    fn has_expr(&self, test: impl Fn(&ExprKind) -> bool) -> bool {
        self.has(|item| matches!(item, Item::Expr(expr) if test(&expr.kind)))
    }

    fn has_stmt(&self, test: impl Fn(&StmtKind) -> bool) -> bool {
        self.has(|item| matches!(item, Item::Stmt(stmt) if test(&stmt.kind)))
    }

    fn mentions(&self, local: LocalId) -> bool {
        let mut found = false;
        self.each_expr(|expr| found |= as_local(expr) == Some(local));
        found
    }

    /// Whether a statement here assigns to the local or to a part of it.
    fn assigns(&self, local: LocalId, types: &Types) -> bool {
        self.has(|item| match item {
            Item::Stmt(stmt) => written(stmt).any(|place| root(place, types) == Some(local)),
            Item::Expr(_) => false,
        })
    }

    /// The locals that it mentions but does not declare, in order of their declaration.
    fn free_locals(&self) -> Vec<LocalId> {
        let (mut mentioned, mut inner) = (Vec::new(), Vec::new());
        self.each(|item| {
            inner.extend(item.declared());
            if let Item::Expr(expr) = item {
                mentioned.extend(as_local(expr));
            }
        });
        inner.sort_unstable();
        mentioned.sort_unstable();
        mentioned.dedup();
        mentioned.retain(|local| inner.binary_search(local).is_err());
        mentioned
    }
}

impl Tree for Expr {
    fn walk<'a>(&'a self, enter: &mut dyn FnMut(Item<'a>) -> bool) {
        if enter(Item::Expr(self)) {
            self.children(&mut |child| walk_node(child, enter));
        }
    }
}

impl Tree for Stmt {
    fn walk<'a>(&'a self, enter: &mut dyn FnMut(Item<'a>) -> bool) {
        if enter(Item::Stmt(self)) {
            self.children(&mut |child| walk_node(child, enter));
        }
    }
}

impl<T: Tree> Tree for [T] {
    fn walk<'a>(&'a self, enter: &mut dyn FnMut(Item<'a>) -> bool) {
        self.iter().for_each(|tree| tree.walk(enter));
    }
}

impl Tree for Program {
    fn walk<'a>(&'a self, enter: &mut dyn FnMut(Item<'a>) -> bool) {
        self.funcs.iter().for_each(|func| func.body.block.walk(enter));
    }
}

fn walk_node<'a>(node: Node<'a>, enter: &mut dyn FnMut(Item<'a>) -> bool) {
    match node {
        Node::Expr(expr) => expr.walk(enter),
        Node::Block(block) => block.walk(enter),
    }
}

impl<'a> Item<'a> {
    pub fn as_expr(self) -> Option<&'a Expr> {
        match self {
            Item::Expr(expr) => Some(expr),
            Item::Stmt(_) => None,
        }
    }

    pub fn is_closure(self) -> bool {
        matches!(self, Item::Expr(Expr { kind: ExprKind::Closure(_), .. }))
    }

    /// The locals that this item itself declares.
    pub fn declared(self) -> Vec<LocalId> {
        let stmt = match self {
            Item::Stmt(stmt) => stmt,
            Item::Expr(Expr { kind: ExprKind::Closure(body), .. }) => {
                return [&body.params[..], &body.results[..]].concat();
            }
            Item::Expr(_) => return Vec::new(),
        };
        match &stmt.kind {
            StmtKind::Assign { targets, .. } => targets.iter().filter_map(declared_by).collect(),
            StmtKind::Range(range) => range.key.into_iter().chain(range.value).collect(),
            StmtKind::Select(select) => (select.cases.iter())
                .flat_map(|(communication, _)| match communication {
                    Communication::Receive { value, ok, .. } => [*value, *ok],
                    _ => [None, None],
                })
                .flatten()
                .collect(),
            _ => Vec::new(),
        }
    }
}

pub fn declared_by(target: &Target) -> Option<LocalId> {
    match target {
        Target::Declare(local) => Some(*local),
        _ => None,
    }
}

/// The label that `stmt` itself defines.
pub fn get_defined_label(stmt: &Stmt) -> Option<LabelId> {
    match &stmt.kind {
        StmtKind::For(header) => Some(header.label),
        StmtKind::Range(range) => Some(range.label),
        StmtKind::Switch(switch) => Some(switch.label),
        StmtKind::Select(select) => Some(select.label),
        StmtKind::Label(label) => Some(*label),
        _ => None,
    }
}

/// The places that the statement itself assigns to.
pub fn written(stmt: &Stmt) -> impl Iterator<Item = &Expr> {
    let (targets, updated) = match &stmt.kind {
        StmtKind::Assign { targets, .. } => (&targets[..], None),
        StmtKind::Update { target, .. } => (&[][..], Some(target)),
        _ => (&[][..], None),
    };
    let places = targets.iter().filter_map(|target| match target {
        Target::Place(place) => Some(place),
        _ => None,
    });
    places.chain(updated)
}

pub fn as_local(expr: &Expr) -> Option<LocalId> {
    match expr.kind {
        ExprKind::Local(local) => Some(local),
        _ => None,
    }
}

/// The struct or array that a field or an element is part of, outermost first.
pub fn whole<'a>(place: &'a Expr, types: &Types) -> &'a Expr {
    match &place.kind {
        ExprKind::Field(base, _) => whole(base, types),
        ExprKind::Index(base, _) if matches!(types.underlying(base.ty), Type::Array(..)) => {
            whole(base, types)
        }
        _ => place,
    }
}

/// The local that a place is, or is part of.
pub fn root(place: &Expr, types: &Types) -> Option<LocalId> {
    as_local(whole(place, types))
}

/// Whether two expressions are the same variable or constant, spelt the same and without calls.
pub fn same(a: &Expr, b: &Expr) -> bool {
    use ExprKind::*;
    a.ty == b.ty
        && match (&a.kind, &b.kind) {
            (Constant(a), Constant(b)) => a == b,
            (Local(a), Local(b)) => a == b,
            (Global(a), Global(b)) => a == b,
            (Field(a, i), Field(b, j)) => i == j && same(a, b),
            (Deref(a), Deref(b)) | (Convert(a), Convert(b)) => same(a, b),
            (Index(a, i), Index(b, j)) => same(a, b) && same(i, j),
            (Binary(p, a, i), Binary(q, b, j)) => p == q && same(a, b) && same(i, j),
            _ => false,
        }
}

/// Changes a tree from the bottom up.
pub trait Rewrite {
    /// Whether the bodies of closures are changed too.
    const ENTERS_CLOSURES: bool = true;

    fn expr(&mut self, _expr: &mut Expr) {}

    /// Puts in `out` what takes the statement's place.
    fn stmt(&mut self, stmt: Stmt, out: &mut Block) {
        out.push(stmt);
    }

    fn rewrite(&mut self, node: NodeMut<'_>) {
        match node {
            NodeMut::Expr(expr) => {
                if Self::ENTERS_CLOSURES || !matches!(expr.kind, ExprKind::Closure(_)) {
                    expr.children_mut(&mut |child| self.rewrite(child));
                }
                self.expr(expr);
            }
            NodeMut::Block(block) => {
                for mut stmt in std::mem::replace(block, Vec::with_capacity(block.len())) {
                    stmt.children_mut(&mut |child| self.rewrite(child));
                    self.stmt(stmt, block);
                }
            }
        }
    }
}

/// Lends each function's body together with the rest of the program.
pub fn each_body(program: &mut Program, mut change: impl FnMut(&mut Program, &mut Body)) {
    for index in 0..program.funcs.len() {
        let mut body = std::mem::take(&mut program.funcs[index].body);
        change(program, &mut body);
        program.funcs[index].body = body;
    }
}

/// Like [`each_body`], and each closure's body too, before the one that it stands in.
pub fn each_function(program: &mut Program, change: impl Fn(&mut Program, &mut Body)) {
    struct Closures<'a>(&'a mut Program, &'a dyn Fn(&mut Program, &mut Body));

    impl Rewrite for Closures<'_> {
        fn expr(&mut self, expr: &mut Expr) {
            if let ExprKind::Closure(body) = &mut expr.kind {
                self.1(self.0, body);
            }
        }
    }

    each_body(program, |program, body| {
        Closures(program, &change).rewrite(NodeMut::Block(&mut body.block));
        change(program, body);
    });
}
