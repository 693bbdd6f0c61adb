//! An agent's loop on Qwen 3.6: render, parse the reply as it streams, run the tools, append.
//!
//! A script stands in for the model. Each turn prints what an engine would have to prefill.

use std::error::Error;

use chat_template::reply::{Format, Parser, Stop, Tools};
use chat_template::{Conversation, Update, chat_template};
use serde_json::json;

// The build fails unless it can prove that a new message never changes an earlier turn.
#[chat_template("qwen36.jinja", append_only, fixed(preserve_thinking = true))]
struct Qwen36;

const REQUEST: &[u8] = br#"{
    "messages": [{"role": "user", "content": "Will it snow in Oslo this weekend?"}],
    "tools": [{"type": "function", "function": {
        "name": "forecast",
        "parameters": {
            "type": "object",
            "properties": {"place": {"type": "string"}, "days": {"type": "integer"}}
        }
    }}]
}"#;

/// What the model writes, and what the tool or the user then answers.
const SCRIPT: [(&str, &str); 3] = [
    (
        "I need the forecast.\n</think>\n\n<tool_call>\n<function=forecast>\n\
         <parameter=place>\nOslo\n</parameter>\n<parameter=days>\n2\n</parameter>\n\
         </function>\n</tool_call><|im_end|>",
        "Saturday: snow, -4 °C. Sunday: clear, -9 °C.",
    ),
    ("One day of snow.\n</think>\n\nYes, on Saturday.<|im_end|>", "And in Bergen?"),
    (
        "The same, for Bergen.\n</think>\n\nLet me look.\n\n<tool_call>\n<function=forecast>\n\
         <parameter=place>\nBergen\n</parameter>\n</function>\n</tool_call><|im_end|>",
        "Rain, 5 °C.",
    ),
];

fn main() -> Result<(), Box<dyn Error>> {
    let mut conversation = Conversation::new(Qwen36);
    let mut parser = Parser::new(Format::Qwen3Xml, Tools::from_json(REQUEST)?);
    show(1, conversation.sync_json(REQUEST)?);

    for (turn, (reply, answer)) in (2..).zip(SCRIPT) {
        parser.start(conversation.prompt());
        for chunk in reply.split_inclusive([' ', '=', '_']) {
            // A server sends on the delta that this returns.
            parser.push(chunk);
            // The engine's KV cache holds the reply too, so the next `keep` counts it.
            conversation.record_generated(chunk);
        }
        parser.finish(Stop::EndOfTurn);

        let message = parser.message();
        let mut messages = vec![json!(message)];
        for call in message.tool_calls() {
            println!("The model calls {} with {}\n", call.name, call.arguments);
            messages.push(json!({"role": "tool", "tool_call_id": call.id, "content": answer}));
        }
        if message.tool_calls().len() == 0 {
            println!("The model says {:?}\n", message.content());
            messages.push(json!({"role": "user", "content": answer}));
        }
        show(turn, conversation.append_json(&serde_json::to_vec(&messages)?)?);
    }
    Ok(())
}

fn show(turn: usize, Update { keep, text, prompt, .. }: Update<'_>) {
    let size = prompt.len();
    println!("Turn {turn}: {}% of the prompt's {size} bytes reused", 100 * keep / size);
    println!("  keep: {keep}\n  text: {text:?}\n");
}
