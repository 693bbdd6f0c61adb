//! The request of a conversation, kept from call to call.
//!
//! An update has two steps. [`Transcript::sync`], [`Transcript::append`] or [`Transcript::rewind`]
//! changes the request. Once it has been rendered, [`Transcript::commit`] makes that final, or
//! [`Transcript::undo`] takes it back.

mod ledger;
#[cfg(test)]
mod tests;

use std::ops::Range;

use self::ledger::Ledger;
use super::Request;
use super::builder::check_size;
use super::json::{JsonMessages, JsonRequest};
use super::sink::{Part, Sink, Source};
use crate::error::{Error, Result};
use crate::options::Options;
use crate::template::Info;
use crate::value::{Heap, HeapMark, Value};

/// What an update did to the request.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct Change {
    /// Whether the tools or variables changed. Then no value of the old request stays valid.
    pub(crate) head: bool,
    /// How many leading items of the history are as they were, with every value in them.
    pub(crate) untouched: usize,
}

/// The request of a conversation.
#[derive(Clone, Debug, Default)]
pub(crate) struct Transcript {
    pub(crate) request: Request,
    fields: Ledger,
    messages: Ledger,
    /// The most that the heap of shaped messages has held.
    shaped_peak: HeapMark,
    /// Whether the request has been shaped.
    started: bool,
    /// What [`Transcript::undo`] needs besides the ledgers, while an update can be undone.
    before: Option<Before>,
    reused_bytes: usize,
    /// Where the last message ends in the JSON that was read last.
    pub(crate) messages_end: usize,
    /// A lower bound on the length as JSON of the largest request so far.
    pub(crate) largest_body: usize,
}

#[derive(Clone, Copy, Debug)]
struct Before {
    fields: Value,
    started: bool,
    reused_bytes: usize,
}

impl Transcript {
    /// Replaces the request with the one in `body`. Call [`Transcript::commit`] with the same
    /// bytes, or the next call has to parse them again.
    pub(crate) fn sync_json(
        &mut self,
        body: &[u8],
        info: &Info,
        options: &Options,
    ) -> Result<Change> {
        self.sync(JsonRequest(body), info, options)
    }

    /// Adds the messages of a JSON array. Call [`Transcript::commit`] with the same bytes.
    pub(crate) fn append_json(
        &mut self,
        messages: &[u8],
        info: &Info,
        options: &Options,
    ) -> Result<Change> {
        self.append(JsonMessages(messages), info, options)
    }

    /// Replaces the request. What equals the old one stays in place.
    pub(crate) fn sync(
        &mut self,
        request: impl Source,
        info: &Info,
        options: &Options,
    ) -> Result<Change> {
        self.begin(0, 0);
        let read = self.read(request, 0, options);
        self.finish(read, info, options)
    }

    /// Adds a list of messages.
    pub(crate) fn append(
        &mut self,
        messages: impl Source,
        info: &Info,
        options: &Options,
    ) -> Result<Change> {
        self.begin(self.fields.entries().len(), self.message_count());
        let read = self.read(messages, self.message_count(), options);
        self.finish(read, info, options)
    }

    /// Keeps only the first `message_count` of the messages that were sent.
    pub(crate) fn rewind(
        &mut self,
        message_count: usize,
        info: &Info,
        options: &Options,
    ) -> Result<Change> {
        let held = self.message_count();
        if message_count > held {
            return Err(Error::request(format_args!(
                "cannot rewind to {message_count} messages: the conversation has {held}"
            )));
        }
        self.begin(self.fields.entries().len(), message_count);
        self.finish(Ok(()), info, options)
    }

    /// Makes the last update final. `json` is what it was given, or empty if that was not JSON.
    ///
    /// Only now are the bytes kept for the next [`Transcript::sync_json`] to compare with: until
    /// here their buffer holds what an undo needs.
    pub(crate) fn commit(&mut self, json: &[u8]) {
        self.before = None;
        self.fields.settle(json);
        self.messages.settle(json);
        self.largest_body = self.largest_body.max(self.fields.length() + self.messages.length());
        self.fields.fit(&mut self.request.head);
        self.messages.fit(&mut self.request.sent);
        ledger::fit(&mut self.request.shaped.heap, &mut self.shaped_peak);
    }

    /// Takes back the last update, unless it was committed.
    pub(crate) fn undo(&mut self, info: &Info, options: &Options) {
        let (head, changed) = (self.fields.first_changed(), self.first_changed_message());
        if !self.restore() {
            return;
        }
        self.list_messages(changed);
        if !self.started {
            self.request.shaped = Default::default();
            return;
        }
        let shaped = self.shape(head.is_some(), changed, info, options);
        debug_assert!(shaped.is_ok(), "this request was shaped before");
    }

    /// Forgets the request and keeps the buffers.
    pub(crate) fn clear(&mut self) {
        self.fields.clear(&mut self.request.head);
        self.messages.clear(&mut self.request.sent);
        self.request.fields = Value::EMPTY_MAP;
        self.request.messages.clear();
        self.request.shaped.forget();
        (self.started, self.reused_bytes) = (false, 0);
    }

