//! The findings of one compilation, and their text.

use std::fmt;

use annotate_snippets::{AnnotationKind, Level, Renderer, Snippet};

use super::{Finding, Group, Levels, Lint};
use crate::syntax::Source;

/// The text of a report stops after this many findings.
const MOST_SHOWN: usize = 100;

/// The bytes of a line that an excerpt may show on each side of its place. A template from a JSON
/// file is often one line, and laying all of it out for each finding would be slow.
const MARGIN: usize = 400;

/// Every finding that is denied or worth showing. It displays as a compiler's messages do.
#[derive(Clone, Default)]
pub struct Report {
    sources: Vec<Source>,
    entries: Vec<Entry>,
}

#[derive(Clone)]
struct Entry {
    source: usize,
    finding: Finding,
    denied: bool,
}

impl Report {
    /// Adds a finding, unless `levels` silences it.
    pub fn push(&mut self, source: &Source, finding: Finding, levels: &Levels) {
        if !levels.is_shown(finding.lint) {
            return;
        }
        let source =
            self.sources.iter().position(|known| known.is_same(source)).unwrap_or_else(|| {
                self.sources.push(source.clone());
                self.sources.len() - 1
            });
        self.entries.push(Entry { source, denied: levels.is_denied(finding.lint), finding });
    }

    /// Whether any finding stops the build.
    pub fn is_denied(&self) -> bool {
        self.entries.iter().any(|entry| entry.denied)
    }

    /// Whether there is nothing to show.
    pub fn is_empty(&self) -> bool {
        self.entries.is_empty()
    }

    /// The findings, in the order of their places, each once.
    pub fn findings(&self) -> impl ExactSizeIterator<Item = Located<'_>> {
        let mut entries = Vec::from_iter(&self.entries);
        entries.sort_by_key(|entry| (entry.source, entry.finding.span, entry.finding.lint));
        entries.dedup_by_key(|entry| (entry.source, entry.finding.span, entry.finding.lint));
        entries.into_iter().map(|entry| Located { source: &self.sources[entry.source], entry })
    }

    /// This report without its advice.
    #[must_use]
    pub fn only_denied(mut self) -> Self {
        self.entries.retain(|entry| entry.denied);
        self
    }
}

impl fmt::Display for Report {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let mut findings = self.findings();
        for (index, finding) in findings.by_ref().take(MOST_SHOWN).enumerate() {
            write!(f, "{}{finding}", if index == 0 { "" } else { "\n\n" })?;
        }
        match findings.len() {
            0 => Ok(()),
            more => write!(f, "\n\nand {more} more"),
        }
    }
}

impl fmt::Debug for Report {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        fmt::Display::fmt(self, f)
    }
}

impl std::error::Error for Report {}

/// A finding in its file. It displays with an excerpt.
#[derive(Clone, Copy)]
pub struct Located<'a> {
    source: &'a Source,
    entry: &'a Entry,
}

impl<'a> Located<'a> {
    /// Its kind.
    pub fn lint(self) -> Lint {
        self.entry.finding.lint
    }

    /// Whether it stops the build.
    pub fn is_denied(self) -> bool {
        self.entry.denied
    }

    /// The template's name.
    pub fn file(self) -> &'a str {
        &self.source.name
    }

    /// Its line, from 1.
    pub fn line(self) -> u32 {
        self.source.line(self.entry.finding.span)
    }

    /// Its column in characters, from 1.
    pub fn column(self) -> usize {
        let (line, marked) = self.source.excerpt(self.entry.finding.span);
        line[..marked.start].chars().count() + 1
    }

    /// What is wrong.
    pub fn message(self) -> &'a str {
        &self.entry.finding.message
    }

    /// What to write instead.
    pub fn help(self) -> Option<&'a str> {
        self.entry.finding.help.as_deref()
    }
}

impl fmt::Display for Located<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let (line, marked) = self.source.excerpt(self.entry.finding.span);
        let start = line.floor_char_boundary(marked.start.saturating_sub(MARGIN));
        let end = line.floor_char_boundary(marked.start + MARGIN);
        let marked = marked.start - start..marked.end.min(end) - start;
        let column_in_excerpt = line[start..start + marked.start].chars().count() + 1;
        let snippet = Snippet::source(&line[start..end])
            .path(self.file())
            .line_start(self.line() as usize)
            .annotation(AnnotationKind::Primary.span(marked));
        let id = self.lint().id();
        let level = if self.is_denied() { Level::ERROR } else { Level::WARNING };
        let note = (self.lint().group() == Group::Subset).then(|| {
            Level::NOTE.message(format!("`allow({id})` compiles this with Python's meaning"))
        });
        let group = level
            .primary_title(self.message())
            .id(id)
            .element(snippet)
            .elements(self.help().map(|help| Level::HELP.message(help)))
            .elements(note);
        let place = |column| format!("{}:{}:{column}", self.file(), self.line());
        let text = Renderer::plain().render(&[group]);
        f.write_str(&text.replacen(&place(column_in_excerpt), &place(self.column()), 1))
    }
}
