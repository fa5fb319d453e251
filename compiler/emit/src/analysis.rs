//! What the writer must know beyond the node in hand.

mod borrows;
mod brevity;
mod call_effects;
mod call_graph;
mod cold;
mod cursors;
mod effects;
mod escapes;
mod layout;
mod loops;
mod moves;
mod repeated;
mod storage;
mod stores;
mod views;

use gopr_tree::{Body, Builtin, ExprKind, FuncId, LocalId, Packages, Program};
use rustc_hash::FxHashSet;

pub use call_graph::CallGraph;
pub use effects::{Effect, Effects};
pub use escapes::{Escapes, get_constant_sizes};
pub use layout::{
    count_parts, holds_references, is_aggregate, is_copy, is_large, is_open, is_private,
};
pub use loops::CountedLoop;
pub use moves::Moves;
pub use repeated::repeated_funcs;
pub use storage::Storage;
pub use stores::Stores;
pub use views::Views;

use crate::visit::Tree;

/// Holds for the tree as it is when lowering has finished.
pub struct Facts {
    pub storage: Storage,
    pub effects: Effects,
    /// The parameters of declared functions that are passed by reference.
    pub borrowed: FxHashSet<LocalId>,
    /// The locals that a pin spares from counting, though they change.
    pub cursors: FxHashSet<LocalId>,
    pub moves: Moves,
    pub escapes: Escapes,
    /// The functions that may be called many times.
    pub repeated: FxHashSet<FuncId>,
    /// The functions that need not be optimised.
    pub cold: FxHashSet<FuncId>,
    pub is_brief: bool,
}

impl Facts {
    pub fn of(
        program: &Program,
        packages: &dyn Packages,
        storage: Storage,
        mut effects: Effects,
    ) -> Facts {
        let borrows = borrows::Borrows::of(program, &storage);
        effects.set_views(Views::of(program, &storage, &effects, &borrows), program, &storage);
        let borrowed = borrows.params;
        let cursors = cursors::cursors(program, &storage);
        let moves = Moves::of(program, &effects.views);
        let repeated = repeated_funcs(program, &effects);
        let is_brief = brevity::is_brief(program, packages, &storage, &effects);
        let escapes = Escapes::of(program, packages, &storage, &repeated);
        let cold = cold::find_cold_funcs(program, packages, &repeated);
        Facts { storage, effects, borrowed, cursors, moves, escapes, repeated, cold, is_brief }
    }
}

/// Whether the function itself calls `recover`.
pub fn recovers(body: &Body) -> bool {
    body.block.has_expr(|kind| matches!(kind, ExprKind::Builtin(Builtin::Recover, _)))
}
