//! minijinja, set up for chat templates: the engine that benchmarks compare with.
//!
//! This is its best case. The template is compiled once, debug information is off, and a body is
//! parsed straight into minijinja's own values.

mod tojson;

use std::fmt::Display;

use jiff::civil::{DateTime, date};
use minijinja::syntax::SyntaxConfig;
use minijinja::{Environment, ErrorKind};
pub use minijinja::{Error, Value};

const NAME: &str = "chat";

/// The time that `strftime_now` sees, here and in `tools/reference.py`.
pub const CLOCK: DateTime = date(2026, 3, 5).at(14, 7, 9, 0);

/// A template in minijinja, with pycompat and the helpers of transformers.
#[derive(Debug)]
pub struct Peer(Environment<'static>);

impl Peer {
    /// Compiles `source`.
    ///
    /// # Errors
    /// If minijinja cannot parse it.
    pub fn new(source: &str) -> Result<Self, Error> {
        let mut env = Environment::new();
        env.set_debug(false);
        env.set_syntax(SyntaxConfig::builder().trim_blocks(true).lstrip_blocks(true).build()?);
        env.set_unknown_method_callback(minijinja_contrib::pycompat::unknown_method_callback);
        env.add_filter("tojson", tojson::tojson);
        env.add_function("raise_exception", |message: String| Err::<Value, _>(invalid(message)));
        env.add_function("strftime_now", |format: &str| {
            jiff::fmt::strtime::format(format, CLOCK).map_err(invalid)
        });
        env.add_template_owned(NAME, without_generation_tags(source))?;
        Ok(Self(env))
    }

    /// Renders the result of [`parse`] or [`parse_verbatim`].
    ///
    /// # Errors
    /// If the template fails or raises.
    pub fn render(&self, request: &Value) -> Result<String, Error> {
        self.0.get_template(NAME)?.render(request.clone())
    }

    /// Parses and renders an OpenAI request.
    ///
    /// # Errors
    /// As for [`parse`] and [`render`](Self::render).
    pub fn render_json(&self, body: &[u8]) -> Result<String, Error> {
        self.render(&parse(body)?)
    }
}

/// The template's variables for an OpenAI request, with the `arguments` of tool calls decoded.
///
/// # Errors
/// If `body` or an `arguments` string is not JSON.
pub fn parse(body: &[u8]) -> Result<Value, Error> {
    variables(body, |messages| decode_at(&messages, &["tool_calls", "function", "arguments"]))
}

/// The template's variables for a request, with its messages unchanged.
///
/// # Errors
/// If `body` is not JSON.
pub fn parse_verbatim(body: &[u8]) -> Result<Value, Error> {
    variables(body, Ok)
}

fn variables(body: &[u8], repair: fn(Value) -> Result<Value, Error>) -> Result<Value, Error> {
    let body: Value = serde_json::from_slice(body).map_err(invalid)?;
    let field = |key: &str, default: Value| {
        let given = body.get_attr(key).ok().filter(|value| !value.is_undefined());
        (Value::from(key), given.unwrap_or(default))
    };
    let standard = [
        ("messages".into(), repair(body.get_attr("messages")?)?),
        field("tools", ().into()),
        field("documents", ().into()),
        field("add_generation_prompt", true.into()),
    ];
    Ok(Value::from_pairs(pairs(&body.get_attr("chat_template_kwargs")?).chain(standard)))
}

fn pairs(map: &Value) -> impl Iterator<Item = (Value, Value)> + use<> {
    map.as_object().and_then(|map| map.try_iter_pairs()).into_iter().flatten()
}

/// Decodes the JSON strings at `path`, looking through lists. It shares all that is off the path.
fn decode_at(value: &Value, path: &[&str]) -> Result<Value, Error> {
    let Some((step, rest)) = path.split_first() else {
        return value
            .as_str()
            .map_or_else(|| Ok(value.clone()), |text| serde_json::from_str(text).map_err(invalid));
    };
    if value.kind() == minijinja::value::ValueKind::Seq {
        let items: Result<Vec<_>, _> =
            value.try_iter()?.map(|item| decode_at(&item, path)).collect();
        return items.map(Value::from);
    }
    let child = value.get_attr(step).unwrap_or_default();
    if child.is_undefined() {
        return Ok(value.clone());
    }
    Ok(Value::from_pairs(pairs(value).chain([(Value::from(*step), decode_at(&child, rest)?)])))
}

/// minijinja has no `{% generation %}`, which only marks text for training.
fn without_generation_tags(source: &str) -> String {
    let tags = source.split("{%").map(|tag| {
        let statement = tag.split_once("%}").map_or("", |(statement, _)| statement);
        match statement.trim_matches(['-', '+', ' ']) {
            "generation" => tag.replacen("generation", "if true", 1),
            "endgeneration" => tag.replacen("endgeneration", "endif", 1),
            _ => tag.to_owned(),
        }
    });
    tags.collect::<Vec<_>>().join("{%")
}

fn invalid(cause: impl Display) -> Error {
    Error::new(ErrorKind::InvalidOperation, cause.to_string())
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn renders_as_transformers_does() {
        let body = r#"{"messages": [{"tool_calls": [{"function": {"arguments": "{\"z\":[1,2],\"a\":\"<é>\"}"}}]}],
            "chat_template_kwargs": {"bos_token": "<s>"}}"#;
        let cases = [
            ("{{ value | tojson }}", r#"{"z": [1, 2], "a": "<é>"}"#),
            (
                "{{ value | tojson(sort_keys=true, separators=(',', ':')) }}",
                r#"{"a":"<é>","z":[1,2]}"#,
            ),
            ("{{ value.a | tojson(ensure_ascii=true) }}", r#""<\u00e9>""#),
            ("{{ value.z | tojson(indent=1) }}", "[\n 1,\n 2\n]"),
            ("{{ bos_token.upper() }} {{ tools }} {{ add_generation_prompt }}", "<S> None True"),
            ("{% generation -%} {{ strftime_now('%d %b %Y') }}{% endgeneration %}", "05 Mar 2026"),
        ];
        for (source, prompt) in cases {
            let source = format!(
                "{{% set value = messages[0].tool_calls[0].function.arguments %}}\n{source}"
            );
            assert_eq!(Peer::new(&source).unwrap().render_json(body.as_bytes()).unwrap(), prompt);
        }
    }
}
