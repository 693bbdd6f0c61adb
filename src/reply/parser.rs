//! The public face of the parser: chunks in, deltas out.

use std::hash::{BuildHasher, RandomState};

use super::cursor::{Awaited, Cursor};
use super::format::Format;
use super::grammar::Grammar;
use super::machine::Machine;
use super::message::{Delta, Message, Stop};
use super::tools::Tools;

/// Parses a model's replies, one after another, as they stream.
///
/// For each reply call [`start`](Self::start), [`push`](Self::push) every chunk, and then
/// [`finish`](Self::finish). Any text parses, and the message does not depend on where the chunks
/// end. The buffers are reused, so a warm parser allocates nothing.
#[derive(Clone, Debug)]
pub struct Parser {
    grammar: Grammar,
    machine: Machine,
    /// Text whose meaning depends on what follows it.
    held: String,
    /// How much of the end of `held` may be the end-of-turn marker, and is kept from the machine.
    turn_end: usize,
    starts_in_reasoning: bool,
}

impl Parser {
    /// A parser that is ready for a reply that starts outside reasoning.
    pub fn new(format: Format, tools: Tools) -> Self {
        let (grammar, machine, held) =
            (Grammar::new(&format, tools), Machine::default(), String::new());
        let mut parser = Self { grammar, machine, held, turn_end: 0, starts_in_reasoning: false };
        parser.start_in_reasoning(false);
        parser
    }

    /// Replaces the tools, for a request that declares others. Call it between replies.
    pub fn set_tools(&mut self, tools: Tools) {
        self.grammar.tools = tools;
    }

    /// Begins the reply to `prompt`. It starts in reasoning if the prompt's last turn leaves a
    /// think block open.
    pub fn start(&mut self, prompt: &str) {
        self.start_in_reasoning(self.grammar.ends_in_reasoning(prompt));
    }

    /// Begins a reply whose prompt is not at hand.
    pub fn start_in_reasoning(&mut self, in_reasoning: bool) {
        self.starts_in_reasoning = in_reasoning;
        self.held.clear();
        self.turn_end = 0;
        self.machine.restart(&self.grammar, in_reasoning);
        self.set_reply_id(RandomState::new().hash_one(()));
    }

    /// Makes this reply's call ids from `id` and not from a random number, for output that must be
    /// repeatable. Call it after starting, with another `id` for each reply of a conversation.
    pub fn set_reply_id(&mut self, id: u64) {
        self.machine.reply_id = id;
    }

    /// Reads the next chunk. Text that may still become a marker comes out in a later delta.
    ///
    /// After [`finish`](Self::finish), this begins a new reply that starts as the last one did.
    #[inline]
    pub fn push(&mut self, chunk: &str) -> Delta<'_> {
        if self.message().finish_reason().is_some() {
            self.start_in_reasoning(self.starts_in_reasoning);
        }
        let mark = self.message().mark();
        self.take(chunk);
        self.message().since(mark)
    }

    /// Ends the reply. The delta has whatever was held back, and the finish reason.
    ///
    /// A second call changes nothing and returns an empty delta.
    pub fn finish(&mut self, stop: Stop) -> Delta<'_> {
        let mark = self.message().mark();
        if self.message().finish_reason().is_none() {
            self.read("", Some(stop));
            self.machine.finish(&self.grammar, stop);
        }
        self.message().since(mark)
    }

    /// The message so far.
    #[inline]
    pub fn message(&self) -> &Message {
        &self.machine.message
    }

    fn take(&mut self, chunk: &str) {
        if self.held.is_empty() {
            if !self.machine.read_plain(&self.grammar, chunk) {
                self.read(chunk, None);
            }
        } else if self.turn_end == 0 && self.machine.awaited.take(chunk) {
            self.held.push_str(chunk);
        } else {
            self.read(chunk, None);
        }
    }

    fn read(&mut self, chunk: &str, stop: Option<Stop>) {
        let Self { grammar, machine, held, turn_end, .. } = self;
        machine.awaited = Awaited::default();
        let mut read = |text: &str| {
            let unchecked = &text.as_bytes()[text.len() - chunk.len() - *turn_end..];
            *turn_end = grammar.turn_end_len(unchecked, stop.is_some());
            let rest = &text[..text.len() - *turn_end];
            rest.len() - machine.read(grammar, Cursor { rest, stop }).rest.len()
        };
        if held.is_empty() {
            let used = read(chunk);
            if used < chunk.len() {
                held.push_str(&chunk[used..]);
            }
        } else {
            held.push_str(chunk);
            match read(held) {
                0 => {}
                used if used == held.len() => held.clear(),
                used => _ = held.drain(..used),
            }
        }
    }
}
