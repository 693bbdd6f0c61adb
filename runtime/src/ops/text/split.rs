//! Cuts a string into pieces, each of them a substring.

use std::ops::Range;

use super::argument::{integer, limit, string, subject};
use crate::context::{Context, Store};
use crate::error::{Error, Result};
use crate::ops::unicode::{is_line_break, is_space};
use crate::ops::{numeric, search};
use crate::value::{Flag, Form, Value};

/// `str.split`
pub fn split(text: Value, sep: Value, maxsplit: Value, cx: &mut Context<'_>) -> Result<Value> {
    split_all::<false>(text, sep, maxsplit, "split", cx)
}

/// `str.rsplit`
pub fn rsplit(text: Value, sep: Value, maxsplit: Value, cx: &mut Context<'_>) -> Result<Value> {
    split_all::<true>(text, sep, maxsplit, "rsplit", cx)
}

/// `value.split(sep)[index]`, without the list.
pub fn split_item(text: Value, sep: Value, index: Value, cx: &mut Context<'_>) -> Result<Value> {
    let pieces = Pieces::<false>::new(text, sep, usize::MAX, "split", &cx.store)?;
    let piece = numeric::small(index).and_then(|index| pieces.item(index));
    Ok(piece.map_or(Value::undefined(index), |piece| text.substring(piece)))
}

/// `str.splitlines`
pub fn splitlines(text: Value, keepends: Value, cx: &mut Context<'_>) -> Result<Value> {
    let text = subject(text, "splitlines", &cx.store)?;
    let keepends = integer(keepends.or(Value::int(0)), "splitlines", &cx.store)? != 0;
    let (start, mut from) = (cx.stack.len(), 0);
    while from < text.len() {
        let (end, next) = line_at(cx.text(text), from);
        cx.afford(size_of::<Value>())?;
        cx.stack.push(text.substring(from..if keepends { next } else { end }));
        from = next;
    }
    cx.collect(start)
}

/// Where the line that starts at `from` ends, and where the next one starts.
pub(crate) fn line_at(text: &str, from: usize) -> (usize, usize) {
    match text[from..].match_indices(is_line_break).next() {
        Some((at, _)) if text[from + at..].starts_with("\r\n") => (from + at, from + at + 2),
        Some((at, ending)) => (from + at, from + at + ending.len()),
        None => (text.len(), text.len()),
    }
}

/// `str.partition`
pub fn partition(text: Value, sep: Value, cx: &mut Context<'_>) -> Result<Value> {
    let whole = cx.text(subject(text, "partition", &cx.store)?);
    let found = search::find(whole, separator(sep, "partition", &cx.store)?);
    triple(text, found.map_or(text.len()..text.len(), |at| at..at + sep.len()), sep, cx)
}

/// `str.rpartition`
pub fn rpartition(text: Value, sep: Value, cx: &mut Context<'_>) -> Result<Value> {
    let whole = cx.text(subject(text, "rpartition", &cx.store)?);
    let found = search::rfind(whole, separator(sep, "rpartition", &cx.store)?);
    triple(text, found.map_or(0..0, |at| at..at + sep.len()), sep, cx)
}

fn triple(text: Value, middle: Range<usize>, sep: Value, cx: &mut Context<'_>) -> Result<Value> {
    let parts = [0..middle.start, middle.clone(), middle.end..text.len()];
    let mut parts = parts.map(|part| text.substring(part));
    if sep.has(Flag::MARKUP) && !middle.is_empty() {
        parts[1] = parts[1].with(Flag::MARKUP);
    }
    Ok(cx.list(&parts)?.with_form(Form::Tuple))
}

#[inline]
fn separator<'s>(sep: Value, name: &str, store: &'s Store<'_>) -> Result<&'s str> {
    match store.text(string(sep, name, store)?) {
        "" => Err(Error::failed(format_args!("`{name}` was given an empty separator"))),
        sep => Ok(sep),
    }
}

fn split_all<const BACKWARDS: bool>(
    text: Value,
    sep: Value,
    maxsplit: Value,
    name: &str,
    cx: &mut Context<'_>,
) -> Result<Value> {
    let start = cx.stack.len();
    let cuts = limit(maxsplit, name, &cx.store)?;
    for piece in Pieces::<BACKWARDS>::new(text, sep, cuts, name, &cx.store)? {
        cx.afford(size_of::<Value>())?;
        cx.stack.push(text.substring(piece));
    }
    if BACKWARDS {
        cx.stack[start..].reverse();
    }
    cx.collect(start)
}

/// The byte ranges between separators, from one end of a string.
#[derive(Clone)]
struct Pieces<'s, const BACKWARDS: bool> {
    text: &'s str,
    /// Without one, runs of whitespace separate, and no piece is empty.
    sep: Option<&'s str>,
    rest: Option<Range<usize>>,
    cuts: usize,
}

impl<'s, const BACKWARDS: bool> Pieces<'s, BACKWARDS> {
    #[inline]
    fn new(text: Value, sep: Value, cuts: usize, name: &str, store: &'s Store<'_>) -> Result<Self> {
        let text = store.text(subject(text, name, store)?);
        let sep = if sep.is_absent() { None } else { Some(separator(sep, name, store)?) };
        Ok(Self { text, sep, rest: Some(0..text.len()), cuts })
    }

    /// The next separator in `rest`.
    #[inline]
    fn cut(&self, rest: &str) -> Option<Range<usize>> {
        let (at, found) = match self.sep {
            Some(sep) if BACKWARDS => (search::rfind(rest, sep)?, sep),
            Some(sep) => (search::find(rest, sep)?, sep),
            None if BACKWARDS => rest.rmatch_indices(is_space).next()?,
            None => rest.match_indices(is_space).next()?,
        };
        Some(at..at + found.len())
    }
}

impl Pieces<'_, false> {
    /// The piece at a Python index.
    #[inline]
    fn item(mut self, index: i64) -> Option<Range<usize>> {
        match index {
            0.. => self.nth(usize::try_from(index).ok()?),
            // Separators that overlap are cut elsewhere from the end. These cannot overlap.
            -1 if let Some(sep) = self.sep
                && !sep.as_bytes()[1..].contains(&sep.as_bytes()[0]) =>
            {
                let start = search::rfind(self.text, sep).map_or(0, |at| at + sep.len());
                Some(start..self.text.len())
            }
            -1 => self.last(),
            _ => {
                let index = self.clone().count() as i64 + index;
                self.nth(usize::try_from(index).ok()?)
            }
        }
    }
}

impl<const BACKWARDS: bool> Iterator for Pieces<'_, BACKWARDS> {
    type Item = Range<usize>;

    #[inline]
    fn next(&mut self) -> Option<Range<usize>> {
        let Range { mut start, mut end } = self.rest.take()?;
        if self.sep.is_none() {
            if BACKWARDS {
                end = start + self.text[start..end].trim_end_matches(is_space).len();
            } else {
                start = end - self.text[start..end].trim_start_matches(is_space).len();
            }
            if start == end {
                return None;
            }
        }
        let cut = if self.cuts == 0 { None } else { self.cut(&self.text[start..end]) };
        let Some(cut) = cut else { return Some(start..end) };
        self.cuts -= 1;
        let (before, after) = (start..start + cut.start, start + cut.end..end);
        let (piece, rest) = if BACKWARDS { (after, before) } else { (before, after) };
        self.rest = Some(rest);
        Some(piece)
    }
}
