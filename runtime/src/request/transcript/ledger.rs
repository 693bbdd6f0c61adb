//! The parts in one heap, kept so that a request sent again changes only those that differ.

use std::ops::Range;

use crate::growth::{reserve, with_slack};
use crate::request::json::BLOCK;
use crate::request::sink::Part;
use crate::value::{Heap, HeapMark, Kind, Value};

#[derive(Clone, Debug)]
pub(super) struct Entry {
    pub(super) part: Part,
    pub(super) value: Value,
    /// Where its text and nodes end in the heap.
    end: HeapMark,
    /// Where JSON spells it: in [`Ledger::json`] if the entry is settled, else in the input of the
    /// pass. Empty if it came in another form.
    spelling: Range<usize>,
}

/// The parts in one heap, in order.
///
/// A pass offers parts one by one. Those that equal the entry in their place are dropped. The first
/// that does not *cuts* the ledger: the rest is set aside for [`Ledger::restore`].
#[derive(Clone, Debug, Default)]
pub(super) struct Ledger {
    entries: Vec<Entry>,
    /// The spellings of the settled entries. After a cut, the text and nodes that were set aside
    /// follow them: spellings only save time, so they can make room for what must not be lost.
    json: Vec<u8>,
    /// How many leading entries are settled.
    settled: usize,
    /// The place of the next part.
    next: usize,
    /// Where in the heap the next part is built.
    floor: HeapMark,
    /// Where this pass cut the ledger.
    cut: Option<usize>,
    cut_entries: Vec<Entry>,
    /// How many of the bytes that were set aside are text. The rest are nodes.
    cut_text: usize,
    /// The most that the heap has held.
    peak: HeapMark,
}

impl Ledger {
    pub(super) fn entries(&self) -> &[Entry] {
        &self.entries
    }

    /// The first entry that this pass added, replaced or removed.
    pub(super) fn first_changed(&self) -> Option<usize> {
        self.cut
    }

    /// A lower bound on the length of the entries as JSON.
    pub(super) fn weight(&self) -> usize {
        let end = self.end_of(self.entries.len());
        end.text + end.nodes
    }

    /// A closer bound than [`Ledger::weight`], between passes.
    pub(super) fn length(&self) -> usize {
        self.weight().max(self.settled_bytes())
    }

    /// Bytes allocated.
    pub(super) fn capacity(&self) -> usize {
        self.json.capacity()
            + (self.entries.capacity() + self.cut_entries.capacity()) * size_of::<Entry>()
    }

    /// Drops every entry, between passes.
    pub(super) fn clear(&mut self, heap: &mut Heap) {
        heap.clear();
        self.entries.clear();
        self.json.clear();
        self.settled = 0;
    }

    /// Starts a pass that keeps the first `kept` entries.
    pub(super) fn begin(&mut self, heap: &Heap, kept: usize) {
        self.settle(&[]);
        self.next = kept;
        self.floor = heap.mark();
    }

    /// Drops the parts of this pass, so that it can offer others from the start.
    pub(super) fn restart(&mut self, heap: &mut Heap) {
        if self.cut != Some(0) {
            self.restore(heap);
            self.cut_at(0, heap);
        }
        heap.clear();
        self.entries.clear();
        (self.next, self.floor) = (0, heap.mark());
    }

    /// Keeps the next entry if `json` starts with its spelling, and returns that length. A field
    /// that is spelled otherwise counts as changed; a message may still turn out equal.
    #[inline]
    pub(super) fn recall(&mut self, heap: &mut Heap, part: Part, json: &[u8]) -> Option<usize> {
        let entry = self.entries[..self.settled].get(self.next)?;
        let spelling = &self.json[entry.spelling.clone()];
        if spelling.is_empty() {
            return None;
        }
        // `12` starts `123`, so the value must end here too.
        if entry.part == part
            && let Some([b',' | b']' | b'}' | b' ' | b'\t' | b'\r' | b'\n', ..]) =
                json.strip_prefix(spelling)
        {
            self.next += 1;
            return Some(spelling.len());
        }
        // Comparing values needs room for both, and the tools can be most of a request.
        if let Part::Field(_) = part {
            self.cut_at(self.next, heap);
        }
        None
    }

    /// Takes the part that was just built at the end of the heap.
    pub(super) fn offer(
        &mut self,
        heap: &mut Heap,
        part: Part,
        mut value: Value,
        spelling: Range<usize>,
    ) {
        note_peak(heap, &mut self.peak);
        let place = self.next;
        self.next += 1;
        if let Some(entry) = self.entries.get_mut(place)
            && entry.part == part
            && same(heap, entry.value, value)
        {
            heap.truncate(self.floor);
            if !spelling.is_empty() {
                entry.spelling = spelling;
                self.settled = self.settled.min(place);
            }
            return;
        }
        if self.cut.is_none() {
            let built_at = self.floor;
            self.cut_at(place, heap);
            value = relocate(heap, value, built_at, self.floor);
        }
        self.floor = heap.mark();
        self.entries.push(Entry { part, value, end: self.floor, spelling });
    }