    /// How many messages were sent.
    pub(crate) fn message_count(&self) -> usize {
        self.request.messages.len()
    }

    /// How many bytes of its body the last update compared instead of parsing.
    pub(crate) fn reused_bytes(&self) -> usize {
        self.reused_bytes
    }

    /// Bytes allocated.
    pub(crate) fn capacity(&self) -> usize {
        self.request.capacity() + self.fields.capacity() + self.messages.capacity()
    }

    fn begin(&mut self, kept_fields: usize, kept_messages: usize) {
        let Self { started, reused_bytes, .. } = *self;
        self.before = Some(Before { fields: self.request.fields, started, reused_bytes });
        self.reused_bytes = 0;
        self.fields.begin(&self.request.head, kept_fields);
        self.messages.begin(&self.request.sent, kept_messages);
    }

    fn read(&mut self, source: impl Source, first_index: usize, options: &Options) -> Result<()> {
        let mut work = self.request.sent.work.take();
        let mut pass = Pass { transcript: self, first_index, listed: false };
        let outcome = source.feed(&mut pass, &mut work, &options.limits);
        self.request.sent.work = work;
        outcome
    }

    fn finish(&mut self, read: Result<()>, info: &Info, options: &Options) -> Result<Change> {
        let ended = read.and_then(|()| {
            self.fields.end(&mut self.request.head);
            self.messages.end(&mut self.request.sent);
            check_size(self.fields.weight() + self.messages.weight(), &options.limits)
        });
        if let Err(error) = ended {
            self.restore();
            return Err(error);
        }
        if !self.started && self.fields.first_changed().is_none() {
            self.fields.cut_at(0, &mut self.request.head);
        }
        let (head, changed) = (self.fields.first_changed().is_some(), self.first_changed_message());
        if head {
            self.list_fields();
        }
        self.list_messages(changed);
        self.started = true;
        self.shape(head, changed, info, options).inspect_err(|_| self.undo(info, options))
    }

    fn shape(
        &mut self,
        head: bool,
        changed: usize,
        info: &Info,
        options: &Options,
    ) -> Result<Change> {
        let untouched = if head {
            self.request.shape(info, options).map(|()| 0)
        } else {
            self.request.reshape(changed, info, options)
        }?;
        Ok(Change { head, untouched })
    }

    /// Puts back what was sent, but not what shaping made of it. Returns whether there was an
    /// update to take back.
    fn restore(&mut self) -> bool {
        let Some(before) = self.before.take() else { return false };
        self.fields.restore(&mut self.request.head);
        self.messages.restore(&mut self.request.sent);
        self.request.fields = before.fields;
        (self.started, self.reused_bytes) = (before.started, before.reused_bytes);
        true
    }

    fn first_changed_message(&self) -> usize {
        self.messages.first_changed().unwrap_or(self.messages.entries().len())
    }

    fn list_fields(&mut self) {
        self.request.head.work.stack.clear();
        for entry in self.fields.entries() {
            if let Part::Field(name) = entry.part {
                self.request.add_field(name, entry.value);
            }
        }
        self.request.close_fields();
    }

    fn list_messages(&mut self, changed: usize) {
        let added = &self.messages.entries()[changed..];
        self.request.messages.truncate(changed);
        self.request.messages.extend(added.iter().map(|entry| entry.value));
    }
}

/// A transcript while a source feeds it.
struct Pass<'a> {
    transcript: &'a mut Transcript,
    first_index: usize,
    /// Whether a list of messages has begun.
    listed: bool,
}

impl Pass<'_> {
    #[inline]
    fn place(&mut self, part: Part) -> (&mut Ledger, &mut Heap) {
        let Transcript { request, fields, messages, .. } = self.transcript;
        (if let Part::Field(_) = part { fields } else { messages }, request.heap(part))
    }
}

impl Sink for Pass<'_> {
    const RECALLS: bool = true;

    fn begin_messages(&mut self) -> usize {
        if std::mem::replace(&mut self.listed, true) {
            self.transcript.messages.restart(&mut self.transcript.request.sent);
        }
        self.first_index
    }

    fn end_messages(&mut self, at: usize) {
        self.transcript.messages_end = at;
    }

    #[inline]
    fn recall(&mut self, part: Part, json: &[u8]) -> Option<usize> {
        let (ledger, heap) = self.place(part);
        let len = ledger.recall(heap, part, json)?;
        self.transcript.reused_bytes += len;
        Some(len)
    }

    #[inline]
    fn heap(&mut self, part: Part) -> &mut Heap {
        self.place(part).1
    }

    #[inline]
    fn accept(&mut self, part: Part, value: Value, spelling: Range<usize>) {
        let (ledger, heap) = self.place(part);
        ledger.offer(heap, part, value, spelling);
    }
}
