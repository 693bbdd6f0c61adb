//! Ways to render a random template that must agree with each other.

use chat_template::{Loaded, Renderer};
use chat_template_testkit::{Rng, templates};

use crate::checks::rendering::{conversation_agrees, options, outcome};
use crate::search::search;

#[test]
fn a_conversation_gives_what_a_full_render_gives() {
    search(templates::seeds(200), |source, seed| {
        let Ok(template) = Loaded::from_source(source) else { return Ok(()) };
        conversation_agrees(&template, options().spans(seed % 2 == 0), &mut Rng::with_seed(seed))
    });
}

/// Fixed variables are folded, so this compares the passes with the operations that they replace.
#[test]
fn fixing_variables_changes_no_prompt() {
    search(templates::seeds(100), |source, seed| {
        let Ok(template) = Loaded::from_source(source) else { return Ok(()) };
        let body = templates::request(&mut Rng::with_seed(seed)).json();
        let request: serde_json::Value = serde_json::from_str(&body).unwrap();
        let mut loader = Loaded::builder().allow("all");
        for (name, value) in request["chat_template_kwargs"].as_object().unwrap() {
            loader = match (value.as_bool(), value.as_i64(), value.as_str()) {
                (Some(value), ..) => loader.fixed(name, value),
                (_, Some(value), _) => loader.fixed(name, value),
                (.., Some(value)) => loader.fixed(name, value),
                _ => loader,
            };
        }
        let fixed = loader.source(source).map_err(|error| error.to_string())?;
        let [expected, actual] = [template, fixed]
            .map(|it| outcome(Renderer::with_options(it, options()).render_json(body.as_bytes())));
        expected.check(&actual).map_err(|fault| format!("{fault}\n  {body}"))
    });
}
