//! Makes lists, tuples, dicts and ranges.

use super::compare::EVERYTHING;
use super::distinct::Distinct;
use super::op::op;
use super::{Op, access, compare, fault, numeric, sequence};
use crate::context::Context;
use crate::error::{Error, Result};
use crate::value::{Flag, Form, Kind, Types, Value};

/// The longest range that Jinja's sandbox allows.
pub const MAX_RANGE: usize = 100_000;
/// Up to this many keys, comparing each with each beats hashing them.
const FEW_KEYS: usize = 16;

const HASHABLE: Types =
    compare::NUMBERS.or(Types::UNDEFINED).or(Types::NONE).or(Types::STR).or(Types::MARKUP);
/// What can always be iterated, and has a length.
pub(super) const SIZED: Types = (Types::UNDEFINED.or(Types::STR).or(Types::MARKUP))
    .or(Types::LIST.or(Types::MESSAGES).or(Types::MAP));

pub(super) const OPS: &[Op] = &[
    op!(Operator "list" ("*items") -> LIST = container::list).sure(EVERYTHING),
    op!(Operator "tuple" ("*items") -> LIST = container::tuple).sure(EVERYTHING),
    op!(Operator "dict" ("*pairs") -> MAP = container::dict).sure(HASHABLE),
    op!(Operator "merge" ("keywords, more") -> MAP = container::merge),
    op!(Filter "list" ("value") -> LIST | MESSAGES = container::to_list).sure(SIZED),
    op!(Function "dict" ("*args, **kwargs") -> MAP = container::to_dict),
    op!(Function "range" ("start, stop?, step?, /") -> LIST = container::range),
];

/// `[a, b]`
#[inline]
pub fn list(items: &[Value], cx: &mut Context<'_>) -> Result<Value> {
    cx.list(items)
}

/// `(a, b)`
#[inline]
pub fn tuple(items: &[Value], cx: &mut Context<'_>) -> Result<Value> {
    Ok(cx.list(items)?.with_form(Form::Tuple))
}

/// `{key: value}`, from keys alternating with values.
pub fn dict(pairs: &[Value], cx: &mut Context<'_>) -> Result<Value> {
    let start = cx.stack.len();
    cx.stack.extend_from_slice(pairs);
    collect_dict(start, cx)
}

/// Takes the keys and values pushed since `start`, as a dict. A repeated key keeps its first
/// place and its last value.
pub(super) fn collect_dict(start: usize, cx: &mut Context<'_>) -> Result<Value> {
    let count = (cx.stack.len() - start) / 2;
    let table = (count > FEW_KEYS).then(|| Distinct::new(count, cx)).transpose()?;
    let mut end = start;
    for at in (start..start + 2 * count).step_by(2) {
        let (key, value) = (cx.key(cx.stack[at]), cx.stack[at + 1]);
        let earlier = match &table {
            Some(table) => table.insert(key, end, cx)?,
            None => earlier_key(key, start..end, cx)?,
        };
        if let Some(earlier) = earlier {
            cx.stack[earlier + 1] = value;
        } else {
            cx.stack[end..end + 2].copy_from_slice(&[key, value]);
            end += 2;
        }
    }
    cx.stack.truncate(end);
    cx.collect_map(start)
}

fn earlier_key(
    key: Value,
    pairs: std::ops::Range<usize>,
    cx: &Context<'_>,
) -> Result<Option<usize>> {
    compare::check_hashable(key, &cx.store)?;
    for at in pairs.step_by(2) {
        if compare::same(cx.stack[at], key, 0, &cx.store)? {
            return Ok(Some(at));
        }
    }
    Ok(None)
}

/// Pushes a dict's keys and values on the stack.
pub(super) fn push_pairs(map: Value, cx: &mut Context<'_>) {
    cx.stack.extend_from_slice(cx.store.pairs(map).as_flattened());
}

