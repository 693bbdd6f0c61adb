//! Reads and makes numbers of Python's three types.

use std::cmp::Ordering;
use std::fmt::NumBuffer;
use std::io::{Cursor, Write};

use super::fault;
use crate::context::{Context, Store};
use crate::error::{Error, Result};
use crate::value::{Kind, Value};

/// The sign and digits of the largest float.
const FLOAT_DIGITS: usize = 310;

/// Whether the value is a boolean, an integer or a float.
#[inline]
pub(crate) fn is_number(value: Value) -> bool {
    matches!(value.kind(), Kind::Bool | Kind::Int | Kind::BigInt | Kind::Float)
}

/// A boolean, or an integer that fits `i64`.
#[inline]
pub(crate) fn small(value: Value) -> Option<i64> {
    value.as_int().or(value.as_bool().map(i64::from))
}

/// A boolean or an integer as an index or a count. One past `i64` is clamped.
#[inline]
pub(crate) fn clamped(value: Value, store: &Store<'_>) -> Option<i64> {
    let extreme = || if store.text(value).starts_with('-') { -i64::MAX } else { i64::MAX };
    small(value).or_else(|| value.is(Kind::BigInt).then(extreme))
}

/// [`clamped`], for an argument that must be an integer.
#[inline]
pub(crate) fn index(value: Value, store: &Store<'_>) -> Result<i64> {
    clamped(value, store)
        .ok_or_else(|| fault::object(value, "cannot be interpreted as an integer", store))
}

/// A boolean or an integer, for arithmetic.
pub(crate) fn wide(value: Value, store: &Store<'_>) -> Result<i128> {
    small(value).map_or_else(|| store.text(value).parse().map_err(|_| too_wide()), |n| Ok(n.into()))
}

#[cold]
pub(crate) fn too_wide() -> Error {
    Error::failed("arithmetic on integers of more than 128 bits is not supported")
}

/// The float nearest to a number.
pub(crate) fn real(value: Value, store: &Store<'_>) -> Result<f64> {
    let big = || store.text(value).parse().ok().filter(|float: &f64| float.is_finite());
    (value.as_float().or(small(value).map(|int| int as f64)).or_else(big))
        .ok_or_else(|| Error::failed("int too large to convert to float"))
}

/// An integer as a value.
pub(crate) fn int(int: i128, cx: &mut Context<'_>) -> Result<Value> {
    match i64::try_from(int) {
        Ok(int) => Ok(Value::int(int)),
        Err(_) => Ok(cx.string(int.format_into(&mut NumBuffer::new()))?.as_kind(Kind::BigInt)),
    }
}

/// The exact order of two numbers. A NaN has none.
pub(crate) fn order(a: Value, b: Value, store: &Store<'_>) -> Option<Ordering> {
    match (a.as_float(), b.as_float()) {
        (Some(a), Some(b)) => a.partial_cmp(&b),
        (None, Some(b)) => order_with_float(a, b, store),
        (Some(a), None) => order_with_float(b, a, store).map(Ordering::reverse),
        (None, None) if a.is(Kind::BigInt) && b.is(Kind::BigInt) => {
            Some(order_digits(store.bytes(a), store.bytes(b)))
        }
        (None, None) if a.is(Kind::BigInt) => Some(clamped(a, store)?.cmp(&0)),
        (None, None) if b.is(Kind::BigInt) => Some(0.cmp(&clamped(b, store)?)),
        (None, None) => Some(small(a).cmp(&small(b))),
    }
}

fn order_with_float(int: Value, float: f64, store: &Store<'_>) -> Option<Ordering> {
    if !float.is_finite() {
        return 0.0.partial_cmp(&float);
    }
    if let Some(int) = small(int) {
        return Some(i128::from(int).cmp(&(float as i128)).then(0.0.partial_cmp(&float.fract())?));
    }
    let mut digits = Cursor::new([0; FLOAT_DIGITS]);
    write!(digits, "{float:.0}").ok()?;
    Some(order_digits(store.bytes(int), &digits.get_ref()[..digits.position() as usize]))
}

fn order_digits(a: &[u8], b: &[u8]) -> Ordering {
    let magnitude = a.len().cmp(&b.len()).then_with(|| a.cmp(b));
    match (a.starts_with(b"-"), b.starts_with(b"-")) {
        (false, false) => magnitude,
        (true, true) => magnitude.reverse(),
        (a_negative, b_negative) => b_negative.cmp(&a_negative),
    }
}
