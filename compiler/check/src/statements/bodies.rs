//! The bodies of functions and lambdas, and the state of the one that is being checked.

use std::{mem, ptr};

use gopr_source::Span;
use gopr_syntax::ast::{self, Ident, LambdaBody};
use gopr_tree::{Block, Body, FuncId, LocalId, Signature, TypeId};
use rustc_hash::FxHashSet;

use super::labels::Labels;
use crate::checker::build;
use crate::checker::{Checked, Checker, Reported};
use crate::classes::ClassId;
use crate::declarations::{Script, Shape, names};
use crate::names::Symbol;

/// The function whose body is being checked.
#[derive(Default)]
pub struct Function<'a> {
    pub(super) results: Vec<LocalId>,
    pub(super) has_named_results: bool,
    /// For a lambda whose results are not known: the types that its first `return` gives.
    pub(super) inferred_results: Option<Vec<TypeId>>,
    pub(super) labels: Labels<'a>,
    /// The `fallthrough` that may end the current case.
    pub(super) fallthrough: Option<&'a ast::Stmt>,
    /// Whether it is made of a file's own statements.
    pub(super) is_script: bool,
    is_lambda: bool,
    /// Reaching its end, or a bare `return`, gives the zero value of each result.
    pub(super) may_omit_results: bool,
    /// For a prototype's `Main`: a `return` with only so many values reports success.
    pub(super) value_count: Option<usize>,
    /// For a file's own statements, the `var` declarations that its functions can use.
    shared_declarations: FxHashSet<*const ast::ValueSpec>,
}

impl Function<'_> {
    pub fn results(&self) -> &[LocalId] {
        &self.results
    }

    pub fn is_script(&self) -> bool {
        self.is_script
    }

    pub fn is_lambda(&self) -> bool {
        self.is_lambda
    }

    pub fn is_inferring_results(&self) -> bool {
        self.inferred_results.is_some()
    }

    /// Notes a `?`, which gives a lambda whose results are not yet known an `error`.
    pub fn infer_error_result(&mut self) {
        if let Some(results) = self.inferred_results.as_mut().filter(|it| it.is_empty()) {
            results.push(TypeId::ERROR);
        }
    }

    pub fn shares_variables(&self, spec: &ast::ValueSpec) -> bool {
        self.shared_declarations.contains(&ptr::from_ref(spec))
    }

    pub(super) fn allows_fallthrough(&self, statement: &ast::Stmt) -> bool {
        self.fallthrough.is_some_and(|allowed| ptr::eq(allowed, statement))
    }
}

impl<'a> Checker<'a> {
    pub fn parameter(&mut self, name: Option<&'a Ident>, ty: TypeId, span: Span) -> LocalId {
        let Some(name) = name else { return self.new_local("", ty, span) };
        let local = self.new_local(&name.name, ty, name.span);
        self.declare(name, Symbol::Local(local));
        local
    }

    /// `params` holds any receiver, which `signature` has too and `written` has not.
    pub fn written_body(
        &mut self,
        mut params: Vec<LocalId>,
        signature: &Signature,
        written: &'a ast::Signature,
        block: &'a ast::Block,
    ) -> Body {
        for (name, &ty) in names(&written.params).zip(&signature.params[params.len()..]) {
            params.push(self.parameter(name, ty, written.span));
        }
        let results = names(&written.results).zip(&signature.results);
        let results = results.map(|(name, &ty)| self.parameter(name, ty, written.span)).collect();
        let has_named_results = names(&written.results).any(|name| name.is_some());
        let function = Function { results, has_named_results, ..Function::default() };
        self.body(params, function, |checker| checker.function_block(block))
    }

