//! Tokenizes a prompt piece by piece. A piece runs from one safe cut to the next.
//!
//! Most pieces go to the tokenizer as they are, so their ids are those of the whole prompt. One
//! that holds a control token of the request's is put together here instead.

use std::ops::Range;

use super::markers::{Marker, Markers};
use super::policy::{self, RoleRead};
use super::{AddedToken, Tokenizer};
use crate::{Request, Result, Spans};

/// A control token at which tokenizing can start again.
#[derive(Clone, Copy, Default)]
pub(super) struct Cut {
    pub(super) start: usize,
    /// The cut holds as long as the prompt is the same up to here.
    pub(super) end: usize,
    /// How many ids come before it.
    pub(super) ids: usize,
}

/// An added token that may become its id.
#[derive(Clone)]
struct Admitted {
    /// With the whitespace that it swallows.
    range: Range<usize>,
    id: u32,
}

/// What tokenizing leaves behind.
#[derive(Clone, Default)]
pub(super) struct Pieces {
    /// The ids from the cut where it started.
    pub(super) ids: Vec<u32>,
    /// Every cut of the prompt.
    pub(super) cuts: Vec<Cut>,
    /// In order of their places.
    pub(super) reads: Vec<RoleRead>,
    /// Those of the current piece.
    admitted: Vec<Admitted>,
    /// Whether the current piece holds a control token that must stay text.
    has_refused: bool,
}

/// One prompt to tokenize.
pub(super) struct Job<'j> {
    pub(super) tokenizer: &'j dyn Tokenizer,
    pub(super) markers: &'j Markers,
    pub(super) trusts_request: bool,
    pub(super) spans: Spans<'j>,
    pub(super) request: &'j Request,
}

impl Pieces {
    /// Tokenizes the prompt from the last cut that ends within its first `unchanged` bytes.
    /// Returns how many ids come before that cut.
    pub(super) fn tokenize(&mut self, job: &Job<'_>, unchanged: usize) -> Result<usize> {
        self.cuts.truncate(self.cuts.partition_point(|cut| cut.end <= unchanged));
        // The search finds that cut again.
        let from = self.cuts.pop().unwrap_or_default();
        self.reads.truncate(self.reads.partition_point(|read| read.at < from.start));
        self.ids.clear();
        self.admitted.clear();
        self.has_refused = false;

        let prompt = job.spans.prompt();
        let (mut start, mut at) = (from.start, from.start);
        while let Some((range, marker)) = self.next_admitted(job, at) {
            let wide = widen(prompt, range.clone(), at, &marker.token);
            let mut admitted = Admitted { range: wide.clone(), id: marker.token.id };
            if marker.is_cut && marker.is_control {
                self.finish_piece(job, start..wide.start)?;
                let ids = from.ids + self.ids.len();
                self.cuts.push(Cut { start: range.start, end: range.end, ids });
                (start, admitted.range.start) = (range.start, range.start);
            }
            self.admitted.push(admitted);
            at = wide.end;
        }
        self.finish_piece(job, start..prompt.len())?;
        Ok(from.ids)
    }

    pub(super) fn capacity(&self) -> usize {
        self.ids.capacity() * size_of::<u32>()
            + self.cuts.capacity() * size_of::<Cut>()
            + self.reads.capacity() * size_of::<RoleRead>()
            + self.admitted.capacity() * size_of::<Admitted>()
    }

    /// The first added token from `at` on that may become its id.
    fn next_admitted<'j>(
        &mut self,
        job: &Job<'j>,
        at: usize,
    ) -> Option<(Range<usize>, &'j Marker)> {
        let prompt = job.spans.prompt();
        let mut found = job.markers.find(prompt, at..prompt.len())?;
        loop {
            let (range, Marker { token, is_control, .. }) = found.clone();
            if !is_control
                || job.trusts_request
                || policy::admits(token, range.clone(), job.spans, job.request, &mut self.reads)
            {
                return Some(found);
            }
            self.has_refused = true;
            // The request's text must not hide a token of the template's inside a longer one.
            let shorter = job.markers.find(prompt, range.start..range.end - 1);
            found = (shorter.filter(|(shorter, _)| shorter.start == range.start))
                .or_else(|| job.markers.find(prompt, range.start + 1..prompt.len()))?;
        }
    }

    fn finish_piece(&mut self, job: &Job<'_>, piece: Range<usize>) -> Result<()> {
        let before = self.ids.len();
        let mut is_done = piece.is_empty();
        if !is_done && !self.has_refused {
            job.tokenizer.encode(&job.spans.prompt()[piece.clone()], &mut self.ids)?;
            is_done = job.trusts_request || self.has_only_admitted(job.markers, before);
        }
        if !is_done {
            self.ids.truncate(before);
            self.assemble(job, piece)?;
        }
        self.admitted.clear();
        self.has_refused = false;
        Ok(())
    }

    /// Whether the ids from `start` on hold no other control tokens than those admitted. A
    /// normalizer can make one out of text that only resembles it.
    fn has_only_admitted(&self, markers: &Markers, start: usize) -> bool {
        let mut admitted = self.admitted.iter();
        let mut controls = self.ids[start..].iter().filter(|&&id| markers.is_control(id));
        controls.all(|&id| admitted.any(|token| token.id == id))
    }

    /// Writes the ids of the admitted tokens, and spells out everything between them.
    #[cold]
    fn assemble(&mut self, job: &Job<'_>, piece: Range<usize>) -> Result<()> {
        let spell = |range: Range<usize>, ids: &mut Vec<u32>| {
            if range.is_empty() {
                return Ok(());
            }
            job.tokenizer.encode_plain(&job.spans.prompt()[range.clone()], range.start == 0, ids)
        };
        let mut at = piece.start;
        for token in &self.admitted {
            spell(at..token.range.start, &mut self.ids)?;
            self.ids.push(token.id);
            at = token.range.end;
        }
        spell(at..piece.end, &mut self.ids)
    }
}

/// A token's range with the whitespace that it swallows, from `floor` on.
fn widen(prompt: &str, mut range: Range<usize>, floor: usize, token: &AddedToken) -> Range<usize> {
    if token.lstrip {
        range.start = floor + prompt[floor..range.start].trim_end().len();
    }
    if token.rstrip {
        range.end = prompt.len() - prompt[range.end..].trim_start().len();
    }
    range
}
