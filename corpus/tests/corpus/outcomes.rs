//! Every request gives what transformers gives.

use std::env;
use std::path::{Path, PathBuf};

use chat_template::Renderer;
use chat_template_corpus::{entries, folder, outcome, reference_options, requests};
use chat_template_testkit::folders;

use crate::{Engine, check_all};

fn check_outcomes(engine: Engine, folder: &Path) {
    let requests = requests(folder);
    assert!(!requests.is_empty(), "{} has no requests", folder.display());
    check_all(engine, |entry, template| {
        let expected = entry.expected(folder);
        let aligned = expected.iter().map(|row| &row.name).eq(requests.iter().map(|row| &row.name));
        assert!(aligned, "the outcomes of {} are for other requests", entry.name);
        // One renderer for all, so that anything a request leaves behind shows in the next.
        let mut renderer = Renderer::with_options(template, reference_options());
        let faults = requests.iter().zip(expected).filter_map(|(case, expected)| {
            let (body, expected) = (case.request(), expected.outcome());
            let one_step = outcome(renderer.render_json(body));
            let two_steps =
                outcome(renderer.parse(body).and_then(|request| renderer.render(&request)));
            let fault = (expected.check(&one_step)).and_then(|()| {
                expected.check(&two_steps).map_err(|fault| format!("after `parse`, {fault}"))
            });
            fault.err().map(|fault| format!("{}: {fault}", case.name))
        });
        faults.collect()
    });
    println!("{} outcomes agree", entries().len() * requests.len());
}

fn fresh_folder() -> PathBuf {
    let folder = env::var_os("CHAT_TEMPLATE_FRESH")
        .expect("CHAT_TEMPLATE_FRESH must name a folder; see README.md");
    folders::root().join(folder)
}

#[test]
fn loaded() {
    check_outcomes(crate::LOADED, folder());
}

#[test]
#[cfg(feature = "compiled")]
fn compiled() {
    check_outcomes(crate::COMPILED, folder());
}

#[test]
#[ignore = "needs outcomes from Python, in CHAT_TEMPLATE_FRESH"]
fn loaded_on_fresh_requests() {
    check_outcomes(crate::LOADED, &fresh_folder());
}

#[test]
#[cfg(feature = "compiled")]
#[ignore = "needs outcomes from Python, in CHAT_TEMPLATE_FRESH"]
fn compiled_on_fresh_requests() {
    check_outcomes(crate::COMPILED, &fresh_folder());
}
