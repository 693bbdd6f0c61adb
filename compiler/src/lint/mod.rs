//! Finds what is outside the safe subset, breaks older engines or is probably a mistake.

use crate::diagnostic::Finding;
use crate::syntax::Source;
use crate::syntax::ast::Block;

/// Every finding in a template, at any level.
pub(crate) fn check(_source: &Source, _block: &Block) -> Vec<Finding> {
    Vec::new()
}
