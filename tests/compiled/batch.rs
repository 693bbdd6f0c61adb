//! Generated code builds with no warning, and gives what `Loaded` gives. See `docs/testing.md`.

#![deny(warnings)]

#[path = "../random/checks/rendering.rs"]
mod rendering;

use chat_template::{Loaded, Renderer, Template, chat_template};
use chat_template_testkit::{Rng, cases, templates};
use rendering::{conversation_agrees, options, outcome};

/// A name, the compiled template, its source, and its row's request.
type Entry = (&'static str, &'static dyn Template, &'static str, Option<&'static str>);

include!(concat!(env!("OUT_DIR"), "/batch.rs"));

fn check(&(_, compiled, source, request): &Entry, rng: &mut Rng) -> Result<(), String> {
    let mut loaded = Renderer::with_options(Loaded::from_source(source).unwrap(), options());
    let mut renderer = Renderer::with_options(compiled, options());
    let random = (0..8).map(|_| templates::request(rng).json());
    for body in request.map(str::to_owned).into_iter().chain(random) {
        let expected = outcome(loaded.render_json(body.as_bytes()));
        let checked = expected.check(&outcome(renderer.render_json(body.as_bytes())));
        checked.map_err(|fault| format!("{fault}\n  {body}"))?;
    }
    conversation_agrees(compiled, options(), rng)
}

#[test]
fn compiled_templates_agree_with_loaded_ones() {
    let faults = BATCH.iter().filter_map(|entry| {
        let fault = check(entry, &mut Rng::with_seed(0)).err()?;
        Some(format!("{}: {}\n  {fault}", entry.0, entry.2))
    });
    cases::assert_none(&faults.collect::<Vec<_>>());
    assert!(!BATCH.is_empty());
    println!("{} templates agree", BATCH.len());
}
