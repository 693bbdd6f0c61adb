//! Reads test cases from JSON Lines.
//!
//! A row has a `name`. It may have a `template`, a `request`, and one of `prompt`, `raised` and
//! `failed`, which `tools/reference.py` writes.

use std::collections::BTreeMap;
use std::fs;
use std::path::Path;

use serde_json::value::RawValue;

/// What came of rendering a request.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Outcome {
    /// The prompt.
    Prompt(String),
    /// The message that the template gave to `raise_exception`.
    Raised(String),
    /// Why an operation failed.
    Failed(String),
}

impl Outcome {
    /// Checks `actual` against this outcome. Each engine words a failure in its own way, so any
    /// two failures agree.
    ///
    /// # Errors
    /// A short account of the first difference.
    pub fn check(&self, actual: &Self) -> Result<(), String> {
        match (self, actual) {
            (Self::Failed(_), Self::Failed(_)) => Ok(()),
            _ if self == actual => Ok(()),
            (Self::Prompt(expected), Self::Prompt(actual)) => Err(difference(expected, actual)),
            _ => Err(format!(
                "expected {:.200}, got {:.200}",
                format!("{self:?}"),
                format!("{actual:?}")
            )),
        }
    }
}

/// Shows where two texts first differ.
pub fn difference(expected: &str, actual: &str) -> String {
    let at = expected.bytes().zip(actual.bytes()).take_while(|(a, b)| a == b).count();
    let around = |text: &str| {
        let range =
            text.floor_char_boundary(at.saturating_sub(30))..text.floor_char_boundary(at + 60);
        format!("{:?}", &text[range])
    };
    format!("at byte {at}, expected {}, got {}", around(expected), around(actual))
}

/// One row.
#[derive(Clone, Debug)]
pub struct Case {
    /// What the row is called.
    pub name: String,
    fields: BTreeMap<String, Box<RawValue>>,
}

impl Case {
    /// The JSON of the field `key`, exactly as it is written.
    pub fn raw(&self, key: &str) -> Option<&str> {
        self.fields.get(key).map(|value| value.get())
    }

    /// The text of the string field `key`.
    pub fn text(&self, key: &str) -> Option<String> {
        let text = serde_json::from_str(self.raw(key)?);
        Some(text.unwrap_or_else(|error| panic!("`{key}` of case {}: {error}", self.name)))
    }

    /// The bytes of `request`, exactly as they are written.
    pub fn request(&self) -> &[u8] {
        self.raw("request").unwrap_or_else(|| self.lacks("request")).as_bytes()
    }

    /// The source in `template`.
    pub fn template(&self) -> String {
        self.text("template").unwrap_or_else(|| self.lacks("template"))
    }

    /// What the row expects.
    pub fn outcome(&self) -> Outcome {
        (self.text("prompt").map(Outcome::Prompt))
            .or_else(|| self.text("raised").map(Outcome::Raised))
            .or_else(|| self.text("failed").map(Outcome::Failed))
            .unwrap_or_else(|| self.lacks("outcome"))
    }

    fn lacks(&self, what: &str) -> ! {
        panic!("case {} has no {what}", self.name)
    }
}

/// The rows of the file at `path`.
pub fn read(path: impl AsRef<Path>) -> Vec<Case> {
    let path = path.as_ref();
    parse(&fs::read_to_string(path).unwrap_or_else(|error| panic!("{}: {error}", path.display())))
}

/// The rows of `text`. Only `\n` ends a row: prompts contain other line breaks, such as U+0085.
pub fn parse(text: &str) -> Vec<Case> {
    let rows = text.split('\n').zip(1..).filter(|(row, _)| !row.is_empty());
    rows.map(|(row, line)| {
        let fields =
            serde_json::from_str(row).unwrap_or_else(|error| panic!("row {line}: {error}"));
        let mut case = Case { name: format!("in row {line}"), fields };
        case.name = case.text("name").unwrap_or_else(|| case.lacks("name"));
        case
    })
    .collect()
}

/// Fails the test if there are any `faults`, and shows them all.
#[track_caller]
pub fn assert_none(faults: &[String]) {
    assert!(faults.is_empty(), "{} faults:\n{}", faults.len(), faults.join("\n"));
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_row_keeps_its_request_as_written() {
        let rows = parse(
            "{\"name\": \"a\", \"request\": {\"z\": 1.50, \"a\": 1}, \"raised\": \"x\u{85}y\"}\n",
        );
        assert_eq!(rows.len(), 1);
        assert_eq!(rows[0].request(), br#"{"z": 1.50, "a": 1}"#);
        assert_eq!(rows[0].outcome(), Outcome::Raised("x\u{85}y".into()));
    }

    #[test]
    fn only_failures_may_differ_in_words() {
        let kinds = [Outcome::Prompt, Outcome::Raised, Outcome::Failed];
        for (i, expected) in kinds.iter().enumerate() {
            for (j, actual) in kinds.iter().enumerate() {
                let agrees = |text: &str| expected("é".into()).check(&actual(text.into())).is_ok();
                assert_eq!((agrees("é"), agrees("è")), (i == j, i == 2 && j == 2));
            }
        }
    }
}
