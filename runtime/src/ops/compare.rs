//! Truth, equality, order and membership.

use std::cmp::Ordering;

use super::op::op;
use super::{Op, fault, numeric, search, sequence};
use crate::context::{Context, Store};
use crate::error::{Error, Result};
use crate::value::{Form, Kind, Types, Value};

pub(super) const EVERYTHING: Types = Types::ANY.or(Types::MARKUP);
pub(super) const NUMBERS: Types = Types::BOOL.or(Types::INT).or(Types::FLOAT);

pub(super) const OPS: &[Op] = &[
    op!(Operator "truthy" ("value") -> BOOL = compare::truthy),
    op!(Operator "==" ("a, b") -> BOOL = compare::eq).sure(EVERYTHING),
    op!(Operator "<" ("a, b") -> BOOL = compare::lt).sure(NUMBERS),
    op!(Operator "<=" ("a, b") -> BOOL = compare::le).sure(NUMBERS),
    op!(Operator ">" ("a, b") -> BOOL = compare::gt).sure(NUMBERS),
    op!(Operator ">=" ("a, b") -> BOOL = compare::ge).sure(NUMBERS),
    op!(Operator "in" ("item, container") -> BOOL = compare::contains)
        .sure(Types::STR.or(Types::MARKUP)),
];

/// `bool(value)`
#[inline(always)]
pub fn truthy(value: Value, cx: &mut Context<'_>) -> bool {
    if value.is(Kind::Undefined) || value.is(Kind::None) {
        false
    } else if let Some(value) = value.as_bool() {
        value
    } else if value.is(Kind::Str) || value.is(Kind::List) || value.is(Kind::Map) {
        value.len() != 0
    } else if value.is(Kind::History) {
        cx.store.message(value, 0).is_some()
    } else {
        truthy_other(value)
    }
}

#[inline(never)]
fn truthy_other(value: Value) -> bool {
    match value.kind() {
        Kind::Int => value.as_int() != Some(0),
        Kind::Float => value.as_float() != Some(0.0),
        Kind::Range => value.count() != 0,
        _ => true,
    }
}

/// `a == b`. It never fails in Python, so it is sure for every type.
#[inline(always)]
pub fn eq(a: Value, b: Value, cx: &mut Context<'_>) -> Result<bool> {
    if b.is(Kind::Str) && b.word_id() != 0 && a.is_like(b) {
        return Ok(true);
    }
    if a.is(Kind::Str) || b.is(Kind::Str) {
        return Ok(a.is(Kind::Str) && b.is(Kind::Str) && cx.store.same_text(a, b));
    }
    match (a.as_int(), b.as_int()) {
        (Some(a), Some(b)) => Ok(a == b),
        _ => equal(a, b, 0, &cx.store),
    }
}

/// `a != b`
#[inline]
pub fn ne(a: Value, b: Value, cx: &mut Context<'_>) -> Result<bool> {
    eq(a, b, cx).map(|equal| !equal)
}

/// Equality as containers ask it of their items: a value always matches itself.
#[inline]
pub(super) fn same(a: Value, b: Value, depth: usize, store: &Store<'_>) -> Result<bool> {
    let text = if a.is(Kind::Str) && a.len() == b.len() { a.len() / 64 } else { 0 };
    store.spend(1 + text as u64)?;
    if a == b && !a.is(Kind::Builtin) { Ok(true) } else { equal(a, b, depth, store) }
}

#[inline(never)]
fn equal(a: Value, b: Value, depth: usize, store: &Store<'_>) -> Result<bool> {
    Ok(match (a.kind(), b.kind()) {
        (Kind::Str, Kind::Str) => store.same_text(a, b),
        (Kind::Undefined, Kind::Undefined) | (Kind::None, Kind::None) => true,
        (Kind::List | Kind::History, Kind::List | Kind::History) => {
            let (a, b, depth) = (store.settle(a), store.settle(b), fault::deeper(depth, store)?);
            if a.len() != b.len() {
                false
            } else if is_set(a) && is_set(b) {
                is_subset(a, b, depth, store)?
            } else {
                a.is_like(b) && !a.is_view() && first_difference(a, b, depth, store)?.is_none()
            }
        }
        (Kind::Map, Kind::Map) => {
            a.len() == b.len() && same_pairs(a, b, fault::deeper(depth, store)?, store)?
        }
        (Kind::Range, Kind::Range) => {
            let agree = |index| store.nth(a, index) == store.nth(b, index);
            a.count() == b.count() && (0..a.count().min(2)).all(agree)
        }
        (Kind::Builtin, Kind::Builtin) => {
            return Err(Error::failed("comparing two built-in methods is not supported"));
        }
        (Kind::Object | Kind::Macro, _) => a == b,
        _ if numeric::is_number(a) && numeric::is_number(b) => {
            numeric::order(a, b, store) == Some(Ordering::Equal)
        }
        _ => false,
    })
}

fn first_difference(
    a: Value,
    b: Value,
    depth: usize,
    store: &Store<'_>,
) -> Result<Option<(Value, Value)>> {
    for index in 0..a.len().min(b.len()) {
        let (a, b) = (store.nth(a, index), store.nth(b, index));
        if !same(a, b, depth, store)? {
            return Ok(Some((a, b)));
        }
    }
    Ok(None)
}

fn same_pairs(a: Value, b: Value, depth: usize, store: &Store<'_>) -> Result<bool> {
    for &[key, value] in store.pairs(a) {
        match lookup(b, key, store)? {
            Some(other) if same(value, other, depth, store)? => {}
            _ => return Ok(false),
        }
    }
    Ok(true)
}

