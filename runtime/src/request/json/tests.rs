//! Checks the reader and its shortcuts against jiter's own parser of whole values.

use fastrand::Rng;
use jiter::JsonValue;

use super::{JsonRequest, read_object};
use crate::limits::Limits;
use crate::request::Request;
use crate::value::{Author, Flag, Heap, Kind, Space, Value, Word};

const PIECES: &[&str] = &[
    "a",
    " ",
    "role",
    "type",
    "user",
    "é",
    "数据",
    "🙂",
    "\u{7f}",
    r"\n",
    r"\t",
    r"\b",
    r"\f",
    r"\r",
    r"\/",
    r"\\",
    r#"\""#,
    r"\u00e9",
    r"\u0000",
    r"\ud83d\ude42",
    "a run of text with no escape",
];
const SCALARS: &[&str] = &["null", "true", "false", "0", "-12", "1.5", "-0.0", "2e3", "Infinity"];
const DAMAGE: &[u8] = b"\"\\{}[],: \n\x00\x1f\xff\x80u0dn";

fn string(rng: &mut Rng) -> String {
    let count = [0, 1, 1, 1, 3, 12, 40][rng.usize(..7)];
    let pieces = &PIECES[..[9, 17, PIECES.len()][rng.usize(..3)]];
    let text: String = (0..count).map(|_| pieces[rng.usize(..pieces.len())]).collect();
    format!("\"{}{text}\"", "x".repeat(if count > 1 { rng.usize(..140) } else { 0 }))
}

fn gap(rng: &mut Rng) -> &'static str {
    ["", "", "", "", " ", "\r\n\t "][rng.usize(..6)]
}

fn object(rng: &mut Rng, depth: usize) -> String {
    let count = if rng.u8(..20) == 0 { 40 } else { rng.usize(..5) };
    let role = ["user", "assistant", "system", "users"].get(rng.usize(..8));
    let opening = role.map(|role| format!(r#""role":"{role}","content":{}"#, value(rng, depth)));
    let rest = (0..count)
        .map(|_| format!("{}{}{}:{}", gap(rng), string(rng), gap(rng), value(rng, depth)));
    let members: Vec<_> = opening.into_iter().chain(rest).collect();
    format!("{{{}{}}}", members.join(","), gap(rng))
}

fn value(rng: &mut Rng, depth: usize) -> String {
    let value = match rng.u8(..if depth == 0 { 3 } else { 5 }) {
        0 => SCALARS[rng.usize(..SCALARS.len())].to_owned(),
        1 | 2 => string(rng),
        3 => object(rng, depth - 1),
        _ => {
            let items: Vec<_> = (0..rng.u8(..4)).map(|_| value(rng, depth - 1)).collect();
            format!("[{}{}]", items.join(","), gap(rng))
        }
    };
    format!("{}{value}{}", gap(rng), gap(rng))
}

fn assert_same(heap: &Heap, value: Value, expected: &JsonValue<'_>) {
    assert_eq!(value.author(), Author::HEAD);
    match expected {
        JsonValue::Null => assert!(value.is(Kind::None)),
        JsonValue::Bool(flag) => assert_eq!(value.as_bool(), Some(*flag)),
        JsonValue::Int(int) => assert_eq!(value.as_int(), Some(*int)),
        JsonValue::Float(float) => {
            assert_eq!(value.as_float().map(f64::to_bits), Some(float.to_bits()));
        }
        JsonValue::Str(text) => {
            assert_eq!((value.kind(), heap.text_of(value)), (Kind::Str, &**text));
            let needs_escape = text.contains(|c| c < ' ' || c == '"' || c == '\\');
            assert!(!(value.has(Flag::PLAIN) && needs_escape), "{text:?}");
        }
        JsonValue::Array(items) => {
            assert_eq!((value.kind(), value.len()), (Kind::List, items.len()));
            let items = heap.nodes_of(value).iter().zip(items.iter());
            items.for_each(|(&item, expected)| assert_same(heap, item, expected));
        }
        JsonValue::Object(members) => {
            let is_first = |at: &usize| members[..*at].iter().all(|it| it.0 != members[*at].0);
            let keys: Vec<_> =
                (0..members.len()).filter(is_first).map(|at| &members[at].0).collect();
            assert_eq!((value.kind(), value.len()), (Kind::Map, keys.len()));
            for (&[key, item], name) in heap.nodes_of(value).as_chunks().0.iter().zip(keys) {
                assert_same(heap, key, &JsonValue::Str(name.clone()));
                assert_eq!(key.word_id() != 0, Word::find(name).is_some());
                assert_same(heap, item, &members.iter().rfind(|it| it.0 == *name).unwrap().1);
            }
        }
    }
}

#[test]
fn any_text_reads_as_jiter_reads_it() {
    let (mut rng, limits) = (Rng::with_seed(1), Limits::default());
    let (mut heap, mut request) = (Heap::new(Space::HEAD), Request::default());
    let mut refused = 0;
    for _ in 0..4000 {
        let mut json = object(&mut rng, 2).into_bytes();
        let (at, byte) = (rng.usize(1..json.len()), DAMAGE[rng.usize(..DAMAGE.len())]);
        match rng.u8(..8) {
            0 => json[at] = byte,
            1 => json.insert(at, byte),
            2 => json.truncate(at),
            3 => drop(json.remove(at)),
            _ => {}
        }
        heap.clear();
        let expected = JsonValue::parse(&json, true);
        let value = read_object(&json, &mut heap, Author::HEAD, &limits);
        assert_eq!(value.is_ok(), expected.is_ok(), "{}", json.escape_ascii());

        let body = [br#"{"messages":[],"ignored":["#, &json[..], b"]}"].concat();
        let skipped = request.read(JsonRequest(&body), &limits);
        assert_eq!(skipped.is_ok(), JsonValue::parse(&body, true).is_ok());

        match expected {
            Ok(expected) => assert_same(&heap, value.unwrap(), &expected),
            Err(expected) => {
                let place = expected.get_position(&json).to_string();
                assert!(value.unwrap_err().message().ends_with(&place), "{}", json.escape_ascii());
                assert_eq!(heap.size(), 0);
                refused += 1;
            }
        }
    }
    assert!((500..3000).contains(&refused), "{refused}");
}
