use chat_template::{Renderer, chat_template};

#[chat_template("unclosed.jinja")]
struct Chat;

// Using the struct adds no errors.
fn main() {
    let _ = (Renderer::new(Chat).render_json(b"{}"), Chat::VERDICT);
}
