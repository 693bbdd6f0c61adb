//! Keeps conversations within a number of bytes, and drops those that were used longest ago.

use std::sync::Arc;

use lru::LruCache;

use super::index::{Found, Id, Index};
use super::key::{Key, Query};

/// Bytes that the list and the index take for one conversation, at most.
const BOOKKEEPING: usize = 256;

/// Roughly how many times larger than its body a conversation is.
const GROWTH: usize = 5;

/// What a [`ConversationCache`](super::ConversationCache) holds, and how it has done so far.
/// Calls that fail are not counted.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub struct Stats {
    /// Calls that started from a conversation that was held, and found bytes in it to reuse.
    pub hits: u64,
    /// Calls that read their whole body.
    pub misses: u64,
    /// Bytes of all the bodies.
    pub body_bytes: u64,
    /// How many of those were compared instead of parsed.
    pub reused_bytes: u64,
    /// Conversations that were dropped to make room.
    pub evictions: u64,
    /// Conversations held now.
    pub conversations: usize,
    /// Bytes held now.
    pub bytes: usize,
}

/// What a call starts from.
pub(super) enum Lent<C> {
    /// The conversation that the body continues, taken off the shelf.
    Continued(Arc<C>, Key),
    /// One that the body parts from, which stays on the shelf.
    Branched(Arc<C>),
    /// Any tenant's, taken off the shelf for its buffers alone.
    Recycled(Arc<C>),
    Nothing,
}

pub(super) struct Slot<C> {
    conversation: Arc<C>,
    /// `None` if it is kept only for its buffers.
    key: Option<Key>,
    bytes: usize,
}

pub(super) struct Shelf<C> {
    slots: LruCache<Id, Slot<C>>,
    index: Index,
    last_id: Id,
    max_bytes: usize,
    stats: Stats,
}

impl<C> Shelf<C> {
    pub(super) fn new(max_bytes: usize) -> Self {
        let (index, stats) = Default::default();
        Self { slots: LruCache::unbounded(), index, last_id: 0, max_bytes, stats }
    }

    pub(super) fn stats(&self) -> Stats {
        self.stats
    }

    /// Counts a call that succeeded.
    pub(super) fn count(&mut self, body_bytes: usize, reused_bytes: usize) {
        *if reused_bytes > 0 { &mut self.stats.hits } else { &mut self.stats.misses } += 1;
        self.stats.body_bytes += body_bytes as u64;
        self.stats.reused_bytes += reused_bytes as u64;
    }

    pub(super) fn lend(&mut self, query: &Query<'_>) -> Lent<C> {
        let lent = match self.index.find(query) {
            Some(Found::Continues(id)) => {
                self.take(id).and_then(|slot| Some(Lent::Continued(slot.conversation, slot.key?)))
            }
            Some(Found::Branches(id)) => {
                self.slots.peek(&id).map(|slot| Lent::Branched(Arc::clone(&slot.conversation)))
            }
            None => self.recycle(query.body_len()).map(|slot| Lent::Recycled(slot.conversation)),
        };
        lent.unwrap_or(Lent::Nothing)
    }

    /// Adds a conversation. With no key it is the first to go. Returns what had to go.
    pub(super) fn put(
        &mut self,
        key: Option<Key>,
        conversation: Arc<C>,
        capacity: usize,
    ) -> Vec<Slot<C>> {
        let key_bytes = key.as_ref().map_or(0, |key| key.bytes.len());
        let bytes = capacity + size_of::<C>() + key_bytes + BOOKKEEPING;
        let mut removed = Vec::new();
        if bytes > self.max_bytes {
            return removed;
        }
        self.last_id += 1;
        let (id, is_spare) = (self.last_id, key.is_none());
        // Two calls at once can bring the same messages.
        if let Some(twin) = key.as_ref().and_then(|key| self.index.insert(key, id)) {
            removed.extend(self.unlist(twin));
        }
        self.stats.bytes += bytes;
        self.stats.conversations += usize::from(!is_spare);
        self.slots.put(id, Slot { conversation, key, bytes });
        if is_spare {
            self.slots.demote(&id);
        }
        while self.stats.bytes > self.max_bytes
            && let Some(slot) = self.evict()
        {
            removed.push(slot);
        }
        removed
    }

    /// Takes the oldest conversation, if a new one for a body of this size would push it out
    /// anyway and would not leave most of its buffers unused.
    fn recycle(&mut self, body_len: usize) -> Option<Slot<C>> {
        let (_, oldest) = self.slots.peek_lru()?;
        let needed = body_len.saturating_mul(GROWTH).saturating_add(16 << 10);
        let is_full = oldest.bytes.min(needed) > self.max_bytes - self.stats.bytes;
        let suits = oldest.bytes / 4 <= needed && needed <= self.max_bytes;
        if suits && (is_full || oldest.key.is_none()) { self.evict() } else { None }
    }

    fn evict(&mut self) -> Option<Slot<C>> {
        let slot = self.take(*self.slots.peek_lru()?.0)?;
        self.stats.evictions += u64::from(slot.key.is_some());
        Some(slot)
    }

    fn take(&mut self, id: Id) -> Option<Slot<C>> {
        let slot = self.unlist(id)?;
        if let Some(key) = &slot.key {
            self.index.remove(key);
        }
        Some(slot)
    }

    /// Takes a conversation and leaves the index alone.
    fn unlist(&mut self, id: Id) -> Option<Slot<C>> {
        let slot = self.slots.pop(&id)?;
        self.stats.bytes -= slot.bytes;
        self.stats.conversations -= usize::from(slot.key.is_some());
        Some(slot)
    }
}
