//! The Jinja front end, analyses and Rust emitter of `chat-template`.
//!
//! Depend on `chat-template` rather than on this crate: only what that re-exports is stable.

mod diagnostic;
mod lint;
mod model;
mod syntax;

pub use diagnostic::{Finding, Group, LevelError, Levels, Lint, Located, Report};
pub use lint::{Usage, usage};
pub use model::{Model, ModelError};
pub use syntax::Source;
pub use syntax::ast::Span;
