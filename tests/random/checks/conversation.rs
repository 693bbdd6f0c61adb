//! After any calls, a conversation has the prompt of a full render, and its updates add up to it.
//!
//! Each line is a call, chosen by its first byte: `{` syncs, `[` appends, a digit rewinds, and
//! anything else is generated text.

use std::collections::BTreeMap;

use chat_template::{Conversation, Renderer};
use chat_template_testkit::conversations::{Edit, Generator};
use chat_template_testkit::{Rng, json};
use serde_json::value::RawValue;

use super::rendering::outcome;
use super::request::setup;

pub fn check(bytes: &[u8]) {
    let Some((&choice, lines)) = bytes.split_first() else { return };
    let (template, options) = setup(choice);
    let mut renderer = Renderer::with_options(template, options.clone());
    let mut conversation = Conversation::with_options(template, options);
    // The whole request so far, if serde_json could follow it, and what an engine would hold.
    let (mut accepted, mut held) = (Some(r#"{"messages":[]}"#.to_owned()), String::new());
    for line in lines.split(|&byte| byte == b'\n') {
        let (before, text) = (conversation.prompt().to_owned(), String::from_utf8_lossy(line));
        let (update, body) = match line.first() {
            Some(b'{') => (conversation.sync_json(line), str::from_utf8(line).ok().map(Into::into)),
            Some(b'[') => {
                let added = str::from_utf8(line).ok();
                let body = accepted.as_deref().zip(added);
                let body = body.and_then(|(body, added)| with_messages(body, None, added));
                (conversation.append_json(line), body)
            }
            Some(digit @ b'0'..=b'9') => {
                let count = usize::from(digit - b'0');
                let body = accepted.as_deref().and_then(|it| with_messages(it, Some(count), "[]"));
                (conversation.rewind(count), body)
            }
            _ => {
                conversation.record_generated(&text);
                held += &text;
                continue;
            }
        };
        if let Some(body) = &body {
            let actual = outcome(update.clone().map(|update| update.prompt));
            outcome(renderer.render_json(body.as_bytes())).check(&actual).unwrap();
        }
        let Ok(update) = update else {
            assert_eq!(conversation.prompt(), before);
            continue;
        };
        let shared = held.chars().zip(update.prompt.chars()).take_while(|(old, new)| old == new);
        assert_eq!(update.keep, shared.map(|(c, _)| c.len_utf8()).sum::<usize>());
        held.replace_range(update.keep.., update.text);
        assert_eq!(held, update.prompt);
        if let (Some(_), Some(spans)) = (&body, update.spans) {
            assert!(spans.iter().eq(renderer.spans().unwrap().iter()));
        }
        accepted = body;
    }
}

/// `body` with its first `count` messages, or all of them, and then those of the array `added`.
fn with_messages(body: &str, count: Option<usize>, added: &str) -> Option<String> {
    let fields: BTreeMap<String, &RawValue> = serde_json::from_str(body).ok()?;
    let old = fields.get("messages")?.get();
    let [kept, added] = [old, added].map(|list| serde_json::from_str::<Vec<&RawValue>>(list).ok());
    let (kept, added) = (kept?, added?);
    let messages = kept.get(..count.unwrap_or(kept.len()))?.iter().chain(&added);
    let messages = json::array(&messages.map(|message| message.get()).collect::<Vec<_>>());
    let old = body.substr_range(old)?;
    Some([&body[..old.start], &messages, &body[old.end..]].concat())
}

pub fn example(rng: &mut Rng) -> Vec<u8> {
    let mut generator = Generator::wire(rng.u64(..));
    let mut body = generator.request();
    let mut lines = vec![body.json()];
    for _ in 0..3 {
        lines.push(match (generator.edit(&mut body), rng.u8(..8)) {
            (Edit::Append(messages), _) => messages,
            (_, 0) => rng.u8(..4).to_string(),
            (_, 1) => "Yes".to_owned(),
            _ => body.json(),
        });
    }
    let lines: Vec<_> = lines.iter().map(|line| line.replace('\n', " ")).collect();
    [&[rng.u8(..)], lines.join("\n").as_bytes()].concat()
}
