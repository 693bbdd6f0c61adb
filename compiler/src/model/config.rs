//! The templates and special tokens in a model's JSON files.

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};

use jiter::{Jiter, JiterResult, JsonValue};

use super::{DEFAULT, ModelError, Result, Templates};
use crate::syntax::Source;

/// The fields that hold more tokens, if they are objects. As lists they name no variables.
const TOKEN_TABLES: &[&str] = &["additional_special_tokens", "extra_special_tokens"];
const TEMPLATE: &str = "chat_template";

type Value = JsonValue<'static>;

#[derive(Default)]
pub(super) struct Config {
    path: PathBuf,
    /// Every field of the file. Those that do not concern templates are null.
    fields: BTreeMap<String, Value>,
}

impl Config {
    pub(super) fn parse(path: &Path, text: &str) -> Result<Self> {
        // Python writes a `model_max_length` of `Infinity`, or of thirty digits.
        let mut json =
            Jiter::new(text.trim_start_matches('\u{feff}').as_bytes()).with_allow_inf_nan();
        let fields = read_fields(&mut json)
            .map_err(|error| ModelError::new(path, error.description(&json)))?;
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
        let named = self.fields.iter().map(|(name, token)| (name.as_str(), token));
        let tables = TOKEN_TABLES.iter().filter_map(|&table| self.fields.get(table));
        let tokens = named.filter(|(name, _)| is_token(name)).chain(tables.flat_map(entries));
        let texts = tokens.filter_map(|(name, token)| {
            Some((name.into(), text(token).or_else(|| text_field(token, "content"))?.into()))
        });
        BTreeMap::from_iter(texts).into_iter().collect()
    }

    pub(super) fn absent_tokens(&self) -> Vec<String> {
        let fields = self.fields.iter();
        let absent = fields.filter(|(name, value)| is_token(name) && matches!(value, Value::Null));
        absent.map(|(name, _)| name.clone()).collect()
    }

    pub(super) fn templates(&self) -> Result<Templates> {
        let named: Option<Vec<(&str, &str)>> = match self.fields.get(TEMPLATE) {
            None | Some(Value::Null) => Some(Vec::new()),
            Some(Value::Str(text)) => Some(vec![(DEFAULT, text)]),
            Some(Value::Array(list)) => list
                .iter()
                .map(|item| text_field(item, "name").zip(text_field(item, "template")))
                .collect(),
            Some(table @ Value::Object(_)) => {
                entries(table).map(|(name, value)| Some((name, text(value)?))).collect()
            }
            Some(_) => None,
        };
        let named = named.ok_or_else(|| {
            let problem = "`chat_template` must be a string, or a list of objects with a `name` and a `template`";
            ModelError::new(&self.path, problem)
        })?;
        // Lines count from the start of the template, so its name must not pass for the file's.
        let source =
            |name: &str, text| Source::new(format!("{}#{name}", self.path.display()), text);
        Ok(named.into_iter().map(|(name, text)| (name.into(), source(name, text))).collect())
    }
}

/// Whether transformers takes a field of this name for a special token.
pub(crate) fn is_token(field: &str) -> bool {
    field.ends_with("_token")
}

fn read_fields(json: &mut Jiter<'_>) -> JiterResult<BTreeMap<String, Value>> {
    let mut fields = BTreeMap::new();
    let mut next = json.next_object()?.map(String::from);
    while let Some(name) = next {
        let wanted = name == TEMPLATE || is_token(&name) || TOKEN_TABLES.contains(&name.as_str());
        let value =
            if wanted { json.next_value_owned() } else { json.next_skip().map(|()| Value::Null) };
        fields.insert(name, value?);
        next = json.next_key()?.map(String::from);
    }
    json.finish().map(|()| fields)
}

fn entries(value: &Value) -> impl Iterator<Item = (&str, &Value)> {
    let entries = if let Value::Object(entries) = value { &entries[..] } else { &[] };
    entries.iter().map(|(key, value)| (&**key, value))
}

fn text(value: &Value) -> Option<&str> {
    if let Value::Str(text) = value { Some(text) } else { None }
}

fn text_field<'a>(object: &'a Value, name: &str) -> Option<&'a str> {
    text(entries(object).filter(|&(key, _)| key == name).last()?.1)
}
