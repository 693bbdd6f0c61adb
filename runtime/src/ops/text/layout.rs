//! Jinja's `indent` and `truncate`.

use super::argument::{self, string, switch, unsupported_markup};
use super::find::char_offset;
use super::pad::Fill;
use super::split::line_at;
use crate::context::Context;
use crate::error::{Error, Result};
use crate::ops::{aggregate, markup};
use crate::value::{Flag, Kind, Value};

/// `s | indent`
pub fn indent(
    text: Value,
    width: Value,
    first: Value,
    blank: Value,
    cx: &mut Context<'_>,
) -> Result<()> {
    let text = string(text, "indent", &cx.store)?;
    let (prefix, spaces) = match width.kind() {
        Kind::Str if width.has(Flag::MARKUP) && !text.has(Flag::MARKUP) => {
            return Err(unsupported_markup("indent"));
        }
        Kind::Str => (width, 0),
        _ => (Value::EMPTY_STR, argument::width(width.or(Value::int(4)), "indent", &cx.store)?),
    };
    let (first, blank) = (switch(first, false, cx), switch(blank, false, cx));
    let mut from = 0;
    loop {
        let (end, next) = line_at(cx.text(text), from);
        if if from == 0 { first } else { blank || end > from } {
            cx.write(prefix);
            Fill::SPACE.write(spaces, cx)?;
        }
        cx.write(text.substring(from..end));
        // Jinja adds a line feed before it splits, and a final carriage return pairs with that.
        if matches!(&cx.text(text)[end..], "" | "\r") {
            return Ok(());
        }
        Fill('\n', text.substring(end..next)).write(1, cx)?;
        from = next;
    }
}

/// `s | truncate`. Anything short enough passes, be it a string or not.
pub fn truncate(
    value: Value,
    length: Value,
    killwords: Value,
    end: Value,
    leeway: Value,
    cx: &mut Context<'_>,
) -> Result<Value> {
    let end = if end.has(Flag::OMITTED) { cx.string("...")? } else { end };
    let leeway = if leeway.is_absent() { Value::int(5) } else { leeway };
    let (len, end_len) = (size(value, cx)?, size(end, cx)?);
    let [most, leeway] = [length.or(Value::int(255)), leeway].map(|bound| match bound.as_float() {
        Some(bound) => Ok(bound),
        None => argument::integer(bound, "truncate", &cx.store).map(|bound| bound as f64),
    });
    let (most, leeway) = (most?, leeway?);
    if !(most >= end_len as f64 && leeway >= 0.0) {
        return Err(Error::failed("`truncate` needs room for its `end`, and no negative `leeway`"));
    }
    if len as f64 <= most + leeway {
        return Ok(value);
    }
    let killwords = switch(killwords, false, cx);
    let store = &cx.store;
    let (text, end) = (string(value, "truncate", store)?, string(end, "truncate", store)?);
    let length = argument::width(length.or(Value::int(255)), "truncate", store)?;
    let kept = &store.text(text)[..char_offset(store.text(text), length - end_len)];
    let kept = kept.rfind(' ').filter(|_| !killwords).unwrap_or(kept.len());
    let parts = [text.substring(0..kept), end];
    if !parts.iter().any(|part| part.has(Flag::MARKUP)) {
        return cx.join_texts(&parts);
    }
    let escaped = cx.build(|cx| parts.iter().try_for_each(|&part| markup::write_escaped(part, cx)));
    Ok(escaped?.with(Flag::MARKUP))
}

fn size(value: Value, cx: &mut Context<'_>) -> Result<usize> {
    argument::width(aggregate::length(value, cx)?, "truncate", &cx.store)
}
