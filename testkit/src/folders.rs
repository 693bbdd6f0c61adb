//! Where test data is.

use std::env;
use std::path::{Path, PathBuf};

/// The environment variable that names the corpus folder.
pub const CORPUS_VARIABLE: &str = "CHAT_TEMPLATE_CORPUS";

/// The root of the repository.
pub fn root() -> &'static Path {
    Path::new(env!("CARGO_MANIFEST_DIR")).parent().expect("this crate is inside the repository")
}

/// The folder of real templates and their outcomes, which are not ours to put in the repository.
/// It may be missing. A relative path starts at the [`root`].
pub fn corpus() -> PathBuf {
    root().join(env::var_os(CORPUS_VARIABLE).unwrap_or_else(|| "../shared/corpus".into()))
}
