//! What a conversation remembers of its last render, so that the next one can skip what holds.
//!
//! A render runs the top level again. The new prompt is the first `kept` bytes of the old one
//! and then the output. Each site reuses its leading passes that read nothing that has changed;
//! a site that is not a loop has one pass.

use std::ops::Range;

use super::{Context, Output, Store};
use crate::value::{Author, Flag, HeapMark, Kind, Space, Value};

/// The state at the end of a pass.
#[derive(Clone, Copy, Debug)]
struct Pass {
    /// Bytes that the site had written.
    written: u32,
    /// [`Store::reach`], over all passes so far.
    reach: u32,
}

/// The least and the greatest value of a position for which all passes so far do the same.
type Bounds = (i64, i64);

#[derive(Clone, Debug, Default)]
struct Record {
    /// The render that last ran or reused the site.
    render: u64,
    /// Where its text starts in that render's prompt.
    start: usize,
    sequence: Value,
    inputs: Vec<Value>,
    passes: Vec<Pass>,
    /// The same number for each pass.
    outputs: Vec<Value>,
    /// The same number for each pass.
    bounds: Vec<Bounds>,
}

/// What a conversation remembers of its last render.
#[derive(Clone, Debug, Default)]
pub(crate) struct Memo {
    /// The last prompt.
    pub(crate) prompt: Output,
    /// How much of it the prompt being rendered starts with.
    pub(crate) kept: usize,
    /// How much of it has the text and the authors of the one before, if authors are recorded.
    pub(crate) unchanged: usize,
    records: Vec<Record>,
    render: u64,
    is_usable: bool,
    /// How many leading messages are as they were.
    untouched: usize,
    /// Whether that is all that there were.
    only_added: bool,
    message_count: usize,
    /// The site that is running, its positions' bounds, and the arena when its pass began.
    site: usize,
    bounds: Vec<Bounds>,
    arena: HeapMark,
}

impl Memo {
    /// Starts a render of `count` messages.
    pub(crate) fn begin(&mut self, sites: usize, untouched: usize, count: usize) {
        self.records.resize_with(sites, Record::default);
        self.render += 1;
        self.is_usable = true;
        (self.kept, self.untouched) = (0, untouched);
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
        self.prompt.tracing = out.tracing;
        self.prompt.truncate(self.kept);
        // Doubling would leave too much of a long prompt unused.
        let text = &mut self.prompt.text;
        if text.capacity() - text.len() < out.text.len() {
            text.reserve_exact(out.text.len() + (text.len() + out.text.len()) / 8);
        }
        self.prompt.extend_from(out, 0..out.text.len());
        self.kept + out.text.floor_char_boundary(shared)
    }

    pub(crate) fn capacity(&self) -> usize {
        let record = |record: &Record| {
            (record.inputs.capacity() + record.outputs.capacity()) * size_of::<Value>()
                + record.passes.capacity() * size_of::<Pass>()
                + record.bounds.capacity() * size_of::<Bounds>()
                + size_of::<Record>()
        };
        self.prompt.capacity() + self.records.iter().map(record).sum::<usize>()
    }

    /// Keeps a position on its side of `other`.
    pub(crate) fn narrow(&mut self, slot: usize, position: Value, other: Value) {
        let (Some(position), Some((low, high))) = (position.as_int(), self.bounds.get_mut(slot))
        else {
            return;
        };
        match other.as_int() {
            Some(other) if other < position => *low = (*low).max(other + 1),
            Some(other) if other > position => *high = (*high).min(other - 1),
            _ => (*low, *high) = (position, position),
        }
    }

    /// Moves the output into `kept`, if the old prompt goes on with it.
    pub(crate) fn catch_up(&mut self, out: &mut Output) {
        if self.prompt.has_at(self.kept, out) {
            self.kept += out.text.len();
            out.clear();
        }
    }

    fn reuse(&mut self, range: Range<usize>, out: &mut Output) {
        if out.text.is_empty() && self.kept == range.start {
            self.kept = range.end;
        } else {
            out.extend_from(&self.prompt, range);
        }
    }

    /// Whether a value from the last render still points at what it did.
    fn survives(&self, value: Value) -> bool {
        match value.space() {
            Space::COMMON if value.is(Kind::List) => value.end() <= self.untouched,
            // No message stands later in the history than it stood in the request.
            Space::SENT | Space::SHAPED => {
                let messages = Author::message(0)..Author::message(self.untouched);
                self.only_added || messages.contains(&value.author())
            }
            _ => true,
        }
    }

    fn is_same(&self, old: Value, new: Value, store: &Store<'_>) -> bool {
        if old.has(Flag::MUTABLE) || !self.survives(old) {
            return false;
        }
        old == new
            || old.is_ordinary_str()
                && new.is_ordinary_str()
                && store.same_text(old, new)
                && (!self.prompt.tracing || store.marks(old, 0).eq(store.marks(new, 0)))
    }

