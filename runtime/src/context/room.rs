//! How much a conversation's arena may hold before a full render empties it.
//!
//! Updates free little, since earlier records point into the arena. Each buffer keeps room for the
//! largest update so far, so the full render comes before the buffer would have to grow.

use crate::value::{Heap, Mark, Value};

/// The room in a heap's text, nodes and marks.
#[derive(Clone, Debug, Default)]
pub(super) struct Room([Buffer; 3]);

/// In items of the buffer.
#[derive(Clone, Copy, Debug, Default)]
struct Buffer {
    /// What the last render left, and the most that there has been since.
    held: usize,
    peak: usize,
    /// What the last full render left.
    live: usize,
    /// The most that a render has needed on top of what it found or, if full, what it left.
    step: usize,
    limit: usize,
}

impl Room {
    /// Call this before cutting the heap back.
    pub(super) fn note_peak(&mut self, heap: &Heap) {
        let lens = [heap.text.len(), heap.nodes.len(), heap.marks.len()];
        for (buffer, len) in self.0.iter_mut().zip(lens) {
            buffer.peak = buffer.peak.max(len);
        }
    }

    /// After a render, makes room for the next ones, with `slack` bytes to spare. Returns whether
    /// the next one might not fit.
    pub(super) fn settle(&mut self, heap: &mut Heap, is_full_render: bool, slack: usize) -> bool {
        let [text, nodes, marks] = &mut self.0;
        let room = text.settle(heap.text.len(), is_full_render, slack);
        heap.text.reserve_exact(room);
        let room = nodes.settle(heap.nodes.len(), is_full_render, slack / size_of::<Value>());
        heap.nodes.reserve_exact(room);
        let room = marks.settle(heap.marks.len(), is_full_render, slack / size_of::<Mark>());
        heap.marks.reserve_exact(room);
        self.0.iter().any(|buffer| buffer.held + buffer.step > buffer.limit)
    }

    /// Call this when the heap is emptied.
    pub(super) fn restart(&mut self) {
        self.0.iter_mut().for_each(|buffer| buffer.peak = 0);
    }
}

impl Buffer {
    /// Returns how many more items it may take.
    fn settle(&mut self, len: usize, is_full_render: bool, slack: usize) -> usize {
        let peak = std::mem::take(&mut self.peak).max(len);
        if peak == 0 {
            (self.held, self.live) = (0, 0);
            return 0;
        }
        if is_full_render {
            (self.held, self.live) = (len, len);
        }
        self.step = self.step.max(peak.saturating_sub(self.held));
        self.held = len;
        // It grows only when full renders would come too often, and then by more than enough.
        if self.limit < self.live + self.step + (self.live + slack) / 4 {
            self.limit = 2 * self.live + self.step + slack;
        }
        self.limit.saturating_sub(len)
    }
}
