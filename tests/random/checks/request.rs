//! Any bytes are rendered or refused, in the same way by each entry point.

use std::sync::LazyLock;

use chat_template::templates::{ChatMl, Hy3, Qwen36};
use chat_template::{Conversation, Loaded, Options, Renderer, Template};
use chat_template_testkit::Rng;
use chat_template_testkit::conversations::Generator;

use super::rendering::outcome;

/// One prints every field, and the other needs every repair.
static LOADED: LazyLock<[Loaded; 2]> = LazyLock::new(|| {
    [include_str!("../../requests/mirror.jinja"), include_str!("../../repairs/picky.jinja")]
        .map(|source| Loaded::from_source(source).unwrap())
});

/// The template and the options that an input's first byte chooses.
pub fn setup(byte: u8) -> (&'static dyn Template, Options) {
    let templates: [&dyn Template; 5] = [&Qwen36, &Hy3, &ChatMl, &LOADED[0], &LOADED[1]];
    let options = match byte / 5 % 4 {
        0 => Options::verbatim(),
        1 => Options::strict(),
        _ => Options::default(),
    };
    (templates[usize::from(byte % 5)], options.spans(byte >= 128))
}

pub fn check(bytes: &[u8]) {
    let Some((&choice, body)) = bytes.split_first() else { return };
    let (template, options) = setup(choice);
    let mut renderer = Renderer::with_options(template, options.clone());
    let expected = outcome(renderer.render_json(body));
    if let Some(spans) = renderer.spans() {
        let texts = spans.iter().map(|span| &spans.prompt()[span.range]);
        assert_eq!(texts.collect::<String>(), spans.prompt());
    }
    let parsed = outcome(renderer.parse(body).and_then(|request| renderer.render(&request)));
    expected.check(&parsed).unwrap();
    let mut conversation = Conversation::with_options(template, options);
    expected.check(&outcome(conversation.sync_json(body).map(|update| update.prompt))).unwrap();
}

pub fn example(rng: &mut Rng) -> Vec<u8> {
    [&[rng.u8(..)], Generator::wire(rng.u64(..)).request().json().as_bytes()].concat()
}
