//! Looks for one string in another.

use super::argument::{string, subject, wrong_type};
use crate::context::{Context, Store};
use crate::error::{Error, Result};
use crate::ops::{numeric, search};
use crate::value::{Form, Kind, Value};

/// `str.startswith`
#[inline]
pub fn startswith(
    text: Value,
    prefix: Value,
    start: Value,
    end: Value,
    cx: &mut Context<'_>,
) -> Result<bool> {
    if let Some((text, prefix)) = whole_strings([text, prefix, start, end], &cx.store) {
        // Most tests fail at once, with no call of `memcmp`.
        return Ok(prefix.is_empty() || text.first() == prefix.first() && text.starts_with(prefix));
    }
    Search { name: "startswith", text, sought: prefix, start, end }
        .has_any_affix(<[u8]>::starts_with, &cx.store)
}

/// `str.endswith`
#[inline]
pub fn endswith(
    text: Value,
    suffix: Value,
    start: Value,
    end: Value,
    cx: &mut Context<'_>,
) -> Result<bool> {
    if let Some((text, suffix)) = whole_strings([text, suffix, start, end], &cx.store) {
        return Ok(suffix.is_empty() || text.last() == suffix.last() && text.ends_with(suffix));
    }
    Search { name: "endswith", text, sought: suffix, start, end }
        .has_any_affix(<[u8]>::ends_with, &cx.store)
}

/// `str.find`
pub fn find(
    text: Value,
    sought: Value,
    start: Value,
    end: Value,
    cx: &mut Context<'_>,
) -> Result<Value> {
    let found =
        Search { name: "find", text, sought, start, end }.locate(search::find, &cx.store)?;
    Ok(found.unwrap_or(Value::int(-1)))
}

/// `str.rfind`
pub fn rfind(
    text: Value,
    sought: Value,
    start: Value,
    end: Value,
    cx: &mut Context<'_>,
) -> Result<Value> {
    let found =
        Search { name: "rfind", text, sought, start, end }.locate(search::rfind, &cx.store)?;
    Ok(found.unwrap_or(Value::int(-1)))
}

/// `str.index`
pub fn index(
    text: Value,
    sought: Value,
    start: Value,
    end: Value,
    cx: &mut Context<'_>,
) -> Result<Value> {
    Search { name: "index", text, sought, start, end }
        .locate(search::find, &cx.store)?
        .ok_or_else(not_found)
}

/// `str.rindex`
pub fn rindex(
    text: Value,
    sought: Value,
    start: Value,
    end: Value,
    cx: &mut Context<'_>,
) -> Result<Value> {
    Search { name: "rindex", text, sought, start, end }
        .locate(search::rfind, &cx.store)?
        .ok_or_else(not_found)
}

/// `str.count`
pub fn count(
    text: Value,
    sought: Value,
    start: Value,
    end: Value,
    cx: &mut Context<'_>,
) -> Result<Value> {
    let store = &cx.store;
    let window = Search { name: "count", text, sought, start, end }.window(store)?;
    let sought = store.text(string(sought, "count", store)?);
    let count = window.map_or(0, |(_, window)| matches(window, sought).count());
    Ok(Value::int(count as i64))
}

/// The byte offset of each match that overlaps no earlier one. An empty string matches around
/// every character.
#[inline]
pub(super) fn matches<'a>(text: &'a str, sought: &'a str) -> impl Iterator<Item = usize> + 'a {
    let mut from = 0;
    std::iter::from_fn(move || {
        let at = from + search::find(text.get(from..)?, sought)?;
        let next_char = || text[at..].chars().next().map_or(1, char::len_utf8);
        from = at + if sought.is_empty() { next_char() } else { sought.len() };
        Some(at)
    })
}

/// The byte offset of the character at `index`, or the length if there are fewer.
pub(crate) fn char_offset(text: &str, index: usize) -> usize {
    text.char_indices().nth(index).map_or(text.len(), |(at, _)| at)
}

fn not_found() -> Error {
    Error::failed("substring not found")
}

/// The bytes of the text and of what is sought, if both are strings and no range is given.
#[inline(always)]
fn whole_strings<'s>(
    [text, sought, start, end]: [Value; 4],
    store: &'s Store<'_>,
) -> Option<(&'s [u8], &'s [u8])> {
    let is_plain =
        text.is(Kind::Str) && sought.is(Kind::Str) && start.is_absent() && end.is_absent();
    is_plain.then(|| (store.bytes(text), store.bytes(sought)))
}

/// A call of a method that takes a range of characters to look in.
#[derive(Clone, Copy)]
struct Search {
    name: &'static str,
    text: Value,
    sought: Value,
    start: Value,
    end: Value,
}

impl Search {
    /// The index of the range's first character, and its text. Nothing matches in a range that
    /// ends before it starts, not even an empty string.
    fn window<'s>(self, store: &'s Store<'_>) -> Result<Option<(usize, &'s str)>> {
        let text = store.text(subject(self.text, self.name, store)?);
        if self.start.is_absent() && self.end.is_absent() {
            return Ok(Some((0, text)));
        }
        let len = text.chars().count() as i64;
        let bound = |bound: Value, default: i64| -> Result<i64> {
            let index = if bound.is_absent() { default } else { numeric::index(bound, store)? };
            Ok(if index < 0 { (index + len).max(0) } else { index })
        };
        let (start, end) = (bound(self.start, 0)?, bound(self.end, len)?.min(len));
        Ok((start <= end).then(|| {
            let rest = &text[char_offset(text, start as usize)..];
            (start as usize, &rest[..char_offset(rest, (end - start) as usize)])
        }))
    }

    fn locate(
        self,
        find: fn(&str, &str) -> Option<usize>,
        store: &Store<'_>,
    ) -> Result<Option<Value>> {
        let window = self.window(store)?;
        let sought = store.text(string(self.sought, self.name, store)?);
        Ok(window.and_then(|(start, window)| {
            let before = window[..find(window, sought)?].chars().count();
            Some(Value::int((start + before) as i64))
        }))
    }

    #[inline(never)]
    fn has_any_affix(self, test: fn(&[u8], &[u8]) -> bool, store: &Store<'_>) -> Result<bool> {
        let window = self.window(store)?;
        let fits = |affix: Value| {
            if !affix.is(Kind::Str) {
                return Err(wrong_type(affix, self.name, "a string or a tuple of strings", store));
            }
            store.spend(1 + affix.len() as u64 / 64)?;
            Ok(window.is_some_and(|(_, window)| test(window.as_bytes(), store.bytes(affix))))
        };
        if !self.sought.is_form(Form::Tuple) {
            return fits(self.sought);
        }
        for index in 0..self.sought.len() {
            if fits(store.nth(self.sought, index))? {
                return Ok(true);
            }
        }
        Ok(false)
    }
}
