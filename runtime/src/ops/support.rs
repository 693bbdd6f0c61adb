//! Operations that only the compiler puts into a program.

use super::op::op;
use super::{Effect, Op};
use crate::context::Context;
use crate::error::{Error, Result};
use crate::value::{Types, Value};

pub(super) const OPS: &[Op] = &[
    op!(Operator "variable" ("name, default") -> ANY = support::variable).effect(Effect::Reads),
    op!(Operator "fail" ("message") -> NEVER = support::fail).sure(Types::NEVER),
];

/// The variable that the request sets, or else the server.
#[inline]
pub fn variable(name: Value, default: Value, cx: &mut Context<'_>) -> Value {
    let server = || cx.store.get(cx.options.variables, name);
    cx.store.get(cx.variables, name).or_else(server).unwrap_or(default)
}

/// Stands for code that fails in Python whenever it is reached.
#[cold]
pub fn fail(message: Value, cx: &mut Context<'_>) -> Result<Value> {
    Err(Error::failed(cx.text(message)))
}
