use chat_template::chat_template;

#[chat_template("lints.jinja", deny(legacy))]
struct Chat;

fn main() {}
