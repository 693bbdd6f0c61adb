//! Reads JSON into heaps, as Python's `json` module reads it.

use std::mem::take;

use jiter::{Jiter, JiterError, JiterErrorType, JsonErrorType, LinePosition, Peek};

use super::builder::{Builder, check_depth, check_size, holds_word};
use super::sink::{
    Part, Sink, Source, no_messages, not_a_message_list, not_a_request, visible_field,
};
use crate::error::{Error, Result};
use crate::limits::Limits;
use crate::value::{Author, Heap, Value, Word, Workspace};

const BYTE_ORDER_MARK: &[u8] = "\u{feff}".as_bytes();

/// The JSON text of a request.
pub(crate) struct JsonRequest<'j>(pub(crate) &'j [u8]);

/// The JSON text of an array of messages.
pub(crate) struct JsonMessages<'j>(pub(crate) &'j [u8]);

impl Source for JsonRequest<'_> {
    #[inline]
    fn feed(self, sink: &mut impl Sink, work: &mut Workspace, limits: &Limits) -> Result<()> {
        check_size(self.0.len(), limits)?;
        let mut reader = Reader::new(self.0, after_mark(self.0), take(&mut work.tape));
        let outcome = reader.request(sink, work, limits);
        reader.finish(outcome, work)
    }
}

impl Source for JsonMessages<'_> {
    fn feed(self, sink: &mut impl Sink, work: &mut Workspace, limits: &Limits) -> Result<()> {
        check_size(self.0.len(), limits)?;
        let mut reader = Reader::new(self.0, after_mark(self.0), take(&mut work.tape));
        let outcome = reader.messages(sink, work, limits);
        reader.finish(outcome, work)
    }
}

/// Adds the object that `json` spells to `heap`. After an error the heap is as it was.
pub(crate) fn read_object(
    json: &[u8],
    heap: &mut Heap,
    author: Author,
    limits: &Limits,
) -> Result<Value> {
    check_size(json.len(), limits)?;
    let (mark, mut work) = (heap.mark(), heap.work.take());
    let mut reader = Reader::new(json, 0, take(&mut work.tape));
    let mut builder = Builder { heap, work: &mut work, author, limits, depth: 0 };
    let object = reader.peek().and_then(|peek| match peek {
        Peek::Object => reader.object(&mut builder),
        other => {
            let found = reader.describe(other)?;
            Err(Error::request(format_args!("expected a JSON object, found {found}")))
        }
    });
    let object = reader.finish(object, &mut work);
    heap.work = work;
    object.inspect_err(|_| heap.truncate(mark))
}

/// Builds the value that `json` spells, within an input that is not JSON itself.
pub(super) fn read_value(json: &str, builder: &mut Builder<'_>) -> Result<Value> {
    builder.spend(json.len())?;
    let mut reader = Reader::new(json.as_bytes(), 0, take(&mut builder.work.tape));
    let value = reader.peek().and_then(|peek| reader.value(peek, builder));
    reader.finish(value, builder.work)
}

/// Where the text starts. Editors on Windows put a byte order mark before it.
#[inline]
fn after_mark(json: &[u8]) -> usize {
    if json.starts_with(BYTE_ORDER_MARK) { BYTE_ORDER_MARK.len() } else { 0 }
}

/// The whole text, and where in it the parser's input starts.
#[derive(Clone, Copy)]
struct Input<'j> {
    json: &'j [u8],
    base: usize,
}

impl Input<'_> {
    /// Whether the parser found `text` as it stands, and so free of escapes.
    #[inline]
    fn holds(self, text: &str) -> bool {
        self.json.as_ptr_range().contains(&text.as_ptr())
    }

    #[inline]
    fn check<T>(self, outcome: Result<T, JiterError>) -> Result<T> {
        outcome.map_err(|error| self.explain(&error))
    }

    #[cold]
    fn explain(self, error: &JiterError) -> Error {
        use JsonErrorType as Type;
        let at = (self.base + error.index).min(self.json.len());
        let surrogate = || {
            let escape = self.json.get(at.saturating_sub(5)..at).unwrap_or_default();
            escape.starts_with(b"\\u") && self.json.get(at).is_some_and(u8::is_ascii_hexdigit)
        };
        let lone = &"a lone surrogate in a `\\u` escape";
        let cause: &dyn std::fmt::Display = match &error.error_type {
            JiterErrorType::JsonError(kind) => match kind {
                Type::InvalidUnicodeCodePoint => &"invalid UTF-8",
                Type::LoneLeadingSurrogateInHexEscape | Type::UnexpectedEndOfHexEscape => lone,
                Type::InvalidEscape if surrogate() => lone,
                Type::NumberOutOfRange => &"a number of more than 4300 digits",
                _ if matches!(self.json, [0xff, 0xfe, ..] | [0xfe, 0xff, ..]) => {
                    &"UTF-16 instead of UTF-8"
                }
                _ => kind,
            },
            other => other,
        };
        let place = LinePosition::find(self.json, at);
        Error::request(format_args!("invalid JSON: {cause} at {place}"))
    }
}

