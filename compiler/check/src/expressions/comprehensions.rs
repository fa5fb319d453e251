//! Comprehensions, as loops that fill a variable.

use gopr_source::Span;
use gopr_syntax::ast::{self, ComprehensionKind, ForClause};
use gopr_tree::{Block, Expr, ExprKind, LabelId, Stmt, StmtKind, Target, Type, TypeId};

use super::calls::Argument;
use crate::checker::build;
use crate::checker::{Checked, Checker, Reported};
use crate::types::{Purpose, Slot};

/// The innermost loop's body, and the first values of the variables that it fills.
struct Filling {
    body: Block,
    variables: Vec<Expr>,
    setup: Block,
}

impl<'a> Checker<'a> {
    pub(super) fn comprehension(
        &mut self,
        comprehension: &'a ast::Comprehension,
        hint: Option<Slot>,
        span: Span,
    ) -> Checked<Expr> {
        self.fill(comprehension, hint, false, span)
    }

    /// `value, ok := {x for x in …}`
    pub fn selection_with_ok(
        &mut self,
        comprehension: &'a ast::Comprehension,
        span: Span,
    ) -> Checked<Expr> {
        self.fill(comprehension, None, true, span)
    }

    fn fill(
        &mut self,
        comprehension: &'a ast::Comprehension,
        hint: Option<Slot>,
        with_ok: bool,
        span: Span,
    ) -> Checked<Expr> {
        let outermost = self.program.add_label("");
        let mut filled = None;
        let loops = self.nest(&comprehension.clauses, outermost, &mut |checker| {
            let Filling { body, variables, setup } = match &comprehension.kind {
                ComprehensionKind::List(value) => checker.list_filling(value, hint, span)?,
                ComprehensionKind::Map(key, value) => {
                    checker.map_filling(key, value, hint, span)?
                }
                ComprehensionKind::Select(value) => {
                    checker.first_match(Some(value), with_ok, outermost, span)?
                }
                ComprehensionKind::Exists => checker.first_match(None, true, outermost, span)?,
            };
            filled = Some((variables, setup));
            Ok(body)
        })?;
        let (variables, mut steps) = filled.ok_or(Reported)?;
        steps.extend(loops);
        Ok(build::after(steps, self.results(variables, span)))
    }

    /// The last clause is the outermost loop, and gets the label.
    fn nest(
        &mut self,
        clauses: &'a [ForClause],
        label: LabelId,
        innermost: &mut dyn FnMut(&mut Self) -> Checked<Block>,
    ) -> Checked<Block> {
        let Some((outer, inner)) = clauses.split_last() else { return innermost(self) };
        self.env.expression.inner_clauses.push(inner);
        let statement = self.for_clause(outer, label, |checker| {
            let label = checker.program.add_label("");
            checker.nest(inner, label, innermost)
        });
        self.env.expression.inner_clauses.pop();
        Ok(vec![statement?])
    }

    /// Where a loop that is further in than the current one declares `name`.
    pub fn variable_of_inner_loop(&self, name: &str) -> Option<Span> {
        let clauses = self.env.expression.inner_clauses.iter().rev().copied().flatten();
        let mut variables = clauses.flat_map(|clause| clause.key.iter().chain([&clause.value]));
        variables.find(|variable| variable.name == name).map(|variable| variable.span)
    }

    /// A value for a list or a map: of the type that is wanted of it, if any, or else its own.
    fn collected(&mut self, value: &'a ast::Expr, wanted: Option<Slot>) -> Checked<Expr> {
        let value = match wanted {
            Some(slot) => self.value_for(value, slot)?,
            None => self.typed_value(value)?,
        };
        self.storable(value.ty, value.span)?;
        Ok(value)
    }

    fn list_filling(
        &mut self,
        value: &'a ast::Expr,
        hint: Option<Slot>,
        span: Span,
    ) -> Checked<Filling> {
        let wanted = hint.and_then(|slot| match *self.underlying(slot.ty) {
            Type::Slice(element) => Some(Slot::new(element, Purpose::Element).under(slot.rules)),
            _ => None,
        });
        let value = self.collected(value, wanted)?;
        let mut setup = Vec::new();
        let empty = build::zero(self.intern(Type::Slice(value.ty)), span);
        let list = self.temporary("list", empty, &mut setup);
        let longer = self.append(list.clone(), vec![Argument::Value(value)], None, span)?;
        Ok(Filling { body: vec![Stmt::assign(list.clone(), longer)], variables: vec![list], setup })
    }

    fn map_filling(
        &mut self,
        key: &'a ast::Expr,
        value: &'a ast::Expr,
        hint: Option<Slot>,
        span: Span,
    ) -> Checked<Filling> {
        let wanted = hint.and_then(|slot| match *self.underlying(slot.ty) {
            Type::Map(key, value) => Some((
                Slot::new(key, Purpose::Key).under(slot.rules),
                Slot::new(value, Purpose::Element).under(slot.rules),
            )),
            _ => None,
        });
        let (wanted_key, wanted_value) = wanted.unzip();
        let (key, value) = (self.collected(key, wanted_key), self.collected(value, wanted_value));
        let (key, value) = (key?, value?);
        let ty = Type::Map(self.map_key(key.ty, key.span)?, value.ty);
        let ty = self.intern(ty);
        let empty = Expr::new(ExprKind::Map(Vec::new()), self.check_spelling(ty, span)?, span);
        let mut setup = Vec::new();
        let map = self.temporary("map", empty, &mut setup);
        let body =
            vec![Stmt::assign(build::map_element(self.types(), map.clone(), key, span), value)];
        Ok(Filling { body, variables: vec![map], setup })
    }

    /// Keeps the first value, or whether there is one, or both.
    fn first_match(
        &mut self,
        value: Option<&'a ast::Expr>,
        with_ok: bool,
        outermost: LabelId,
        span: Span,
    ) -> Checked<Filling> {
        let value = value.map(|value| self.collected(value, None)).transpose()?;
        let values: Vec<_> =
            value.into_iter().chain(with_ok.then(|| build::boolean(true, span))).collect();
        let mut setup = Vec::new();
        let variables: Vec<_> = (values.iter())
            .map(|value| {
                let name = if value.ty == TypeId::BOOL { "found" } else { "first" };
                self.temporary(name, build::zero(value.ty, span), &mut setup)
            })
            .collect();
        let targets = variables.iter().cloned().map(Target::Place).collect();
        let body = [StmtKind::Assign { targets, values }, StmtKind::Break(outermost)];
        Ok(Filling { body: body.map(|kind| Stmt::new(kind, span)).into(), variables, setup })
    }
}
