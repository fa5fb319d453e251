//! The Rust type that holds each Go type.
//!
//! A named type is an alias of its underlying one, unless that is a struct. So a conversion
//! between types with one underlying type is no code at all, and to keep it so, two structs that
//! the program converts between share one Rust struct.

use std::collections::{BTreeMap, BTreeSet};

use gopr_tree::{Basic, ExprKind, Program, Struct, Type, TypeId, Types};
use proc_macro2::{Ident, Literal, TokenStream};
use quote::quote;
use rustc_hash::{FxHashMap, FxHashSet};

use super::{Writer, results_tuple};
use crate::visit::Tree;

/// Fewer structs with one layout do not share a Rust struct, because an edit of the first would
/// recompile the users of them all.
const MIN_SHARING_COUNT: usize = 4;

#[derive(Default)]
pub struct Representations {
    /// From a struct type towards the one whose Rust struct it shares.
    merged: FxHashMap<TypeId, TypeId>,
    /// From an underlying type that contains itself to the named type whose wrapper ends the cycle.
    recursive: FxHashMap<TypeId, TypeId>,
    pub names: FxHashMap<TypeId, Ident>,
    pub fields: FxHashMap<TypeId, std::rc::Rc<[Ident]>>,
    /// The types that need an item, in the order in which they were first used.
    pub used: Vec<TypeId>,
    is_used: FxHashSet<TypeId>,
    /// The structs that need `==`.
    pub compared: BTreeSet<TypeId>,
}

impl Representations {
    pub fn of(program: &Program) -> Representations {
        let (types, mut this) = (&program.types, Representations::default());
        program.each_expr(|expr| {
            if let ExprKind::Convert(from) = &expr.kind {
                this.merge(types, from.ty, expr.ty);
            }
        });
        for ty in types.ids().filter(|&ty| types.named(ty).is_some() && !types.is_generic(ty)) {
            let underlying = types.underlying_id(ty);
            if this.contains(types, ty, underlying, &mut FxHashSet::default()) {
                this.recursive.insert(underlying, ty);
            }
        }
        this
    }

    /// Makes structs with the same field types share one Rust struct, whose fields have the names of
    /// the first. rustc checks each struct and instantiates the runtime's generic code for it.
    pub fn share_equal_layouts(&mut self, types: &Types) {
        let mut groups = BTreeMap::<Vec<(TypeId, bool)>, Vec<TypeId>>::new();
        for ty in types.ids().filter(|&ty| !types.is_generic(ty)) {
            if types.named(ty).is_some_and(|named| named.span.is_some())
                && let Type::Struct(Struct { fields, foreign: None }) = types.underlying(ty)
            {
                // `==` ignores a blank field.
                let layout = fields.iter().map(|field| (field.ty, field.name == "_"));
                groups.entry(layout.collect()).or_default().push(ty);
            }
        }
        for group in groups.values().filter(|group| group.len() >= MIN_SHARING_COUNT) {
            group[1..].iter().for_each(|&ty| self.merge(types, group[0], ty));
        }
    }

    fn merge(&mut self, types: &Types, a: TypeId, b: TypeId) {
        let (a, b) = (self.shared(a), self.shared(b));
        let (shape_a, shape_b) = (types.underlying(a), types.underlying(b));
        if a == b
            || types.is_interface(a)
            || std::mem::discriminant(shape_a) != std::mem::discriminant(shape_b)
        {
            return;
        }
        if matches!(shape_a, Type::Struct(_)) {
            // The struct takes the name of the earliest named type, unless it is `()`.
            let rank = |ty| (!is_unit(types, ty), types.named(ty).is_none(), ty);
            let (kept, merged) = if rank(a) < rank(b) { (a, b) } else { (b, a) };
            self.merged.insert(merged, kept);
        }
        if types.underlying_id(a) != types.underlying_id(b) {
            for (a, b) in types.components(a).into_iter().zip(types.components(b)) {
                self.merge(types, a, b);
            }
        }
    }

