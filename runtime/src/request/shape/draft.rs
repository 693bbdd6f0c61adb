//! Builds strings, lists and dicts in the shaped heap, from values in any heap of the request.

use super::Shaper;
use crate::value::{Author, Heap, Kind, MAX_UNINDEXED, Space, Value, Word};

/// An unfinished list or dict: the stack from `start` on. Only the newest can be changed.
#[derive(Clone, Copy)]
pub(super) struct Draft {
    start: usize,
    pub(super) author: Author,
}

impl Shaper<'_> {
    /// The heap that `value` points into.
    #[inline]
    pub(super) fn heap(&self, value: Value) -> &Heap {
        match value.space() {
            Space::HEAD => self.head,
            Space::SHAPED => &self.out.heap,
            _ => self.sent,
        }
    }

    #[inline]
    pub(super) fn text(&self, text: Value) -> &str {
        self.heap(text).text_of(text)
    }

    /// Copies a string to the end of the shaped text.
    pub(super) fn append(&mut self, text: Value) {
        let to = &mut self.out.heap.text;
        match text.space() {
            Space::SHAPED => to.extend_from_within(text.start()..text.end()),
            Space::HEAD => to.push_str(self.head.text_of(text)),
            _ => to.push_str(self.sent.text_of(text)),
        }
    }

    /// The string that `write` adds to the shaped text.
    pub(super) fn string(&mut self, author: Author, write: impl FnOnce(&mut Self)) -> Value {
        let start = self.out.heap.text.len();
        write(self);
        Value::span(Kind::Str, Space::SHAPED, start, self.out.heap.text.len() - start).by(author)
    }

    #[inline]
    pub(super) fn draft(&self, author: Author) -> Draft {
        Draft { start: self.out.stack.len(), author }
    }

    /// Starts from the items, or the keys and values, of `container`.
    #[inline]
    pub(super) fn draft_from(&mut self, container: Value) -> Draft {
        let draft = self.draft(container.author());
        let heap = if container.space() == Space::SHAPED { &self.out.heap } else { self.sent };
        self.out.stack.extend_from_slice(heap.nodes_of(container));
        draft
    }

    #[inline]
    pub(super) fn drafted(&mut self, draft: Draft) -> &mut [Value] {
        &mut self.out.stack[draft.start..]
    }

    #[inline]
    fn find(&self, draft: Draft, key: Word) -> Option<usize> {
        let pairs = self.out.stack[draft.start..].as_chunks::<2>().0;
        pairs.iter().position(|pair| pair[0].is_word(key)).map(|at| draft.start + 2 * at)
    }

    #[inline]
    pub(super) fn get(&self, draft: Draft, key: Word) -> Option<Value> {
        self.find(draft, key).map(|at| self.out.stack[at + 1])
    }

    /// Sets a key. As in Python, it keeps its place, or else goes last.
    #[inline]
    pub(super) fn set(&mut self, draft: Draft, key: Word, value: Value) {
        match self.find(draft, key) {
            Some(at) => self.out.stack[at + 1] = value,
            None => self.out.stack.extend([Value::word(key).by(draft.author), value]),
        }
    }

    pub(super) fn remove(&mut self, draft: Draft, key: Word) -> Option<Value> {
        let at = self.find(draft, key)?;
        self.out.stack.drain(at..at + 2).next_back()
    }

    /// Drops the keys whose values are null. Returns whether there were any.
    #[inline]
    pub(super) fn remove_nulls(&mut self, draft: Draft) -> bool {
        let stack = &mut self.out.stack;
        let (mut kept, len) = (draft.start, stack.len());
        for at in (draft.start..len).step_by(2) {
            if !stack[at + 1].is(Kind::None) {
                (stack[kept], stack[kept + 1]) = (stack[at], stack[at + 1]);
                kept += 2;
            }
        }
        stack.truncate(kept);
        kept < len
    }

    #[inline]
    pub(super) fn discard(&mut self, draft: Draft) {
        self.out.stack.truncate(draft.start);
    }

    #[inline]
    pub(super) fn finish_list(&mut self, draft: Draft) -> Value {
        let list = self.out.heap.push_list(&self.out.stack[draft.start..]);
        self.discard(draft);
        list.by(draft.author)
    }

    #[inline]
    pub(super) fn finish_dict(&mut self, draft: Draft) -> Value {
        let dict = if self.drafted(draft).len() > 2 * MAX_UNINDEXED {
            self.store_indexed(draft)
        } else {
            self.out.heap.push_pairs(&self.out.stack[draft.start..])
        };
        self.discard(draft);
        dict.by(draft.author)
    }

    /// A heap can index only keys that it holds itself.
    #[cold]
    fn store_indexed(&mut self, draft: Draft) -> Value {
        for at in (draft.start..self.out.stack.len()).step_by(2) {
            let key = self.out.stack[at];
            if key.word_id() == 0 {
                self.out.stack[at] = self.string(key.author(), |this| this.append(key));
            }
        }
        self.out.heap.push_map(&mut self.out.stack[draft.start..])
    }

    /// A copy of a dict with one key set.
    #[inline]
    pub(super) fn with_field(&mut self, dict: Value, key: Word, value: Value) -> Value {
        let draft = self.draft_from(dict);
        self.set(draft, key, value);
        self.finish_dict(draft)
    }

    /// `{"type": kind, kind: value}`, the form of a text part, a tool and a call.
    pub(super) fn typed(&mut self, kind: Word, value: Value, author: Author) -> Value {
        let [key, kind] = [Word::Type, kind].map(|word| Value::word(word).by(author));
        self.out.heap.push_pairs(&[key, kind, kind, value]).by(author)
    }

    /// `original` if the draft still has its items, or else a new list.
    #[inline]
    pub(super) fn finish_list_like(&mut self, draft: Draft, original: Value) -> Value {
        if self.out.stack[draft.start..] != *self.sent.nodes_of(original) {
            return self.finish_list(draft);
        }
        self.discard(draft);
        original
    }
}
