//! What must hold for every template of the corpus.

mod allocations;
mod lints;
mod outcomes;
mod spans;
#[cfg(feature = "tokens")]
mod tokens;

use chat_template::Template;
use chat_template_corpus::{Entry, entries};
use chat_template_testkit::cases::assert_none;

/// How a template becomes something that renders.
type Engine = fn(&Entry) -> Result<Box<dyn Template>, String>;

const LOADED: Engine = Entry::loaded;
#[cfg(feature = "compiled")]
const COMPILED: Engine = |entry| Ok(Box::new(entry.compiled));

/// Runs `check` on every template, and fails with the first few faults that it finds in each.
fn check_all(engine: Engine, mut check: impl FnMut(&Entry, &dyn Template) -> Vec<String>) {
    const SHOWN: usize = 3;
    let failing = entries().iter().filter_map(|entry| {
        let faults =
            engine(entry).map_or_else(|error| vec![error], |template| check(entry, &*template));
        let shown = faults[..faults.len().min(SHOWN)].join("\n    ");
        (!faults.is_empty()).then(|| format!("{} ({}):\n    {shown}", entry.name, faults.len()))
    });
    assert_none(&failing.collect::<Vec<_>>());
}
