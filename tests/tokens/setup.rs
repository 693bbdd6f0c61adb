//! Loading a tokenizer, and what an encoder makes of it.

use chat_template::templates::{Hy3, Qwen36};
use chat_template::tokens::tokenizers::EncodeOptions;
use chat_template::tokens::{Encoder, HfTokenizer};
use chat_template::{ErrorKind, Loaded, Options, Template};
use chat_template_testkit::vocabulary::Family;
use chat_template_testkit::workloads::Shape;
use serde_json::{Value, json};

use crate::{ADDED, SPECIAL, body, build, byte_level, encoder, markers, vocabulary, whole};

fn controls(encoder: &Encoder<impl Template>) -> Vec<&str> {
    let mut tokens = Vec::from_iter(encoder.control_tokens());
    tokens.sort_by_key(|token| token.id);
    tokens.iter().map(|token| &*token.text).collect()
}

#[test]
fn control_tokens_are_the_special_ones_and_those_that_the_template_writes() {
    let encoder = Encoder::new(Qwen36, byte_level()).unwrap();
    assert_eq!(controls(&encoder), [&SPECIAL[..], &ADDED[..6]].concat());
}

#[test]
fn markers_that_are_built_from_constants_are_control_tokens() {
    let built = ["<think:opensource>", "<arg_key:opensource>", "</tool_responses:opensource>"];
    assert!(!Hy3.source().contains(built[0]));
    let tokenizer = build(&Family::ByteLevel.with(&["<s>"], &built));
    assert_eq!(controls(&Encoder::new(Hy3, tokenizer).unwrap())[1..], built);
}

#[test]
fn no_second_bos_is_added() {
    let tokenizer = build(&vocabulary(Family::SentencePiece));
    let usual = tokenizer.inner().encode("<s>a", &EncodeOptions::default()).wait().unwrap();
    assert_eq!(markers(usual[0].ids()), ["<s>", "<s>"]);

    let template = Loaded::from_source("{{ bos_token }}{{ messages[0].content }}").unwrap();
    let options = Options::default().variable("bos_token", "<s>");
    let mut renderer = Encoder::with_options(template, tokenizer, options).unwrap().renderer();
    for text in ["a", "a<s>"] {
        assert_eq!(markers(renderer.render_json(&body(&[("user", text)])).unwrap()), ["<s>"]);
    }
}

#[test]
fn truncation_and_padding_in_the_file_are_ignored() {
    let mut config: Value = serde_json::from_str(&vocabulary(Family::ByteLevel).json()).unwrap();
    config["truncation"] =
        json!({"direction": "Right", "max_length": 2, "strategy": "LongestFirst", "stride": 0});
    config["padding"] = json!({"strategy": {"Fixed": 64}, "direction": "Right",
        "pad_to_multiple_of": null, "pad_id": 0, "pad_type_id": 0, "pad_token": "<s>"});
    let tokenizer = HfTokenizer::from_json(&config.to_string()).unwrap();
    let mut renderer = encoder("{{ messages[0].content }}", &tokenizer).renderer();
    let ids = renderer.render_json(&body(&[("user", "a b c d")])).unwrap();
    assert_eq!(ids, whole(&byte_level(), "a b c d"));
}

#[test]
fn a_file_that_is_no_tokenizer_is_the_servers_fault() {
    let missing = HfTokenizer::from_file("no-such-tokenizer.json").unwrap_err();
    assert!(missing.to_string().starts_with("cannot load no-such-tokenizer.json: "), "{missing}");
    for error in [missing, HfTokenizer::from_json("{}").unwrap_err()] {
        assert_eq!(error.kind(), ErrorKind::Setup);
    }
}

#[test]
fn a_warm_call_allocates_nothing() {
    let encoder = Encoder::new(Qwen36, byte_level()).unwrap();
    let (mut renderer, mut conversation) = (encoder.renderer(), encoder.conversation());
    let later = Shape::Chat.body(1);
    let bodies = [later.split_last(2).0.json(), later.json()];
    let mut run = || {
        for body in &bodies {
            renderer.render_json(body.as_bytes()).unwrap();
            conversation.sync_json(body.as_bytes()).unwrap();
        }
    };
    (0..3).for_each(|_| run());
    assert_eq!(allocation_counter::measure(run).count_total, 0);
}
