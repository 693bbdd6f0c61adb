//! Why a model's files could not be read.

use std::fmt;
use std::path::{Path, PathBuf};

/// A file of a model that is missing or malformed, or that lacks the template asked for.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct ModelError {
    path: PathBuf,
    problem: String,
}

impl ModelError {
    pub(super) fn new(path: &Path, problem: impl fmt::Display) -> Self {
        Self { path: path.into(), problem: problem.to_string() }
    }
}

impl fmt::Display for ModelError {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{}: {}", self.path.display(), self.problem)
    }
}

impl std::error::Error for ModelError {}
