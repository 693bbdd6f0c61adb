//! Looking ahead in text whose end may not have arrived.
//!
//! An undecided match is tried again on the next chunk. Every step is bounded, which keeps that
//! linear, and no bound depends on where a chunk ends.

use super::message::Stop;

/// The most whitespace between two tags that belong together.
const MAX_GAP: usize = 128;
/// The most bytes in a function's name or an argument's key.
const MAX_LABEL: usize = 512;

/// Why something did not match.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Miss {
    /// The text is something else.
    No,
    /// The text ends before that can be told.
    Short,
}

pub(super) type Match<T> = Result<T, Miss>;

pub(super) trait Alternative<T> {
    /// Tries `next` if this is known not to match.
    fn or_try(self, next: impl FnOnce() -> Match<T>) -> Match<T>;
}

impl<T> Alternative<T> for Match<T> {
    #[inline]
    fn or_try(self, next: impl FnOnce() -> Match<T>) -> Match<T> {
        match self {
            Err(Miss::No) => next(),
            decided => decided,
        }
    }
}

pub(super) fn require(condition: bool) -> Match<()> {
    if condition { Ok(()) } else { Err(Miss::No) }
}

/// A marker.
#[derive(Clone, Debug)]
pub(super) struct Tag {
    text: String,
    /// Whether spaces may stand beside its punctuation, as in `</ parameter >`.
    loose: bool,
}

impl Tag {
    pub fn exact(text: impl Into<String>) -> Self {
        Self { text: text.into(), loose: false }
    }

    pub fn loose(text: &str) -> Self {
        Self { text: text.into(), loose: true }
    }

    pub fn as_str(&self) -> &str {
        &self.text
    }

    fn allows_space_at(&self, index: usize) -> bool {
        let text = self.text.as_bytes();
        self.loose && index > 0 && text[index - 1..=index].iter().any(u8::is_ascii_punctuation)
    }
}

/// The text that is left to read.
#[derive(Clone, Copy, Debug)]
pub(super) struct Cursor<'a> {
    pub rest: &'a str,
    /// Why the output ended, once it has: nothing follows `rest`.
    pub stop: Option<Stop>,
}

impl<'a> Cursor<'a> {
    #[inline]
    pub fn skip(self, bytes: usize) -> Self {
        Self { rest: &self.rest[bytes..], ..self }
    }

    /// Steps over `tag`.
    #[inline]
    pub fn tag(self, tag: &Tag) -> Match<Self> {
        let (text, wanted) = (self.rest.as_bytes(), tag.text.as_bytes());
        let same = text.iter().zip(wanted).take_while(|(a, b)| a == b).count();
        match text.get(same) {
            _ if same == wanted.len() => Ok(self.skip(same)),
            None => Err(Miss::Short),
            Some(b' ') if tag.loose => self.spaced_tag(tag),
            Some(_) => Err(Miss::No),
        }
    }

    #[cold]
    fn spaced_tag(self, tag: &Tag) -> Match<Self> {
        let (wanted, mut matched) = (tag.text.as_bytes(), 0);
        for (at, byte) in self.rest.bytes().enumerate() {
            if byte == wanted[matched] {
                matched += 1;
            } else {
                require(byte == b' ' && tag.allows_space_at(matched) && at < MAX_GAP)?;
            }
            if matched == wanted.len() {
                return Ok(self.skip(at + 1));
            }
        }
        Err(Miss::Short)
    }

    /// Steps over the first of `tags` that matches.
    pub fn any_tag<'t>(self, tags: impl IntoIterator<Item = &'t Tag>) -> Match<Self> {
        let mut matches = tags.into_iter().map(|tag| self.tag(tag));
        matches.find(|found| !matches!(found, Err(Miss::No))).unwrap_or(Err(Miss::No))
    }

    /// Steps over the whitespace between two tags.
    #[inline]
    pub fn gap(self) -> Self {
        self.skip(self.rest.bytes().take(MAX_GAP).take_while(u8::is_ascii_whitespace).count())
    }

    /// Reads a name or a key up to the first place where `ends` matches, and trims it.
    #[inline]
    pub fn label(self, ends: impl Fn(Self) -> Match<Self>) -> Match<(&'a str, Self)> {
        for (at, byte) in self.rest.bytes().enumerate().take(MAX_LABEL + 1) {
            if matches!(byte, b'<' | b'>' | b'\n') {
                match ends(self.skip(at)) {
                    Err(Miss::No) => {}
                    end => return Ok((self.rest[..at].trim_ascii(), end?)),
                }
            }
        }
        Err(if self.rest.len() > MAX_LABEL { Miss::No } else { Miss::Short })
    }
}

/// The offset of the next `<`, where every marker starts, or the length of `text`.
#[inline]
pub(super) fn next_marker(text: &str) -> usize {
    let bytes = text.as_bytes();
    // A token is a few bytes: too short to pay for the call.
    let found = match bytes.len() {
        ..16 => bytes.iter().position(|&byte| byte == b'<'),
        _ => memchr::memchr(b'<', bytes),
    };
    found.unwrap_or(bytes.len())
}
