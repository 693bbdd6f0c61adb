//! Compiles LLM chat templates into native, allocation-free, incremental renderers.

#[cfg(feature = "cache")]
pub mod cache;
#[cfg(feature = "load")]
mod load;
#[cfg(feature = "reply")]
pub mod reply;
#[cfg(feature = "templates")]
pub mod templates;
#[cfg(feature = "tokens")]
pub mod tokens;

pub use chat_template_macros::chat_template;
#[doc(hidden)]
pub use chat_template_runtime::generated as __private;
pub use chat_template_runtime::{
    Conversation, Error, ErrorKind, Limits, Options, Origin, PooledRenderer, Renderer,
    RendererPool, Repair, RepairKind, Request, Result, Span, Spans, Template, Update, Variable,
    Verdict, typed,
};
#[cfg(feature = "load")]
pub use load::{Loaded, Loader};
