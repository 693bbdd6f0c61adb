//! Says where each range of a prompt came from.

use std::ops::Range;

use crate::context::Output;
use crate::value::{Author, Mark};

/// Who wrote a range of a prompt.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Origin {
    /// The template, or the server through its special tokens and variables.
    Template,
    /// The request, outside its messages: tools, documents and variables.
    Request,
    /// The message at this index of those that the client sent.
    Message(usize),
}

/// A range of a prompt that has one origin.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Span {
    /// Byte offsets in the prompt.
    pub range: Range<usize>,
    /// Who wrote it.
    pub origin: Origin,
}

/// A prompt, and where each range of it came from. [`Options::spans`](crate::Options::spans) asks
/// for it.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Spans<'p> {
    prompt: &'p str,
    marks: &'p [Mark],
    unchanged: usize,
}

impl<'p> Spans<'p> {
    /// `None` unless authors were recorded.
    #[inline]
    pub(crate) fn of(output: &'p Output, unchanged: usize) -> Option<Self> {
        output.tracing.then_some(Self { prompt: &output.text, marks: &output.marks, unchanged })
    }

    /// The prompt that the ranges index.
    pub fn prompt(self) -> &'p str {
        self.prompt
    }

    /// Spans that cover the prompt, in order. None is empty, and neighbours differ in origin.
    pub fn iter(self) -> impl Iterator<Item = Span> + 'p {
        self.within(0..self.prompt.len())
    }

    /// The spans that touch a range of the prompt, cut to it. Finding the first is a binary search.
    pub fn within(self, range: Range<usize>) -> impl Iterator<Item = Span> + 'p {
        let (mut at, end) = (range.start, range.end.min(self.prompt.len()));
        let later = &self.marks[self.marks.partition_point(|mark| mark.end <= at)..];
        // No author's mark encloses a generation block, so a block past the range ends the search.
        let later = later.iter().take_while(move |mark| mark.is_authorship() || mark.end < end);
        let mut marks = later.filter(|mark| mark.is_authorship()).peekable();
        std::iter::from_fn(move || {
            let start = Some(at).filter(|&at| at < end)?;
            let mut author = Author::TEMPLATE;
            while let Some(mark) = marks.next_if(|mark| {
                mark.start <= at && at < end && (at == start || mark.author == author)
            }) {
                (at, author) = (mark.end, mark.author);
            }
            if author == Author::TEMPLATE {
                at = marks.peek().map_or(end, |mark| mark.start);
            }
            Some(Span { range: start..at.min(end), origin: origin_of(author) })
        })
    }

    /// The ranges that `{% generation %}` blocks wrote, in order of their ends. A training mask
    /// covers these.
    pub fn generation(self) -> impl Iterator<Item = Range<usize>> + 'p {
        self.marks.iter().filter(|mark| !mark.is_authorship()).map(|mark| mark.start..mark.end)
    }

    /// How many leading bytes have the text and the origins that they had before a conversation's
    /// last update. Unlike `keep`, it stops where the same text changed hands. It is 0 for a
    /// renderer.
    pub fn unchanged(self) -> usize {
        self.unchanged
    }
}

fn origin_of(author: Author) -> Origin {
    match author {
        Author::TEMPLATE => Origin::Template,
        Author::HEAD => Origin::Request,
        _ => Origin::Message((author.0 - Author::message(0).0) as usize),
    }
}
