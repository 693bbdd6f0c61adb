//! Lists and objects that a model wrote as Python would, or as JSON that is not quite valid.

use chat_template_runtime::ops::json::escape_minimal as escape;

/// Respells `text` in `json`: single quotes, `True`, `False`, `None`, trailing commas, and control
/// characters in strings. Other faults are copied, so the caller must check the result.
pub(super) fn respell(mut text: &str, json: &mut String) {
    const WORDS: [(&str, &str); 3] = [("True", "true"), ("False", "false"), ("None", "null")];
    json.clear();
    let mut quote = None;
    while let Some(next) = text.chars().next() {
        let (mut taken, rest) = text.split_at(next.len_utf8());
        match (quote, next) {
            (None, '"' | '\'') => {
                quote = Some(next);
                json.push('"');
            }
            (None, ',') if rest.trim_ascii_start().starts_with([']', '}']) => {}
            (None, _) => {
                let word = WORDS.into_iter().find(|(python, _)| text.starts_with(python));
                let (python, respelt) = word.unwrap_or((taken, taken));
                json.push_str(respelt);
                taken = python;
            }
            (Some(_), '\\') if rest.starts_with(['\'', '"', '\\']) => {
                taken = &text[..2];
                escape(&taken[1..], json);
            }
            (Some(_), '\\') => json.push('\\'),
            (Some(open), _) if next == open => {
                quote = None;
                json.push('"');
            }
            (Some(_), _) => escape(taken, json),
        }
        text = &text[taken.len()..];
    }
}
