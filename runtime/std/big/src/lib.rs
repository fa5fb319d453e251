//! Go's `math/big`, and the `bigint` and `bigrat` of Go+, on `num-bigint`.
//!
//! A number is immutable and shared. Where `math/big` changes a receiver, it replaces the number.

#![forbid(unsafe_code)]
#![allow(non_snake_case, non_upper_case_globals)]

pub mod big;
mod dyadic;
mod number;
mod prime;
mod text;
pub mod value;
