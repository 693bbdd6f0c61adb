//! Bounds on a program, which keep every later step quick and within a small stack.

use super::Lowering;
use crate::ir::{Node, Place};

/// The depth of the IR, in which each `elif` nests.
pub(super) const MAX_DEPTH: usize = 200;

/// Some passes are quadratic. The largest real templates have about a tenth of this.
const MAX_NODES: usize = 32_000;

/// Macros, call blocks and recursive loops.
const MAX_FUNCTIONS: usize = 256;

impl Lowering<'_> {
    /// Whether the program is past a bound, with the nodes that have been counted so far.
    pub(super) fn is_too_large(&self) -> bool {
        self.counted > MAX_NODES || self.program.functions.len() > MAX_FUNCTIONS
    }

    /// Counts all nodes, and refuses a program that is past a bound.
    pub(super) fn check_size(&mut self) {
        self.counted = self.counted.max(self.program.bodies().map(Node::size).sum());
        if self.is_too_large() {
            let message = format!(
                "the template is too large: the limits are {MAX_NODES} operations and \
                 {MAX_FUNCTIONS} macros and call blocks"
            );
            self.refuse(Place::default(), &message, "keep repeated cases in a list or a dict");
        }
    }
}
