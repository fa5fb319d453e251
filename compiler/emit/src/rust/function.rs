//! Declared functions, and the parts that closures share with them.

use gopr_tree::{Body, Builtin, Callee, ExprKind, FuncId, LocalId, Stmt, StmtKind, Type, TypeId};
use proc_macro2::{Ident, TokenStream};
use quote::quote;
use rustc_hash::FxHashMap;
use syn::Lifetime;

use super::control::diverges;
use super::names::Names;
use super::{Definition, FunctionHeader, Inlining, Writer};
use crate::analysis::recovers;
use crate::visit::Tree;

pub struct FuncName {
    /// The struct in whose `impl` it stands.
    pub owner: Option<TypeId>,
    pub name: Ident,
    is_needed: bool,
}

/// Functions of no more nodes than this are offered for inlining across the emitted modules.
const SMALL: usize = 60;

/// So are those up to this size that take or give a closure.
const MEDIUM: usize = 200;

impl Writer<'_> {
    pub fn name_funcs(&mut self, has_impls: bool) {
        let mut members = FxHashMap::<TypeId, Names>::default();
        for (func, id) in self.program.funcs.iter().zip((0..).map(FuncId)) {
            let owner = func.owner.filter(|&owner| has_impls && self.owns_struct(owner));
            let name = match (owner, func.owner) {
                (Some(owner), _) => members.entry(owner).or_default().claim(&func.name),
                (None, Some(ty)) => {
                    self.names.claim(&format!("{}_{}", self.word_for(ty), func.name))
                }
                (None, None) if func.name == "main" => self.names.claim("main_"),
                (None, None) => self.names.claim(&func.name),
            };
            let is_needed =
                !func.is_wrapper && !self.program.library_files.contains(&func.span.file);
            self.funcs.push(FuncName { owner, name, is_needed });
            self.unwritten.extend(is_needed.then_some(id));
        }
    }

    pub fn func_path(&mut self, func: FuncId) -> TokenStream {
        if !std::mem::replace(&mut self.funcs[func.index()].is_needed, true) {
            self.unwritten.push_back(func);
        }
        let owner = self.funcs[func.index()].owner.map(|owner| self.type_name(owner)).into_iter();
        let name = &self.funcs[func.index()].name;
        quote!(#(#owner::)* #name)
    }

    pub fn function(&mut self, id: FuncId) -> Definition {
        self.scope = Default::default();
        // Makes sure that the owner is declared.
        self.func_path(id);
        let func = self.program.func(id);
        let (params, returns) = (self.params(id, &func.body.params), self.body_type(&func.body));
        let is_part = self.program.parts.contains(&id);
        let (inlining, body) = match (!is_part).then(|| self.recursive_body(id)).flatten() {
            Some(body) => (Inlining::Always, body),
            None => (self.inlining(id), self.declared_body(id, &func.body.params, 0)),
        };
        self.scope = Default::default();
        let mut param_types =
            Vec::from_iter(func.body.params.iter().map(|&it| self.param_type(it)));
        param_types.extend(self.facts.effects.of_func(id).takes_pin().then(|| quote!(rt::Pin)));
        let name = &self.funcs[id.index()].name;
        let tokens = quote!(#inlining pub fn #name(#(#params),*) #returns { #body });
        if self.reports_at_caller(id) {
            // Without a header it gets no hook, whose pointer would lose the caller's line.
            return Definition::new(name, quote!(#[track_caller] #tokens));
        }
        // In a smaller program, a method is no item of its own.
        let is_cold = self.is_split && self.facts.cold.contains(&id);
        let function =
            Some(FunctionHeader { inlining, param_types, return_type: returns, is_cold });
        Definition { function, ..Definition::new(name, tokens) }
    }

    /// Whether the packages that the function calls are to see its caller's line. That holds for a
    /// test helper, which calls `t.Helper()`, for a wrapper of a package's method, and for the nil test
    /// of a devirtualised call.
    pub fn reports_at_caller(&self, id: FuncId) -> bool {
        const HELPER_METHOD: &str = "Helper";
        let func = self.program.func(id);
        func.body.block.has_expr(|kind| match kind {
            ExprKind::Call(Callee::Interface(name), _) => name == HELPER_METHOD,
            ExprKind::Call(Callee::Foreign(callee), _) => {
                func.is_wrapper || self.packages.function(*callee).name == HELPER_METHOD
            }
            ExprKind::Builtin(Builtin::RequireFunction, _) => true,
            _ => false,
        })
    }

    /// Binds these parameters of the function, and its pin if it takes one.
    pub fn params(&mut self, id: FuncId, params: &[LocalId]) -> Vec<TokenStream> {
        let mut params: Vec<_> = params.iter().map(|&param| self.param(param)).collect();
        let effect = self.facts.effects.of_func(id);
        if effect.takes_pin() {
            params.push(quote!(pin: rt::Pin));
            (self.scope.pin, self.scope.stores) = (Some(true), effect.stores);
        }
        params
    }

    /// Without its first `skipped` statements. These parameters are bound.
    pub fn declared_body(&mut self, id: FuncId, params: &[LocalId], skipped: usize) -> TokenStream {
        let frame =
            self.facts.effects.is_tail_recursive(id).then(|| quote!(let __frame = rt::Frame;));
        let cursors = self.hold_cursors(params);
        let body = self.body_from(&self.program.func(id).body, skipped, None);
        let finishing = self.ends_program(id).then(|| quote!(rt::finishing();));
        quote!(#frame #cursors #body #finishing)
    }

    /// Whether the program ends with this function, whose variables then need not be freed.
    fn ends_program(&self, id: FuncId) -> bool {
        let effects = &self.facts.effects;
        let is_called = || {
            let mut is_called = false;
            self.program.each_expr(|expr| {
                is_called |=
                    matches!(expr.kind, ExprKind::Call(Callee::Func(func), _) if func == id)
            });
            is_called
        };
        self.program.entry.last() == Some(&id)
            && self.program.func(id).body.results.is_empty()
            && !self.facts.is_brief
            && !effects.has_rust_values
            && !is_called()
    }

    /// Across modules rustc inlines little unasked, and in a large program nothing.
    fn inlining(&self, id: FuncId) -> Inlining {
        if self.program.parts.contains(&id) {
            return Inlining::Never;
        }
        if !self.facts.repeated.contains(&id) {
            return if self.is_split { Inlining::Never } else { Inlining::Default };
        }
        let Body { block, params, results, .. } = &self.program.func(id).body;
        let is_small =
            || block.size() <= SMALL && !block.has_stmt(|kind| matches!(kind, StmtKind::For(_)));
        // Beside its caller, it can call the closure directly.
        let passes_closure = params.iter().chain(results).any(|&local| {
            matches!(self.types.underlying(self.program.local(local).ty), Type::Func(_))
        });
        let is_offered = passes_closure && block.size() <= MEDIUM || self.is_split && is_small();
        if is_offered { Inlining::Hint } else { Inlining::Default }
    }

    fn param(&mut self, param: LocalId) -> TokenStream {
        let ty = self.param_type(param);
        if self.facts.borrowed.contains(&param) {
            let name = self.bind(param, true);
            return quote!(#name: #ty);
        }
        let pattern = self.pattern(Some(param));
        quote!(#pattern: #ty)
    }

    fn param_type(&mut self, param: LocalId) -> TokenStream {
        let ty = self.rust_type(self.program.local(param).ty);
        if self.facts.borrowed.contains(&param) { quote!(&#ty) } else { ty }
    }

    pub fn local_types(&self, locals: &[LocalId]) -> Vec<TypeId> {
        locals.iter().map(|&local| self.program.local(local).ty).collect()
    }

    pub fn body_type(&mut self, body: &Body) -> Option<TokenStream> {
        self.return_type(&self.local_types(&body.results))
    }

    /// The statements of a function whose parameters have been bound, without the first `skipped`.
    /// With `return_label`, a `return` leaves the block of that name.
    pub fn body_from(
        &mut self,
        body: &Body,
        skipped: usize,
        return_label: Option<Lifetime>,
    ) -> TokenStream {
        let block = &body.block[skipped..];
        let mut tokens = self.rebox(body.params.iter().copied());
        if recovers(body) {
            tokens.extend(quote!(let recovery = rt::Recovery::claim();));
        }
        for &result in body.results.iter().filter(|&&result| body.block.mentions(result)) {
            tokens.extend(self.declare_zero(result));
        }
        let outer = self.jumps.enter_function(return_label);
        tokens.extend(match block.split_last() {
            Some((last @ Stmt { kind: StmtKind::Return(values), .. }, rest))
                if !has_label(rest) =>
            {
                let (rest, mark) = (self.statements(rest), self.mark(last.span));
                let value = (!values.is_empty())
                    .then(|| self.several(values))
                    .map(|value| quote!(#mark #value));
                quote!(#rest #value)
            }
            _ => {
                let statements = self.statements(block);
                let is_complete = body.results.is_empty() || diverges(block, &self.jumps);
                let end = (!is_complete).then(|| quote!(unreachable!()));
                quote!(#statements #end)
            }
        });
        self.jumps.leave_function(outer);
        tokens
    }
}

pub fn has_label(block: &[Stmt]) -> bool {
    block.iter().any(|stmt| matches!(stmt.kind, StmtKind::Label(_)))
}
