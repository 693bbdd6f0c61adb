//! What the user asks of a compilation.

use crate::diagnostic::Levels;

/// The arguments of the attribute that change what is compiled.
#[derive(Clone, Debug, Default)]
pub struct Settings {
    /// Which lints stop the build.
    pub levels: Levels,
    /// Variables that are folded into the code. A request that contradicts one is an error.
    pub fixed: Vec<(String, Fixed)>,
    /// Whether any verdict but append-only stops the build.
    pub append_only: bool,
}

/// The value of a fixed variable.
#[derive(Clone, Debug, PartialEq)]
pub enum Fixed {
    /// `None`.
    None,
    /// A boolean.
    Bool(bool),
    /// An integer.
    Int(i64),
    /// A float.
    Float(f64),
    /// A string.
    Str(String),
}
