//! What the cache needs of the things that it holds.

#[cfg(feature = "tokens")]
use crate::tokens::TokenConversation;
use crate::{Conversation, Result, Template};

/// A [`Conversation`], or something that is kept in step with one, such as its token ids.
pub trait Cacheable: Clone {
    /// The template of the conversation inside.
    type Template: Template;

    /// Passes `body` to [`Conversation::sync_json`], and brings the rest up to date.
    ///
    /// # Errors
    /// If the request cannot be rendered. The next call must still work.
    fn sync_json(&mut self, body: &[u8]) -> Result<()>;

    /// The conversation inside.
    fn text(&self) -> &Conversation<Self::Template>;

    /// Forgets everything that it was sent, and keeps the buffers.
    fn clear(&mut self);

    /// Bytes allocated for the buffers.
    fn capacity(&self) -> usize;
}

impl<T: Template> Cacheable for Conversation<T> {
    type Template = T;

    fn sync_json(&mut self, body: &[u8]) -> Result<()> {
        self.sync_json(body).map(drop)
    }

    fn text(&self) -> &Self {
        self
    }

    fn clear(&mut self) {
        self.clear();
    }

    fn capacity(&self) -> usize {
        self.capacity()
    }
}

#[cfg(feature = "tokens")]
impl<T: Template> Cacheable for TokenConversation<T> {
    type Template = std::sync::Arc<T>;

    fn sync_json(&mut self, body: &[u8]) -> Result<()> {
        self.sync_json(body).map(drop)
    }

    fn text(&self) -> &Conversation<Self::Template> {
        self.text()
    }

    fn clear(&mut self) {
        self.clear();
    }

    fn capacity(&self) -> usize {
        self.capacity()
    }
}
