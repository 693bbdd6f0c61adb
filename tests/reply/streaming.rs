//! When deltas come out, and what they look like on the wire.

use std::collections::HashSet;

use chat_template::reply::{Completion, Stop};
use serde_json::{Value, json, to_value};

use crate::client::{chunks, parser, stream};

const COMPLETION: Completion = Completion { id: "c1", model: "m", created: 7 };
const CALL: &str = "<tool_call>\n<function=put>\n</function>\n</tool_call>\n";

fn object(kind: &str, field: &str, body: Value, finish_reason: Value) -> Value {
    let choice = json!({"index": 0, field: body, "logprobs": null, "finish_reason": finish_reason});
    json!({"id": "c1", "object": kind, "created": 7, "model": "m", "choices": [choice]})
}

#[test]
fn a_reply_streams_as_openai_chunks() {
    let id = "call_00000000000000010";
    let more = |text: &str| json!({"tool_calls": [{"index": 0, "function": {"arguments": text}}]});
    let function = json!({"name": "put", "arguments": ""});
    let first = json!({"index": 0, "id": id, "type": "function", "function": function});
    let mut parser = parser("qwen3_xml");
    parser.start_in_reasoning(true);
    parser.set_reply_id(1);
    for (chunk, delta) in [
        ("\n", json!({})),
        ("a <", json!({"role": "assistant", "reasoning_content": "\na "})),
        ("b\n</think>\n\nSo", json!({"reasoning_content": "<b", "content": "So"})),
        ("\n\n<tool_call>\n<function=pu", json!({})),
        ("t>", json!({"tool_calls": [first]})),
        ("\n<parameter=label>\nnu", more(r#"{"label": "#)),
        ("t\n", more(r#""nut"#)),
        ("s\n</parameter>\n<parameter=count>\n1", more(r#"\ns", "count": "#)),
        ("2", json!({})),
        ("\n</parameter>\n</function>", more("12}")),
    ] {
        let actual = parser.push(chunk);
        assert_eq!(actual.is_empty(), delta == json!({}), "{chunk:?}");
        let expected = object("chat.completion.chunk", "delta", delta, Value::Null);
        assert_eq!(to_value(COMPLETION.chunk(actual)).unwrap(), expected);
    }
    let last = to_value(COMPLETION.chunk(parser.finish(Stop::EndOfTurn))).unwrap();
    assert_eq!(last, object("chat.completion.chunk", "delta", json!({}), json!("tool_calls")));

    let function = json!({"name": "put", "arguments": r#"{"label": "nut\ns", "count": 12}"#});
    let calls = json!([{"id": id, "type": "function", "function": function}]);
    let message = json!({"role": "assistant", "content": "So", "reasoning_content": "\na <b", "tool_calls": calls});
    let response = to_value(COMPLETION.response(parser.message())).unwrap();
    assert_eq!(response, object("chat.completion", "message", message, json!("tool_calls")));
}

#[test]
fn a_cut_off_call_is_apart_from_the_calls_to_run() {
    let mut parser = parser("hy3");
    parser.set_reply_id(1);
    parser.push("<tool_calls><tool_call>put<tool_sep><arg_key>text</arg_key><arg_value>a");
    assert_eq!(parser.message().cut_off_call(), None);
    parser.finish(Stop::EndOfTurn);
    let function = json!({"name": "put", "arguments": r#"{"text": "a"#});
    let call = json!({"id": "call_00000000000000010", "type": "function", "function": function});
    let expected = json!({"role": "assistant", "content": null, "cut_off_tool_call": call});
    assert_eq!(to_value(parser.message()).unwrap(), expected);
}

#[test]
fn call_ids_differ_between_calls_replies_and_parsers() {
    let mut ids = HashSet::new();
    for mut parser in [parser("qwen3_xml"), parser("qwen3_xml")] {
        for _ in 0..10 {
            parser.push(&CALL.repeat(12));
            parser.finish(Stop::EndOfTurn);
            ids.extend(parser.message().tool_calls().map(|call| call.id.to_owned()));
        }
    }
    assert_eq!(ids.len(), 2 * 10 * 12);
}

#[test]
fn finishing_twice_changes_nothing() {
    let mut parser = parser("qwen3_xml");
    parser.push("Yes <");
    assert_eq!(parser.finish(Stop::EndOfTurn).content(), "<");
    let message = parser.message().clone();
    assert!(parser.finish(Stop::Length).is_empty());
    assert_eq!(parser.message(), &message);
}

#[test]
fn an_abandoned_reply_leaves_nothing_behind() {
    let mut parser = parser("qwen3_xml");
    let fresh = stream(&mut parser, false, [CALL], Stop::EndOfTurn);
    for start in ["```\n", " \n", "<tool_call><function=put><parameter=count>1</param"] {
        parser.push(start);
        assert_eq!(stream(&mut parser, false, [CALL], Stop::EndOfTurn), fresh);
    }
}

#[test]
fn an_undecided_marker_holds_back_little() {
    for (start, filler) in [("<tool_call>", " "), ("<tool_call><function=", "x"), ("a", "\n")] {
        let mut parser = parser("qwen3_xml");
        let text = start.to_owned() + &filler.repeat(2000);
        let sent: usize = chunks(&text, || 4).map(|chunk| parser.push(chunk).content().len()).sum();
        assert!(sent + 2 >= text.len(), "{start:?}");
    }
}
