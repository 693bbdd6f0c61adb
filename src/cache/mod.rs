//! Finds the conversation that a request continues, for a handler that has no conversation id.
//!
//! ```
//! use chat_template::Conversation;
//! use chat_template::cache::ConversationCache;
//! use chat_template::templates::Qwen36;
//!
//! let cache = ConversationCache::new(Conversation::new(Qwen36), 256 << 20);
//!
//! let first = br#"{"messages": [{"role": "user", "content": "Hi"}]}"#;
//! cache.sync_json("tenant", first)?;
//!
//! let second = br#"{"temperature": 0.2, "messages": [{"role": "user", "content": "Hi"},
//!     {"role": "assistant", "content": "Hello"}, {"role": "user", "content": "Bye"}]}"#;
//! assert!(cache.sync_json("tenant", second)?.prompt().contains("Bye"));
//! assert_eq!(cache.stats().hits, 1);
//! # Ok::<(), chat_template::Error>(())
//! ```

mod cacheable;
mod index;
mod key;
mod shelf;

use std::fmt;
use std::sync::{Arc, Mutex, MutexGuard, PoisonError};

use foldhash::quality::RandomState;

pub use self::cacheable::Cacheable;
use self::key::Query;
pub use self::shelf::Stats;
use self::shelf::{Lent, Shelf};
use crate::Result;

/// The conversations that were used last, shared by any number of tasks or threads.
///
/// A body that continues one of them costs only what it adds. A body that parts from one late,
/// as an edit or a regeneration does, starts from a copy, so both branches stay. What a call
/// returns never depends on what the cache holds, and no call waits for another's render.
pub struct ConversationCache<C> {
    blank: C,
    hasher: RandomState,
    shelf: Mutex<Shelf<C>>,
}

impl<C: Cacheable> ConversationCache<C> {
    /// A cache of at most `max_bytes`, whose conversations have the template and options of
    /// `blank`. A conversation that alone is larger is rendered but not kept.
    pub fn new(mut blank: C, max_bytes: usize) -> Self {
        blank.clear();
        Self { blank, hasher: RandomState::default(), shelf: Mutex::new(Shelf::new(max_bytes)) }
    }

    /// The conversation that holds the OpenAI chat request in `body`, rendered.
    ///
    /// Nothing that one `tenant` sent is reused for another, so the time that a call takes does
    /// not tell what another tenant has sent.
    ///
    /// The result never changes. Drop it before the conversation's next request, which otherwise
    /// has to copy it.
    ///
    /// # Errors
    /// If the request is malformed or past a limit, or the template refuses it.
    pub fn sync_json(&self, tenant: impl AsRef<[u8]>, body: &[u8]) -> Result<Arc<C>> {
        let query = Query::new(tenant.as_ref(), body, &self.hasher);
        let lent = self.shelf().lend(&query);
        let (mut shared, old_key) = match lent {
            Lent::Continued(conversation, key) => (conversation, Some(key)),
            Lent::Branched(conversation) => (conversation, None),
            Lent::Recycled(conversation) => (self.cleared(conversation), None),
            Lent::Nothing => (Arc::new(self.blank.clone()), None),
        };
        let conversation = Arc::make_mut(&mut shared);
        let outcome = conversation.sync_json(body);
        let (text, capacity) = (conversation.text(), conversation.capacity());
        let (key, reused) = match outcome {
            Ok(()) => (Some(query.key(text.messages_end())), Some(text.reused_bytes())),
            Err(_) => (old_key, None),
        };

        let mut shelf = self.shelf();
        if let Some(reused) = reused {
            shelf.count(body.len(), reused);
        }
        let removed = shelf.put(key, Arc::clone(&shared), capacity);
        // Freeing takes time too.
        drop(shelf);
        drop(removed);
        outcome.map(|()| shared)
    }

    /// What it holds, and how it has done so far.
    pub fn stats(&self) -> Stats {
        self.shelf().stats()
    }

    /// An empty conversation, in the buffers of `old` unless a caller still reads them.
    fn cleared(&self, mut old: Arc<C>) -> Arc<C> {
        match Arc::get_mut(&mut old) {
            Some(conversation) => conversation.clear(),
            None => old = Arc::new(self.blank.clone()),
        }
        old
    }

    fn shelf(&self) -> MutexGuard<'_, Shelf<C>> {
        self.shelf.lock().unwrap_or_else(PoisonError::into_inner)
    }
}

impl<C: Cacheable> fmt::Debug for ConversationCache<C> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_tuple("ConversationCache").field(&self.stats()).finish()
    }
}
