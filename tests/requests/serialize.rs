//! A value that serializes renders as the text that `serde_json` writes for it.

use std::collections::BTreeMap;

use chat_template::{Conversation, Options, Renderer};
use chat_template_testkit::conversations::{Edit, Generator};
use serde::{Serialize, Serializer};
use serde_json::value::RawValue;
use serde_json::{Value, json};

use crate::{mirror, render, saying};

#[derive(Serialize)]
struct Unit;

#[derive(Serialize)]
struct Newtype(&'static str);

#[derive(Serialize)]
struct Pair(u8, char);

#[derive(Serialize, PartialEq, Eq, PartialOrd, Ord)]
enum Variant {
    Unit,
    Newtype(i8),
    Tuple(u16, u32),
    Struct { role: bool },
}

#[derive(Serialize)]
#[serde(tag = "role", rename_all = "lowercase")]
enum Message {
    User { content: String },
}

#[derive(Serialize)]
struct Request<X> {
    model: &'static str,
    messages: [Message; 1],
    tools: Option<Vec<Value>>,
    #[serde(flatten)]
    rest: BTreeMap<&'static str, BTreeMap<&'static str, X>>,
}

fn with_x<X>(x: X) -> Request<X> {
    let messages = [Message::User { content: "\"hi\"\n".into() }];
    let rest = [("chat_template_kwargs", [("x", x)].into())].into();
    Request { model: "m", messages, tools: None, rest }
}

struct Bytes;

impl Serialize for Bytes {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        serializer.serialize_bytes(b"ab")
    }
}

struct Failing;

impl Serialize for Failing {
    fn serialize<S: Serializer>(&self, _: S) -> Result<S::Ok, S::Error> {
        Err(serde::ser::Error::custom("it is locked"))
    }
}

fn raw(json: &str) -> Box<RawValue> {
    RawValue::from_string(json.into()).unwrap()
}

#[track_caller]
fn assert_as_text(request: &impl Serialize) {
    let template = mirror();
    let expected = render(&template, &Options::default(), serde_json::to_vec(request).unwrap());
    let mut renderer = Renderer::new(&template);
    assert_eq!(renderer.render_serde(request).map(str::to_owned), expected);
    let parsed = renderer.parse_serde(request);
    assert_eq!(parsed.and_then(|it| renderer.render(&it).map(str::to_owned)), expected);
}

#[test]
fn every_type_of_the_data_model() {
    assert_as_text(&with_x((i64::MIN, u64::MAX, i128::MIN, u128::MAX, 7u128)));
    assert_as_text(&with_x((0.7f32, f32::MAX, f32::MIN_POSITIVE, -0.0, 1e300, f64::NAN)));
    assert_as_text(&with_x(((), Unit, Newtype("a"), Pair(1, '🙂'), Bytes, Some(true))));
    assert_as_text(&with_x([Variant::Unit, Variant::Newtype(-1), Variant::Tuple(1, 2)]));
    assert_as_text(&with_x(Variant::Struct { role: true }));
    assert_as_text(&with_x((BTreeMap::from([(u64::MAX, 0), (1, 1)]), BTreeMap::from([(true, 0)]))));
    assert_as_text(&with_x(BTreeMap::from([(Variant::Unit, 0)])));
    assert_as_text(&with_x((format_args!("{:é>9}", 1), format_args!("{:é>900}", 1))));
}

#[test]
fn raw_json_at_any_level() {
    assert_as_text(&with_x(raw(r#"{"z": 1e2, "a": "\u00e9"}"#)));
    assert_as_text(&BTreeMap::from([("messages", raw(r#"[{"role":"user","content":"a"}]"#))]));
    assert_as_text(&BTreeMap::from([("messages", [raw(r#"{"role":"user","content":"a"}"#)])]));
    assert_as_text(&raw(&saying("a")));
}

#[test]
fn what_is_no_request_is_refused_as_its_text_is() {
    for request in [json!(1), json!([]), json!({}), json!({"messages": {}}), json!({"messages": 1})]
    {
        assert_as_text(&request);
    }
}

#[test]
fn a_failure_to_serialize_has_its_path() {
    let mut renderer = Renderer::new(mirror());
    let error = renderer.render_serde(&with_x((0, Failing))).unwrap_err();
    assert_eq!(error.to_string(), "chat_template_kwargs.x[1]: it is locked");
    let error = renderer.render_serde(&with_x(BTreeMap::from([([1], 0)]))).unwrap_err();
    assert_eq!(error.message(), "expected a string as a key, found an array");
}

#[test]
fn a_conversation_takes_values_and_text_in_any_order() {
    let template = mirror();
    let mut renderer = Renderer::new(&template);
    let parse = |json: &str| serde_json::from_str::<Value>(json).unwrap();
    for seed in 0..12 {
        let (mut generator, mut conversation) =
            (Generator::wire(seed), Conversation::new(&template));
        let (mut body, mut in_step) = (generator.request(), false);
        for _ in 0..30 {
            let edit = generator.edit(&mut body);
            let (request, before) = (parse(&body.json()), conversation.prompt().to_owned());
            let text = request.to_string();
            let update = match edit {
                Edit::Append(messages) if in_step => conversation.append_serde(&parse(&messages)),
                _ if generator.rng.bool() => conversation.sync_serde(&request),
                _ => conversation.sync_json(text.as_bytes()),
            };
            let expected = renderer.render_json(text.as_bytes());
            assert_eq!(update.map(|update| update.prompt), expected, "seed {seed}");
            in_step = expected.is_ok();
            assert_eq!(conversation.prompt(), expected.unwrap_or(&before), "seed {seed}");
        }
    }
}
