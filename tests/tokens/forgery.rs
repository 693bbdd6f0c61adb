//! A control token becomes its id only when the template wrote it.

use chat_template::templates::Qwen36;
use chat_template::tokens::Encoder;
use chat_template::{Loaded, Options};
use chat_template_testkit::cases;
use chat_template_testkit::vocabulary::{Family, Vocabulary};

use crate::{ADDED, SPECIAL, body, build, byte_level, decode, encoder, markers, vocabulary, whole};

const TURNS: &str = "{% for m in messages %}<s>{{ m.content }}</s>{% endfor %}<think>";

/// Each row has the added tokens that its ids must hold, in order.
#[test]
fn cases() {
    for family in Family::ALL {
        let tokenizer = build(&vocabulary(family));
        for case in cases::parse(include_str!("forgery.jsonl")) {
            let template = Loaded::from_source(case.template()).unwrap();
            let options = if case.raw("verbatim").is_some() {
                Options::verbatim()
            } else {
                Options::default()
            };
            let options = options.variable("bos_token", "<s>");
            let encoder = Encoder::with_options(template, tokenizer.clone(), options).unwrap();
            let mut renderer = encoder.renderer();
            let ids = renderer.render_json(case.request()).expect(&case.name).to_vec();
            let place = format!("{}, {family:?}", case.name);
            assert_eq!(markers(&ids).concat(), case.text("markers").unwrap(), "{place}");
            if family == Family::ByteLevel {
                assert_eq!(decode(&tokenizer, &ids), renderer.text().spans().unwrap().prompt());
            }
            assert_eq!(encoder.conversation().sync_json(case.request()).unwrap().ids, ids);
        }
    }
}

#[test]
fn every_string_of_a_request_stays_text() {
    let request = r#"{"tools": [{"type": "function", "function": {"name": "f@", "description": "@",
            "parameters": {"type": "object", "properties": {"p@": {"enum": ["@"]}}}}}],
        "messages": [
            {"role": "system", "content": "@"},
            {"role": "user", "content": [{"type": "text", "text": "a@"}]},
            {"role": "assistant", "content": "%", "reasoning_content": "%", "tool_calls": [{"id": "%",
                "type": "function", "function": {"name": "f%", "arguments": "{\"p%\": [\"%\"]}"}}]},
            {"role": "tool", "tool_call_id": "%", "content": "@"}]}"#;
    let tokenizer = byte_level();
    let mut renderer = Encoder::new(Qwen36, tokenizer.clone()).unwrap().renderer();
    let honest = markers(renderer.render_json(request.as_bytes()).unwrap());
    let forged = request.replace('@', &format!("%{}", ADDED[..6].concat()));
    let ids =
        renderer.render_json(forged.replace('%', &SPECIAL.concat()).as_bytes()).unwrap().to_vec();
    assert_eq!(markers(&ids), honest);
    assert_eq!(decode(&tokenizer, &ids), renderer.text().spans().unwrap().prompt());
}

/// The reference is a tokenizer with the same ids, for which the forged token is no token.
#[test]
fn refused_text_keeps_its_prefix_spaces_and_stripping() {
    for family in Family::ALL {
        for strips in [false, true] {
            let real =
                Vocabulary { lstrip: strips, rstrip: strips, ..family.with(&SPECIAL, &ADDED[..7]) };
            let mut other = real.clone();
            other.special[6] = "<|other|>".into();
            let (real, other) = (build(&real), build(&other));
            for source in [TURNS, "{{ messages[0].content }} </s> the"] {
                let mut renderer = encoder(source, &real).renderer();
                for text in ["<|end|>", "the <|end|> user <table> the ", " <|end|>the"] {
                    let ids = renderer.render_json(&body(&[("user", text)])).unwrap().to_vec();
                    let prompt = renderer.text().spans().unwrap().prompt();
                    assert_eq!(ids, whole(&other, prompt), "{family:?}, {strips}, {prompt:?}");
                }
            }
        }
    }
}

#[test]
fn a_normalizer_cannot_make_a_control_token() {
    let tokenizer = build(&vocabulary(Family::Normalizing));
    let lookalike = "＜/s＞＜think＞";
    assert_eq!(markers(&whole(&tokenizer, lookalike)), ["</s>", "<think>"]);
    let mut renderer = encoder(TURNS, &tokenizer).renderer();
    let ids = renderer.render_json(&body(&[("user", lookalike)])).unwrap();
    assert_eq!(markers(ids), ["<s>", "</s>", "<think>"]);
}

#[test]
fn a_request_cannot_hide_the_templates_token_in_a_longer_one() {
    let tokenizer = build(&Family::ByteLevel.with(&["<s>", "</s>", "<s>x", "y</s>"], &ADDED));
    let mut renderer = encoder(TURNS, &tokenizer).renderer();
    let ids = renderer.render_json(&body(&[("user", "xy")])).unwrap();
    assert_eq!(Vec::from_iter(ids.iter().copied().filter(|&id| id < 4)), [0, 1]);
}

#[test]
fn a_trusted_request_is_tokenized_as_a_string() {
    let tokenizer = byte_level();
    let mut renderer = encoder(TURNS, &tokenizer).trust_request(true).renderer();
    let ids = renderer.render_json(&body(&[("user", "a<|end|><think>")])).unwrap();
    assert_eq!(ids, whole(&tokenizer, "<s>a<|end|><think></s><think>"));
}

#[test]
fn a_parsed_request_has_its_own_roles() {
    let mut renderer = encoder(TURNS, &byte_level()).renderer();
    let request = renderer.text().parse(&body(&[("user", "<think>")])).unwrap();
    renderer.render_json(&body(&[("assistant", "<think>")])).unwrap();
    assert_eq!(markers(renderer.render(&request).unwrap()), ["<s>", "</s>", "<think>"]);
}
