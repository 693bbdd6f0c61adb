//! Operations that only the compiler puts into a program.

use super::op::op;
use super::{Effect, Op, compare, fault, print};
use crate::context::Context;
use crate::error::{Error, Result};
use crate::options::Mode;
use crate::value::{Flag, Form, Kind, Types, Value};

pub(super) const OPS: &[Op] = &[
    op!(Operator "variable" ("name, default") -> UNDEFINED | NONE | BOOL | INT | FLOAT | STR | LIST | MAP = support::variable)
        .effect(Effect::Reads),
    op!(Operator "unsupplied" ("name") -> UNDEFINED = support::unsupplied).effect(Effect::Reads),
    op!(Operator "has_tools" ("unused") -> BOOL = support::has_tools).effect(Effect::Reads),
    op!(Operator "check_fixed" ("name, value") -> NONE = support::check_fixed).effect(Effect::Reads),
    op!(Operator "fail" ("message") -> NEVER = support::fail),
    op!(Operator "big_int" ("digits") -> INT = support::big_int),
    op!(Operator "loop" ("attributes") -> OBJECT = support::loop_object),
    op!(Operator "expect_text" ("value") -> STR = support::expect_text).sure(Types::STR),
    op!(Operator "to_text" ("value") -> STR = support::to_text).sure(Types::STR),
    op!(Operator "join_texts" ("*texts") -> STR = support::join_texts).sure(Types::STR),
];

/// The variable that the request sets, or else the server.
#[inline]
pub fn variable(name: Value, default: Value, cx: &mut Context<'_>) -> Value {
    if cx.variables.len() | cx.options.variables.len() == 0 {
        return default;
    }
    look_up(name, cx).unwrap_or(default)
}

#[inline(never)]
fn look_up(name: Value, cx: &Context<'_>) -> Option<Value> {
    cx.store.get(cx.variables, name).or_else(|| cx.store.get(cx.options.variables, name))
}

/// A special token that nothing supplied. Only transformers prints it as nothing.
#[inline]
pub fn unsupplied(name: Value, cx: &mut Context<'_>) -> Value {
    Value::undefined(name).with_if(Flag::UNSUPPLIED, cx.options.mode != Mode::Verbatim)
}

/// Whether the template for requests with tools is the one to run.
#[inline]
pub fn has_tools(_: Value, cx: &mut Context<'_>) -> bool {
    cx.variant == 1
}

/// Fails if a variable is set to anything but the value that was compiled in.
#[inline]
pub fn check_fixed(name: Value, fixed: Value, cx: &mut Context<'_>) -> Result<Value> {
    let given = variable(name, fixed, cx);
    if given == fixed { Ok(Value::NONE) } else { compare_fixed(name, given, fixed, cx) }
}

fn compare_fixed(name: Value, given: Value, fixed: Value, cx: &mut Context<'_>) -> Result<Value> {
    if !cx.options.checks_fixed || given.kind() == fixed.kind() && compare::eq(given, fixed, cx)? {
        return Ok(Value::NONE);
    }
    let fixed = cx.build(|cx| print::repr(fixed, cx))?;
    let message = format!("`{}` is fixed to {} on this server", cx.text(name), cx.text(fixed));
    Err(match cx.store.get(cx.variables, name) {
        Some(_) => Error::request(message).in_field(cx.text(name)),
        None => Error::new(crate::ErrorKind::Setup, message),
    })
}

/// Stands for code that fails in Python whenever it is reached.
#[cold]
pub fn fail(message: Value, cx: &mut Context<'_>) -> Result<Value> {
    Err(Error::failed(cx.text(message)))
}

/// An integer too large for `i64`, from its digits.
#[inline]
pub fn big_int(digits: Value, _: &mut Context<'_>) -> Value {
    digits.as_kind(Kind::BigInt)
}

/// `loop` as a value, from a dict of its attributes.
pub fn loop_object(attributes: Value, cx: &mut Context<'_>) -> Result<Value> {
    cx.object(Form::Loop, &[attributes])
}

/// An operand of `+` beside a string.
#[inline]
pub fn expect_text(value: Value, cx: &mut Context<'_>) -> Result<Value> {
    if value.is(Kind::Str) { Ok(value) } else { Err(not_text(value, cx)) }
}

#[cold]
fn not_text(value: Value, cx: &Context<'_>) -> Error {
    fault::object(value, "cannot be joined to a string", &cx.store)
}

/// What printing the value writes.
#[inline]
pub fn to_text(value: Value, cx: &mut Context<'_>) -> Result<Value> {
    Ok(print::to_str(value, cx)?.with_if(Flag::MARKUP, false))
}

/// `~` on strings, where the result is kept rather than printed.
#[inline]
pub fn join_texts(texts: &[Value], cx: &mut Context<'_>) -> Result<Value> {
    cx.join_texts(texts)
}
