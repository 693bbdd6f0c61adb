//! No source makes the compiler panic or overflow its stack.

use chat_template_compiler::Lint;
use chat_template_testkit::Rng;

use crate::{kinds, report};

/// What comes first, what is repeated, the middle, what is repeated after it, and what comes last.
const NESTINGS: &[[&str; 5]] = &[
    ["{{ ", "a + ", "a", "", " }}"],
    ["{{ ", "a < ", "a", "", " }}"],
    ["{{ ", "not ", "a", "", " }}"],
    ["{{ ", "-", "a", "", " }}"],
    ["{{ ", "a if b else ", "a", "", " }}"],
    ["{{ ", "", "a", " | trim", " }}"],
    ["{{ ", "", "a", ".b", " }}"],
    ["{{ ", "(", "a", ")", " }}"],
    ["{{ ", "a | d(", "a", ")", " }}"],
    ["{% set ", "(", "a", ",)", " = b %}"],
    ["{% if a %}", "{% elif b %}c", "", "", "{% endif %}"],
    ["", "{% if a %}", "b", "{% endif %}", ""],
    ["", "{% for a in b %}", "c", "{% endfor %}", ""],
    ["", "{% generation %}", "a", "{% endgeneration %}", ""],
];

#[test]
fn nesting_compiles_or_is_refused_on_a_small_stack() {
    let check = || {
        for [first, before, middle, after, last] in NESTINGS {
            let is_refused = |count| {
                let source = [first, &*before.repeat(count), middle, &after.repeat(count), last];
                kinds(&report(&source.concat())).contains(&Lint::Unsupported)
            };
            // The search ends on the deepest that is accepted.
            let limit = Vec::from_iter(0..1000).partition_point(|&count| !is_refused(count));
            assert!((30..=150).contains(&limit), "{limit} of {before}{after}");
            assert!(is_refused(20_000), "{before}{after}");
        }
    };
    std::thread::Builder::new().stack_size(2 << 20).spawn(check).unwrap().join().unwrap();
}

#[test]
fn a_huge_template_is_refused() {
    assert_eq!(kinds(&report(&"a".repeat(2 << 20))), [Lint::Unsupported].into());
}

#[test]
fn a_template_with_too_many_tokens_is_refused_before_it_is_linted() {
    let report = report(&"{{a.pop()}}".repeat(90_000));
    assert_eq!(Vec::from_iter(report.findings().map(|it| it.lint())), [Lint::Unsupported]);
}

#[test]
fn each_finding_in_a_damaged_template_has_a_place_in_it() {
    let cases = chat_template_testkit::cases::parse(include_str!("cases.jsonl"));
    let rng = &mut Rng::with_seed(1);
    for _ in 0..5000 {
        let [mut text, other] =
            [(); 2].map(|()| Vec::from_iter(rng.choice(&cases).unwrap().template().chars()));
        let (at, from) = (rng.usize(..text.len()), rng.usize(..other.len()));
        let removed = at..text.len().min(at + rng.usize(..4));
        text.splice(removed, other[from..].iter().copied().take(rng.usize(..6)));
        let text = String::from_iter(text);
        for finding in report(&text).findings() {
            let line = text.split('\n').nth(finding.line() as usize - 1).unwrap();
            assert!(finding.column() <= line.chars().count() + 1, "{text:?}");
            assert!(finding.to_string().contains(finding.lint().id()), "{text:?}");
        }
    }
}
