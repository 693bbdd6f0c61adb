//! A crate that calls its dependency `prompts`.

/// A template that is found in this crate's `templates/`.
#[prompts::chat_template("chat.jinja")]
pub struct Chat;

#[test]
fn renders_through_the_new_name() {
    let body = br#"{"messages": [{"role": "user", "content": "hi"}]}"#;
    assert_eq!(prompts::Renderer::new(Chat).render_json(body).unwrap(), "[hi]");
}
