//! Connects the forms that a request comes in to the places where it is kept.
//!
//! A [`Source`] builds each [`Part`] of a request in the heap that a [`Sink`] lends it.

use std::ops::Range;

use super::Request;
use super::builder::{Builder, check_depth};
use crate::error::{Error, Result};
use crate::limits::Limits;
use crate::value::{Author, Heap, Value, Word, Workspace};

/// A piece of a request that is built, kept or replaced as a whole.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Part {
    /// A top-level field other than `messages`.
    Field(Word),
    /// The message at this index.
    Message(usize),
}

impl Part {
    /// Puts the path of `error` under this part.
    #[cold]
    pub(super) fn locate(self, error: Error) -> Error {
        match self {
            Self::Field(word) => error.in_field(word.as_str()),
            Self::Message(index) => error.in_message(index),
        }
    }
}

/// The top-level field that `key` names, if it can reach a template.
#[inline]
pub(super) fn visible_field(key: &str) -> Option<Word> {
    Word::find(key).filter(|word| {
        matches!(
            word,
            Word::Messages
                | Word::Tools
                | Word::Functions
                | Word::Documents
                | Word::ToolChoice
                | Word::ResponseFormat
                | Word::ReasoningEffort
                | Word::AddGenerationPrompt
                | Word::ContinueFinalMessage
                | Word::ChatTemplateKwargs
        )
    })
}

#[cold]
pub(super) fn not_a_request(found: &str) -> Error {
    Error::request(format_args!("expected an object with `messages`, found {found}"))
}

#[cold]
pub(super) fn not_a_message_list(found: &str) -> Error {
    Error::request(format_args!("expected an array of messages, found {found}"))
        .in_field("messages")
}

#[cold]
pub(super) fn no_messages() -> Error {
    Error::request("this field is required").in_field("messages")
}

/// A request, or a list of messages, in some form.
pub(crate) trait Source {
    /// Gives every part to `sink`.
    fn feed(self, sink: &mut impl Sink, work: &mut Workspace, limits: &Limits) -> Result<()>;
}

/// Where the parts of a request go.
pub(crate) trait Sink {
    /// Whether [`Sink::recall`] is worth asking.
    const RECALLS: bool = false;

    /// Starts a list of messages, which replaces any that this source gave before. Returns the
    /// index of its first message.
    fn begin_messages(&mut self) -> usize;

    /// Notes where the last message of a JSON list ends in the source.
    #[inline]
    fn end_messages(&mut self, _at: usize) {}

    /// If `json` is known to start with the part as it is held, keeps that and returns the length
    /// of its spelling.
    #[inline]
    fn recall(&mut self, _part: Part, _json: &[u8]) -> Option<usize> {
        None
    }

    /// The heap at whose end the part is to be built.
    fn heap(&mut self, part: Part) -> &mut Heap;

    /// Takes the part that was just built. `spelling` is its place in a JSON source, or empty.
    fn accept(&mut self, part: Part, value: Value, spelling: Range<usize>);

    /// A builder for the part.
    #[inline]
    fn builder<'a>(
        &'a mut self,
        part: Part,
        work: &'a mut Workspace,
        limits: &'a Limits,
    ) -> Result<Builder<'a>> {
        let (author, depth) = match part {
            Part::Field(_) => (Author::HEAD, 1),
            Part::Message(index) if index < limits.messages => (Author::message(index), 2),
            Part::Message(_) => {
                let what = "the request has more messages than";
                return Err(Error::limit(what, "messages", limits.messages));
            }
        };
        check_depth(depth, limits)?;
        Ok(Builder { heap: self.heap(part), work, author, limits, depth })
    }

    /// Takes the part that `build` makes, from a source that is not JSON.
    #[inline]
    fn put(
        &mut self,
        part: Part,
        work: &mut Workspace,
        limits: &Limits,
        build: impl FnOnce(&mut Builder<'_>) -> Result<Value>,
    ) -> Result<()> {
        let value = build(&mut self.builder(part, work, limits)?);
        self.accept(part, value.map_err(|error| part.locate(error))?, 0..0);
        Ok(())
    }
}

impl Sink for Request {
    #[inline]
    fn begin_messages(&mut self) -> usize {
        self.sent.clear();
        self.messages.clear();
        0
    }

    #[inline]
    fn heap(&mut self, part: Part) -> &mut Heap {
        match part {
            Part::Field(_) => &mut self.head,
            Part::Message(_) => &mut self.sent,
        }
    }

    #[inline]
    fn accept(&mut self, part: Part, value: Value, _: Range<usize>) {
        match part {
            Part::Field(word) => self.add_field(word, value),
            Part::Message(_) => self.messages.push(value),
        }
    }
}

impl Request {
    /// Replaces the request with that of `source`, not yet shaped. After an error it must be
    /// read again before any use.
    #[inline]
    pub(crate) fn read(&mut self, source: impl Source, limits: &Limits) -> Result<()> {
        self.head.clear();
        self.head.work.stack.clear();
        let mut work = self.sent.work.take();
        let outcome = source.feed(self, &mut work, limits);
        self.sent.work = work;
        self.close_fields();
        outcome
    }

    /// Notes a field for [`Request::close_fields`].
    #[inline]
    pub(super) fn add_field(&mut self, name: Word, value: Value) {
        self.head.work.stack.extend([Value::word(name).by(Author::HEAD), value]);
    }

    /// Makes `fields` of those that were added.
    #[inline]
    pub(super) fn close_fields(&mut self) {
        self.fields = Value::EMPTY_MAP;
        if !self.head.work.stack.is_empty() {
            let mut pairs = std::mem::take(&mut self.head.work.stack);
            self.fields = self.head.push_map(&mut pairs).by(Author::HEAD);
            pairs.clear();
            self.head.work.stack = pairs;
        }
    }
}
