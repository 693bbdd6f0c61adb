//! Borrowed requests and messages, for programs that build their own.
//!
//! Each type stands for a piece of an OpenAI chat request, and renders as that JSON would.

mod feed;

use crate::options::Variable;

/// A chat request.
#[derive(Clone, Copy, Debug, Default)]
#[must_use]
pub struct ChatRequest<'a> {
    messages: &'a [Message<'a>],
    tools: &'a [Tool<'a>],
    variables: &'a [(&'a str, Variable<'a>)],
    documents: Option<&'a str>,
    tool_choice: Option<&'a str>,
    response_format: Option<&'a str>,
    reasoning_effort: Option<&'a str>,
    add_generation_prompt: Option<bool>,
    continue_final_message: Option<bool>,
}

impl<'a> ChatRequest<'a> {
    /// A request with only these messages.
    pub fn new(messages: &'a [Message<'a>]) -> Self {
        Self { messages, ..Self::default() }
    }

    /// Sets the tools that the model may call.
    pub fn tools(self, tools: &'a [Tool<'a>]) -> Self {
        Self { tools, ..self }
    }

    /// Sets `chat_template_kwargs`, such as `&[("enable_thinking", false.into())]`.
    pub fn variables(self, variables: &'a [(&'a str, Variable<'a>)]) -> Self {
        Self { variables, ..self }
    }

    /// Sets `documents`, from the JSON text of an array.
    pub fn documents_json(self, json: &'a str) -> Self {
        Self { documents: Some(json), ..self }
    }

    /// Sets `tool_choice`, from JSON text.
    pub fn tool_choice_json(self, json: &'a str) -> Self {
        Self { tool_choice: Some(json), ..self }
    }

    /// Sets `response_format`, from JSON text.
    pub fn response_format_json(self, json: &'a str) -> Self {
        Self { response_format: Some(json), ..self }
    }

    /// Sets `reasoning_effort`.
    pub fn reasoning_effort(self, effort: &'a str) -> Self {
        Self { reasoning_effort: Some(effort), ..self }
    }

    /// Sets whether the prompt ends by opening an assistant turn, as it does by default.
    pub fn add_generation_prompt(self, on: bool) -> Self {
        Self { add_generation_prompt: Some(on), ..self }
    }

    /// Sets whether the prompt ends inside the last message, for the model to continue it.
    pub fn continue_final_message(self, on: bool) -> Self {
        Self { continue_final_message: Some(on), ..self }
    }
}

/// One turn of a conversation.
#[derive(Clone, Copy, Debug)]
#[must_use]
pub struct Message<'a> {
    role: &'a str,
    content: Content<'a>,
    name: Option<&'a str>,
    reasoning: Option<&'a str>,
    tool_calls: &'a [ToolCall<'a>],
    tool_call_id: Option<&'a str>,
}

#[derive(Clone, Copy, Debug)]
enum Content<'a> {
    Text(&'a str),
    Parts(&'a [ContentPart<'a>]),
}

impl<'a> Message<'a> {
    /// A message of any role.
    pub const fn new(role: &'a str, text: &'a str) -> Self {
        let content = Content::Text(text);
        Self { role, content, name: None, reasoning: None, tool_calls: &[], tool_call_id: None }
    }

    /// A message of any role whose content is a list of parts.
    pub const fn with_parts(role: &'a str, parts: &'a [ContentPart<'a>]) -> Self {
        Self { content: Content::Parts(parts), ..Self::new(role, "") }
    }

    /// A system message.
    pub const fn system(text: &'a str) -> Self {
        Self::new("system", text)
    }

    /// A user's message.
    pub const fn user(text: &'a str) -> Self {
        Self::new("user", text)
    }

    /// A message of the model.
    pub const fn assistant(text: &'a str) -> Self {
        Self::new("assistant", text)
    }

    /// The result of the tool call with this id.
    pub const fn tool(call_id: &'a str, result: &'a str) -> Self {
        Self { tool_call_id: Some(call_id), ..Self::new("tool", result) }
    }

    /// Sets `name`: the speaker, or the tool that gave this result.
    pub const fn name(self, name: &'a str) -> Self {
        Self { name: Some(name), ..self }
    }

    /// Sets `reasoning_content`.
    pub const fn reasoning(self, text: &'a str) -> Self {
        Self { reasoning: Some(text), ..self }
    }

    /// Sets the calls that the model made in this message.
    pub const fn tool_calls(self, tool_calls: &'a [ToolCall<'a>]) -> Self {
        Self { tool_calls, ..self }
    }
}

/// A piece of a message's content.
#[derive(Clone, Copy, Debug)]
#[non_exhaustive]
pub enum ContentPart<'a> {
    /// `{"type": "text", "text": ..}`
    Text(&'a str),
    /// `{"type": "image_url", "image_url": {"url": ..}}`
    ImageUrl(&'a str),
    /// The JSON text of any other part.
    Json(&'a str),
}

/// A call that the model made.
#[derive(Clone, Copy, Debug)]
pub struct ToolCall<'a> {
    /// What the result refers to it by.
    pub id: &'a str,
    /// The function.
    pub name: &'a str,
    /// The JSON text of an object. As in a request body it is a string, which the default options
    /// decode and verbatim options do not.
    pub arguments: &'a str,
}

/// A tool that the model may call.
#[derive(Clone, Copy, Debug)]
pub enum Tool<'a> {
    /// `{"type": "function", "function": {"name": .., "description": .., "parameters": ..}}`
    Function {
        /// The function's name.
        name: &'a str,
        /// What it does.
        description: &'a str,
        /// The JSON text of the schema of its arguments.
        parameters: &'a str,
    },
    /// The JSON text of the whole tool.
    Json(&'a str),
}
