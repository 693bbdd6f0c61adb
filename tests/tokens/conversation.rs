//! What a conversation tokenizes again, and what it keeps.

use std::sync::Arc;
use std::sync::atomic::{AtomicUsize, Ordering};

use chat_template::templates::Qwen36;
use chat_template::tokens::{AddedToken, Encoder, HfTokenizer, Tokenizer};
use chat_template::{Error, ErrorKind, Result};
use chat_template_testkit::vocabulary::Family;
use chat_template_testkit::workloads;

use crate::{ADDED, body, build, byte_level, encoder, markers, messages, vocabulary, whole};

/// Counts the bytes that it is given, and fails on a bell.
struct Watched(HfTokenizer, AtomicUsize);

impl Watched {
    fn new(family: Family) -> Arc<Self> {
        Arc::new(Self(build(&vocabulary(family)), AtomicUsize::new(0)))
    }

    fn see(&self, text: &str) -> Result<()> {
        self.1.fetch_add(text.len(), Ordering::Relaxed);
        if text.contains('\x07') { Err(Error::new(ErrorKind::Request, "a bell")) } else { Ok(()) }
    }

    fn take(&self) -> usize {
        self.1.swap(0, Ordering::Relaxed)
    }
}

impl Tokenizer for Watched {
    fn added_tokens(&self) -> Vec<AddedToken> {
        self.0.added_tokens()
    }

    fn encode(&self, text: &str, ids: &mut Vec<u32>) -> Result<()> {
        self.see(text).and_then(|()| self.0.encode(text, ids))
    }

    fn encode_plain(&self, text: &str, is_first: bool, ids: &mut Vec<u32>) -> Result<()> {
        self.see(text).and_then(|()| self.0.encode_plain(text, is_first, ids))
    }
}

#[test]
fn only_the_text_after_the_last_safe_cut_is_tokenized() {
    let later = workloads::agent(1, 20);
    let earlier = later.split_last(2).0;
    for family in Family::ALL {
        let tokenizer = Watched::new(family);
        let mut conversation = Encoder::new(Qwen36, tokenizer.clone()).unwrap().conversation();
        conversation.sync_json(earlier.json().as_bytes()).unwrap();
        let before = conversation.text().prompt().len();
        assert_eq!(tokenizer.take(), before);
        conversation.sync_json(later.json().as_bytes()).unwrap();
        let after = conversation.text().prompt().len();
        if family == Family::Normalizing {
            assert_eq!(tokenizer.take(), after);
        } else {
            let last_cut = conversation.text().prompt()[..before].rfind('<').unwrap();
            assert_eq!(tokenizer.take(), after - last_cut, "{family:?}");
        }
    }
}

#[test]
fn the_same_bytes_from_another_author_get_other_ids() {
    let source = "<s>{{ messages[0].content or '</s>' }}<s>{{ messages[1].content }}<s>";
    let mut conversation = encoder(source, &byte_level()).conversation();
    for (first, expected) in [("", "<s></s><s><s>"), ("</s>", "<s><s><s>"), ("", "<s></s><s><s>")] {
        let update = conversation.sync_json(&body(&[("user", first), ("assistant", "b")])).unwrap();
        assert_eq!(markers(update.ids).concat(), expected);
        assert!(update.keep <= 1);
        assert_eq!(conversation.text().prompt(), "<s></s><s>b<s>");
    }
}

#[test]
fn the_same_bytes_under_another_role_get_other_ids() {
    let source = "{% for m in messages %}<s>{{ m.content }}</s>{% endfor %}<think>";
    let mut conversation = encoder(source, &byte_level()).conversation();
    for (role, count) in [("user", 1), ("assistant", 2), ("user", 1)] {
        let update = conversation.sync_json(&body(&[(role, "<think>"), ("user", "b")])).unwrap();
        assert_eq!(markers(update.ids).iter().filter(|&&it| it == "<think>").count(), count);
    }
}

#[test]
fn a_token_that_later_text_can_lengthen_is_no_cut() {
    let tokenizer = build(&Family::ByteLevel.with(&["<s>", "a<s>!"], &ADDED));
    let source = "a<s>{% if messages | length > 1 %}!{% endif %}";
    let mut conversation = encoder(source, &tokenizer).conversation();
    conversation.sync_json(&body(&[("user", "a")])).unwrap();
    let update = conversation.append_json(messages(&[("assistant", "b")]).as_bytes()).unwrap();
    assert_eq!((update.keep, update.added), (0, &[1][..]));
}

#[test]
fn generated_ids_are_kept_as_far_as_the_next_prompt_has_them() {
    let tokenizer = byte_level();
    let source = "{% for m in messages %}<s>{{ m.content }}</s>{% endfor %}<s>";
    let mut conversation = encoder(source, &tokenizer).conversation();
    let prompt = conversation.sync_json(&body(&[("user", "a")])).unwrap().ids.to_vec();
    let (mut respelt, reply) = (conversation.clone(), whole(&tokenizer, "the end</s>"));
    let turn = messages(&[("assistant", "the end")]);

    reply.chunks(1).for_each(|chunk| conversation.record_generated(chunk));
    assert!(conversation.append_json(b"[").is_err());
    assert_eq!(conversation.ids(), prompt);
    let update = conversation.append_json(turn.as_bytes()).unwrap();
    assert_eq!((update.keep, markers(update.added)), (prompt.len() + reply.len(), vec!["<s>"]));

    respelt.record_generated(&[whole(&tokenizer, "t"), whole(&tokenizer, "he end</s>")].concat());
    assert_eq!(respelt.append_json(turn.as_bytes()).unwrap().keep, prompt.len());
}

#[test]
fn after_the_tokenizer_fails_the_ids_stay_until_a_whole_request_comes() {
    let encoder = Encoder::new(Qwen36, Watched::new(Family::ByteLevel)).unwrap();
    let (mut conversation, good) = (encoder.conversation(), body(&[("user", "a")]));
    let ids = conversation.sync_json(&good).unwrap().ids.to_vec();
    let bad = body(&[("user", "b"), ("assistant", "c"), ("user", "\x07")]);
    assert_eq!(conversation.sync_json(&bad).unwrap_err().message(), "a bell");
    assert!(conversation.rewind(1).unwrap_err().message().contains("send the whole request"));
    assert_eq!(conversation.ids(), ids);
    let update = conversation.sync_json(&good).unwrap();
    assert_eq!((update.keep, update.ids), (ids.len(), &ids[..]));
}

#[test]
fn a_serialized_request_gives_the_ids_of_its_json() {
    let encoder = Encoder::new(Qwen36, byte_level()).unwrap();
    let turns = [("user", "a<|im_end|>"), ("assistant", "b"), ("user", "c")];
    let value = |json: &[u8]| serde_json::from_slice::<serde_json::Value>(json).unwrap();
    let expected = encoder.renderer().render_json(&body(&turns)).unwrap().to_vec();
    assert_eq!(encoder.renderer().render_serde(&value(&body(&turns))).unwrap(), expected);

    let mut conversation = encoder.conversation();
    conversation.sync_serde(&value(&body(&turns[..1]))).unwrap();
    let rest = &value(&body(&turns[1..]))["messages"];
    assert_eq!(conversation.append_serde(rest).unwrap().ids, expected);
}
