//! Checks the arguments of operations on text.

use crate::context::{Context, Store};
use crate::error::{Error, Result};
use crate::ops::{compare, fault, numeric};
use crate::value::{Flag, Kind, Value};

/// The string on which the method `name` was called.
#[inline]
pub(crate) fn subject(value: Value, name: &str, store: &Store<'_>) -> Result<Value> {
    if value.is(Kind::Str) { Ok(value) } else { Err(fault::no_attribute(value, name, store)) }
}

/// An argument of `name` that must be a string.
#[inline]
pub(crate) fn string(value: Value, name: &str, store: &Store<'_>) -> Result<Value> {
    if value.is(Kind::Str) { Ok(value) } else { Err(wrong_type(value, name, "a string", store)) }
}

/// An argument of `name` that must be an integer. As in Python, a boolean is one.
#[inline]
pub(crate) fn integer(value: Value, name: &str, store: &Store<'_>) -> Result<i64> {
    numeric::small(value)
        .ok_or_else(|| wrong_type(value, name, "an integer of up to 64 bits", store))
}

/// A width, of which a negative one is as good as zero.
pub(crate) fn width(value: Value, name: &str, store: &Store<'_>) -> Result<usize> {
    Ok(usize::try_from(integer(value, name, store)?.max(0)).unwrap_or(usize::MAX))
}

/// How many times to do something. Left out or negative, there is no limit.
#[inline]
pub(crate) fn limit(value: Value, name: &str, store: &Store<'_>) -> Result<usize> {
    Ok(usize::try_from(integer(value.or(Value::int(-1)), name, store)?).unwrap_or(usize::MAX))
}

/// An optional argument that is read for its truth.
#[inline]
pub(crate) fn switch(value: Value, default: bool, cx: &mut Context<'_>) -> bool {
    if value.has(Flag::OMITTED) { default } else { compare::truthy(value, cx) }
}

/// `name` was given `value` where it needs `wanted`.
#[cold]
pub(crate) fn wrong_type(value: Value, name: &str, wanted: &str, store: &Store<'_>) -> Error {
    fault::object(value, format_args!("was given to `{name}`, which needs {wanted}"), store)
}

/// Python would escape the other text, which no chat template means.
#[cold]
pub(crate) fn unsupported_markup(name: &str) -> Error {
    Error::failed(format_args!("`{name}` does not take a separator that went through `|safe`"))
}