/// The keys and the items of a dict compare as sets.
fn is_set(value: Value) -> bool {
    value.is_form(Form::Keys) || value.is_form(Form::Items)
}

fn is_subset(a: Value, b: Value, depth: usize, store: &Store<'_>) -> Result<bool> {
    for index in 0..a.len() {
        if position_at(store.nth(a, index), b, depth, store)?.is_none() {
            return Ok(false);
        }
    }
    Ok(true)
}

macro_rules! orderings {
    ($($name:ident $symbol:literal $holds:ident;)*) => {$(
        #[doc = concat!("`a ", $symbol, " b`")]
        #[inline]
        pub fn $name(a: Value, b: Value, cx: &mut Context<'_>) -> Result<bool> {
            match (a.as_int(), b.as_int()) {
                (Some(a), Some(b)) => Ok(a.cmp(&b).$holds()),
                _ => Ok(order($symbol, a, b, &cx.store)?.is_some_and(Ordering::$holds)),
            }
        }
    )*};
}

orderings! {
    lt "<" is_lt;
    le "<=" is_le;
    gt ">" is_gt;
    ge ">=" is_ge;
}

/// The order of two values, or `None` if they have none, as with a NaN. A failure names `symbol`.
#[inline(never)]
pub(crate) fn order(
    symbol: &str,
    a: Value,
    b: Value,
    store: &Store<'_>,
) -> Result<Option<Ordering>> {
    let (mut a, mut b) = (store.settle(a), store.settle(b));
    while a.is(Kind::List) && a.is_like(b) && !a.is_view() {
        match first_difference(a, b, 0, store)? {
            Some(items) => (a, b) = (store.settle(items.0), store.settle(items.1)),
            None => return Ok(Some(a.len().cmp(&b.len()))),
        }
    }
    if a.is(Kind::Str) && b.is(Kind::Str) {
        store.spend((a.len().min(b.len()) / 64) as u64)?;
        Ok(Some(store.bytes(a).cmp(store.bytes(b))))
    } else if numeric::is_number(a) && numeric::is_number(b) {
        Ok(numeric::order(a, b, store))
    } else if is_set(a) && is_set(b) {
        let (small, large) = if a.len() <= b.len() { (a, b) } else { (b, a) };
        Ok(is_subset(small, large, 0, store)?.then(|| a.len().cmp(&b.len())))
    } else {
        Err(fault::operands(symbol, a, b, store))
    }
}

/// `item in container`
#[inline(always)]
pub fn contains(item: Value, container: Value, cx: &mut Context<'_>) -> Result<bool> {
    if item.is(Kind::Str) && container.is(Kind::Map) {
        Ok(cx.store.get(container, item).is_some())
    } else if item.is(Kind::Str) && container.is(Kind::Str) {
        Ok(item.len() <= container.len() && has_text(container, item, &cx.store))
    } else {
        contains_other(item, container, cx)
    }
}

#[inline(never)]
fn has_text(text: Value, sought: Value, store: &Store<'_>) -> bool {
    search::find_bytes(store.bytes(text), store.bytes(sought)).is_some()
}

#[inline(never)]
fn contains_other(item: Value, container: Value, cx: &mut Context<'_>) -> Result<bool> {
    if container.is(Kind::Str) {
        let name = fault::type_name(item);
        return Err(Error::failed(format_args!(
            "'in <string>' requires string as left operand, not {name}"
        )));
    }
    if container.is(Kind::Map) || container.is_form(Form::Keys) {
        check_hashable(item, &cx.store)?;
        return Ok(lookup(container, item, &cx.store)?.is_some());
    }
    let (list, failure) = sequence::drain(container, cx)?;
    match position(item, list, &cx.store)? {
        Some(index) => sequence::put_back(container, index + 1, cx),
        None => return sequence::raise(failure, cx).map(|()| false),
    }
    Ok(true)
}

/// Where `item` first is in a list or a range.
pub(super) fn position(item: Value, list: Value, store: &Store<'_>) -> Result<Option<usize>> {
    position_at(item, list, 0, store)
}

fn position_at(item: Value, list: Value, depth: usize, store: &Store<'_>) -> Result<Option<usize>> {
    for index in 0..list.count() {
        if same(store.nth(list, index), item, depth, store)? {
            return Ok(Some(index));
        }
    }
    Ok(None)
}

/// The value of a key of any type in a dict.
#[inline]
pub(crate) fn lookup(map: Value, key: Value, store: &Store<'_>) -> Result<Option<Value>> {
    if key.is(Kind::Str) {
        return Ok(store.get(map, key));
    }
    let found = position(key, map.view(Form::Keys), store)?;
    Ok(found.map(|index| store.node(map, 2 * index + 1)))
}

/// Fails unless the value can be a dict's key.
#[inline]
pub(super) fn check_hashable(value: Value, store: &Store<'_>) -> Result<()> {
    if value.is(Kind::Str) { Ok(()) } else { check_hashable_at(value, 0, store) }
}

fn check_hashable_at(value: Value, depth: usize, store: &Store<'_>) -> Result<()> {
    if value.is_form(Form::Tuple) {
        store.spend(value.len() as u64)?;
        let depth = fault::deeper(depth, store)?;
        (0..value.len()).try_for_each(|at| check_hashable_at(store.nth(value, at), depth, store))
    } else if matches!(value.kind(), Kind::List | Kind::Map | Kind::History)
        && !value.is_form(Form::Values)
    {
        Err(Error::failed(format_args!("unhashable type: '{}'", fault::type_name(value))))
    } else {
        Ok(())
    }
}
