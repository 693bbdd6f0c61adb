//! Runs a check on random templates, and shrinks those that fail it.

use std::ops::Range;
use std::panic::{AssertUnwindSafe, catch_unwind};

use chat_template_testkit::cases;
use chat_template_testkit::templates::Tree;

/// Shrinking is slow, and further faults tend to repeat the first.
const MAX_FAULTS: usize = 12;

/// `check` gets a template's source, and a seed for its requests.
pub fn search(seeds: Range<u64>, mut check: impl FnMut(&str, u64) -> Result<(), String>) {
    let mut check = |source: &str, seed| {
        catch_unwind(AssertUnwindSafe(|| check(source, seed))).unwrap_or(Err("panicked".into()))
    };
    let faults = seeds.filter_map(|seed| {
        let tree = Tree::new(seed);
        check(&tree.to_string(), seed).err()?;
        let source = tree.shrink(|source| check(source, seed).is_err());
        Some(format!("seed {seed}: {source}\n  {}", check(&source, seed).err()?))
    });
    cases::assert_none(&faults.take(MAX_FAULTS).collect::<Vec<_>>());
}
