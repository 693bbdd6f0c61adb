//! `allow` and `deny`.

use chat_template_compiler::{Levels, Lint, Settings};

use crate::{kinds, report, report_with};

/// It has one finding in each group that can be allowed.
const MIXED: &str = "{{ '%s' % 1 }}{{ [1] | first }}{{ tools is iterable }}";

#[test]
fn by_default_the_subset_is_denied_advice_is_shown_and_legacy_is_silent() {
    let report = report(MIXED);
    let found = Vec::from_iter(report.findings().map(|found| (found.lint(), found.is_denied())));
    assert_eq!(found, [(Lint::PercentFormat, true), (Lint::IterableNone, false)]);
}

#[test]
fn an_id_overrides_its_group_and_a_group_overrides_all() {
    let mut levels = Levels::default();
    levels.deny("percent_format").unwrap();
    levels.allow("subset").unwrap();
    levels.deny("legacy").unwrap();
    levels.allow("all").unwrap();
    assert!(!levels.is_denied(Lint::Mutation));
    let report = report_with(MIXED, &Settings { levels, ..Settings::default() });
    assert_eq!(kinds(&report), [Lint::PercentFormat, Lint::LegacyFilter].into());
}

#[test]
fn errors_cannot_be_allowed() {
    for lint in [Lint::Syntax, Lint::Unsupported, Lint::NotAppendOnly] {
        assert!(Levels::allow_all().is_denied(lint));
        assert!(Levels::default().allow(lint.id()).is_err());
    }
}

#[test]
fn an_unknown_id_gets_a_suggestion() {
    let error = Levels::default().deny("legcy").unwrap_err();
    assert_eq!(error.to_string(), "unknown lint `legcy`; did you mean `legacy`?");
}
