//! The ranges of `{% generation %}` blocks are those that transformers gives.

use chat_template::Renderer;
use chat_template_corpus::{folder, reference_options, requests};
use chat_template_testkit::cases;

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

#[test]
fn loaded() {
    check_generation(crate::LOADED);
}

#[test]
#[cfg(feature = "compiled")]
fn compiled() {
    check_generation(crate::COMPILED);
}
