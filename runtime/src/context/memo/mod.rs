//! What a conversation remembers of its last render, so that the next one can skip what holds.
//!
//! A render runs the top level again. The new prompt is the first `kept` bytes of the old one
//! and then the output. Each site reuses its leading passes that read nothing that has changed;
//! a site that is not a loop has one pass.

mod positions;
mod record;
mod sameness;

use std::ops::Range;

use self::record::{Record, Start};
use self::sameness::Sameness;
use super::{Context, Output};
use crate::growth::with_slack;
use crate::value::{Flag, HeapMark, Value};

/// A loop compares its output with the old prompt after this many bytes, so that writing the same
/// text again needs no room for all of it.
const CATCH_UP_BYTES: usize = 16 << 10;

/// What a conversation remembers of its last render.
#[derive(Clone, Debug, Default)]
pub(crate) struct Memo {
    /// The last prompt.
    pub(crate) prompt: Output,
    /// How much of it the prompt being rendered starts with.
    pub(crate) kept: usize,
    /// How much of it has the text and the authors of the one before, if authors are recorded.
    pub(crate) unchanged: usize,
    /// What the last render cost.
    pub(crate) work: u64,
    records: Vec<Record>,
    render: u64,
    is_usable: bool,
    /// How many leading messages are as they were.
    untouched: usize,
    /// Whether that is all that there were.
    only_added: bool,
    message_count: usize,
    /// Whether a loop has found that its output is not the old text.
    has_parted: bool,
    /// The site that is running, and the arena when its pass began.
    site: usize,
    arena: HeapMark,
}

impl Memo {
    /// Starts a render of `count` messages.
    pub(crate) fn begin(&mut self, sites: usize, untouched: usize, count: usize) {
        self.records.resize_with(sites, Record::default);
        self.render += 1;
        (self.is_usable, self.has_parted) = (true, false);
        (self.kept, self.untouched, self.work) = (0, untouched, 0);
        self.only_added = untouched >= std::mem::replace(&mut self.message_count, count);
    }

    /// Makes the next render run every site.
    pub(crate) fn forget(&mut self) {
        self.render += 1;
        self.is_usable = false;
    }

    /// Forgets the prompt too.
    pub(crate) fn clear(&mut self) {
        self.forget();
        self.prompt.clear();
        (self.prompt.tracing, self.unchanged) = (false, 0);
    }

    /// Whether the next render can reuse anything.
    pub(crate) fn is_usable(&self) -> bool {
        self.is_usable
    }

    /// Makes the prompt that was rendered the last one. Returns how many bytes it shares with the
    /// one before and the `generated` text after that.
    pub(crate) fn commit(&mut self, out: &Output, generated: &str) -> usize {
        let old = &self.prompt.text.as_bytes()[self.kept..];
        let mut shared = common_prefix(old, out.text.as_bytes());
        if out.tracing {
            let same_text = self.kept + out.text.floor_char_boundary(shared);
            self.unchanged = same_text.min(self.prompt.first_new_author(self.kept, out));
        }
        if shared == old.len() {
            shared += common_prefix(generated.as_bytes(), &out.text.as_bytes()[shared..]);
        }
        self.work += out.text.len() as u64 / 64;
        self.prompt.tracing = out.tracing;
        self.prompt.truncate(self.kept);
        let text = &mut self.prompt.text;
        if text.capacity() - text.len() < out.text.len() {
            text.reserve_exact(with_slack(text.len() + out.text.len()) - text.len());
        }
        self.prompt.extend_from(out, 0..out.text.len());
        self.kept + out.text.floor_char_boundary(shared)
    }

    pub(crate) fn capacity(&self) -> usize {
        self.prompt.capacity() + self.records.iter().map(Record::capacity).sum::<usize>()
    }

    /// Moves the output into `kept`, if the old prompt goes on with it.
    fn catch_up(&mut self, out: &mut Output) {
        if self.prompt.has_at(self.kept, out) {
            self.kept += out.text.len();
            self.work += out.text.len() as u64 / 64;
            out.clear();
        }
    }

