//! Requests that supply the names which random templates read.

use fastrand::Rng;

use crate::{Body, chance, json, pick};

const TEXTS: &[&str] = &[r#""a""#, r#""""#, r#"" b a ""#, r#""<é&>""#, r#""user""#];
const INTEGERS: &[&str] = &["0", "1", "2", "-1"];
const BOOLEANS: &[&str] = &["true", "false"];
const LISTS: &[&str] = &[r#"["a","","b"]"#, "[]", r#"["b","a","a","<"]"#, r#"["c"]"#];
const ANYTHING: &[&str] = &["null", "0", "2.5", "true", r#""a""#, "[1]", r#"{"k":1}"#];
const TREE: &str =
    r#"[{"name":"p","children":[{"name":"q","children":[]},{"name":"r"}]},{"name":"o"}]"#;

const VARIABLES: &[(&str, &[&str])] = &[
    ("s", TEXTS),
    ("t", TEXTS),
    ("i", INTEGERS),
    ("j", INTEGERS),
    ("b", BOOLEANS),
    ("c", BOOLEANS),
    ("xs", LISTS),
    ("ys", LISTS),
    ("x", ANYTHING),
    ("y", ANYTHING),
    ("d", &[r#"{"k":"v","a":2}"#, "{}"]),
    ("tree", &[TREE]),
];

/// A request of one to five messages.
pub fn request(rng: &mut Rng) -> Body {
    let mut variables = vec![("m", message(rng))];
    variables.extend(VARIABLES.iter().map(|(name, values)| (*name, pick(rng, values).to_string())));
    Body {
        before: vec![("chat_template_kwargs", json::object(&variables))],
        messages: (0..rng.usize(1..=5)).map(|_| message(rng)).collect(),
        after: vec![("add_generation_prompt", rng.bool().to_string())],
    }
}

/// A short message. Equal ones are common.
pub fn message(rng: &mut Rng) -> String {
    let role = pick(rng, &["user", "user", "assistant", "assistant", "system", "tool"]);
    let extra = chance(rng, 0.2).then(|| (*pick(rng, &["name", "tool_calls"]), "[]".to_owned()));
    json::message(role, pick::<&str>(rng, TEXTS), extra.as_slice())
}
