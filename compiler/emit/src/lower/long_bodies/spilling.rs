//! Replaces many locals with the elements of a few arrays, one for each type.
//!
//! rustc drops each local on each path, so its time grows with their number times the calls.

use std::collections::BTreeMap;

use gopr_source::Span;
use gopr_tree::{
    Block, Expr, ExprKind, LocalId, NodeMut, Program, Stmt, StmtKind, Target, Type, TypeId,
};
use rustc_hash::FxHashMap;

use crate::lower::build::{int, read};
use crate::visit::{Rewrite, as_local, declared_by};

/// Returns the declarations of the arrays, which must precede `blocks`. Each of `locals` is declared
/// at most once in an execution of `blocks`.
pub fn spill_locals<'a>(
    program: &mut Program,
    locals: &[LocalId],
    blocks: impl Iterator<Item = &'a mut Block>,
) -> Block {
    let mut groups = BTreeMap::<TypeId, Vec<LocalId>>::new();
    locals.iter().for_each(|&local| groups.entry(program.local(local).ty).or_default().push(local));
    let (mut elements, mut declarations) = (FxHashMap::default(), Vec::new());
    for (element_type, group) in groups {
        let span = Span::new(program.local(group[0]).span.file, 0..0);
        let ty = program.types.intern(Type::Array(group.len() as u64, element_type));
        let array = program.add_local("variables", ty, span);
        declarations.push(Stmt::declare(array, Expr::new(ExprKind::Zero, ty, span)));
        elements.extend((0..).zip(group).map(|(index, local)| (local, (array, index))));
    }
    let mut spiller = Spiller { program, elements };
    blocks.for_each(|block| spiller.rewrite(NodeMut::Block(block)));
    declarations
}

struct Spiller<'a> {
    program: &'a Program,
    /// The array and the index of each local.
    elements: FxHashMap<LocalId, (LocalId, i64)>,
}

impl Spiller<'_> {
    fn make_element(&self, local: LocalId, span: Span) -> Option<Expr> {
        let &(array, index) = self.elements.get(&local)?;
        let (array, index) = (read(self.program, array, span), int(index, TypeId::INT, span));
        Some(Expr::new(
            ExprKind::Index(array.into(), index.into()),
            self.program.local(local).ty,
            span,
        ))
    }
}

impl Rewrite for Spiller<'_> {
    fn expr(&mut self, expr: &mut Expr) {
        if let Some(element) = as_local(expr).and_then(|local| self.make_element(local, expr.span))
        {
            *expr = element;
        }
    }

    fn stmt(&mut self, mut stmt: Stmt, out: &mut Block) {
        if let StmtKind::Assign { targets, .. } = &mut stmt.kind {
            for target in targets {
                if let Some(element) =
                    declared_by(target).and_then(|it| self.make_element(it, stmt.span))
                {
                    *target = Target::Place(element);
                }
            }
        }
        out.push(stmt);
    }
}
