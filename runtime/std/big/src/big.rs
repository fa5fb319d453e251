//! Go's `math/big`.

mod float;
mod int;
mod rat;

pub use self::float::*;
pub use self::int::{Int, NewInt};
pub use self::rat::{NewRat, Rat};
