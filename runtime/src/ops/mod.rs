//! Jinja's operations, each with Python's meaning, and the table that lists them.
//!
//! Generated code calls these functions, and the evaluator reaches the same ones through [`Op`].

mod op;
mod signature;
mod table;

pub mod support;

pub use op::{Effect, Op, Returns, Role};
pub use signature::Signature;
pub use table::{all, find};
