//! Rewrites the tree until each node has a direct counterpart in Rust.

mod assignments;
mod build;
mod call_sites;
mod cloning;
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

pub use assignments::assignments;
pub use closure_lifting::lift_closures;
pub use deferred::deferred_calls;
pub use devirtualisation::devirtualise_calls;
pub use function_values::function_values;
pub use invariants::loop_invariants;
pub use iterator_inlining::inline_iterators;
pub use iterators::iterator_loops;
pub use long_bodies::long_bodies;
pub use order::evaluation_order;
pub use panic_returns::return_panics;
pub use ranges::range_loops;
pub use recovery::recovery_rights;
pub use recursion::recursion_notes;
pub use results::shared_results;
