//! A call that has held this size before allocates nothing.

use allocation_counter::measure;
use chat_template::templates::{ChatMl, Hy3, Qwen36, Qwen36AppendOnly};
use chat_template::{Conversation, Renderer, Template};
use chat_template_testkit::{Body, workloads};

const TEMPLATES: [(&str, &dyn Template); 4] = [
    ("Qwen36", &Qwen36),
    ("Qwen36AppendOnly", &Qwen36AppendOnly),
    ("Hy3", &Hy3),
    ("ChatMl", &ChatMl),
];

/// `count` makes the call for a body, and gives the allocations of a warm one.
fn assert_none(count: impl Fn(&dyn Template, &Body) -> u64) {
    for body in [workloads::chat(1, 12), workloads::agent(2, 24)] {
        for (name, template) in TEMPLATES {
            assert_eq!(count(template, &body), 0, "{name}, {} messages", body.messages.len());
        }
    }
}

#[test]
fn a_warm_render_json_allocates_nothing() {
    assert_none(|template, body| {
        let (mut renderer, body) = (Renderer::new(template), body.json());
        let mut render = || _ = renderer.render_json(body.as_bytes()).unwrap();
        render();
        measure(render).count_total
    });
}

#[test]
fn a_warm_render_allocates_nothing() {
    assert_none(|template, body| {
        let mut renderer = Renderer::new(template);
        let request = renderer.parse(body.json().as_bytes()).unwrap();
        let mut render = || _ = renderer.render(&request).unwrap();
        render();
        measure(render).count_total
    });
}

#[test]
fn a_warm_append_json_allocates_nothing() {
    assert_none(|template, body| {
        let (start, messages) = body.split_last(2);
        let mut conversation = Conversation::new(template);
        let mut play = || {
            conversation.sync_json(start.json().as_bytes()).unwrap();
            measure(|| _ = conversation.append_json(messages.as_bytes()).unwrap()).count_total
        };
        play();
        play()
    });
}
