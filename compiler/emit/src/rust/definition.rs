//! What the writer hands over: the tokens of each item, and the facts that later steps need.

use proc_macro2::{Ident, TokenStream};
use quote::{ToTokens, format_ident, quote};

/// `__line!(N);` says that the lines which follow come from mark N.
pub const LINE_MARKER: &str = "__line";
/// `__closing_line!(N);` says the same of the line that closes the enclosing block: an `else if`.
pub const CLOSING_LINE_MARKER: &str = "__closing_line";
/// `__blank_line!();` is printed as an empty line.
pub const BLANK_LINE_MARKER: &str = "__blank_line";

/// Rust items that belong in one file: a type with its methods, a function, a variable.
pub struct Definition {
    pub name: String,
    /// A struct that goes before `tokens`, inside the runtime's `record!`.
    pub record: Option<TokenStream>,
    pub tokens: TokenStream,
    /// For one of the program's functions.
    pub function: Option<FunctionHeader>,
}

impl Definition {
    pub fn new(name: impl ToString, tokens: TokenStream) -> Definition {
        Definition { name: name.to_string(), record: None, tokens, function: None }
    }
}

pub struct FunctionHeader {
    pub inlining: Inlining,
    pub param_types: Vec<TokenStream>,
    /// With its arrow.
    pub return_type: Option<TokenStream>,
    /// Whether it need not be optimised.
    pub is_cold: bool,
}

impl FunctionHeader {
    /// A function `name` with this signature, which only calls `callee`.
    pub fn write_forwarder(&self, name: &Ident, callee: TokenStream) -> TokenStream {
        let FunctionHeader { param_types, return_type, .. } = self;
        let params = Vec::from_iter((0..param_types.len()).map(|index| format_ident!("__{index}")));
        quote!(pub fn #name(#(#params: #param_types),*) #return_type { #callee(#(#params),*) })
    }
}

#[derive(Clone, Copy)]
pub enum Inlining {
    Default,
    Never,
    Hint,
    Always,
}

impl ToTokens for Inlining {
    fn to_tokens(&self, tokens: &mut TokenStream) {
        tokens.extend(match self {
            Inlining::Default => return,
            Inlining::Never => quote!(#[inline(never)]),
            Inlining::Hint => quote!(#[inline]),
            Inlining::Always => quote!(#[inline(always)]),
        });
    }
}
