//! What a conversation holds, and that a warm one allocates nothing.

use allocation_counter::measure;
use chat_template::templates::{Hy3, Qwen36};
use chat_template::{Conversation, Template};
use chat_template_testkit::json::array;
use chat_template_testkit::workloads::Shape;

use crate::BUNDLED;
use crate::work::Talk;

#[test]
fn a_conversation_holds_at_most_five_times_its_largest_body() {
    for shape in [Shape::Agent, Shape::Long] {
        let [body, other] = [1, 2].map(|seed| shape.body(seed));
        let (whole, unrelated) = (body.json(), other.json());
        let opening = body.split_last(body.messages.len() - 2).0.json();
        let turns: Vec<_> = body.messages[2..].chunks(2).map(array).collect();
        for template in [&Qwen36 as &dyn Template, &Hy3] {
            let mut conversation = Conversation::new(template);
            let mut held = 0;
            let mut check = |what: &str, largest: usize, calls: &dyn Fn(&mut Conversation<_>)| {
                held += measure(|| calls(&mut conversation)).bytes_current;
                let ratio = held as f64 / largest as f64;
                assert!(ratio <= 5.0, "{shape:?}, {what}: {ratio:.2} times the body");
            };
            check("turn by turn", whole.len(), &|conversation| {
                conversation.sync_json(opening.as_bytes()).unwrap();
                turns
                    .iter()
                    .for_each(|turn| _ = conversation.append_json(turn.as_bytes()).unwrap());
            });
            let largest = whole.len().max(unrelated.len());
            for (what, json) in [("resent", &whole), ("replaced", &unrelated), ("back", &whole)] {
                check(what, largest, &|it| _ = it.sync_json(json.as_bytes()).unwrap());
            }
            let mut fresh = Conversation::new(template);
            let held = measure(|| _ = fresh.sync_json(whole.as_bytes()).unwrap()).bytes_current;
            assert!(held as usize <= 5 * whole.len(), "{shape:?}, at once: {held} bytes");
        }
    }
}

#[test]
fn warm_updates_allocate_nothing() {
    let body = Shape::Agent.body(1);
    let (earlier, last) = body.split_last(2);
    let (whole, shorter) = (body.json(), earlier.json());
    for template in BUNDLED {
        let mut conversation = Conversation::new(template);
        let mut round = || {
            conversation.sync_json(shorter.as_bytes()).unwrap();
            conversation.append_json(last.as_bytes()).unwrap();
            conversation.rewind(earlier.messages.len()).unwrap();
            conversation.sync_json(whole.as_bytes()).unwrap();
        };
        round();
        assert_eq!(measure(|| (0..200).for_each(|_| round())).count_total, 0);
    }
}

#[test]
fn going_back_and_forth_does_not_grow_a_conversation() {
    let body = Talk::Tools.body(8);
    let turn = array(&Talk::Tools.round(8)[0]);
    let mut conversation = Conversation::new(Qwen36);
    conversation.sync_json(body.json().as_bytes()).unwrap();
    let mut round = || {
        conversation.append_json(turn.as_bytes()).unwrap();
        conversation.rewind(body.messages.len()).unwrap();
    };
    round();
    assert_eq!(measure(|| (0..50_000).for_each(|_| round())).count_total, 0);
}
