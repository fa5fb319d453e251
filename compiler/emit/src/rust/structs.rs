//! The items that declare the program's types.

use gopr_tree::{Struct, Type, TypeId};
use proc_macro2::{Ident, TokenStream};
use quote::quote;
use rustc_hash::FxHashMap;

use super::names::Names;
use super::{Definition, Writer};

impl Writer<'_> {
    /// Declares each type that has been used, with the methods that belong in its `impl`.
    pub fn type_items(
        &mut self,
        mut methods: FxHashMap<TypeId, Vec<TokenStream>>,
    ) -> Vec<Definition> {
        let mut declarations = Vec::new();
        while let Some(&ty) = self.representations.used.get(declarations.len()) {
            declarations.push((ty, self.declaration(ty)));
        }
        declarations.sort_by_key(|(ty, _)| *ty);
        let define = |(ty, declaration): (TypeId, TokenStream)| {
            let name = self.type_name(ty);
            let (record, mut tokens) = match self.owns_struct(ty) {
                true => (Some(declaration), TokenStream::new()),
                false => (None, declaration),
            };
            if self.representations.compared.contains(&ty) {
                tokens.extend(self.equality(ty));
            }
            if let Some([first, rest @ ..]) = methods.remove(&ty).as_deref() {
                let blank = quote!(__blank_line!(););
                tokens.extend(quote!(#blank impl #name { #first #(#blank #rest)* }));
            }
            Definition { record, ..Definition::new(name, tokens) }
        };
        declarations.into_iter().map(define).collect()
    }

    /// Whether the type is the one that its Rust struct is declared for.
    pub fn owns_struct(&self, ty: TypeId) -> bool {
        self.has_struct(ty) && self.representations.shared(ty) == ty
    }

    fn declaration(&mut self, ty: TypeId) -> TokenStream {
        let name = self.type_name(ty);
        if self.owns_struct(ty) {
            let fields = self.field_names(ty).to_vec();
            let types = self.types.components(ty).into_iter().map(|field| self.rust_type(field));
            quote!(pub struct #name { #(pub #fields: Var<#types>,)* })
        } else if self.representations.wrapper(self.types, ty) == Some(ty) {
            let inner = self.unwrapped(ty);
            quote!(rt::recursive!(#name = #inner);)
        } else {
            let definition = self.definition(ty);
            quote!(pub type #name = #definition;)
        }
    }

    fn equality(&mut self, ty: TypeId) -> Option<TokenStream> {
        let name = self.type_name(ty);
        if self.is_wrapped(ty) {
            return Some(quote!(rt::comparable!(#name);));
        }
        let Type::Struct(record) = self.types.underlying(ty) else { return None };
        let fields = self.field_names(ty).to_vec().into_iter().zip(&record.fields);
        let fields = fields.filter(|(_, field)| field.name != "_").map(|(name, _)| name);
        Some(quote!(rt::comparable!(#name { #(#fields),* });))
    }

    pub fn field_names(&mut self, ty: TypeId) -> std::rc::Rc<[Ident]> {
        let ty = self.representations.shared(ty);
        let Type::Struct(Struct { fields, .. }) = self.types.underlying(ty) else {
            unreachable!("only a struct has fields")
        };
        let names = self.representations.fields.entry(ty).or_insert_with(|| {
            let mut names = Names::default();
            fields.iter().map(|field| names.claim(&field.name)).collect()
        });
        names.clone()
    }
}
