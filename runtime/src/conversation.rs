//! Renders a conversation turn by turn, at the cost of what each turn changes.

use std::fmt;
use std::sync::Arc;

use crate::context::{Context, Memo, Scratch};
use crate::error::{ErrorKind, Result};
use crate::options::Options;
#[cfg(feature = "serde")]
use crate::request::serialize::{SerdeMessages, SerdeRequest};
use crate::request::typed::{ChatRequest, Message};
use crate::request::{Change, Repair, Request, Transcript};
use crate::spans::Spans;
use crate::template::{Info, Template};

/// A conversation gives up spare room rather than hold more than this many times its largest body.
const BUDGET: usize = 5;

/// This much room for output is kept whatever the budget.
const SMALL_OUTPUT: usize = 128 << 10;

/// How a call changed the prompt: the new one is the first `keep` bytes of the old one, and then
/// `text`.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Update<'c> {
    /// The longest prefix that the two prompts share, on a character boundary.
    pub keep: usize,
    /// The rest of the new prompt.
    pub text: &'c str,
    /// The whole of the new prompt.
    pub prompt: &'c str,
    /// Where each range of the new prompt came from, if the options ask for spans.
    pub spans: Option<Spans<'c>>,
}

/// One conversation's request and prompt.
///
/// After any sequence of calls, [`prompt`](Self::prompt) is what a [`Renderer`](crate::Renderer)
/// gives for the whole request. A call that fails changes nothing. Clone it to branch.
pub struct Conversation<T> {
    /// Shared, so that a template need not be `Clone` for its conversations to be.
    template: Arc<T>,
    options: Options,
    transcript: Transcript,
    scratch: Scratch,
    memo: Memo,
    /// What the engine holds after the prompt.
    generated: String,
}

impl<T: Template> Conversation<T> {
    /// An empty conversation with the default options.
    pub fn new(template: T) -> Self {
        Self::with_options(template, Options::default())
    }

    /// An empty conversation with these options.
    pub fn with_options(template: T, options: Options) -> Self {
        let (transcript, scratch, memo, generated) = Default::default();
        Self { template: Arc::new(template), options, transcript, scratch, memo, generated }
    }

