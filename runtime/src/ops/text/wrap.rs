//! Jinja's `wordwrap`, which breaks lines as Python's `textwrap` does.

use std::ops::Range;

use super::argument::{self, string, switch, unsupported_markup};
use super::find::char_offset;
use super::split::line_at;
use crate::context::Context;
use crate::error::{Error, Result};
use crate::ops::unicode::{Class, is_space, is_word};
use crate::value::{Flag, Value};

/// `s | wordwrap`
pub fn wordwrap(
    text: Value,
    width: Value,
    break_long_words: Value,
    wrapstring: Value,
    break_on_hyphens: Value,
    cx: &mut Context<'_>,
) -> Result<()> {
    let newline = if wrapstring.is_absent() { cx.string("\n")? } else { wrapstring };
    let newline = string(newline, "wordwrap", &cx.store)?;
    if newline.has(Flag::MARKUP) {
        return Err(unsupported_markup("wordwrap"));
    }
    if string(text, "wordwrap", &cx.store)?.len() == 0 {
        return Ok(());
    }
    let rules = Rules {
        width: argument::width(width.or(Value::int(79)), "wordwrap", &cx.store)?,
        break_long_words: switch(break_long_words, true, cx),
        hyphens_end_chunks: break_on_hyphens.or(Value::bool(true)).as_bool() == Some(true),
        hyphens_break_long_words: switch(break_on_hyphens, true, cx),
    };
    if rules.width == 0 {
        return Err(Error::failed("`wordwrap` needs a width above 0"));
    }
    let mut from = 0;
    while from < text.len() {
        let (end, next) = line_at(cx.text(text), from);
        if from > 0 {
            cx.write(newline);
        }
        let paragraph = text.substring(from..end);
        let mut lines = Lines::new(cx.store.text(paragraph), rules);
        while let Some((line, is_first)) = lines.next_line() {
            if !is_first {
                cx.out.write(&cx.store, newline);
            }
            cx.out.write(&cx.store, paragraph.substring(line));
            cx.check_output()?;
        }
        cx.check_output()?;
        from = next;
    }
    Ok(())
}

#[derive(Clone, Copy)]
struct Rules {
    width: usize,
    break_long_words: bool,
    hyphens_end_chunks: bool,
    hyphens_break_long_words: bool,
}

/// Fills lines with the chunks of one paragraph: its words and its runs of whitespace.
struct Lines<'s> {
    text: &'s str,
    rules: Rules,
    /// What is left of the next chunk. Empty at the end of the text.
    chunk: Range<usize>,
    /// The characters in it.
    chunk_len: usize,
    /// Where its trailing whitespace starts.
    blank_from: usize,
    started: bool,
}

impl<'s> Lines<'s> {
    fn new(text: &'s str, rules: Rules) -> Self {
        let mut lines =
            Self { text, rules, chunk: 0..0, chunk_len: 0, blank_from: 0, started: false };
        lines.take_chunk();
        lines
    }

    /// Moves to the next chunk, and returns the one that was next.
    fn take_chunk(&mut self) -> Range<usize> {
        let start = self.chunk.end;
        let end = chunk_end(self.text, start, self.rules.hyphens_end_chunks);
        self.chunk_len = self.text[start..end].chars().count();
        self.blank_from = start + self.text[start..end].trim_end_matches(is_space).len();
        std::mem::replace(&mut self.chunk, start..end)
    }

    /// Takes the start of a chunk that is too long for any line, to fill `room` characters.
    fn break_chunk(&mut self, room: usize) -> Range<usize> {
        let chunk = &self.text[self.chunk.clone()];
        let mut piece = &chunk[..char_offset(chunk, room)];
        if self.rules.hyphens_break_long_words
            && let Some(hyphen) = piece.rfind('-')
            && piece[..hyphen].contains(|c| c != '-')
        {
            piece = &piece[..=hyphen];
        }
        self.chunk_len -= piece.chars().count();
        self.chunk.start += piece.len();
        self.chunk.start - piece.len()..self.chunk.start
    }

    /// The next line that is not empty, and whether it is the first.
    fn next_line(&mut self) -> Option<(Range<usize>, bool)> {
        while !self.chunk.is_empty() {
            if self.started && self.chunk.start >= self.blank_from {
                self.take_chunk();
            }
            let (start, mut room) = (self.chunk.start, self.rules.width);
            let mut last = start..start;
            while !self.chunk.is_empty() && self.chunk_len <= room {
                room -= self.chunk_len;
                last = self.take_chunk();
            }
            if self.chunk_len > self.rules.width {
                if self.rules.break_long_words {
                    last = self.break_chunk(room);
                } else if last.is_empty() {
                    last = self.take_chunk();
                }
            }
            let end =
                if self.text[last.clone()].chars().all(is_space) { last.start } else { last.end };
            if start < end {
                return Some((start..end, !std::mem::replace(&mut self.started, true)));
            }
        }
        None
    }
}

/// Where the chunk that starts at `start` ends.
fn chunk_end(text: &str, start: usize, at_hyphens: bool) -> usize {
    let is_gap = |c: char| matches!(c, '\t'..='\r' | ' ');
    let rest = &text[start..];
    if rest.starts_with(is_gap) {
        return text.len() - rest.trim_start_matches(is_gap).len();
    }
    if at_hyphens && let Some(len) = dash_at(text, start) {
        return start + len;
    }
    let ends = |&(at, c): &(usize, char)| {
        let hyphen_ends =
            || dash_at(text, start + at).is_some() || at > 1 && follows_hyphen(text, start + at);
        is_gap(c) || at_hyphens && hyphen_ends()
    };
    rest.char_indices().skip(1).find(ends).map_or(text.len(), |(at, _)| start + at)
}

/// The length of a dash of two or more hyphens that stands at `at` between words.
fn dash_at(text: &str, at: usize) -> Option<usize> {
    let (before, rest) = text.split_at(at);
    if !rest.starts_with("--") || !before.ends_with(|c| is_word(c) || "!\"'&.,?".contains(c)) {
        return None;
    }
    let after = rest.trim_start_matches('-');
    after.starts_with(is_word).then_some(rest.len() - after.len())
}

/// Whether `at` is just after the hyphen of a word with two letters on each side of it.
fn follows_hyphen(text: &str, at: usize) -> bool {
    fn two_letters(mut chars: impl Iterator<Item = char>) -> bool {
        let is_letter = |c: Option<char>| c.is_some_and(|c| is_word(c) && !Class::DECIMAL.has(c));
        let (first, second) = (chars.next(), chars.next());
        is_letter(first) && is_letter(if second == Some('-') { chars.next() } else { second })
    }
    let before = text[..at].strip_suffix('-');
    before
        .is_some_and(|before| two_letters(before.chars().rev()) && two_letters(text[at..].chars()))
}
