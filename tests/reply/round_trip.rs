//! An agent loop on the bundled templates: no turn takes back any of the prompt or the reply.

use chat_template::reply::Stop;
use chat_template::{Conversation, Template, chat_template};
use chat_template_testkit::Rng;
use serde_json::json;

use crate::client::{TOOLS, parser};
use crate::writer::Turn;

#[chat_template("qwen36.jinja")]
struct Qwen36;

#[chat_template("hy3.jinja")]
struct Hy3;

/// `variables` has the template's variables with thinking off, and then on.
fn converse<T: Template>(template: impl Fn() -> T, format: &str, variables: [&str; 2]) {
    let (mut rng, mut parser) = (Rng::with_seed(5), parser(format));
    for thinks in [false, true].repeat(25) {
        let variables = variables[usize::from(thinks)];
        let request = format!(
            r#"{{"tools": {TOOLS}, "chat_template_kwargs": {variables},
                "messages": [{{"role": "user", "content": "Begin."}}]}}"#
        );
        let mut conversation = Conversation::new(template());
        conversation.sync_json(request.as_bytes()).unwrap();
        for _ in 0..6 {
            let mut turn = Turn::random(&mut rng);
            turn.reasoning = if thinks { turn.reasoning + "Hm." } else { String::new() };
            let (prompt_len, reply) = (conversation.prompt().len(), turn.written(format));
            parser.start(conversation.prompt());
            parser.push(&reply);
            parser.finish(Stop::EndOfTurn);

            let result = |id| json!({"role": "tool", "tool_call_id": id, "content": "Done."});
            let mut messages = vec![json!(parser.message())];
            messages.extend(parser.message().tool_calls().map(|call| result(call.id)));
            if turn.calls.is_empty() {
                messages.push(json!({"role": "user", "content": "Go on."}));
            }
            let update = conversation.append_json(json!(messages).to_string().as_bytes()).unwrap();
            assert_eq!(update.keep, prompt_len, "{reply:?}");
            assert!(update.text.starts_with(&reply), "{reply:?}\n{:?}", update.text);
        }
    }
}

#[test]
fn qwen_keeps_the_prompt_and_the_reply() {
    let variables = [r#"{"enable_thinking": false}"#, r#"{"enable_thinking": true}"#];
    converse(|| Qwen36, "qwen3_xml", variables);
}

#[test]
fn hy3_keeps_the_prompt_and_the_reply() {
    let variables = [r#"{"reasoning_effort": "no_think"}"#, r#"{"reasoning_effort": "high"}"#];
    converse(|| Hy3, "hy3:opensource", variables);
}
