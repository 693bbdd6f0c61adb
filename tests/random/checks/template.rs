//! Any text is loaded or refused, and what is loaded runs within its limits.

use chat_template::{Limits, Loaded};
use chat_template_testkit::Rng;
use chat_template_testkit::templates::Tree;

use super::rendering::{conversation_agrees, options};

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
    Tree::new(rng.u64(..)).to_string().into_bytes()
}
