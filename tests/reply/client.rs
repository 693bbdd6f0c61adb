//! Streams a reply through a parser and adds up the deltas, as a client does.

use chat_template::reply::{Delta, FinishReason, Format, Parser, Stop, Tools};

pub const TOOLS: &str = r#"[{"type": "function", "function": {"name": "put", "parameters": {
    "type": "object",
    "properties": {
        "text": {"type": "string"},
        "label": {"anyOf": [{"type": "string"}, {"type": "null"}]},
        "count": {"type": "integer"},
        "ratio": {"type": "number"},
        "force": {"type": "boolean"},
        "items": {"type": "array"},
        "extra": {"type": "object"}
    }
}}}]"#;

pub const FORMATS: [&str; 3] = ["qwen3_xml", "hy3", "hy3:opensource"];

/// A parser for [`TOOLS`].
pub fn parser(format: &str) -> Parser {
    let format: Format = format.parse().unwrap();
    Parser::new(format, Tools::from_json(TOOLS.as_bytes()).unwrap())
}

/// A name and the JSON of its arguments.
pub type Call = (String, String);

#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Reply {
    pub reasoning: String,
    pub content: String,
    pub calls: Vec<Call>,
    pub cut_off: Option<Call>,
}

/// Parses `chunks`, and checks what holds for every reply: the stream adds up to the message, a
/// complete call has a JSON object for arguments, and the finish reason is true.
pub fn stream<'a>(
    parser: &mut Parser,
    in_reasoning: bool,
    chunks: impl IntoIterator<Item = &'a str>,
    stop: Stop,
) -> Reply {
    let mut reply = Reply::default();
    parser.start_in_reasoning(in_reasoning);
    for chunk in chunks {
        assert_eq!(reply.add(parser.push(chunk)), None);
    }
    let finish_reason = reply.add(parser.finish(stop));

    let message = parser.message();
    assert_eq!((&*reply.reasoning, &*reply.content), (message.reasoning(), message.content()));
    reply.cut_off = message.cut_off_call().map(|call| (call.name.into(), call.arguments.into()));
    if reply.calls.len() > message.tool_calls().len() {
        assert_eq!(reply.calls.pop(), reply.cut_off);
    }
    assert_eq!(reply.calls.len(), message.tool_calls().len());
    for (call, (name, arguments)) in message.tool_calls().zip(&reply.calls) {
        assert_eq!((call.name, call.arguments), (&**name, &**arguments));
        let object = serde_json::from_str::<serde_json::Map<_, _>>(arguments);
        assert!(object.is_ok(), "{arguments}: {object:?}");
    }
    let expected = match stop {
        Stop::EndOfTurn if reply.cut_off.is_none() && reply.calls.is_empty() => FinishReason::Stop,
        Stop::EndOfTurn if reply.cut_off.is_none() => FinishReason::ToolCalls,
        _ => FinishReason::Length,
    };
    assert_eq!((finish_reason, message.finish_reason()), (Some(expected), Some(expected)));
    reply
}

impl Reply {
    fn add(&mut self, delta: Delta<'_>) -> Option<FinishReason> {
        self.reasoning += delta.reasoning();
        self.content += delta.content();
        for call in delta.tool_calls() {
            let is_new = call.index == self.calls.len();
            assert_eq!((call.id.is_some(), call.name.is_some()), (is_new, is_new));
            self.calls.extend(call.name.map(|name| (name.into(), String::new())));
            self.calls[call.index].1 += call.arguments;
        }
        delta.finish_reason()
    }
}

/// Cuts `text` into chunks of at least `size()` bytes, between characters.
pub fn chunks(mut text: &str, mut size: impl FnMut() -> usize) -> impl Iterator<Item = &str> {
    std::iter::from_fn(move || {
        let (chunk, rest) =
            (!text.is_empty()).then(|| text.split_at(text.ceil_char_boundary(size())))?;
        text = rest;
        Some(chunk)
    })
}
