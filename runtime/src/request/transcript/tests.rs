//! Checks a transcript against a fresh parse, below the level of any template.

use std::fmt::Write;

use chat_template_testkit::conversations::{Edit, Generator};
use chat_template_testkit::workloads::{self, Shape};
use chat_template_testkit::{Body, Rng};

use super::{Change, Transcript};
use crate::error::Result;
use crate::options::Options;
use crate::request::json::JsonRequest;
use crate::request::{Profile, Request};
use crate::template::{Info, Variant, Verdict};
use crate::value::{Kind, Space, Value};

struct Fixture {
    transcript: Transcript,
    info: Info,
    options: Options,
}

impl Fixture {
    fn new(options: Options, profile: Profile) -> Self {
        let variant = Variant { name: "".into(), source: "content".into(), profile };
        let info = Info {
            literals: "".into(),
            constants: "".into(),
            variants: [variant.clone(), variant],
            special_tokens: Vec::new().into(),
            verdict: Verdict::RewritesHistory,
            sites: 0,
        };
        Self { transcript: Transcript::default(), info, options }
    }

    fn plain() -> Self {
        Self::new(Options::default(), Profile::default())
    }

    fn sync(&mut self, body: &str) -> Change {
        let change = self.transcript.sync_json(body.as_bytes(), &self.info, &self.options).unwrap();
        self.transcript.commit(body.as_bytes());
        change
    }

    fn append(&mut self, json: &str) -> Change {
        let change = self.transcript.append_json(json.as_bytes(), &self.info, &self.options);
        self.transcript.commit(json.as_bytes());
        change.unwrap()
    }

    fn parse(&self, body: &[u8]) -> Result<Request> {
        let mut request = Request::default();
        request.read(JsonRequest(body), &self.options.limits)?;
        request.shape(&self.info, &self.options).map(|()| request)
    }
}

fn spell(request: &Request, value: Value, out: &mut String) {
    let heap = match value.space() {
        Space::HEAD => &request.head,
        Space::SHAPED => &request.shaped.heap,
        _ => &request.sent,
    };
    write!(out, "({:?} {:?} ", value.kind(), value.author()).unwrap();
    match value.kind() {
        Kind::Str | Kind::BigInt => out.push_str(heap.text_of(value)),
        Kind::List | Kind::Map => {
            heap.nodes_of(value).iter().for_each(|&it| spell(request, it, out))
        }
        _ => write!(out, "{value:?}").unwrap(),
    }
    out.push(')');
}

/// The variables and then each item of the history: its handle, and all that it holds.
fn snapshot(request: &Request) -> Vec<(Value, String)> {
    let values = [&request.shaped.variables].into_iter().chain(&request.shaped.history);
    let entry = |&value| {
        let mut text = String::new();
        spell(request, value, &mut text);
        (value, text)
    };
    values.map(entry).collect()
}

fn contents(request: &Request) -> Vec<String> {
    snapshot(request).into_iter().map(|(_, text)| text).collect()
}

