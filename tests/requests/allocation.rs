//! No way to give a request allocates once it has been used.

use chat_template::typed::ChatRequest;
use chat_template::{Conversation, Options, Renderer};
use chat_template_testkit::workloads;
use serde_json::Value;

use crate::mirror;
use crate::typed::{MESSAGES, TOOLS};

#[track_caller]
fn assert_warm_after_one(mut call: impl FnMut()) {
    call();
    assert_eq!(allocation_counter::measure(call).count_total, 0);
}

#[test]
fn rendering() {
    let (template, body) = (mirror(), workloads::agent(1, 12).json());
    let value: Value = serde_json::from_str(&body).unwrap();
    let escaped = body.replace("bench", r"b\u0065nch").replace("def ", r"d\u0065f ");
    let typed = ChatRequest::new(MESSAGES).tools(TOOLS);
    let foreign = Renderer::with_options(&template, Options::verbatim());
    let foreign = foreign.parse(body.as_bytes()).unwrap();
    let mut renderer = Renderer::new(&template);
    let (request, mut prompt) = (renderer.parse(body.as_bytes()).unwrap(), String::new());

    assert_warm_after_one(|| _ = renderer.render_json(body.as_bytes()).unwrap());
    assert_warm_after_one(|| _ = renderer.render_json(escaped.as_bytes()).unwrap());
    assert_warm_after_one(|| _ = renderer.render_serde(&value).unwrap());
    assert_warm_after_one(|| _ = renderer.render_typed(&typed).unwrap());
    assert_warm_after_one(|| _ = renderer.render(&request).unwrap());
    assert_warm_after_one(|| _ = renderer.render(&foreign).unwrap());
    assert_warm_after_one(|| {
        prompt.clear();
        renderer.render_into(&request, &mut prompt).unwrap();
    });
}

#[test]
fn syncing_and_appending_text() {
    let body = workloads::agent(1, 12);
    let (earlier, last) = body.split_last(2);
    let (whole, earlier) = (body.json(), earlier.json());
    let mut conversation = Conversation::new(mirror());
    conversation.sync_json(whole.as_bytes()).unwrap();
    assert_warm_after_one(|| {
        conversation.sync_json(earlier.as_bytes()).unwrap();
        conversation.append_json(last.as_bytes()).unwrap();
        conversation.rewind(10).unwrap();
        conversation.sync_json(whole.as_bytes()).unwrap();
    });
}

#[test]
fn syncing_and_appending_values() {
    let (earlier, last) = workloads::agent(1, 12).split_last(2);
    let [earlier, last] =
        [earlier.json(), last].map(|it| serde_json::from_str::<Value>(&it).unwrap());
    let mut conversation = Conversation::new(mirror());
    conversation.sync_serde(&earlier).unwrap();
    conversation.append_serde(&last).unwrap();
    assert_warm_after_one(|| {
        conversation.sync_serde(&earlier).unwrap();
        conversation.append_serde(&last).unwrap();
    });
    assert_warm_after_one(|| {
        conversation.sync_typed(&ChatRequest::new(&MESSAGES[..2]).tools(TOOLS)).unwrap();
        conversation.append_typed(&MESSAGES[2..]).unwrap();
    });
}
