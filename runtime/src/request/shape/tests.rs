//! Reshaping against shaping afresh, for any profile. `tests/repairs` checks what shaping does.

use fastrand::Rng;

use super::Profile;
use crate::request::json::JsonRequest;
use crate::value::{Kind, Space, Value};
use crate::{Info, Limits, Options, Request, Variant, Verdict};

const MESSAGES: &[&str] = &[
    r#"{"role":"system","content":"s"}"#,
    r#"{"role":"developer","content":[{"type":"text","text":"d"},"e"]}"#,
    r#"{"role":"user","content":"u"}"#,
    r#"{"role":"user","content":"v","name":null}"#,
    r#"{"role":"user","content":[{"type":"text","text":"w"},{"type":"image"}]}"#,
    r#"{"role":"assistant","content":"a"}"#,
    r#"{"role":"assistant","content":"b","reasoning":"r","tool_calls":[]}"#,
    r#"{"role":"assistant","function_call":{"name":"f","arguments":"{\"cut"}}"#,
    r#"{"role":"assistant","content":null,"tool_calls":[
        {"id":"1","function":{"name":"g","arguments":"{\"k\":[1]}"}},
        {"id":"call_0123456789","function":{"name":"h","arguments":{}}}]}"#,
    r#"{"role":"tool","content":"t","tool_call_id":"1"}"#,
    r#"{"role":"tool","content":"t","tool_call_id":"call_0123456789"}"#,
    r#"{"role":"function","content":"t"}"#,
    r#"{"content":"no role"}"#,
];

fn info(bits: u64) -> Info {
    let profile = Profile::from_bits(bits);
    let variant = Variant { name: "".into(), source: "content".into(), profile };
    Info {
        literals: "".into(),
        constants: "".into(),
        variants: [variant.clone(), variant],
        special_tokens: Vec::new().into(),
        verdict: Verdict::AppendOnly,
        sites: 0,
    }
}

fn read(fields: &str) -> Request {
    let body = format!(r#"{{{fields}"messages":[{}]}}"#, MESSAGES.join(","));
    let mut request = Request::default();
    request.read(JsonRequest(body.as_bytes()), &Limits::default()).unwrap();
    request
}

#[test]
fn reshaping_equals_shaping_and_leaves_alone_what_it_says() {
    let continued = r#""continue_final_message":true,"add_generation_prompt":false,"#;
    let mut successes = 0;
    for seed in 0..1500 {
        let rng = &mut Rng::with_seed(seed);
        let info = info(rng.u64(..) & rng.u64(..));
        let options = [Options::default, Options::default, Options::strict, Options::verbatim];
        let options = options[rng.usize(..4)]();
        let mut request = read(["", r#""tools":[],"#, continued][rng.usize(..3)]);
        let pool = std::mem::take(&mut request.messages);
        for _ in 0..12 {
            let before = request.clone();
            let count = request.messages.len();
            let changed = if rng.bool() { count } else { rng.usize(..=count) };
            request.messages.truncate(changed);
            request.messages.extend((0..rng.usize(..3)).map(|_| pool[rng.usize(..pool.len())]));

            let mut fresh = request.clone();
            let (full, outcome) =
                (fresh.shape(&info, &options), request.reshape(changed, &info, &options));
            assert_eq!(full.err(), outcome.clone().err(), "seed {seed}");
            let Ok(untouched) = outcome else {
                request.messages.clone_from(&before.messages);
                if request.reshape(changed, &info, &options).is_ok() {
                    assert_same(&request, &before, seed);
                }
                continue;
            };
            successes += 1;
            assert_same(&request, &fresh, seed);
            let (old, new) = (&before.shaped, &request.shaped);
            assert_eq!(old.history[..untouched], new.history[..untouched], "seed {seed}");
            for &message in &new.history[..untouched] {
                assert_eq!(spell(&before, message), spell(&request, message), "seed {seed}");
            }
        }
    }
    assert!(successes > 9000, "only {successes} requests were accepted");
}

#[test]
fn an_append_leaves_the_earlier_history_untouched() {
    let (info, options) = (info(0), Options::default());
    let mut request = read("");
    let pool = std::mem::take(&mut request.messages);
    for (count, &message) in pool[..pool.len() - 1].iter().cycle().take(50).enumerate() {
        request.messages.push(message);
        assert_eq!(request.reshape(count, &info, &options), Ok(count));
    }
}

#[test]
fn clean_messages_are_shared() {
    let mut request = read("");
    request.messages = [0, 2, 4, 5, 9].map(|index| request.messages[index]).to_vec();
    request.shape(&info(0), &Options::default()).unwrap();
    assert_eq!(request.shaped.history, request.messages);
    assert_eq!(request.shaped.heap.size(), 0);
}

/// Handle for handle, so equal heaps also show that nothing is left behind.
fn assert_same(a: &Request, b: &Request, seed: u64) {
    let (a, b) = (&a.shaped, &b.shaped);
    assert_eq!(a.history, b.history, "seed {seed}");
    assert_eq!(a.repairs, b.repairs, "seed {seed}");
    assert_eq!((&a.heap.text, &a.heap.nodes), (&b.heap.text, &b.heap.nodes), "seed {seed}");
}

/// Everything that a value of the history points to.
fn spell(request: &Request, value: Value) -> String {
    let heap = if value.space() == Space::SHAPED { &request.shaped.heap } else { &request.sent };
    match value.kind() {
        Kind::Str => format!("{:?}", heap.text_of(value)),
        Kind::List | Kind::Map => {
            let items = heap.nodes_of(value).iter().map(|&item| spell(request, item));
            format!("({})", items.collect::<String>())
        }
        _ => format!("{value:?}"),
    }
}
