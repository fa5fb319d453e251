//! Package-level variables: their types and their initial values.

use gopr_source::Span;
use gopr_syntax::ast::{self, Ident};
use gopr_tree::{Expr, ExprKind, GlobalId, Stmt, StmtKind, Target, TypeId, Variable};

use super::objects::ObjectId;
use crate::checker::{Checked, Checker};
use crate::names::Symbol;
use crate::statements::list_value_types;

/// Package-level variables that get their values together.
pub struct Initializer<'a> {
    file: usize,
    pub globals: Vec<GlobalId>,
    ty: Option<&'a ast::Type>,
    /// Taken when it is checked.
    values: Option<&'a [ast::Expr]>,
    span: Span,
    is_in_progress: bool,
    pub statement: Option<Stmt>,
}

impl<'a> Initializer<'a> {
    pub fn new(
        file: usize,
        globals: Vec<GlobalId>,
        ty: Option<&'a ast::Type>,
        values: &'a [ast::Expr],
        span: Span,
    ) -> Self {
        Initializer {
            file,
            globals,
            ty,
            values: Some(values),
            span,
            is_in_progress: false,
            statement: None,
        }
    }
}

impl<'a> Checker<'a> {
    pub(super) fn new_global(&mut self, name: &Ident, ty: TypeId) -> GlobalId {
        self.program.globals.push(Variable::new(&name.name, ty, name.span));
        GlobalId(self.program.globals.len() as u32 - 1)
    }

    pub(super) fn global_symbol(
        &mut self,
        id: ObjectId,
        index: usize,
        position: usize,
    ) -> Checked<Symbol> {
        let Initializer { ty, is_in_progress, .. } = self.declarations.initializers[index];
        let global = self.declarations.initializers[index].globals[position];
        match ty {
            // The value can wait, and may then mention what needs this variable's type.
            Some(ty) => self.program.globals[global.index()].ty = self.checked_type(ty)?,
            None if is_in_progress => return self.cycle(id),
            None => self.check_initializer(index),
        }
        Ok(Symbol::Global(global))
    }

    pub(super) fn check_initializers(&mut self) {
        for index in 0..self.declarations.initializers.len() {
            self.in_file(self.declarations.initializers[index].file, |checker| {
                checker.check_initializer(index)
            });
        }
    }

    fn check_initializer(&mut self, index: usize) {
        let initializer = &mut self.declarations.initializers[index];
        let Some(values) = initializer.values.take() else { return };
        initializer.is_in_progress = true;
        let (globals, has_type, span) =
            (initializer.globals.clone(), initializer.ty.is_some(), initializer.span);
        let variables = globals.iter().map(|&global| self.program.global(global));
        let variables: Vec<_> =
            variables.map(|variable| (variable.span, has_type.then_some(variable.ty))).collect();
        if let Ok(values) = self.initial_values(&variables, values, span) {
            let types = list_value_types(self.types(), &values);
            let targets =
                globals.into_iter().zip(types).map(|(global, ty)| self.global_target(global, ty));
            let targets = targets.collect();
            if !values.iter().all(|value| matches!(value.kind, ExprKind::Zero)) {
                self.declarations.initializers[index].statement =
                    Some(Stmt::new(StmtKind::Assign { targets, values }, span));
            }
        }
        self.declarations.initializers[index].is_in_progress = false;
    }

    /// Gives a global the type of its first value, and yields it as that value's target.
    pub(super) fn global_target(&mut self, global: GlobalId, ty: TypeId) -> Target {
        let span = self.program.global(global).span;
        self.program.globals[global.index()].ty =
            self.storable(ty, span).unwrap_or(TypeId::INVALID);
        match self.program.global(global).name.as_str() {
            "_" => Target::Discard,
            _ => Target::Place(Expr::new(ExprKind::Global(global), ty, span)),
        }
    }
}
