//! A program with much cold code as two crates, of which only one is optimised.
//!
//! Stable Rust has one optimisation level for each crate. So the *hot* crate is an optimised
//! library, and the executable holds the cold functions. The library calls those through hooks. The
//! executable calls the library's functions through wrappers that are never inlined, since rustc
//! would otherwise compile an inline function again, unoptimised.

use std::collections::BTreeSet;

use proc_macro2::TokenStream;
use quote::{format_ident, quote};

use crate::files::{Crate, EmittedFile, MAIN, Partitioning, get_external_names, write_use_lines};
use crate::listing::{CodegenItem, Listing};
use crate::patch::{BASE_CRATE, Hook};
use crate::rust::FunctionHeader;

/// In lines. With less cold code, starting a second rustc costs more than it saves.
const MIN_COLD_SIZE: u32 = 120;

const WRAPPER_MODULE: &str = "__wrappers";

/// The files of each crate, its root first.
pub struct Tiers {
    pub hot: Vec<EmittedFile>,
    pub cold: Vec<EmittedFile>,
}

impl Listing {
    /// `None` if the program has too little cold code for a second crate.
    pub fn split_into_tiers(&self) -> Option<Tiers> {
        let is_cold = |item: &&CodegenItem| get_header(item).is_some_and(|header| header.is_cold);
        let (cold, hot): (Vec<_>, Vec<_>) = self.items.iter().partition(is_cold);
        if cold.iter().map(|item| item.estimate_size()).sum::<u32>() < MIN_COLD_SIZE {
            return None;
        }
        let used_by_hot = get_external_names(&hot);
        let hooked = cold.iter().filter(|item| used_by_hot.contains(item.name()));
        let hooks = Vec::from_iter(hooked.filter_map(|item| Hook::new(self, item)));
        let mut used_by_cold = get_external_names(&[&cold[..], &[&self.entry]].concat());
        used_by_cold.retain(|&name| !self.root_names.imports.contains_key(name));
        let (wrapped, exported): (Vec<_>, Vec<_>) = (hot.iter().copied())
            .filter(|item| used_by_cold.contains(item.name()))
            .partition(|item| get_header(item).is_some());
        let exported = BTreeSet::from_iter(exported.iter().map(|item| item.name()));

        // The optimiser treats an item that is not exported as it would in an executable.
        let mut library = Crate::new(self, "lib.rs");
        library
            .add_modules_exporting(&hot, Partitioning::Batched, "__", |it| exported.contains(it));
        let module = format_ident!("{WRAPPER_MODULE}");
        let wrappers = wrapped.iter().filter_map(|item| write_wrapper(item));
        let unset_hooks = hooks.iter().map(Hook::write_unset_items);
        let items = quote!(#(#unset_hooks)* pub mod #module { use super::*; #(#wrappers)* });
        library.root.push(&self.print_tokens(items));
        let hot = library.into_files();

        let mut executable = Crate::new(self, MAIN);
        let wrapped = wrapped.iter().map(|item| item.name());
        executable.root.push(&write_use_lines(&format!("use ::{BASE_CRATE}"), exported));
        executable.root.push(&write_use_lines(&format!("use ::{BASE_CRATE}::{module}"), wrapped));
        executable.add_modules(&cold, Partitioning::Batched, "__cold_");
        let redirections = hooks.iter().map(Hook::write_redirection).collect();
        Some(Tiers { cold: executable.into_program(redirections, &hot), hot })
    }
}

fn get_header(item: &CodegenItem) -> Option<&FunctionHeader> {
    item.definition.function.as_ref()
}

fn write_wrapper(item: &CodegenItem) -> Option<TokenStream> {
    let name = format_ident!("{}", item.name());
    let function = get_header(item)?.write_forwarder(&name, quote!(super::#name));
    Some(quote!(#[inline(never)] #function))
}
