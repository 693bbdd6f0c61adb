use chat_template::chat_template;

#[chat_template]
struct NoPath;

#[chat_template("/absent/chat.jinja")]
struct MissingFile;

#[chat_template("rewrites.jinja", name = "rag")]
struct UnknownName;

#[chat_template("rewrites.jinja", apend_only)]
struct UnknownArgument;

#[chat_template("rewrites.jinja", allow(mutatoin))]
struct UnknownLint;

#[chat_template("rewrites.jinja", allow(syntax))]
struct AlwaysAnError;

#[chat_template("rewrites.jinja", fixed(a = [1]))]
struct NotALiteral;

#[chat_template("rewrites.jinja", fixed(a = 1, a = 2))]
struct FixedTwice;

#[chat_template("rewrites.jinja")]
struct NotAUnit(u8);

fn main() {}
