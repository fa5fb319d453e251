//! Writes the lowered tree as Rust tokens.
//!
//! Every compound expression is bracketed here; the printer keeps only the brackets that matter.

mod builtin;
mod call;
mod closure;
mod control;
mod convert;
mod definition;
mod descriptor;
mod expr;
mod function;
mod lambda;
mod literal;
mod loops;
mod named_constants;
mod names;
mod operator;
mod place;
mod recursive;
mod reflection;
mod scope;
mod stack;
mod stmt;
mod structs;
mod table;
mod type_switch;
mod types;

use std::collections::VecDeque;

use gopr_source::Span;
use gopr_tree::{FuncId, Packages, Program, TypeId, Types};
use proc_macro2::{Ident, TokenStream};
use quote::quote;
use rustc_hash::FxHashMap;

use crate::Aim;
use crate::analysis::Facts;
use crate::visit::Tree;
pub use definition::*;
pub use names::{Names, is_reserved};
pub use table::MAX_LITERAL_SIZE_AS_CODE;

/// In nodes of the tree: about 400 lines. Past it, rebuilding only the changed module is faster.
const LARGEST_SINGLE_FILE: usize = 2500;

/// A program as Rust items, before it is formatted and cut into files.
pub struct Translation {
    pub definitions: Vec<Definition>,
    pub is_split: bool,
    /// The crates that the items may name.
    pub crates: Vec<String>,
    /// The statements that run the program.
    pub entry: TokenStream,
    /// The sources that the `__line!(N)` markers among the statements stand for.
    pub marks: Vec<Span>,
}

struct Writer<'a> {
    program: &'a Program,
    types: &'a Types,
    packages: &'a dyn Packages,
    facts: &'a Facts,
    /// Whether the program is large enough to be cut into modules.
    is_split: bool,
    /// Of items, which no local may take.
    names: Names,
    funcs: Vec<function::FuncName>,
    /// All that the program declares, and the wrappers that have turned out to be needed.
    unwritten: VecDeque<FuncId>,
    globals: Vec<Ident>,
    constants: named_constants::NamedConstants,
    representations: types::Representations,
    descriptors: descriptor::Descriptors,
    dispatchers: call::Dispatchers,
    scope: scope::Scope,
    jumps: control::Jumps,
    marks: Vec<Span>,
}

pub fn translate(
    program: &Program,
    packages: &dyn Packages,
    facts: &Facts,
    aim: Aim,
) -> Translation {
    let is_split = program.size() > LARGEST_SINGLE_FILE || !program.parts.is_empty();
    let is_readable = !is_split || aim == Aim::Reading;
    let mut writer = Writer {
        program,
        types: &program.types,
        packages,
        facts,
        is_split,
        names: Names::for_items(packages.crate_names()),
        funcs: Vec::new(),
        unwritten: VecDeque::new(),
        globals: Vec::new(),
        constants: Default::default(),
        representations: types::Representations::of(program),
        descriptors: descriptor::Descriptors::default(),
        dispatchers: call::Dispatchers::default(),
        scope: scope::Scope::default(),
        jumps: control::Jumps::of(program),
        marks: Vec::new(),
    };
    if !is_readable {
        writer.representations.share_equal_layouts(&program.types);
    }
    for (id, _) in &program.implementations {
        writer.names.claim(&packages.implementation_name(*id));
    }
    writer.name_types();
    writer.name_funcs(is_readable);
    // No binding may shadow a static, and the bindings in packages' calls are in lower case.
    let global_names = program.globals.iter().map(|global| global.name.to_uppercase());
    writer.globals = global_names.map(|name| writer.names.claim(&name)).collect();
    writer.name_constants();
    writer.translation()
}

impl Writer<'_> {
    fn translation(mut self) -> Translation {
        let mut definitions = Vec::new();
        for (global, name) in self.program.globals.iter().zip(self.globals.clone()) {
            let ty = self.rust_type(global.ty);
            let items = quote!(pub static #name: rt::Global<#ty> = rt::Global::zeroed(););
            definitions.push(Definition::new(name, items));
        }

        for &(id, _) in &self.program.implementations {
            let items = self.packages.write_implementation(id, &mut self);
            definitions.push(Definition::new(self.packages.implementation_name(id), items));
        }

        let mut methods = FxHashMap::<TypeId, Vec<TokenStream>>::default();
        let entry = self.program.entry.iter();
        let calls: Vec<_> = entry.map(|&func| self.call_func(func, Vec::new(), true)).collect();
        // A function may need descriptors, and a descriptor the wrappers of its methods.
        while !self.unwritten.is_empty() {
            while let Some(func) = self.unwritten.pop_front() {
                let definition = self.function(func);
                match self.funcs[func.index()].owner {
                    Some(owner) => methods.entry(owner).or_default().push(definition.tokens),
                    None => definitions.push(definition),
                }
            }
            definitions.extend(self.dispatcher_items());
            definitions.extend(self.descriptor_items());
        }
        let registration = self.register_descriptors();
        definitions.splice(0..0, self.type_items(methods));
        definitions.splice(0..0, self.constants.definitions);
        Translation {
            definitions,
            is_split: self.is_split,
            crates: self.packages.crate_names(),
            entry: quote!(#registration #(#calls;)*),
            marks: self.marks,
        }
    }

    /// Says that the lines which follow come from here.
    fn mark(&mut self, span: Span) -> TokenStream {
        let index = self.mark_index(span);
        quote!(__line!(#index);)
    }

    /// Says the same of the line that closes the enclosing block: an `else if`.
    fn mark_closing(&mut self, span: Span) -> TokenStream {
        let index = self.mark_index(span);
        quote!(__closing_line!(#index);)
    }

    fn mark_index(&mut self, span: Span) -> proc_macro2::Literal {
        self.marks.push(span);
        proc_macro2::Literal::usize_unsuffixed(self.marks.len() - 1)
    }
}

/// `()`, the one item, or a tuple: how Go's results are held.
fn results_tuple(items: &[TokenStream]) -> TokenStream {
    match items {
        [only] => only.clone(),
        _ => quote!((#(#items),*)),
    }
}
