//! Statements that declare, assign or only evaluate.

use gopr_tree::{
    BinaryOp, Builtin, Callee, Expr, ExprKind, LocalId, Slicing, Stmt, StmtKind, Target, Type,
};
use proc_macro2::TokenStream;
use quote::quote;

use super::function::has_label;
use super::{Writer, results_tuple};
use crate::analysis::{Stores, holds_references, is_copy};
use crate::visit::{Tree, as_local, declared_by, same};

impl Writer<'_> {
    /// The statements, in a scope of their own but without braces.
    pub fn block(&mut self, block: &[Stmt]) -> TokenStream {
        self.scoped(|writer| writer.statements(block))
    }

    pub fn statements(&mut self, block: &[Stmt]) -> TokenStream {
        if has_label(block) { self.with_labels(block) } else { self.sequence(block) }
    }

    pub fn sequence(&mut self, block: &[Stmt]) -> TokenStream {
        let mut tokens = TokenStream::new();
        for stmt in block {
            tokens.extend(self.mark(stmt.span));
            tokens.extend(self.stmt(stmt));
        }
        tokens
    }

    fn stmt(&mut self, stmt: &Stmt) -> TokenStream {
        match &stmt.kind {
            StmtKind::Expr(expr) => self.evaluate(expr),
            StmtKind::Assign { targets, values } => self.assignment(targets, values),
            StmtKind::Update { target, op, value } => self.update(target, *op, value),
            StmtKind::Send { channel, value } => {
                let (channel, value) = (self.view(channel).tokens, self.owned(value));
                quote!(#channel.send(#value);)
            }
            // No local hides another, so Go's scopes need no braces.
            StmtKind::Block(block) => self.block(block),
            StmtKind::If { condition, then, otherwise } => {
                self.conditional(condition, then, otherwise)
            }
            StmtKind::For(header) => self.repeated(stmt, |writer| writer.for_loop(header)),
            StmtKind::Range(range) => self.repeated(stmt, |writer| writer.range_loop(range)),
            StmtKind::Switch(switch) => self.switch(switch),
            StmtKind::Select(select) => self.select(select),
            StmtKind::Guarded { label, defers, body } => self.guarded(*label, defers, body),
            StmtKind::Return(values) => {
                let value = (!values.is_empty()).then(|| self.several(values));
                match &self.jumps.return_label {
                    Some(label) => quote!(break #label #value;),
                    None => quote!(return #value;),
                }
            }
            StmtKind::Break(label) => self.jumps.leave(*label),
            StmtKind::Continue(label) => self.jumps.repeat(*label),
            StmtKind::Goto(label) => self.jumps.go_to(*label),
            StmtKind::Go(function) => {
                let function = self.owned(function);
                quote!(rt::go(#function);)
            }
            StmtKind::Label(_) | StmtKind::Defer(_) => unreachable!("it has been dealt with"),
        }
    }

    fn evaluate(&mut self, expr: &Expr) -> TokenStream {
        let value = match expr.kind {
            ExprKind::Call(Callee::Foreign(id), ref arguments)
                if let Some(call) = self.packages.call_unchecked(id, arguments, self) =>
            {
                call
            }
            ExprKind::Call(..) => self.whole(expr),
            _ => self.view(expr).tokens,
        };
        match expr.kind {
            ExprKind::Call(..)
            | ExprKind::Builtin(..)
            | ExprKind::Block(..)
            | ExprKind::Receive(_) => quote!(#value;),
            _ => quote!(_ = #value;),
        }
    }

    fn assignment(&mut self, targets: &[Target], values: &[Expr]) -> TokenStream {
        match (targets, values) {
            ([Target::Declare(local)], [value]) => self.declare(*local, value),
            ([Target::Place(place)], [value]) => self.store(place, value),
            ([Target::Declare(local), ok], [Expr { kind: ExprKind::Assert(value, ty), .. }])
                if self.facts.effects.views.is_view_local(*local) =>
            {
                let is_interface = self.types.is_interface(*ty);
                let method = if is_interface { quote!(peek_interface) } else { quote!(peek_as) };
                let (value, descriptor) = (self.view(value).tokens, self.descriptor(*ty));
                let (name, pattern) = (self.bind(*local, true), self.pattern(declared_by(ok)));
                let boxing = self.rebox(declared_by(ok));
                quote!(let (#name, #pattern) = #value.#method(#descriptor); let #name = &*#name; #boxing)
            }
            (_, [value]) if targets.iter().all(|target| matches!(target, Target::Discard)) => {
                self.evaluate(value)
            }
            ([Target::Place(a), Target::Place(b)], _) if self.is_cell(a) => {
                let (a, b) = (self.cell(a), self.cell(b));
                quote!(#a.swap(&#b);)
            }
            _ => {
                let value = match values {
                    [call] => self.whole(call),
                    _ => {
                        let value = |(target, value): (&Target, &Expr)| match target {
                            Target::Place(place)
                                if let Some(it) = self.for_cursor(place, value) =>
                            {
                                it
                            }
                            _ => self.typed(value),
                        };
                        results_tuple(&Vec::from_iter(targets.iter().zip(values).map(value)))
                    }
                };
                self.destructure(targets, value)
            }
        }
    }

    /// The targets are all new, or all plain locals.
    fn destructure(&mut self, targets: &[Target], value: TokenStream) -> TokenStream {
        if targets.iter().any(|target| matches!(target, Target::Place(_))) {
            let places = targets.iter().map(|target| match target {
                Target::Place(place) => self.view(place).tokens,
                _ => quote!(_),
            });
            return quote!((#(#places),*) = #value;);
        }
        let locals: Vec<_> = targets.iter().map(declared_by).collect();
        if !locals.iter().flatten().any(|&local| self.scope.is_bound(local)) {
            let patterns: Vec<_> = locals.iter().map(|&local| self.pattern(local)).collect();
            let boxing = self.rebox(locals.into_iter().flatten());
            return quote!(let (#(#patterns),*) = #value; #boxing);
        }
        let parts: Vec<_> = locals.iter().map(|_| self.fresh("part")).collect();
        let stores = locals
            .iter()
            .zip(&parts)
            .filter_map(|(local, part)| Some(self.initialise((*local)?, quote!(#part))));
        quote!(let (#(#parts),*) = #value; #(#stores)*)
    }

    fn declare(&mut self, local: LocalId, value: &Expr) -> TokenStream {
        let storage = &self.facts.storage;
        if self.scope.is_bound(local) {
            let value = self.owned(value);
            return self.initialise(local, value);
        }
        if self.facts.cursors.contains(&local) && self.scope.pin.is_some() {
            let (value, name) = (self.uncounted(value), self.bind_cursor(local));
            return quote!(let mut #name = #value;);
        }
        if let Some(declaration) = self.declare_on_stack(local, value) {
            return declaration;
        }
        if matches!(value.kind, ExprKind::Zero) {
            return self.declare_zero(local);
        }
        if self.facts.effects.views.is_view_local(local) {
            let (value, name) = (self.write_view(value), self.bind(local, true));
            return quote!(let #name = #value;);
        }
        if storage.is_constant(local)
            && let Some(peek) = self.lasting_peek(value)
        {
            let name = self.bind(local, true);
            return quote!(let #name = &*#peek;);
        }
        // A struct that nothing can change meanwhile need not be copied.
        if storage.is_constant(local)
            && !storage.is_captured(local)
            && !storage.is_read_in_panic(local)
            && holds_references(self.types, value.ty)
            && !self.scope.stores.overlaps(Stores::of(self.types, value.ty))
            && let Some(pointer) = self.lasting_address(value)
        {
            let name = self.bind_alias(local);
            return quote!(let #name = &*#pointer;);
        }
        let is_literal = matches!(value.kind, ExprKind::Constant(_));
        let ty = (is_literal && is_copy(self.types, value.ty)).then(|| self.rust_type(value.ty));
        let (mut value, mutable) = (self.whole(value), self.mutability(local));
        let (name, ty) = (self.bind(local, false), ty.into_iter());
        if storage.is_boxed(local) {
            value = quote!(Ptr::#(<#ty>::)*new(#value));
            return quote!(let #mutable #name = #value;);
        }
        quote!(let #mutable #name #(: #ty)* = #value;)
    }

    pub fn declare_zero(&mut self, local: LocalId) -> TokenStream {
        let ty = self.program.local(local).ty;
        let (rust, zero, mutable) =
            (self.rust_type(ty), self.zero(ty, false), self.mutability(local));
        let name = self.bind(local, false);
        match self.facts.storage.is_boxed(local) {
            true => quote!(let #mutable #name = Ptr::<#rust>::zeroed();),
            false => quote!(let #mutable #name: #rust = #zero;),
        }
    }

    /// Gives its first value to a local whose `let` has been hoisted above a label.
    fn initialise(&self, local: LocalId, value: TokenStream) -> TokenStream {
        let binding = self.scope.binding(local);
        let name = &binding.name;
        if binding.is_boxed { quote!(#name = Ptr::new(#value);) } else { quote!(#name = #value;) }
    }

    fn store(&mut self, place: &Expr, value: &Expr) -> TokenStream {
        if let ExprKind::Builtin(Builtin::Append, operands) = &value.kind
            && let [slice, element] = &operands[..]
            && same(place, slice)
            && !self.is_wrapped(place.ty)
        {
            let element = self.owned(element);
            return self.change(place, |slice| quote!(#slice.push(#element)));
        }
        if let ExprKind::Slice(slicing) = &value.kind
            && let Slicing { base, low, high, max: None } = &**slicing
            && same(place, base)
            && place.is_place(self.types)
            && !self.is_wrapped(place.ty)
        {
            match (self.types.underlying(place.ty), low, high) {
                (Type::Slice(_), ..) => {
                    let low = low.as_ref().map_or(quote!(0), |low| self.index(low));
                    let high = match high {
                        Some(high) => self.index(high),
                        None => self.measure(Builtin::Len, base),
                    };
                    return self.change(place, |slice| quote!(#slice.reslice(#low, #high)));
                }
                (Type::Basic(_), Some(low), None) => {
                    let low = self.index(low);
                    return self.change(place, |text| quote!(#text.skip(#low)));
                }
                _ => {}
            }
        }
        if let Some((map, key)) = self.map_entry(place) {
            let value = self.owned(value);
            return quote!(#map.set(#key, #value););
        }
        if let Some((slice, index)) = self.nested_element(place) {
            let value = self.owned(value);
            return quote!(#slice.set_at(#index, #value););
        }
        if self.is_cell(place) {
            let (cell, value) = (self.cell(place), self.owned(value));
            return quote!(#cell.set(#value););
        }
        let value = self.for_cursor(place, value).unwrap_or_else(|| self.whole(value));
        let local = self.view(place).tokens;
        quote!(#local = #value;)
    }

    fn map_entry(&mut self, place: &Expr) -> Option<(TokenStream, TokenStream)> {
        let ExprKind::Index(map, key) = &place.kind else { return None };
        matches!(self.types.underlying(map.ty), Type::Map(..))
            .then(|| (self.view(map).tokens, self.borrowed(key)))
    }

    /// Calls a method that a value and its cell both have.
    fn change(
        &mut self,
        place: &Expr,
        call: impl FnOnce(TokenStream) -> TokenStream,
    ) -> TokenStream {
        if let Some((map, key)) = self.map_entry(place) {
            let call = call(quote!(__entry));
            return quote!(#map.update(#key, |__entry| #call););
        }
        let call =
            call(if self.is_cell(place) { self.cell(place) } else { self.view(place).tokens });
        quote!(#call;)
    }

    fn update(&mut self, target: &Expr, op: BinaryOp, value: &Expr) -> TokenStream {
        if !is_copy(self.types, target.ty) {
            return self.append_text(target, value);
        }
        if let Some((map, key)) = self.map_entry(target) {
            let update = self.update_variable(quote!((*__entry)), target, op, value);
            return quote!(#map.update(#key, |__entry| #update););
        }
        if !self.is_cell(target) {
            let local = self.view(target).tokens;
            let update = self.update_variable(local, target, op, value);
            return quote!(#update;);
        }
        let cell = self.cell(target);
        let method = match op {
            BinaryOp::Add => quote!(add),
            BinaryOp::Sub => quote!(sub),
            BinaryOp::Mul => quote!(mul),
            BinaryOp::And => quote!(bitand),
            BinaryOp::Or => quote!(bitor),
            BinaryOp::Xor => quote!(bitxor),
            _ => {
                let changed = self.apply(op, quote!(__old), target.ty, value);
                return quote!(#cell.update(|__old| #changed););
            }
        };
        let value = self.owned(value);
        quote!(#cell.#method(#value);)
    }

    fn update_variable(
        &mut self,
        variable: TokenStream,
        target: &Expr,
        op: BinaryOp,
        value: &Expr,
    ) -> TokenStream {
        let is_complex = self.types.basic(target.ty).is_some_and(|basic| basic.is_complex());
        if !is_complex && let Some((symbol, value)) = self.native(op, target.ty, value) {
            let symbol: TokenStream = format!("{symbol}=").parse().expect("it is an operator");
            return quote!(#variable #symbol #value);
        }
        let changed = self.apply(op, variable.clone(), target.ty, value);
        quote!(#variable = #changed)
    }

    /// `text += value`
    fn append_text(&mut self, target: &Expr, value: &Expr) -> TokenStream {
        let is_borrowed =
            as_local(target).is_some_and(|local| !self.is_cell(target) && value.mentions(local));
        let bytes = match &value.kind {
            ExprKind::Constant(_) => self.terms(value).remove(0),
            _ if is_borrowed => {
                let copy = self.typed(value);
                quote!(&#copy)
            }
            _ => self.borrowed(value),
        };
        self.change(target, |text| quote!(#text.push(#bytes)))
    }
}
