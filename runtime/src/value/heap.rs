//! The reusable buffers behind one space.

use std::cmp::Ordering;
use std::ops::Range;

use super::{Author, Flag, Kind, Space, Value, WORD_TEXT, Word};

/// Dicts with more pairs than this get an index, so that lookups are not linear.
pub(crate) const MAX_UNINDEXED: usize = 24;

/// A range of text that the template did not write.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct Mark {
    pub(crate) start: usize,
    pub(crate) end: usize,
    pub(crate) author: Author,
}

impl Mark {
    /// Whether it names an author. Such marks never overlap; those of generation blocks may.
    pub(crate) fn is_authorship(&self) -> bool {
        self.author != Author::GENERATION
    }
}

/// The marks that touch `range`, cut to it and moved so that the range starts at `to`.
pub(crate) fn marks_in(
    marks: &[Mark],
    range: Range<usize>,
    to: usize,
) -> impl Iterator<Item = Mark> {
    let Range { start, end } = range;
    marks[marks.partition_point(|mark| mark.end <= start)..]
        .iter()
        .take_while(move |mark| mark.start < end && start < end)
        .map(move |mark| Mark {
            start: mark.start.max(start) - start + to,
            end: mark.end.min(end) - start + to,
            author: mark.author,
        })
}

/// The order of an indexed dict's keys.
pub(crate) fn key_order(a: &str, b: &str) -> Ordering {
    a.len().cmp(&b.len()).then_with(|| a.cmp(b))
}

/// How full a heap was.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub(crate) struct HeapMark {
    pub(crate) text: usize,
    pub(crate) nodes: usize,
}

/// Buffers that filling a heap needs, kept so that it allocates nothing the next time.
#[derive(Clone, Debug, Default)]
pub(crate) struct Workspace {
    /// The items of the containers that are still open.
    pub(crate) stack: Vec<Value>,
    /// Where the JSON parser decodes a string with escapes.
    pub(crate) tape: Vec<u8>,
    /// The size so far of an input whose length is not known beforehand.
    pub(crate) bytes_read: usize,
}

impl Workspace {
    /// Takes the buffers out for one input.
    #[inline]
    pub(crate) fn take(&mut self) -> Self {
        self.stack.clear();
        self.bytes_read = 0;
        std::mem::take(self)
    }
}

/// Text and nodes that only grow or are cut back, so that values into them stay valid.
#[derive(Clone, Debug)]
pub(crate) struct Heap {
    pub(crate) space: Space,
    pub(crate) text: String,
    pub(crate) nodes: Vec<Value>,
    /// Authors of text that has several, in order of their ends. The arena keeps them only if
    /// spans are asked for.
    pub(crate) marks: Vec<Mark>,
    pub(crate) work: Workspace,
}

impl Heap {
    pub(crate) const fn new(space: Space) -> Self {
        let work = Workspace { stack: Vec::new(), tape: Vec::new(), bytes_read: 0 };
        Self { space, text: String::new(), nodes: Vec::new(), marks: Vec::new(), work }
    }

    #[inline]
    pub(crate) fn mark(&self) -> HeapMark {
        HeapMark { text: self.text.len(), nodes: self.nodes.len() }
    }

    #[inline]
    pub(crate) fn clear(&mut self) {
        self.text.clear();
        self.nodes.clear();
        self.marks.clear();
    }

    pub(crate) fn truncate(&mut self, mark: HeapMark) {
        self.text.truncate(mark.text);
        self.nodes.truncate(mark.nodes);
        self.marks.truncate(self.marks.partition_point(|kept| kept.end <= mark.text));
    }

    /// Bytes in use.
    #[inline]
    pub(crate) fn size(&self) -> usize {
        self.text.len() + size_of_val(self.nodes.as_slice())
    }

    /// Bytes allocated.
    pub(crate) fn capacity(&self) -> usize {
        self.text.capacity()
            + self.work.tape.capacity()
            + (self.nodes.capacity() + self.work.stack.capacity()) * size_of::<Value>()
            + self.marks.capacity() * size_of::<Mark>()
    }

