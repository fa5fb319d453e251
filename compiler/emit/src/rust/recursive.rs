//! A recursive function, as a shell that every call inlines and an inner function that recurs.
//!
//! The optimiser treats recursion poorly: it calls a function only to have it test its base case
//! and return, and passes the address of each borrowed pointer. The shell does both at the caller:
//!
//! ```text
//! pub fn size(tree: &Ptr<Tree>) -> i64 {
//!     if tree.is_nil() { return 0; }
//!     fn recur(tree: rt::Peek<Ptr<Tree>>) -> i64 { … size(…) + size(…) + 1 }
//!     recur(rt::lend(tree))
//! }
//! ```

use gopr_tree::{Builtin, ExprKind, FuncId, LocalId, Stmt, StmtKind, Type};
use proc_macro2::TokenStream;
use quote::quote;

use super::Writer;
use super::function::has_label;
use crate::visit::Tree;

/// In nodes of the tree: each call gets a copy of the base cases.
const LARGEST_SHELL: usize = 48;

impl Writer<'_> {
    /// The shell's statements, if it would gain anything. The parameters are bound.
    pub fn recursive_body(&mut self, id: FuncId) -> Option<TokenStream> {
        let body = &self.program.func(id).body;
        let is_plain = self.facts.effects.is_recursive(id)
            && !body.params.iter().any(|&param| self.facts.storage.is_boxed(param))
            && !body.results.iter().any(|&result| body.block.mentions(result))
            && !has_label(&body.block)
            && !self.reports_at_caller(id);
        if !is_plain {
            return None;
        }
        let (base_cases, rest) = body.block.split_at(count_base_cases(&body.block));
        let passed = Vec::from_iter(body.params.iter().copied().filter(|&it| rest.mentions(it)));
        if base_cases.is_empty() && !passed.iter().any(|&param| self.is_lent(param)) {
            return None;
        }

        let (base, recur) = (self.sequence(base_cases), self.fresh("recur"));
        let mut arguments = Vec::from_iter(passed.iter().map(|&param| {
            let name = &self.scope.binding(param).name;
            if self.is_lent(param) { quote!(rt::lend(#name)) } else { quote!(#name) }
        }));
        arguments.extend(self.scope.use_pin());

        self.scope = Default::default();
        self.fresh(&recur.to_string());
        let (mut params, mut loans) = (self.params(id, &passed), TokenStream::new());
        for (&param, declaration) in passed.iter().zip(&mut params) {
            if self.is_lent(param) {
                let ty = self.rust_type(self.program.local(param).ty);
                let name = &self.scope.binding(param).name;
                *declaration = quote!(#name: rt::Peek<#ty>);
                loans.extend(quote!(let #name = &*#name;));
            }
        }
        let (returns, rest) =
            (self.body_type(body), self.declared_body(id, &passed, base_cases.len()));
        Some(quote! {
            #base
            fn #recur(#(#params),*) #returns { #loans #rest }
            #recur(#(#arguments),*)
        })
    }

    /// Whether it is borrowed, and fits in two registers.
    fn is_lent(&self, param: LocalId) -> bool {
        let ty = self.types.underlying(self.program.local(param).ty);
        self.facts.borrowed.contains(&param)
            && matches!(ty, Type::Pointer(_) | Type::Interface(_) | Type::Map(..) | Type::Basic(_))
    }
}

/// The opening statements that may return, and neither call nor repeat.
fn count_base_cases(block: &[Stmt]) -> usize {
    let mut size = 0;
    let is_base_case = |stmt: &&Stmt| {
        size += stmt.size();
        matches!(stmt.kind, StmtKind::If { .. })
            && size <= LARGEST_SHELL
            && stmt.has_stmt(|kind| matches!(kind, StmtKind::Return(_)))
            && !stmt.has_stmt(|kind| matches!(kind, StmtKind::For(_) | StmtKind::Range(_)))
            && !stmt.has_expr(|kind| {
                matches!(kind, ExprKind::Call(..) | ExprKind::Builtin(Builtin::Recover, _))
            })
    };
    block.iter().take_while(is_base_case).count()
}
