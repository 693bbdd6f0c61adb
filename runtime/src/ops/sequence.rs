//! Iteration: the items of any iterable, and generators.
//!
//! A generator's items are computed when it is made. A failure among them is kept, and raised
//! only if the template gets that far. A generator that feeds another is used up at once, where
//! Python would have left some of it, so reading it fails until the other is used up too.

use super::fault;
use crate::context::Context;
use crate::error::{Error, ErrorKind, Result};
use crate::value::{Flag, Form, Kind, Value};

/// A generator's fields: its items, its failure, both as [`take`] last found them, and the
/// generator that feeds it.
const ITEMS: usize = 0;
const FAILURE: usize = 1;
const TAKEN_ITEMS: usize = 2;
const TAKEN_FAILURE: usize = 3;
const SOURCE: usize = 4;

/// The failure of a generator that another has read an unknown part of.
const PARTLY_READ: Value = Value::bool(true);
/// How far up a chain of generators a change is passed, so that a long chain is not quadratic.
const MAX_CHAIN: usize = 32;

/// All the items of an iterable, as a list, a view or a range. It uses up a generator.
#[inline]
pub(crate) fn items(value: Value, cx: &mut Context<'_>) -> Result<Value> {
    if value.is(Kind::List) {
        return Ok(value);
    }
    let (list, failure) = drain(value, cx)?;
    raise(failure, cx).map(|()| list)
}

/// [`items`], and the failure that follows them, for a caller that may stop early.
pub(crate) fn drain(value: Value, cx: &mut Context<'_>) -> Result<(Value, Value)> {
    let list = match value.kind() {
        Kind::List | Kind::Range | Kind::History => cx.store.settle(value),
        Kind::Map => value.view(Form::Keys),
        Kind::Undefined => Value::EMPTY_LIST,
        Kind::Str => characters(value, cx)?,
        _ if value.is_form(Form::Generator) => return Ok(take(value, cx)),
        _ => return Err(fault::object(value, "is not iterable", &cx.store)),
    };
    Ok((list, Value::NONE))
}

fn characters(text: Value, cx: &mut Context<'_>) -> Result<Value> {
    let (text, start) = (text.with_if(Flag::MARKUP, false), cx.stack.len());
    let count = cx.text(text).chars().count();
    cx.afford(count * size_of::<Value>())?;
    cx.spend(count as u64)?;
    let characters = cx.store.text(text).char_indices();
    cx.stack.extend(characters.map(|(at, c)| text.substring(at..at + c.len_utf8())));
    cx.collect(start)
}

/// Uses up a generator. Gives the list of its items, and the failure that follows them, for
/// [`raise`].
pub(crate) fn take(generator: Value, cx: &mut Context<'_>) -> (Value, Value) {
    let (list, failure) = (cx.store.node(generator, ITEMS), cx.store.node(generator, FAILURE));
    cx.overwrite(generator, ITEMS, Value::EMPTY_LIST);
    cx.overwrite(generator, FAILURE, Value::NONE);
    cx.overwrite(generator, TAKEN_ITEMS, list);
    cx.overwrite(generator, TAKEN_FAILURE, failure);
    set_sources(generator, Value::NONE, cx);
    (list, failure)
}

/// Gives `failure` to each generator that feeds this one and had items to give.
fn set_sources(mut generator: Value, failure: Value, cx: &mut Context<'_>) {
    for _ in 0..MAX_CHAIN {
        generator = cx.store.node(generator, SOURCE);
        if !generator.is_form(Form::Generator) {
            return;
        }
        if cx.store.node(generator, TAKEN_ITEMS).len() > 0 {
            cx.overwrite(generator, FAILURE, failure);
        }
    }
}

/// Returns what [`take`] last gave to a generator, from the item at `from`. Other values pass.
pub(crate) fn put_back(generator: Value, from: usize, cx: &mut Context<'_>) {
    if generator.is_form(Form::Generator) {
        let list = cx.store.node(generator, TAKEN_ITEMS);
        let from = from.min(list.len());
        cx.overwrite(generator, ITEMS, part(list, from, list.len() - from));
        cx.overwrite(generator, FAILURE, cx.store.node(generator, TAKEN_FAILURE));
        set_sources(generator, PARTLY_READ, cx);
    }
}

/// Fails with a generator's failure, unless that is `None`.
#[inline]
pub(crate) fn raise(failure: Value, cx: &Context<'_>) -> Result<()> {
    match failure.kind() {
        Kind::Str => Err(Error::failed(cx.text(failure))),
        Kind::Bool => Err(Error::failed(
            "add `| list`: reading a generator that another filter has partly read is not supported",
        )),
        _ => Ok(()),
    }
}

/// `len` items of a list, from the item at `from`. Nothing is copied.
#[inline]
pub(super) fn part(list: Value, from: usize, len: usize) -> Value {
    let skipped = if list.has(Flag::REVERSED) { list.len() - from - len } else { from };
    list.at(list.start() + (skipped << u32::from(list.is_view())), len).with_if(Flag::GROUP, false)
}

/// A generator of what `produce` makes of `source` and pushes on the stack, and then of its
/// failure.
pub(super) fn generate(
    source: Value,
    cx: &mut Context<'_>,
    produce: impl FnOnce(&mut Context<'_>) -> Result<()>,
) -> Result<Value> {
    let start = cx.stack.len();
    let position = cx.position();
    let failure = match produce(cx) {
        Ok(()) => Value::NONE,
        Err(error) if error.kind() == ErrorKind::Failed => cx.string(error.message())?,
        Err(error) => return Err(error),
    };
    cx.out.truncate(position);
    let list = cx.collect(start)?;
    let generator = generator(list, failure, cx)?;
    cx.overwrite(generator, SOURCE, source);
    set_sources(generator, PARTLY_READ, cx);
    Ok(generator)
}

/// A generator of the items of a list, and then of `failure`.
pub(super) fn generator(list: Value, failure: Value, cx: &mut Context<'_>) -> Result<Value> {
    cx.object(Form::Generator, &[list, failure, Value::EMPTY_LIST, Value::NONE, Value::NONE])
}

/// Calls `visit` with each item of an iterable.
#[inline]
pub(super) fn each(
    value: Value,
    cx: &mut Context<'_>,
    mut visit: impl FnMut(Value, &mut Context<'_>) -> Result<()>,
) -> Result<()> {
    let (list, failure) = drain(value, cx)?;
    cx.spend(list.count() as u64)?;
    for index in 0..list.count() {
        visit(cx.store.nth(list, index), cx)?;
    }
    raise(failure, cx)
}

/// A list or a view, back to front. Nothing is copied.
#[inline]
pub(super) fn reversed(list: Value) -> Value {
    list.with_if(Flag::REVERSED, !list.has(Flag::REVERSED)).with_if(Flag::GROUP, false)
}
