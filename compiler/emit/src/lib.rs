//! Turns the typed tree into readable Rust.
//!
//! [`lower`] rewrites the tree, a named step at a time, until each node has a direct counterpart
//! in Rust. [`analysis`] finds what may be borrowed, moved or read without counting. [`rust`]
//! writes the tokens, and [`listing`] indexes them by item. [`patch`], [`tiers`] and [`files`]
//! choose the items of each file, and only then does [`print`] format those.
//! Nothing here can fail: a checked program always has a translation.

mod analysis;
mod files;
mod listing;
mod lower;
mod patch;
mod print;
mod rust;
mod tiers;
mod visit;

use gopr_source::Sources;
use gopr_tree::{Packages, Program, Reflection};

use analysis::{Effects, Facts, Storage};
pub use files::EmittedFile;
pub use listing::Listing;
pub use patch::{BASE_CRATE, Base, Patch};
pub use tiers::Tiers;

/// What the Rust is laid out for.
#[derive(Clone, Copy, PartialEq)]
pub enum Aim {
    Reading,
    /// A large program's methods stand apart from their types, so that a [`Patch`] can hold one.
    /// Its structs with the same field types share one Rust struct.
    Patching,
    /// Like `Patching`, for an executable that may be used in another environment.
    Standalone,
}

pub fn emit(
    mut program: Program,
    packages: &mut dyn Packages,
    sources: &Sources,
    aim: Aim,
) -> Listing {
    let mut dynamic_methods = packages.dynamic_methods();
    if program.reflection == Reflection::Calls {
        let names = program.method_sets.values().flatten().map(|method| &method.name);
        dynamic_methods.extend(names.filter(|name| name.starts_with(char::is_uppercase)).cloned());
    }
    let packages = &*packages;

    // These make closures and assignments, so they come before variables are given their places.
    lower::recovery_rights(&mut program);
    lower::long_bodies(&mut program, packages);
    lower::function_values(&mut program);
    lower::deferred_calls(&mut program);
    lower::iterator_loops(&mut program);
    lower::inline_iterators(&mut program);
    lower::lift_closures(&mut program);
    lower::devirtualise_calls(&mut program, packages, &dynamic_methods);
    lower::shared_results(&mut program);

    let mut storage = Storage::of(&program, packages);
    lower::range_loops(&mut program, &mut storage);
    let effects = Effects::of(&program, packages, &storage, dynamic_methods);
    lower::return_panics(&mut program, &effects);
    lower::evaluation_order(&mut program, packages, &storage, &effects);
    lower::assignments(&mut program, &mut storage);
    lower::loop_invariants(&mut program, &storage, &effects);
    lower::recursion_notes(&mut program, &storage, &effects);

    let facts = Facts::of(&program, packages, storage, effects);
    Listing::new(rust::translate(&program, packages, &facts, aim), sources, facts.is_brief)
}
