//! Any text is loaded or refused, and what is loaded runs within its limits.

use std::fs;
use std::sync::LazyLock;

use chat_template::{Limits, Loaded};
use chat_template_testkit::cases::{self, Case};
use chat_template_testkit::templates::Tree;
use chat_template_testkit::{Rng, folders};

use super::rendering::{conversation_agrees, options};

/// They have the filters and the syntax that the grammar leaves out.
static ROWS: LazyLock<Vec<Case>> = LazyLock::new(|| {
    let files = fs::read_dir(folders::root().join("tests/data/semantics")).unwrap();
    let mut paths: Vec<_> = files.map(|file| file.unwrap().path()).collect();
    paths.sort();
    paths.iter().flat_map(cases::read).collect()
});

pub fn check(bytes: &[u8]) {
    let source = String::from_utf8_lossy(bytes);
    // Denying every lint shows each one's message, and allowing them runs more templates.
    let loader = match bytes.len() % 4 {
        0 => Loaded::builder().deny("all"),
        _ => Loaded::builder().allow("all"),
    };
    match loader.source(source) {
        Ok(template) => {
            let mut limits = Limits::default();
            (limits.steps, limits.output_bytes, limits.memory_bytes) = (20_000, 1 << 16, 1 << 20);
            let options = options().limits(limits).spans(bytes.len().is_multiple_of(3));
            conversation_agrees(&template, options, &mut Rng::with_seed(0)).unwrap();
        }
        Err(error) => assert!(error.message().contains("template:"), "no place in {error}"),
    }
}

pub fn example(rng: &mut Rng) -> Vec<u8> {
    let mut row = || ROWS[rng.usize(..ROWS.len())].template();
    let rows = row() + &row();
    if rng.u8(..3) == 0 { Tree::new(rng.u64(..)).to_string() } else { rows }.into_bytes()
}
