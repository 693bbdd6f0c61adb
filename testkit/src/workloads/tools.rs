//! Made-up tools, calls of them, and their results.

use super::text::Writer;
use crate::json::{self, array, message, object, string};
use crate::{chance, pick};

/// What a parameter accepts.
enum Schema {
    String,
    Enum(Vec<String>),
    Integer(u32),
    Number,
    Boolean,
    Array(Box<Schema>),
    Object(Vec<(String, Schema)>),
}

pub(super) struct Tool {
    name: String,
    parameters: Schema,
}

impl Writer {
    pub(super) fn tool(&mut self) -> Tool {
        let fields = self.rng.usize(3..=6);
        Tool { name: self.identifier(), parameters: self.object_schema(2, fields) }
    }

    /// A schema with at most `depth` further levels of containers.
    fn schema(&mut self, depth: usize) -> Schema {
        match self.rng.u8(..if depth == 0 { 7 } else { 9 }) {
            0..3 => Schema::String,
            3 => Schema::Enum((0..4).map(|_| string(&self.rare_word())).collect()),
            4 => Schema::Integer(self.rng.u32(10..=5000)),
            5 => Schema::Number,
            6 => Schema::Boolean,
            7 => Schema::Array(Box::new(self.schema(depth - 1))),
            _ => {
                let fields = self.rng.usize(2..=3);
                self.object_schema(depth - 1, fields)
            }
        }
    }

    fn object_schema(&mut self, depth: usize, fields: usize) -> Schema {
        Schema::Object((0..fields).map(|_| (self.identifier(), self.schema(depth))).collect())
    }

    /// The tool as an item of `tools`.
    pub(super) fn declaration(&mut self, tool: &Tool) -> String {
        json::tool(&tool.name, &self.prose(250), &object(&self.keywords(&tool.parameters)))
    }

    fn keywords(&mut self, schema: &Schema) -> Vec<(&'static str, String)> {
        let (kind, mut keywords) = match schema {
            Schema::String => ("string", vec![]),
            Schema::Enum(values) => ("string", vec![("enum", array(values))]),
            Schema::Integer(max) => {
                ("integer", vec![("minimum", "0".into()), ("maximum", max.to_string())])
            }
            Schema::Number => {
                ("number", vec![("default", pick(&mut self.rng, &[0.25, 0.7, 1.5]).to_string())])
            }
            Schema::Boolean => ("boolean", vec![]),
            Schema::Array(item) => ("array", vec![("items", self.described(item))]),
            Schema::Object(fields) => {
                let properties: Vec<_> =
                    fields.iter().map(|(key, value)| (&**key, self.described(value))).collect();
                let required: Vec<_> = fields[..2].iter().map(|(key, _)| string(key)).collect();
                (
                    "object",
                    vec![("properties", object(&properties)), ("required", array(&required))],
                )
            }
        };
        keywords.insert(0, ("type", string(kind)));
        keywords
    }

    fn described(&mut self, schema: &Schema) -> String {
        let mut keywords = self.keywords(schema);
        keywords.insert(1, ("description", string(&self.sentence())));
        object(&keywords)
    }

    /// A value that satisfies `schema`, spaced as models write JSON.
    fn instance(&mut self, schema: &Schema) -> String {
        match schema {
            Schema::String if chance(&mut self.rng, 0.2) => string(&self.code(400)),
            Schema::String => string(&self.prose(30)),
            Schema::Enum(values) => pick(&mut self.rng, values).clone(),
            Schema::Integer(max) => self.rng.u32(..=max).to_string(),
            Schema::Number => format!("{:?}", f64::from(self.rng.u32(..=10_000)) / 100.0),
            Schema::Boolean => self.rng.bool().to_string(),
            Schema::Array(item) => {
                let items: Vec<_> = (0..self.rng.u8(1..=3)).map(|_| self.instance(item)).collect();
                format!("[{}]", items.join(", "))
            }
            Schema::Object(fields) => {
                let field = |(key, value): &(String, Schema)| {
                    format!("\"{key}\": {}", self.instance(value))
                };
                format!("{{{}}}", fields.iter().map(field).collect::<Vec<_>>().join(", "))
            }
        }
    }

    fn search_results(&mut self) -> String {
        let rows = (0..self.rng.u8(3..=14)).map(|id| {
            let (file, text) = (self.identifier(), string(&self.sentence()));
            format!(r#"{{"id": {id}, "path": "src/{file}.py", "text": {text}}}"#)
        });
        format!("[{}]", rows.collect::<Vec<_>>().join(", "))
    }

    /// An assistant message that calls one of `tools`, and the tool's result.
    pub(super) fn exchange(&mut self, tools: &[Tool]) -> [String; 2] {
        let tool = pick(&mut self.rng, tools);
        let id = format!("call_{:024x}", self.rng.u128(..1 << 96));
        let call = json::tool_call(&id, &tool.name, &string(&self.instance(&tool.parameters)));
        let calls = ("tool_calls", array(&[call]));
        let assistant = if chance(&mut self.rng, 0.15) {
            message("assistant", &string(&self.prose(100)), &[calls])
        } else {
            message("assistant", "\"\"", &[("reasoning_content", string(&self.prose(550))), calls])
        };
        let result =
            if chance(&mut self.rng, 0.6) { self.code(1600) } else { self.search_results() };
        let result =
            [("role", string("tool")), ("tool_call_id", string(&id)), ("content", string(&result))];
        [assistant, object(&result)]
    }
}
