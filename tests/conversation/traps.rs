//! Runs of calls that seeded games seldom or never make.

use chat_template::templates::Qwen36;
use chat_template::{Conversation, ErrorKind, Limits, Loaded, Options, Renderer, Spans, Template};
use chat_template_testkit::json::{message, string};
use chat_template_testkit::{Body, workloads};

use crate::play::common_prefix;
use crate::work::Talk;

/// A request from words such as `user:hi`.
fn body(messages: &str) -> Body {
    let parts = messages.split(' ').map(|word| word.split_once(':').unwrap());
    let messages = parts.map(|(role, text)| message(role, &string(text), &[])).collect();
    Body { messages, ..Body::default() }
}

/// Syncs each body in turn, and compares the update with a full render.
fn check(template: impl Template, options: Options, bodies: &[Body]) {
    let mut conversation = Conversation::with_options(&template, options.clone());
    let mut renderer = Renderer::with_options(&template, options);
    for json in bodies.iter().map(Body::json) {
        let old = conversation.prompt().to_owned();
        let expected = renderer.render_json(json.as_bytes()).unwrap();
        let update = conversation.sync_json(json.as_bytes()).unwrap();
        assert_eq!((update.prompt, update.keep), (expected, common_prefix(&old, expected)));
        let spans = |spans: Option<Spans<'_>>| spans.map(|it| it.iter().collect::<Vec<_>>());
        assert_eq!(spans(update.spans), spans(renderer.spans()));
    }
}

fn loaded(source: &str) -> Loaded {
    Loaded::from_source(source).unwrap()
}

#[test]
fn an_error_in_the_middle_leaves_the_old_state_whole() {
    let template = loaded(include_str!("flat/error_in_the_middle.jinja"));
    let mut conversation = Conversation::with_options(template, Options::verbatim());
    let old = conversation.sync_json(body("user:a assistant:b").json().as_bytes()).unwrap();
    let old = old.prompt.to_owned();
    let error = conversation.sync_json(body("user:c system:d").json().as_bytes()).unwrap_err();
    assert_eq!((error.kind(), conversation.prompt()), (ErrorKind::Raised, &*old));
    let update = conversation.append_json(br#"[{"role":"user","content":"e"}]"#).unwrap();
    assert_eq!((update.keep, update.text), (old.len(), "{'role': 'user', 'content': 'e'}"));
}

#[test]
fn a_repeated_message_equals_the_earlier_one() {
    let bodies = ["user:a assistant:b user:c", "user:a assistant:b user:c assistant:d user:a"];
    let template = loaded(include_str!("flat/equality_is_deep.jinja"));
    check(template, Options::verbatim(), &[bodies[0], bodies[1], bodies[0]].map(body));
}

#[test]
fn equal_text_from_another_message_is_another_input() {
    let template = loaded(
        "{% set text = messages[0 if messages | length > 2 else 1].content %}\
         {% set trimmed = text | trim %}{{ trimmed }}{{ messages | length }}{{ trimmed }}",
    );
    let bodies = ["user:aa user:aa", "user:aa user:aa user:c", "user:aa user:bb user:c"];
    check(template, Options::verbatim(), &bodies.map(body));
}

#[test]
fn repairs_move_and_edit_messages() {
    let bodies = [
        "system:a user:b",
        "system:a system:c user:b",
        "system:a system:d user:b assistant:e system:f",
        "system:a user:b assistant:e",
    ];
    check(Qwen36, Options::default(), &bodies.map(body));
}

#[test]
fn fields_after_the_messages_can_change() {
    let mut bodies = ["user:a"; 3].map(body);
    bodies[1].set("chat_template_kwargs", r#"{"enable_thinking":false}"#);
    bodies[2].set("add_generation_prompt", "false");
    check(Qwen36, Options::default(), &bodies);
}

#[test]
fn a_continued_message_is_rendered_again_in_the_next_call() {
    let (open, closed) = ("user:a assistant:b", "user:a assistant:b user:c assistant:d");
    let mut bodies = [open, open, closed, closed].map(body);
    for continued in &mut bodies[1..3] {
        continued.set("add_generation_prompt", "false");
        continued.set("continue_final_message", "true");
    }
    check(Qwen36, Options::default(), &bodies);
}

#[test]
fn what_earlier_updates_made_does_not_count_against_the_limits() {
    let template = loaded("{% set text = messages[-1].content * 50 %}{{ text }}{{ text }}");
    let mut limits = Limits::default();
    limits.memory_bytes = 120;
    check(template, Options::verbatim().limits(limits), &["user:a", "user:b", "user:c"].map(body));
}

#[test]
fn a_clone_goes_on_at_the_cost_of_its_original() {
    let template = loaded(include_str!("flat/lists_made_at_the_top.jinja"));
    let mut original = Conversation::with_options(template, Options::verbatim());
    original.sync_json(Talk::Plain.body(100).json().as_bytes()).unwrap();
    let [cloned, original] = [original.clone(), original].map(|mut conversation| {
        conversation.append_json(br#"[{"role":"assistant","content":"a"}]"#).unwrap();
        conversation.work()
    });
    assert_eq!(cloned, original);
}

#[test]
fn a_long_prompt_can_be_written_again_and_differ_anywhere() {
    let mut bodies = [1; 5].map(|seed| workloads::chat(seed, 100));
    for (body, (turn, edited)) in
        bodies[1..].iter_mut().zip([None, Some(90), Some(40), Some(1)].into_iter().enumerate())
    {
        body.set("chat_template_kwargs", format!(r#"{{"unused":{turn}}}"#));
        edited.into_iter().for_each(|at| body.messages[at] = message("user", r#""Edited.""#, &[]));
    }
    for spans in [false, true] {
        check(Qwen36, Options::default().spans(spans), &bodies);
    }
}
