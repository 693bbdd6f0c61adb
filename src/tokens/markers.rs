//! A tokenizer's added tokens, and which of them are control tokens for a template.

use std::ops::Range;

use aho_corasick::{AhoCorasick, Input, MatchKind};

use super::AddedToken;
use crate::{Error, ErrorKind, Result};

/// An added token, and what it is to the template.
pub(super) struct Marker {
    pub(super) token: AddedToken,
    /// It is special, or the template writes it.
    pub(super) is_control: bool,
    /// A prompt can be tokenized in two parts that meet where it starts, whatever follows it.
    pub(super) is_cut: bool,
}

/// The added tokens, other than whitespace.
pub(super) struct Markers {
    markers: Vec<Marker>,
    /// Finds them as tokenizers do: the leftmost, and of those the longest.
    finder: AhoCorasick,
    /// By id, up to the last control token's.
    is_control: Vec<bool>,
}

impl Markers {
    /// `written` holds every marker that the template writes.
    pub(super) fn new(mut tokens: Vec<AddedToken>, written: &[String]) -> Result<Self> {
        // Whitespace that is a token of its own is not swallowed by the marker after it.
        let has_blanks = tokens.iter().any(AddedToken::is_blank);
        tokens.retain(|token| !token.text.is_empty() && !token.is_blank());
        let build = |kind| {
            let texts = tokens.iter().map(|token| &token.text);
            AhoCorasick::builder().match_kind(kind).build(texts).map_err(|cause| {
                Error::new(ErrorKind::Setup, format_args!("too many added tokens: {cause}"))
            })
        };
        let (finder, overlapping) =
            (build(MatchKind::LeftmostLongest)?, build(MatchKind::Standard)?);
        let mut markers = Vec::from_iter(tokens.iter().map(|token| Marker {
            is_control: token.special,
            is_cut: token.splits && !(token.lstrip && has_blanks),
            token: token.clone(),
        }));
        for found in written.iter().flat_map(|text| finder.find_iter(text)) {
            markers[found.pattern()].is_control = true;
        }
        // Text that comes later could make a token part of a longer one.
        for outer in &tokens {
            for inner in overlapping.find_overlapping_iter(&outer.text) {
                markers[inner.pattern()].is_cut &= inner.len() == outer.text.len();
            }
        }
        let mut is_control = Vec::new();
        for marker in markers.iter().filter(|marker| marker.is_control) {
            let id = marker.token.id as usize;
            is_control.resize(is_control.len().max(id + 1), false);
            is_control[id] = true;
        }
        Ok(Self { markers, finder, is_control })
    }

    /// The first marker in a range of `text`. The range may start or end inside a character.
    pub(super) fn find(&self, text: &str, range: Range<usize>) -> Option<(Range<usize>, &Marker)> {
        let found = self.finder.find(Input::new(text).span(range))?;
        Some((found.range(), &self.markers[found.pattern()]))
    }

    #[inline]
    pub(super) fn is_control(&self, id: u32) -> bool {
        self.is_control.get(id as usize).is_some_and(|&it| it)
    }

    pub(super) fn controls(&self) -> impl Iterator<Item = &AddedToken> {
        self.markers.iter().filter(|marker| marker.is_control).map(|marker| &marker.token)
    }
}
