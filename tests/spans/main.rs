//! Where each range of a prompt came from.

use chat_template::templates::{ChatMl, Hy3, Qwen36};
use chat_template::{Conversation, Loaded, Options, Origin, Renderer, Spans, Template};
use chat_template_testkit::cases::{self, assert_none};
use chat_template_testkit::conversations::Generator;

const BODY: &[u8] = br#"{"messages": [{"role": "user", "content": "abc"},
    {"role": "assistant", "content": "de"}]}"#;

fn renderer(source: &str) -> Renderer<Loaded> {
    Renderer::with_options(Loaded::from_source(source).unwrap(), Options::verbatim().spans(true))
}

/// The prompt, with `«origin:text»` around what the template did not write.
fn annotate(spans: Spans<'_>) -> String {
    String::from_iter(spans.iter().map(|span| {
        let text = &spans.prompt()[span.range];
        match span.origin {
            Origin::Template => text.to_owned(),
            Origin::Request => format!("«request:{text}»"),
            Origin::Message(index) => format!("«{index}:{text}»"),
        }
    }))
}

/// Each byte with its origin.
fn bytes(spans: Spans<'_>) -> Vec<(u8, Origin)> {
    let origins = spans.iter().flat_map(|span| span.range.map(move |_| span.origin));
    spans.prompt().bytes().zip(origins).collect()
}

#[test]
fn cases() {
    let faults = cases::parse(include_str!("cases.jsonl")).into_iter().filter_map(|case| {
        let options =
            if case.raw("repair").is_some() { Options::default() } else { Options::verbatim() };
        let options = options.spans(true).variable("bos_token", "<s>");
        let mut renderer =
            Renderer::with_options(Loaded::from_source(case.template()).unwrap(), options);
        renderer.render_json(case.request()).expect(&case.name);
        let actual = annotate(renderer.spans().unwrap());
        (actual != case.text("spans").unwrap()).then(|| format!("{}: {actual:?}", case.name))
    });
    assert_none(&Vec::from_iter(faults));
}

#[test]
fn there_are_none_unless_asked_for() {
    let (mut renderer, mut conversation) = (Renderer::new(ChatMl), Conversation::new(ChatMl));
    renderer.render_json(BODY).unwrap();
    assert_eq!((renderer.spans(), conversation.sync_json(BODY).unwrap().spans), (None, None));
}

#[test]
fn a_range_cuts_the_spans_that_it_touches() {
    let mut renderer = renderer("{% for m in messages %}[{{ m.content }}]{% endfor %}");
    let mut prompt = String::new();
    renderer.render_json_into(BODY, &mut prompt).unwrap();
    let spans = renderer.spans().unwrap();
    assert_eq!(spans.prompt(), prompt);
    let within = |range| Vec::from_iter(spans.within(range).map(|span| (span.range, span.origin)));
    let (first, second) = (Origin::Message(0), Origin::Message(1));
    assert_eq!(within(2..7), [(2..4, first), (4..6, Origin::Template), (6..7, second)]);
    assert_eq!(within(8..99), [(8..9, Origin::Template)]);
    assert_eq!(within(2..2), []);
}

#[test]
fn generation_blocks_have_ranges_of_their_own() {
    let mut renderer = renderer(
        "{% for m in messages %}[{% if m.role == 'assistant' %}{% generation %}<{{ m.content }}>\
         {% endgeneration %}{% else %}{{ m.content }}{% endif %}]{% endfor %}",
    );
    let generated = |spans: Spans<'_>| {
        Vec::from_iter(spans.generation().map(|range| spans.prompt()[range].to_owned()))
    };
    renderer.render_json(BODY).unwrap();
    assert_eq!(annotate(renderer.spans().unwrap()), "[«0:abc»][<«1:de»>]");
    assert_eq!(generated(renderer.spans().unwrap()), ["<de>"]);

    let continued = br#"{"messages": [{"role": "assistant", "content": "de"}],
        "continue_final_message": true, "add_generation_prompt": false}"#;
    renderer.render_json(continued).unwrap();
    assert_eq!(generated(renderer.spans().unwrap()), ["<de"]);
}

/// A compiled template's conversation against fresh renders of the same source, loaded.
fn check_updates(template: impl Template) {
    let (loaded, options) = (Loaded::from_source(template.source()).unwrap(), Options::default());
    let options = options.spans(true).variable("bos_token", "<s>");
    let mut renderer = Renderer::with_options(loaded, options.clone());
    for seed in 0..25 {
        let mut conversation = Conversation::with_options(&template, options.clone());
        let (mut generator, mut before) = (Generator::wire(seed), Vec::new());
        let mut body = generator.request();
        for step in 0..12 {
            generator.edit(&mut body);
            let Ok(update) = conversation.sync_json(body.json().as_bytes()) else { continue };
            renderer.render_json(body.json().as_bytes()).unwrap();
            let (spans, fresh) = (update.spans.unwrap(), renderer.spans().unwrap());
            assert_eq!(annotate(spans), annotate(fresh), "seed {seed}, step {step}");
            let after = bytes(spans);
            let same = before.iter().zip(&after).take_while(|(old, new)| old == new).count();
            let same = spans.prompt().floor_char_boundary(same);
            assert_eq!(spans.unchanged(), same, "seed {seed}, step {step}");
            before = after;
        }
    }
}

#[test]
fn an_update_has_the_spans_of_a_fresh_render() {
    check_updates(Qwen36);
    check_updates(Hy3);
    check_updates(ChatMl);
}
