//! Cargo, which does all fetching, resolving and building of crates.
//!
//! It works on a generated package in the cache whose dependencies are the crates wanted.

pub mod artifacts;
mod dependency_info;
pub mod graph;
pub mod manifest;
pub mod pins;
mod resolve;
pub mod workspace;
