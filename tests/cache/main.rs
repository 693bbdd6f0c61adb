//! The conversation cache: what it finds, what it keeps, and that neither changes a prompt.

mod bounds;
mod finding;
mod properties;

use chat_template::cache::ConversationCache;
use chat_template::templates::Qwen36;
use chat_template::{Conversation, Renderer};
use chat_template_testkit::Body;

type Cache = ConversationCache<Conversation<Qwen36>>;

const ROOMY: usize = 1 << 30;

fn cache(max_bytes: usize) -> Cache {
    ConversationCache::new(Conversation::new(Qwen36), max_bytes)
}

/// Checks the cache's prompt against a full render, and returns how many bytes it reused.
#[track_caller]
fn send_as(cache: &Cache, tenant: &str, json: &str) -> usize {
    let conversation = cache.sync_json(tenant, json.as_bytes()).unwrap();
    assert_eq!(conversation.prompt(), Renderer::new(Qwen36).render_json(json.as_bytes()).unwrap());
    conversation.reused_bytes()
}

#[track_caller]
fn send(cache: &Cache, body: &Body) -> usize {
    send_as(cache, "", &body.json())
}

/// Adds an answer and a question.
fn add_turn(body: &mut Body, text: &str) {
    let message = |role| format!(r#"{{"role":"{role}","content":"{text}"}}"#);
    body.messages.extend(["assistant", "user"].map(message));
}

/// Adds a turn, and checks that the cache reuses all that came before it.
#[track_caller]
fn continues(cache: &Cache, body: &mut Body, text: &str) {
    let tools = body.before.iter().chain(&body.after).filter(|(name, _)| *name == "tools");
    let held: usize =
        body.messages.iter().chain(tools.map(|(_, json)| json)).map(String::len).sum();
    add_turn(body, text);
    assert_eq!(send(cache, body), held);
}
