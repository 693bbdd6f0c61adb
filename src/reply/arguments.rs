//! Writes a call's keys and raw values as a JSON object, with Python's spacing.

use std::fmt::Write;
use std::mem::take;

use chat_template_runtime::ops::json::escape_minimal as escape;
use jiter::Jiter;

use super::python::respell;
use super::schema::Types;

/// The object of the call in progress. Everything is appended to the `out` of each method.
#[derive(Clone, Debug, Default)]
pub(super) struct Arguments {
    has_members: bool,
    key: String,
    types: Types,
    /// The value so far, while its type is open.
    held: String,
    /// The value is known to be a string, and its opening quote is written.
    streaming: bool,
    /// Scratch for checking JSON.
    tape: Vec<u8>,
    /// Scratch for a container that is not JSON as it stands.
    respelt: String,
}

impl Arguments {
    pub fn open(&mut self) {
        self.has_members = false;
    }

    pub fn has_members(&self) -> bool {
        self.has_members
    }

    pub fn key(&self) -> &str {
        &self.key
    }

    pub fn value_is_empty(&self) -> bool {
        !self.streaming && self.held.is_empty()
    }

    pub fn open_value(&mut self, key: &str, types: Types, out: &mut String) {
        out.push_str(if self.has_members { ", \"" } else { "{\"" });
        escape(key, out);
        out.push_str("\": ");
        key.clone_into(&mut self.key);
        self.held.clear();
        (self.has_members, self.types, self.streaming) = (true, types, false);
    }

    #[inline]
    pub fn push(&mut self, text: &str, out: &mut String) {
        if self.streaming {
            return escape(text, out);
        }
        self.held.push_str(text);
        if self.types.has(Types::STRING) && !may_be_literal(&self.held, self.types) {
            self.start_string(out);
        }
    }

    pub fn close_value(&mut self, out: &mut String) {
        if !self.streaming && !self.write_literal(out) {
            self.start_string(out);
        }
        if self.streaming {
            out.push('"');
        }
    }

    /// Writes what has arrived of a value that will never end.
    pub fn abandon_value(&mut self, out: &mut String) {
        if !self.streaming && self.types.has(Types::STRING) {
            self.start_string(out);
        } else if !self.streaming {
            out.push_str(&self.held);
        }
    }

    pub fn close(&mut self, out: &mut String) {
        out.push_str(if self.has_members { "}" } else { "{}" });
    }

    fn start_string(&mut self, out: &mut String) {
        out.push('"');
        escape(&self.held, out);
        self.streaming = true;
    }

    /// Writes the held value as something other than a string, if it reads as one.
    fn write_literal(&mut self, out: &mut String) -> bool {
        let (types, is_text) = (self.types, self.types.has(Types::STRING));
        // Where a string will do, only the exact spelling of another type is that type.
        let text = if is_text { &self.held } else { self.held.trim() };
        if let Some(word) = keyword(text, types) {
            out.push_str(word);
        } else if (!is_text || has_shape(text, types)) && is_json(text, &mut self.tape) {
            return respace(text, out);
        } else if is_text {
            return false;
        } else if text.starts_with(['[', '{']) && has_shape(text, types) {
            respell(text, &mut self.respelt);
            return is_json(&self.respelt, &mut self.tape) && respace(&self.respelt, out);
        } else {
            return write_python_number(text, types, out);
        }
        true
    }
}

/// Whether a value that starts with `start` may still be of one of `types` other than string.
fn may_be_literal(start: &str, types: Types) -> bool {
    let begins =
        |word: &str| word.get(..start.len()).is_some_and(|s| s.eq_ignore_ascii_case(start));
    match start.as_bytes().first() {
        None => true,
        Some(b'{') => types.has(Types::OBJECT),
        Some(b'[') => types.has(Types::ARRAY),
        Some(b'-' | b'0'..=b'9') if types.has(Types::INTEGER | Types::NUMBER) => true,
        _ => {
            types.has(Types::NULL) && ["null", "None"].into_iter().any(begins)
                || types.has(Types::BOOLEAN) && ["true", "false", "1", "0"].into_iter().any(begins)
        }
    }
}

fn keyword(text: &str, types: Types) -> Option<&'static str> {
    let is = |word: &str| text.eq_ignore_ascii_case(word);
    let is_bit = |bit: &str| text == bit && !types.has(Types::INTEGER | Types::NUMBER);
    if types.has(Types::NULL) && (is("null") || text == "None") {
        Some("null")
    } else if types.has(Types::BOOLEAN) && (is("true") || is_bit("1")) {
        Some("true")
    } else if types.has(Types::BOOLEAN) && (is("false") || is_bit("0")) {
        Some("false")
    } else {
        None
    }
}

/// Whether `text`, if it is JSON, is a number or a container of one of `types`.
fn has_shape(text: &str, types: Types) -> bool {
    match text.as_bytes() {
        [b'{', ..] => types.has(Types::OBJECT),
        [b'[', ..] => types.has(Types::ARRAY),
        [b'-' | b'0'..=b'9', rest @ ..] if rest.iter().all(u8::is_ascii_digit) => {
            types.has(Types::INTEGER | Types::NUMBER)
        }
        [b'-' | b'0'..=b'9', .., b'0'..=b'9'] => types.has(Types::NUMBER),
        _ => false,
    }
}

fn is_json(text: &str, tape: &mut Vec<u8>) -> bool {
    let mut json = Jiter::with_tape(text.as_bytes(), take(tape));
    let valid = json.next_skip().is_ok() && json.finish().is_ok();
    *tape = json.into_tape();
    valid
}

/// Writes a number that Python reads and JSON does not, such as `+5`, `007` or `.5`.
fn write_python_number(text: &str, types: Types, out: &mut String) -> bool {
    match (text.parse::<i128>(), text.parse::<f64>()) {
        (Ok(integer), _) if types.has(Types::INTEGER | Types::NUMBER) => {
            write!(out, "{integer}").is_ok()
        }
        (_, Ok(float)) if types.has(Types::NUMBER) && float.is_finite() => {
            write!(out, "{float:?}").is_ok()
        }
        _ => false,
    }
}

/// Copies valid JSON, with a space after each comma and colon and nowhere else.
///
/// Returns false, and writes nothing, if it has a float too large for 64 bits. Clients refuse that,
/// or read it as infinity.
fn respace(json: &str, out: &mut String) -> bool {
    let start = out.len();
    let (mut copied, mut in_string, mut escaped) = (0, false, false);
    for (at, byte) in json.bytes().enumerate() {
        if in_string {
            in_string = escaped || byte != b'"';
            escaped = !escaped && byte == b'\\';
        } else if byte == b',' || byte == b':' {
            out.push_str(&json[copied..=at]);
            out.push(' ');
            copied = at + 1;
        } else if byte.is_ascii_whitespace() {
            out.push_str(&json[copied..at]);
            copied = at + 1;
        } else if matches!(byte, b'.' | b'e' | b'E') && overflows(json, at) {
            out.truncate(start);
            return false;
        } else {
            in_string = byte == b'"';
        }
    }
    out.push_str(&json[copied..]);
    true
}

/// Whether the byte at `at` is part of a number that rounds to infinity.
fn overflows(json: &str, at: usize) -> bool {
    let ends = |c: char| !matches!(c, '0'..='9' | '.' | 'e' | 'E' | '+' | '-');
    let start = json[..at].rfind(ends).map_or(0, |before| before + 1);
    json[start..].split(ends).next().is_some_and(|it| it.parse().is_ok_and(f64::is_infinite))
}
