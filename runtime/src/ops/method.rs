//! The methods of dicts, lists, tuples and ranges.

use super::op::op;
use super::{Op, compare, container, fault, numeric, sequence, slicing, text};
use crate::context::Context;
use crate::error::{Error, Result};
use crate::value::{Flag, Form, Kind, Types, Value};

pub(super) const OPS: &[Op] = &[
    op!(Method "get" ("self, key, default?, /") -> ANY = method::get),
    op!(Method "keys" ("self, /") -> LIST = method::keys).sure(Types::MAP),
    op!(Method "values" ("self, /") -> LIST = method::values).sure(Types::MAP),
    op!(Method "items" ("self, /") -> LIST = method::items).sure(Types::MAP),
    op!(Method "copy" ("self, /") -> LIST | MESSAGES | MAP = method::copy).sure(Types::MAP),
    op!(Method "fromkeys" ("self, iterable, value?, /") -> MAP = method::fromkeys),
    op!(Method "count" ("self, value, start?, end?, /") -> INT = method::count),
    op!(Method "index" ("self, value, start?, end?, /") -> INT = method::index),
    op!(Method "append" ("self, /, *args, **kwargs") -> NEVER = method::mutate),
    op!(Method "clear" ("self, /, *args, **kwargs") -> NEVER = method::mutate),
    op!(Method "extend" ("self, /, *args, **kwargs") -> NEVER = method::mutate),
    op!(Method "insert" ("self, /, *args, **kwargs") -> NEVER = method::mutate),
    op!(Method "pop" ("self, /, *args, **kwargs") -> NEVER = method::mutate),
    op!(Method "popitem" ("self, /, *args, **kwargs") -> NEVER = method::mutate),
    op!(Method "remove" ("self, /, *args, **kwargs") -> NEVER = method::mutate),
    op!(Method "reverse" ("self, /, *args, **kwargs") -> NEVER = method::mutate),
    op!(Method "setdefault" ("self, /, *args, **kwargs") -> NEVER = method::mutate),
    op!(Method "sort" ("self, /, *args, **kwargs") -> NEVER = method::mutate),
    op!(Method "update" ("self, /, *args, **kwargs") -> NEVER = method::mutate),
];

/// The dict on which the method `name` was called.
#[inline]
pub(super) fn dict(value: Value, name: &str, cx: &Context<'_>) -> Result<Value> {
    if value.is(Kind::Map) { Ok(value) } else { Err(fault::no_attribute(value, name, &cx.store)) }
}

/// The list, tuple or range on which the method `name` was called.
fn list(value: Value, name: &str, cx: &Context<'_>) -> Result<Value> {
    match value.kind() {
        Kind::List | Kind::History | Kind::Range if !value.is_view() => Ok(cx.store.settle(value)),
        _ => Err(fault::no_attribute(value, name, &cx.store)),
    }
}

/// `dict.get(key, default)`
#[inline]
pub fn get(map: Value, key: Value, default: Value, cx: &mut Context<'_>) -> Result<Value> {
    let map = dict(map, "get", cx)?;
    compare::check_hashable(key, &cx.store)?;
    Ok(compare::lookup(map, key, &cx.store)?.unwrap_or(default.or(Value::NONE)))
}

/// `dict.keys()`
#[inline]
pub fn keys(map: Value, cx: &mut Context<'_>) -> Result<Value> {
    Ok(dict(map, "keys", cx)?.view(Form::Keys))
}

/// `dict.values()`
#[inline]
pub fn values(map: Value, cx: &mut Context<'_>) -> Result<Value> {
    Ok(dict(map, "values", cx)?.view(Form::Values))
}

/// `dict.items()`
#[inline]
pub fn items(map: Value, cx: &mut Context<'_>) -> Result<Value> {
    Ok(dict(map, "items", cx)?.view(Form::Items))
}

/// `dict.copy()` or `list.copy()`. Nothing can change either, so the copy is the original.
pub fn copy(value: Value, cx: &mut Context<'_>) -> Result<Value> {
    if value.is(Kind::History) || value.is_form(Form::List) {
        Ok(value)
    } else {
        dict(value, "copy", cx)
    }
}

/// `dict.fromkeys(iterable, value)`, on a dict or on the function `dict`.
pub fn fromkeys(subject: Value, keys: Value, value: Value, cx: &mut Context<'_>) -> Result<Value> {
    if !subject.is(Kind::Builtin) {
        dict(subject, "fromkeys", cx)?;
    }
    let start = cx.stack.len();
    sequence::each(keys, cx, |key, cx| {
        cx.stack.extend([key, value.or(Value::NONE)]);
        Ok(())
    })?;
    container::collect_dict(start, cx)
}

/// `list.count(value)` or `str.count(value, start, end)`.
pub fn count(
    subject: Value,
    value: Value,
    start: Value,
    end: Value,
    cx: &mut Context<'_>,
) -> Result<Value> {
    if subject.is(Kind::Str) {
        return text::count(subject, value, start, end, cx);
    }
    let list = list(subject, "count", cx)?;
    if !start.has(Flag::OMITTED) {
        return Err(Error::failed("count() takes exactly one argument"));
    }
    let mut count = 0;
    for index in 0..list.count() {
        count += i64::from(compare::same(cx.store.nth(list, index), value, 0, &cx.store)?);
    }
    Ok(Value::int(count))
}

/// `list.index(value, start, end)` or `str.index(value, start, end)`.
pub fn index(
    subject: Value,
    value: Value,
    start: Value,
    end: Value,
    cx: &mut Context<'_>,
) -> Result<Value> {
    if subject.is(Kind::Str) {
        return text::index(subject, value, start, end, cx);
    }
    let list = list(subject, "index", cx)?;
    if list.is(Kind::Range) && !start.has(Flag::OMITTED) {
        return Err(Error::failed("index() takes exactly one argument"));
    }
    // Unlike a slice's, these bounds may not be `None`.
    let start = Value::int(numeric::index(start.or(Value::int(0)), &cx.store)?);
    let end = Value::int(numeric::index(end.or(Value::int(i64::MAX)), &cx.store)?);
    let skipped = slicing::slice(list, Value::NONE, start, Value::NONE, cx)?.count();
    let part = slicing::slice(list, start, end, Value::NONE, cx)?;
    let found = compare::position(value, part, &cx.store)?;
    let index = found.ok_or_else(|| Error::failed("the value is not in the list"))?;
    Ok(Value::int((skipped + index) as i64))
}

/// Any method that would change a list or a dict, which the sandbox forbids.
#[cold]
pub fn mutate(subject: Value, _args: Value, _kwargs: Value, cx: &mut Context<'_>) -> Result<Value> {
    Err(fault::object(subject, "cannot be changed by a template: build a new one", &cx.store))
}
