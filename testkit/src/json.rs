//! Builds JSON as text, which keeps the order of keys and the spelling of numbers.
//!
//! `serde_json::Value` keeps order only under a feature that would spread to every crate in the
//! build.

use std::borrow::Borrow;

/// `text` as a JSON string.
pub fn string(text: &str) -> String {
    serde_json::to_string(text).expect("any text is a JSON string")
}

/// An array of `items`, each of which is JSON.
pub fn array(items: &[impl Borrow<str>]) -> String {
    format!("[{}]", items.join(","))
}

/// An object of `fields`, whose values are JSON.
pub fn object(fields: &[(impl Borrow<str>, impl Borrow<str>)]) -> String {
    let fields: Vec<_> = fields
        .iter()
        .map(|(key, value)| format!("{}:{}", string(key.borrow()), value.borrow()))
        .collect();
    format!("{{{}}}", fields.join(","))
}

/// A message. `content` and the values of `more` are JSON.
pub fn message(role: &str, content: &str, more: &[(&str, String)]) -> String {
    object(&[&[("role", string(role)), ("content", content.to_owned())], more].concat())
}

/// An item of `tools`. `parameters` is JSON.
pub fn tool(name: &str, description: &str, parameters: &str) -> String {
    let (name, description) = (string(name), string(description));
    format!(
        r#"{{"type":"function","function":{{"name":{name},"description":{description},"parameters":{parameters}}}}}"#
    )
}

/// An item of `tool_calls`. `arguments` is JSON.
pub fn tool_call(id: &str, name: &str, arguments: &str) -> String {
    let (id, name) = (string(id), string(name));
    format!(
        r#"{{"id":{id},"type":"function","function":{{"name":{name},"arguments":{arguments}}}}}"#
    )
}
