//! Whether a call written while thinking was meant.

use super::cursor::{Cursor, Miss, Tag, next_marker};
use super::message::Stop;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Verdict {
    /// An answer follows the think block, or the turn never ended: the call is reasoning.
    Draft,
    /// The turn ends with the think block.
    Meant,
    /// The turn ends with no closing think tag, so the call is where thinking ended.
    EndsThinking,
}

/// Reads ahead from a call to the end of its think block, each byte once.
#[derive(Clone, Copy, Debug, Default)]
pub(super) struct Lookahead {
    read: usize,
    closed: bool,
}

impl Lookahead {
    /// `call` starts at the same place each time, and only grows.
    pub fn verdict(&mut self, call: Cursor<'_>, think_close: &Tag) -> Option<Verdict> {
        while !self.closed {
            self.read += next_marker(&call.rest[self.read..]);
            match call.skip(self.read).tag(think_close) {
                Ok(after) => (self.read, self.closed) = (call.rest.len() - after.rest.len(), true),
                Err(Miss::No) => self.read += 1,
                Err(Miss::Short(_)) => break,
            }
        }
        if self.closed {
            if !call.rest[self.read..].trim_ascii_start().is_empty() {
                return Some(Verdict::Draft);
            }
            self.read = call.rest.len();
        }
        Some(match call.stop? {
            Stop::Length => Verdict::Draft,
            Stop::EndOfTurn if self.closed => Verdict::Meant,
            Stop::EndOfTurn => Verdict::EndsThinking,
        })
    }
}
