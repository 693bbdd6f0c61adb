//! Turns a chat request into what the upstream takes, and a parser for what it gives.

use std::sync::Arc;

use chat_template::cache::{ConversationCache, Stats};
use chat_template::reply::{Format, Parser};
use chat_template::tokens::{Encoder, HfTokenizer, TokenConversation};
use chat_template::{Conversation, Template};
use serde::Serialize;

use crate::error::ApiError;
use crate::fields::{Fields, Wishes};

type AnyTemplate = Arc<dyn Template>;

/// How a model's prompts are written and its replies read.
#[derive(Debug)]
pub struct Model {
    cache: Cache,
    format: Format,
}

#[derive(Debug)]
enum Cache {
    Ids(Box<ConversationCache<TokenConversation<AnyTemplate>>>),
    Text(Box<ConversationCache<Conversation<AnyTemplate>>>),
}

/// A request that is ready to be sent.
pub(crate) struct Job {
    pub(crate) upstream_body: Vec<u8>,
    pub(crate) parser: Parser,
    pub(crate) wishes: Wishes,
}

impl Model {
    /// A model whose prompts go upstream as token ids. Without a tokenizer they go as strings,
    /// in which a request can forge control tokens.
    ///
    /// # Errors
    /// As [`Encoder::new`].
    pub fn new(
        template: Arc<dyn Template>,
        tokenizer: Option<HfTokenizer>,
        format: Format,
        cache_bytes: usize,
    ) -> chat_template::Result<Self> {
        let cache = match tokenizer {
            Some(tokenizer) => {
                let blank = Encoder::new(template, tokenizer)?.conversation();
                Cache::Ids(ConversationCache::new(blank, cache_bytes).into())
            }
            None => {
                Cache::Text(ConversationCache::new(Conversation::new(template), cache_bytes).into())
            }
        };
        Ok(Self { cache, format })
    }

    /// How its conversation cache has done.
    pub fn stats(&self) -> Stats {
        match &self.cache {
            Cache::Ids(cache) => cache.stats(),
            Cache::Text(cache) => cache.stats(),
        }
    }

    pub(crate) fn prepare(&self, tenant: &[u8], body: &[u8]) -> Result<Job, ApiError> {
        match &self.cache {
            Cache::Ids(cache) => {
                let conversation = cache.sync_json(tenant, body)?;
                self.job(body, conversation.text().prompt(), conversation.ids())
            }
            Cache::Text(cache) => {
                let conversation = cache.sync_json(tenant, body)?;
                self.job(body, conversation.prompt(), conversation.prompt())
            }
        }
    }

    fn job(&self, body: &[u8], text: &str, prompt: impl Serialize) -> Result<Job, ApiError> {
        let fields = Fields::new(body)?;
        let wishes = fields.wishes()?;
        let mut parser = Parser::new(self.format.clone(), fields.tools()?);
        parser.start(text);
        Ok(Job { upstream_body: fields.upstream_body(prompt)?, parser, wishes })
    }
}
