//! Steps through the items of a `for` loop.

use super::Context;
use crate::error::Result;
use crate::value::{Kind, Value};

/// A place in a sequence that the operator `iterate` gave.
pub struct Cursor {
    sequence: Value,
    /// The sequence, with a history closed.
    list: Value,
    count: usize,
    /// How many items were asked for: one more than there are, once the end was found.
    asked: usize,
}

impl Cursor {
    /// Starts before the first item.
    #[inline]
    pub fn new(sequence: Value, cx: &Context<'_>) -> Self {
        let list = if sequence.is(Kind::History) { cx.store.close(sequence) } else { sequence };
        Self { sequence, list, count: list.count(), asked: 0 }
    }

    /// The next item and its index.
    #[inline(always)]
    pub fn next(&mut self, cx: &Context<'_>) -> Option<(Value, Value)> {
        let index = self.asked;
        self.asked += 1;
        (index < self.count).then(|| (Value::int(index as i64), cx.store.nth(self.list, index)))
    }

    /// Ends the loop.
    #[inline]
    pub fn finish(self, cx: &Context<'_>) -> Result<()> {
        if self.sequence.is(Kind::History) {
            cx.store.note(self.sequence.start() + self.asked);
        }
        cx.check_output()
    }

    /// Skips the passes that a conversation has recorded and that still hold. If it skipped any,
    /// [`Context::saved`] has what they set.
    #[inline(always)]
    pub fn resume(
        &mut self,
        site: usize,
        inputs: &[Value],
        positions: &[Value],
        cx: &mut Context<'_>,
    ) -> bool {
        self.asked = cx.resume(site, self.sequence, inputs, positions);
        self.asked > 0
    }

    /// Records the pass that just ended.
    #[inline(always)]
    pub fn checkpoint(&self, outputs: &[Value], cx: &mut Context<'_>) {
        cx.checkpoint(self.asked, outputs);
    }
}
