//! Source text to syntax tree.

pub(crate) mod ast;

/// One template's text.
#[derive(Clone, Debug)]
pub struct Source {
    /// The file, for messages.
    pub name: String,
    /// The text with its line ends made `\n`, as Jinja makes them.
    pub text: String,
}
