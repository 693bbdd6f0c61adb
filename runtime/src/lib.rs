//! Values, operations, requests and conversations for `chat-template`. It has no parser of Jinja.
//!
//! Depend on `chat-template` rather than on this crate: only what that re-exports is stable.

mod context;
mod conversation;
mod error;
pub mod generated;
mod growth;
mod limits;
pub mod ops;
mod options;
mod pool;
mod renderer;
mod request;
mod scan;
mod spans;
mod template;
mod value;

pub use context::{Context, Cursor, Scratch};
pub use conversation::{Conversation, Update};
pub use error::{AtLine, Error, ErrorKind, Result};
pub use limits::Limits;
pub use options::{Options, Variable};
pub use pool::{PooledRenderer, RendererPool};
pub use renderer::Renderer;
pub use request::typed;
pub use request::{Profile, Repair, RepairKind, Request};
pub use spans::{Origin, Span, Spans};
pub use template::{Info, Template, Variant, Verdict};
pub use value::{Kind, Types, Value, Word};
