//! Reads JSON into heaps, as Python's `json` module reads it.

mod cursor;
mod strings;
#[cfg(test)]
mod tests;

use std::mem::take;

use jiter::Peek;

pub(super) use crate::scan::BLOCK;

use self::cursor::{Cursor, Place, Scalar};
use super::builder::{Builder, check_depth, check_size, holds_word};
use super::sink::{
    Part, Sink, Source, no_messages, not_a_message_list, not_a_request, visible_field,
};
use crate::error::{Error, Result};
use crate::limits::Limits;
use crate::value::{Author, Heap, Value, Word, Workspace};

/// Editors on Windows put this before the text.
const BYTE_ORDER_MARK: &[u8] = "\u{feff}".as_bytes();

/// The JSON text of a request.
pub(crate) struct JsonRequest<'j>(pub(crate) &'j [u8]);

/// The JSON text of an array of messages.
pub(crate) struct JsonMessages<'j>(pub(crate) &'j [u8]);

impl Source for JsonRequest<'_> {
    #[inline]
    fn feed(self, sink: &mut impl Sink, work: &mut Workspace, limits: &Limits) -> Result<()> {
        Document::read(self.0, sink, work, limits, Document::request)
    }
}

impl Source for JsonMessages<'_> {
    fn feed(self, sink: &mut impl Sink, work: &mut Workspace, limits: &Limits) -> Result<()> {
        Document::read(self.0, sink, work, limits, Document::messages)
    }
}

/// Adds the object that `json` spells to `heap`. After an error the heap is as it was.
pub(crate) fn read_object(
    json: &[u8],
    heap: &mut Heap,
    author: Author,
    limits: &Limits,
) -> Result<Value> {
    let (mark, mut work) = (heap.mark(), heap.work.take());
    let mut builder = Builder { heap, work: &mut work, author, limits, depth: 0 };
    let object = check_size(json.len(), limits).and_then(|()| {
        read_whole(json, &mut builder, |cursor, builder, peek| match peek {
            Peek::Object => object(cursor, builder),
            _ => {
                let found = describe(cursor, peek)?;
                Err(Error::request(format_args!("expected a JSON object, found {found}")))
            }
        })
    });
    heap.work = work;
    object.inspect_err(|_| heap.truncate(mark))
}

/// Builds the value that `json` spells, within an input that is not JSON itself.
pub(super) fn read_value(json: &str, builder: &mut Builder<'_>) -> Result<Value> {
    builder.spend(json.len())?;
    read_whole(json.as_bytes(), builder, value)
}

#[inline]
fn read_whole(
    json: &[u8],
    builder: &mut Builder<'_>,
    read: impl FnOnce(&mut Cursor<'_>, &mut Builder<'_>, Peek) -> Result<Value>,
) -> Result<Value> {
    let mut cursor = Cursor::new(json, 0, take(&mut builder.work.tape));
    cursor.check_rest();
    let value = cursor.peek().and_then(|peek| read(&mut cursor, builder, peek));
    finish(cursor, value, builder.work)
}

/// Checks that nothing follows what was read, and gives the tape back.
#[inline]
fn finish<T>(mut cursor: Cursor<'_>, read: Result<T>, work: &mut Workspace) -> Result<T> {
    let outcome = read.and_then(|value| cursor.end().map(|()| value));
    work.tape = cursor.tape;
    work.tape.clear();
    outcome
}

/// The outer levels of a request, which are split into parts rather than built.
struct Document<'a, S> {
    cursor: Cursor<'a>,
    sink: &'a mut S,
    work: &'a mut Workspace,
    limits: &'a Limits,
    /// Whether the text has been checked as UTF-8. What the sink recalls needs no check.
    checked: bool,
}

impl<'a, S: Sink> Document<'a, S> {
    #[inline]
    fn read(
        json: &'a [u8],
        sink: &'a mut S,
        work: &'a mut Workspace,
        limits: &'a Limits,
        read: impl FnOnce(&mut Self) -> Result<()>,
    ) -> Result<()> {
        check_size(json.len(), limits)?;
        let start = if json.starts_with(BYTE_ORDER_MARK) { BYTE_ORDER_MARK.len() } else { 0 };
        let cursor = Cursor::new(json, start, take(&mut work.tape));
        let mut document = Self { cursor, sink, work, limits, checked: false };
        if !S::RECALLS {
            document.check_rest();
        }
        let outcome = read(&mut document);
        finish(document.cursor, outcome, document.work)
    }

    #[inline]
    fn check_rest(&mut self) {
        if !std::mem::replace(&mut self.checked, true) {
            self.cursor.check_rest();
        }
    }

    fn request(&mut self) -> Result<()> {
        let peek = self.cursor.peek()?;
        if peek != Peek::Object {
            return Err(not_a_request(describe(&mut self.cursor, peek)?));
        }
        let (mut place, mut has_messages) = (Place::First, false);
        loop {
            let key_at = self.cursor.at;
            match self.cursor.key(place, |name, _| visible_field(name))? {
                Some(Some(Word::Messages)) => has_messages = self.messages().map(|()| true)?,
                Some(Some(name)) => {
                    let part = Part::Field(name);
                    let peek = self.cursor.peek().map_err(|error| part.locate(error))?;
                    self.part(part, peek)?;
                }
                Some(None) => skip_member(&mut self.cursor, key_at, 1, self.limits)?,
                None => return if has_messages { Ok(()) } else { Err(no_messages()) },
            }
            place = Place::Later;
        }
    }