/// Takes what was pushed since `start`, as a tuple if `model` is one and else as a list.
pub(super) fn collect_like(model: Value, start: usize, cx: &mut Context<'_>) -> Result<Value> {
    let form = if model.is_form(Form::Tuple) { Form::Tuple } else { Form::List };
    Ok(cx.collect(start)?.with_form(form))
}

/// The keyword arguments of `f(keywords, **more)`.
pub fn merge(keywords: Value, more: Value, cx: &mut Context<'_>) -> Result<Value> {
    let start = cx.stack.len();
    for map in [keywords, more] {
        if !map.is(Kind::Map) {
            return Err(fault::object(map, "after ** is not a mapping", &cx.store));
        }
        if cx.store.pairs(map).iter().any(|[key, _]| !key.is(Kind::Str)) {
            return Err(Error::failed("keywords must be strings"));
        }
        push_pairs(map, cx);
    }
    let merged = collect_dict(start, cx)?;
    if merged.len() < keywords.len() + more.len() {
        return Err(Error::failed("got multiple values for a keyword argument"));
    }
    Ok(merged)
}

/// `value | list`
#[inline]
pub fn to_list(value: Value, cx: &mut Context<'_>) -> Result<Value> {
    if value.is(Kind::History) || value.is_form(Form::List) { Ok(value) } else { listed(value, cx) }
}

#[inline(never)]
fn listed(value: Value, cx: &mut Context<'_>) -> Result<Value> {
    let items = sequence::items(value, cx)?;
    if items.is(Kind::List) && !items.is_view() {
        return Ok(items.with_form(Form::List).with_if(Flag::GROUP, false));
    }
    let start = cx.stack.len();
    cx.spend(items.count() as u64)?;
    cx.push_items(items)?;
    cx.collect(start)
}

/// `dict(*args, **kwargs)`. The result is a new dict in the arena.
pub fn to_dict(args: Value, kwargs: Value, cx: &mut Context<'_>) -> Result<Value> {
    let start = cx.stack.len();
    match (args.len(), (args.len() > 0).then(|| cx.store.nth(args, 0))) {
        (_, None) => {}
        (1, Some(source)) if source.is(Kind::Map) => push_pairs(source, cx),
        (1, Some(source)) if source.is(Kind::Undefined) => {
            return Err(fault::undefined(source, &cx.store));
        }
        (1, Some(source)) => sequence::each(source, cx, |pair, cx| {
            let pair = access::unpack(pair, Value::int(2), cx)?;
            cx.push_items(pair)
        })?,
        (count, _) => {
            return Err(Error::failed(format_args!(
                "dict expected at most 1 argument, got {count}"
            )));
        }
    }
    push_pairs(kwargs, cx);
    cx.spend((cx.stack.len() - start) as u64)?;
    collect_dict(start, cx)
}

/// `range(stop)` or `range(start, stop, step)`.
pub fn range(start: Value, stop: Value, step: Value, cx: &mut Context<'_>) -> Result<Value> {
    let (start, stop) =
        if stop.has(Flag::OMITTED) { (Value::int(0), start) } else { (start, stop) };
    let number = |value| numeric::index(value, &cx.store);
    let range = new_range(number(start)?, number(stop)?, number(step.or(Value::int(1)))?)?;
    if range.count() > MAX_RANGE {
        return Err(Error::failed(format_args!(
            "Range too big. The sandbox blocks ranges larger than MAX_RANGE ({MAX_RANGE})."
        )));
    }
    Ok(range)
}

pub(super) fn new_range(start: i64, stop: i64, step: i64) -> Result<Value> {
    match (start.try_into(), stop.try_into(), step.try_into()) {
        (_, _, Ok(0)) => Err(Error::failed("range() arg 3 must not be zero")),
        (Ok(start), Ok(stop), Ok(step)) => Ok(Value::range(start, stop, step)),
        _ => Err(Error::failed("a range with a bound of more than 32 bits is not supported")),
    }
}
