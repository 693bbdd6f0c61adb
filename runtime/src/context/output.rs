//! The text that a render writes, with its authors when they are asked for.

use std::ops::Range;

use super::store::Store;
use crate::growth::with_slack;
use crate::value::{Author, Mark, Value};

/// Spares a short conversation an allocation at each turn.
const MIN_ROOM: usize = 1024;

/// The text that a render writes. Strings that a template builds pass through its end.
#[derive(Clone, Debug, Default)]
pub(crate) struct Output {
    /// Text pushed here directly counts as the template's, until [`Output::credit`].
    pub(crate) text: String,
    /// In order of their ends. Empty unless `tracing`.
    pub(crate) marks: Vec<Mark>,
    pub(crate) tracing: bool,
    /// The longest that the text has been when it was cut back.
    peak: usize,
}

impl Output {
    #[inline]
    pub(crate) fn clear(&mut self) {
        self.text.clear();
        self.marks.clear();
    }

    #[inline]
    pub(crate) fn truncate(&mut self, len: usize) {
        self.peak = self.peak.max(self.text.len());
        self.text.truncate(len);
        if self.tracing {
            self.marks.truncate(self.marks.partition_point(|mark| mark.end <= len));
        }
    }

    /// Truncates at a place that may be inside a mark.
    pub(crate) fn cut(&mut self, len: usize) {
        self.text.truncate(len);
        self.marks.retain_mut(|mark| {
            mark.end = mark.end.min(len);
            mark.start < len
        });
    }

    /// Where the authors first differ, if `tail` replaces the text from `start` on.
    pub(crate) fn first_new_author(&self, start: usize, tail: &Self) -> usize {
        let old = &self.marks[self.marks.partition_point(|mark| mark.end <= start)..];
        let mut old = old.iter().copied().filter(Mark::is_authorship);
        let mut new = tail.marks_ending_in(0..tail.text.len(), start).filter(Mark::is_authorship);
        loop {
            return match (old.next(), new.next()) {
                (Some(a), Some(b)) if a == b => continue,
                (Some(a), Some(b)) if (a.start, a.author) == (b.start, b.author) => {
                    a.end.min(b.end)
                }
                (a, b) => a.iter().chain(&b).map(|mark| mark.start).min().unwrap_or(usize::MAX),
            };
        }
    }

    /// Empties it, and leaves room to write a whole prompt of `len` bytes, but little more. If that
    /// is more than `most`, a render that needs it has to allocate.
    pub(crate) fn clear_for(&mut self, len: usize, most: usize) {
        self.clear();
        self.peak = self.peak.max(len);
        let room = with_slack(self.peak + MIN_ROOM);
        let (suitable, room) =
            if room <= most { (self.peak..=room, room) } else { (0..=most, most / 2) };
        if !suitable.contains(&self.text.capacity()) {
            self.text = String::with_capacity(room);
        }
    }

    pub(crate) fn capacity(&self) -> usize {
        self.text.capacity() + self.marks.capacity() * size_of::<Mark>()
    }

    /// The marks that end in `range`, moved so that it starts at `to`.
    fn marks_ending_in(&self, range: Range<usize>, to: usize) -> impl Iterator<Item = Mark> {
        let moved = move |at: usize| at.wrapping_sub(range.start).wrapping_add(to);
        self.marks[self.marks.partition_point(|mark| mark.end <= range.start)..]
            .iter()
            .take_while(move |mark| mark.end <= range.end)
            .map(move |mark| Mark { start: moved(mark.start), end: moved(mark.end), ..*mark })
    }

    /// Whether the text at `start` is `part`, by the same authors.
    pub(crate) fn has_at(&self, start: usize, part: &Self) -> bool {
        let range = start..start + part.text.len();
        self.text.as_bytes().get(range.clone()) == Some(part.text.as_bytes())
            && (!part.tracing || self.marks_ending_in(range, 0).eq(part.marks.iter().copied()))
    }

    /// Appends a range of `other` that no mark crosses.
    pub(crate) fn extend_from(&mut self, other: &Self, range: Range<usize>) {
        self.marks.extend(other.marks_ending_in(range.clone(), self.text.len()));
        self.text.push_str(&other.text[range]);
    }

    /// Writes a string. Each part of it keeps its author.
    #[inline]
    pub(crate) fn write(&mut self, store: &Store<'_>, text: Value) {
        if self.tracing {
            self.trace(store, text);
        }
        self.text.push_str(store.text(text));
    }

    #[cold]
    fn trace(&mut self, store: &Store<'_>, text: Value) {
        self.marks.extend(store.marks(text, self.text.len()));
    }

    /// Writes `text` in the place of `old`. What the template wrote of it goes to the author of
    /// `old`, who chose where it stands: a request could otherwise order a control token.
    #[inline]
    pub(crate) fn write_instead(&mut self, store: &Store<'_>, text: Value, old: Value) {
        if !self.tracing {
            return self.write(store, text);
        }
        let (whole, author, mut done) = (store.text(text), store.author(old), 0);
        let mut push = |part: &str, author| {
            self.text.push_str(part);
            self.mark(self.text.len() - part.len(), author);
        };
        for mark in store.marks(text, 0).filter(Mark::is_authorship) {
            push(&whole[done..mark.start], author);
            push(&whole[mark.start..mark.end], mark.author);
            done = mark.end;
        }
        push(&whole[done..], author);
    }

    /// Gives everything pushed since `start` to the author of `source`.
    #[inline]
    pub(crate) fn credit(&mut self, store: &Store<'_>, start: usize, source: Value) {
        if self.tracing {
            self.truncate_marks(start);
            self.mark(start, store.author(source));
        }
    }

    fn truncate_marks(&mut self, len: usize) {
        self.marks.truncate(self.marks.partition_point(|mark| mark.end <= len));
    }

    pub(crate) fn mark(&mut self, start: usize, author: Author) {
        if author != Author::TEMPLATE && start < self.text.len() {
            self.marks.push(Mark { start, end: self.text.len(), author });
        }
    }

    /// Writes a string through `map`, keeping each part's author. `map` may be given the string
    /// in pieces, so it must treat each character by itself.
    #[inline]
    pub(crate) fn write_mapped(
        &mut self,
        store: &Store<'_>,
        text: Value,
        mut map: impl FnMut(&str, &mut String),
    ) {
        let whole = store.text(text);
        let mut done = 0;
        if self.tracing {
            for mark in store.marks(text, 0).filter(Mark::is_authorship) {
                map(&whole[done..mark.start], &mut self.text);
                let start = self.text.len();
                map(&whole[mark.start..mark.end], &mut self.text);
                self.mark(start, mark.author);
                done = mark.end;
            }
        }
        map(&whole[done..], &mut self.text);
    }
}
