//! Keeps a conversation's token ids, at the cost of what each turn changes.

use std::fmt;
use std::sync::Arc;

use super::encoder::Vocabulary;
use super::pieces::Pieces;
use crate::typed::{ChatRequest, Message};
use crate::{Conversation, Error, ErrorKind, Result, Template, Update};

/// How a call changed the ids: the new ones are the first `keep` of the old ones, and then `added`.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct TokenUpdate<'c> {
    /// How many leading ids are as they were.
    pub keep: usize,
    /// The ids that follow those.
    pub added: &'c [u32],
    /// All the ids of the new prompt.
    pub ids: &'c [u32],
}

/// One conversation's request, prompt and token ids.
/// [`Encoder::conversation`](super::Encoder::conversation) makes one.
///
/// After any sequence of calls, [`ids`](Self::ids) is what a
/// [`TokenRenderer`](super::TokenRenderer) gives for the whole request. A call that fails leaves
/// the ids as they were. If it was the tokenizer that failed, the next call must bring a whole
/// request. Clone it to branch.
pub struct TokenConversation<T> {
    conversation: Conversation<Arc<T>>,
    vocabulary: Vocabulary,
    pieces: Pieces,
    /// Those of the prompt, and then those that the engine generated.
    ids: Vec<u32>,
    prompt_ids: usize,
    /// Whether the messages are ones that the tokenizer failed on.
    is_stuck: bool,
}

/// What a call does to the messages.
#[derive(Clone, Copy, PartialEq)]
enum Call {
    Replaces,
    KeepsTheRest,
}

impl<T: Template> TokenConversation<T> {
    pub(super) fn new(conversation: Conversation<Arc<T>>, vocabulary: Vocabulary) -> Self {
        let (pieces, ids) = Default::default();
        Self { conversation, vocabulary, pieces, ids, prompt_ids: 0, is_stuck: false }
    }

