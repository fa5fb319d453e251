//! Partitions the listing into the files of a crate.

use std::collections::BTreeSet;
use std::fmt::Write;
use std::hash::{BuildHasher, BuildHasherDefault};

use gopr_source::Span;
use proc_macro2::TokenStream;
use quote::{ToTokens, quote};
use rustc_hash::{FxHashMap, FxHasher};
use syn::{Expr, Stmt};

use crate::listing::{CodegenItem, Listing, Origin};
use crate::print::{LineRun, PrintedItem};

const HEADER: &str = "\
// Written by gopr. Go's integers wrap, so build it with `overflow-checks = false`.
#![allow(warnings, arithmetic_overflow, unconditional_panic, clippy::all)]
#![recursion_limit = \"1024\"]

";

pub const MAIN: &str = "main.rs";

const RUNTIME: &str = "use gopr_runtime::{self as rt, prelude::*};\n";

/// A module holds about this many items, so that an edit recompiles little.
const ITEMS_PER_MODULE: u64 = 8;

const NAMES_PER_USE: usize = 8;

pub struct EmittedFile {
    pub name: String,
    pub text: String,
    line_count: u32,
    /// Where each run of lines starts, counted from 1, and the source that it came from.
    runs: Vec<(u32, Option<Origin>)>,
}

#[derive(Clone, Copy, PartialEq)]
pub enum Partitioning {
    Batched,
    PerItem,
}

/// A crate that is being assembled.
pub struct Crate<'a> {
    listing: &'a Listing,
    pub root: EmittedFile,
    pub modules: Vec<Module<'a>>,
    module_names: FxHashMap<String, u32>,
}

pub struct Module<'a> {
    pub file: EmittedFile,
    /// Each with its runs of lines, counted from the start of the file.
    pub items: Vec<(&'a CodegenItem, Vec<LineRun>)>,
}

impl Listing {
    /// `main.rs`, and then the modules that it declares.
    pub fn files(&self) -> Vec<EmittedFile> {
        let mut krate = Crate::new(self, MAIN);
        if self.is_large {
            krate.add_modules(&Vec::from_iter(&self.items), Partitioning::Batched, "__");
        } else {
            self.items.iter().for_each(|item| _ = krate.root.add_item(self, item));
        }
        krate.into_program(TokenStream::new(), &[])
    }

    /// With a module for each item, so that rustc need optimise only those that an edit changes.
    pub fn itemised_files(&self) -> Vec<EmittedFile> {
        let mut krate = Crate::new(self, MAIN);
        krate.add_modules(&Vec::from_iter(&self.items), Partitioning::PerItem, "__");
        krate.into_program(TokenStream::new(), &[])
    }
}

