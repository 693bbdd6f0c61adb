//! minijinja, set up for chat templates: the engine that benchmarks compare with.
//!
//! This is its best case. The template is compiled once, debug information is off, and a body is
//! parsed straight into minijinja's own values.

mod request;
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
pub struct Peer {
    env: Environment<'static>,
    /// transformers copies reasoning to `thinking`. The peer pays for that only where it is read.
    reads_thinking: bool,
}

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
        let reads_thinking =
            [".thinking", "'thinking'", "\"thinking\""].iter().any(|read| source.contains(read));
        Ok(Self { env, reads_thinking })
    }

    /// Sets a variable for requests that do not set it.
    #[must_use]
    pub fn variable(mut self, name: &'static str, value: impl Into<Value>) -> Self {
        self.env.add_global(name, value);
        self
    }

    /// The template's variables for an OpenAI request, with the `arguments` of tool calls decoded.
    ///
    /// # Errors
    /// If `body` or an `arguments` string is not JSON.
    pub fn parse(&self, body: &[u8]) -> Result<Value, Error> {
        request::variables(body, |messages| self.aliased(request::decode_arguments(&messages)?))
    }

    /// As [`parse`](Self::parse), with `arguments` left as they are.
    ///
    /// # Errors
    /// If `body` is not JSON.
    pub fn parse_verbatim(&self, body: &[u8]) -> Result<Value, Error> {
        request::variables(body, |messages| self.aliased(messages))
    }

    fn aliased(&self, messages: Value) -> Result<Value, Error> {
        if self.reads_thinking { request::alias_reasoning(&messages) } else { Ok(messages) }
    }

    /// Renders the result of [`parse`](Self::parse) or [`parse_verbatim`](Self::parse_verbatim).
    ///
    /// # Errors
    /// If the template fails or raises.
    pub fn render(&self, request: &Value) -> Result<String, Error> {
        self.env.get_template(NAME)?.render(request.clone())
    }

    /// Parses and renders an OpenAI request.
    ///
    /// # Errors
    /// As for [`parse`](Self::parse) and [`render`](Self::render).
    pub fn render_json(&self, body: &[u8]) -> Result<String, Error> {
        self.render(&self.parse(body)?)
    }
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
        let body = r#"{"messages": [{"reasoning_content": "Hm.",
            "tool_calls": [{"function": {"arguments": "{\"z\":[1,2],\"a\":\"<é>\"}"}}]}],
            "chat_template_kwargs": {"bos_token": "<s>"}}"#;
        let cases = [
            ("{{ messages[0].thinking }}", "Hm."),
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
