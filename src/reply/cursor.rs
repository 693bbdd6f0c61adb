//! Looking ahead in text whose end may not have arrived.
//!
//! An undecided match is tried again on the next chunk. Every step is bounded, which keeps that
//! linear, and no bound depends on where a chunk ends.

use std::array::from_fn;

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
    Short(Awaited),
}

/// The next bytes of a tag that has begun to match, if any, padded with zeros.
///
/// A chunk that only goes on with them decides nothing, so the match need not be tried again.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub(super) struct Awaited([u8; Self::LEN]);

impl Awaited {
    const LEN: usize = 16;

    /// Takes `chunk` off the front, if the tag goes on beyond it.
    #[inline]
    pub fn take(&mut self, chunk: &str) -> bool {
        let goes_on = self.0.get(chunk.len()).is_some_and(|&next| next != 0)
            && common_prefix(&self.0, chunk.as_bytes()) == chunk.len();
        if goes_on {
            self.0 = (u128::from_le_bytes(self.0) >> (8 * chunk.len())).to_le_bytes();
        }
        goes_on
    }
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
    /// What is awaited after each number of matching bytes.
    awaited: Vec<Awaited>,
    /// Whether spaces may stand beside its punctuation, as in `</ parameter >`.
    loose: bool,
}

impl Tag {
    pub fn exact(text: impl Into<String>) -> Self {
        let text = text.into();
        // A lone `<` awaits nothing, since it may also begin the end of the turn.
        let byte = |matched, ahead| text.as_bytes().get(matched + ahead).filter(|_| matched > 1);
        let after = |matched| Awaited(from_fn(|ahead| byte(matched, ahead).copied().unwrap_or(0)));
        Self { awaited: (0..text.len()).map(after).collect(), text, loose: false }
    }

    pub fn loose(text: &str) -> Self {
        Self { loose: true, ..Self::exact(text) }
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
        let same = common_prefix(text, wanted);
        match text.get(same) {
            _ if same == wanted.len() => Ok(self.skip(same)),
            None => Err(Miss::Short(tag.awaited[same])),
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
        Err(Miss::Short(Awaited::default()))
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

    /// Whether there is a next byte, and it passes `test`.
    pub fn starts_with(self, test: impl FnOnce(u8) -> bool) -> Match<bool> {
        match self.rest.bytes().next() {
            None if self.stop.is_none() => Err(Miss::Short(Awaited::default())),
            next => Ok(next.is_some_and(test)),
        }
    }

    /// The next byte of this line that is not whitespace, or a newline if there is none.
    pub fn next_in_line(self) -> Match<u8> {
        let mut ahead = self.rest.bytes().take(MAX_GAP);
        match ahead.find(|&byte| byte == b'\n' || !byte.is_ascii_whitespace()) {
            None if self.stop.is_none() && self.rest.len() < MAX_GAP => {
                Err(Miss::Short(Awaited::default()))
            }
            next => Ok(next.unwrap_or(b'\n')),
        }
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
        Err(if self.rest.len() > MAX_LABEL { Miss::No } else { Miss::Short(Awaited::default()) })
    }
}

/// How many bytes `a` and `b` share at their start.
#[inline]
pub(super) fn common_prefix(a: &[u8], b: &[u8]) -> usize {
    let words = a.as_chunks::<4>().0.iter().zip(b.as_chunks::<4>().0);
    let same = 4 * words.take_while(|(a, b)| a == b).count();
    same + a[same..].iter().zip(&b[same..]).take_while(|(a, b)| a == b).count()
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
