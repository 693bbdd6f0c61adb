//! Builds one value in a heap, whatever form it came in.

use crate::error::{Error, Result};
use crate::limits::Limits;
use crate::scan::specials_at_end;
use crate::value::{Author, Flag, Heap, Kind, Value, Word, Workspace};

/// Builds one value in a heap. Containers gather their items on a stack until they close.
pub(crate) struct Builder<'a> {
    pub(super) heap: &'a mut Heap,
    pub(super) work: &'a mut Workspace,
    pub(super) author: Author,
    pub(super) limits: &'a Limits,
    /// How many containers are open, also around the value.
    pub(super) depth: usize,
}

impl Builder<'_> {
    /// `None`, a boolean or a number.
    #[inline]
    pub(super) fn scalar(&self, value: Value) -> Value {
        value.by(self.author)
    }

    /// A string. `plain` says that JSON is known to hold it without escapes.
    #[inline]
    pub(super) fn string(&mut self, text: &str, plain: bool) -> Value {
        self.heap.push_str(text).with_if(Flag::PLAIN, plain).by(self.author)
    }

    /// The string that `write` appends. It returns whether that is plain.
    #[inline(always)]
    pub(super) fn written_string(
        &mut self,
        write: impl FnOnce(&mut String) -> Result<bool>,
    ) -> Result<Value> {
        let start = self.heap.text.len();
        let plain = write(&mut self.heap.text)?;
        let text = Value::span(Kind::Str, self.heap.space, start, self.heap.text.len() - start);
        Ok(text.with_if(Flag::PLAIN, plain).by(self.author))
    }

    /// Counts a value with `bytes` of text against the size limit, as JSON would at the least.
    #[inline]
    pub(super) fn spend(&mut self, bytes: usize) -> Result<()> {
        self.work.bytes_read = self.work.bytes_read.saturating_add(bytes + 1);
        check_size(self.work.bytes_read, self.limits)
    }

    /// A string from an input whose size has not been checked. `wordy` is as for [`holds_word`].
    #[inline]
    pub(super) fn text(&mut self, text: &str, wordy: bool) -> Result<Value> {
        self.spend(text.len())?;
        if wordy && let Some(word) = Word::find(text) {
            return Ok(self.word(word));
        }
        // With the text before it, a short string fills a lane. Alone it is searched byte by byte.
        self.written_string(|heap| {
            heap.push_str(text);
            Ok(specials_at_end(heap.as_bytes(), text.len()) == Some(0))
        })
    }

    /// A key, or another string that is likely to be a word.
    #[inline]
    pub(super) fn key(&mut self, text: &str, plain: bool) -> Value {
        match Word::find(text) {
            Some(word) => self.word(word),
            None => self.string(text, plain),
        }
    }

    #[inline]
    pub(super) fn word(&self, word: Word) -> Value {
        Value::word(word).by(self.author)
    }

    /// The number that a JSON literal spells, as Python reads it.
    pub(super) fn number(&mut self, literal: &str) -> Result<Value> {
        let digits = literal.trim_prefix('-');
        let value = if let Ok(int) = literal.parse() {
            Value::int(int)
        } else if !digits.is_empty() && digits.bytes().all(|byte| byte.is_ascii_digit()) {
            self.heap.push_str(literal).as_kind(Kind::BigInt)
        } else {
            Value::float(literal.parse().map_err(Error::request)?)
        };
        Ok(self.scalar(value))
    }

    /// Opens a container. Returns what closes it.
    #[inline]
    pub(super) fn open(&mut self) -> Result<usize> {
        self.depth += 1;
        check_depth(self.depth, self.limits)?;
        Ok(self.work.stack.len())
    }

    /// Adds the result of `build` to the list that was opened at `start`.
    #[inline]
    pub(super) fn item(
        &mut self,
        start: usize,
        build: impl FnOnce(&mut Self) -> Result<Value>,
    ) -> Result<()> {
        let index = self.work.stack.len() - start;
        let item = build(self).map_err(|error| error.in_item(index))?;
        self.work.stack.push(item);
        Ok(())
    }

    /// Adds `key` and the result of `build` to the open dict.
    #[inline]
    pub(super) fn member(
        &mut self,
        key: Value,
        build: impl FnOnce(&mut Self) -> Result<Value>,
    ) -> Result<()> {
        let value = build(self).map_err(|error| error.in_field(self.heap.text_of(key)))?;
        self.work.stack.extend([key, value]);
        Ok(())
    }

    #[inline]
    pub(super) fn close_list(&mut self, start: usize) -> Value {
        let list = self.heap.push_list(&self.work.stack[start..]);
        self.close(start, list)
    }

    #[inline]
    pub(super) fn close_map(&mut self, start: usize) -> Value {
        let pairs = &mut self.work.stack[start..];
        // Most keys are words, which are told apart without their text. Any other has the id 0.
        let (mut seen, mut repeated) = (0u64, 0);
        for [key, _] in pairs.as_chunks().0 {
            let bit = 1 << (key.word_id() % 64);
            repeated |= seen & bit;
            seen |= bit;
        }
        let map =
            if repeated == 0 { self.heap.push_pairs(pairs) } else { self.heap.push_map(pairs) };
        self.close(start, map)
    }

    #[inline]
    fn close(&mut self, start: usize, container: Value) -> Value {
        self.work.stack.truncate(start);
        self.depth -= 1;
        container.by(self.author)
    }
}

/// Whether the string under `key` is likely to be a word, which templates will compare.
#[inline]
pub(super) fn holds_word(key: Value) -> bool {
    key.is_word(Word::Role) || key.is_word(Word::Type)
}

#[inline]
pub(super) fn check_depth(depth: usize, limits: &Limits) -> Result<()> {
    if depth > limits.depth {
        return Err(Error::limit("the request is nested deeper than", "depth", limits.depth));
    }
    Ok(())
}

#[inline]
pub(super) fn check_size(bytes: usize, limits: &Limits) -> Result<()> {
    if bytes > limits.body_bytes {
        return Err(Error::limit("the request is larger than", "body_bytes", limits.body_bytes));
    }
    Ok(())
}