/// The body as some client spells it, which one time in eight is not JSON.
fn spelling(body: &Body, rng: &mut Rng) -> Vec<u8> {
    let json = body.json();
    let members = &json[1..json.len() - 1];
    match rng.u8(..16) {
        0 => json.as_bytes()[..rng.usize(..json.len())].to_vec(),
        1 => format!("{json}]").into(),
        2 => json.replace(r#"{"role":"#, r#"{ "role" : "#).into(),
        3 => format!(r#"{{"messages":[{{"role":"user"}}],"tools":[1],"tools":null,{members}}}"#)
            .into(),
        4 => format!("{{{members},{members},{members}}}").into(),
        _ => json.into(),
    }
}

#[test]
fn any_run_of_calls_equals_a_fresh_parse() {
    let (mut kept, mut failed) = (0, 0);
    for seed in 0..48 {
        let mut generator = Generator::wire(seed);
        let options = if seed % 4 == 0 { Options::verbatim() } else { Options::default() };
        let quirks = if seed % 2 == 0 { 0 } else { generator.rng.u64(..) & 0x0077_003f };
        let mut fixture = Fixture::new(options, Profile::from_bits(quirks));
        let (mut held, mut started) = (generator.request(), false);
        for _ in 0..50 {
            let before = snapshot(&fixture.transcript.request);
            let mut body = held.clone();
            let edit = generator.edit(&mut body);
            let rng = &mut generator.rng;
            let Fixture { transcript, info, options } = &mut fixture;
            let mut whole = body.json().into_bytes();
            let (outcome, input) = match edit {
                Edit::Append(json) if started && rng.bool() => {
                    (transcript.append_json(json.as_bytes(), info, options), json.into_bytes())
                }
                Edit::Truncate if started && rng.bool() => {
                    (transcript.rewind(body.messages.len(), info, options), Vec::new())
                }
                _ => {
                    whole = spelling(&body, rng);
                    (transcript.sync_json(&whole, info, options), whole.clone())
                }
            };
            let (expected, request) = (fixture.parse(&whole), &fixture.transcript.request);
            assert_eq!(outcome.as_ref().err(), expected.as_ref().err(), "seed {seed}");
            if let (Ok(change), Ok(expected)) = (outcome, expected) {
                assert_eq!(contents(request), contents(&expected), "seed {seed}");
                assert_eq!(request.repairs(), expected.repairs(), "seed {seed}");
                let valid = if change.head { 0 } else { 1 + change.untouched };
                assert_eq!(snapshot(request)[..valid], before[..valid], "seed {seed}");
                kept += change.untouched;
                if rng.u8(..5) != 0 {
                    fixture.transcript.commit(&input);
                    (held, started) = (body, true);
                    continue;
                }
                fixture.transcript.undo(&fixture.info, &fixture.options);
            }
            failed += 1;
            assert_eq!(snapshot(&fixture.transcript.request), before, "seed {seed}");
        }
    }
    assert!(kept > 2000 && failed > 300, "{kept} {failed}");
}

#[test]
fn seen_bytes_are_not_parsed_again_wherever_they_stand() {
    let mut body = workloads::agent(1, 10);
    let (earlier, _) = body.split_last(2);
    let tools = body.after.iter().find(|field| field.0 == "tools").unwrap().1.len();
    let seen = tools + earlier.messages.iter().map(String::len).sum::<usize>();
    let mut fixture = Fixture::plain();
    fixture.sync(&earlier.json());
    body.set("temperature", "0.125");
    std::mem::swap(&mut body.before, &mut body.after);
    assert_eq!(fixture.sync(&body.json()), Change { head: false, untouched: 8 });
    assert_eq!(fixture.transcript.reused_bytes(), seen);
}

#[test]
fn appended_bytes_count_as_seen() {
    let body = workloads::chat(1, 6);
    let (earlier, last) = body.split_last(2);
    let mut fixture = Fixture::plain();
    let first = format!("[{}]", earlier.messages.join(" , "));
    assert_eq!(fixture.append(&first), Change { head: true, untouched: 0 });
    assert_eq!(fixture.append(&last), Change { head: false, untouched: 4 });
    assert_eq!(fixture.sync(&body.json()), Change { head: false, untouched: 6 });
    assert_eq!(fixture.transcript.reused_bytes(), body.messages.concat().len());
}

#[test]
fn a_message_spelled_otherwise_is_no_change_and_is_seen_from_then_on() {
    let body = workloads::chat(1, 4).json();
    let spaced = body.replace(r#"{"role":"#, r#"{"role": "#);
    let mut fixture = Fixture::plain();
    fixture.sync(&body);
    assert_eq!(fixture.sync(&spaced), Change { head: false, untouched: 4 });
    assert_eq!(fixture.transcript.reused_bytes(), 0);
    fixture.sync(&spaced);
    assert!(fixture.transcript.reused_bytes() > spaced.len() * 9 / 10);
}

#[test]
fn a_number_is_not_taken_for_one_that_it_starts() {
    let body = |choice| format!(r#"{{"tool_choice":{choice},"messages":[{{"role":"user"}}]}}"#);
    let mut fixture = Fixture::plain();
    for choice in ["1", "12", "12.0", "12", "-0.0", "0.0"] {
        assert!(fixture.sync(&body(choice)).head, "{choice}");
    }
}

#[test]
fn memory_is_bounded_by_the_largest_body_and_reused() {
    for shape in [Shape::Agent, Shape::Long] {
        let first = shape.body(1);
        let shortened = [2, first.messages.len() - 2].map(|count| first.split_last(count).0);
        let bodies: Vec<_> =
            [&first, &shortened[0], &shortened[1], &shape.body(2)].map(Body::json).into();
        let mut fixture = Fixture::plain();
        let mut round = || bodies.iter().for_each(|body| _ = fixture.sync(body));
        round();
        round();
        assert_eq!(allocation_counter::measure(round).count_total, 0);
        let largest = bodies.iter().map(String::len).max().unwrap();
        let ratio = fixture.transcript.capacity() as f64 / largest as f64;
        assert!(ratio < 3.3, "{shape:?} holds {ratio} times its body");
    }
}
