//! Calls that a patch can redirect. The base calls a function on which much depends through a
//! pointer, so that a patch can replace that function alone.

use proc_macro2::TokenStream;
use quote::{format_ident, quote};
use rustc_hash::{FxHashMap, FxHashSet};

use super::{BASE_CRATE, Dependants};
use crate::listing::{CodegenItem, Listing, Summary};
use crate::rust::{FunctionHeader, Inlining};

/// A function gets a hook if more than this many lines would be patched with it.
const MAX_REACH: u32 = 80;

/// A hook would add much to the time that a function of fewer lines takes to compile. Such a
/// function gets one only if this share of the whole program would be patched with it.
const SHORT_FUNCTION_SIZE: u32 = 8;
const MAX_SHARE_FOR_SHORT: f64 = 1.0 / 6.0;

pub struct Hook<'a> {
    pub name: &'a str,
    header: &'a FunctionHeader,
    /// Of the pointer's type.
    pub type_summary: Summary,
}

impl<'a> Hook<'a> {
    /// `None` unless `item` is a declared function.
    pub fn new(listing: &Listing, item: &'a CodegenItem) -> Option<Hook<'a>> {
        let header = item.definition.function.as_ref()?;
        let type_summary = listing.root_names.scan(&write_pointer_type(header));
        Some(Hook { name: item.name(), header, type_summary })
    }

    /// The pointer, which initially leads into `module`, and the function that calls through it.
    pub fn write_items(&self, module: &str) -> TokenStream {
        let [name, module] = [self.name, module].map(|it| format_ident!("{it}"));
        self.write_items_with_target(quote!(#module::#name))
    }

    /// Likewise, for a function that only the executable has. It must redirect the pointer.
    pub fn write_unset_items(&self) -> TokenStream {
        let params = self.header.param_types.iter().map(|_| quote!(_));
        self.write_items_with_target(quote!(|#(#params),*| unreachable!()))
    }

    fn write_items_with_target(&self, target: TokenStream) -> TokenStream {
        let name = format_ident!("{}", self.name);
        let (hook, pointer_type) =
            (format_ident!("__HOOK_{name}"), write_pointer_type(self.header));
        let function = self.header.write_forwarder(&name, quote!(#hook.get()));
        quote! {
            pub static #hook: rt::Hook<#pointer_type> = rt::Hook::new(#target);
            #[inline]
            #function
        }
    }

    /// The statement with which a patch points the hook at its own function.
    pub fn write_redirection(&self) -> TokenStream {
        let [name, base] = [self.name, BASE_CRATE].map(|it| format_ident!("{it}"));
        let hook = format_ident!("__HOOK_{name}");
        quote!(::#base::#hook.set(#name);)
    }
}

fn write_pointer_type(
    FunctionHeader { param_types, return_type, .. }: &FunctionHeader,
) -> TokenStream {
    quote!(fn(#(#param_types),*) #return_type)
}

/// The names of the functions that get a hook. Any choice would be correct.
pub fn choose_functions<'a>(
    listing: &'a Listing,
    dependants: &Dependants<'a>,
    will_inline: bool,
) -> FxHashSet<&'a str> {
    let max_reach_for_short = (f64::from(listing.estimate_size()) * MAX_SHARE_FOR_SHORT) as u32;
    let (reaches, chosen) = Default::default();
    let mut choice = Choice { dependants, max_reach_for_short, will_inline, reaches, chosen };
    listing.items.iter().for_each(|item| _ = choice.measure_reach(item));
    choice.chosen
}

struct Choice<'a, 'd> {
    dependants: &'d Dependants<'a>,
    max_reach_for_short: u32,
    will_inline: bool,
    reaches: FxHashMap<&'a str, u32>,
    chosen: FxHashSet<&'a str>,
}

impl<'a> Choice<'a, '_> {
    /// How many lines a patch of `item` would hold, counting each once for every path to it.
    fn measure_reach(&mut self, item: &'a CodegenItem) -> u32 {
        if let Some(&known) = self.reaches.get(item.name()) {
            return known;
        }
        // This is what a recursive call finds.
        self.reaches.insert(item.name(), 0);
        let dependants = self.dependants.get(item.name()).into_iter().flatten();
        let mut above =
            dependants.fold(0_u32, |sum, it| sum.saturating_add(self.measure_reach(it)));
        let is_short = item.estimate_size() < SHORT_FUNCTION_SIZE;
        if above > if is_short { self.max_reach_for_short } else { MAX_REACH }
            && self.can_hook(item)
        {
            self.chosen.insert(item.name());
            above = 0;
        }
        let reach = above.saturating_add(item.estimate_size());
        self.reaches.insert(item.name(), reach);
        reach
    }

    /// A pointer would keep a function from being inlined.
    fn can_hook(&self, item: &CodegenItem) -> bool {
        item.definition.function.as_ref().is_some_and(|header| {
            !self.will_inline || matches!(header.inlining, Inlining::Default | Inlining::Never)
        })
    }
}