    /// Takes a whole request, new or sent again.
    ///
    /// # Errors
    /// As [`Conversation::sync_json`], or if the tokenizer fails.
    pub fn sync_json(&mut self, body: &[u8]) -> Result<TokenUpdate<'_>> {
        self.update(Call::Replaces, |conversation| conversation.sync_json(body))
    }

    /// Adds the messages of a JSON array.
    ///
    /// # Errors
    /// As [`sync_json`](Self::sync_json).
    pub fn append_json(&mut self, messages: &[u8]) -> Result<TokenUpdate<'_>> {
        self.update(Call::KeepsTheRest, |conversation| conversation.append_json(messages))
    }

    /// [`sync_json`](Self::sync_json) for a request that a program built.
    ///
    /// # Errors
    /// As `sync_json`.
    pub fn sync_typed(&mut self, request: &ChatRequest<'_>) -> Result<TokenUpdate<'_>> {
        self.update(Call::Replaces, |conversation| conversation.sync_typed(request))
    }

    /// [`append_json`](Self::append_json) for messages that a program built.
    ///
    /// # Errors
    /// As `append_json`.
    pub fn append_typed(&mut self, messages: &[Message<'_>]) -> Result<TokenUpdate<'_>> {
        self.update(Call::KeepsTheRest, |conversation| conversation.append_typed(messages))
    }

    /// [`sync_json`](Self::sync_json) for any value that serializes as a request.
    ///
    /// # Errors
    /// As `sync_json`.
    #[cfg(feature = "serde")]
    pub fn sync_serde(
        &mut self,
        request: &(impl serde::Serialize + ?Sized),
    ) -> Result<TokenUpdate<'_>> {
        self.update(Call::Replaces, |conversation| conversation.sync_serde(request))
    }

    /// [`append_json`](Self::append_json) for any value that serializes as a list of messages.
    ///
    /// # Errors
    /// As `append_json`.
    #[cfg(feature = "serde")]
    pub fn append_serde(
        &mut self,
        messages: &(impl serde::Serialize + ?Sized),
    ) -> Result<TokenUpdate<'_>> {
        self.update(Call::KeepsTheRest, |conversation| conversation.append_serde(messages))
    }

    /// Keeps only the first `message_count` messages.
    ///
    /// # Errors
    /// As [`Conversation::rewind`], or if the tokenizer fails.
    pub fn rewind(&mut self, message_count: usize) -> Result<TokenUpdate<'_>> {
        self.update(Call::KeepsTheRest, |conversation| conversation.rewind(message_count))
    }

    /// Makes it a new, empty conversation, and keeps the buffers.
    pub fn clear(&mut self) {
        self.conversation.clear();
        self.pieces.cuts.clear();
        self.pieces.reads.clear();
        self.ids.clear();
        (self.prompt_ids, self.is_stuck) = (0, false);
    }

    /// Notes ids that the model generated after the prompt, all at once or as they come.
    ///
    /// The next update's `keep` then counts the prompt's ids followed by these, which is what the
    /// engine's KV cache holds. [`ids`](Self::ids) does not change.
    pub fn record_generated(&mut self, ids: &[u32]) {
        self.ids.extend_from_slice(ids);
    }

    /// The ids of the last call that succeeded.
    pub fn ids(&self) -> &[u32] {
        &self.ids[..self.prompt_ids]
    }

    /// The conversation inside, which has the prompt, its spans and the repairs.
    pub fn text(&self) -> &Conversation<Arc<T>> {
        &self.conversation
    }

    /// Bytes allocated for the buffers.
    pub fn capacity(&self) -> usize {
        let ids = self.ids.capacity() * size_of::<u32>();
        self.conversation.capacity() + self.pieces.capacity() + ids
    }

    fn update(
        &mut self,
        call: Call,
        change: impl FnOnce(&mut Conversation<Arc<T>>) -> Result<Update<'_>>,
    ) -> Result<TokenUpdate<'_>> {
        if self.is_stuck && call != Call::Replaces {
            let message = "the tokenizer failed on the last update, so send the whole request";
            return Err(Error::new(ErrorKind::Request, message));
        }
        change(&mut self.conversation)?;
        let job = self.vocabulary.job(self.conversation.spans(), self.conversation.request())?;
        let mut unchanged = if self.is_stuck { 0 } else { job.spans.unchanged() };
        if call == Call::Replaces {
            let stale = self.pieces.reads.iter().find(|read| !read.holds(job.request));
            unchanged = stale.map_or(unchanged, |read| unchanged.min(read.at));
        }
        let outcome = self.pieces.tokenize(&job, unchanged);
        self.is_stuck = outcome.is_err();
        let keep = self.splice(outcome?);
        Ok(TokenUpdate { keep, added: &self.ids[keep..], ids: &self.ids })
    }

    /// Puts the new ids after the first `before` old ones. Returns how many stayed the same.
    fn splice(&mut self, before: usize) -> usize {
        let fresh = &mut self.pieces.ids;
        if self.ids.capacity() == 0 {
            // Later turns add far less than the first, so its buffer is of more use here.
            std::mem::swap(&mut self.ids, fresh);
            self.prompt_ids = self.ids.len();
            return 0;
        }
        let same =
            self.ids[before..].iter().zip(&*fresh).take_while(|(old, new)| old == new).count();
        self.ids.truncate(before + same);
        if self.ids.capacity() < before + fresh.len() {
            // Doubling would leave too much of a long prompt unused.
            self.ids.reserve_exact(fresh.len() - same + (before + fresh.len()) / 8);
        }
        self.ids.extend_from_slice(&fresh[same..]);
        fresh.clear();
        self.prompt_ids = self.ids.len();
        before + same
    }
}

impl<T> Clone for TokenConversation<T> {
    fn clone(&self) -> Self {
        Self {
            conversation: self.conversation.clone(),
            vocabulary: self.vocabulary.clone(),
            pieces: self.pieces.clone(),
            ids: self.ids.clone(),
            ..*self
        }
    }
}

impl<T: Template> fmt::Debug for TokenConversation<T> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("TokenConversation")
            .field("text", &self.conversation)
            .field("ids", &self.prompt_ids)
            .finish_non_exhaustive()
    }
}
