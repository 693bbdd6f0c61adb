//! Jinja's objects with state: namespaces, cyclers and joiners.

use super::op::op;
use super::{Effect, Op, container, fault};
use crate::context::{Context, Store};
use crate::error::{Error, Result};
use crate::value::{Form, Kind, Value};

/// A cycler's fields are its items and its position; a joiner's, its separator and whether it
/// has been called.
const CONTENT: usize = 0;
const STATE: usize = 1;

pub(super) const OPS: &[Op] = &[
    op!(Function "namespace" ("*args, **kwargs") -> OBJECT = object::namespace),
    op!(Function "cycler" ("*items") -> OBJECT = object::cycler),
    op!(Function "joiner" ("sep?") -> OBJECT = object::joiner).sure(super::compare::EVERYTHING),
    op!(Operator "set_attr" ("namespace, name, value") -> NONE = object::set_attr)
        .effect(Effect::Changes),
    op!(Operator "call" ("value, args") -> ANY = object::call).effect(Effect::Changes),
    op!(Method "next" ("self, /") -> ANY = object::next).effect(Effect::Changes),
    op!(Method "reset" ("self, /") -> NONE = object::reset).effect(Effect::Changes),
];

/// The dict of a namespace or a loop.
#[inline]
pub(super) fn attributes(value: Value, store: &Store<'_>) -> Option<Value> {
    (value.is_form(Form::Namespace) || value.is_form(Form::Loop))
        .then(|| store.node(value, CONTENT))
}

/// An attribute of an object, other than a method.
pub(super) fn attribute(object: Value, name: Value, store: &Store<'_>) -> Option<Value> {
    if let Some(attributes) = attributes(object, store) {
        return store.get(attributes, name);
    }
    match (object.is_form(Form::Cycler), object.is_form(Form::Joiner), store.text(name)) {
        (true, _, "current") => {
            Some(store.nth(store.node(object, CONTENT), position(object, store)))
        }
        (true, _, "items") | (_, true, "sep") => Some(store.node(object, CONTENT)),
        (true, _, "pos") | (_, true, "used") => Some(store.node(object, STATE)),
        _ => None,
    }
}

/// `namespace(*args, **kwargs)`
pub fn namespace(args: Value, kwargs: Value, cx: &mut Context<'_>) -> Result<Value> {
    let attributes = container::to_dict(args, kwargs, cx)?;
    cx.store.pairs(attributes).iter().try_for_each(|&[name, _]| check_name(name, cx))?;
    cx.object(Form::Namespace, &[attributes])
}

fn check_name(name: Value, cx: &Context<'_>) -> Result<()> {
    if name.is(Kind::Str) && cx.text(name).starts_with('_') {
        return Err(Error::failed(format_args!(
            "a namespace cannot have an attribute that starts with an underscore: rename '{}'",
            cx.text(name)
        )));
    }
    Ok(())
}

/// `{% set namespace.name = value %}`
pub fn set_attr(
    namespace: Value,
    name: Value,
    value: Value,
    cx: &mut Context<'_>,
) -> Result<Value> {
    if !namespace.is_form(Form::Namespace) {
        return Err(Error::failed("cannot assign attribute on non-namespace object"));
    }
    let attributes = cx.store.node(namespace, CONTENT);
    cx.store.owe(attributes.len() / 16);
    let is_name = |&[key, _]: &[Value; 2]| key.is(Kind::Str) && cx.store.same_text(key, name);
    if let Some(index) = cx.store.pairs(attributes).iter().position(is_name) {
        cx.overwrite(attributes, 2 * index + 1, value);
    } else {
        check_name(name, cx)?;
        let start = cx.stack.len();
        container::push_pairs(attributes, cx);
        cx.stack.extend([cx.key(name), value]);
        let attributes = cx.collect_map(start)?;
        cx.overwrite(namespace, CONTENT, attributes);
    }
    Ok(Value::NONE)
}

/// `cycler(*items)`
pub fn cycler(items: Value, cx: &mut Context<'_>) -> Result<Value> {
    if items.len() == 0 {
        return Err(Error::failed("at least one item has to be provided"));
    }
    cx.object(Form::Cycler, &[items.with_form(Form::Tuple), Value::int(0)])
}

fn position(cycler: Value, store: &Store<'_>) -> usize {
    store.node(cycler, STATE).as_int().unwrap_or(0) as usize
}

/// `cycler.next()`
pub fn next(cycler: Value, cx: &mut Context<'_>) -> Result<Value> {
    if !cycler.is_form(Form::Cycler) {
        return Err(fault::no_attribute(cycler, "next", &cx.store));
    }
    let (items, position) = (cx.store.node(cycler, CONTENT), position(cycler, &cx.store));
    cx.overwrite(cycler, STATE, Value::int(((position + 1) % items.len()) as i64));
    Ok(cx.store.nth(items, position))
}

/// `cycler.reset()`
pub fn reset(cycler: Value, cx: &mut Context<'_>) -> Result<Value> {
    if !cycler.is_form(Form::Cycler) {
        return Err(fault::no_attribute(cycler, "reset", &cx.store));
    }
    cx.overwrite(cycler, STATE, Value::int(0));
    Ok(Value::NONE)
}

/// `joiner(sep)`
pub fn joiner(sep: Value, cx: &mut Context<'_>) -> Result<Value> {
    let comma = cx.string(", ")?;
    cx.object(Form::Joiner, &[sep.or(comma), Value::bool(false)])
}

/// `value(*args)`, where the value is not a macro.
pub fn call(value: Value, args: Value, cx: &mut Context<'_>) -> Result<Value> {
    if value.is(Kind::Builtin) {
        return Err(Error::failed("a built-in can be called only by its own name"));
    }
    if !value.is_form(Form::Joiner) {
        return Err(fault::object(value, "is not callable", &cx.store));
    }
    if args.len() > 0 {
        return Err(Error::failed("a joiner takes no arguments"));
    }
    if cx.store.node(value, STATE).as_bool() == Some(true) {
        return Ok(cx.store.node(value, CONTENT));
    }
    cx.overwrite(value, STATE, Value::bool(true));
    Ok(Value::EMPTY_STR)
}
