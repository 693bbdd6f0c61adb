//! The default lints pass most real templates.

use chat_template::Loaded;
use chat_template_corpus::entries;

/// Of the 140 templates, at least 125 pass.
const MOST_REFUSED: usize = 15;
const NEVER_REFUSED: [&str; 3] = ["hy3", "qwen-fixed-v19", "qwen3.6"];

#[test]
fn few_templates_need_an_allow() {
    let refused = entries().iter().filter(|entry| Loaded::builder().path(entry.path()).is_err());
    let refused: Vec<_> = refused.map(|entry| entry.name).collect();
    println!(
        "{} of {} need no `allow`; the rest: {refused:?}",
        entries().len() - refused.len(),
        entries().len()
    );
    assert!(refused.len() <= MOST_REFUSED);
    assert!(!NEVER_REFUSED.iter().any(|name| refused.contains(name)));
}
