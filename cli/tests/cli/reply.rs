//! `chat-template reply`.

use serde_json::{Value, json};

use crate::{Folder, json};

const TOOLS: &str = r#"[{"type": "function", "function": {"name": "brew", "parameters":
    {"properties": {"cups": {"type": "integer"}, "blend": {"type": "string"}}}}}]"#;

fn parse(options: &str, reply: &str) -> Value {
    let folder = Folder::new("", "").with("tools.json", TOOLS).with("reply", reply);
    json(&folder.run(&format!("reply --tools tools.json {options} < reply")).ok())
}

#[test]
fn a_qwen_reply_becomes_a_message_with_typed_arguments() {
    let reply = "Tea.\n</think>\n\nAt once.\n\n<tool_call>\n<function=brew>\n<parameter=cups>\n2\n\
        </parameter>\n<parameter=blend>\n7\n</parameter>\n</function>\n</tool_call>\n";
    let message = parse("--format qwen3_xml --in-reasoning", reply);
    let call = json!({"id": message["tool_calls"][0]["id"].as_str().unwrap(), "type": "function",
        "function": {"name": "brew", "arguments": r#"{"cups": 2, "blend": "7"}"#}});
    let expected = json!({"role": "assistant", "reasoning_content": "Tea.", "content": "At once.",
        "tool_calls": [call]});
    assert_eq!(message, expected);
}

#[test]
fn the_reply_starts_in_reasoning_only_if_that_is_asked() {
    assert_eq!(parse("--format qwen3_xml", "Hm")["content"], "Hm");
    assert_eq!(
        parse("--format qwen3_xml --in-reasoning --truncated", "Hm")["reasoning_content"],
        "Hm"
    );
}

#[test]
fn hy3s_markers_take_a_suffix() {
    let reply = "<think@>Tea.</think@><tool_calls@>\n<tool_call@>brew<tool_sep@>\n\
        <arg_key@>cups</arg_key@>\n<arg_value@>2</arg_value@>\n</tool_call@>\n</tool_calls@>";
    for (options, suffix) in [("hy3", ""), ("hy3 --marker-suffix :x", ":x"), ("hy3:x", ":x")] {
        let message = parse(&format!("--format {options}"), &reply.replace('@', suffix));
        assert_eq!(message["reasoning_content"], "Tea.");
        assert_eq!(message["tool_calls"][0]["function"]["arguments"], r#"{"cups": 2}"#);
    }
}

#[test]
fn a_missing_suffix_is_pointed_out() {
    let folder = Folder::new("", "").with("reply", "Hm.</think:opensource>Yes.");
    let run = folder.run("reply --format hy3 --in-reasoning < reply");
    assert!(run.status == Some(0) && run.stderr.contains("--marker-suffix :opensource"), "{run:?}");
    folder.run("reply --format hy3:opensource --in-reasoning < reply").ok();
}

#[test]
fn a_call_that_was_cut_off_is_not_one_to_run() {
    let reply = "<tool_call>\n<function=brew>\n<parameter=cups>\n2\n</parameter>\n";
    let message = parse("--format qwen3_xml --truncated", reply);
    assert_eq!(message.get("tool_calls"), None);
    assert_eq!(message["cut_off_tool_call"]["function"]["name"], "brew");
}

#[test]
fn wrong_options_are_explained() {
    let folder = Folder::new("", "");
    folder.run("reply --format qwen").fails(&["`qwen`", "qwen3_xml"]);
    folder.run("reply --format qwen3_xml --marker-suffix :x").fails(&["takes no marker suffix"]);
    folder.run("reply --format hy3 --tools -").fails(&["--tools must be a file"]);
}