struct Reader<'j> {
    input: Input<'j>,
    jiter: Jiter<'j>,
}

impl<'j> Reader<'j> {
    #[inline]
    fn new(json: &'j [u8], base: usize, tape: Vec<u8>) -> Self {
        let jiter = Jiter::with_tape(&json[base..], tape).with_allow_inf_nan();
        Self { input: Input { json, base }, jiter }
    }

    /// Checks that nothing follows what was read, and gives the tape back.
    #[inline]
    fn finish<T>(mut self, read: Result<T>, work: &mut Workspace) -> Result<T> {
        let outcome = read.and_then(|value| self.input.check(self.jiter.finish()).map(|()| value));
        work.tape = self.jiter.into_tape();
        work.tape.clear();
        outcome
    }

    #[inline]
    fn position(&self) -> usize {
        self.input.base + self.jiter.current_index()
    }

    #[inline]
    fn seek(&mut self, position: usize) {
        let tape = std::mem::replace(&mut self.jiter, Jiter::new(&[])).into_tape();
        *self = Self::new(self.input.json, position, tape);
    }

    #[inline]
    fn peek(&mut self) -> Result<Peek> {
        self.input.check(self.jiter.peek())
    }

    /// Names the type of a value that is out of place. Fails if it is no value at all.
    #[cold]
    fn describe(&mut self, peek: Peek) -> Result<&'static str> {
        let name = match peek {
            Peek::Object => return Ok("an object"),
            Peek::Array => return Ok("an array"),
            Peek::String => "a string",
            Peek::Null => "null",
            Peek::True | Peek::False => "a boolean",
            _ => "a number",
        };
        self.skip_scalar(peek).map(|()| name)
    }

    fn request(
        &mut self,
        sink: &mut impl Sink,
        work: &mut Workspace,
        limits: &Limits,
    ) -> Result<()> {
        let peek = self.peek()?;
        if peek != Peek::Object {
            return Err(not_a_request(self.describe(peek)?));
        }
        let mut has_messages = false;
        let mut before_key = self.position();
        let mut key = self.input.check(self.jiter.known_object())?;
        while let Some(name) = key {
            match visible_field(name) {
                Some(Word::Messages) => {
                    self.messages(sink, work, limits)?;
                    has_messages = true;
                }
                Some(word) => {
                    let part = Part::Field(word);
                    let peek = self.peek().map_err(|error| part.locate(error))?;
                    self.part(part, peek, sink, work, limits)?;
                }
                None => self.skip(1, limits).map_err(|error| self.under_key(before_key, error))?,
            }
            before_key = self.position();
            key = self.input.check(self.jiter.next_key())?;
        }
        if has_messages { Ok(()) } else { Err(no_messages()) }
    }

    fn messages(
        &mut self,
        sink: &mut impl Sink,
        work: &mut Workspace,
        limits: &Limits,
    ) -> Result<()> {
        let in_list = |error: Error| error.in_field("messages");
        let peek = self.peek().map_err(in_list)?;
        if peek != Peek::Array {
            return Err(not_a_message_list(self.describe(peek).map_err(in_list)?));
        }
        let mut index = sink.begin_messages();
        let mut next = self.jiter.known_array();
        while let Some(peek) = self.input.check(next).map_err(in_list)? {
            self.part(Part::Message(index), peek, sink, work, limits)?;
            index += 1;
            next = self.jiter.array_step();
        }
        Ok(())
    }

    #[inline]
    fn part(
        &mut self,
        part: Part,
        peek: Peek,
        sink: &mut impl Sink,
        work: &mut Workspace,
        limits: &Limits,
    ) -> Result<()> {
        let start = self.position();
        if let Some(len) = sink.recall(part, &self.input.json[start..]) {
            self.seek(start + len);
            return Ok(());
        }
        let mut builder = sink.builder(part, work, limits)?;
        let value = self.value(peek, &mut builder).map_err(|error| part.locate(error))?;
        sink.accept(part, value, start..self.position());
        Ok(())
    }

    #[inline]
    fn value(&mut self, peek: Peek, builder: &mut Builder<'_>) -> Result<Value> {
        let input = self.input;
        match peek {
            Peek::String => {
                let text = input.check(self.jiter.known_str())?;
                Ok(builder.string(text, input.holds(text)))
            }
            Peek::Object => self.object(builder),
            Peek::Array => self.array(builder),
            _ => self.scalar(peek, builder),
        }
    }

    fn scalar(&mut self, peek: Peek, builder: &mut Builder<'_>) -> Result<Value> {
        let input = self.input;
        let value = match peek {
            Peek::Null => input.check(self.jiter.known_null()).map(|()| Value::NONE)?,
            Peek::True | Peek::False => Value::bool(input.check(self.jiter.known_bool(peek))?),
            _ => {
                let literal = input.check(self.jiter.known_number_bytes(peek))?;
                return builder.number(str::from_utf8(literal).map_err(Error::request)?);
            }
        };
        Ok(builder.scalar(value))
    }

    fn array(&mut self, builder: &mut Builder<'_>) -> Result<Value> {
        let start = builder.open()?;
        let mut next = self.jiter.known_array();
        while let Some(peek) = self.input.check(next)? {
            builder.item(start, |builder| self.value(peek, builder))?;
            next = self.jiter.array_step();
        }
        Ok(builder.close_list(start))
    }

    fn object(&mut self, builder: &mut Builder<'_>) -> Result<Value> {
        let (input, start) = (self.input, builder.open()?);
        let mut next = self.jiter.known_object();
        while let Some(name) = input.check(next)? {
            let key = builder.key(name, input.holds(name));
            builder.member(key, |builder| self.member(key, builder))?;
            next = self.jiter.next_key();
        }
        Ok(builder.close_map(start))
    }

    #[inline]
    fn member(&mut self, key: Value, builder: &mut Builder<'_>) -> Result<Value> {
        let (input, peek) = (self.input, self.peek()?);
        if peek == Peek::String && holds_word(key) {
            let text = input.check(self.jiter.known_str())?;
            return Ok(builder.key(text, input.holds(text)));
        }
        self.value(peek, builder)
    }

    /// Checks a value and keeps nothing of it. jiter's own skipping takes invalid UTF-8, and has
    /// a depth limit of its own.
    fn skip(&mut self, depth: usize, limits: &Limits) -> Result<()> {
        let peek = self.peek()?;
        if peek != Peek::Array && peek != Peek::Object {
            return self.skip_scalar(peek);
        }
        check_depth(depth + 1, limits)?;
        if peek == Peek::Array {
            let (mut next, mut index) = (self.jiter.known_array(), 0);
            while self.input.check(next)?.is_some() {
                self.skip(depth + 1, limits).map_err(|error| error.in_item(index))?;
                (next, index) = (self.jiter.array_step(), index + 1);
            }
        } else {
            let (mut before_key, mut next) = (self.position(), self.jiter.known_object());
            while self.input.check(next)?.is_some() {
                self.skip(depth + 1, limits).map_err(|error| self.under_key(before_key, error))?;
                (before_key, next) = (self.position(), self.jiter.next_key());
            }
        }
        Ok(())
    }

    #[inline]
    fn skip_scalar(&mut self, peek: Peek) -> Result<()> {
        let outcome = match peek {
            Peek::String => self.jiter.known_str().map(drop),
            Peek::Null => self.jiter.known_null(),
            Peek::True | Peek::False => self.jiter.known_bool(peek).map(drop),
            _ => self.jiter.known_number_bytes(peek).map(drop),
        };
        self.input.check(outcome)
    }

    /// Puts the path of `error` under the key that was read from `position` and not kept.
    #[cold]
    fn under_key(&self, position: usize, error: Error) -> Error {
        let rest = &self.input.json[position..];
        let quote = memchr::memchr(b'"', rest).unwrap_or_default();
        error.in_field(Jiter::new(&rest[quote..]).known_str().unwrap_or_default())
    }
}
