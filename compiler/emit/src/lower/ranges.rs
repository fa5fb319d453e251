//! Turns a `range` over an integer, a slice, an array or a channel into a plain loop.
//!
//! Ranges over strings and maps stay, since the runtime has iterators for them.

use gopr_source::Span;
use gopr_tree::{
    BinaryOp, Block, Builtin, Expr, ExprKind, For, LocalId, NodeMut, Program, Range, Stmt,
    StmtKind, Target, Type, TypeId, UnaryOp,
};

use super::build::{compare, int, is_constant, read, save, when};
use crate::analysis::Storage;
use crate::visit::{Rewrite, Tree, as_local, each_body};

pub fn range_loops(program: &mut Program, storage: &mut Storage) {
    each_body(program, |program, body| {
        Loops { program, storage }.rewrite(NodeMut::Block(&mut body.block));
    });
}

struct Loops<'a> {
    program: &'a mut Program,
    storage: &'a mut Storage,
}

impl Rewrite for Loops<'_> {
    fn stmt(&mut self, stmt: Stmt, out: &mut Block) {
        let span = stmt.span;
        let StmtKind::Range(mut range) = stmt.kind else { return out.push(stmt) };
        let types = &self.program.types;
        let collection = match *types.underlying(range.over.ty) {
            Type::Pointer(array) => array,
            _ => range.over.ty,
        };
        let kind = match *types.underlying(collection) {
            Type::Map(..) => StmtKind::Range(range),
            Type::Basic(basic) if basic.is_string() => {
                self.fix(&mut range, "text", out);
                StmtKind::Range(range)
            }
            Type::Basic(_) => {
                self.fix(&mut range, "count", out);
                let limit = range.over.clone();
                self.counted(*range, limit, None, span)
            }
            Type::Chan(_, element) => {
                self.fix(&mut range, "channel", out);
                self.receiving(*range, element, span)
            }
            Type::Array(length, _) => {
                // With a constant length and no value, Go evaluates only calls and receives.
                let is_ordered = |kind: &_| {
                    matches!(kind, ExprKind::Call(..) | ExprKind::Receive(_) | ExprKind::Block(..))
                };
                if range.value.is_some() || range.over.has_expr(is_ordered) {
                    self.fix(&mut range, "array", out);
                }
                let mut array = range.over.clone();
                if array.ty != collection {
                    array = Expr::new(ExprKind::Deref(array.into()), collection, span);
                }
                self.counted(*range, int(length as i64, TypeId::INT, span), Some(array), span)
            }
            _ => {
                self.fix(&mut range, "items", out);
                let slice = range.over.clone();
                let length = ExprKind::Builtin(Builtin::Len, vec![slice.clone()]);
                self.counted(*range, Expr::new(length, TypeId::INT, span), Some(slice), span)
            }
        };
        out.push(Stmt::new(kind, span));
    }
}

impl Loops<'_> {
    /// Makes sure that the body cannot change what the loop ranges over.
    fn fix(&mut self, range: &mut Range, name: &str, out: &mut Block) {
        let is_fixed = as_local(&range.over).is_some_and(|local| {
            !self.storage.is_shared(local) && !range.body.assigns(local, &self.program.types)
        });
        if !is_fixed && !is_constant(&range.over) {
            save(self.program, name, &mut range.over, out);
        }
    }

    /// `for i := 0; i < limit; i++ { value := elements[i]; … }`
    fn counted(
        &mut self,
        range: Range,
        limit: Expr,
        elements: Option<Expr>,
        span: Span,
    ) -> StmtKind {
        let ty = limit.ty;
        let own_counter = range.key.filter(|&key| self.storage.is_constant(key));
        let counter = own_counter.unwrap_or_else(|| self.program.add_local("index", ty, span));
        self.storage.set_assigned(counter);
        let index = read(self.program, counter, span);

        let mut body = Vec::new();
        body.extend(
            range.key.filter(|&key| key != counter).map(|key| Stmt::declare(key, index.clone())),
        );
        if let (Some(value), Some(elements)) = (range.value, elements) {
            let element = ExprKind::Index(elements.into(), index.clone().into());
            body.push(Stmt::declare(value, Expr::new(element, self.program.local(value).ty, span)));
        }
        body.extend(range.body);
        let step =
            StmtKind::Update { target: index.clone(), op: BinaryOp::Add, value: int(1, ty, span) };
        StmtKind::For(Box::new(For {
            label: range.label,
            init: vec![Stmt::declare(counter, int(0, ty, span))],
            condition: Some(compare(BinaryOp::Lt, index, limit)),
            post: vec![Stmt::new(step, span)],
            body,
        }))
    }

    /// `for { value, open := <-channel; if !open { break }; … }`
    fn receiving(&mut self, range: Range, element: TypeId, span: Span) -> StmtKind {
        let open: LocalId = self.program.add_local("open", TypeId::BOOL, span);
        let both = self.program.types.results(&[element, TypeId::BOOL]);
        let targets =
            vec![range.key.map_or(Target::Discard, Target::Declare), Target::Declare(open)];
        let values = vec![Expr::new(ExprKind::Receive(range.over.into()), both, span)];
        let closed = ExprKind::Unary(UnaryOp::Not, read(self.program, open, span).into());
        let leave = Stmt::new(StmtKind::Break(range.label), span);
        let mut body = vec![
            Stmt::new(StmtKind::Assign { targets, values }, span),
            when(Expr::new(closed, TypeId::BOOL, span), vec![leave]),
        ];
        body.extend(range.body);
        let (init, post) = (Vec::new(), Vec::new());
        StmtKind::For(Box::new(For { label: range.label, init, condition: None, post, body }))
    }
}
