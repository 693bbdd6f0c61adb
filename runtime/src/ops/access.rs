//! `value.name`, `value[key]` and unpacking.

pub use super::attribute::is_attribute;
use super::op::op;
use super::{Op, attribute, compare, container, fault, numeric, object, sequence};
use crate::context::{Context, Store};
use crate::error::{Error, Result};
use crate::value::{Kind, Types, Value};

const DEFINED: Types = (compare::NUMBERS.or(Types::NONE).or(Types::STR).or(Types::MARKUP))
    .or(Types::LIST.or(Types::MESSAGES).or(Types::MAP).or(Types::OBJECT));

pub(super) const OPS: &[Op] = &[
    op!(Operator "field" ("value, name") -> ANY = access::field).sure(DEFINED),
    op!(Operator "attr" ("value, name") -> ANY = access::attr).sure(DEFINED),
    op!(Operator "item" ("value, key") -> ANY = access::item).sure(DEFINED),
    op!(Operator "unpack" ("value, count") -> LIST = access::unpack),
    op!(Filter "attr" ("obj, name") -> ANY = access::attr_filter).sure(Types::STR),
];

/// `value.name` or `value["name"]`, for a name that fails [`is_attribute`].
#[inline(always)]
pub fn field(value: Value, name: Value, cx: &mut Context<'_>) -> Result<Value> {
    if let Some(found) = cx.store.usual_field(value, name) {
        Ok(found)
    } else if value.is(Kind::Map) {
        Ok(search(value, name, &cx.store))
    } else if value.is(Kind::Str) {
        Ok(Value::undefined(name))
    } else {
        attr(value, name, cx)
    }
}

#[inline(never)]
fn search(map: Value, name: Value, store: &Store<'_>) -> Value {
    store.get(map, name).unwrap_or(Value::undefined(name))
}

/// `value.name`: the attribute, or else the item.
#[inline(never)]
pub fn attr(value: Value, name: Value, cx: &mut Context<'_>) -> Result<Value> {
    let store = &cx.store;
    let found = match object::attributes(value, store) {
        Some(attributes) => store.get(attributes, name),
        None => attribute::get(value, name, store)?
            .or_else(|| value.is(Kind::Map).then(|| store.get(value, name))?),
    };
    Ok(found.unwrap_or(Value::undefined(name)))
}

/// `obj | attr(name)`: the attribute, and never the item.
pub fn attr_filter(value: Value, name: Value, cx: &mut Context<'_>) -> Result<Value> {
    if !name.is(Kind::Str) {
        return Err(fault::object(name, "is not an attribute's name", &cx.store));
    }
    Ok(attribute::get(value, name, &cx.store)?.unwrap_or(Value::undefined(name)))
}

/// `value[key]`: the item, or else the attribute.
#[inline]
pub fn item(value: Value, key: Value, cx: &mut Context<'_>) -> Result<Value> {
    let store = &cx.store;
    match (value.kind(), key.as_int().map(usize::try_from)) {
        (Kind::History, Some(Ok(index))) => Ok(store.message(value, index).unwrap_or_default()),
        (Kind::List, Some(Ok(index))) if index < value.len() && !value.is_view() => {
            Ok(store.nth(value, index))
        }
        _ => item_other(value, key, store),
    }
}

#[inline(never)]
fn item_other(value: Value, key: Value, store: &Store<'_>) -> Result<Value> {
    let found = match (value.kind(), numeric::small(key)) {
        (Kind::Undefined, _) => return Err(fault::undefined(value, store)),
        (Kind::Map, _) => compare::lookup(value, key, store)?,
        (Kind::Str, Some(index)) => character(value, index, store),
        (Kind::List | Kind::Range | Kind::History, Some(index)) if !value.is_view() => {
            let list = store.settle(value);
            let count = list.count() as i64;
            let index = if index < 0 { index + count } else { index };
            (0..count).contains(&index).then(|| store.nth(list, index as usize))
        }
        _ => None,
    };
    let found = match found {
        None if key.is(Kind::Str) => attribute::get(value, key, store)?,
        found => found,
    };
    Ok(found.unwrap_or(Value::undefined(key)))
}