    /// The text of a word, or of a string in this heap.
    #[inline]
    pub(crate) fn text_of(&self, value: Value) -> &str {
        let text = if value.space() == Space::COMMON { WORD_TEXT } else { &self.text };
        text.get(value.start()..value.end()).unwrap_or_default()
    }

    /// The items, or the keys and values, of a container in this heap.
    #[inline]
    pub(crate) fn nodes_of(&self, value: Value) -> &[Value] {
        self.nodes.get(value.node_range()).unwrap_or_default()
    }

    #[inline]
    pub(crate) fn push_str(&mut self, text: &str) -> Value {
        let start = self.text.len();
        self.text.push_str(text);
        Value::span(Kind::Str, self.space, start, text.len())
    }

    /// Stores a string that is likely to be a word, as every key must be stored.
    #[inline]
    pub(crate) fn push_key(&mut self, text: &str) -> Value {
        Word::find(text).map_or_else(|| self.push_str(text), Value::word)
    }

    #[inline]
    pub(crate) fn push_list(&mut self, items: &[Value]) -> Value {
        let start = self.nodes.len();
        self.nodes.extend_from_slice(items);
        Value::span(Kind::List, self.space, start, items.len())
    }

    /// Stores keys and values whose keys are known to differ.
    #[inline]
    pub(crate) fn push_pairs(&mut self, pairs: &[Value]) -> Value {
        let list = self.push_list(pairs);
        list.as_kind(Kind::Map).at(list.start(), pairs.len() / 2)
    }

    /// Stores keys and values whose keys came from [`Heap::push_key`]. As in Python, a repeated
    /// key keeps its first place and its last value. `pairs` is left in any order.
    #[inline]
    pub(crate) fn push_map(&mut self, pairs: &mut [Value]) -> Value {
        let pairs = pairs.as_chunks_mut::<2>().0;
        if pairs.len() > MAX_UNINDEXED {
            return self.push_indexed_map(pairs);
        }
        let mut kept = 0;
        for index in 0..pairs.len() {
            let [key, value] = pairs[index];
            let repeats = |[earlier, _]: &[Value; 2]| {
                earlier.is_like(key)
                    && (key.word_id() != 0
                        || earlier.len() == key.len()
                            && self.text_of(*earlier) == self.text_of(key))
            };
            if let Some(first) = pairs[..kept].iter().position(repeats) {
                pairs[first][1] = value;
            } else {
                pairs[kept] = [key, value];
                kept += 1;
            }
        }
        self.push_pairs(pairs[..kept].as_flattened())
    }

    #[cold]
    fn push_indexed_map(&mut self, pairs: &mut [[Value; 2]]) -> Value {
        let start = self.nodes.len();
        self.push_index(pairs);
        let mut first = 0;
        for place in start..self.nodes.len() {
            let index = self.nodes[place].start();
            if place > start && self.text_of(pairs[first][0]) == self.text_of(pairs[index][0]) {
                pairs[first][1] = pairs[index][1];
                pairs[index][0] = Value::UNDEFINED;
            } else {
                first = index;
            }
        }
        let mut kept = 0;
        for index in 0..pairs.len() {
            if pairs[index][0].is(Kind::Str) {
                pairs[kept] = pairs[index];
                kept += 1;
            }
        }
        self.nodes.truncate(start);
        let map = self.push_pairs(pairs[..kept].as_flattened());
        self.push_index(&pairs[..kept]);
        map.with(Flag::INDEXED)
    }

    /// Appends the indices of `pairs`, sorted by key and then by place.
    fn push_index(&mut self, pairs: &[[Value; 2]]) {
        let mut nodes = std::mem::take(&mut self.nodes);
        let start = nodes.len();
        nodes.extend((0..pairs.len() as i64).map(Value::int));
        let key = |index: &Value| self.text_of(pairs[index.start()][0]);
        nodes[start..]
            .sort_unstable_by(|a, b| key_order(key(a), key(b)).then(a.start().cmp(&b.start())));
        self.nodes = nodes;
    }
}