    /// Takes a whole request, new or sent again. Bytes that it has seen are compared, not parsed.
    ///
    /// # Errors
    /// If the request is malformed or past a limit, or the template refuses it.
    pub fn sync_json(&mut self, body: &[u8]) -> Result<Update<'_>> {
        self.update(body, |transcript, info, options| transcript.sync_json(body, info, options))
    }

    /// Adds the messages of a JSON array. The tools and variables stay as they are.
    ///
    /// # Errors
    /// As [`sync_json`](Self::sync_json).
    pub fn append_json(&mut self, messages: &[u8]) -> Result<Update<'_>> {
        self.update(messages, |transcript, info, options| {
            transcript.append_json(messages, info, options)
        })
    }

    /// [`sync_json`](Self::sync_json) for a request that a program built.
    ///
    /// # Errors
    /// As `sync_json`.
    pub fn sync_typed(&mut self, request: &ChatRequest<'_>) -> Result<Update<'_>> {
        self.update(&[], |transcript, info, options| transcript.sync(request, info, options))
    }

    /// [`append_json`](Self::append_json) for messages that a program built.
    ///
    /// # Errors
    /// As `append_json`.
    pub fn append_typed(&mut self, messages: &[Message<'_>]) -> Result<Update<'_>> {
        self.update(&[], |transcript, info, options| transcript.append(messages, info, options))
    }

    /// [`sync_json`](Self::sync_json) for any value that serializes as a request.
    ///
    /// # Errors
    /// As `sync_json`.
    #[cfg(feature = "serde")]
    pub fn sync_serde(&mut self, request: &(impl serde::Serialize + ?Sized)) -> Result<Update<'_>> {
        self.update(&[], |transcript, info, options| {
            transcript.sync(SerdeRequest(request), info, options)
        })
    }

    /// [`append_json`](Self::append_json) for any value that serializes as a list of messages.
    ///
    /// # Errors
    /// As `append_json`.
    #[cfg(feature = "serde")]
    pub fn append_serde(
        &mut self,
        messages: &(impl serde::Serialize + ?Sized),
    ) -> Result<Update<'_>> {
        self.update(&[], |transcript, info, options| {
            transcript.append(SerdeMessages(messages), info, options)
        })
    }

    /// Keeps only the first `message_count` messages.
    ///
    /// # Errors
    /// If there are fewer, or the template refuses the shorter conversation.
    pub fn rewind(&mut self, message_count: usize) -> Result<Update<'_>> {
        self.update(&[], |transcript, info, options| {
            transcript.rewind(message_count, info, options)
        })
    }

    /// Makes it a new, empty conversation, and keeps the buffers.
    pub fn clear(&mut self) {
        self.transcript.clear();
        self.memo.clear();
        self.generated.clear();
    }

    /// Notes text that the model generated after the prompt, whole or chunk by chunk.
    ///
    /// The next update's `keep` then counts bytes of the prompt followed by this text, which is
    /// what the engine's KV cache holds. [`prompt`](Self::prompt) does not change.
    pub fn record_generated(&mut self, text: &str) {
        self.generated.push_str(text);
    }

    /// The prompt of the last call that succeeded.
    pub fn prompt(&self) -> &str {
        &self.memo.prompt.text
    }

    /// Where each range of the prompt came from. `None` before the first update, and unless the
    /// options ask for [spans](Options::spans).
    pub fn spans(&self) -> Option<Spans<'_>> {
        Spans::of(&self.memo.prompt, self.memo.unchanged)
    }

    /// The request so far.
    #[doc(hidden)]
    pub fn request(&self) -> &Request {
        &self.transcript.request
    }

    /// How many messages were sent.
    pub fn message_count(&self) -> usize {
        self.transcript.message_count()
    }

    /// What was changed in the request to suit the template.
    pub fn repairs(&self) -> &[Repair] {
        self.transcript.request.repairs()
    }

    /// How many bytes of its body the last call compared instead of parsing.
    pub fn reused_bytes(&self) -> usize {
        self.transcript.reused_bytes()
    }

    /// Where the last message ends in the body, after a `sync_json` that succeeded.
    #[doc(hidden)]
    pub fn messages_end(&self) -> usize {
        self.transcript.messages_end
    }

    /// A measure of what the last update cost, which is the same on every machine: one for each
    /// 64 bytes of prompt that it wrote and, if the template is `Loaded`, one for each step that
    /// counts towards [`Limits::steps`](crate::Limits::steps).
    pub fn work(&self) -> u64 {
        self.memo.work
    }

    /// The template.
    pub fn template(&self) -> &T {
        &self.template
    }

    /// Bytes allocated for the buffers.
    pub fn capacity(&self) -> usize {
        self.transcript.capacity()
            + self.scratch.capacity()
            + self.memo.capacity()
            + self.generated.capacity()
    }

    /// `json` is the text that `change` reads, if any.
    #[inline]
    fn update(
        &mut self,
        json: &[u8],
        change: impl FnOnce(&mut Transcript, &Info, &Options) -> Result<Change>,
    ) -> Result<Update<'_>> {
        let change = change(&mut self.transcript, self.template.info(), &self.options)?;
        if let Err(error) = self.render(change) {
            self.memo.forget();
            self.transcript.undo(self.template.info(), &self.options);
            return Err(error);
        }
        self.transcript.commit(json);
        let keep = self.memo.commit(&self.scratch.out, &self.generated);
        self.generated.clear();
        self.scratch.out.clear_for(self.prompt().len(), self.spare_bytes());
        let prompt = self.prompt();
        Ok(Update { keep, text: &prompt[keep..], prompt, spans: self.spans() })
    }

    /// The most that may be kept for the output of the next render.
    fn spare_bytes(&self) -> usize {
        if self.scratch.out.text.capacity().max(self.prompt().len()) < SMALL_OUTPUT / 2 {
            return SMALL_OUTPUT;
        }
        let body = self.transcript.largest_body;
        let held = self.capacity() - self.scratch.out.text.capacity();
        // The rest of the budget is for what `capacity` does not count.
        (BUDGET * body - body / 32).saturating_sub(held).max(SMALL_OUTPUT)
    }

    /// Leaves in the scratch's output what follows the part of the prompt that the memo keeps.
    fn render(&mut self, change: Change) -> Result<()> {
        let Self { template, options, transcript, scratch, memo, .. } = self;
        let (info, request) = (template.info(), &transcript.request);
        // Where a continued message ends is found in the whole text.
        let is_afresh =
            change.head || request.continues() || !memo.is_usable() || scratch.arena.is_crowded();
        if is_afresh {
            memo.forget();
            scratch.arena.restart();
        }
        memo.begin(info.sites, change.untouched, request.shaped.history.len());
        scratch.out.clear();
        let mut cx = Context::new(&info.literals, options, request, scratch);
        cx.memo = (!request.continues()).then_some(memo);
        match cx.run(template, request) {
            // What earlier updates left in the arena must not count against this one.
            Err(error) if error.kind() == ErrorKind::Limit && !is_afresh => {
                self.memo.forget();
                return self.render(change);
            }
            outcome => outcome?,
        }
        scratch.arena.make_room(is_afresh, memo.kept + scratch.out.text.len());
        Ok(())
    }
}

impl<T> Clone for Conversation<T> {
    fn clone(&self) -> Self {
        Self {
            template: Arc::clone(&self.template),
            options: self.options.clone(),
            transcript: self.transcript.clone(),
            scratch: self.scratch.clone(),
            memo: self.memo.clone(),
            generated: self.generated.clone(),
        }
    }
}

impl<T: Template + Default> Default for Conversation<T> {
    fn default() -> Self {
        Self::new(T::default())
    }
}

impl<T: Template> fmt::Debug for Conversation<T> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Conversation")
            .field("template", &self.template.info().variants[0].name)
            .field("message_count", &self.message_count())
            .finish_non_exhaustive()
    }
}
