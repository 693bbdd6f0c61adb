//! The tools that a request declares.

use std::collections::BTreeMap;

use chat_template_runtime::{Error, ErrorKind};
use serde::de::Error as _;
use serde::{Deserialize, Deserializer};
use serde_json::Value;

use super::schema::Parameters;

/// The names of a request's tools and the types of their parameters. The default has no tools.
///
/// It deserialises from a request's `tools`: an array of `{"type": "function", "function": {..}}`
/// or of bare functions, or `null`. Tools of other types are skipped.
#[derive(Clone, Debug, Default)]
pub struct Tools {
    names: BTreeMap<String, ToolId>,
    parameters: Vec<Parameters>,
}

#[derive(Clone, Copy, Debug)]
pub(super) struct ToolId(usize);

impl Tools {
    /// Reads a JSON array of tools, or a whole chat request, whose `tools` may be absent.
    ///
    /// # Errors
    ///
    /// If the JSON is malformed or is neither of those, or a function has no name.
    pub fn from_json(json: &[u8]) -> Result<Self, Error> {
        #[derive(Deserialize)]
        struct Request {
            tools: Option<Tools>,
            messages: Option<serde::de::IgnoredAny>,
        }

        let json = json.trim_prefix("\u{feff}".as_bytes());
        let tools = if json.trim_ascii_start().starts_with(b"{") {
            serde_json::from_slice(json).and_then(|request| match request {
                Request { tools: None, messages: None } => Err(serde_json::Error::custom(
                    "expected an array of tools, or a request with `tools` or `messages`",
                )),
                Request { tools, .. } => Ok(tools.unwrap_or_default()),
            })
        } else {
            serde_json::from_slice(json)
        };
        tools.map_err(|cause| Error::new(ErrorKind::Request, format_args!("bad tools: {cause}")))
    }

    pub(super) fn find(&self, name: &str) -> Option<ToolId> {
        self.names.get(name).copied()
    }

    pub(super) fn parameters(&self, tool: Option<ToolId>) -> Option<&Parameters> {
        self.parameters.get(tool?.0)
    }
}

impl<'de> Deserialize<'de> for Tools {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        let mut tools = Self::default();
        let list = Option::<Vec<Value>>::deserialize(deserializer)?;
        for (index, tool) in list.iter().flatten().enumerate() {
            let function = tool.get("function").unwrap_or(tool);
            let Some(name) = function["name"].as_str() else {
                if tool["type"].as_str().is_some_and(|kind| kind != "function") {
                    continue;
                }
                return Err(D::Error::custom(format_args!("tools[{index}] has no function name")));
            };
            let schema = function.get("parameters").unwrap_or(&function["input_schema"]);
            tools.names.insert(name.to_owned(), ToolId(tools.parameters.len()));
            tools.parameters.push(Parameters::new(schema));
        }
        Ok(tools)
    }
}
