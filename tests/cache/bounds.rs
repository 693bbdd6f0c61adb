//! What the cache keeps, and what that costs.

use chat_template_testkit::workloads::{agent, chat};

use crate::{cache, continues, send};

#[test]
fn the_conversations_used_longest_ago_make_room() {
    let (max_bytes, mut busy) = (1 << 20, chat(0, 20));
    let cache = cache(max_bytes);
    send(&cache, &busy);
    for seed in 1..60 {
        send(&cache, &chat(seed, 2 + 2 * (seed as usize % 20)));
        continues(&cache, &mut busy, "next");
        assert!(cache.stats().bytes <= max_bytes);
    }
    let stats = cache.stats();
    assert_eq!(stats.evictions + stats.conversations as u64, 60);
    assert!(stats.bytes > max_bytes / 2);
    assert_eq!(send(&cache, &chat(1, 4)), 0);
}

#[test]
fn the_bytes_that_it_counts_cover_the_bytes_that_it_holds() {
    let bodies: Vec<_> = (0..200).map(|seed| chat(seed, 2 + seed as usize % 4 * 2)).collect();
    let cache = cache(1 << 20);
    send(&cache, &bodies[0]);
    let held = allocation_counter::measure(|| bodies.iter().for_each(|it| _ = send(&cache, it)));
    assert!(held.bytes_current as usize <= cache.stats().bytes);
}

#[test]
fn a_conversation_that_is_too_large_is_rendered_and_pushes_nothing_out() {
    let (cache, mut small) = (cache(100_000), chat(1, 4));
    send(&cache, &small);
    send(&cache, &agent(1, 40));
    continues(&cache, &mut small, "next");
    assert_eq!(cache.stats().conversations, 1);
}

#[test]
fn bad_requests_cannot_empty_it() {
    let cache = cache(1 << 20);
    (0..40).for_each(|seed| _ = send(&cache, &chat(seed, 20)));
    let before = cache.stats().conversations;
    for seed in 100..140 {
        let json = chat(seed, 20).json();
        assert!(cache.sync_json("", &json.as_bytes()[..json.len() - 1]).is_err());
    }
    assert!(cache.stats().conversations >= before - 2);
}

#[test]
fn a_miss_in_a_full_cache_uses_the_buffers_of_what_it_evicts() {
    let bodies: Vec<_> = (0..8).map(|seed| agent(seed, 40).json()).collect();
    let cache = cache(16 * bodies[0].len());
    let round = || bodies.iter().for_each(|it| _ = cache.sync_json("", it.as_bytes()).unwrap());
    (0..8).for_each(|_| round());
    assert!((allocation_counter::measure(round).bytes_total as usize) < 2 * bodies[0].len());
    assert_eq!(cache.stats().hits, 0);
}
