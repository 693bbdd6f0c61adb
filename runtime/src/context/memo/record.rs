//! What one site did in the last render, pass by pass.

use super::positions::Positions;
use super::sameness::Sameness;
use crate::growth::reserve;
use crate::value::Value;

/// Up to this many outputs, doubling their buffer wastes little.
const MAX_DOUBLED: usize = 255;

/// The state at the end of a pass.
#[derive(Clone, Copy, Debug, Default)]
pub(super) struct Pass {
    /// Bytes that the site had written.
    pub(super) written: u32,
    /// How many leading messages all passes so far depend on.
    pub(super) reach: u32,
}

/// What a site is given.
pub(super) struct Start<'v> {
    pub(super) sequence: Value,
    pub(super) inputs: &'v [Value],
    pub(super) positions: &'v [Value],
}

#[derive(Clone, Debug, Default)]
pub(super) struct Record {
    /// The render that last ran or reused the site.
    pub(super) render: u64,
    /// Where its text starts in that render's prompt.
    pub(super) start: usize,
    pub(super) positions: Positions,
    sequence: Value,
    inputs: Vec<Value>,
    passes: Vec<Pass>,
    /// The same number for each pass.
    outputs: Vec<Value>,
}

impl Record {
    pub(super) fn pass_count(&self) -> usize {
        self.passes.len()
    }

    fn outputs_per_pass(&self) -> usize {
        self.outputs.len() / self.passes.len().max(1)
    }

    /// The outputs of the last pass.
    pub(super) fn saved(&self) -> &[Value] {
        &self.outputs[self.outputs.len() - self.outputs_per_pass()..]
    }

    pub(super) fn push(&mut self, written: usize, reach: usize, outputs: &[Value]) {
        self.passes.push(Pass { written: written as u32, reach: reach as u32 });
        if self.outputs.len() > MAX_DOUBLED {
            let total = self.outputs.len() + outputs.len();
            reserve(&mut self.outputs, total);
        }
        self.outputs.extend_from_slice(outputs);
        self.positions.end_pass();
    }

    /// Keeps only the passes that would do the same again, and gives the last of them. Nothing
    /// is kept of a record that is not from the last render.
    pub(super) fn resume(
        &mut self,
        start: &Start<'_>,
        is_recent: bool,
        same: &Sameness<'_>,
    ) -> Pass {
        let kept = if is_recent { self.holding(start, same) } else { 0 };
        self.outputs.truncate(self.outputs_per_pass() * kept);
        self.passes.truncate(kept);
        self.positions.resume(kept, start.positions, same.store);
        self.sequence = start.sequence;
        self.inputs.clear();
        self.inputs.extend_from_slice(start.inputs);
        self.passes.last().copied().unwrap_or_default()
    }

    fn holding(&self, start: &Start<'_>, same: &Sameness<'_>) -> usize {
        if !self.inputs.iter().zip(start.inputs).all(|(&old, &new)| same.holds(old, new)) {
            return 0;
        }
        let mut high = (self.passes.len())
            .min(same.passes(self.sequence, start.sequence))
            .min(self.positions.first_upset(start.positions, same));
        // Mostly only the last few passes fail, so the search gallops back from the end.
        let (mut low, mut stride) = (0, 1);
        while low < high {
            let pass = high.saturating_sub(stride).max(low.midpoint(high));
            if self.passes[pass].reach as usize <= same.untouched
                && self.positions.are_in_bounds(pass, start.positions)
            {
                low = pass + 1;
            } else {
                high = pass;
            }
            stride = stride.saturating_mul(2);
        }
        low
    }

    pub(super) fn capacity(&self) -> usize {
        (self.inputs.capacity() + self.outputs.capacity()) * size_of::<Value>()
            + self.passes.capacity() * size_of::<Pass>()
            + self.positions.capacity()
            + size_of::<Self>()
    }
}
