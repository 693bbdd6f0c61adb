//! Each row of `cases.jsonl` has a template, its `lints`, and its outcome in Python.

use std::assert_matches;
use std::collections::BTreeSet;

use chat_template::{Loaded, Options, Renderer};
use chat_template_compiler::{Group, Lint};
use chat_template_testkit::cases::{self, Case, Outcome, assert_none};
use chat_template_testkit::peer::Peer;

use crate::lints;

fn rows() -> Vec<Case> {
    cases::parse(include_str!("cases.jsonl"))
}

fn minijinja_gives_pythons_prompt(case: &Case) -> bool {
    let render = || Peer::new(&case.template()).ok()?.render_json(case.request()).ok();
    // minijinja panics when `continue` leaves a `with` block.
    let prompt = std::panic::catch_unwind(render).ok().flatten();
    prompt.is_some_and(|prompt| Outcome::Prompt(prompt) == case.outcome())
}

#[test]
fn each_row_sets_off_exactly_its_lints() {
    let faults = rows().into_iter().filter_map(|case| {
        let expected: BTreeSet<&str> = serde_json::from_str(case.raw("lints").unwrap()).unwrap();
        let found = BTreeSet::from_iter(lints(&case.template()).into_iter().map(Lint::id));
        (found != expected).then(|| format!("{}: found {found:?}", case.name))
    });
    assert_none(&Vec::from_iter(faults));
}

#[test]
fn minijinja_fails_or_differs_outside_the_subset_and_agrees_on_clean_rows() {
    let mut shown = BTreeSet::new();
    let mut faults = Vec::new();
    for case in rows() {
        let found = lints(&case.template());
        let outside = found.iter().any(|lint| lint.group() == Group::Subset);
        if (outside || found.is_empty()) && minijinja_gives_pythons_prompt(&case) == outside {
            faults.push(format!("{}: {}", case.name, case.template()));
        }
        shown.extend(found);
    }
    assert_none(&faults);
    for lint in Lint::ALL.iter().filter(|lint| lint.group() == Group::Subset) {
        assert!(shown.contains(lint), "no row shows {lint:?}");
    }
}

#[test]
fn advice_about_minijinja_shows_it_differing() {
    for lint in [Lint::IterableNone, Lint::SequenceString, Lint::MethodAsKey] {
        let case = rows().into_iter().find(|case| case.name == lint.id()).unwrap();
        assert!(!minijinja_gives_pythons_prompt(&case), "{lint:?}");
    }
}

#[test]
fn python_fails_on_each_syntax_error() {
    for case in rows().iter().filter(|case| lints(&case.template()).contains(&Lint::Syntax)) {
        assert_matches!(case.outcome(), Outcome::Failed(_), "{}", case.name);
    }
}

#[test]
fn what_is_allowed_has_pythons_meaning() {
    let faults = rows().into_iter().filter_map(|case| {
        let source = case.template();
        let is_error = lints(&source).iter().any(|lint| lint.group() == Group::Error);
        let loaded = (!is_error).then(|| Loaded::from_source(&source).unwrap())?;
        let outcome =
            match Renderer::with_options(loaded, Options::verbatim()).render_json(case.request()) {
                Ok(prompt) => Outcome::Prompt(prompt.into()),
                Err(error) => Outcome::Failed(error.to_string()),
            };
        case.outcome().check(&outcome).err().map(|fault| format!("{}: {fault}", case.name))
    });
    assert_none(&Vec::from_iter(faults));
}
