//! The `tojson` of transformers. The one in minijinja escapes HTML and takes other keywords.

use std::io::{self, Write};

use minijinja::value::Kwargs;
use minijinja::{Error, Value};
use serde::Serialize;
use serde_json::ser::{Formatter, PrettyFormatter, Serializer};

use super::invalid;

/// What goes between items, and between a key and its value.
struct Separators<'a>(&'a str, &'a str);

impl Formatter for Separators<'_> {
    fn begin_array_value<W: Write + ?Sized>(&mut self, out: &mut W, first: bool) -> io::Result<()> {
        if first { Ok(()) } else { out.write_all(self.0.as_bytes()) }
    }

    fn begin_object_key<W: Write + ?Sized>(&mut self, out: &mut W, first: bool) -> io::Result<()> {
        self.begin_array_value(out, first)
    }

    fn begin_object_value<W: Write + ?Sized>(&mut self, out: &mut W) -> io::Result<()> {
        out.write_all(self.1.as_bytes())
    }
}

pub(super) fn tojson(value: &Value, keywords: Kwargs) -> Result<String, Error> {
    let flag = |name| keywords.get::<Option<bool>>(name).map(Option::unwrap_or_default);
    let text = if flag("sort_keys")? {
        let mut sorted = serde_json::to_value(value).map_err(invalid)?;
        sorted.sort_all_objects();
        lay_out(&sorted, &keywords)?
    } else {
        lay_out(value, &keywords)?
    };
    let text = if flag("ensure_ascii")? { escape_non_ascii(&text) } else { text };
    keywords.assert_all_used()?;
    Ok(text)
}

fn lay_out(value: &impl Serialize, keywords: &Kwargs) -> Result<String, Error> {
    let separators = keywords.get::<Option<Vec<String>>>("separators")?;
    match (keywords.get::<Option<usize>>("indent")?, separators.as_deref()) {
        (Some(width), _) => {
            write(value, PrettyFormatter::with_indent(" ".repeat(width).as_bytes()))
        }
        (None, Some([item, key])) => write(value, Separators(item, key)),
        (None, _) => write(value, Separators(", ", ": ")),
    }
}

fn write(value: &impl Serialize, formatter: impl Formatter) -> Result<String, Error> {
    let mut out = Vec::with_capacity(256);
    value.serialize(&mut Serializer::with_formatter(&mut out, formatter)).map_err(invalid)?;
    String::from_utf8(out).map_err(invalid)
}

fn escape_non_ascii(text: &str) -> String {
    let mut escaped = String::with_capacity(text.len());
    for unit in text.encode_utf16() {
        match u8::try_from(unit) {
            Ok(byte @ ..0x7f) => escaped.push(byte.into()),
            _ => escaped += &format!("\\u{unit:04x}"),
        }
    }
    escaped
}
