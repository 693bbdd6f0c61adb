//! The attribute macro of `chat-template`. Depend on that crate, which re-exports it.

mod arguments;
mod expand;
mod locate;

use proc_macro::TokenStream;

/// Compiles a model's chat template, and makes the unit struct below it a `Template`.
///
/// ```ignore
/// #[chat_template("qwen36.jinja", append_only, fixed(preserve_thinking = true))]
/// struct Qwen36;
/// ```
///
/// The path names a Jinja file, a `tokenizer_config.json`, a `chat_template.json` or a model's
/// folder. A relative path is tried in the crate's `templates/`, in the crate's own folder, and
/// beside the Rust file.
///
/// | Argument | Effect |
/// |---|---|
/// | `name = "rag"` | Compiles this one of the model's named templates. |
/// | `fixed(variable = literal, ..)` | Folds variables in. A request that contradicts one is an error. |
/// | `append_only` | Stops the build unless a new message changes only the end of the prompt. |
/// | `allow(lint, ..)` | Compiles what these lints or groups refuse, with Python's meaning. |
/// | `deny(lint, ..)` | Makes these lints or groups stop the build. |
/// | `crate = path` | Where `chat_template` is, if it is reached through another crate. |
#[proc_macro_attribute]
pub fn chat_template(arguments: TokenStream, item: TokenStream) -> TokenStream {
    expand::expand(arguments.into(), item.into()).into()
}
