//! What an encoder needs of a tokenizer.

use std::sync::Arc;

use crate::Result;

/// A token that a tokenizer finds by its text, before its model runs.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct AddedToken {
    /// Its id.
    pub id: u32,
    /// Its text.
    pub text: String,
    /// Whether the tokenizer calls it special.
    pub special: bool,
    /// Whether it swallows the whitespace before it.
    pub lstrip: bool,
    /// Whether it swallows the whitespace after it.
    pub rstrip: bool,
    /// Whether the tokenizer always splits a text where it stands, so that the ids on one side do
    /// not depend on the other. If no token does, each update tokenizes the whole prompt.
    pub splits: bool,
}

/// A tokenizer. [`HfTokenizer`](super::HfTokenizer) implements it for `tokenizer.json` files.
///
/// Neither way to encode may add a BOS or an EOS, truncate or pad.
pub trait Tokenizer: Send + Sync {
    /// The special tokens and the other added ones.
    fn added_tokens(&self) -> Vec<AddedToken>;

    /// Appends the ids of `text`, in which each added token becomes its id.
    ///
    /// # Errors
    /// If the tokenizer cannot encode the text.
    fn encode(&self, text: &str, ids: &mut Vec<u32>) -> Result<()>;

    /// Appends the ids of `text`, in which each added token is spelt out as ordinary text.
    ///
    /// The text starts the prompt if `is_first`, and follows an added token if not. That matters
    /// to a tokenizer that puts a space before the first word only.
    ///
    /// # Errors
    /// If the tokenizer cannot encode the text.
    fn encode_plain(&self, text: &str, is_first: bool, ids: &mut Vec<u32>) -> Result<()>;
}

impl<K: Tokenizer + ?Sized> Tokenizer for Arc<K> {
    fn added_tokens(&self) -> Vec<AddedToken> {
        (**self).added_tokens()
    }

    fn encode(&self, text: &str, ids: &mut Vec<u32>) -> Result<()> {
        (**self).encode(text, ids)
    }

    fn encode_plain(&self, text: &str, is_first: bool, ids: &mut Vec<u32>) -> Result<()> {
        (**self).encode_plain(text, is_first, ids)
    }
}

impl AddedToken {
    /// Whether it is a run of whitespace, which some vocabularies add to shorten code. Such a
    /// token marks nothing.
    pub(super) fn is_blank(&self) -> bool {
        !self.special && self.text.chars().all(|c| c.is_whitespace() || c == '▁')
    }
}
