//! The ranges of `{% generation %}` blocks are those that transformers gives, and a conversation has
//! the spans of a fresh render.

use chat_template::{Conversation, Options, Renderer, Spans};
use chat_template_corpus::{folder, reference_options, requests};
use chat_template_testkit::cases;
use chat_template_testkit::conversations::Generator;
use chat_template_testkit::peer::CLOCK;

use crate::{Engine, check_all};

/// For each request, in order: its ranges, or nothing if it does not render.
type Ranges = Vec<Option<Vec<[usize; 2]>>>;

fn check_generation(engine: Engine) {
    let (requests, rows) = (requests(folder()), cases::parse(include_str!("generation.jsonl")));
    check_all(engine, |entry, template| {
        if !template.source().contains("endgeneration") {
            return Vec::new();
        }
        let Some(row) = rows.iter().find(|row| row.name == entry.name) else {
            return vec!["generation.jsonl has no row for it; see README.md".into()];
        };
        let expected: Ranges = serde_json::from_str(row.raw("ranges").unwrap()).unwrap();
        assert_eq!(expected.len(), requests.len(), "generation.jsonl is for other requests");
        let mut renderer = Renderer::with_options(template, reference_options().spans(true));
        let faults = requests.iter().zip(expected).filter_map(|(case, expected)| {
            let renders = renderer.render_json(case.request()).is_ok();
            let ranges = renderer.spans().filter(|_| renders).map(|spans| spans.generation());
            let actual = ranges.map(|all| Vec::from_iter(all.map(|it| [it.start, it.end])));
            (actual != expected).then(|| format!("{}: {actual:?}, not {expected:?}", case.name))
        });
        faults.collect()
    });
}

fn are_alike(a: Spans<'_>, b: Spans<'_>) -> bool {
    a.prompt() == b.prompt() && a.iter().eq(b.iter()) && a.generation().eq(b.generation())
}

fn check_updates(engine: Engine) {
    let (mut seeds, mut checked) = (0.., 0);
    check_all(engine, |entry, template| {
        let (options, loaded) =
            (Options::default().now(CLOCK).spans(true), entry.loaded().unwrap());
        let mut renderer = Renderer::with_options(loaded, options.clone());
        let mut faults = Vec::new();
        for seed in seeds.by_ref().take(4) {
            let mut conversation = Conversation::with_options(template, options.clone());
            let mut generator = Generator::wire(seed);
            let mut body = generator.request();
            for step in 0..12 {
                generator.edit(&mut body);
                let json = body.json();
                let Ok(update) = conversation.sync_json(json.as_bytes()) else { continue };
                renderer.render_json(json.as_bytes()).unwrap();
                if !are_alike(update.spans.unwrap(), renderer.spans().unwrap()) {
                    faults.push(format!("seed {seed}, step {step}"));
                }
                checked += 1;
            }
        }
        faults
    });
    assert!(checked > 0);
}

#[test]
fn loaded() {
    check_generation(crate::LOADED);
    check_updates(crate::LOADED);
}

#[test]
#[cfg(feature = "compiled")]
fn compiled() {
    check_generation(crate::COMPILED);
    check_updates(crate::COMPILED);
}
