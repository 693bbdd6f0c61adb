//! Makes strings, containers and objects in the arena.

use super::Context;
use crate::error::{Error, Result};
use crate::value::{Flag, Form, Heap, Kind, Space, Value, marks_in};

impl Context<'_> {
    /// Fails if `bytes` more would take the render past its memory. Operations whose result can
    /// be far larger than their operands ask first.
    #[inline]
    pub(crate) fn afford(&self, bytes: usize) -> Result<()> {
        let limit = self.store.limits.memory_bytes;
        let used = self.store.arena.size() + size_of_val(self.stack.as_slice());
        if used.saturating_add(bytes) > limit {
            return Err(Error::limit(
                "the template's values are larger than",
                "memory_bytes",
                limit,
            ));
        }
        Ok(())
    }

    /// Takes what was written since `start` out of the output, as a string.
    pub fn capture(&mut self, start: usize) -> Result<Value> {
        self.afford(self.out.text.len() - start)?;
        Ok(Self::move_text(self.out, start, &mut self.store.arena.main))
    }

    fn move_text(out: &mut super::Output, start: usize, heap: &mut Heap) -> Value {
        if out.tracing {
            heap.marks.extend(marks_in(&out.marks, start..out.text.len(), heap.text.len()));
        }
        let text = heap.push_str(out.text.get(start..).unwrap_or_default());
        out.truncate(start);
        text
    }

    /// The string that `write` writes.
    #[inline]
    pub(crate) fn build(&mut self, write: impl FnOnce(&mut Self) -> Result<()>) -> Result<Value> {
        let start = self.position();
        write(self)?;
        self.capture(start)
    }

    /// A string of the template's own.
    pub(crate) fn string(&mut self, text: &str) -> Result<Value> {
        self.afford(text.len())?;
        Ok(self.store.arena.main.push_str(text))
    }

    /// Joins strings.
    pub(crate) fn join_texts(&mut self, parts: &[Value]) -> Result<Value> {
        let len = parts.iter().map(|part| part.len()).sum();
        if let Some(only) = parts.iter().find(|part| part.len() == len) {
            return Ok(only.with_if(Flag::MARKUP, false));
        }
        self.afford(len)?;
        let (fixed, heap) = (&self.store.texts, &mut self.store.arena.main);
        if self.out.tracing || parts.iter().any(|part| part.space() > Space::ARENA) {
            return self.build(|cx| {
                parts.iter().for_each(|&part| cx.write(part));
                Ok(())
            });
        }
        let start = heap.text.len();
        for part in parts {
            let range = part.start()..part.end();
            match fixed.get(usize::from(part.space().0)) {
                Some(text) => heap.text.push_str(text.get(range).unwrap_or_default()),
                None => heap.text.extend_from_within(range),
            }
        }
        Ok(Value::span(Kind::Str, Space::ARENA, start, len))
    }

    /// Joins strings in a lane. If `first` already ends that lane, it is not copied.
    pub(crate) fn extend_text(
        &mut self,
        lane: usize,
        first: Value,
        rest: &[Value],
    ) -> Result<Value> {
        let heap = self.store.arena.lane(lane);
        let in_place = first.space() == heap.space && first.end() == heap.text.len();
        let kept = if in_place { first.len() } else { 0 };
        let len = first.len() + rest.iter().map(|part| part.len()).sum::<usize>();
        self.afford(len - kept)?;
        self.store.arena.lane_bytes += len - kept;
        let start = self.position();
        if !in_place {
            self.write(first);
        }
        rest.iter().for_each(|&part| self.write(part));
        let added = Self::move_text(self.out, start, self.store.arena.lane(lane));
        Ok(added.at(added.start() - kept, len))
    }

    /// Joins two lists in a lane. If `first` already ends that lane, it is not copied.
    pub(crate) fn extend_list(&mut self, lane: usize, first: Value, rest: Value) -> Result<Value> {
        let heap = self.store.arena.lane(lane);
        let in_place = first.space() == heap.space
            && first.end() == heap.nodes.len()
            && !first.has(Flag::REVERSED);
        let start = self.stack.len();
        if !in_place {
            self.push_items(first)?;
        }
        self.push_items(rest)?;
        self.store.arena.lane_bytes += size_of_val(&self.stack[start..]);
        let added = self.store.arena.lane(lane).push_list(&self.stack[start..]);
        self.stack.truncate(start);
        let len = first.len() + rest.len();
        let mutable = first.has(Flag::MUTABLE) || rest.has(Flag::MUTABLE);
        Ok(added.at(added.end() - len, len).with_if(Flag::MUTABLE, mutable))
    }

    /// Pushes the items of a list or a range on the stack.
    pub(crate) fn push_items(&mut self, list: Value) -> Result<()> {
        self.afford(list.count() * size_of::<Value>())?;
        self.stack.extend((0..list.count()).map(|index| self.store.nth(list, index)));
        Ok(())
    }

    /// A list of `items`.
    pub(crate) fn list(&mut self, items: &[Value]) -> Result<Value> {
        self.afford(size_of_val(items))?;
        Ok(Self::store_list(&mut self.store.arena.main, items))
    }

    /// Takes what was pushed on the stack since `start`, as a list.
    pub(crate) fn collect(&mut self, start: usize) -> Result<Value> {
        self.afford(0)?;
        let list = Self::store_list(&mut self.store.arena.main, &self.stack[start..]);
        self.stack.truncate(start);
        Ok(list)
    }

    fn store_list(heap: &mut Heap, items: &[Value]) -> Value {
        let mutable = items.iter().any(|item| item.has(Flag::MUTABLE));
        heap.push_list(items).with_if(Flag::MUTABLE, mutable)
    }

    /// Takes the keys and values pushed on the stack since `start`, as a dict. The keys must
    /// differ, and each string key must have been through [`Context::key`].
    pub(crate) fn collect_map(&mut self, start: usize) -> Result<Value> {
        let list = self.collect(start)?;
        Ok(list.as_kind(Kind::Map).at(list.start(), list.len() / 2))
    }

    /// A value as a dict key: lookups rely on every word among the keys being recognised.
    pub(crate) fn key(&self, key: Value) -> Value {
        let word = key.is(Kind::Str).then(|| crate::value::Word::find(self.store.text(key)));
        word.flatten().map_or(key, |word| Value::word(word).by(self.store.author(key)))
    }

    /// An object with these fields.
    pub(crate) fn object(&mut self, form: Form, fields: &[Value]) -> Result<Value> {
        Ok(self.list(fields)?.as_kind(Kind::Object).with_form(form).with(Flag::MUTABLE))
    }

    /// Overwrites a node of an object, or of a dict that only an object holds.
    pub(crate) fn overwrite(&mut self, holder: Value, offset: usize, value: Value) {
        let (arena, index) = (&mut *self.store.arena, holder.start() + offset);
        if let Some(node) = arena.main.nodes.get_mut(index) {
            *node = value;
            arena.first_overwritten = arena.first_overwritten.min(index);
        }
    }
}
