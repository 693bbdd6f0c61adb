//! Turns whole requests into token ids.

use std::fmt;
use std::sync::Arc;

use super::encoder::Vocabulary;
use super::pieces::Pieces;
use crate::typed::ChatRequest;
use crate::{Renderer, Request, Result, Template};

/// Turns chat requests into token ids. [`Encoder::renderer`](super::Encoder::renderer) makes one.
///
/// It owns reusable buffers, as a [`Renderer`] does.
pub struct TokenRenderer<T> {
    renderer: Renderer<Arc<T>>,
    vocabulary: Vocabulary,
    pieces: Pieces,
}

impl<T: Template> TokenRenderer<T> {
    pub(super) fn new(renderer: Renderer<Arc<T>>, vocabulary: Vocabulary) -> Self {
        Self { renderer, vocabulary, pieces: Pieces::default() }
    }

    /// The ids for the body of an OpenAI chat request.
    ///
    /// # Errors
    /// As [`Renderer::render_json`], or if the tokenizer fails.
    pub fn render_json(&mut self, body: &[u8]) -> Result<&[u32]> {
        self.renderer.render_json(body)?;
        self.tokenize(None)
    }

    /// The ids for a parsed request.
    ///
    /// # Errors
    /// As [`Renderer::render`], or if the tokenizer fails.
    pub fn render(&mut self, request: &Request) -> Result<&[u32]> {
        self.renderer.render(request)?;
        self.tokenize(Some(request))
    }

    /// The ids for a request that a program built.
    ///
    /// # Errors
    /// As [`render_json`](Self::render_json).
    pub fn render_typed(&mut self, request: &ChatRequest<'_>) -> Result<&[u32]> {
        self.renderer.render_typed(request)?;
        self.tokenize(None)
    }

    /// The ids for any value that serializes as a request. [`Renderer::render_serde`] says how the
    /// order of its keys matters.
    ///
    /// # Errors
    /// As [`render_json`](Self::render_json), or if the value fails to serialize.
    #[cfg(feature = "serde")]
    pub fn render_serde(&mut self, request: &(impl serde::Serialize + ?Sized)) -> Result<&[u32]> {
        self.renderer.render_serde(request)?;
        self.tokenize(None)
    }

    /// The renderer inside. It [parses](Renderer::parse) requests, and has the last prompt with
    /// its [spans](Renderer::spans).
    pub fn text(&self) -> &Renderer<Arc<T>> {
        &self.renderer
    }

    fn tokenize(&mut self, request: Option<&Request>) -> Result<&[u32]> {
        let Self { renderer, vocabulary, pieces } = self;
        // The buffers for ids follow those for text, which are freed after a huge request.
        if pieces.capacity() / size_of::<u64>() > renderer.capacity() {
            *pieces = Pieces::default();
        }
        let job = vocabulary.job(renderer.spans(), request.unwrap_or(renderer.request()))?;
        pieces.tokenize(&job, 0)?;
        Ok(&pieces.ids)
    }
}

impl<T: Template> fmt::Debug for TokenRenderer<T> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_tuple("TokenRenderer").field(&self.renderer).finish()
    }
}
