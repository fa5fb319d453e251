//! The packages under Go's `container`.

pub mod heap;
pub mod list;
pub mod ring;
