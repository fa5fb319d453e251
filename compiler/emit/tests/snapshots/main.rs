//! Snapshots of emitted Rust, with a module for each lowering step and each analysis.
//!
//! `UPDATE_EXPECT=1 cargo test -p gopr-emit` rewrites them.

mod analysis {
    mod borrows;
    mod brevity;
    mod call_effects;
    mod cursors;
    mod effects;
    mod escapes;
    mod layout;
    mod loops;
    mod moves;
    mod preemption;
    mod repeated;
    mod storage;
    mod stores;
    mod views;
}

mod lower {
    mod assignments;
    mod closure_lifting;
    mod deferred;
    mod devirtualisation;
    mod function_values;
    mod invariants;
    mod iterator_inlining;
    mod iterators;
    mod long_bodies;
    mod order;
    mod panic_returns;
    mod ranges;
    mod recovery;
    mod recursion;
    mod results;
}

mod fast_paths;
mod readability;
mod shared_layouts;
mod support;
mod tiers;
