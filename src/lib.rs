//! Compiles LLM chat templates into native, allocation-free, incremental renderers.
//!
//! [`chat_template`] reads a model's Jinja file at build time. A [`Renderer`] then turns an OpenAI
//! chat request into the prompt that Python transformers would render, and a [`Conversation`]
//! emits only what each turn changes.
//!
//! ```
//! use chat_template::{Renderer, chat_template};
//!
//! #[chat_template("chatml.jinja")]
//! struct ChatMl;
//!
//! let mut renderer = Renderer::new(ChatMl);
//! let prompt = renderer.render_json(br#"{"messages": [{"role": "user", "content": "Hi"}]}"#)?;
//! assert_eq!(prompt, "<|im_start|>user\nHi<|im_end|>\n<|im_start|>assistant\n");
//! # Ok::<(), chat_template::Error>(())
//! ```
//!
//! A prompt that is passed on as a string lets a user's text forge a turn. The feature `tokens`
//! gives token ids, which do not. The other features are `cache`, `load`, `reply`, `serde` and
//! `templates`. The manual is in the repository's `docs/` folder.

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

#[cfg(doctest)]
mod manual;
