//! The Jinja front end, analyses and Rust emitter of `chat-template`.
//!
//! Depend on `chat-template` rather than on this crate: only what that re-exports is stable.

mod analysis;
mod compile;
mod diagnostic;
#[cfg(feature = "emit")]
mod emit;
mod eval;
mod explain;
mod ir;
mod lint;
mod lower;
mod model;
mod passes;
mod settings;
mod syntax;
mod verdict;

pub use compile::{Compiled, Evaluator, compile, explain};
pub use diagnostic::{Finding, Group, LevelError, Levels, Lint, Located, Report};
pub use explain::{Cause, Cure, Explanation, Judgement};
pub use lint::{Usage, usage};
pub use model::{Model, ModelError, decode};
pub use settings::{Fixed, Settings};
pub use syntax::Source;
pub use syntax::ast::Span;
