//! Real chat templates, compiled and loaded, and what transformers renders from them.
//!
//! The templates belong to their authors and stay outside the repository. `README.md` describes
//! the folder and the variables that choose it.

use std::path::{Path, PathBuf};

use chat_template::{Error, ErrorKind, Loaded, Options, Template};
use chat_template_testkit::cases::{self, Case, Outcome};
use chat_template_testkit::peer::CLOCK;

include!(concat!(env!("OUT_DIR"), "/entries.rs"));

/// One template of the corpus.
pub struct Entry {
    /// Its file name, without `.jinja`.
    pub name: &'static str,
    /// What the attribute made of it, with every lint allowed.
    #[cfg(feature = "compiled")]
    pub compiled: &'static dyn Template,
}

impl Entry {
    /// Its file.
    pub fn path(&self) -> PathBuf {
        folder().join(format!("templates/{}.jinja", self.name))
    }

    /// Loads it, with every lint allowed.
    ///
    /// # Errors
    /// If the compiler refuses it.
    pub fn loaded(&self) -> Result<Box<dyn Template>, String> {
        match Loaded::from_path(self.path()) {
            Ok(loaded) => Ok(Box::new(loaded)),
            Err(error) => Err(format!("{} does not load: {error}", self.name)),
        }
    }

    /// What transformers makes of each of the [`requests`] of `folder`.
    pub fn expected(&self, folder: &Path) -> Vec<Case> {
        cases::read(folder.join(format!("expected/{}.jsonl", self.name)))
    }
}

/// The templates, by name: all of them, or those that `CHAT_TEMPLATE_ONLY` picks.
pub fn entries() -> &'static [Entry] {
    ENTRIES
}

/// The corpus folder.
pub fn folder() -> &'static Path {
    Path::new(env!("CORPUS_FOLDER"))
}

/// The requests of the corpus [`folder`], or of another with the same layout.
pub fn requests(folder: &Path) -> Vec<Case> {
    cases::read(folder.join("requests.jsonl"))
}

/// The options under which the expected outcomes hold.
pub fn reference_options() -> Options {
    Options::verbatim().now(CLOCK)
}

/// The result of a render, as the reference would report it.
pub fn outcome(result: Result<&str, Error>) -> Outcome {
    match result {
        Ok(prompt) => Outcome::Prompt(prompt.to_owned()),
        Err(error) if error.kind() == ErrorKind::Raised => {
            Outcome::Raised(error.message().to_owned())
        }
        Err(error) => Outcome::Failed(error.to_string()),
    }
}
