//! The templates and special tokens in a model's JSON files.

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};

use serde_json::{Map, Value};

use super::{DEFAULT, ModelError, Result, Templates};
use crate::syntax::Source;

/// The fields that hold more tokens, if they are objects. As lists they name no variables.
const TOKEN_TABLES: &[&str] = &["additional_special_tokens", "extra_special_tokens"];

#[derive(Default)]
pub(super) struct Config {
    path: PathBuf,
    fields: Map<String, Value>,
}

impl Config {
    pub(super) fn parse(path: &Path, text: &str) -> Result<Self> {
        let fields = serde_json::from_str(text).map_err(|error| ModelError::new(path, error))?;
        Ok(Self { path: path.into(), fields })
    }

    /// Whether transformers also reads `special_tokens_map.json`.
    pub(super) fn predates_added_tokens(&self) -> bool {
        !self.fields.contains_key("added_tokens_decoder")
    }

    pub(super) fn overlay(&mut self, tokens: Self) {
        self.fields.extend(tokens.fields);
    }

    pub(super) fn special_tokens(&self) -> Vec<(String, String)> {
        let named = self.fields.iter().filter(|(name, _)| name.ends_with("_token"));
        let tables = TOKEN_TABLES.iter().filter_map(|&table| self.fields.get(table)?.as_object());
        let tokens = named.chain(tables.flatten()).filter_map(|(name, token)| {
            Some((name.clone(), token.get("content").unwrap_or(token).as_str()?.into()))
        });
        BTreeMap::from_iter(tokens).into_iter().collect()
    }

    pub(super) fn templates(&self) -> Result<Templates> {
        let entries: Option<Vec<(&str, &str)>> = match self.fields.get("chat_template") {
            None | Some(Value::Null) => Some(Vec::new()),
            Some(Value::String(text)) => Some(vec![(DEFAULT, text)]),
            Some(Value::Array(list)) => list
                .iter()
                .map(|entry| entry["name"].as_str().zip(entry["template"].as_str()))
                .collect(),
            Some(Value::Object(table)) => {
                table.iter().map(|(name, text)| Some((name.as_str(), text.as_str()?))).collect()
            }
            Some(_) => None,
        };
        let entries = entries.ok_or_else(|| {
            let problem = "`chat_template` must be a string, or a list of objects with a `name` and a `template`";
            ModelError::new(&self.path, problem)
        })?;
        // Lines count from the start of the template, so its name must not pass for the file's.
        let source =
            |name: &str, text| Source::new(format!("{}#{name}", self.path.display()), text);
        Ok(entries.into_iter().map(|(name, text)| (name.into(), source(name, text))).collect())
    }
}
