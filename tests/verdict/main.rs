//! Verdicts, their causes and their cures. The snippets are in `tests/data/verdicts.jsonl`.

use chat_template::{Loaded, Options, Renderer, Template, Verdict};
use chat_template_compiler::{Model, Settings, explain};
use chat_template_testkit::conversations::Generator;
use chat_template_testkit::{folders, growth};
use serde::Deserialize;

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
struct Snippet {
    name: String,
    template: String,
    verdict: String,
    line: Option<u32>,
    /// A word of the cause.
    reason: Option<String>,
    cure: Option<String>,
    /// The verdict for requests that set no variable, if it is another.
    no_variables: Option<String>,
}

fn snippets() -> impl Iterator<Item = Snippet> {
    include_str!("../data/verdicts.jsonl").lines().map(|line| serde_json::from_str(line).unwrap())
}

#[test]
fn snippets_are_explained() {
    let is_wrong = |it: Snippet| {
        let model = Model::from_source("snippet", &it.template);
        let found = explain(&model, &Settings::default()).unwrap();
        let (any, cause) = (&found.any_request, found.any_request.cause.as_ref());
        let is_right = any.verdict.to_string() == it.verdict
            && found.no_variables.verdict.to_string() == it.no_variables.unwrap_or(it.verdict)
            && cause.map(|cause| cause.line) == it.line
            && cause.zip(it.reason).is_none_or(|(cause, word)| cause.reason.contains(&word))
            && any.cure.as_ref().map(ToString::to_string) == it.cure;
        (!is_right).then(|| format!("{}: {found:?}", it.name))
    };
    let wrong: Vec<_> = snippets().filter_map(is_wrong).collect();
    assert!(wrong.is_empty(), "{}", wrong.join("\n"));
}

/// Renders also show that each snippet that is not append-only does take text back.
#[test]
fn renders_bear_out_each_verdict() {
    for Snippet { name, template, no_variables, .. } in snippets() {
        let loaded = Loaded::builder().allow("all").source(template).unwrap();
        let verdict = loaded.verdict();
        let mut renderer = Renderer::with_options(loaded, Options::verbatim());
        let depths = (0..12).filter_map(|seed| {
            let body = growth::conversation(Generator::new(seed), 14);
            growth::deepest_rewrite(&body, |json| {
                renderer.render_json(json.as_bytes()).ok().map(str::to_owned)
            })
        });
        let depth = depths.max().unwrap_or_else(|| panic!("{name} never renders"));
        let allowed = match verdict {
            Verdict::AppendOnly => 0..=0,
            Verdict::RewritesLast => 1..=growth::LAST_MESSAGES,
            Verdict::RewritesHistory => usize::from(no_variables.is_none())..=usize::MAX,
        };
        assert!(allowed.contains(&depth), "{name} is {verdict}, and rewrote {depth} messages");
    }
}

#[test]
fn append_only_names_the_line_and_the_cure() {
    let path = folders::root().join("templates/qwen36.jinja");
    let error = Loaded::builder().append_only().path(&path).unwrap_err().to_string();
    assert!(error.contains("loop.index0 > query.index"), "{error}");
    assert!(error.contains("fixed(preserve_thinking = true)"), "{error}");
    let cured = Loaded::builder().append_only().fixed("preserve_thinking", true).path(&path);
    assert_eq!(cured.unwrap().verdict(), Verdict::AppendOnly);
}

#[test]
fn chatml_is_append_only() {
    let loaded = Loaded::from_path(folders::root().join("templates/chatml.jinja"));
    assert_eq!(loaded.unwrap().verdict(), Verdict::AppendOnly);
}
