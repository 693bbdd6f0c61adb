//! Jinja's operations, each with Python's meaning, and the table that lists them.
//!
//! Generated code calls these functions, and the evaluator reaches the same ones through [`Op`].

mod attribute;
mod distinct;
mod dynamic;
mod fault;
mod huge;
mod numeric;
mod op;
mod search;
pub(crate) mod sequence;
mod signature;
mod sorted_pairs;
mod table;
#[cfg(test)]
mod tests;
pub(crate) mod unicode;

pub mod access;
pub mod accumulate;
pub mod aggregate;
pub mod arithmetic;
pub mod calling;
pub mod clock;
pub mod compare;
pub mod container;
pub mod convert;
pub mod format;
pub mod generator;
pub mod json;
pub mod looping;
pub mod markup;
pub mod method;
pub mod object;
pub mod predicate;
pub mod pretty;
pub mod print;
pub mod raise;
pub mod round;
pub mod slicing;
pub mod sorting;
pub mod support;
pub mod text;

pub use op::{Effect, Op, Returns, Role};
pub use signature::Signature;
pub use table::{all, find};
