//! `raise_exception`, which transformers gives every template.

use super::op::op;
use super::{Op, print};
use crate::context::Context;
use crate::error::{Error, ErrorKind, Result};
use crate::value::Value;

pub(super) const OPS: &[Op] =
    &[op!(Function "raise_exception" ("message") -> NEVER = raise::raise_exception)];

/// `raise_exception(message)`
#[cold]
pub fn raise_exception(message: Value, cx: &mut Context<'_>) -> Result<Value> {
    let message = print::to_str(message, cx)?;
    Err(Error::new(ErrorKind::Raised, cx.text(message)))
}