    fn messages(&mut self) -> Result<()> {
        let in_list = |error: Error| error.in_field("messages");
        let peek = self.cursor.peek().map_err(in_list)?;
        if peek != Peek::Array {
            return Err(not_a_message_list(describe(&mut self.cursor, peek).map_err(in_list)?));
        }
        let (mut place, mut index) = (Place::First, self.sink.begin_messages());
        let mut end = self.cursor.at;
        while let Some(peek) = self.cursor.item(place).map_err(in_list)? {
            self.part(Part::Message(index), peek)?;
            (place, index, end) = (Place::Later, index + 1, self.cursor.at);
        }
        self.sink.end_messages(end);
        Ok(())
    }

    #[inline(always)]
    fn part(&mut self, part: Part, peek: Peek) -> Result<()> {
        if S::RECALLS {
            if let Some(len) = self.sink.recall(part, self.cursor.rest()) {
                self.cursor.at += len;
                return Ok(());
            }
            self.check_rest();
        }
        let start = self.cursor.at;
        let mut builder = self.sink.builder(part, self.work, self.limits)?;
        let value = value(&mut self.cursor, &mut builder, peek).map_err(|it| part.locate(it))?;
        self.sink.accept(part, value, start..self.cursor.at);
        Ok(())
    }
}

#[inline(always)]
fn value(cursor: &mut Cursor<'_>, builder: &mut Builder<'_>, peek: Peek) -> Result<Value> {
    match peek {
        Peek::String => builder.written_string(|text| cursor.string(text)),
        Peek::Object => object(cursor, builder),
        Peek::Array => array(cursor, builder),
        _ => match cursor.scalar(peek)? {
            Scalar::Constant(value) => Ok(builder.scalar(value)),
            Scalar::Number(literal) => {
                builder.number(str::from_utf8(literal).map_err(Error::request)?)
            }
        },
    }
}

fn array(cursor: &mut Cursor<'_>, builder: &mut Builder<'_>) -> Result<Value> {
    let (start, mut place) = (builder.open()?, Place::First);
    while let Some(peek) = cursor.item(place)? {
        builder.item(start, |builder| value(cursor, builder, peek))?;
        place = Place::Later;
    }
    Ok(builder.close_list(start))
}

fn object(cursor: &mut Cursor<'_>, builder: &mut Builder<'_>) -> Result<Value> {
    let (start, mut place) = (builder.open()?, Place::First);
    if let Some(role) = cursor.turn_opening() {
        builder.member(builder.word(Word::Role), |builder| Ok(builder.word(role)))?;
        builder.member(builder.word(Word::Content), |builder| {
            builder.written_string(|text| cursor.string(text))
        })?;
        place = Place::Later;
    }
    while let Some(key) = cursor.key(place, |name, plain| builder.key(name, plain))? {
        builder.member(key, |builder| match cursor.peek()? {
            Peek::String if holds_word(key) => {
                cursor.short_string(|text, plain| builder.key(text, plain))
            }
            peek => value(cursor, builder, peek),
        })?;
        place = Place::Later;
    }
    Ok(builder.close_map(start))
}

/// Names the type of a value that is out of place. Fails if it is no value at all.
#[cold]
fn describe(cursor: &mut Cursor<'_>, peek: Peek) -> Result<&'static str> {
    match peek {
        Peek::Object => Ok("an object"),
        Peek::Array => Ok("an array"),
        Peek::String => Ok("a string"),
        Peek::Null => cursor.scalar(peek).map(|_| "null"),
        Peek::True | Peek::False => cursor.scalar(peek).map(|_| "a boolean"),
        _ => cursor.scalar(peek).map(|_| "a number"),
    }
}

/// Checks a value and keeps nothing of it. jiter's own skipping takes invalid UTF-8, and has a
/// depth limit of its own.
fn skip(cursor: &mut Cursor<'_>, depth: usize, limits: &Limits) -> Result<()> {
    let (peek, mut place) = (cursor.peek()?, Place::First);
    match peek {
        Peek::String => return cursor.short_string(|_, _| ()),
        Peek::Array | Peek::Object => check_depth(depth + 1, limits)?,
        _ => return cursor.scalar(peek).map(drop),
    }
    for index in 0.. {
        let key_at = cursor.at;
        if peek == Peek::Array && cursor.item(place)?.is_some() {
            skip(cursor, depth + 1, limits).map_err(|error| error.in_item(index))?;
        } else if peek == Peek::Object && cursor.key(place, |_, _| ())?.is_some() {
            skip_member(cursor, key_at, depth + 1, limits)?;
        } else {
            break;
        }
        place = Place::Later;
    }
    Ok(())
}

/// Skips the value of the key that was read from `key_at`.
#[inline]
fn skip_member(
    cursor: &mut Cursor<'_>,
    key_at: usize,
    depth: usize,
    limits: &Limits,
) -> Result<()> {
    skip(cursor, depth, limits).map_err(|error| error.in_field(&cursor.key_at(key_at)))
}
