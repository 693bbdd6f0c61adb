//! Builds the values that typed requests stand for.

use super::{ChatRequest, Content, ContentPart, Message, Tool, ToolCall};
use crate::error::Result;
use crate::limits::Limits;
use crate::options::Variable;
use crate::request::builder::{Builder, holds_word};
use crate::request::json::read_value;
use crate::request::sink::{Part, Sink, Source};
use crate::value::{Value, Word, Workspace};

impl Source for &[Message<'_>] {
    fn feed(self, sink: &mut impl Sink, work: &mut Workspace, limits: &Limits) -> Result<()> {
        (sink.begin_messages()..).zip(self).try_for_each(|(index, it)| {
            sink.put(Part::Message(index), work, limits, |builder| message(builder, it))
        })
    }
}

impl Source for &ChatRequest<'_> {
    fn feed(self, sink: &mut impl Sink, work: &mut Workspace, limits: &Limits) -> Result<()> {
        self.messages.feed(sink, work, limits)?;
        let mut put = |name, build: &dyn Fn(&mut Builder<'_>) -> Result<Value>| {
            sink.put(Part::Field(name), work, limits, build)
        };
        if !self.tools.is_empty() {
            put(Word::Tools, &|builder| list(builder, self.tools, tool))?;
        }
        for (name, json) in [
            (Word::Documents, self.documents),
            (Word::ToolChoice, self.tool_choice),
            (Word::ResponseFormat, self.response_format),
        ] {
            if let Some(json) = json {
                put(name, &|builder| read_value(json, builder))?;
            }
        }
        for (name, value) in [
            (Word::ReasoningEffort, self.reasoning_effort.map(Variable::Str)),
            (Word::AddGenerationPrompt, self.add_generation_prompt.map(Variable::Bool)),
            (Word::ContinueFinalMessage, self.continue_final_message.map(Variable::Bool)),
        ] {
            if let Some(value) = value {
                put(name, &|builder| variable(builder, value))?;
            }
        }
        if !self.variables.is_empty() {
            put(Word::ChatTemplateKwargs, &|builder| variables(builder, self.variables))?;
        }
        Ok(())
    }
}

fn message(builder: &mut Builder<'_>, message: &Message<'_>) -> Result<Value> {
    map(builder, |builder| {
        text(builder, Word::Role, message.role)?;
        member(builder, Word::Content, |builder| match message.content {
            Content::Text(text) => builder.text(text, false),
            Content::Parts(parts) => list(builder, parts, content_part),
        })?;
        for (key, value) in [
            (Word::Name, message.name),
            (Word::ReasoningContent, message.reasoning),
            (Word::ToolCallId, message.tool_call_id),
        ] {
            value.map_or(Ok(()), |value| text(builder, key, value))?;
        }
        if message.tool_calls.is_empty() {
            return Ok(());
        }
        member(builder, Word::ToolCalls, |builder| list(builder, message.tool_calls, tool_call))
    })
}

fn content_part(builder: &mut Builder<'_>, part: &ContentPart<'_>) -> Result<Value> {
    match *part {
        ContentPart::Text(content) => map(builder, |builder| {
            tagged(builder, Word::Text.as_str(), |builder| builder.text(content, false))
        }),
        ContentPart::ImageUrl(url) => map(builder, |builder| {
            tagged(builder, "image_url", |builder| variables(builder, &[("url", url.into())]))
        }),
        ContentPart::Json(json) => read_value(json, builder),
    }
}

fn tool_call(builder: &mut Builder<'_>, call: &ToolCall<'_>) -> Result<Value> {
    map(builder, |builder| {
        text(builder, Word::Id, call.id)?;
        function(builder, call.name, |builder| text(builder, Word::Arguments, call.arguments))
    })
}

fn tool(builder: &mut Builder<'_>, tool: &Tool<'_>) -> Result<Value> {
    match *tool {
        Tool::Function { name, description, parameters } => map(builder, |builder| {
            function(builder, name, |builder| {
                text(builder, Word::Description, description)?;
                member(builder, Word::Parameters, |builder| read_value(parameters, builder))
            })
        }),
        Tool::Json(json) => read_value(json, builder),
    }
}

fn variables(builder: &mut Builder<'_>, pairs: &[(&str, Variable<'_>)]) -> Result<Value> {
    map(builder, |builder| {
        pairs.iter().try_for_each(|&(name, value)| {
            let key = builder.text(name, true)?;
            builder.member(key, |builder| variable(builder, value))
        })
    })
}

fn variable(builder: &mut Builder<'_>, value: Variable<'_>) -> Result<Value> {
    match value {
        Variable::Bool(value) => Ok(builder.scalar(Value::bool(value))),
        Variable::Int(value) => Ok(builder.scalar(Value::int(value))),
        Variable::Str(text) => builder.text(text, false),
    }
}

/// Adds `"type": "function", "function": {"name": name, ..}`.
fn function(
    builder: &mut Builder<'_>,
    name: &str,
    rest: impl FnOnce(&mut Builder<'_>) -> Result<()>,
) -> Result<()> {
    tagged(builder, Word::Function.as_str(), |builder| {
        map(builder, |builder| text(builder, Word::Name, name).and_then(|()| rest(builder)))
    })
}

/// Adds `"type": tag, tag: ..`.
fn tagged(
    builder: &mut Builder<'_>,
    tag: &str,
    build: impl FnOnce(&mut Builder<'_>) -> Result<Value>,
) -> Result<()> {
    let tag = builder.text(tag, true)?;
    member(builder, Word::Type, |_| Ok(tag))?;
    builder.member(tag, build)
}

fn text(builder: &mut Builder<'_>, key: Word, text: &str) -> Result<()> {
    member(builder, key, |builder| builder.text(text, holds_word(Value::word(key))))
}

fn member(
    builder: &mut Builder<'_>,
    key: Word,
    build: impl FnOnce(&mut Builder<'_>) -> Result<Value>,
) -> Result<()> {
    builder.member(builder.word(key), build)
}

fn map(
    builder: &mut Builder<'_>,
    fill: impl FnOnce(&mut Builder<'_>) -> Result<()>,
) -> Result<Value> {
    let start = builder.open()?;
    fill(builder)?;
    Ok(builder.close_map(start))
}

fn list<T>(
    builder: &mut Builder<'_>,
    items: &[T],
    build: impl Fn(&mut Builder<'_>, &T) -> Result<Value>,
) -> Result<Value> {
    let start = builder.open()?;
    items.iter().try_for_each(|item| builder.item(start, |builder| build(builder, item)))?;
    Ok(builder.close_list(start))
}
