//! A test for each behaviour of each template.
//!
//! Its cases are the rows of `tests/data/templates/` with that `behaviour`, whose outcomes come
//! from transformers. Each must hold compiled, loaded and in minijinja.

use chat_template::{Loaded, Options, Renderer, Template};
use chat_template_testkit::cases::{self, Case, Outcome};
use chat_template_testkit::folders;
use chat_template_testkit::peer::Peer;
use serde_json::Value;

use crate::outcome;

fn rows(file: &str) -> impl Iterator<Item = (String, Case)> + use<> {
    let rows = cases::read(folders::root().join(format!("tests/data/templates/{file}.jsonl")));
    rows.into_iter().map(|row| (row.text("behaviour").expect("a behaviour"), row))
}

fn check(template: &dyn Template, file: &str, behaviour: &str) {
    let loaded = Loaded::from_source(template.source()).unwrap();
    let peer = Peer::new(template.source()).unwrap();
    let mut faults = Vec::new();
    let rows = Vec::from_iter(rows(file).filter(|(name, _)| name == behaviour));
    assert!(!rows.is_empty(), "{file}.jsonl has no row for {behaviour}");
    for (_, row) in rows {
        let (body, expected) = (row.request(), row.outcome());
        let ours = |it| outcome(Renderer::with_options(it, Options::verbatim()).render_json(body));
        let theirs = match peer.parse_verbatim(body).and_then(|request| peer.render(&request)) {
            Ok(prompt) => Outcome::Prompt(prompt),
            Err(error) => Outcome::Raised(error.detail().unwrap_or_default().into()),
        };
        let mut outcomes = vec![("compiled", ours(template)), ("loaded", ours(&loaded))];
        // transformers cuts a continued message after the template has run, and the peer does not.
        if serde_json::from_slice::<Value>(body).unwrap()["continue_final_message"] != true {
            outcomes.push(("minijinja", theirs));
        }
        for (engine, actual) in outcomes {
            let fault = expected.check(&actual).err();
            faults.extend(fault.map(|fault| format!("{}, {engine}: {fault}", row.name)));
        }
    }
    cases::assert_none(&faults);
}

macro_rules! behaviours {
    ($file:ident, $template:ident: $($behaviour:ident,)*) => {
        mod $file {
            $(#[test]
            fn $behaviour() {
                let template = chat_template::templates::$template;
                super::check(&template, stringify!($file), stringify!($behaviour));
            })*

            #[test]
            fn every_row_belongs_to_a_test() {
                for (behaviour, row) in super::rows(stringify!($file)) {
                    assert!([$(stringify!($behaviour)),*].contains(&&*behaviour), "{}", row.name);
                }
            }
        }
    };
}

behaviours! {
    qwen36, Qwen36:
    history_is_what_the_model_saw_and_wrote,
    preserve_thinking,
    no_empty_think_block_with_thinking_on,
    xml_tool_calls,
    instructions_allow_speech_and_direct_answers,
    hints_after_failed_results,
    hints_keep_the_thinking_mode,
    think_switches,
    system_and_developer_roles,
    think_tags_are_mended,
    images_and_video,
}

behaviours! {
    hy3, Hy3:
    system_text_then_tools_then_format,
    parallel_calls_share_a_wrapper,
    raw_string_values,
    reasoning_effort,
    interleaved_and_preserved_thinking,
    last_assistant_message,
    developer_role,
    preview,
}

behaviours! {
    chatml, ChatMl:
    turns,
    json_tool_calls,
    bad_input,
}
