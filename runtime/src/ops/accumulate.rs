//! `total = total + more` at the cost of `more`. Each such variable grows in a lane of its own.

use super::op::op;
use super::{Op, arithmetic};
use crate::context::Context;
use crate::error::Result;
use crate::value::{Form, Value};

pub(super) const OPS: &[Op] = &[
    op!(Operator "extend_text" ("*lane_and_texts") -> STR = accumulate::extend_text),
    op!(Operator "accumulate" ("lane, total, more") -> ANY = accumulate::accumulate),
];

fn lane(lane: Value) -> usize {
    lane.as_int().unwrap_or(0) as usize
}

/// Joins the strings that follow the lane's number.
pub fn extend_text(arguments: &[Value], cx: &mut Context<'_>) -> Result<Value> {
    match arguments {
        [number, first, rest @ ..] => cx.extend_text(lane(*number), *first, rest),
        _ => Ok(Value::EMPTY_STR),
    }
}

/// `total + more`
pub fn accumulate(number: Value, total: Value, more: Value, cx: &mut Context<'_>) -> Result<Value> {
    if total.is_ordinary_str() && more.is_ordinary_str() {
        cx.extend_text(lane(number), total, &[more])
    } else if total.is_form(Form::List) && more.is_form(Form::List) {
        cx.extend_list(lane(number), total, more)
    } else {
        arithmetic::add(total, more, cx)
    }
}
