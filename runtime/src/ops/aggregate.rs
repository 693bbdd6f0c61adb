//! Filters that make one value of a container.

use super::access::{self, Path};
use super::container::SIZED;
use super::op::op;
use super::{Op, arithmetic, compare, fault, object, print, sequence};
use crate::context::{Context, Store};
use crate::error::{Error, Result};
use crate::value::{Flag, Form, Kind, Value};

pub(super) const OPS: &[Op] = &[
    op!(Filter "length" ("obj, /") -> INT = aggregate::length).sure(SIZED),
    op!(Filter "count" ("obj, /") -> INT = aggregate::length).sure(SIZED),
    op!(Filter "first" ("seq") -> ANY = aggregate::first).sure(SIZED),
    op!(Filter "last" ("seq") -> ANY = aggregate::last).sure(SIZED),
    op!(Filter "join" ("value, d?, attribute?") -> STR = aggregate::join),
    op!(Filter "sum" ("iterable, attribute?, start?") -> ANY = aggregate::sum),
    op!(Filter "default" ("value, default_value?, boolean?") -> ANY = aggregate::default),
    op!(Filter "d" ("value, default_value?, boolean?") -> ANY = aggregate::default),
];

/// `obj | length`
#[inline]
pub fn length(value: Value, cx: &mut Context<'_>) -> Result<Value> {
    match value.kind() {
        Kind::List | Kind::Map | Kind::History => {
            Ok(Value::int(cx.store.settle(value).len() as i64))
        }
        _ => length_other(value, &cx.store),
    }
}

#[inline(never)]
fn length_other(value: Value, store: &Store<'_>) -> Result<Value> {
    let length = match value.kind() {
        Kind::Str => {
            store.owe(value.len() / 64);
            Some(Value::int(store.text(value).chars().count() as i64))
        }
        Kind::Range => Some(Value::int(value.count() as i64)),
        Kind::Undefined => Some(Value::int(0)),
        _ if value.is_form(Form::Loop) => object::attributes(value, store).and_then(|fields| {
            let is_length = |pair: &&[Value; 2]| store.text(pair[0]) == "length";
            store.pairs(fields).iter().find(is_length).map(|pair| pair[1])
        }),
        _ => None,
    };
    length.ok_or_else(|| fault::object(value, "has no len()", store))
}

/// `seq | first`
pub fn first(value: Value, cx: &mut Context<'_>) -> Result<Value> {
    let first = match value.kind() {
        Kind::History => cx.store.message(value, 0),
        Kind::Str => access::character(value.with_if(Flag::MARKUP, false), 0, &cx.store),
        _ => {
            let (items, failure) = sequence::drain(value, cx)?;
            if items.count() == 0 {
                return sequence::raise(failure, cx).map(|()| Value::UNDEFINED);
            }
            sequence::put_back(value, 1, cx);
            Some(cx.store.nth(items, 0))
        }
    };
    Ok(first.unwrap_or_default())
}

/// `seq | last`
pub fn last(value: Value, cx: &mut Context<'_>) -> Result<Value> {
    let last = match value.kind() {
        Kind::Str => access::character(value, -1, &cx.store),
        Kind::Object => return Err(fault::object(value, "is not reversible", &cx.store)),
        _ => {
            let items = sequence::items(value, cx)?;
            items.count().checked_sub(1).map(|index| cx.store.nth(items, index))
        }
    };
    Ok(last.unwrap_or_default())
}

/// Writes `value | join(d, attribute)`.
pub fn join(value: Value, sep: Value, attribute: Value, cx: &mut Context<'_>) -> Result<()> {
    let (sep, path) = (print::to_str(sep, cx)?, Path::new(attribute, cx)?);
    let mut before = Value::EMPTY_STR;
    sequence::each(value, cx, |item, cx| {
        cx.write(std::mem::replace(&mut before, sep));
        print::print(path.follow(item, cx)?, cx)?;
        cx.check_output()
    })
}

/// `iterable | sum(attribute, start)`
pub fn sum(value: Value, attribute: Value, start: Value, cx: &mut Context<'_>) -> Result<Value> {
    if start.is(Kind::Str) {
        return Err(Error::failed("sum() can't sum strings: use join"));
    }
    let (mut total, path) = (start.or(Value::int(0)), Path::new(attribute, cx)?);
    sequence::each(value, cx, |item, cx| {
        total = arithmetic::add(total, path.follow(item, cx)?, cx)?;
        Ok(())
    })?;
    Ok(total)
}

/// `value | default(default_value, boolean)`
#[inline]
pub fn default(value: Value, default: Value, boolean: Value, cx: &mut Context<'_>) -> Value {
    if value.is(Kind::Undefined) || compare::truthy(boolean, cx) && !compare::truthy(value, cx) {
        default.or(Value::EMPTY_STR)
    } else {
        value
    }
}
