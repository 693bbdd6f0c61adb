//! What a `for` loop and its `loop` object need.
//!
//! A sequence here is what [`iterate`] gives: a list, a view, a range or a history.

use super::op::op;
use super::{Effect, Op, container, sequence};
use crate::context::Context;
use crate::error::Result;
use crate::value::{Form, Kind, Value};

pub(super) const OPS: &[Op] = &[
    op!(Operator "iterate" ("items, may_stop") -> LIST | MESSAGES = looping::iterate),
    op!(Operator "pairs" ("mapping") -> LIST = looping::pairs),
    op!(Operator "finish" ("items, last_taken") -> NONE = looping::finish).effect(Effect::Changes),
    op!(Operator "iterator" ("items") -> OBJECT = looping::iterator),
    op!(Operator "advance" ("iterator") -> ANY = looping::advance).effect(Effect::Changes),
    op!(Operator "endless" ("nothing") -> LIST = looping::endless),
    op!(Operator "count" ("sequence") -> INT = looping::count),
    op!(Operator "count_up_to" ("sequence, most") -> INT = looping::count_up_to),
    op!(Operator "nth" ("list, index") -> ANY = looping::nth),
    op!(Operator "before" ("sequence, index") -> ANY = looping::before),
    op!(Operator "after" ("sequence, index") -> ANY = looping::after),
    op!(Operator "is_last" ("sequence, index") -> BOOL = looping::is_last),
    op!(Operator "watch" ("slot, other") -> ANY = looping::watch).effect(Effect::Changes),
    op!(Operator "watch_equal" ("slot, other") -> ANY = looping::watch_equal)
        .effect(Effect::Changes),
];

/// The sequence that a loop goes over. If the loop may stop early, a generator's failure waits
/// for [`finish`].
#[inline]
pub fn iterate(items: Value, may_stop: Value, cx: &mut Context<'_>) -> Result<Value> {
    if items.is(Kind::List) || items.is(Kind::History) {
        Ok(items)
    } else if may_stop.as_bool() == Some(true) {
        sequence::drain(items, cx).map(|(list, _)| list)
    } else {
        sequence::items(items, cx)
    }
}

/// The sequence of a loop over `mapping | items`, without the generator.
#[inline]
pub fn pairs(mapping: Value, cx: &mut Context<'_>) -> Result<Value> {
    if mapping.is(Kind::Map) {
        return Ok(mapping.view(Form::Items));
    }
    sequence::items(super::generator::items(mapping, cx)?, cx)
}

/// Ends a loop that may stop early. `last_taken` is the index at which it did, or `None`.
#[inline]
pub fn finish(items: Value, last_taken: Value, cx: &mut Context<'_>) -> Result<Value> {
    if items.is_form(Form::Generator) {
        let next = last_taken.as_int().map(|index| index as usize + 1);
        sequence::put_back(items, next.unwrap_or(usize::MAX), cx);
        if next.is_none() {
            sequence::items(items, cx)?;
        }
    }
    Ok(Value::NONE)
}

/// The generator that a loop takes items from, if it takes them one by one.
pub fn iterator(items: Value, cx: &mut Context<'_>) -> Result<Value> {
    if items.is_form(Form::Generator) {
        return Ok(items);
    }
    let list = container::to_list(sequence::items(items, cx)?, cx)?;
    sequence::generator(list, Value::NONE, cx)
}

/// The next item of an [`iterator`], or [`Value::OMITTED`].
pub fn advance(iterator: Value, cx: &mut Context<'_>) -> Result<Value> {
    let (list, failure) = sequence::drain(iterator, cx)?;
    if list.count() == 0 {
        return sequence::raise(failure, cx).map(|()| Value::OMITTED);
    }
    sequence::put_back(iterator, 1, cx);
    Ok(cx.store.nth(list, 0))
}

/// The sequence of a loop that only `break` ends.
pub fn endless(_: Value, _: &mut Context<'_>) -> Value {
    Value::range(0, i32::MAX, 1)
}

/// `loop.length`
#[inline]
pub fn count(sequence: Value, cx: &mut Context<'_>) -> Value {
    Value::int(cx.store.settle(sequence).count() as i64)
}

/// The length, or `most` if that is less.
#[inline]
pub fn count_up_to(sequence: Value, most: Value, cx: &mut Context<'_>) -> Value {
    if item(sequence, most, -1, cx).is_some() { most } else { count(sequence, cx) }
}

#[inline]
fn item(sequence: Value, index: Value, offset: i64, cx: &Context<'_>) -> Option<Value> {
    let index = usize::try_from(index.as_int()?.saturating_add(offset)).ok()?;
    if sequence.is(Kind::History) {
        return cx.store.message(sequence, index);
    }
    (index < sequence.count()).then(|| cx.store.nth(sequence, index))
}

/// An item that is known to be there.
#[inline]
pub fn nth(list: Value, index: Value, cx: &mut Context<'_>) -> Value {
    item(list, index, 0, cx).unwrap_or_default()
}

/// `loop.previtem`
#[inline]
pub fn before(sequence: Value, index: Value, cx: &mut Context<'_>) -> Value {
    item(sequence, index, -1, cx).unwrap_or_default()
}

/// `loop.nextitem`
#[inline]
pub fn after(sequence: Value, index: Value, cx: &mut Context<'_>) -> Value {
    item(sequence, index, 1, cx).unwrap_or_default()
}

/// `loop.last`
#[inline]
pub fn is_last(sequence: Value, index: Value, cx: &mut Context<'_>) -> bool {
    item(sequence, index, 1, cx).is_none()
}

/// Gives `other`, and notes that it is being compared with one of the site's positions. If it is
/// the position itself, it may be put to any use.
#[inline]
pub fn watch(slot: Value, other: Value, cx: &mut Context<'_>) -> Value {
    if cx.is_recording() {
        cx.compare_position(slot, other, false);
    }
    other
}

/// [`watch`] for a test of equality.
#[inline]
pub fn watch_equal(slot: Value, other: Value, cx: &mut Context<'_>) -> Value {
    if cx.is_recording() {
        cx.compare_position(slot, other, true);
    }
    other
}