    /// `params` holds any receiver. If the statements are the entry of the class `entry_of`, its
    /// prototype may have given `shape` further parameters and results.
    pub fn script_body(
        &mut self,
        mut params: Vec<LocalId>,
        shape: &Shape,
        entry_of: Option<ClassId>,
        script: &Script<'a>,
        first: Option<FuncId>,
    ) -> Body {
        let declarations = script.statements.iter().flat_map(|statement| match &statement.kind {
            ast::StmtKind::Decl(ast::Decl::Var(group)) => &group.specs[..],
            _ => &[],
        });
        let shared =
            declarations.filter(|spec| spec.span.start < script.last_function).map(ptr::from_ref);
        let start = Span::new(self.declarations.file(script.file).ast.id, 0..0);
        for param in &shape.params[params.len()..] {
            let name = self.rewritten.allocate_name(&param.name, start);
            params.push(self.parameter(Some(name), param.ty, start));
        }
        let results = self.declare_results(&shape.results, start);
        let method = entry_of.and_then(|class| self.get_entry_method(class));
        let function = Function {
            results,
            may_omit_results: method.is_some_and(|method| method.may_omit_results),
            value_count: method.map(|method| method.value_count),
            is_script: true,
            shared_declarations: shared.collect(),
            ..Function::default()
        };
        let opening = first.map(|method| {
            let span = self.program.func(method).span;
            let this = params.iter().take(1).map(|&this| self.local(this, span)).collect();
            build::evaluate(self.call_func(method, this, span))
        });
        let forwarding = entry_of.and_then(|class| self.forward_to_base(class, &params));
        self.body(params, function, |checker| {
            let mut block = Vec::from_iter(opening.into_iter().chain(forwarding));
            block.append(&mut checker.statements(script.statements.iter().copied()));
            checker
                .finish_function(&mut block, script.statements.last().map_or(start, |it| it.span));
            block
        })
    }

    /// Checks the statements of a function, whose parameters and results are declared.
    fn body(
        &mut self,
        params: Vec<LocalId>,
        function: Function<'a>,
        check: impl FnOnce(&mut Self) -> Block,
    ) -> Body {
        let outer = mem::replace(&mut self.env.function, function);
        let block = check(self);
        self.finish_labels();
        let results = mem::replace(&mut self.env.function, outer).results;
        let body = Body { params, results, block };
        self.report_uses_after_move(&body);
        body
    }

    /// Checks the body of `lambda` as a function with `signature`.
    pub fn check_lambda_body(
        &mut self,
        lambda: &'a ast::Lambda,
        signature: &Signature,
        span: Span,
    ) -> Body {
        let results = self.declare_results(&signature.results, span);
        let may_omit_results = lambda.is_trailing_block && signature.results == [TypeId::ERROR];
        let function =
            Function { results, is_lambda: true, may_omit_results, ..Function::default() };
        self.lambda_body(lambda, &signature.params, function, |_| {})
    }

    fn lambda_body(
        &mut self,
        lambda: &'a ast::Lambda,
        params: &[TypeId],
        function: Function<'a>,
        inspect: impl FnOnce(&mut Function<'a>),
    ) -> Body {
        self.scoped(|checker| {
            let params = lambda
                .params
                .iter()
                .zip(params)
                .map(|(name, &ty)| checker.parameter(Some(name), ty, name.span));
            let params = params.collect();
            checker.body(params, function, |checker| {
                let block = checker.lambda_block(&lambda.body);
                inspect(&mut checker.env.function);
                block
            })
        })
    }

    fn lambda_block(&mut self, body: &'a LambdaBody) -> Block {
        let function = &self.env.function;
        let returns_nothing = function.results.is_empty() && function.inferred_results.is_none();
        let statement = match body {
            LambdaBody::Block(block) => return self.function_block(block),
            LambdaBody::Values(values) => match &values[..] {
                [action] if returns_nothing => self.expression_statement(action),
                [first, rest @ ..] => {
                    self.return_statement(values, first.span.to(rest.last().unwrap_or(first).span))
                }
                [] => self.syntax_error(),
            },
        };
        statement.into_iter().collect()
    }

    /// The types that a lambda returns when it is given these.
    pub fn lambda_results(
        &mut self,
        lambda: &'a ast::Lambda,
        params: Vec<TypeId>,
    ) -> Checked<Vec<TypeId>> {
        let infer = |checker: &mut Self| {
            let mut results = Vec::new();
            let function = Function { inferred_results: Some(Vec::new()), ..Function::default() };
            checker.lambda_body(lambda, &params, function, |function| {
                results = function.inferred_results.take().unwrap_or_default();
            });
            results
        };
        let (results, _) = self.trial(infer);
        if !results.contains(&TypeId::INVALID) {
            return Ok(results);
        }
        infer(self);
        Err(Reported)
    }

    /// Checks a body that has no written signature, and whose results have the types `results`.
    pub fn check_generated_body(
        &mut self,
        params: Vec<LocalId>,
        results: &[TypeId],
        span: Span,
        check: impl FnOnce(&mut Self) -> Block,
    ) -> Body {
        let function =
            Function { results: self.declare_results(results, span), ..Function::default() };
        self.body(params, function, check)
    }

    /// Declares an unnamed result variable for each of `types`.
    pub fn declare_results(&mut self, types: &[TypeId], span: Span) -> Vec<LocalId> {
        types.iter().map(|&ty| self.new_local("", ty, span)).collect()
    }
}
