//! Which conversation a body starts from.

use chat_template_testkit::Body;
use chat_template_testkit::workloads::{agent, chat};
use serde_json::Value;

use crate::{ROOMY, add_turn, cache, continues, send, send_as};

#[test]
fn messages_may_stand_anywhere_and_sampling_fields_may_change() {
    let (cache, mut body) = (cache(ROOMY), agent(1, 10));
    send(&cache, &body);
    for temperature in ["0", "0.123456", "null", "1e0"] {
        std::mem::swap(&mut body.before, &mut body.after);
        body.set("temperature", temperature);
        continues(&cache, &mut body, temperature);
    }
    let stats = cache.stats();
    assert_eq!((stats.hits, stats.misses, stats.conversations), (4, 1, 1));
    assert!(stats.reused_bytes > stats.body_bytes * 3 / 4);
}

#[test]
fn other_things_called_messages_do_not_hide_a_conversation() {
    let decoys = [
        r#""messages""#,
        r#""{\"messages\":[{}]}""#,
        r#"{"messages":{"type":"array"}}"#,
        r#"{"messages":["a"]}"#,
        r#"{"messages":[{"role":"user"}]}"#,
    ];
    for decoy in decoys {
        let (cache, mut body) = (cache(ROOMY), chat(1, 4));
        body.before.push(("metadata", decoy.into()));
        body.after.push(("extra", decoy.into()));
        send(&cache, &body);
        continues(&cache, &mut body, "next");
    }
}

#[test]
fn an_indented_body_is_found() {
    let indented =
        |body: &Body| format!("{:#}\n", serde_json::from_str::<Value>(&body.json()).unwrap());
    let (cache, mut body) = (cache(ROOMY), chat(1, 20));
    send_as(&cache, "", &indented(&body));
    add_turn(&mut body, "next");
    assert!(send_as(&cache, "", &indented(&body)) > body.json().len() * 9 / 10);
    assert_eq!(cache.stats().conversations, 1);
}

#[test]
fn conversations_that_start_alike_are_held_apart() {
    for start in [chat(1, 2), agent(1, 2), agent(1, 20)] {
        let (cache, mut bodies) = (cache(ROOMY), vec![start.clone(); 12]);
        for (number, body) in bodies.iter_mut().enumerate() {
            send(&cache, body);
            // They differ in one or two bytes, far from either end.
            add_turn(body, &format!("{0}{number:02}{0}", "same ".repeat(100)));
            send(&cache, body);
        }
        for _ in 0..3 {
            bodies.iter_mut().for_each(|body| continues(&cache, body, &"same ".repeat(300)));
        }
        // The last of them went on from the start or from a sibling, so the start may be held.
        send(&cache, &start);
        assert_eq!(cache.stats().conversations, bodies.len() + 1);
    }
}

#[test]
fn a_regeneration_or_an_edit_starts_from_a_copy_and_both_branches_stay() {
    let (cache, mut trunk) = (cache(ROOMY), agent(1, 40));
    send(&cache, &trunk);
    continues(&cache, &mut trunk, "first try");
    let mut regenerated = trunk.split_last(6).0;
    let mut edited = trunk.split_last(2).0;
    add_turn(&mut edited, "second try");
    for branch in [&regenerated, &edited] {
        assert!(send(&cache, branch) > branch.json().len() * 9 / 10);
    }
    for body in [&mut trunk, &mut edited, &mut regenerated] {
        continues(&cache, body, "next");
    }
    assert_eq!(cache.stats().conversations, 3);
}

#[test]
fn a_conversation_is_found_behind_a_much_longer_one_that_contains_it() {
    let (cache, long) = (cache(ROOMY), chat(1, 120));
    send(&cache, &long);
    let short = long.split_last(110).0;
    send(&cache, &short);
    let reused = send(&cache, &long.split_last(90).0);
    assert_eq!(reused, short.messages.iter().map(String::len).sum::<usize>());
    assert_eq!(cache.stats().conversations, 2);
}

#[test]
fn nothing_crosses_tenants_even_in_recycled_buffers() {
    let json = agent(1, 10).json();
    for max_bytes in [ROOMY, 12 * json.len()] {
        let cache = cache(max_bytes);
        for tenant in ["", "a", "ab", "a\0", "a\u{1}", "b"] {
            assert_eq!(send_as(&cache, tenant, &json), 0);
            assert_ne!(send_as(&cache, tenant, &json), 0);
        }
        assert_eq!(cache.stats().evictions > 0, max_bytes != ROOMY);
    }
}

#[test]
fn a_result_stays_as_it_is_while_the_conversation_goes_on() {
    let (cache, mut body) = (cache(ROOMY), chat(1, 4));
    let held = cache.sync_json("", body.json().as_bytes()).unwrap();
    let prompt = held.prompt().to_owned();
    continues(&cache, &mut body, "next");
    assert_eq!(held.prompt(), prompt);
}

#[test]
fn a_bad_request_leaves_its_conversation_in_place() {
    let (cache, mut body) = (cache(ROOMY), chat(1, 4));
    send(&cache, &body);
    for bad in ["{", r#"{"role":"narrator","content":"x"}"#] {
        let mut broken = body.clone();
        broken.messages.push(bad.into());
        assert!(cache.sync_json("", broken.json().as_bytes()).unwrap_err().is_client_error());
    }
    continues(&cache, &mut body, "next");
    assert_eq!((cache.stats().hits, cache.stats().misses), (1, 1));
}
