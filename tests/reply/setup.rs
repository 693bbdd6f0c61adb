//! Formats, tools and prompts.

use chat_template::reply::{Format, Parser, Stop, Tools};
use serde_json::{Map, Value, json};

use crate::client::{TOOLS, parser, stream};

fn count_argument(tools: &str) -> String {
    let mut parser = Parser::new(Format::Qwen3Xml, Tools::from_json(tools.as_bytes()).unwrap());
    let call = "<tool_call><function=put><parameter=count>1</parameter></function>";
    stream(&mut parser, false, [call], Stop::EndOfTurn).calls.remove(0).1
}

#[test]
fn formats_parse_and_print() {
    for name in crate::client::FORMATS {
        assert_eq!(name.parse::<Format>().unwrap().to_string(), name);
    }
    assert_eq!("qwen3_coder".parse(), Ok(Format::Qwen3Xml));
    for (name, cause) in
        [("xml", "unknown"), ("qwen3_xml:a", "no marker suffix"), ("hy3:>", "bracket")]
    {
        let error = name.parse::<Format>().unwrap_err().to_string();
        assert!(error.contains(cause), "{error}");
    }
}

#[test]
fn tools_come_from_an_array_or_a_request() {
    assert_eq!(count_argument(TOOLS), r#"{"count": 1}"#);
    assert_eq!(count_argument(&format!(r#" {{"tools": {TOOLS}}}"#)), r#"{"count": 1}"#);
    assert_eq!(count_argument(&format!("\u{feff}{TOOLS}\r\n")), r#"{"count": 1}"#);
    for none in ["[]", "null", r#"{"messages": []}"#, r#"[{"type": "web_search"}]"#] {
        assert_eq!(count_argument(none), r#"{"count": "1"}"#);
    }
}

#[test]
fn bad_tools_are_refused() {
    for (tools, cause) in [
        ("[", "line 1 column 1"),
        ("3", "expected a sequence"),
        (r#"{"name": "put"}"#, "expected an array of tools"),
        (r#"[{"name": "put"}, {"type": "function"}]"#, "tools[1] has no function name"),
    ] {
        let error = Tools::from_json(tools.as_bytes()).unwrap_err().to_string();
        assert!(error.contains(cause), "{error}");
    }
}

#[test]
fn references_that_double_at_each_step_are_read_once() {
    let to = |level: usize| json!({"$ref": format!("#/$defs/{level}")});
    for (levels, expected) in [(30, r#"{"count": 1}"#), (5000, r#"{"count": "1"}"#)] {
        let step =
            |level: usize| (level.to_string(), json!({"anyOf": [to(level + 1), to(level + 1)]}));
        let mut definitions: Map<String, Value> = (0..levels).map(step).collect();
        definitions.insert(levels.to_string(), json!({"type": "integer"}));
        let parameters = json!({"properties": {"count": to(0)}, "$defs": definitions});
        let tools = json!([{"name": "put", "parameters": parameters}]);
        assert_eq!(count_argument(&tools.to_string()), expected);
    }
}

#[test]
fn the_prompt_says_whether_the_reply_starts_in_reasoning() {
    let hy = "hy3:opensource";
    for (format, prompt, expected) in [
        ("qwen3_xml", "", false),
        ("qwen3_xml", "<|im_start|>assistant\n<think>\n", true),
        ("qwen3_xml", "<|im_start|>assistant\n<think>\nLet me", true),
        ("qwen3_xml", "<|im_start|>assistant\n<think>\n\n</think>\n\n", false),
        ("qwen3_xml", "<|im_start|>user\n<think><|im_end|>\n<|im_start|>assistant\n", false),
        ("hy3", "<｜hy_Assistant｜><think>", true),
        ("hy3", "<｜hy_Assistant｜><think></think>", false),
        (hy, "</think:opensource><｜hy_Assistant:opensource｜><think:opensource>", true),
        (hy, "<think:opensource><｜hy_Assistant:opensource｜>", false),
        (hy, "<｜hy_Assistant:opensource｜><think>", false),
    ] {
        let mut parser = parser(format);
        parser.start(prompt);
        assert_eq!(parser.push("a").reasoning() == "a", expected, "{prompt:?}");
    }
}
