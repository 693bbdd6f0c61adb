//! What calls need at run time: closures, and arguments passed as `*items` or `**pairs`.

use super::op::op;
use super::{Op, sequence};
use crate::context::Context;
use crate::error::Result;
use crate::value::{Form, Kind, Value};

pub(super) const OPS: &[Op] = &[
    op!(Operator "identical" ("a, b") -> BOOL = calling::identical),
    op!(Operator "closure" ("*function_and_values") -> OBJECT = calling::closure),
    op!(Operator "extend_tuple" ("tuple, items") -> LIST = calling::extend_tuple),
    op!(Operator "bind" ("by_place, by_name, names, positional") -> LIST = calling::bind),
];

/// Whether both are the same macro, built-in or left-out argument.
#[inline]
pub fn identical(a: Value, b: Value, _: &mut Context<'_>) -> bool {
    a == b || a.is(Kind::Macro) && b.is(Kind::Macro) && a.author() == b.author()
}

/// A macro that carries the values after it, as its items.
pub fn closure(arguments: &[Value], cx: &mut Context<'_>) -> Result<Value> {
    let Some((function, values)) = arguments.split_first() else { return Ok(Value::UNDEFINED) };
    Ok(cx.list(values)?.as_kind(Kind::Macro).by(function.author()))
}

/// `(*tuple, *items)`
pub fn extend_tuple(tuple: Value, items: Value, cx: &mut Context<'_>) -> Result<Value> {
    let (items, start) = (sequence::items(items, cx)?, cx.stack.len());
    cx.push_items(tuple)?;
    cx.push_items(items)?;
    Ok(cx.collect(start)?.with_form(Form::Tuple))
}

/// A list of the argument for each of `names`, or [`Value::OMITTED`], and then the tuple and the
/// dict of what is left. Only the first `positional` names take an argument by its place.
pub fn bind(
    by_place: Value,
    by_name: Value,
    names: Value,
    positional: Value,
    cx: &mut Context<'_>,
) -> Result<Value> {
    let placed = by_place.len().min(positional.as_int().unwrap_or(0) as usize);
    let (start, store) = (cx.stack.len(), &cx.store);
    let open = || (placed..names.len()).map(|index| store.nth(names, index));
    let named = |name: Value| name.is(Kind::Str).then(|| store.get(by_name, name)).flatten();
    cx.stack.extend((0..placed).map(|index| store.nth(by_place, index)));
    cx.stack.extend(open().map(|name| named(name).unwrap_or(Value::OMITTED)));
    cx.stack.push(sequence::part(by_place, placed, by_place.len() - placed));
    let is_taken = |key: Value| open().any(|name| name.is(Kind::Str) && store.same_text(name, key));
    let left = cx.stack.len();
    cx.stack.extend(store.pairs(by_name).iter().filter(|[key, _]| !is_taken(*key)).flatten());
    let left = cx.collect_map(left)?;
    cx.stack.push(left);
    cx.collect(start)
}