impl<'a> Crate<'a> {
    pub fn new(listing: &'a Listing, root: &str) -> Crate<'a> {
        let mut root = EmittedFile::new(root.into());
        root.push(HEADER);
        root.push(RUNTIME);
        for (module, krate) in &listing.root_names.imports {
            root.push(&format!("use {krate}::{module};\n"));
        }
        Crate { listing, root, modules: Vec::new(), module_names: FxHashMap::default() }
    }

    pub fn add_modules(
        &mut self,
        items: &[&'a CodegenItem],
        partitioning: Partitioning,
        prefix: &str,
    ) {
        self.add_modules_exporting(items, partitioning, prefix, |_| true);
    }

    /// Other crates can use only the items whose names pass `is_exported`.
    pub fn add_modules_exporting(
        &mut self,
        items: &[&'a CodegenItem],
        partitioning: Partitioning,
        prefix: &str,
        is_exported: impl Fn(&str) -> bool,
    ) {
        self.root.push("\n");
        let is_last =
            |item: &&CodegenItem| partitioning == Partitioning::PerItem || ends_module(item);
        for items in items.split_inclusive(is_last) {
            let name = self.add_module(items, prefix);
            let (exported, private): (Vec<_>, Vec<_>) =
                items.iter().map(|item| item.name()).partition(|name| is_exported(name));
            self.root.push(&write_use_lines(&format!("pub use {name}"), exported));
            self.root.push(&write_use_lines(&format!("use {name}"), private));
        }
    }

    /// Returns its name, which starts with `prefix`, as no item's does.
    pub fn add_module(&mut self, items: &[&'a CodegenItem], prefix: &str) -> String {
        let name = choose_module_name(prefix, items, &mut self.module_names);
        self.root.push(&format!("mod {name};\n"));
        let mut file = EmittedFile::new(format!("{name}.rs"));
        file.push(RUNTIME);
        file.push(&write_use_lines("use super", get_external_names(items)));
        let items = items.iter().map(|&item| (item, file.add_item(self.listing, item))).collect();
        self.modules.push(Module { file, items });
        name
    }

    /// Adds `main`, with the `setup` statements first, and the table of lines, which also covers
    /// those of the `linked` files.
    pub fn into_program(mut self, setup: TokenStream, linked: &[EmittedFile]) -> Vec<EmittedFile> {
        let (prologue, entry) = (&self.listing.prologue, &self.listing.entry.definition.tokens);
        let entry = match syn::parse2(entry.clone()) {
            Ok(Stmt::Expr(Expr::Call(call), _)) if call.args.is_empty() => {
                call.func.to_token_stream()
            }
            _ => quote!(|| { #entry }),
        };
        let main = quote!(fn main() { #prologue #setup rt::run(#entry, file!(), LINES) });
        self.root.push("\n");
        self.root.runs.push((self.root.line_count + 1, None));
        self.root.push(&self.listing.print_tokens(main));
        let modules = self.modules.iter().map(|module| &module.file);
        let table = line_table([&self.root].into_iter().chain(modules).chain(linked), self.listing);
        self.root.push(&format!(
            "\n/// Leads from a line of this Rust to the source, for the report of a failure.\n\
             const LINES: &str = {};\n",
            proc_macro2::Literal::string(&table)
        ));
        self.into_files()
    }

    pub fn into_files(self) -> Vec<EmittedFile> {
        [self.root].into_iter().chain(self.modules.into_iter().map(|module| module.file)).collect()
    }
}

/// What `items` depend on and do not declare.
pub fn get_external_names<'a>(items: &[&'a CodegenItem]) -> BTreeSet<&'a str> {
    let dependencies = items.iter().flat_map(|item| &item.dependencies);
    let mut names = BTreeSet::from_iter(dependencies.map(String::as_str));
    items.iter().for_each(|item| _ = names.remove(item.name()));
    names
}

/// With `*`, or with one long list, rustc's time would grow with the square of the names.
pub fn write_use_lines<'a>(opening: &str, names: impl IntoIterator<Item = &'a str>) -> String {
    let line = |names: &[&str]| format!("{opening}::{{{}}};\n", names.join(", "));
    Vec::from_iter(names).chunks(NAMES_PER_USE).map(line).collect()
}

/// It depends on the name alone, so that adding or removing an item moves no other.
fn ends_module(item: &CodegenItem) -> bool {
    (BuildHasherDefault::<FxHasher>::default().hash_one(item.name()) >> 8)
        .is_multiple_of(ITEMS_PER_MODULE)
}

/// After its last item, in letters that every file system takes.
fn choose_module_name(
    prefix: &str,
    items: &[&CodegenItem],
    name_counts: &mut FxHashMap<String, u32>,
) -> String {
    let last = items.last().into_iter().flat_map(|item| item.name().chars());
    let mut name: String =
        prefix.chars().chain(last.filter(char::is_ascii_alphanumeric).take(40)).collect();
    name.make_ascii_lowercase();
    let count = name_counts.entry(name.clone()).or_default();
    *count += 1;
    if *count == 1 { name } else { format!("{name}__{count}") }
}

/// The format is the runtime's `lines` module's.
fn line_table<'a>(files: impl Iterator<Item = &'a EmittedFile>, listing: &Listing) -> String {
    let mut table = String::new();
    for file in files {
        table.extend([&file.name, "\n"]);
        let mut last = None;
        for &(line, origin) in &file.runs {
            let place = origin.map(|origin| (origin.span.file, origin.line));
            let written = match place {
                _ if place == last => continue,
                Some((file, own)) => {
                    writeln!(table, "{line}\t{}:{own}", listing.source_names[&file])
                }
                None => writeln!(table, "{line}\t"),
            };
            written.expect("a string takes any text");
            last = place;
        }
    }
    table
}

impl EmittedFile {
    pub(crate) fn new(name: String) -> EmittedFile {
        EmittedFile { name, text: String::new(), line_count: 0, runs: Vec::new() }
    }

    /// The source that a line came from.
    pub fn source_of(&self, line: u32) -> Option<Span> {
        let before = &self.runs[..self.runs.partition_point(|&(start, _)| start <= line)];
        Some(before.last()?.1?.span)
    }

    /// The source of each run of lines that has one.
    pub fn sources(&self) -> impl Iterator<Item = Span> {
        self.runs.iter().filter_map(|&(_, origin)| Some(origin?.span))
    }

    pub(crate) fn push(&mut self, lines: &str) {
        self.text.push_str(lines);
        self.line_count += lines.matches('\n').count() as u32;
    }

    /// Returns the item's runs of lines, counted from the start of the file.
    fn add_item(&mut self, listing: &Listing, item: &CodegenItem) -> Vec<LineRun> {
        let PrintedItem { text, line_count, mut runs } = listing.print_item(item);
        self.push("\n");
        runs.iter_mut().for_each(|run| run.start += self.line_count + 1);
        self.add_runs(item, &runs);
        self.text.push_str(&text);
        self.line_count += line_count;
        runs
    }

    pub(crate) fn add_runs(&mut self, item: &CodegenItem, runs: &[LineRun]) {
        let get_origin = |marker: u32| item.origins[marker as usize];
        self.runs.extend(runs.iter().map(|run| (run.start, run.marker.map(get_origin))));
    }
}
