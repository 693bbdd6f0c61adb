//! Messages and deltas in the shapes of OpenAI's chat completions.

use serde::ser::SerializeMap;
use serde::{Serialize, Serializer};

use super::message::{Delta, FinishReason, Message, ToolCall, ToolCallDelta};

/// The fields that every object of one chat completion repeats.
///
/// ```
/// use chat_template::reply::{Completion, Format, Parser, Tools};
///
/// let completion = Completion { id: "chatcmpl-1", model: "qwen", created: 1_772_719_629 };
/// let mut parser = Parser::new(Format::Qwen3Xml, Tools::default());
/// let chunk = serde_json::to_value(completion.chunk(parser.push("Hello")))?;
/// assert_eq!(chunk["choices"][0]["delta"]["content"], "Hello");
/// # Ok::<(), serde_json::Error>(())
/// ```
#[derive(Clone, Copy, Debug)]
pub struct Completion<'a> {
    /// The completion's id.
    pub id: &'a str,
    /// The model's name.
    pub model: &'a str,
    /// When the completion began, in seconds since the Unix epoch.
    pub created: u64,
}

impl<'a> Completion<'a> {
    /// A `chat.completion.chunk`, the data of one server-sent event.
    pub fn chunk(self, delta: Delta<'a>) -> impl Serialize + 'a {
        self.object("chat.completion.chunk", Body::Delta(delta), delta.finish_reason())
    }

    /// A `chat.completion`. To add `usage`, flatten it into a struct that has one.
    pub fn response(self, message: &'a Message) -> impl Serialize + 'a {
        self.object("chat.completion", Body::Message(message), message.finish_reason())
    }

    fn object(
        self,
        object: &'a str,
        body: Body<'a>,
        finish_reason: Option<FinishReason>,
    ) -> Object<'a> {
        let Self { id, model, created } = self;
        let choices = [Choice { index: 0, body, logprobs: (), finish_reason }];
        Object { id, object, created, model, choices }
    }
}

#[derive(Serialize)]
struct Object<'a> {
    id: &'a str,
    object: &'a str,
    created: u64,
    model: &'a str,
    choices: [Choice<'a>; 1],
}

#[derive(Serialize)]
struct Choice<'a> {
    index: u32,
    #[serde(flatten)]
    body: Body<'a>,
    logprobs: (),
    finish_reason: Option<FinishReason>,
}

#[derive(Serialize)]
#[serde(rename_all = "lowercase")]
enum Body<'a> {
    Delta(Delta<'a>),
    Message(&'a Message),
}

#[derive(Serialize)]
struct Call<'a> {
    #[serde(skip_serializing_if = "Option::is_none")]
    index: Option<usize>,
    #[serde(skip_serializing_if = "Option::is_none")]
    id: Option<&'a str>,
    #[serde(rename = "type", skip_serializing_if = "Option::is_none")]
    kind: Option<&'a str>,
    function: Function<'a>,
}

#[derive(Serialize)]
struct Function<'a> {
    #[serde(skip_serializing_if = "Option::is_none")]
    name: Option<&'a str>,
    arguments: &'a str,
}

impl Serialize for ToolCall<'_> {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        let function = Function { name: Some(self.name), arguments: self.arguments };
        Call { index: None, id: Some(self.id), kind: Some("function"), function }
            .serialize(serializer)
    }
}

impl Serialize for ToolCallDelta<'_> {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        let Self { index, id, name, arguments } = *self;
        let (kind, function) = (id.and(Some("function")), Function { name, arguments });
        Call { index: Some(index), id, kind, function }.serialize(serializer)
    }
}

impl Serialize for Message {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        let mut map = serializer.serialize_map(None)?;
        map.serialize_entry("role", "assistant")?;
        map.serialize_entry("content", &non_empty(self.content()))?;
        optional(&mut map, "reasoning_content", non_empty(self.reasoning()))?;
        optional(&mut map, "tool_calls", List::non_empty(self.tool_calls()))?;
        optional(&mut map, "cut_off_tool_call", self.cut_off_call())?;
        map.end()
    }
}

impl Serialize for Delta<'_> {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        let mut map = serializer.serialize_map(None)?;
        optional(&mut map, "role", self.is_first().then_some("assistant"))?;
        optional(&mut map, "reasoning_content", non_empty(self.reasoning()))?;
        optional(&mut map, "content", non_empty(self.content()))?;
        optional(&mut map, "tool_calls", List::non_empty(self.tool_calls()))?;
        map.end()
    }
}

/// Serialises an iterator without collecting it.
struct List<I>(I);

impl<I: Iterator + Clone> List<I> {
    fn non_empty(items: I) -> Option<Self> {
        items.clone().next().map(|_| Self(items))
    }
}

impl<I: Iterator<Item: Serialize> + Clone> Serialize for List<I> {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        serializer.collect_seq(self.0.clone())
    }
}

fn non_empty(text: &str) -> Option<&str> {
    Some(text).filter(|text| !text.is_empty())
}

fn optional<M: SerializeMap>(
    map: &mut M,
    key: &str,
    value: Option<impl Serialize>,
) -> Result<(), M::Error> {
    value.map_or(Ok(()), |value| map.serialize_entry(key, &value))
}
