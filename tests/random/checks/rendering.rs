//! Compares ways to render a random template.

use chat_template::{Conversation, ErrorKind, Options, Renderer, Template};
use chat_template_testkit::cases::Outcome;
use chat_template_testkit::{Rng, json, templates};

pub fn options() -> Options {
    Options::verbatim().now("2026-03-05T14:07:09".parse().unwrap())
}

pub fn outcome(result: chat_template::Result<&str>) -> Outcome {
    match result {
        Ok(prompt) => Outcome::Prompt(prompt.to_owned()),
        Err(error) if error.kind() == ErrorKind::Raised => {
            Outcome::Raised(error.message().to_owned())
        }
        Err(error) => Outcome::Failed(error.to_string()),
    }
}

/// Whether each of some random updates gives what a full render gives.
pub fn conversation_agrees(
    template: &dyn Template,
    options: Options,
    rng: &mut Rng,
) -> Result<(), String> {
    let mut renderer = Renderer::with_options(template, options.clone());
    let mut conversation = Conversation::with_options(template, options);
    let mut accepted = templates::request(rng);
    for step in 0..12 {
        let (mut body, message) = (accepted.clone(), templates::message(rng));
        let at = rng.usize(..body.messages.len());
        let update = match rng.u8(..8) {
            _ if conversation.message_count() == 0 => {
                body = templates::request(rng);
                conversation.sync_json(body.json().as_bytes())
            }
            0 => {
                body.messages[at] = message;
                conversation.sync_json(body.json().as_bytes())
            }
            1 => {
                body.messages.truncate(at + 1);
                conversation.rewind(at + 1)
            }
            _ => {
                body.messages.push(message.clone());
                conversation.append_json(json::array(&[message]).as_bytes())
            }
        };
        let is_accepted = update.is_ok();
        let expected = renderer.render_json(body.json().as_bytes());
        // An update does less work, so it may stay within a limit that a full render passes.
        if expected.as_ref().is_err_and(|error| error.kind() == ErrorKind::Limit) {
            break;
        }
        let expected = outcome(expected);
        let checked = expected.check(&outcome(update.map(|update| update.prompt)));
        checked.map_err(|fault| format!("step {step}: {fault}\n  {}", body.json()))?;
        if is_accepted {
            accepted = body;
        }
    }
    Ok(())
}