    fn reuse(&mut self, range: Range<usize>, out: &mut Output) {
        // A site that did not run last time may start past the end of the prompt.
        if range.is_empty() {
            return;
        }
        if out.text.is_empty() && self.kept == range.start {
            self.kept = range.end;
        } else {
            out.extend_from(&self.prompt, range);
        }
    }
}

/// How many leading bytes are equal.
fn common_prefix(a: &[u8], b: &[u8]) -> usize {
    let blocks = a.as_chunks::<64>().0.iter().zip(b.as_chunks::<64>().0);
    let start = 64 * blocks.take_while(|(a, b)| a == b).count();
    start + a[start..].iter().zip(&b[start..]).take_while(|(a, b)| a == b).count()
}

impl Context<'_> {
    /// Whether this render is a conversation's.
    #[inline]
    pub fn is_recording(&self) -> bool {
        self.memo.is_some()
    }

    /// Whether a site that is not a loop can be skipped. If so, [`Context::saved`] has what it
    /// set. If not, it must run and end with [`Context::record`].
    pub fn skip(&mut self, site: usize, inputs: &[Value]) -> bool {
        self.resume(site, Value::NONE, inputs, &[]) > 0
    }

    /// Ends a site that is not a loop.
    pub fn record(&mut self, outputs: &[Value]) {
        self.checkpoint(1, outputs);
    }

    /// The outputs of the last pass that was skipped.
    pub fn saved(&self) -> &[Value] {
        self.memo.as_ref().map_or(&[], |memo| memo.records[memo.site].saved())
    }

    /// Notes that the running pass compares the position in `slot` with `other`.
    #[inline(never)]
    pub(crate) fn compare_position(&mut self, slot: Value, other: Value, is_equality: bool) {
        let Some(memo) = &mut self.memo else { return };
        let record = &mut memo.records[memo.site];
        let (slot, pass) = (slot.as_int().unwrap_or(0) as usize, record.pass_count());
        record.positions.compare(slot, pass, other, is_equality, &self.store);
    }

    /// Starts a site, and returns how many of its passes were reused.
    pub(super) fn resume(
        &mut self,
        site: usize,
        sequence: Value,
        inputs: &[Value],
        positions: &[Value],
    ) -> usize {
        let Some(memo) = &mut self.memo else { return 0 };
        memo.catch_up(self.out);
        let (untouched, only_added) = (memo.untouched, memo.only_added);
        let same =
            Sameness { store: &self.store, untouched, only_added, authors: self.out.tracing };
        let record = &mut memo.records[site];
        let is_recent = std::mem::replace(&mut record.render, memo.render) + 1 == memo.render;
        let last = record.resume(&Start { sequence, inputs, positions }, is_recent, &same);
        let kept = record.pass_count();
        let start = std::mem::replace(&mut record.start, memo.kept + self.out.text.len());
        memo.reuse(start..start + last.written as usize, self.out);
        self.store.reach.set(last.reach as usize);
        (memo.site, memo.arena) = (site, self.store.arena.main.mark());
        kept
    }

    /// Records the state after `passes` passes, and frees the strings that the last one made.
    pub(super) fn checkpoint(&mut self, passes: usize, outputs: &[Value]) {
        let Some(memo) = &mut self.memo else { return };
        let record = &mut memo.records[memo.site];
        if passes == record.pass_count() {
            return;
        }
        // An object can change after this, so no later render may start from it.
        if passes == record.pass_count() + 1 && !outputs.iter().any(|it| it.has(Flag::MUTABLE)) {
            let written = memo.kept + self.out.text.len() - record.start;
            record.push(written, self.store.reach.get(), outputs);
        }
        self.store.arena.release(memo.arena, outputs);
        memo.arena = self.store.arena.main.mark();
        if self.out.text.len() >= CATCH_UP_BYTES && !memo.has_parted {
            memo.catch_up(self.out);
            memo.has_parted = !self.out.text.is_empty();
        }
    }
}
