//! Reaching a value without owning it: cells, views, references and addresses.

use gopr_tree::{Basic, Expr, ExprKind, Slicing, Spelling, Type};
use proc_macro2::TokenStream;
use quote::{format_ident, quote};

use super::Writer;
use super::scope::Binding;
use crate::analysis::{is_aggregate, is_copy};
use crate::visit::{Tree, as_local, root};

/// An expression on which a method that takes `&self` can be called.
pub struct View {
    pub tokens: TokenStream,
    pub kind: ViewKind,
}

#[derive(PartialEq)]
pub enum ViewKind {
    /// The value itself: a variable or a temporary.
    Direct,
    Reference,
    Peek,
}

impl View {
    /// The value as an operand of a comparison.
    pub fn value(&self) -> TokenStream {
        let tokens = &self.tokens;
        if self.kind != ViewKind::Direct { quote!((*#tokens)) } else { tokens.clone() }
    }
}

impl Writer<'_> {
    /// Whether the expression is a `Var`, or a way to one.
    pub fn is_cell(&self, expr: &Expr) -> bool {
        match &expr.kind {
            ExprKind::Local(local) => self.scope.binding(*local).is_boxed,
            ExprKind::Global(_) | ExprKind::Deref(_) | ExprKind::Field(..) => true,
            ExprKind::Index(base, _) => {
                matches!(self.types.underlying(base.ty), Type::Slice(_) | Type::Array(..))
            }
            _ => false,
        }
    }

    /// Something that derefs to the `Var`.
    pub fn cell(&mut self, expr: &Expr) -> TokenStream {
        match &expr.kind {
            ExprKind::Local(local) => {
                let name = &self.scope.binding(*local).name;
                quote!(#name)
            }
            ExprKind::Global(global) => {
                let name = &self.globals[global.index()];
                quote!(#name)
            }
            ExprKind::Deref(pointer) => match &pointer.kind {
                ExprKind::AddressOf(place) if self.is_cell(place) && place.is_place(self.types) => {
                    self.cell(place)
                }
                _ => self.view(pointer).tokens,
            },
            ExprKind::Field(base, position) => {
                let (name, base) =
                    (self.field_names(base.ty)[*position].clone(), self.container(base));
                quote!(#base.#name)
            }
            ExprKind::Index(base, index) => {
                let (base, index) = (self.container(base), self.index(index));
                quote!(#base.at(#index))
            }
            _ => unreachable!("only a cell is asked for"),
        }
    }

    /// What holds a field or an element. A struct or an array is reached in place.
    fn container(&mut self, base: &Expr) -> TokenStream {
        match is_aggregate(self.types, base.ty) && self.is_cell(base) {
            true => self.cell(base),
            false => self.view(base).tokens,
        }
    }

    /// For an element of a slice that is itself in a cell: that cell and the index. The runtime
    /// can then reach the element without counting the slice.
    pub fn nested_element(&mut self, expr: &Expr) -> Option<(TokenStream, TokenStream)> {
        let ExprKind::Index(base, index) = &expr.kind else { return None };
        let is_nested = self.is_slice_cell(base) && self.scope.pin.is_none();
        is_nested.then(|| (self.cell(base), self.index(index)))
    }

    pub fn is_slice_cell(&self, expr: &Expr) -> bool {
        matches!(self.types.underlying(expr.ty), Type::Slice(_))
            && self.is_cell(expr)
            && !self.is_wrapped(expr.ty)
    }

    /// Whether `expr` is a reference in a cell, which reading would count since no pin is held.
    pub fn is_counted_read(&self, expr: &Expr) -> bool {
        self.is_cell(expr) && self.scope.pin.is_none() && !self.is_wrapped(expr.ty)
    }

    /// A receiver for a method that a string and its cell both have.
    pub fn write_string_receiver(&mut self, text: &Expr) -> TokenStream {
        if self.is_counted_read(text) { self.cell(text) } else { self.view(text).tokens }
    }

    pub fn view(&mut self, expr: &Expr) -> View {
        let is_view = self.facts.effects.views.is_view(expr) && !is_copy(self.types, expr.ty);
        if is_view && self.is_cell(expr) {
            let cell = self.cell(expr);
            return View { tokens: quote!(#cell.view()), kind: ViewKind::Reference };
        }
        if let Some(peek) = self.peek(expr) {
            return View { tokens: peek, kind: ViewKind::Peek };
        }
        match &expr.kind {
            ExprKind::Local(local) if !self.is_cell(expr) => {
                let Binding { name, is_indirect, is_cursor, .. } = self.scope.binding(*local);
                let kind = match (is_cursor, is_indirect) {
                    (true, _) => ViewKind::Peek,
                    (_, true) => ViewKind::Reference,
                    _ => ViewKind::Direct,
                };
                View { tokens: quote!(#name), kind }
            }
            ExprKind::Convert(from) if self.is_free_conversion(from.ty, expr.ty) => self.view(from),
            ExprKind::Slice(slicing) if let Some(tokens) = self.peek_slice(slicing, is_view) => {
                View { tokens, kind: ViewKind::Peek }
            }
            &ExprKind::Assert(ref value, ty)
                if is_view && ty == expr.ty && !self.types.is_interface(ty) =>
            {
                let from = self.types.spell(value.ty, Spelling::Runtime);
                let (value, descriptor) = (self.view(value).tokens, self.descriptor(ty));
                View {
                    tokens: quote!(#value.view_as(#descriptor, #from)),
                    kind: ViewKind::Reference,
                }
            }
            ExprKind::AddressOf(place) if !self.is_wrapped(expr.ty) => match place.kind {
                ExprKind::Local(local) => {
                    let is_indirect = self.scope.binding(local).is_indirect;
                    View {
                        tokens: self.cell(place),
                        kind: if is_indirect { ViewKind::Reference } else { ViewKind::Direct },
                    }
                }
                _ if self.is_part(place) => {
                    View { tokens: self.part(place, false), kind: ViewKind::Peek }
                }
                _ => View { tokens: self.typed(expr), kind: ViewKind::Direct },
            },
            _ => View { tokens: self.typed(expr), kind: ViewKind::Direct },
        }
    }

    /// A part of a slice or a string, which needs no count of its own while it is only borrowed.
    fn peek_slice(&mut self, slicing: &Slicing, is_view: bool) -> Option<TokenStream> {
        let Slicing { base, low, high, max } = slicing;
        let is_uncounted = match self.is_cell(base) {
            true => is_view && self.facts.effects.views.is_view(base),
            false => as_local(base).is_some(),
        };
        let is_eligible = match self.types.underlying(base.ty) {
            Type::Slice(_) => true,
            // A short-running program keeps the form that is easier to read.
            Type::Basic(_) => !self.facts.is_brief,
            _ => false,
        };
        let is_possible = is_uncounted && is_eligible && !self.is_wrapped(base.ty) && max.is_none();
        let whole = is_possible.then(|| self.view(base).tokens)?;
        let low = low.as_ref().map_or(quote!(0), |low| self.index(low));
        Some(match high.as_ref().map(|high| self.index(high)) {
            Some(high) => quote!(#whole.peek_slice(#low, #high)),
            None => quote!(#whole.peek_from(#low)),
        })
    }

    /// The `&T` that a local is bound to if it is a view of `value`.
    pub fn write_view(&mut self, value: &Expr) -> TokenStream {
        let reference = self.borrowed(value);
        match &value.kind {
            ExprKind::AddressOf(_) => reference,
            _ if is_aggregate(self.types, value.ty) => reference,
            ExprKind::Local(_) if !self.is_cell(value) => reference,
            // A copy can stay in registers.
            _ => quote!(&*rt::lend(#reference)),
        }
    }

    /// Reads a reference without counting it, where a pin allows.
    fn peek(&mut self, expr: &Expr) -> Option<TokenStream> {
        let is_reference = !is_copy(self.types, expr.ty) && !is_aggregate(self.types, expr.ty);
        if !is_reference || !self.is_cell(expr) {
            return None;
        }
        let (pin, cell) = (self.scope.use_pin()?, self.cell(expr));
        Some(quote!(#cell.peek(#pin)))
    }

    /// A `Peek` that lasts as long as the pin, for a local that never changes.
    pub fn lasting_peek(&mut self, expr: &Expr) -> Option<TokenStream> {
        match &expr.kind {
            ExprKind::AddressOf(place) if !self.is_wrapped(expr.ty) => self.lasting_address(place),
            _ => self.peek(expr),
        }
    }

    /// Any pointer as such a `Peek`. A pin is held.
    pub fn uncounted(&mut self, pointer: &Expr) -> TokenStream {
        self.lasting_peek(pointer).unwrap_or_else(|| {
            let (pointer, pin) = (self.typed(pointer), self.scope.use_pin());
            quote!(rt::hold(#pointer, #pin))
        })
    }

    /// The value to assign, if the place is a cursor.
    pub fn for_cursor(&mut self, place: &Expr, value: &Expr) -> Option<TokenStream> {
        self.scope.binding(as_local(place)?).is_cursor.then(|| self.uncounted(value))
    }

    pub fn lasting_address(&mut self, place: &Expr) -> Option<TokenStream> {
        let is_local =
            root(place, self.types).is_some_and(|local| !self.scope.binding(local).is_boxed);
        let pin =
            if self.is_part(place) && !is_local { self.scope.use_pin()? } else { return None };
        let pointer = self.part(place, false);
        Some(quote!(#pointer.under(#pin)))
    }

    /// A `&T`.
    pub fn borrowed(&mut self, expr: &Expr) -> TokenStream {
        let View { tokens, kind } = self.view(expr);
        match kind {
            ViewKind::Direct => quote!(&#tokens),
            ViewKind::Reference => tokens,
            ViewKind::Peek => quote!(&*#tokens),
        }
    }

    /// An integer of any type as the `i64` that the runtime takes.
    pub fn index(&mut self, index: &Expr) -> TokenStream {
        let basic = self.types.basic(index.ty);
        if matches!(basic, Some(Basic::Int | Basic::Int64)) {
            return self.owned(index);
        }
        let is_narrow = basic.and_then(Basic::integer_bits).is_some_and(|bits| bits < 64);
        let index = self.typed(index);
        if is_narrow { quote!((#index as i64)) } else { quote!(rt::to_index(#index)) }
    }

    /// `&place`, or the address of a new variable.
    pub fn address(&mut self, place: &Expr) -> TokenStream {
        if !place.is_place(self.types) {
            let ty = self.rust_type(place.ty);
            return match place.kind {
                ExprKind::Zero => quote!(Ptr::<#ty>::zeroed()),
                _ => {
                    let value = self.typed(place);
                    quote!(Ptr::new(#value))
                }
            };
        }
        match &place.kind {
            ExprKind::Local(_) | ExprKind::Deref(_) => {
                let pointer = self.pointer_to(place);
                let checked = matches!(place.kind, ExprKind::Deref(_)).then(|| quote!(.non_nil()));
                quote!(#pointer #checked.clone())
            }
            ExprKind::Global(_) => {
                let global = self.cell(place);
                quote!(#global.pointer())
            }
            _ => self.part(place, true),
        }
    }

    fn is_part(&self, place: &Expr) -> bool {
        matches!(place.kind, ExprKind::Field(..) | ExprKind::Index(..))
            && place.is_place(self.types)
    }

    /// The address of a field or an element: a `Ptr` if it is counted, and otherwise a `Peek`.
    fn part(&mut self, place: &Expr, is_counted: bool) -> TokenStream {
        let method = |name| format_ident!("{}{name}", if is_counted { "" } else { "peek_" });
        if let ExprKind::Index(base, index) = &place.kind {
            let (base, index, method) = (self.holder(base), self.index(index), method("pointer"));
            return quote!(#base.#method(#index));
        }
        let (mut base, mut path) = (place, TokenStream::new());
        while let ExprKind::Field(outer, position) = &base.kind {
            let name = self.field_names(outer.ty)[*position].clone();
            (base, path) = (outer, quote!(.#name #path));
        }
        let (pointer, method) = (self.pointer_to(base), method("part"));
        quote!(#pointer.#method(|__whole| &__whole #path))
    }

    /// A slice, or a pointer to an array.
    fn holder(&mut self, base: &Expr) -> TokenStream {
        if is_aggregate(self.types, base.ty) {
            self.pointer_to(base)
        } else {
            self.view(base).tokens
        }
    }

    /// A view of a pointer to the place.
    pub fn pointer_to(&mut self, place: &Expr) -> TokenStream {
        match &place.kind {
            ExprKind::Local(_) => self.cell(place),
            ExprKind::Deref(pointer) => self.view(pointer).tokens,
            ExprKind::Global(_) => self.address(place),
            _ => self.part(place, false),
        }
    }

    /// Writes code that frees nothing for as long as it runs, if that lets it count less.
    pub fn pinned<T: Tree + ?Sized>(
        &mut self,
        tree: &T,
        write: impl FnOnce(&mut Self) -> TokenStream,
    ) -> TokenStream {
        if !self.can_pin(tree) {
            return write(self);
        }
        self.scope.pin = Some(false);
        self.scope.stores =
            self.facts.effects.of_tree(tree, self.program, &self.facts.storage).stores;
        let tokens = write(self);
        match self.scope.pin.take() {
            Some(true) => quote!(let pin = &rt::pin(); #tokens),
            _ => tokens,
        }
    }

    pub fn can_pin<T: Tree + ?Sized>(&self, tree: &T) -> bool {
        self.scope.pin.is_none()
            && self.facts.effects.of_tree(tree, self.program, &self.facts.storage).takes_pin()
    }
}
