//! Whatever the cache holds, a call gives what a full render gives.

use std::thread;

use chat_template::templates::Qwen36;
use chat_template::{Conversation, Options, Renderer};
use chat_template_testkit::conversations::Generator;
use chat_template_testkit::workloads::agent;

use crate::{Cache, ROOMY, add_turn, cache, send};

/// Sends bodies that grow, change, branch and break, in any order.
fn play(cache: &Cache, seed: u64) {
    let (mut generator, mut renderer) = (Generator::wire(seed), Renderer::new(Qwen36));
    let mut bodies = [generator.request(), generator.request(), agent(seed % 2, 4)];
    for step in 0..150 {
        let [this, other] = [(); 2].map(|()| generator.rng.usize(..bodies.len()));
        match generator.rng.u8(..10) {
            0 => bodies[this] = bodies[other].clone(),
            1 => bodies[this] = generator.request(),
            2..5 => _ = generator.edit(&mut bodies[this]),
            _ => _ = generator.append(&mut bodies[this]),
        }
        let mut json = bodies[this].json().into_bytes();
        if generator.rng.u8(..10) == 0 {
            json.truncate(generator.rng.usize(..json.len()));
        }
        let cached = cache.sync_json([generator.rng.u8(..5) / 4], &json);
        let cached = cached.as_ref().map(|it| it.prompt()).map_err(Clone::clone);
        assert_eq!(cached, renderer.render_json(&json), "seed {seed}, step {step}");
    }
}

#[test]
fn prompts_and_errors_do_not_depend_on_the_size_of_the_cache() {
    for (seed, max_bytes) in (0..12).zip([0, 40_000, 300_000, ROOMY].into_iter().cycle()) {
        let cache = cache(max_bytes);
        play(&cache, seed);
        assert!(cache.stats().bytes <= max_bytes);
        assert_eq!(cache.stats().hits > 0, max_bytes > 0);
    }
}

#[test]
fn threads_may_share_a_small_cache() {
    let cache = &cache(300_000);
    thread::scope(|scope| (0..6).for_each(|seed| _ = scope.spawn(move || play(cache, seed / 2))));
}

#[test]
fn threads_may_send_one_conversation_at_once() {
    let cache = cache(ROOMY);
    let client = || {
        let mut body = agent(1, 4);
        for turn in 0..30 {
            add_turn(&mut body, &turn.to_string());
            send(&cache, &body);
        }
    };
    thread::scope(|scope| (0..6).for_each(|_| _ = scope.spawn(client)));
    assert_eq!(cache.stats().hits + cache.stats().misses, 180);
}

#[test]
fn a_cleared_conversation_is_like_a_new_one() {
    let new = || Conversation::with_options(Qwen36, Options::default().spans(true));
    let (mut generator, mut used) = (Generator::wire(1), new());
    for _ in 0..100 {
        let (body, mut fresh) = (generator.request(), new());
        used.record_generated("<|im_start|>");
        used.clear();
        assert_eq!((used.prompt(), used.message_count(), used.spans()), ("", 0, None));
        assert!(used.repairs().is_empty());
        if generator.rng.bool() {
            let json = body.json();
            assert_eq!(used.sync_json(json.as_bytes()), fresh.sync_json(json.as_bytes()));
        } else {
            let json = body.split_last(usize::MAX).1;
            assert_eq!(used.append_json(json.as_bytes()), fresh.append_json(json.as_bytes()));
        }
    }
}