    /// How many passes see the same item, and the same next one, as before.
    fn same_passes(&self, old: Value, new: Value, store: &Store<'_>) -> usize {
        if old.is(Kind::History) && old == new {
            // Looking ahead in a history counts towards the reach.
            return self.untouched.saturating_sub(old.start());
        }
        if self.is_same(old, new, store) {
            return usize::MAX;
        }
        let shorter = old.count().min(new.count());
        let shared = if old.is(Kind::Range) && new.is(Kind::Range) {
            let ((start, _, step), (new_start, _, new_step)) = (old.bounds(), new.bounds());
            if (start, step) == (new_start, new_step) { shorter } else { 0 }
        } else if !old.is(Kind::List) || !new.is(Kind::List) || old.has(Flag::MUTABLE) {
            0
        } else if old.at(old.start(), 0) == new.at(new.start(), 0) && !old.has(Flag::REVERSED) {
            match old.space() {
                Space::COMMON => shorter.min(self.untouched.saturating_sub(old.start())),
                _ if self.survives(old) => shorter,
                _ => 0,
            }
        } else if old.space() >= Space::ARENA && !old.is_view() {
            let is_same = |&at: &usize| self.is_same(store.nth(old, at), store.nth(new, at), store);
            (0..shorter).take_while(is_same).count()
        } else {
            0
        };
        shared.saturating_sub(1)
    }

    /// How many of a record's passes would do the same again.
    fn holding(
        &self,
        record: &Record,
        sequence: Value,
        inputs: impl Iterator<Item = Value>,
        positions: &[Value],
        store: &Store<'_>,
    ) -> usize {
        let mut pairs = record.inputs.iter().zip(inputs);
        if record.render + 1 != self.render
            || !pairs.all(|(&old, new)| self.is_same(old, new, store))
        {
            return 0;
        }
        let holds = |pass: usize| {
            let mut bounds = record.bounds[pass * positions.len()..].iter().zip(positions);
            record.passes[pass].reach as usize <= self.untouched
                && bounds
                    .all(|(&(low, high), at)| at.as_int().is_none_or(|at| low <= at && at <= high))
        };
        // Mostly only the last few passes fail, so the search gallops back from the end.
        let mut high = record.passes.len().min(self.same_passes(record.sequence, sequence, store));
        let (mut low, mut stride) = (0, 1);
        while low < high {
            let pass = high.saturating_sub(stride).max(low.midpoint(high));
            if holds(pass) {
                low = pass + 1
            } else {
                high = pass
            }
            stride = stride.saturating_mul(2);
        }
        low
    }
}

/// How many leading bytes are equal.
fn common_prefix(a: &[u8], b: &[u8]) -> usize {
    let blocks = a.as_chunks::<64>().0.iter().zip(b.as_chunks::<64>().0);
    let start = 64 * blocks.take_while(|(a, b)| a == b).count();
    start + a[start..].iter().zip(&b[start..]).take_while(|(a, b)| a == b).count()
}

/// Keeps the first `kept` of `total` equal shares.
fn keep_share<T>(items: &mut Vec<T>, kept: usize, total: usize) {
    items.truncate(items.len() / total.max(1) * kept);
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
        let Some(memo) = &self.memo else { return &[] };
        let Record { outputs, passes, .. } = &memo.records[memo.site];
        &outputs[outputs.len() - outputs.len() / passes.len().max(1)..]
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
        // A position that is not an integer is an input like any other.
        let plain = positions.iter().map(|&at| if at.is(Kind::Int) { Value::int(0) } else { at });
        let inputs = inputs.iter().copied().chain(plain);
        let kept =
            memo.holding(&memo.records[site], sequence, inputs.clone(), positions, &self.store);

        memo.catch_up(self.out);
        let record = &mut memo.records[site];
        keep_share(&mut record.outputs, kept, record.passes.len());
        keep_share(&mut record.bounds, kept, record.passes.len());
        record.passes.truncate(kept);
        record.inputs.clear();
        record.inputs.extend(inputs);
        (record.render, record.sequence) = (memo.render, sequence);
        let start = std::mem::replace(&mut record.start, memo.kept + self.out.text.len());

        memo.bounds.clear();
        memo.bounds.extend(record.bounds.iter().skip(kept.saturating_sub(1) * positions.len()));
        memo.bounds.resize(positions.len(), (i64::MIN, i64::MAX));
        let last = record.passes.last().copied();
        self.store.reach.set(last.map_or(0, |pass| pass.reach as usize));
        if let Some(pass) = last {
            memo.reuse(start..start + pass.written as usize, self.out);
        }
        (memo.site, memo.arena) = (site, self.store.arena.main.mark());
        kept
    }

    /// Records the state after `passes` passes, and frees the strings that the last one made.
    pub(super) fn checkpoint(&mut self, passes: usize, outputs: &[Value]) {
        let Some(memo) = &mut self.memo else { return };
        let record = &mut memo.records[memo.site];
        if passes == record.passes.len() {
            return;
        }
        // An object can change after this, so no later render may start from it.
        if passes == record.passes.len() + 1 && !outputs.iter().any(|it| it.has(Flag::MUTABLE)) {
            let written = (memo.kept + self.out.text.len() - record.start) as u32;
            record.passes.push(Pass { written, reach: self.store.reach.get() as u32 });
            record.outputs.extend_from_slice(outputs);
            record.bounds.extend_from_slice(&memo.bounds);
        }
        self.store.arena.release(memo.arena, outputs);
        memo.arena = self.store.arena.main.mark();
    }
}
