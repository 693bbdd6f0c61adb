//! `str.format`, as the sandbox runs it: through `string.Formatter`.

use super::spec::{Reader, Spec};
use super::{field, to_text};
use crate::context::Context;
use crate::error::{Error, Result};
use crate::ops::text::argument::subject;
use crate::ops::{access, markup, print, unicode};
use crate::value::{Flag, Kind, Value};

/// How deeply fields may be nested in each other's specs, counting the outermost.
const MAX_NESTING: usize = 2;

/// `str.format`
pub fn format(text: Value, args: Value, kwargs: Value, cx: &mut Context<'_>) -> Result<()> {
    let escaped = subject(text, "format", &cx.store)?.has(Flag::MARKUP);
    Formatter { args, kwargs, escaped, next_index: Some(0) }.write(text, 0, cx)
}

/// `str.format_map`
pub fn format_map(text: Value, mapping: Value, cx: &mut Context<'_>) -> Result<()> {
    format(subject(text, "format_map", &cx.store)?, Value::EMPTY_LIST, mapping, cx)
}

struct Formatter {
    args: Value,
    kwargs: Value,
    escaped: bool,
    /// The argument that `{}` takes next. There is none once a field has had a number.
    next_index: Option<usize>,
}

impl Formatter {
    fn write(&mut self, mut rest: Value, depth: usize, cx: &mut Context<'_>) -> Result<()> {
        while let Some(at) = cx.text(rest).find(['{', '}']) {
            let (before, after) = (rest.substring(0..at), rest.substring(at + 1..rest.len()));
            match cx.store.bytes(rest)[at..] {
                [b'{', b'{', ..] | [b'}', b'}', ..] => {
                    cx.write(rest.substring(0..at + 1));
                    rest = after.substring(1..after.len());
                }
                [b'{', ..] if depth < MAX_NESTING => {
                    cx.write(before);
                    let field = Field::read(after, cx.text(after)).ok_or_else(malformed)?;
                    self.write_field(&field, depth, cx)?;
                    cx.check_output()?;
                    rest = field.after;
                }
                _ => return Err(malformed()),
            }
        }
        cx.write(rest);
        Ok(())
    }

    fn write_field(&mut self, field: &Field, depth: usize, cx: &mut Context<'_>) -> Result<()> {
        let mut value = self.look_up(field.name, cx)?;
        if let Some(letter) = field.conversion {
            value = to_text(value, letter, cx)?;
        }
        let mut spec = field.spec;
        if cx.text(spec).contains('{') {
            spec = cx.build(|cx| self.write(spec, depth + 1, cx))?;
        }
        if spec.len() == 0 {
            return if self.escaped {
                markup::write_escaped(value, cx)
            } else {
                print::print(value, cx)
            };
        }
        let spec = Spec::parse(spec, &cx.store)?;
        if !self.escaped {
            return field::write(value, &spec, cx);
        }
        if value.has(Flag::MARKUP) {
            return Err(Error::failed("unsupported format specification for Markup"));
        }
        markup::write_escaped(cx.build(|cx| field::write(value, &spec, cx))?, cx)
    }

    /// The value of a name such as `0`, `user.name` or `0[key]`.
    fn look_up(&mut self, name: Value, cx: &mut Context<'_>) -> Result<Value> {
        let step_end = |text: &str| text.find(['.', '[']).unwrap_or(text.len());
        let first = name.substring(0..step_end(cx.text(name)));
        let mixed = || Error::failed("cannot mix automatic and manual field numbering");
        let mut index = as_index(cx.text(first));
        if name.len() == 0 {
            index = Some(self.next_index.ok_or_else(mixed)?);
            self.next_index = index.map(|index| index + 1);
        } else if index.is_some() && first.len() == name.len() && self.next_index.take() > Some(0) {
            return Err(mixed());
        }
        let found = match index {
            Some(index) => (index < self.args.len()).then(|| cx.store.nth(self.args, index)),
            None if self.kwargs.is(Kind::Map) => cx.store.get(self.kwargs, first),
            None => None,
        };
        let missing =
            || Error::failed(format_args!("no argument for the field {{{}}}", cx.text(name)));
        let mut value = found.ok_or_else(missing)?;
        let mut rest = name.substring(first.len()..name.len());
        while rest.len() > 0 {
            let text = cx.text(rest);
            let (end, next) = match text.as_bytes()[0] {
                b'.' => (1 + step_end(&text[1..]), 0),
                b'[' => (text.find(']').ok_or_else(malformed)?, 1),
                _ => return Err(malformed()),
            };
            let key = cx.key(rest.substring(1..end));
            value = match as_index(cx.text(key)) {
                _ if key.len() == 0 => return Err(malformed()),
                _ if next == 0 => access::attr(value, key, cx)?,
                Some(index) => {
                    access::item(value, Value::int(index.try_into().unwrap_or(i64::MAX)), cx)?
                }
                None => access::item(value, key, cx)?,
            };
            rest = rest.substring(end + next..rest.len());
        }
        Ok(value)
    }
}

fn as_index(text: &str) -> Option<usize> {
    let mut reader = Reader(text);
    reader.number(unicode::decimal).filter(|_| reader.0.is_empty())
}

fn malformed() -> Error {
    Error::failed("the format string has an unmatched brace or a malformed field")
}

/// `name!conversion:spec}`, and the text after it.
struct Field {
    name: Value,
    conversion: Option<char>,
    spec: Value,
    after: Value,
}

impl Field {
    /// Reads the field at the start of `source`, whose text is `text`.
    fn read(source: Value, text: &str) -> Option<Self> {
        let mut in_key = false;
        let name_end = text.find(|c| {
            in_key = if in_key { c != ']' } else { c == '[' };
            !in_key && matches!(c, '{' | '}' | ':' | '!')
        })?;
        let mut reader = Reader(&text[name_end..]);
        let conversion = if reader.one_of("!").is_some() { Some(reader.next()?) } else { None };
        let has_spec = reader.one_of(":").is_some();
        let start = text.len() - reader.0.len();
        let mut depth = 1;
        let len = reader.0.bytes().position(|byte| {
            depth += i32::from(byte == b'{') - i32::from(byte == b'}');
            depth == 0
        })?;
        (has_spec || len == 0).then_some(Self {
            name: source.substring(0..name_end),
            conversion,
            spec: source.substring(start..start + len),
            after: source.substring(start + len + 1..text.len()),
        })
    }
}
