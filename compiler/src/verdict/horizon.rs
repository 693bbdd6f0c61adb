//! Which messages are known to be in both renders.
//!
//! A look at a nearby message is first assumed to succeed, as it does almost everywhere in a long
//! conversation. The assumption is noted, and the cases that it leaves out are proved afterwards.

use super::value::{Bounds, Text, WINDOW};

/// Where a pass's message is in the shorter conversation.
#[derive(Clone, Copy, PartialEq)]
pub(super) enum Phase {
    /// Followed by as many messages as the pass looks at.
    Far,
    /// Followed by fewer, but at least one.
    Near,
    Last,
}

/// The current pass of a loop over the messages.
#[derive(Clone, Copy)]
pub(super) struct Pass {
    /// How many messages the loop leaves out at the start.
    pub(super) skipped: Bounds,
    pub(super) phase: Phase,
    pub(super) is_first: bool,
    /// How many following messages the far passes have assumed.
    pub(super) assumed: i64,
}

impl Pass {
    /// Whether `count` messages surely follow this one.
    pub(super) fn is_followed_by(&mut self, count: i64) -> bool {
        match self.phase {
            Phase::Far if count <= WINDOW => {
                self.assumed = self.assumed.max(count);
                true
            }
            Phase::Far | Phase::Last => count <= 0,
            Phase::Near => count <= 1,
        }
    }

    /// The age of the message that is `back` before this one.
    pub(super) fn text(&self, back: i64) -> Text {
        if self.phase == Phase::Far || back > WINDOW { Text::Old } else { Text::Recent }
    }

    pub(super) fn index(&self, plus: i64) -> Bounds {
        if self.is_first {
            Bounds::exactly(plus)
        } else {
            Bounds { least: plus + 1, most: i64::MAX }
        }
    }
}

pub(super) struct Horizon {
    /// Whether the shorter conversation is taken to have as many messages as the template counts.
    is_long: bool,
    /// How many messages that has assumed.
    pub(super) assumed: i64,
    /// Innermost last.
    pub(super) passes: Vec<Pass>,
}

impl Horizon {
    pub(super) fn long() -> Self {
        Self { is_long: true, ..Self::short() }
    }

    pub(super) fn short() -> Self {
        Self { is_long: false, assumed: 1, passes: Vec::new() }
    }

    /// Whether there surely are `count` messages.
    pub(super) fn has(&mut self, count: i64) -> bool {
        if self.is_long && count <= WINDOW {
            self.assumed = self.assumed.max(count);
        }
        count <= self.assumed
    }
}