    /// The type whose Rust struct this one uses; itself, if it is not a struct.
    pub fn shared(&self, ty: TypeId) -> TypeId {
        self.merged.get(&ty).map_or(ty, |&next| self.shared(next))
    }

    /// Whether expanding `ty`'s aliases would reach `sought`.
    fn contains(
        &self,
        types: &Types,
        ty: TypeId,
        sought: TypeId,
        seen: &mut FxHashSet<TypeId>,
    ) -> bool {
        let underlying = types.underlying_id(ty);
        let is_nominal = matches!(types.get(underlying), Type::Struct(_) | Type::Interface(_))
            || self.recursive.contains_key(&underlying);
        !is_nominal
            && seen.insert(underlying)
            && types.components(ty).into_iter().any(|part| {
                types.underlying_id(part) == sought || self.contains(types, part, sought, seen)
            })
    }

    /// The named type that declares the wrapper, if this type has one.
    pub fn wrapper(&self, types: &Types, ty: TypeId) -> Option<TypeId> {
        self.recursive.get(&types.underlying_id(ty)).copied()
    }
}

impl Writer<'_> {
    /// The program's own types take their names before anything else can.
    pub fn name_types(&mut self) {
        for ty in self.types.ids().filter(|&ty| !self.types.is_generic(ty)) {
            if let Some(named) = self.types.named(ty).filter(|named| named.span.is_some()) {
                let name = match named.arguments.is_empty() {
                    true => self.names.claim(&named.name),
                    false => self.names.claim(&self.word_for(ty)),
                };
                self.representations.names.insert(ty, name);
            }
        }
    }

    pub fn rust_type(&mut self, ty: TypeId) -> TokenStream {
        if is_unit(self.types, ty) {
            return quote!(());
        }
        let is_declared = self.types.named(ty).is_some_and(|named| named.span.is_some());
        if is_declared || self.has_struct(ty) {
            let name = self.type_name(ty);
            return quote!(#name);
        }
        if ty == TypeId::ERROR {
            return quote!(Error);
        }
        self.definition(ty)
    }

    /// Whether it is a struct that the program itself lays out.
    pub fn has_struct(&self, ty: TypeId) -> bool {
        matches!(self.types.underlying(ty), Type::Struct(Struct { foreign: None, .. }))
    }

    pub fn type_name(&mut self, ty: TypeId) -> Ident {
        if self.representations.is_used.insert(ty) {
            self.representations.used.push(ty);
        }
        let name = self.representations.names.entry(ty);
        name.or_insert_with(|| self.names.claim_beside("Struct", self.scope.names())).clone()
    }

    /// What an alias of the type stands for.
    pub fn definition(&mut self, ty: TypeId) -> TokenStream {
        match self.representations.wrapper(self.types, ty) {
            Some(wrapper) => self.rust_type(wrapper),
            None => self.unwrapped(ty),
        }
    }

    /// The type's own structure, even where a wrapper holds it.
    pub fn unwrapped(&mut self, ty: TypeId) -> TokenStream {
        match self.types.underlying(ty) {
            Type::Basic(basic) => basic_type(*basic),
            Type::Interface(_) => quote!(Any),
            Type::Opaque(id) | Type::Struct(Struct { foreign: Some(id), .. }) => {
                self.packages.rust_type(*id, self)
            }
            Type::Struct(_) => self.rust_type(self.representations.shared(ty)),
            Type::Results(results) => self.results_type(results),
            _ => {
                let (name, arguments) = self.generic(ty);
                quote!(#name<#arguments>)
            }
        }
    }

    /// The path on which to call one of the type's constructors: `Slice::<i64>`.
    pub fn constructor(&mut self, ty: TypeId) -> TokenStream {
        let (name, arguments) = self.generic(ty);
        quote!(#name::<#arguments>)
    }

    fn generic(&mut self, ty: TypeId) -> (TokenStream, TokenStream) {
        match self.types.underlying(ty) {
            Type::Pointer(target) => (quote!(Ptr), self.rust_type(*target)),
            Type::Slice(element) => (quote!(Slice), self.rust_type(*element)),
            Type::Chan(_, element) => (quote!(Chan), self.rust_type(*element)),
            Type::Array(length, element) => {
                let (element, length) =
                    (self.rust_type(*element), Literal::u64_unsuffixed(*length));
                (quote!(Array), quote!(#element, #length))
            }
            Type::Map(key, value) => {
                self.require_comparable(*key);
                let (key, value) = (self.rust_type(*key), self.rust_type(*value));
                (quote!(Map), quote!(#key, #value))
            }
            Type::Func(signature) => {
                let (params, results) =
                    (self.params_type(&signature.params), self.results_type(&signature.results));
                (quote!(Func), quote!(#params, #results))
            }
            other => unreachable!("a checked program has no value of type {other:?}"),
        }
    }

    pub fn params_type(&mut self, params: &[TypeId]) -> TokenStream {
        let params = params.iter().map(|&ty| self.rust_type(ty));
        quote!((#(#params,)*))
    }

    pub fn results_type(&mut self, results: &[TypeId]) -> TokenStream {
        results_tuple(&results.iter().map(|&ty| self.rust_type(ty)).collect::<Vec<_>>())
    }

    /// `-> T`, or nothing.
    pub fn return_type(&mut self, results: &[TypeId]) -> Option<TokenStream> {
        let ty = self.results_type(results);
        (!results.is_empty()).then(|| quote!(-> #ty))
    }

    /// Puts a newly built value in its type's wrapper, if it has one.
    pub fn wrap(&mut self, ty: TypeId, value: TokenStream) -> TokenStream {
        match self.representations.wrapper(self.types, ty) {
            Some(wrapper) => {
                let wrapper = self.type_name(wrapper);
                quote!(#wrapper(#value))
            }
            None => value,
        }
    }

    /// Takes a value out of its type's wrapper, if it has one.
    pub fn unwrap(&self, ty: TypeId, value: TokenStream) -> TokenStream {
        if self.is_wrapped(ty) { quote!(#value.0) } else { value }
    }

    pub fn is_wrapped(&self, ty: TypeId) -> bool {
        self.representations.wrapper(self.types, ty).is_some()
    }

    pub fn require_comparable(&mut self, ty: TypeId) {
        let is_composite =
            self.has_struct(ty) || matches!(self.types.underlying(ty), Type::Array(..));
        let owner =
            self.representations.wrapper(self.types, ty).unwrap_or(self.representations.shared(ty));
        let is_new =
            (is_composite || self.is_wrapped(ty)) && self.representations.compared.insert(owner);
        if is_new && is_composite {
            self.types.components(ty).into_iter().for_each(|part| self.require_comparable(part));
        }
    }
}

/// Whether it is `struct{}`, which packages too must be able to spell.
fn is_unit(types: &Types, ty: TypeId) -> bool {
    matches!(types.get(ty), Type::Struct(Struct { fields, foreign: None }) if fields.is_empty())
}

pub fn basic_type(basic: Basic) -> TokenStream {
    match basic {
        Basic::Complex64 => quote!(Complex<f32>),
        Basic::Complex128 => quote!(Complex<f64>),
        _ => {
            let name = Ident::new(&primitive(basic), proc_macro2::Span::call_site());
            quote!(#name)
        }
    }
}

/// The name of a type that is not complex, which for a number is also its literals' suffix.
pub fn primitive(basic: Basic) -> String {
    match (basic, basic.integer_bits()) {
        (_, Some(bits)) => format!("{}{bits}", if basic.is_unsigned() { 'u' } else { 'i' }),
        (Basic::Float32, _) => "f32".into(),
        (Basic::Float64, _) => "f64".into(),
        (Basic::Bool, _) => "bool".into(),
        (Basic::String, _) => "Str".into(),
        _ => unreachable!("a checked program has no value of type {}", basic.name()),
    }
}
