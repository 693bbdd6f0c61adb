//! Qwen's history is what the model saw and wrote, so no turn takes back any of the KV cache.

use chat_template::templates::{ChatMl, Qwen36, Qwen36AppendOnly};
use chat_template::{Conversation, Template, Verdict};
use chat_template_testkit::Rng;
use serde_json::{Value, json};

const TEXTS: [&str; 5] =
    ["Yes.", "One.\n\n\nTwo.", "天气 °C", "if a < b:\n    go(\"x\")", "Error: no"];

/// A random turn as the model writes it, and the messages that a client then sends.
fn turn(rng: &mut Rng, thinks: bool) -> (String, Vec<Value>) {
    let call_count = rng.usize(..3);
    let is_silent = call_count > 0 && rng.bool();
    let mut text = || TEXTS[rng.usize(..TEXTS.len())];
    let reasoning = if thinks { text() } else { "" };
    let content = if is_silent { "" } else { text() };

    let mut reply = if thinks { format!("{reasoning}\n</think>\n\n") } else { String::new() };
    reply += content;
    let (mut calls, mut answers) = (Vec::new(), Vec::new());
    for index in 0..call_count {
        let (id, value) = (format!("call_{index}"), text());
        reply += if index > 0 {
            "\n"
        } else if is_silent {
            ""
        } else {
            "\n\n"
        };
        reply += &format!(
            "<tool_call>\n<function=note>\n<parameter=text>\n{value}\n</parameter>\n\
             </function>\n</tool_call>"
        );
        let arguments = json!({"text": value}).to_string();
        calls.push(json!({"id": id, "function": {"name": "note", "arguments": arguments}}));
        answers.push(json!({"role": "tool", "tool_call_id": id, "content": text()}));
    }
    if calls.is_empty() {
        answers.push(json!({"role": "user", "content": text()}));
    }
    let message = json!({
        "role": "assistant", "reasoning_content": reasoning, "content": content, "tool_calls": calls
    });
    (reply + "<|im_end|>", [vec![message], answers].concat())
}

fn prompt_and_reply_are_kept(thinks: bool) {
    let request = json!({
        "messages": [{"role": "user", "content": "Begin."}],
        "tools": [{"type": "function", "function": {"name": "note"}}],
        "chat_template_kwargs": {"enable_thinking": thinks},
    });
    let mut rng = Rng::with_seed(1);
    for template in [&Qwen36 as &dyn Template, &Qwen36AppendOnly].repeat(10) {
        let mut conversation = Conversation::new(template);
        conversation.sync_json(request.to_string().as_bytes()).unwrap();
        for _ in 0..12 {
            let (reply, messages) = turn(&mut rng, thinks);
            let held = conversation.prompt().to_owned() + &reply;
            conversation.record_generated(&reply);
            let update = conversation.append_json(json!(messages).to_string().as_bytes()).unwrap();
            assert!(update.prompt.starts_with(&held), "{held:?}\n{:?}", update.prompt);
            assert_eq!(update.keep, held.len());
        }
    }
}

#[test]
fn prompt_and_reply_are_a_prefix_of_the_next_prompt_with_thinking_on() {
    prompt_and_reply_are_kept(true);
}

#[test]
fn prompt_and_reply_are_a_prefix_of_the_next_prompt_with_thinking_off() {
    prompt_and_reply_are_kept(false);
}

#[test]
fn the_verdicts_are_as_documented() {
    assert_eq!(Qwen36AppendOnly::VERDICT, Verdict::AppendOnly);
    assert_eq!(Qwen36::VERDICT, Verdict::RewritesHistory);
    assert_eq!(ChatMl::VERDICT, Verdict::AppendOnly);
}
