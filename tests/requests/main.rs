//! The forms in which a request can be given, and what a renderer does with bad and huge ones.

mod allocation;
mod json;
mod limits;
mod pool;
mod renderer;
mod serialize;
mod typed;

use chat_template::{Conversation, Error, Loaded, Options, Renderer};

fn load(source: &str) -> Loaded {
    Loaded::builder().allow("all").source(source).unwrap()
}

/// A template that shows all that a request gives it.
fn mirror() -> Loaded {
    load(include_str!("mirror.jinja"))
}

/// The prompt for `body`, on which a renderer and a conversation must agree.
fn render(template: &Loaded, options: &Options, body: impl AsRef<[u8]>) -> Result<String, Error> {
    let mut renderer = Renderer::with_options(template, options.clone());
    let mut conversation = Conversation::with_options(template, options.clone());
    let outcome = renderer.render_json(body.as_ref()).map(str::to_owned);
    assert_eq!(conversation.sync_json(body.as_ref()).map(|it| it.prompt.to_owned()), outcome);
    outcome
}

/// A request that sets the variable `x` to this JSON text.
fn with_x(json: &str) -> String {
    let messages = r#"[{"role":"user","content":""}]"#;
    format!(r#"{{"messages":{messages},"chat_template_kwargs":{{"x":{json}}}}}"#)
}

/// A request of one user message. `text` must need no escapes.
fn saying(text: &str) -> String {
    format!(r#"{{"messages":[{{"role":"user","content":"{text}"}}]}}"#)
}
