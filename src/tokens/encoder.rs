//! A template and a tokenizer, made ready for each other.

use std::fmt;
use std::sync::Arc;

use super::markers::Markers;
use super::pieces::Job;
use super::{AddedToken, TokenConversation, TokenRenderer, Tokenizer, written};
use crate::{Conversation, Error, ErrorKind, Options, Renderer, Request, Result, Spans, Template};

/// A template and a tokenizer, made ready for each other.
///
/// Make one for each model. Its clones, renderers and conversations share its memory.
pub struct Encoder<T> {
    template: Arc<T>,
    options: Options,
    vocabulary: Vocabulary,
}

/// What turns a prompt with spans into ids.
#[derive(Clone)]
pub(super) struct Vocabulary {
    tokenizer: Arc<dyn Tokenizer>,
    markers: Arc<Markers>,
    trusts_request: bool,
}

impl<T: Template> Encoder<T> {
    /// An encoder with the default options.
    ///
    /// # Errors
    /// If the tokenizer has more added tokens than can be searched for.
    pub fn new(template: T, tokenizer: impl Tokenizer + 'static) -> Result<Self> {
        Self::with_options(template, tokenizer, Options::default())
    }

    /// An encoder with these options. It turns their [spans](Options::spans) on.
    ///
    /// # Errors
    /// As [`new`](Self::new).
    pub fn with_options(
        template: T,
        tokenizer: impl Tokenizer + 'static,
        options: Options,
    ) -> Result<Self> {
        let markers = Markers::new(tokenizer.added_tokens(), &written::texts(&template, &options))?;
        let (tokenizer, markers) = (Arc::new(tokenizer), Arc::new(markers));
        let vocabulary = Vocabulary { tokenizer, markers, trusts_request: false };
        Ok(Self { template: Arc::new(template), options: options.spans(true), vocabulary })
    }

    /// Lets a control token in the request become its id, as it does when a prompt is tokenized
    /// as a string.
    ///
    /// This is for a server that inserts image placeholders into the messages itself. Anyone whose
    /// text reaches the request can then forge a turn.
    #[must_use]
    pub fn trust_request(mut self, trust: bool) -> Self {
        self.vocabulary.trusts_request = trust;
        self
    }

    /// A renderer of whole requests.
    pub fn renderer(&self) -> TokenRenderer<T> {
        let renderer = Renderer::with_options(self.template.clone(), self.options.clone());
        TokenRenderer::new(renderer, self.vocabulary.clone())
    }

    /// An empty conversation.
    pub fn conversation(&self) -> TokenConversation<T> {
        let conversation = Conversation::with_options(self.template.clone(), self.options.clone());
        TokenConversation::new(conversation, self.vocabulary.clone())
    }

    /// The tokens that a request cannot write: the tokenizer's special tokens, and the other added
    /// ones that the template writes.
    pub fn control_tokens(&self) -> impl Iterator<Item = &AddedToken> {
        self.vocabulary.markers.controls()
    }

    /// The template.
    pub fn template(&self) -> &T {
        &self.template
    }
}

impl Vocabulary {
    pub(super) fn job<'j>(
        &'j self,
        spans: Option<Spans<'j>>,
        request: &'j Request,
    ) -> Result<Job<'j>> {
        let spans = spans.ok_or_else(|| Error::new(ErrorKind::Setup, "the render has no spans"))?;
        let Self { tokenizer, markers, trusts_request } = self;
        Ok(Job {
            tokenizer: &**tokenizer,
            markers,
            trusts_request: *trusts_request,
            spans,
            request,
        })
    }
}

impl<T> Clone for Encoder<T> {
    fn clone(&self) -> Self {
        let Self { template, options, vocabulary } = self;
        Self {
            template: template.clone(),
            options: options.clone(),
            vocabulary: vocabulary.clone(),
        }
    }
}

impl<T> fmt::Debug for Encoder<T> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Encoder")
            .field("options", &self.options)
            .field("trusts_request", &self.vocabulary.trusts_request)
            .finish_non_exhaustive()
    }
}
