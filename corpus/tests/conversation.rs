//! A conversation is exact for every template, and for most a turn costs only what it changes.

#[path = "../../tests/conversation/play.rs"]
mod play;
#[path = "../../tests/conversation/work.rs"]
mod work;

use chat_template::{Loaded, Options, Template};
use chat_template_corpus::{Entry, entries};
use chat_template_testkit::cases::assert_none;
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
