//! The tokenizer of a `tokenizer.json` file.

use std::cell::RefCell;
use std::collections::HashSet;
use std::fmt::{self, Display};
use std::path::Path;

use serde_json::Value;
use tokenizers::piece_normalizers::PrependScheme;
use tokenizers::pipeline::PieceNormalizer;
use tokenizers::{EncodeOptions, Token};

use super::{AddedToken, Tokenizer};
use crate::{Error, ErrorKind, Result};

/// A tokenizer of the `tokenizers` crate. Clones share their memory.
#[derive(Clone)]
pub struct HfTokenizer {
    whole: tokenizers::Tokenizer,
    /// A copy without the added tokens. The crate can spell out only the special ones, and even
    /// then its model may find them in its own vocabulary.
    plain: tokenizers::Tokenizer,
    /// What `whole` puts before the first word only. `plain` never does.
    first_prefix: Option<char>,
}

impl HfTokenizer {
    /// Reads a `tokenizer.json` file.
    ///
    /// # Errors
    /// If the file cannot be read, or is not a tokenizer.
    pub fn from_file(path: impl AsRef<Path>) -> Result<Self> {
        let path = path.as_ref();
        Self::new(tokenizers::from_file(path).map_err(|cause| unusable(path.display(), cause))?)
    }

    /// Reads the text of a `tokenizer.json` file.
    ///
    /// # Errors
    /// If it is not a tokenizer.
    pub fn from_json(json: &str) -> Result<Self> {
        Self::new(tokenizers::from_str(json).map_err(|cause| unusable("the tokenizer", cause))?)
    }

    /// Wraps a tokenizer that is already loaded. This builds a second copy of its model.
    ///
    /// # Errors
    /// If the copy cannot be built.
    pub fn new(whole: tokenizers::Tokenizer) -> Result<Self> {
        let first_prefix = match whole.get_piece_normalizer() {
            Some(PieceNormalizer::Metaspace(it)) if it.prepend() == PrependScheme::First => {
                Some(it.delimiter())
            }
            _ => None,
        };
        let plain = plain_copy(&whole, first_prefix.is_some())
            .map_err(|cause| unusable("the tokenizer without its added tokens", cause))?;
        Ok(Self { whole, plain, first_prefix })
    }

    /// The tokenizer that it wraps, for decoding.
    pub fn inner(&self) -> &tokenizers::Tokenizer {
        &self.whole
    }
}

impl Tokenizer for HfTokenizer {
    fn added_tokens(&self) -> Vec<AddedToken> {
        added_tokens(&self.whole)
    }

    fn encode(&self, text: &str, ids: &mut Vec<u32>) -> Result<()> {
        encode(&self.whole, text, ids)
    }

    fn encode_plain(&self, text: &str, is_first: bool, ids: &mut Vec<u32>) -> Result<()> {
        match self.first_prefix {
            Some(prefix) if is_first && !text.starts_with([' ', prefix]) => {
                encode(&self.plain, &format!("{prefix}{text}"), ids)
            }
            _ => encode(&self.plain, text, ids),
        }
    }
}

impl fmt::Debug for HfTokenizer {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("HfTokenizer")
            .field("vocabulary", &self.whole.get_vocab_size(true))
            .finish_non_exhaustive()
    }
}

fn unusable(what: impl Display, cause: impl Display) -> Error {
    Error::new(ErrorKind::Setup, format_args!("cannot load {what}: {cause}"))
}

fn added_tokens(tokenizer: &tokenizers::Tokenizer) -> Vec<AddedToken> {
    let normalizes = !tokenizer.get_normalizers().is_empty();
    let tokens = tokenizer.get_added_vocabulary().get_added_tokens_decoder();
    Vec::from_iter(tokens.map(|(id, token)| AddedToken {
        id,
        special: token.special,
        lstrip: token.lstrip,
        rstrip: token.rstrip,
        splits: !(token.single_word || token.normalized && normalizes),
        text: token.content,
    }))
}

fn encode(tokenizer: &tokenizers::Tokenizer, text: &str, ids: &mut Vec<u32>) -> Result<()> {
    /// The most tokens that a thread keeps room for.
    const RETAINED: usize = 1 << 18;
    thread_local!(static TOKENS: RefCell<Vec<Token>> = const { RefCell::new(Vec::new()) });

    let options = EncodeOptions::no_specials().without_padding().without_truncation();
    TOKENS.with_borrow_mut(|tokens| {
        let outcome = tokenizer.encode_into(text, &options, tokens);
        ids.extend(tokens.drain(..).map(Token::id));
        tokens.shrink_to(RETAINED);
        outcome.map_err(|cause| {
            Error::new(ErrorKind::Request, format_args!("cannot tokenize the prompt: {cause}"))
        })
    })
}

fn plain_copy(
    whole: &tokenizers::Tokenizer,
    prefixes_first: bool,
) -> tokenizers::Result<tokenizers::Tokenizer> {
    let mut config: Value = serde_json::from_str(&tokenizers::to_json(whole)?)?;
    config["added_tokens"] = Value::Array(Vec::new());
    config["post_processor"] = Value::Null;
    config["role_to_token"] = Value::Null;
    if prefixes_first {
        config["piece_normalizer"]["prepend"] = "never".into();
    }
    // An ordinary token of one character has no other spelling.
    let markers = (added_tokens(whole).into_iter())
        .filter(|token| token.special || !token.is_blank() && token.text.chars().count() > 1);
    hide(&mut config["model"], markers.map(|token| token.text).collect());
    tokenizers::from_json(&config.to_string())
}

/// Keeps a model from producing these tokens. All others keep their ids.
fn hide(model: &mut Value, mut tokens: HashSet<String>) {
    if let Some(unknown) = model["unk_token"].as_str() {
        tokens.remove(unknown);
    }
    let text = |value: &Value| value.as_str().unwrap_or_default().to_owned();
    match &mut model["vocab"] {
        Value::Object(vocabulary) => vocabulary.retain(|token, _| !tokens.contains(token)),
        // A unigram's id is its place in the list, so it stays, under a name that no text has
        // once its spaces are replaced.
        Value::Array(pieces) => {
            for piece in pieces.iter_mut().filter(|piece| tokens.contains(&text(&piece[0]))) {
                piece[0] = format!(" \0{}", text(&piece[0])).into();
            }
        }
        _ => {}
    }
    if let Some(Value::Array(merges)) = model.get_mut("merges") {
        merges.retain(|merge| {
            let (left, right) = (text(&merge[0]), text(&merge[1]));
            !(tokens.contains(&left)
                || tokens.contains(&right)
                || tokens.contains(&(left + &right)))
        });
    }
}
