//! The words of the DSL. A bad argument panics, which gopr reports at the user's line.

mod axes;
mod bars;
mod elementwise;
mod figures;
mod grids;
mod lines;
mod signals;
mod statistics;
mod style;
mod vectors;

pub use axes::*;
pub use bars::*;
pub use elementwise::*;
pub use figures::*;
pub use grids::*;
pub use lines::*;
pub use signals::*;
pub use statistics::*;
pub use style::*;
pub use vectors::*;
