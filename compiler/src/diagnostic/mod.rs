//! What the compiler has to say about a template, and how serious each thing is.

mod catalog;
mod levels;
mod report;

pub use catalog::{Group, Lint};
pub use levels::{LevelError, Levels};
pub use report::{Located, Report};

use crate::syntax::ast::Span;

/// One thing found at one place in a template.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Finding {
    /// Its kind.
    pub lint: Lint,
    /// Its place.
    pub span: Span,
    /// What is wrong.
    pub message: String,
    /// What to write instead.
    pub help: Option<String>,
}

impl Finding {
    pub(crate) fn new(lint: Lint, span: Span, message: impl Into<String>) -> Self {
        Self { lint, span, message: message.into(), help: None }
    }

    pub(crate) fn help(self, text: impl Into<String>) -> Self {
        Self { help: Some(text.into()), ..self }
    }
}

/// The candidate that `name` is most likely a slip of the keyboard for.
pub(crate) fn closest<'a>(
    name: &str,
    candidates: impl IntoIterator<Item = &'a str>,
) -> Option<&'a str> {
    let tolerance = match name.len() {
        ..3 | 64.. => return None,
        3..8 => 1,
        _ => 2,
    };
    candidates
        .into_iter()
        .filter(|candidate| candidate.len().abs_diff(name.len()) <= tolerance)
        .map(|candidate| (strsim::osa_distance(name, candidate), candidate))
        .filter(|&(distance, _)| distance <= tolerance)
        .min()
        .map(|(_, candidate)| candidate)
}
