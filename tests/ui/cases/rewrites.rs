use chat_template::chat_template;

#[chat_template("rewrites.jinja", append_only)]
struct Chat;

fn main() {}
