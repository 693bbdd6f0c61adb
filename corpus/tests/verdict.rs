//! No render of a real template contradicts its verdict, and enough verdicts are append-only.

use chat_template::{Loaded, Options, Renderer, Template, Verdict};
use chat_template_compiler::{Explanation, Model, Settings, explain};
use chat_template_corpus::{Entry, entries};
use chat_template_testkit::conversations::Generator;
use chat_template_testkit::growth;
use chat_template_testkit::peer::CLOCK;

const TOKENS: &str = r#"{"bos_token":"<s>","eos_token":"</s>"}"#;

fn explained(entry: &Entry) -> Explanation {
    explain(&Model::read(entry.path(), None).unwrap(), &Settings::default()).unwrap()
}

/// The first seeded run that takes back more than `verdict` allows.
fn contradiction(template: &Loaded, verdict: Verdict, has_variables: bool) -> Option<String> {
    let allowed = match verdict {
        Verdict::AppendOnly => 0,
        Verdict::RewritesLast => growth::LAST_MESSAGES,
        Verdict::RewritesHistory => return None,
    };
    (0..16).find_map(|seed| {
        let (options, generator) = match seed % 2 {
            0 => (Options::verbatim(), Generator::new(seed)),
            _ => (Options::default(), Generator::wire(seed)),
        };
        let mut body = growth::conversation(generator, 12);
        if !has_variables {
            body.set("chat_template_kwargs", TOKENS);
        }
        let mut renderer = Renderer::with_options(template, options.now(CLOCK));
        let depth = growth::deepest_rewrite(&body, |json| {
            renderer.render_json(json.as_bytes()).ok().map(str::to_owned)
        })?;
        (depth > allowed).then(|| format!("is {verdict}, and seed {seed} rewrote {depth} messages"))
    })
}

#[test]
fn verdicts_hold() {
    let (mut wrong, mut append_only) = (Vec::new(), Vec::new());
    for entry in entries() {
        let Explanation { any_request, no_variables, .. } = explained(entry);
        let loaded = Loaded::builder().allow("all").path(entry.path()).unwrap();
        assert_eq!(loaded.verdict(), any_request.verdict, "{}", entry.name);
        let cured = any_request.cure.and_then(|cure| {
            let loader = Loaded::builder().allow("all").fixed(&cure.variable, cure.value);
            let cured = loader.append_only().path(entry.path()).unwrap();
            contradiction(&cured, Verdict::AppendOnly, true)
        });
        let found = [
            contradiction(&loaded, any_request.verdict, true),
            contradiction(&loaded, no_variables.verdict, false),
            cured,
        ];
        wrong.extend(found.into_iter().flatten().map(|it| format!("{} {it}", entry.name)));
        append_only.extend((no_variables.verdict == Verdict::AppendOnly).then_some(entry.name));
    }
    assert!(wrong.is_empty(), "{}", wrong.join("\n"));
    println!("{} of {} are append-only with no variable", append_only.len(), entries().len());
    if entries().len() >= 140 {
        assert!(append_only.len() >= 60 && append_only.contains(&"qwen2.5"), "{append_only:?}");
    }
}

#[test]
fn preserved_thinking_cures_qwen36() {
    for entry in entries().iter().filter(|entry| entry.name == "qwen3.6") {
        let cure = explained(entry).any_request.cure.unwrap();
        assert_eq!(cure.to_string(), "fixed(preserve_thinking = true)");
    }
}
