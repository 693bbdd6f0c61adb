//! The failures that operations share, in Python's words.

use crate::context::Store;
use crate::error::{Error, ErrorKind, Result};
use crate::value::{Flag, Form, Kind, Value};

/// How much deeper than a request a template may nest its own values.
const OWN_DEPTH: usize = 64;

/// The name of a value's Python type.
pub(crate) fn type_name(value: Value) -> &'static str {
    match value.kind() {
        Kind::Undefined => "Undefined",
        Kind::None => "NoneType",
        Kind::Bool => "bool",
        Kind::Int | Kind::BigInt => "int",
        Kind::Float => "float",
        Kind::Str if value.has(Flag::MARKUP) => "Markup",
        Kind::Str => "str",
        Kind::List if value.is_form(Form::Tuple) => "tuple",
        Kind::List if value.is_form(Form::Keys) => "dict_keys",
        Kind::List if value.is_form(Form::Values) => "dict_values",
        Kind::List if value.is_form(Form::Items) => "dict_items",
        Kind::List | Kind::History => "list",
        Kind::Map => "dict",
        Kind::Range => "range",
        Kind::Object if value.is_form(Form::Namespace) => "Namespace",
        Kind::Object if value.is_form(Form::Loop) => "LoopContext",
        Kind::Object if value.is_form(Form::Cycler) => "Cycler",
        Kind::Object if value.is_form(Form::Joiner) => "Joiner",
        Kind::Object => "generator",
        Kind::Macro => "Macro",
        Kind::Builtin => "builtin_function_or_method",
    }
}

/// An undefined value was used as if it were there.
#[cold]
pub(crate) fn undefined(value: Value, store: &Store<'_>) -> Error {
    match store.text(value) {
        name if value.has(Flag::UNSUPPLIED) => Error::new(
            ErrorKind::Setup,
            format_args!(
                "the template prints the special token `{name}`, which nothing supplied: put the \
                 model's tokenizer_config.json beside the template, or set it with \
                 `Options::variable(\"{name}\", ..)`"
            ),
        ),
        "" => Error::failed("the value is undefined"),
        name => Error::failed(format_args!("'{name}' is undefined")),
    }
}

/// `'int' object {complaint}`, or [`undefined`] for an undefined value.
#[cold]
pub(crate) fn object(value: Value, complaint: impl std::fmt::Display, store: &Store<'_>) -> Error {
    if value.is(Kind::Undefined) {
        return undefined(value, store);
    }
    Error::failed(format_args!("'{}' object {complaint}", type_name(value)))
}

/// A method was called on a value that lacks it.
#[cold]
pub(crate) fn no_attribute(value: Value, name: &str, store: &Store<'_>) -> Error {
    object(value, format_args!("has no attribute '{name}'"), store)
}

/// A binary operator was given types that it does not take.
#[cold]
pub(crate) fn operands(symbol: &str, a: Value, b: Value, store: &Store<'_>) -> Error {
    if let Some(missing) = [a, b].into_iter().find(|value| value.is(Kind::Undefined)) {
        return undefined(missing, store);
    }
    let (a, b) = (type_name(a), type_name(b));
    Error::failed(format_args!("unsupported operand type(s) for {symbol}: '{a}' and '{b}'"))
}

/// The depth one level further into a value. Recursion over values asks, to guard the stack.
#[inline]
pub(crate) fn deeper(depth: usize, store: &Store<'_>) -> Result<usize> {
    if depth >= store.limits.depth + OWN_DEPTH {
        return Err(Error::limit("a value is nested deeper than", "depth", store.limits.depth));
    }
    Ok(depth + 1)
}
