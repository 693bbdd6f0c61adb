//! The bundled templates. `docs/models.md` describes each one and its variables.

use crate::chat_template;

/// Qwen 3.5 and 3.6, with a history that keeps the KV cache.
///
/// A request may turn `preserve_thinking` off, which rewrites history. [`Qwen36AppendOnly`]
/// rules that out.
#[chat_template("qwen36.jinja", deny(legacy), crate = crate)]
#[derive(Clone, Copy, Debug, Default)]
pub struct Qwen36;

/// [`Qwen36`] with `preserve_thinking` fixed to true.
#[chat_template("qwen36.jinja", append_only, fixed(preserve_thinking = true), crate = crate)]
#[derive(Clone, Copy, Debug, Default)]
pub struct Qwen36AppendOnly;

/// Tencent's Hy3.
#[chat_template("hy3.jinja", deny(legacy), crate = crate)]
#[derive(Clone, Copy, Debug, Default)]
pub struct Hy3;

/// Plain ChatML, with tool calls as JSON.
#[chat_template("chatml.jinja", deny(legacy), crate = crate)]
#[derive(Clone, Copy, Debug, Default)]
pub struct ChatMl;
