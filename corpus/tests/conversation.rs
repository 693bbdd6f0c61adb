//! A conversation is exact for every template, and for most a turn costs only what it changes.

#[path = "../../tests/conversation/play.rs"]
mod play;
#[path = "../../tests/conversation/work.rs"]
mod work;

use chat_template::{Conversation, Loaded, Options, Template};
use chat_template_corpus::{Entry, entries};
use chat_template_testkit::cases::assert_none;
use chat_template_testkit::json::array;
use work::Talk;

/// More games find rarer faults: set this variable to their number.
const SEEDS_VARIABLE: &str = "CHAT_TEMPLATE_SEEDS";

/// It lists the templates whose turns cost the whole history.
const MANUAL: &str = include_str!("../../docs/conversations.md");

fn check_exactness(engine: impl Fn(&Entry) -> Box<dyn Template>) {
    let count = std::env::var(SEEDS_VARIABLE).map_or(8, |count| count.parse().unwrap());
    let faults = entries().iter().zip(0..).filter_map(|(entry, number)| {
        let fault = play::check(&*engine(entry), number * count..(number + 1) * count).err()?;
        Some(format!("{}: {fault}", entry.name))
    });
    assert_none(&faults.collect::<Vec<_>>());
}

#[test]
fn loaded_templates_are_exact() {
    check_exactness(|entry| entry.loaded().unwrap());
}

#[test]
#[cfg(feature = "compiled")]
fn compiled_templates_are_exact() {
    check_exactness(|entry| Box::new(entry.compiled));
}

/// Whether a turn's work is flat in each kind of conversation that the template accepts.
fn is_flat(template: &dyn Template, options: Options) -> bool {
    let options = work::options(options);
    let accepts = |talk: &Talk| talk.work(template, &options, 10, u64::MAX).is_ok();
    let talks: Vec<_> = [Talk::Plain, Talk::Tools].into_iter().filter(accepts).collect();
    // A quadratic template may run past the limit on steps.
    !talks.is_empty() && talks.iter().all(|talk| talk.is_flat(template, &options).unwrap_or(false))
}

#[test]
fn most_templates_cost_what_changed_and_the_rest_are_linted_and_listed() {
    let (mut flat, mut faults) = (0, Vec::new());
    for entry in entries() {
        let template = entry.loaded().unwrap();
        let by_default = is_flat(&*template, Options::default());
        flat += usize::from(by_default);
        let loader = Loaded::builder().allow("all").deny("whole_history");
        // The lint is about the template, not about repairs.
        if !by_default
            && loader.path(entry.path()).is_ok()
            && !is_flat(&*template, Options::verbatim())
        {
            faults.push(format!("{}: the lint misses it", entry.name));
        }
        if by_default == MANUAL.contains(&format!("`{}`", entry.name)) {
            faults.push(format!("{}: flat is {by_default}, against the manual", entry.name));
        }
    }
    println!("{flat} of {} cost what changed", entries().len());
    assert_none(&faults);
    assert!(entries().len() < 140 || flat >= 115, "only {flat} are flat");
}

#[test]
fn a_full_render_of_gpt_oss_is_linear() {
    for entry in entries().iter().filter(|entry| entry.name.starts_with("gpt-oss")) {
        let template = entry.loaded().unwrap();
        let [short, long] = [1_000, 11_000].map(|count| {
            let options = work::options(Options::default());
            let mut conversation = Conversation::with_options(&*template, options);
            conversation.sync_json(Talk::Tools.body(count).json().as_bytes()).unwrap();
            conversation.work()
        });
        assert!(long <= 12 * short, "{}: {short}, then {long}", entry.name);
    }
}

/// The allocations in warm updates that go back and forth, unless the template refuses them.
fn warm_allocations(template: &dyn Template, talk: Talk) -> Option<u64> {
    let mut body = talk.body(8);
    let (short, count, turn) = (body.json(), body.messages.len(), talk.round(8).remove(0));
    let added = array(&turn);
    body.messages.extend(turn);
    let long = body.json();
    let mut conversation = Conversation::with_options(template, work::options(Options::default()));
    let mut round = || {
        conversation.sync_json(short.as_bytes()).is_ok()
            && conversation.append_json(added.as_bytes()).is_ok()
            && conversation.rewind(count).is_ok()
            && conversation.sync_json(long.as_bytes()).is_ok()
    };
    let is_accepted = round() && round();
    let rounds = || (0..50).for_each(|_| assert!(round()));
    is_accepted.then(|| allocation_counter::measure(rounds).count_total)
}

#[test]
fn warm_updates_allocate_nothing() {
    let mut faults = Vec::new();
    for entry in entries() {
        let template = entry.loaded().unwrap();
        for talk in [Talk::Plain, Talk::Tools] {
            if let Some(count @ 1..) = warm_allocations(&*template, talk) {
                faults.push(format!("{}, {talk:?}: {count} allocations", entry.name));
            }
        }
    }
    assert_none(&faults);
}
