//! Takes text off the ends of a string.

use super::argument::{string, subject};
use crate::context::{Context, Store};
use crate::error::Result;
use crate::ops::print::to_str;
use crate::ops::unicode::is_space;
use crate::value::{Kind, Value};

/// `value | trim`
#[inline(always)]
pub fn trim(value: Value, chars: Value, cx: &mut Context<'_>) -> Result<Value> {
    strip_ends::<true, true>(to_str(value, cx)?, chars, "trim", &cx.store)
}

/// `str.strip`
#[inline]
pub fn strip(text: Value, chars: Value, cx: &mut Context<'_>) -> Result<Value> {
    strip_ends::<true, true>(text, chars, "strip", &cx.store)
}

/// `str.lstrip`
#[inline]
pub fn lstrip(text: Value, chars: Value, cx: &mut Context<'_>) -> Result<Value> {
    strip_ends::<true, false>(text, chars, "lstrip", &cx.store)
}

/// `str.rstrip`
#[inline]
pub fn rstrip(text: Value, chars: Value, cx: &mut Context<'_>) -> Result<Value> {
    strip_ends::<false, true>(text, chars, "rstrip", &cx.store)
}

#[inline(always)]
fn strip_ends<const START: bool, const END: bool>(
    text: Value,
    chars: Value,
    name: &str,
    store: &Store<'_>,
) -> Result<Value> {
    if text.is(Kind::Str) && chars.is_absent() {
        let bytes = store.bytes(text);
        let stays = |byte: Option<&u8>| byte.is_none_or(u8::is_ascii_graphic);
        if (!START || stays(bytes.first())) && (!END || stays(bytes.last())) {
            return Ok(text);
        }
    }
    strip_slowly(text, chars, [START, END], name, store)
}

#[inline(never)]
fn strip_slowly(
    text: Value,
    chars: Value,
    ends: [bool; 2],
    name: &str,
    store: &Store<'_>,
) -> Result<Value> {
    let text = subject(text, name, store)?;
    if chars.is_absent() {
        return Ok(strip_while(text, ends, store, is_space));
    }
    let chars = store.text(string(chars, name, store)?);
    if let &[only] = chars.as_bytes() {
        return Ok(strip_while(text, ends, store, |c| c == char::from(only)));
    }
    let steps = chars.len() as u64 / 64;
    let rest = strip_while(text, ends, store, |c| store.spend(steps).is_ok() && chars.contains(c));
    store.spend(0).map(|()| rest)
}

#[inline]
fn strip_while(
    text: Value,
    [start, end]: [bool; 2],
    store: &Store<'_>,
    goes: impl Fn(char) -> bool,
) -> Value {
    let whole = store.text(text);
    let rest = if start { whole.trim_start_matches(&goes) } else { whole };
    let skipped = whole.len() - rest.len();
    let rest = if end { rest.trim_end_matches(&goes) } else { rest };
    text.substring(skipped..skipped + rest.len())
}

/// `str.removeprefix`
pub fn removeprefix(text: Value, prefix: Value, cx: &mut Context<'_>) -> Result<Value> {
    let store = &cx.store;
    let bytes = store.bytes(subject(text, "removeprefix", store)?);
    let found = bytes.starts_with(store.bytes(string(prefix, "removeprefix", store)?));
    Ok(if found { text.substring(prefix.len()..text.len()) } else { text })
}

/// `str.removesuffix`
pub fn removesuffix(text: Value, suffix: Value, cx: &mut Context<'_>) -> Result<Value> {
    let store = &cx.store;
    let bytes = store.bytes(subject(text, "removesuffix", store)?);
    let found = bytes.ends_with(store.bytes(string(suffix, "removesuffix", store)?));
    Ok(if found { text.substring(0..text.len() - suffix.len()) } else { text })
}
