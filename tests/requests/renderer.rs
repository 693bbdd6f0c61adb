//! The ways to call a renderer, and what it keeps between calls.

use chat_template::{Conversation, ErrorKind, Loaded, Options, Renderer, RendererPool, Request};

use crate::{load, mirror, render, saying};

const CALL: &str = r#"{"messages":[{"role":"assistant","content":null,"tool_calls":[
    {"id":"c","type":"function","function":{"name":"f","arguments":"{\"a\": 1}"}}]}]}"#;

fn picky() -> Loaded {
    load(
        "<{% for message in messages %}{{ message.content }}\
         {{ raise_exception('no') if message.content == 'bad' }}{% endfor %}>",
    )
}

#[test]
fn the_types_move_between_threads() {
    fn assert_movable<T: Clone + Send + Sync + 'static>() {}
    assert_movable::<Renderer<&'static Loaded>>();
    assert_movable::<Conversation<&'static Loaded>>();
    assert_movable::<RendererPool<Loaded>>();
    assert_movable::<Request>();
}

#[test]
fn a_parsed_request_outlives_other_calls_and_failures() {
    let mut renderer = Renderer::new(picky());
    let request = renderer.parse(saying("one").as_bytes()).unwrap();
    assert_eq!(renderer.render_json(saying("two").as_bytes()), Ok("<two>"));
    let error = renderer.render_json(saying("bad").as_bytes()).unwrap_err();
    assert_eq!((error.kind(), error.message()), (ErrorKind::Raised, "no"));
    assert!(error.template().is_some());
    renderer.render_json(br#"{"tools":[1],"messages":[{"role":"user","content":[["#).unwrap_err();
    assert_eq!(renderer.render(&request), Ok("<one>"));
    assert_eq!(renderer.render_json(saying("two").as_bytes()), Ok("<two>"));
}

#[test]
fn a_request_is_adapted_to_the_renderer_that_gets_it() {
    let (template, options) = (mirror(), [Options::default(), Options::verbatim()]);
    let prompts = options.each_ref().map(|options| render(&template, options, CALL).unwrap());
    assert_ne!(prompts[0], prompts[1]);
    for parsed_with in &options {
        let parser = Renderer::with_options(&template, parsed_with.clone());
        let request = parser.parse(CALL.as_bytes()).unwrap();
        for (options, prompt) in options.iter().zip(&prompts) {
            let mut renderer = Renderer::with_options(&template, options.clone());
            assert_eq!(renderer.render(&request), Ok(prompt.as_str()));
        }
    }
}

#[test]
fn a_string_gains_the_prompt_or_nothing() {
    let mut renderer = Renderer::new(picky());
    let request = renderer.parse(saying("two").as_bytes()).unwrap();
    let mut prompt = String::new();
    renderer.render_json_into(saying("bad").as_bytes(), &mut prompt).unwrap_err();
    assert_eq!(prompt, "");
    renderer.render_json_into(saying("one").as_bytes(), &mut prompt).unwrap();
    renderer.render_json_into(saying("bad").as_bytes(), &mut prompt).unwrap_err();
    renderer.render_into(&request, &mut prompt).unwrap();
    assert_eq!(prompt, "<one><two>");
}

#[test]
fn a_huge_request_is_not_kept_past_the_next_small_or_failed_one() {
    let mut renderer = Renderer::new(picky()).retain_at_most(10_000);
    let huge = saying(&"a".repeat(100_000));
    for (next, expected) in [("small", Some("<small>")), ("bad", None)] {
        renderer.render_json(huge.as_bytes()).unwrap();
        let again = allocation_counter::measure(|| _ = renderer.render_json(huge.as_bytes()));
        assert_eq!(again.count_total, 0);
        assert_eq!(renderer.render_json(saying(next).as_bytes()).ok(), expected);
        assert!(renderer.capacity() <= 10_000);
    }
}

#[test]
fn the_callers_string_does_not_count_against_the_cap() {
    let mut renderer = Renderer::new(picky()).retain_at_most(10_000);
    let mut prompt = String::with_capacity(1_000_000);
    renderer.render_json_into(saying("one").as_bytes(), &mut prompt).unwrap();
    assert_eq!((prompt.as_str(), prompt.capacity()), ("<one>", 1_000_000));
}
