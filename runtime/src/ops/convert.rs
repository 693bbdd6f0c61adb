//! Makes numbers of other values, as Python's `int` and `float` do.

use std::fmt::Write;

use super::op::op;
use super::{Op, fault, numeric, unicode};
use crate::context::Context;
use crate::error::{Error, Result};
use crate::value::{Kind, Value};

/// Python refuses to read a longer integer.
const MAX_DIGITS: usize = 4300;

// Either filter gives its `default` back, whatever that is.
pub(super) const OPS: &[Op] = &[
    op!(Filter "int" ("value, default?, base?") -> ANY = convert::int),
    op!(Filter "float" ("value, default?") -> ANY = convert::float),
];

/// `value | int`
#[inline]
pub fn int(value: Value, default: Value, base: Value, cx: &mut Context<'_>) -> Result<Value> {
    if value.is(Kind::Int) { Ok(value) } else { int_of_other(value, default, base, cx) }
}

#[inline(never)]
fn int_of_other(value: Value, default: Value, base: Value, cx: &mut Context<'_>) -> Result<Value> {
    let base = numeric::small(base.or(Value::int(10))).and_then(|base| base.try_into().ok());
    if let Some(integer) = to_int(value, base.unwrap_or(u32::MAX), cx)? {
        return Ok(integer);
    }
    let float = to_float(value, cx)?.filter(|float| float.as_float().is_some_and(f64::is_finite));
    let integer = float.map_or(Ok(None), |float| to_int(float, 10, cx))?;
    Ok(integer.unwrap_or(default.or(Value::int(0))))
}

/// `value | float`
pub fn float(value: Value, default: Value, cx: &mut Context<'_>) -> Result<Value> {
    Ok(to_float(value, cx)?.unwrap_or(default.or(Value::float(0.0))))
}

/// `int(value)`, or `None` where Python raises `TypeError` or `ValueError`. Only strings have a base.
pub(super) fn to_int(value: Value, base: u32, cx: &mut Context<'_>) -> Result<Option<Value>> {
    let integer = match value.kind() {
        Kind::Undefined => return Err(fault::undefined(value, &cx.store)),
        Kind::BigInt => Some(value),
        Kind::Float => value.as_float().map_or(Ok(None), |float| whole_part(float, cx))?,
        Kind::Str => parse_int(value, base, cx)?,
        _ => numeric::small(value).map(Value::int),
    };
    Ok(integer.map(|integer| integer.by(cx.store.author(value))))
}

/// `float(value)`, or `None` where Python raises `TypeError` or `ValueError`.
fn to_float(value: Value, cx: &mut Context<'_>) -> Result<Option<Value>> {
    let float = match value.kind() {
        Kind::Undefined => return Err(fault::undefined(value, &cx.store)),
        Kind::Str => with_ascii(value, cx, |text, start| {
            remove_underscores(text, start, u8::is_ascii_digit)?;
            text[start..].parse().ok()
        }),
        _ if numeric::is_number(value) => Some(numeric::real(value, &cx.store)?),
        _ => None,
    };
    Ok(float.map(|float| Value::float(float).by(cx.store.author(value))))
}

/// `float(value)`
pub(super) fn require_float(value: Value, cx: &mut Context<'_>) -> Result<Value> {
    to_float(value, cx)?.ok_or_else(|| fault::object(value, "cannot be made a float", &cx.store))
}

fn whole_part(float: f64, cx: &mut Context<'_>) -> Result<Option<Value>> {
    if float.is_infinite() {
        return Err(Error::failed("cannot convert float infinity to integer"));
    }
    if float.is_nan() {
        return Ok(None);
    }
    if (i64::MIN as f64..i64::MAX as f64).contains(&float) {
        return Ok(Some(Value::int(float as i64)));
    }
    let start = cx.position();
    let _ = write!(cx.out.text, "{float:.0}");
    Ok(Some(cx.capture(start)?.as_kind(Kind::BigInt)))
}

fn parse_int(text: Value, base: u32, cx: &mut Context<'_>) -> Result<Option<Value>> {
    let start = cx.position();
    let normal = push_ascii(text, cx).and_then(|()| normalise_int(&mut cx.out.text, start, base));
    let integer = normal.map(|base| (base, i128::from_str_radix(&cx.out.text[start..], base)));
    if let Some((10, Err(_))) = integer {
        return Ok(Some(cx.capture(start)?.as_kind(Kind::BigInt)));
    }
    cx.out.truncate(start);
    let value = |(_, integer): (u32, Result<i128, _>)| {
        numeric::int(integer.map_err(|_| numeric::too_wide())?, cx)
    };
    integer.map(value).transpose()
}

/// Leaves only a minus sign and the significant digits of the integer at `start`, if it is one.
/// Returns their base.
fn normalise_int(text: &mut String, start: usize, base: u32) -> Option<u32> {
    let negative = text[start..].starts_with('-');
    let sign_end = start + usize::from(negative || text[start..].starts_with('+'));
    let named = match text.as_bytes()[sign_end..] {
        [b'0', b'b' | b'B', ..] => Some(2),
        [b'0', b'o' | b'O', ..] => Some(8),
        [b'0', b'x' | b'X', ..] => Some(16),
        _ => None,
    };
    let named = named.filter(|&named| base == 0 || base == named);
    remove_underscores(text, sign_end, u8::is_ascii_alphanumeric)?;
    let digits = &text[sign_end + if named.is_some() { 2 } else { 0 }..];
    let significant = digits.trim_start_matches('0').len();
    let looks_octal = base == 0 && named.is_none() && (1..digits.len()).contains(&significant);
    let base = named.unwrap_or(if base == 0 { 10 } else { base });
    let valid = (2..=36).contains(&base)
        && !digits.is_empty()
        && !looks_octal
        && digits.chars().all(|c| c.is_digit(base))
        && (digits.len() <= MAX_DIGITS || base.is_power_of_two());
    valid.then(|| {
        text.drain(start + usize::from(negative)..text.len() - significant.max(1));
        base
    })
}

/// Lets `read` work on a number's text, which is the end of a string from an offset.
fn with_ascii<T>(
    text: Value,
    cx: &mut Context<'_>,
    read: impl FnOnce(&mut String, usize) -> Option<T>,
) -> Option<T> {
    let start = cx.position();
    let result = push_ascii(text, cx).and_then(|()| read(&mut cx.out.text, start));
    cx.out.truncate(start);
    result
}

/// Writes a number's text with no space around it and ASCII digits, unless it cannot be a number.
fn push_ascii(text: Value, cx: &mut Context<'_>) -> Option<()> {
    cx.store.text(text).trim().chars().try_for_each(|c| {
        let ascii = if c.is_ascii() { c } else { char::from(b'0' + unicode::decimal(c)?) };
        ascii.is_ascii_graphic().then(|| cx.out.text.push(ascii))
    })
}

/// Removes the underscores after `start`, unless one of them does not stand between two digits.
fn remove_underscores(text: &mut String, start: usize, is_digit: fn(&u8) -> bool) -> Option<()> {
    let end = text.len();
    if !text[start..].contains('_') {
        return Some(());
    }
    for at in start..end {
        let bytes = &text.as_bytes()[..end];
        match bytes[at] {
            b'_' if at > start
                && is_digit(&bytes[at - 1])
                && bytes.get(at + 1).is_some_and(is_digit) => {}
            b'_' => return None,
            byte => text.push(char::from(byte)),
        }
    }
    text.drain(start..end);
    Some(())
}
