//! Reads values, and notes how far into the messages the template has looked.

use std::cell::Cell;
use std::hint::cold_path;

use super::arena::Arena;
use crate::error::{Error, Result};
use crate::limits::Limits;
use crate::value::{
    Author, Flag, Form, Kind, MAX_UNINDEXED, Mark, Space, Value, Word, key_order, marks_in,
};

/// The spaces that do not change during a render.
pub(crate) const FIXED: usize = Space::ARENA.0 as usize;

/// Everything that values point into.
pub(crate) struct Store<'r> {
    pub(super) texts: [&'r str; FIXED],
    pub(super) nodes: [&'r [Value]; FIXED],
    /// The authors within the shaped strings that join several messages.
    pub(super) joined: &'r [Mark],
    pub(crate) arena: &'r mut Arena,
    pub(crate) limits: &'r Limits,
    /// How many leading messages the code so far depends on. One more than there are, if it
    /// depends on where they end.
    pub(crate) reach: Cell<usize>,
    pub(super) steps: Cell<u64>,
}

/// Values always point inside their space. Saying so makes each check one branch that is never
/// taken, rather than a chain of conditional moves.
#[inline(always)]
fn inside<T: Default>(found: Option<T>) -> T {
    found.unwrap_or_else(|| {
        cold_path();
        T::default()
    })
}

impl Store<'_> {
    /// The text of a string, the digits of a big integer or the name of an undefined value.
    #[inline]
    pub(crate) fn text(&self, value: Value) -> &str {
        inside(self.space_text(value.space()).get(value.start()..value.end()))
    }

    #[inline]
    pub(crate) fn space_text(&self, space: Space) -> &str {
        match self.texts.get(usize::from(space.0)) {
            Some(text) => text,
            None => self.made_text(space),
        }
    }

    // Out of line, since every operation in generated code would hold a copy.
    #[cold]
    #[inline(never)]
    fn made_text(&self, space: Space) -> &str {
        &self.arena.heap(space).text
    }

    #[cold]
    #[inline(never)]
    fn made_nodes(&self, space: Space) -> &[Value] {
        &self.arena.heap(space).nodes
    }

    /// [`Store::text`], without checking character boundaries.
    #[inline]
    pub(crate) fn bytes(&self, value: Value) -> &[u8] {
        let text = self.space_text(value.space()).as_bytes();
        inside(text.get(value.start()..value.end()))
    }

    #[inline]
    pub(crate) fn space_nodes(&self, space: Space) -> &[Value] {
        match self.nodes.get(usize::from(space.0)) {
            Some(nodes) => nodes,
            None => self.made_nodes(space),
        }
    }

    /// The node at `offset` from a container's or an object's start.
    #[inline]
    pub(crate) fn node(&self, value: Value, offset: usize) -> Value {
        inside(self.space_nodes(value.space()).get(value.start() + offset).copied())
    }

    /// The keys and values of a dict.
    #[inline]
    pub(crate) fn pairs(&self, map: Value) -> &[[Value; 2]] {
        let nodes = self.space_nodes(map.space()).get(map.start()..map.start() + 2 * map.len());
        inside(nodes).as_chunks().0
    }

    /// An item of a list or a range. `index` is below its [`Value::count`].
    #[inline(always)]
    pub(crate) fn nth(&self, list: Value, index: usize) -> Value {
        if list.is(Kind::Range) {
            let (start, _, step) = list.bounds();
            return Value::int(start + step * index as i64);
        }
        let index = if list.has(Flag::REVERSED) { list.len() - 1 - index } else { index };
        if !list.is_view() {
            self.node(list, index)
        } else if list.is_form(Form::Items) {
            let pair = list.with_form(Form::Tuple).with_if(Flag::REVERSED, false);
            pair.at(list.start() + 2 * index, 2)
        } else {
            self.node(list, 2 * index + usize::from(list.is_form(Form::Values)))
        }
    }

    /// A field of a message that has `role` and then `content`, as most do: one of those two, or
    /// any other word if the message has no more.
    #[inline(always)]
    pub(crate) fn usual_field(&self, value: Value, key: Value) -> Option<Value> {
        if key.word_id() == 0 || !value.is_in(Kind::Map, Space::SENT) || value.len() < 2 {
            return None;
        }
        let nodes = self.nodes[usize::from(Space::SENT.0)].get(value.start()..value.start() + 4)?;
        if key.is_word(Word::Role) {
            nodes[0].is_like(key).then_some(nodes[1])
        } else if nodes[2].is_like(key) {
            Some(nodes[3])
        } else {
            (value.len() == 2 && !nodes[0].is_like(key)).then_some(Value::undefined(key))
        }
    }

    /// The value of a string key in a dict.
    #[inline]
    pub(crate) fn get(&self, map: Value, key: Value) -> Option<Value> {
        if key.word_id() != 0 && map.len() <= MAX_UNINDEXED {
            self.pairs(map).iter().find(|[found, _]| found.is_like(key)).map(|pair| pair[1])
        } else if map.len() == 0 {
            None
        } else {
            self.get_by_text(map, key)
        }
    }

    #[inline(never)]
    fn get_by_text(&self, map: Value, key: Value) -> Option<Value> {
        let pairs = self.pairs(map);
        let compared = if map.has(Flag::INDEXED) { 8 } else { pairs.len() };
        self.owe(compared * (16 + key.len()) / 256);
        if map.has(Flag::INDEXED) {
            let start = map.node_range().end;
            let index = self.space_nodes(map.space()).get(start..start + pairs.len())?;
            let key = self.text(key);
            let found =
                index.binary_search_by(|at| key_order(self.text(pairs[at.start()][0]), key));
            return found.ok().map(|at| pairs[index[at].start()][1]);
        }
        let matches = |found: Value| found.is(Kind::Str) && self.same_text(found, key);
        pairs.iter().find(|[found, _]| matches(*found)).map(|pair| pair[1])
    }

    /// Whether two strings are equal.
    #[inline]
    pub(crate) fn same_text(&self, a: Value, b: Value) -> bool {
        if a.word_id() != 0 && b.word_id() != 0 {
            a.is_like(b)
        } else {
            a.len() == b.len() && self.same_bytes(a, b)
        }
    }

    #[inline(never)]
    fn same_bytes(&self, a: Value, b: Value) -> bool {
        self.bytes(a) == self.bytes(b)
    }

    /// Notes that the template depends on the first `count` messages, or on there being fewer.
    #[inline]
    pub(crate) fn note(&self, count: usize) {
        if count > self.reach.get() {
            self.reach.set(count.min(self.message_count() + 1));
        }
    }

    #[inline]
    pub(crate) fn message_count(&self) -> usize {
        self.nodes[usize::from(Space::COMMON.0)].len()
    }

    /// An item of a history, which depends on no later message.
    #[inline]
    pub(crate) fn message(&self, history: Value, index: usize) -> Option<Value> {
        let index = history.start().saturating_add(index);
        self.note(index.saturating_add(1));
        self.nodes[usize::from(Space::COMMON.0)].get(index).copied()
    }

    /// Turns a history into an ordinary list, which depends on every message. Other values pass.
    #[inline]
    pub(crate) fn settle(&self, value: Value) -> Value {
        if !value.is(Kind::History) {
            return value;
        }
        self.note(usize::MAX);
        self.close(value)
    }

    /// A history as a list. The caller must note what it reads.
    #[inline]
    pub(crate) fn close(&self, history: Value) -> Value {
        let start = history.start().min(self.message_count());
        Value::span(Kind::List, Space::COMMON, start, self.message_count() - start)
    }

    /// The marks of a string, placed as if it started at `to`.
    pub(crate) fn marks(&self, text: Value, to: usize) -> impl Iterator<Item = Mark> {
        let made = text.space() >= Space::ARENA;
        let marks = match text.space() {
            Space::SHAPED => self.joined,
            space if made => &self.arena.heap(space).marks,
            _ => &[],
        };
        let mut parts = marks_in(marks, text.start()..text.end(), to).peekable();
        let is_whole = !made && text.len() > 0 && parts.peek().is_none();
        let whole = Mark { start: to, end: to + text.len(), author: text.author() };
        parts.chain((is_whole && whole.author != Author::TEMPLATE).then_some(whole))
    }

    /// Who wrote a scalar, a string or a container of the request. A string with several
    /// authors counts as the request's.
    pub(crate) fn author(&self, value: Value) -> Author {
        match value.kind() {
            Kind::Str => (self.marks(value, 0).map(|mark| mark.author))
                .find(|&author| author != Author::GENERATION)
                .unwrap_or(Author::TEMPLATE),
            Kind::Range | Kind::Macro => Author::TEMPLATE,
            _ => value.author(),
        }
    }

    /// Counts steps where no error can be given. The next [`Store::spend`] fails instead.
    #[inline]
    pub(crate) fn owe(&self, steps: usize) {
        self.steps.set(self.steps.get().saturating_add(steps as u64));
    }

    /// Counts work that the size of the operands does not bound.
    #[inline]
    pub(crate) fn spend(&self, steps: u64) -> Result<()> {
        self.steps.set(self.steps.get().saturating_add(steps));
        if self.steps.get() > self.limits.steps {
            return Err(Error::limit("the template ran past", "steps", self.limits.steps));
        }
        Ok(())
    }
}
