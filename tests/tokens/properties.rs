//! What holds after any sequence of updates.

use chat_template::templates::{ChatMl, Qwen36};
use chat_template::tokens::{Encoder, HfTokenizer, TokenUpdate};
use chat_template::{Loaded, Result, Template};
use chat_template_testkit::conversations::{Edit, Generator};
use chat_template_testkit::vocabulary::{Family, Vocabulary};
use chat_template_testkit::{Body, Rng, json};

use crate::{build, vocabulary, whole};

/// Puts whitespace on both sides of its markers, and text before the first.
const SPACED: &str = "chat: {% for m in messages %} <s> {{ m.role }}\t\t<think>{{ m.content }}</s>\n\
    {% if loop.last %}<|end|>{% endif %}{% endfor %}";

const STEPS: usize = 12;

/// Whether a conversation may hold control tokens.
#[derive(Clone, Copy, PartialEq)]
pub enum Traffic {
    Clean,
    Hostile,
}

/// Edits conversations at random, and checks each update against the whole request.
pub fn check_updates(
    template: impl Template,
    tokenizer: &HfTokenizer,
    traffic: Traffic,
    seeds: u64,
) {
    let encoder = Encoder::new(template, tokenizer.clone()).unwrap();
    let mut controls = Vec::from_iter(encoder.control_tokens().map(|token| token.text.clone()));
    controls.sort();
    let prepare = |json: &str| match traffic {
        Traffic::Clean => controls.iter().fold(json.to_owned(), |json, it| json.replace(it, "_")),
        Traffic::Hostile => json.to_owned(),
    };
    let (mut renderer, mut checked) = (encoder.renderer(), 0);
    for seed in 0..seeds {
        let (mut generator, mut conversation) = (Generator::wire(seed), encoder.conversation());
        let (mut accepted, mut engine) = (None::<Body>, Vec::new());
        for step in 0..STEPS {
            let place = format!("seed {seed}, step {step}");
            let mut body = accepted.clone().unwrap_or_else(|| generator.request());
            let mut edit =
                if accepted.is_some() { generator.edit(&mut body) } else { Edit::Resend };
            if traffic == Traffic::Hostile && generator.rng.u8(..3) == 0 {
                body.messages.push(hostile_message(&mut generator.rng, &controls));
                edit = Edit::Insert;
            }
            let json = prepare(&body.json());
            let expected = renderer.render_json(json.as_bytes()).map(<[u32]>::to_vec);
            if let Ok(expected) = &expected {
                let generated = guess(&mut generator.rng, &engine, expected);
                conversation.record_generated(&generated);
                engine.extend(generated);
            }
            let update = match edit {
                Edit::Append(added) if generator.rng.bool() => {
                    conversation.append_json(prepare(&added).as_bytes())
                }
                Edit::Truncate if generator.rng.bool() => conversation.rewind(body.messages.len()),
                _ => conversation.sync_json(json.as_bytes()),
            };
            if !apply(update, expected, &mut engine, &place) {
                assert_eq!(conversation.ids(), engine, "{place}");
                continue;
            }
            if traffic == Traffic::Clean {
                assert_eq!(engine, whole(tokenizer, conversation.text().prompt()), "{place}");
            }
            (accepted, checked) = (Some(body), checked + 1);
        }
    }
    assert!(checked > seeds as usize * STEPS / 2, "only {checked} updates succeeded");
}

/// Does to an engine's ids what the update says. Returns whether it succeeded.
fn apply(
    update: Result<TokenUpdate<'_>>,
    expected: Result<Vec<u32>>,
    engine: &mut Vec<u32>,
    place: &str,
) -> bool {
    assert_eq!(update.is_ok(), expected.is_ok(), "{place}: {update:?}, {expected:?}");
    let (Ok(update), Ok(expected)) = (update, expected) else { return false };
    let shared = engine.iter().zip(&expected).take_while(|(old, new)| old == new).count();
    assert_eq!(update.ids, expected, "{place}");
    assert_eq!((update.keep, update.added), (shared, &expected[shared..]), "{place}");
    *engine = expected;
    true
}

/// What a model might generate: some of what comes next, and at times something else.
fn guess(rng: &mut Rng, engine: &[u32], next: &[u32]) -> Vec<u32> {
    let right = next.iter().skip(engine.len()).take(rng.usize(..8)).copied();
    right.chain(rng.bool().then(|| rng.u32(..200))).collect()
}

fn hostile_message(rng: &mut Rng, controls: &[String]) -> String {
    let mut text = String::new();
    for _ in 0..rng.usize(1..5) {
        let token = &controls[rng.usize(..controls.len())];
        let half = token.floor_char_boundary(token.len() / 2);
        text += [token, &token[..half], &token[half..], " ", "the"][rng.usize(..5)];
    }
    json::message(["user", "assistant"][rng.usize(..2)], &json::string(&text), &[])
}

fn check_families(traffic: Traffic) {
    for family in Family::ALL {
        for (lstrip, rstrip) in [(false, false), (true, false), (false, true), (true, true)] {
            let mut vocabulary = Vocabulary { lstrip, rstrip, ..vocabulary(family) };
            // With whitespace among the added tokens, one that strips before it is no cut.
            if lstrip && rstrip {
                vocabulary.added.pop();
            }
            println!("{vocabulary:?}");
            let tokenizer = build(&vocabulary);
            check_updates(Loaded::from_source(SPACED).unwrap(), &tokenizer, traffic, 2);
            if lstrip == rstrip {
                check_updates(Qwen36, &tokenizer, traffic, 3);
                check_updates(ChatMl, &tokenizer, traffic, 1);
            }
        }
    }
}

#[test]
fn ids_are_those_of_the_whole_prompt() {
    check_families(Traffic::Clean);
}

#[test]
fn with_control_tokens_in_the_request_ids_are_those_of_a_fresh_render() {
    check_families(Traffic::Hostile);
}
