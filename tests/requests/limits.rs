//! Each limit allows what reaches it, and names itself for what is past it.

use chat_template::typed::{ChatRequest, Message};
use chat_template::{Conversation, Error, ErrorKind, Limits, Options, Renderer};
use serde_json::{Value, json};

use crate::{load, mirror, render, saying, with_x};

fn limited(set: impl FnOnce(&mut Limits)) -> Options {
    let mut limits = Limits::default();
    set(&mut limits);
    Options::default().limits(limits)
}

#[track_caller]
fn assert_past<T: std::fmt::Debug>(outcome: Result<T, Error>, limit: &str) {
    let error = outcome.unwrap_err();
    assert_eq!(error.kind(), ErrorKind::Limit, "{error}");
    assert!(error.message().contains(&format!("`{limit}`")), "{error}");
}

fn nested(depth: usize) -> String {
    "[".repeat(depth) + &"]".repeat(depth)
}

#[test]
fn body_bytes() {
    let (template, body) = (mirror(), saying("hello"));
    let options = limited(|limits| limits.body_bytes = body.len());
    render(&template, &options, &body).unwrap();
    assert_past(render(&template, &options, format!("{body} ")), "body_bytes");

    let mut renderer = Renderer::with_options(&template, options);
    renderer.render_serde(&serde_json::from_str::<Value>(&body).unwrap()).unwrap();
    assert_past(renderer.render_typed(&ChatRequest::new(&[Message::user(&body)])), "body_bytes");
    assert_past(renderer.render_serde(&json!({"messages": [vec![0; 100]]})), "body_bytes");
}

#[test]
fn body_bytes_bounds_all_that_was_appended() {
    let options = limited(|limits| limits.body_bytes = 1000);
    let mut conversation = Conversation::with_options(mirror(), options);
    let messages = format!(r#"[{{"role":"user","content":"{}"}}]"#, "a".repeat(400));
    conversation.append_json(messages.as_bytes()).unwrap();
    conversation.append_json(messages.as_bytes()).unwrap();
    assert_past(conversation.append_json(messages.as_bytes()), "body_bytes");
    assert_eq!(conversation.message_count(), 2);
}

#[test]
fn depth() {
    let (template, options) = (mirror(), limited(|limits| limits.depth = 6));
    let mut renderer = Renderer::with_options(&template, options.clone());
    let parsed = |body: &str| serde_json::from_str::<Value>(body).unwrap();
    let ignored = |depth| saying("").replacen('{', &format!(r#"{{"n":{},"#, nested(depth)), 1);
    render(&template, &options, with_x(&nested(4))).unwrap();
    render(&template, &options, ignored(5)).unwrap();
    renderer.render_serde(&parsed(&with_x(&nested(4)))).unwrap();
    assert_past(render(&template, &options, with_x(&nested(5))), "depth");
    assert_past(render(&template, &options, ignored(6)), "depth");
    assert_past(renderer.render_serde(&parsed(&with_x(&nested(5)))), "depth");
}

#[test]
fn no_depth_overflows_the_stack() {
    let (template, options) = (mirror(), limited(|limits| limits.depth = usize::MAX));
    let objects = |depth| r#"{"a":"#.repeat(depth) + "0" + &"}".repeat(depth);
    render(&template, &Options::default(), with_x(&objects(200))).unwrap();
    for json in [nested(100_000), objects(100_000)] {
        assert_past(render(&template, &options, with_x(&json)), "depth");
        assert_past(render(&template, &options, format!(r#"{{"n":{json}}}"#)), "depth");
    }
}

#[test]
fn messages() {
    let (template, options) = (mirror(), limited(|limits| limits.messages = 2));
    let list = |count| json!(vec![json!({"role": "user", "content": ""}); count]);
    let body = |count| json!({"messages": list(count)});
    render(&template, &options, body(2).to_string()).unwrap();
    assert_past(render(&template, &options, body(3).to_string()), "messages");

    let mut conversation = Conversation::with_options(&template, options);
    assert_past(conversation.sync_serde(&body(3)), "messages");
    conversation.sync_serde(&body(2)).unwrap();
    assert_past(conversation.append_json(list(1).to_string().as_bytes()), "messages");
    assert_past(conversation.append_typed(&[Message::user("")]), "messages");
}

#[test]
fn output_bytes() {
    let template = load("{{ messages[0].content }}");
    let options = limited(|limits| limits.output_bytes = 2000);
    render(&template, &options, saying(&"a".repeat(2000))).unwrap();
    assert_past(render(&template, &options, saying(&"a".repeat(2001))), "output_bytes");
}
