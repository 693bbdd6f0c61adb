//! Whether calls inside a code fence or a value are examples.
//!
//! A real call ends the turn. Models leave fences open and write the format's own tags in values,
//! so what comes after a call says more about it than what came before.

use super::cursor::{Cursor, Miss, next_marker};
use super::grammar::Grammar;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Sequel {
    /// Other text follows the calls.
    Text,
    /// The output ends with them.
    End,
    /// The last of them has no closing tag.
    Unclosed,
}

/// Reads ahead over groups of calls that follow one another, each byte once.
#[derive(Clone, Copy, Debug, Default)]
pub(super) struct Run {
    read: usize,
    open: bool,
    /// Where the last closing tag ends.
    pub closed_len: usize,
}

impl Run {
    /// `calls` starts at the same opening tag each time, and only grows.
    pub fn sequel(&mut self, calls: Cursor<'_>, grammar: &Grammar) -> Option<Sequel> {
        loop {
            let rest = &calls.rest[self.read..];
            self.read += match self.open {
                true => next_marker(rest),
                false => rest.len() - rest.trim_ascii_start().len(),
            };
            let at = calls.skip(self.read);
            let after = match (at.tag(&grammar.group_open), at.tag(&grammar.group_close)) {
                (Ok(after), _) if !self.open => after,
                (_, Ok(after)) if self.open => after,
                (Ok(_), _) => return Some(Sequel::Unclosed),
                (Err(Miss::Short(_)), _) | (_, Err(Miss::Short(_))) if self.open => {
                    return calls.stop.and(Some(Sequel::Unclosed));
                }
                (Err(Miss::Short(_)), _) => return calls.stop.and(Some(Sequel::End)),
                _ if self.open => {
                    self.read += 1;
                    continue;
                }
                _ => return Some(Sequel::Text),
            };
            self.read = calls.rest.len() - after.rest.len();
            if self.open {
                self.closed_len = self.read;
            }
            self.open = !self.open;
        }
    }
}
