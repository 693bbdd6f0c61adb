//! The bundled templates, compiled.

mod allocation;
mod behaviours;
mod engines;
mod history;

use chat_template::{Error, ErrorKind};
use chat_template_testkit::cases::Outcome;

/// The result of a render, as a row gives it.
fn outcome(result: Result<&str, Error>) -> Outcome {
    match result {
        Ok(prompt) => Outcome::Prompt(prompt.into()),
        Err(error) if error.kind() == ErrorKind::Raised => Outcome::Raised(error.message().into()),
        Err(error) => Outcome::Failed(error.to_string()),
    }
}
