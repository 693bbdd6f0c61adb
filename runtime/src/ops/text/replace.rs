//! Puts a string together from pieces: `replace` and `join`.

use super::argument::{limit, string, subject};
use super::find::matches;
use crate::context::Context;
use crate::error::Result;
use crate::ops::print::to_str;
use crate::ops::{markup, sequence};
use crate::value::{Flag, Value};

/// `str.replace`
#[inline]
pub fn replace(
    text: Value,
    old: Value,
    new: Value,
    count: Value,
    cx: &mut Context<'_>,
) -> Result<Value> {
    let text = subject(text, "replace", &cx.store)?;
    let new = if text.has(Flag::MARKUP) { markup::escape(new, cx)? } else { new };
    let store = &cx.store;
    let (old, new) = (string(old, "replace", store)?, string(new, "replace", store)?);
    substitute(text, old, new, limit(count, "replace", store)?, cx)
}

/// `s | replace`
#[inline]
pub fn replace_filter(
    value: Value,
    old: Value,
    new: Value,
    count: Value,
    cx: &mut Context<'_>,
) -> Result<Value> {
    let text = to_str(value, cx)?.with_if(Flag::MARKUP, false);
    let (old, new) = (to_str(old, cx)?, to_str(new, cx)?);
    let count = if count.is_absent() { usize::MAX } else { limit(count, "replace", &cx.store)? };
    substitute(text, old, new, count, cx)
}

fn substitute(
    text: Value,
    old: Value,
    new: Value,
    count: usize,
    cx: &mut Context<'_>,
) -> Result<Value> {
    let start = cx.position();
    let mut done = None;
    for at in matches(cx.store.text(text), cx.store.text(old)).take(count) {
        cx.afford(cx.position() - start + new.len())?;
        cx.out.write(&cx.store, text.substring(done.unwrap_or(0)..at));
        cx.out.write_instead(&cx.store, new, text.substring(at..at + old.len()));
        done = Some(at + old.len());
    }
    let Some(done) = done else { return Ok(text) };
    cx.write(text.substring(done..text.len()));
    Ok(markup::like(text, cx.capture(start)?))
}

/// `str.join`
pub fn join(sep: Value, iterable: Value, cx: &mut Context<'_>) -> Result<()> {
    let sep = subject(sep, "join", &cx.store)?;
    let items = sequence::items(iterable, cx)?;
    cx.spend(items.count() as u64)?;
    for index in 0..items.count() {
        if index > 0 {
            cx.write(sep);
        }
        let item = cx.store.nth(items, index);
        if sep.has(Flag::MARKUP) {
            markup::write_escaped(item, cx)?;
        } else {
            cx.write(string(item, "join", &cx.store)?);
        }
        cx.check_output()?;
    }
    Ok(())
}
