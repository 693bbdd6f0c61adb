//! Builds small `tokenizer.json` files, one for each way in which tokenizers treat text.

use std::collections::BTreeSet;

use serde_json::{Map, Value, json};

/// What the vocabularies merge. The pieces of markers are there to tempt a model into them.
const WORDS: &str = "the and user assistant system tool function name type string content call \
    think im start end with for that this object parameters description you are response value";

/// How a tokenizer treats text.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Family {
    /// Byte-level BPE, as in GPT-2.
    ByteLevel,
    /// The same, with a space put before each run of text.
    PrefixSpace,
    /// The same, with NFKC applied before the added tokens are found. No cut is safe.
    Normalizing,
    /// SentencePiece BPE that puts `▁` before the first word, and adds a BOS.
    SentencePiece,
    /// The same, with `▁` after each added token too, as in Llama 2.
    LegacySentencePiece,
    /// A unigram model that has the added tokens among its own pieces.
    Unigram,
}

/// A tokenizer to build.
#[derive(Clone, Debug)]
pub struct Vocabulary {
    /// How it treats text.
    pub family: Family,
    /// The special tokens. A family that adds a BOS uses the first.
    pub special: Vec<String>,
    /// The other added tokens.
    pub added: Vec<String>,
    /// Whether the added tokens swallow the whitespace before them.
    pub lstrip: bool,
    /// Whether they swallow the whitespace after them.
    pub rstrip: bool,
}

impl Family {
    /// Every family.
    pub const ALL: [Self; 6] = [
        Self::ByteLevel,
        Self::PrefixSpace,
        Self::Normalizing,
        Self::SentencePiece,
        Self::LegacySentencePiece,
        Self::Unigram,
    ];

    /// A tokenizer of this family, whose tokens swallow no whitespace.
    pub fn with(self, special: &[impl ToString], added: &[impl ToString]) -> Vocabulary {
        Vocabulary {
            family: self,
            special: special.iter().map(ToString::to_string).collect(),
            added: added.iter().map(ToString::to_string).collect(),
            lstrip: false,
            rstrip: false,
        }
    }

    fn is_byte_level(self) -> bool {
        matches!(self, Self::ByteLevel | Self::PrefixSpace | Self::Normalizing)
    }
}

impl Vocabulary {
    /// The text of its `tokenizer.json`.
    pub fn json(&self) -> String {
        let family = self.family;
        let markers = Vec::from_iter(self.special.iter().chain(&self.added).cloned());
        let added = markers.iter().enumerate().map(|(id, text)| {
            json!({
                "id": id, "content": text, "special": id < self.special.len(),
                "lstrip": self.lstrip, "rstrip": self.rstrip, "single_word": false,
                "normalized": family == Family::Normalizing,
            })
        });
        let mut config = if family.is_byte_level() { self.byte_level() } else { self.metaspace() };
        config["version"] = "1.0".into();
        config["added_tokens"] = added.collect();
        config["model"] = model(family, markers);
        config.to_string()
    }

    fn byte_level(&self) -> Value {
        let step = json!({
            "type": "ByteLevel", "add_prefix_space": self.family == Family::PrefixSpace,
            "trim_offsets": true, "use_regex": true,
        });
        let normalizer = (self.family == Family::Normalizing).then(|| json!({"type": "NFKC"}));
        json!({"normalizer": normalizer, "pre_tokenizer": step, "decoder": step})
    }

    fn metaspace(&self) -> Value {
        let replace =
            |from, to| json!({"type": "Replace", "pattern": {"String": from}, "content": to});
        let bos = json!({"SpecialToken": {"id": self.special[0], "type_id": 0}});
        let part = |id| json!({"Sequence": {"id": id, "type_id": 0}});
        let mut config = json!({
            "decoder": {"type": "Sequence", "decoders": [
                replace("▁", " "), {"type": "ByteFallback"}, {"type": "Fuse"},
            ]},
            "post_processor": {
                "type": "TemplateProcessing", "single": [bos, part("A")],
                "pair": [bos, part("A"), part("B")],
                "special_tokens": {
                    &self.special[0]: {"id": self.special[0], "ids": [0], "tokens": [self.special[0]]},
                },
            },
        });
        if self.family == Family::LegacySentencePiece {
            let steps = [json!({"type": "Prepend", "prepend": "▁"}), replace(" ", "▁")];
            config["normalizer"] = json!({"type": "Sequence", "normalizers": steps});
        } else {
            config["pre_tokenizer"] = json!({
                "type": "Metaspace", "replacement": "▁", "prepend_scheme": "first",
                "split": self.family == Family::Unigram,
            });
        }
        config
    }
}

/// A model whose first tokens are `tokens`.
fn model(family: Family, mut tokens: Vec<String>) -> Value {
    let (space, newline) = if family.is_byte_level() { ('Ġ', 'Ċ') } else { ('▁', '\n') };
    let unknown = tokens.len();
    if family.is_byte_level() {
        // GPT-2 prints each byte as itself if it is visible, and as the next of U+0100.. if not.
        let visible = ('!'..='~').chain('¡'..='¬').chain('®'..='ÿ');
        tokens.extend(visible.chain('\u{100}'..'\u{144}').map(String::from));
    } else {
        tokens.push("<unknown>".into());
        tokens.extend((0..=u8::MAX).map(|byte| format!("<0x{byte:02X}>")));
        tokens.extend(('!'..='~').chain([space, newline]).map(String::from));
    }
    let words = WORDS.split(' ').flat_map(|word| [format!("{space}{word}"), word.to_owned()]);
    let runs = [space, newline].map(|blank| String::from_iter([blank; 4]));
    let (mut merges, mut seen) = (Vec::new(), BTreeSet::from_iter(tokens.clone()));
    for word in words.chain(runs).chain(["<|", "|>", "</", "\":"].map(String::from)) {
        for (at, last) in word.char_indices().skip(1) {
            let merged = format!("{}{last}", &word[..at]);
            if seen.insert(merged.clone()) {
                merges.push(json!([&word[..at], last]));
                tokens.push(merged);
            }
        }
    }
    if family == Family::Unigram {
        let pieces = Vec::from_iter(tokens.iter().map(|token| json!([token, -1.0])));
        return json!({"type": "Unigram", "unk_id": unknown, "byte_fallback": true, "vocab": pieces});
    }
    let ids = Map::from_iter(tokens.into_iter().zip((0..).map(Value::from)));
    json!({"type": "BPE", "byte_fallback": !family.is_byte_level(), "vocab": ids, "merges": merges})
}