/// The steps of finding the character at `index`.
pub(super) fn steps_to(index: i64, text: Value) -> usize {
    index.unsigned_abs().min(text.len() as u64) as usize / 64
}

/// The character at `index`, which counts from the end if it is negative.
pub(super) fn character(text: Value, index: i64, store: &Store<'_>) -> Option<Value> {
    store.owe(steps_to(index, text));
    let mut characters = store.text(text).char_indices();
    let (at, c) = match usize::try_from(index) {
        Ok(index) => characters.nth(index),
        Err(_) => characters.nth_back(usize::try_from(!index).ok()?),
    }?;
    Some(text.substring(at..at + c.len_utf8()))
}

/// The items of `value` as a list or a tuple, if there are exactly `count`.
#[inline]
pub fn unpack(value: Value, count: Value, cx: &mut Context<'_>) -> Result<Value> {
    if value.is(Kind::List) && !value.is_view() && count.as_int() == Some(value.len() as i64) {
        return Ok(value);
    }
    unpack_other(value, count.as_int().unwrap_or(0) as usize, cx)
}

#[inline(never)]
fn unpack_other(value: Value, expected: usize, cx: &mut Context<'_>) -> Result<Value> {
    let items = sequence::items(value, cx)?;
    match items.count() {
        got if got == expected => container::to_list(items, cx),
        got => Err(Error::failed(format_args!(
            "{} values to unpack (expected {expected}, got {got})",
            if got < expected { "not enough" } else { "too many" }
        ))),
    }
}

/// What a filter's `attribute` argument picks from each item, such as `"function.name"`.
#[derive(Clone, Copy)]
pub(super) struct Path {
    keys: Value,
    default: Value,
}

impl Path {
    /// A path that is left out or `None` picks the item itself.
    pub(super) fn new(attribute: Value, cx: &mut Context<'_>) -> Result<Self> {
        let start = cx.stack.len();
        if attribute.is(Kind::Str) {
            cx.afford(attribute.len() * size_of::<Value>())?;
            for part in parts(attribute, b'.', &cx.store) {
                let text = cx.store.text(part);
                let is_index = !text.is_empty() && text.bytes().all(|byte| byte.is_ascii_digit());
                let index = || Value::int(text.parse().unwrap_or(i64::MAX));
                cx.stack.push(if is_index { index() } else { cx.key(part) });
            }
        } else if !attribute.is_absent() {
            cx.stack.push(attribute);
        }
        Ok(Self::of(cx.collect(start)?))
    }

    /// The path whose [`Path::keys`] these are.
    pub(super) fn of(keys: Value) -> Self {
        Self { keys, default: Value::NONE }
    }

    pub(super) fn keys(self) -> Value {
        self.keys
    }

    /// Replaces each undefined step with `default`, unless that is left out or `None`.
    pub(super) fn or(self, default: Value) -> Self {
        Self { default, ..self }
    }

    #[inline]
    pub(super) fn follow(self, mut value: Value, cx: &mut Context<'_>) -> Result<Value> {
        cx.spend(self.keys.len() as u64)?;
        for index in 0..self.keys.len() {
            let key = cx.store.node(self.keys, index);
            let found =
                (value.is(Kind::Map) && key.is(Kind::Str)).then(|| cx.store.get(value, key));
            value = found.flatten().map_or_else(|| item(value, key, cx), Ok)?;
            if value.is(Kind::Undefined) && !self.default.is_absent() {
                value = self.default;
            }
        }
        Ok(value)
    }
}

/// The parts of a string between each ASCII `separator`.
pub(super) fn parts(text: Value, separator: u8, store: &Store<'_>) -> impl Iterator<Item = Value> {
    store.bytes(text).split(move |&byte| byte == separator).scan(0, move |at, part| {
        let bytes = *at..*at + part.len();
        *at = bytes.end + 1;
        Some(text.substring(bytes))
    })
}
