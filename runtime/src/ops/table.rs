//! Every operation. Each module lists its own beside their code.

use super::{Op, Role};

const MODULES: &[&[Op]] = &[
    super::compare::OPS,
    super::print::OPS,
    super::support::OPS,
    super::clock::OPS,
    super::convert::OPS,
    super::format::OPS,
    super::json::OPS,
    super::markup::OPS,
    super::round::OPS,
    super::text::OPS,
];

/// Every operation.
pub fn all() -> impl Iterator<Item = &'static Op> {
    MODULES.iter().copied().flatten()
}

/// The operation that a template reaches as `name`.
pub fn find(role: Role, name: &str) -> Option<&'static Op> {
    all().find(|op| op.role == role && op.name == name)
}
