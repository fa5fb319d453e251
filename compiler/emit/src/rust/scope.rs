//! The locals that are in scope, and how each one is held.

use gopr_tree::LocalId;
use proc_macro2::{Ident, TokenStream};
use quote::quote;
use rustc_hash::FxHashMap;

use super::Writer;
use super::names::Names;
use crate::analysis::Stores;

#[derive(Clone)]
pub struct Binding {
    pub name: Ident,
    /// The Rust variable is a `Ptr<T>`, or refers to one.
    pub is_boxed: bool,
    /// The Rust variable is a reference or a `Peek`.
    pub is_indirect: bool,
    /// It is a `Peek` that is assigned others.
    pub is_cursor: bool,
    /// A `move` closure owns it, so it cannot be moved out.
    pub is_captured: bool,
}

#[derive(Default)]
pub struct Scope {
    bindings: FxHashMap<LocalId, Binding>,
    /// No local hides another, since lowering may have moved a mention of the outer one inwards.
    names: Names,
    claimed: Vec<Ident>,
    /// `Some` where a pin is held: whether anything has used it.
    pub pin: Option<bool>,
    /// What may be assigned while that pin is held.
    pub stores: Stores,
}

impl Scope {
    pub fn binding(&self, local: LocalId) -> &Binding {
        &self.bindings[&local]
    }

    pub fn names(&self) -> &Names {
        &self.names
    }

    pub fn is_bound(&self, local: LocalId) -> bool {
        self.bindings.contains_key(&local)
    }

    /// Binds `local` to a Rust variable that has been declared outside this scope's code.
    pub fn adopt(&mut self, local: LocalId, name: Ident, is_boxed: bool, is_captured: bool) {
        self.names.claim(&name.to_string());
        let binding = Binding { name, is_boxed, is_indirect: false, is_cursor: false, is_captured };
        self.bindings.insert(local, binding);
    }

    /// The pin, if one is held here.
    pub fn use_pin(&mut self) -> Option<TokenStream> {
        self.pin.as_mut().map(|is_used| {
            *is_used = true;
            quote!(pin)
        })
    }
}

impl Writer<'_> {
    /// Gives back the names that are claimed within.
    pub fn scoped<T>(&mut self, write: impl FnOnce(&mut Self) -> T) -> T {
        let outer = self.scope.claimed.len();
        let written = write(self);
        for name in self.scope.claimed.split_off(outer) {
            self.scope.names.release(&name);
        }
        written
    }

    /// A name for a variable that only the Rust has.
    pub fn fresh(&mut self, wanted: &str) -> Ident {
        let name = self.scope.names.claim_beside(wanted, &self.names);
        self.scope.claimed.push(name.clone());
        name
    }

    pub fn bind(&mut self, local: LocalId, is_indirect: bool) -> Ident {
        self.bind_as(local, self.facts.storage.is_boxed(local), is_indirect).name.clone()
    }

    /// Binds a local that stands for the variable which a Rust `&Ptr<T>` points to.
    pub fn bind_alias(&mut self, local: LocalId) -> Ident {
        self.bind_as(local, true, true).name.clone()
    }

    pub fn bind_cursor(&mut self, local: LocalId) -> Ident {
        let binding = self.bind_as(local, false, true);
        binding.is_cursor = true;
        binding.name.clone()
    }

    fn bind_as(&mut self, local: LocalId, is_boxed: bool, is_indirect: bool) -> &mut Binding {
        let name = self.fresh(&self.program.local(local).name);
        let binding = Binding { name, is_boxed, is_indirect, is_cursor: false, is_captured: false };
        self.scope.bindings.entry(local).insert_entry(binding).into_mut()
    }

    /// Makes cursors of those parameters that can be, in a function that is given a pin.
    pub fn hold_cursors(&mut self, params: &[LocalId]) -> TokenStream {
        let mut tokens = TokenStream::new();
        for param in params.iter().filter(|param| self.facts.cursors.contains(param)) {
            let Some(pin) = self.scope.use_pin() else { break };
            let binding = self.scope.bindings.get_mut(param).expect("parameters are bound");
            (binding.is_indirect, binding.is_cursor) = (true, true);
            let name = &binding.name;
            tokens.extend(quote!(let mut #name = rt::hold(#name, #pin);));
        }
        tokens
    }

    /// The pattern that receives a local's first value; `rebox` must follow it.
    pub fn pattern(&mut self, local: Option<LocalId>) -> TokenStream {
        let Some(local) = local else { return quote!(_) };
        let (name, storage) = (self.bind(local, false), &self.facts.storage);
        if storage.is_assigned(local) && !storage.is_boxed(local) {
            quote!(mut #name)
        } else {
            quote!(#name)
        }
    }

    /// Moves the boxed ones among `locals` into their cells.
    pub fn rebox(&self, locals: impl IntoIterator<Item = LocalId>) -> TokenStream {
        let boxed = locals.into_iter().filter(|&local| self.facts.storage.is_boxed(local));
        boxed
            .map(|local| {
                let (name, mutable) = (&self.scope.binding(local).name, self.mutability(local));
                match self.facts.escapes.is_stack_variable(local) {
                    true => quote!(let #name = Var::new(#name); let #mutable #name = #name.stack_pointer();),
                    false => quote!(let #mutable #name = Ptr::new(#name);),
                }
            })
            .collect()
    }

    pub fn mutability(&self, local: LocalId) -> Option<TokenStream> {
        let storage = &self.facts.storage;
        let is_mutable = if storage.is_boxed(local) {
            storage.is_of_loop(local)
        } else {
            storage.is_assigned(local)
        };
        is_mutable.then(|| quote!(mut))
    }
}