    /// Ends a pass, removing the entries that it did not reach.
    pub(super) fn end(&mut self, heap: &mut Heap) {
        if self.next < self.entries.len() {
            self.cut_at(self.next, heap);
        }
    }

    /// Sets aside the entries from `place` on, and the heap from there up to the floor.
    pub(super) fn cut_at(&mut self, place: usize, heap: &mut Heap) {
        let start = self.end_of(place);
        let (text, nodes) = (start.text..self.floor.text, start.nodes..self.floor.nodes);
        self.settled = self.settled.min(place);
        self.json.truncate(self.settled_bytes());
        let needed = self.json.len() + text.len() + nodes.len() * size_of::<Value>();
        self.cut_text = text.len();
        reserve(&mut self.json, needed);
        self.json.extend_from_slice(heap.text.drain(text).as_str().as_bytes());
        heap.nodes.drain(nodes).for_each(|node| self.json.extend(node.to_bytes()));
        self.cut_entries.extend(self.entries.drain(place..));
        (self.cut, self.floor) = (Some(place), start);
    }

    /// Puts the entries and the heap back as they were before the pass.
    pub(super) fn restore(&mut self, heap: &mut Heap) {
        if let Some(place) = self.cut {
            heap.truncate(self.end_of(place));
            let (text, nodes) = self.json[self.settled_bytes()..].split_at(self.cut_text);
            heap.text.push_str(&String::from_utf8_lossy(text));
            heap.nodes.extend(nodes.as_chunks().0.iter().copied().map(Value::from_bytes));
            self.entries.truncate(place);
            self.entries.append(&mut self.cut_entries);
            self.floor = heap.mark();
        }
        heap.truncate(self.floor);
        self.settle(&[]);
    }

    /// Makes the last pass final, and copies the new spellings from its `input`.
    pub(super) fn settle(&mut self, input: &[u8]) {
        self.json.truncate(self.settled_bytes());
        let spelling = |entry: &Entry| input.get(entry.spelling.clone()).unwrap_or_default();
        let fresh = &mut self.entries[self.settled..];
        let needed = self.json.len() + fresh.iter().map(|it| spelling(it).len()).sum::<usize>();
        reserve(&mut self.json, needed);
        for entry in fresh {
            let start = self.json.len();
            self.json.extend_from_slice(spelling(entry));
            entry.spelling = start..self.json.len();
        }
        self.settled = self.entries.len();
        self.cut = None;
        self.cut_entries.clear();
    }

    /// Sizes the buffers for the most that they have held: doubling would waste half of a long
    /// conversation's memory, and a first cut must find room.
    pub(super) fn fit(&mut self, heap: &mut Heap) {
        fit(heap, &mut self.peak);
        reserve(&mut self.json, heap.size());
        reserve(&mut self.cut_entries, self.entries.len());
    }

    /// Where the first `count` entries end in the heap.
    fn end_of(&self, count: usize) -> HeapMark {
        self.entries[..count].last().map(|entry| entry.end).unwrap_or_default()
    }

    fn settled_bytes(&self) -> usize {
        self.entries[..self.settled].last().map_or(0, |entry| entry.spelling.end)
    }
}

/// Gives back what doubling added to a heap, beyond the most that it has held.
pub(super) fn fit(heap: &mut Heap, peak: &mut HeapMark) {
    note_peak(heap, peak);
    let (text, nodes) = (with_slack(peak.text + BLOCK), with_slack(peak.nodes));
    if heap.text.capacity() > with_slack(text) {
        heap.text.shrink_to(text);
    }
    if heap.nodes.capacity() > with_slack(nodes) {
        heap.nodes.shrink_to(nodes);
    }
}

fn note_peak(heap: &Heap, peak: &mut HeapMark) {
    peak.text = peak.text.max(heap.text.len());
    peak.nodes = peak.nodes.max(heap.nodes.len());
}

/// Whether no template can tell two values of `heap` apart.
fn same(heap: &Heap, a: Value, b: Value) -> bool {
    a.kind() == b.kind()
        && match a.kind() {
            Kind::Str | Kind::BigInt => a == b || heap.text_of(a) == heap.text_of(b),
            Kind::List | Kind::Map => {
                let mut items = heap.nodes_of(a).iter().zip(heap.nodes_of(b));
                a.len() == b.len() && items.all(|(&a, &b)| same(heap, a, b))
            }
            _ => a == b,
        }
}

/// Mends `value`, whose text and nodes end the heap and were moved `from` one place `to` another.
fn relocate(heap: &mut Heap, value: Value, from: HeapMark, to: HeapMark) -> Value {
    let space = heap.space;
    let moved = |value: Value| match value.kind() {
        _ if value.space() != space => value,
        Kind::Str | Kind::BigInt => value.at(value.start() - from.text + to.text, value.len()),
        _ => value.at(value.start() - from.nodes + to.nodes, value.len()),
    };
    if from != to {
        heap.nodes[to.nodes..].iter_mut().for_each(|node| *node = moved(*node));
    }
    moved(value)
}
