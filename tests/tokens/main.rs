//! From requests to token ids.

mod cache;
mod conversation;
mod forgery;
mod properties;
mod published;
mod setup;

use chat_template::tokens::tokenizers::{DecodeOptions, EncodeOptions};
use chat_template::tokens::{Encoder, HfTokenizer};
use chat_template::{Loaded, Template};
use chat_template_testkit::json;
use chat_template_testkit::vocabulary::{Family, Vocabulary};

const SPECIAL: [&str; 7] =
    ["<s>", "</s>", "<|im_start|>", "<|im_end|>", "<|user|>", "<|system|>", "<|end|>"];

/// No template writes the last two.
const ADDED: [&str; 8] = [
    "<think>",
    "</think>",
    "<tool_call>",
    "</tool_call>",
    "<tool_response>",
    "</tool_response>",
    "<table>",
    "\t\t",
];

fn vocabulary(family: Family) -> Vocabulary {
    family.with(&SPECIAL, &ADDED)
}

fn build(vocabulary: &Vocabulary) -> HfTokenizer {
    HfTokenizer::from_json(&vocabulary.json()).unwrap()
}

fn byte_level() -> HfTokenizer {
    build(&vocabulary(Family::ByteLevel))
}

fn encoder(source: &str, tokenizer: &HfTokenizer) -> Encoder<impl Template + use<>> {
    Encoder::new(Loaded::from_source(source).unwrap(), tokenizer.clone()).unwrap()
}

/// What the tokenizer makes of a prompt that it gets as one string.
fn whole(tokenizer: &HfTokenizer, prompt: &str) -> Vec<u32> {
    let encodings = tokenizer.inner().encode(prompt, &EncodeOptions::no_specials()).wait().unwrap();
    encodings[0].ids().to_vec()
}

fn decode(tokenizer: &HfTokenizer, ids: &[u32]) -> String {
    let options = DecodeOptions::default().with_skip_special_tokens(false);
    tokenizer.inner().decode(ids, &options).unwrap()
}

/// The added tokens among `ids`, which the built vocabularies number first.
fn markers(ids: &[u32]) -> Vec<&'static str> {
    ids.iter().filter_map(|&id| SPECIAL.iter().chain(&ADDED).nth(id as usize).copied()).collect()
}

fn messages(turns: &[(&str, &str)]) -> String {
    let message =
        |&(role, content): &(&str, &str)| json::message(role, &json::string(content), &[]);
    json::array(&Vec::from_iter(turns.iter().map(message)))
}

fn body(turns: &[(&str, &str)]) -> Vec<u8> {
    json::object(&[("messages", messages(turns))]).into()
}
