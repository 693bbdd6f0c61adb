//! A template's text, and places in it.

use std::ops::Range;
use std::sync::Arc;

use super::ast::Span;

/// One template's text.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Source {
    /// The file, for messages.
    pub name: String,
    /// The text with its line ends made `\n`, as Jinja makes them.
    pub text: String,
    line_starts: Arc<[usize]>,
}

impl Source {
    /// A template called `name` in messages.
    pub fn new(name: impl Into<String>, text: impl AsRef<str>) -> Self {
        let text = text.as_ref().replace("\r\n", "\n").replace('\r', "\n");
        let later = text.match_indices('\n').map(|(at, _)| at + 1);
        let line_starts = std::iter::once(0).chain(later).collect();
        Self { name: name.into(), text, line_starts }
    }

    /// Whether one is a clone of the other, without comparing their text.
    pub(crate) fn is_same(&self, other: &Self) -> bool {
        Arc::ptr_eq(&self.line_starts, &other.line_starts) && self.name == other.name
    }

    /// The line on which `span` starts, from 1.
    pub fn line(&self, span: Span) -> u32 {
        self.line_starts.partition_point(|&start| start <= span.start as usize) as u32
    }

    /// The line on which `span` starts, and the bytes of that line which it covers.
    pub(crate) fn excerpt(&self, span: Span) -> (&str, Range<usize>) {
        let number = self.line(span) as usize;
        let start = self.line_starts[number - 1];
        let end = self.line_starts.get(number).map_or(self.text.len(), |next| next - 1);
        let line = self.text.get(start..end).unwrap_or_default();
        let within = |at: u32| line.floor_char_boundary((at as usize).saturating_sub(start));
        (line, within(span.start)..within(span.end.max(span.start)))
    }
}
