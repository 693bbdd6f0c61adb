//! Writes a value as JSON.

use std::fmt::NumBuffer;

use super::escape;
use crate::context::{Context, Output, Store};
use crate::error::{Error, Result};
use crate::ops::{fault, print, sorted_pairs};
use crate::scan::{BLOCK, push_prefix};
use crate::value::{Author, Flag, JSON_KEYS, Kind, Value};

/// A line break and a block of spaces.
const NEW_LINE: &str = "\n                                                                ";

/// The keywords of `json.dumps`.
#[derive(Clone, Copy, Default)]
pub(super) struct Style {
    pub(super) ascii: bool,
    pub(super) sorted: bool,
    /// One level of indentation: a string, and a number of spaces.
    pub(super) indent: Option<(Value, usize)>,
    /// Between items, and after a key.
    pub(super) separators: Option<[Value; 2]>,
}

/// With `USUAL` the style is the default and nobody asks for authors, so neither is looked at.
pub(super) struct Encoder<'c, 'r, const USUAL: bool> {
    store: &'c Store<'r>,
    out: &'c mut Output,
    stack: &'c mut Vec<Value>,
    style: Style,
    output_limit: usize,
}

impl<'c, 'r, const USUAL: bool> Encoder<'c, 'r, USUAL> {
    #[inline]
    pub(super) fn new(style: Style, cx: &'c mut Context<'r>) -> Self {
        let output_limit = cx.store.limits.output_bytes;
        Self { store: &cx.store, out: cx.out, stack: cx.stack, style, output_limit }
    }

    #[inline]
    pub(super) fn write(mut self, value: Value) -> Result<()> {
        let start = self.out.text.len();
        self.value(value, 0)?;
        self.store.spend((self.out.text.len() - start) as u64 / 16)
    }

    #[inline(always)]
    fn push(&mut self, text: &str) {
        self.out.text.push_str(text);
    }

    #[inline(always)]
    fn value(&mut self, value: Value, depth: usize) -> Result<()> {
        if value.is(Kind::Str) {
            self.string(value);
        } else {
            self.other(value, depth)?;
        }
        self.afford(0)
    }

    #[inline(always)]
    fn afford(&self, bytes: usize) -> Result<()> {
        if self.out.text.len().saturating_add(bytes) > self.output_limit {
            return Err(Error::limit("the JSON is larger than", "output_bytes", self.output_limit));
        }
        Ok(())
    }

    #[inline(always)]
    fn string(&mut self, text: Value) {
        self.push("\"");
        if !USUAL && (self.style.ascii || self.out.tracing) {
            let escape = if self.style.ascii { escape::ascii } else { escape::minimal };
            self.out.write_mapped(self.store, text, escape);
        } else if text.has(Flag::PLAIN) {
            self.out.text.push_str(self.store.text(text));
        } else {
            escape::minimal(self.store.text(text), &mut self.out.text);
        }
        self.push("\"");
    }

    fn other(&mut self, value: Value, depth: usize) -> Result<()> {
        let (value, start) = (self.store.settle(value), self.out.text.len());
        match value.kind() {
            Kind::Map if value.len() == 0 => self.push("{}"),
            Kind::Map => self.dict(value, fault::deeper(depth, self.store)?)?,
            Kind::List if !value.is_view() => {
                self.list(value, fault::deeper(depth, self.store)?)?
            }
            _ => self.scalar(value)?,
        }
        self.credit(start, value);
        Ok(())
    }

    /// Gives all of a value's text to its author, if that is not the template.
    #[inline]
    fn credit(&mut self, start: usize, value: Value) {
        if !USUAL && value.author() != Author::TEMPLATE {
            self.out.credit(self.store, start, value);
        }
    }

