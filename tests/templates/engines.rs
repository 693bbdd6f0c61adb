//! On random requests, a compiled template renders what `Loaded` and minijinja make of its source.

use chat_template::templates::{ChatMl, Hy3, Qwen36, Qwen36AppendOnly};
use chat_template::{Loaded, Options, Renderer, Template};
use chat_template_testkit::cases::Outcome;
use chat_template_testkit::conversations::Generator;
use chat_template_testkit::peer::Peer;

use crate::outcome;

const REQUESTS: usize = 150;

/// What the peer does not treat as Python does, and what stands in for it. minijinja does not count
/// U+001C to U+001F as whitespace, and the peer's `tojson` does not pad an exponent.
const PEER_FAULTS: [(&str, &str); 5] =
    [(r"\u001c", " "), (r"\u001d", " "), (r"\u001e", " "), (r"\u001f", " "), ("1e-07", "1e-17")];

fn requests() -> impl Iterator<Item = String> {
    let mut generator = Generator::new(36);
    (0..REQUESTS).map(move |_| generator.request().json())
}

fn agree(compiled: impl Template, loaded: Loaded) {
    for options in [Options::default(), Options::verbatim()] {
        let mut compiled = Renderer::with_options(&compiled, options.clone());
        let mut loaded = Renderer::with_options(&loaded, options);
        for body in requests() {
            let expected = outcome(loaded.render_json(body.as_bytes()));
            let actual = outcome(compiled.render_json(body.as_bytes()));
            assert_eq!(expected.check(&actual), Ok(()), "{body}");
        }
    }
}

#[test]
fn compiled_agrees_with_loaded() {
    for template in [&Qwen36 as &dyn Template, &Hy3, &ChatMl] {
        agree(template, Loaded::from_source(template.source()).unwrap());
    }
    let fixed = Loaded::builder().fixed("preserve_thinking", true);
    agree(Qwen36AppendOnly, fixed.source(Qwen36.source()).unwrap());
}

#[test]
fn compiled_agrees_with_minijinja() {
    for template in [&Qwen36 as &dyn Template, &Hy3, &ChatMl] {
        let mut renderer = Renderer::with_options(template, Options::verbatim());
        let peer = Peer::new(template.source()).unwrap();
        let mut prompts = 0;
        for body in requests() {
            let body = PEER_FAULTS.iter().fold(body, |body, (from, to)| body.replace(from, to));
            let theirs = peer.parse_verbatim(body.as_bytes()).and_then(|it| peer.render(&it));
            match (theirs, outcome(renderer.render_json(body.as_bytes()))) {
                (Ok(prompt), ours) => {
                    assert_eq!(Outcome::Prompt(prompt).check(&ours), Ok(()), "{body}");
                    prompts += 1;
                }
                (Err(error), ours) => {
                    assert!(!matches!(ours, Outcome::Prompt(_)), "{error}: {body}")
                }
            }
        }
        assert!(prompts > REQUESTS / 2, "only {prompts} requests were rendered");
    }
}
