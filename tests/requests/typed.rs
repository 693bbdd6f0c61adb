//! A typed request renders as the JSON that it stands for.

use chat_template::typed::{ChatRequest, ContentPart, Message, Tool, ToolCall};
use chat_template::{Conversation, Options, Renderer};

use crate::{load, mirror, render};

pub const MESSAGES: &[Message<'_>] = &[
    Message::system("Be \"brief\".\n"),
    Message::with_parts(
        "user",
        &[
            ContentPart::Text("Look"),
            ContentPart::ImageUrl("a.png"),
            ContentPart::Json(r#"{"type":"text","text":"here"}"#),
        ],
    )
    .name("ann"),
    Message::assistant("").reasoning("Hm").tool_calls(&[ToolCall {
        id: "c1",
        name: "find",
        arguments: r#"{"z":1,"a":2}"#,
    }]),
    Message::tool("c1", "found"),
    Message::user("Thanks"),
];

pub const TOOLS: &[Tool<'_>] = &[
    Tool::Function { name: "find", description: "Finds", parameters: r#"{"type":"object"}"# },
    Tool::Json(r#"{"type":"function","function":{"name":"stop","strict":true}}"#),
];

const BODY: &str = r#"{
  "messages": [
    {"role": "system", "content": "Be \"brief\".\n"},
    {"role": "user", "content": [
      {"type": "text", "text": "Look"},
      {"type": "image_url", "image_url": {"url": "a.png"}},
      {"type": "text", "text": "here"}], "name": "ann"},
    {"role": "assistant", "content": "", "reasoning_content": "Hm", "tool_calls": [
      {"id": "c1", "type": "function", "function": {"name": "find", "arguments": "{\"z\":1,\"a\":2}"}}]},
    {"role": "tool", "content": "found", "tool_call_id": "c1"},
    {"role": "user", "content": "Thanks"}
  ],
  "tools": [
    {"type": "function", "function": {"name": "find", "description": "Finds", "parameters": {"type": "object"}}},
    {"type": "function", "function": {"name": "stop", "strict": true}}
  ],
  "documents": [{"title": "t"}],
  "tool_choice": "auto",
  "response_format": {"type": "json_object"},
  "reasoning_effort": "low",
  "add_generation_prompt": false,
  "chat_template_kwargs": {"x": 7}
}"#;

#[test]
fn every_field_renders_as_its_json() {
    let (template, variables) = (mirror(), [("x", 7.into())]);
    let request = |messages| {
        ChatRequest::new(messages)
            .tools(TOOLS)
            .documents_json(r#"[{"title":"t"}]"#)
            .tool_choice_json(r#""auto""#)
            .response_format_json(r#"{"type":"json_object"}"#)
            .reasoning_effort("low")
            .add_generation_prompt(false)
            .variables(&variables)
    };
    for options in [Options::default(), Options::verbatim()] {
        let expected = render(&template, &options, BODY).unwrap();
        let mut renderer = Renderer::with_options(&template, options.clone());
        assert_eq!(renderer.render_typed(&request(MESSAGES)).unwrap(), expected);
        let parsed = renderer.parse_typed(&request(MESSAGES)).unwrap();
        assert_eq!(renderer.render(&parsed).unwrap(), expected);

        let mut conversation = Conversation::with_options(&template, options);
        conversation.sync_typed(&request(&MESSAGES[..2])).unwrap();
        assert_eq!(conversation.append_typed(&MESSAGES[2..]).unwrap().prompt, expected);
        assert_eq!(conversation.sync_json(BODY.as_bytes()).unwrap().text, "");
        assert_eq!(conversation.sync_typed(&request(MESSAGES)).unwrap().text, "");
    }
}

#[test]
fn the_final_message_can_be_continued() {
    let mut renderer = Renderer::new(load("{% for it in messages %}{{ it.content }}|{% endfor %}"));
    let messages = [Message::user("Count"), Message::assistant("1, 2")];
    let request = ChatRequest::new(&messages).continue_final_message(true);
    assert_eq!(renderer.render_typed(&request), Ok("Count|1, 2"));
}

#[test]
fn bad_json_inside_has_its_path() {
    let tools = [Tool::Function { name: "f", description: "", parameters: r#"{"a":tru}"# }];
    let mut renderer = Renderer::new(mirror());
    let error = renderer.render_typed(&ChatRequest::new(MESSAGES).tools(&tools)).unwrap_err();
    assert_eq!(error.path(), Some("tools[0].function.parameters.a"));
}