    #[inline(never)]
    fn scalar(&mut self, value: Value) -> Result<()> {
        match (value.as_int(), value.as_float(), value.as_bool()) {
            (Some(int), ..) => self.push(int.format_into(&mut NumBuffer::new())),
            (.., Some(true)) => self.push("true"),
            (.., Some(false)) => self.push("false"),
            (_, Some(f64::INFINITY), _) => self.push("Infinity"),
            (_, Some(f64::NEG_INFINITY), _) => self.push("-Infinity"),
            (_, Some(float), _) if float.is_nan() => self.push("NaN"),
            (_, Some(float), _) => print::float(float, &mut self.out.text),
            _ if value.is(Kind::None) => self.push("null"),
            _ if value.is(Kind::BigInt) => self.out.text.push_str(self.store.text(value)),
            _ => return Err(fault::object(value, "is not JSON serializable", self.store)),
        }
        Ok(())
    }

    #[inline]
    fn list(&mut self, list: Value, depth: usize) -> Result<()> {
        self.push("[");
        for index in 0..list.len() {
            self.start_item(index, depth)?;
            self.value(self.store.nth(list, index), depth)?;
        }
        if list.len() > 0 {
            self.new_line(depth - 1)?;
        }
        self.push("]");
        Ok(())
    }

    #[inline]
    fn dict(&mut self, map: Value, depth: usize) -> Result<()> {
        let pairs = self.store.pairs(map);
        self.push("{");
        if !USUAL && self.style.sorted {
            let start = self.stack.len();
            sorted_pairs::push(map, self.store, self.stack)?;
            for index in 0..pairs.len() {
                let at = start + 2 * index;
                self.pair([self.stack[at], self.stack[at + 1]], index, depth)?;
            }
            self.stack.truncate(start);
        } else {
            for (index, &pair) in pairs.iter().enumerate() {
                self.pair(pair, index, depth)?;
            }
        }
        self.new_line(depth - 1)?;
        self.push("}");
        Ok(())
    }

    #[inline(always)]
    fn pair(&mut self, [key, value]: [Value; 2], index: usize, depth: usize) -> Result<()> {
        // Most keys of a schema are words, which are at hand with their punctuation.
        if USUAL
            && key.is(Kind::Str)
            && let Some(keys) = JSON_KEYS.get(usize::from(key.word_id()).wrapping_sub(1))
        {
            self.push(keys[usize::from(index > 0)]);
            return self.value(value, depth);
        }
        self.start_item(index, depth)?;
        if key.is(Kind::Str) {
            self.string(key);
        } else {
            self.other_key(key)?;
        }
        match self.style.separators {
            Some([_, colon]) if !USUAL => self.out.write(self.store, colon),
            _ => self.push(": "),
        }
        self.value(value, depth)
    }

    #[cold]
    fn other_key(&mut self, key: Value) -> Result<()> {
        self.push("\"");
        let start = self.out.text.len();
        self.scalar(key)?;
        self.credit(start, key);
        self.push("\"");
        Ok(())
    }

    #[inline(always)]
    fn start_item(&mut self, index: usize, depth: usize) -> Result<()> {
        match self.style.separators {
            _ if index == 0 => {}
            Some([comma, _]) if !USUAL => self.out.write(self.store, comma),
            _ if !USUAL && self.style.indent.is_some() => self.push(","),
            _ => self.push(", "),
        }
        self.new_line(depth)
    }

    #[inline(always)]
    fn new_line(&mut self, depth: usize) -> Result<()> {
        if !USUAL && let Some((text, spaces)) = self.style.indent {
            self.afford((text.len() + spaces).saturating_mul(depth))?;
            let mut left = 1 + spaces * depth;
            push_prefix(&mut self.out.text, NEW_LINE, left.min(BLOCK));
            while left > BLOCK {
                left -= BLOCK;
                self.out.text.push_str(&NEW_LINE[1..=left.min(BLOCK)]);
            }
            if text.len() > 0 {
                (0..depth).for_each(|_| self.out.write(self.store, text));
            }
        }
        Ok(())
    }
}
