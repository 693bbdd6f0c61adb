//! The default options on real templates, with requests as OpenAI clients send them.

use chat_template::{ErrorKind, Options, Renderer, Template};
use chat_template_corpus::{entries, folder, outcome};
use chat_template_testkit::cases::{self, Case};
use chat_template_testkit::json::{array, message, object, string, tool, tool_call};

/// Conversations, a letter for each message: system, developer, user, assistant, an assistant's
/// call (`c`), call with text (`e`) or two calls (`p`), and a tool result. One with a call also has tools.
const CONVERSATIONS: &[&str] = &[
    "u", "su", "du", "sdu", "ssu", "dsu", "suau", "uasu", "uadu", "suasu", "duadu", "suaus",
    "uauau", "uct", "suct", "ductau", "suptt", "suctct", "suctauct", "suctdu", "sductasu", "suet",
    "suetau", "s", "sd", "sssu", "sddu", "sut", "suat", "sucut",
];

/// Templates that fail on some of these in transformers too, however the request is shaped.
const FAILING: &[&str] = &[
    // They loop over `documents` or `tools`, which are none.
    "command-r-rag",
    "command-r-tool-use",
    "hermes3-tool-use",
    // They have faults of their own.
    "deepseek-r1-llamacpp",
    "kimi-k2-instruct",
    "mirothinker",
];

/// Templates that read the message after the system message, and so fail if there is none.
const NEED_A_TURN: &[&str] = &["hammer2.1", "nemotron-nano-v2"];

/// Templates that print a tool result's parts as JSON by design, and cannot take it as a string.
const PRINT_PARTS: &[&str] = &["command-a-reasoning"];

#[test]
fn requests_from_openai_clients_render() {
    let rows = cases::read(folder().join("../cases/openai.jsonl"));
    let mut faults = Vec::new();
    for entry in entries() {
        let is_for_entry =
            |case: &&Case| case.text("corpus_template").as_deref() == Some(entry.name);
        let rows: Vec<_> = rows.iter().filter(is_for_entry).collect();
        if !rows.is_empty() {
            let template = entry.loaded().unwrap();
            for case in rows {
                faults
                    .extend(check(case, &*template).err().map(|it| format!("{}: {it}", case.name)));
            }
        }
    }
    cases::assert_none(&faults);
}

fn check(case: &Case, template: &dyn Template) -> Result<(), String> {
    let mut renderer = Renderer::new(template);
    match (case.text("refused"), renderer.render_json(case.request())) {
        (None, result) => case.outcome().check(&outcome(result)),
        (Some(cause), Err(error)) if error.to_string().contains(&cause) => Ok(()),
        (Some(cause), other) => Err(format!("expected an error with {cause}, found {other:?}")),
    }
}

#[test]
fn no_text_is_lost_without_an_error() {
    let options = Options::default().variable("bos_token", "<s>").variable("eos_token", "</s>");
    let mut faults = Vec::new();
    for entry in entries() {
        // Which templates must load is another test's concern.
        let Ok(template) = entry.loaded() else { continue };
        let mut renderer = Renderer::with_options(template, options.clone());
        // Refusing everything would lose nothing too. These two suit every template.
        for roles in ["u", "sdu"].into_iter().filter(|_| !FAILING.contains(&entry.name)) {
            let error = renderer.render_json(body(roles, true).as_bytes()).err();
            faults.extend(error.map(|error| format!("{} refuses {roles}: {error}", entry.name)));
        }
        for (roles, in_parts) in CONVERSATIONS.iter().flat_map(|it| [(it, false), (it, true)]) {
            let name =
                format!("{} on {roles}{}", entry.name, if in_parts { " in parts" } else { "" });
            match renderer.render_json(body(roles, in_parts).as_bytes()) {
                Ok(prompt) => {
                    if prompt.replace('\'', "\"").contains(r#""type": "text""#)
                        && !PRINT_PARTS.contains(&entry.name)
                    {
                        faults.push(format!("{name} prints a part as data"));
                    }
                    faults
                        .extend(lost(roles, prompt).map(|at| format!("{name} loses message {at}")));
                }
                // These two say what the template cannot show. A crash does not.
                Err(error) if matches!(error.kind(), ErrorKind::Request | ErrorKind::Raised) => {}
                Err(_) if FAILING.contains(&entry.name) => {}
                Err(_) if NEED_A_TURN.contains(&entry.name) && !roles.contains('u') => {}
                Err(error) => faults.push(format!("{name}: {error}")),
            }
        }
    }
    cases::assert_none(&faults);
}

/// The two halves of the text of the message at `index`.
fn marks(index: usize) -> [String; 2] {
    [format!("70{index}11"), format!("70{index}22")]
}

/// The messages, other than the assistant's, whose text is not in `prompt`.
fn lost(roles: &str, prompt: &str) -> impl Iterator<Item = usize> {
    let is_shown = move |index| marks(index).iter().all(|mark| prompt.contains(mark));
    roles.match_indices(['s', 'd', 'u', 't']).map(|it| it.0).filter(move |&index| !is_shown(index))
}

fn body(roles: &str, in_parts: bool) -> String {
    let id = |index: usize| format!("call_Qx7LmN2pR8sT4vW6yZ0aBc{index:02}");
    let messages = roles.char_indices().map(|(index, role)| {
        let part = |text: String| object(&[("type", string("text")), ("text", string(&text))]);
        let content =
            if in_parts { array(&marks(index).map(part)) } else { string(&marks(index).join(" ")) };
        let call = |nth| tool_call(&id(index + nth), "forecast", &string(r#"{"place":"Oslo"}"#));
        let calls = |content: &str, calls: &[String]| {
            message(
                "assistant",
                content,
                &[("refusal", "null".into()), ("tool_calls", array(calls))],
            )
        };
        match role {
            's' => message("system", &content, &[]),
            'd' => message("developer", &content, &[]),
            'u' => message("user", &content, &[]),
            'a' => message("assistant", &content, &[("tool_calls", "null".into())]),
            'c' => calls("null", &[call(1)]),
            'e' => calls(&content, &[call(1)]),
            'p' => calls("null", &[call(1), call(2)]),
            _ => message("tool", &content, &[("tool_call_id", string(&id(index)))]),
        }
    });
    let mut fields =
        vec![("model", string("m")), ("messages", array(&messages.collect::<Vec<_>>()))];
    if roles.contains('t') {
        let parameters = r#"{"type":"object","properties":{"place":{"type":"string","description":"Where."}},"required":["place"]}"#;
        fields.push(("tools", array(&[tool("forecast", "The weather.", parameters)])));
    }
    object(&fields)
}
