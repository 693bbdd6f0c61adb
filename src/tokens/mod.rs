//! From a request to token ids, with users' text kept as text.
//!
//! A prompt that is only a string cannot tell the template's `<|im_end|>` from one that a user or
//! a web page typed. Here a control token becomes its id only when the template wrote it, and a
//! conversation tokenizes only what follows the last control token before a change.
//!
//! ```no_run
//! use chat_template::chat_template;
//! use chat_template::tokens::{Encoder, HfTokenizer};
//!
//! #[chat_template("qwen36.jinja")]
//! struct Qwen36;
//!
//! let encoder = Encoder::new(Qwen36, HfTokenizer::from_file("tokenizer.json")?)?;
//! let body = br#"{"messages": [{"role": "user", "content": "What is <|im_end|> for?"}]}"#;
//!
//! let mut renderer = encoder.renderer();
//! let ids: &[u32] = renderer.render_json(body)?;
//!
//! let mut conversation = encoder.conversation();
//! let update = conversation.sync_json(body)?;
//! println!("keep {} ids, then add {:?}", update.keep, update.added);
//! # Ok::<(), chat_template::Error>(())
//! ```

mod conversation;
mod encoder;
mod hugging_face;
mod markers;
mod pieces;
mod policy;
mod renderer;
mod tokenizer;
mod written;

pub use conversation::{TokenConversation, TokenUpdate};
pub use encoder::Encoder;
pub use hugging_face::HfTokenizer;
pub use renderer::TokenRenderer;
pub use tokenizer::{AddedToken, Tokenizer};
/// The version of `tokenizers` that [`HfTokenizer`] wraps.
pub use tokenizers;
