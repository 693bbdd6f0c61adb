//! Every operation. Each module lists its own beside their code.

use super::{Op, Role};

const MODULES: &[&[Op]] = &[
    super::access::OPS,
    super::accumulate::OPS,
    super::aggregate::OPS,
    super::arithmetic::OPS,
    super::calling::OPS,
    super::clock::OPS,
    super::compare::OPS,
    super::container::OPS,
    super::convert::OPS,
    super::format::OPS,
    super::generator::OPS,
    super::json::OPS,
    super::looping::OPS,
    super::markup::OPS,
    super::method::OPS,
    super::object::OPS,
    super::predicate::OPS,
    super::pretty::OPS,
    super::print::OPS,
    super::raise::OPS,
    super::round::OPS,
    super::slicing::OPS,
    super::sorting::OPS,
    super::support::OPS,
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
