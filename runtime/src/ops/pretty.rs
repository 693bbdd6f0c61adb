//! `value | pprint`, which is Python's `pprint.pformat`.

use super::op::op;
use super::text::{Fill, line_at};
use super::unicode::is_space;
use super::{Op, fault, print, sorted_pairs};
use crate::context::Context;
use crate::error::Result;
use crate::value::{Flag, Form, Kind, Value};

const WIDTH: usize = 80;

pub(super) const OPS: &[Op] = &[op!(Filter "pprint" ("value") -> STR = pretty::pprint)];

/// `value | pprint`
pub fn pprint(value: Value, cx: &mut Context<'_>) -> Result<()> {
    write(with_sorted_keys(value, 0, cx)?, Margins { left: 0, right: 0 }, cx)
}

/// Where a value starts, and how much will follow it on its last line.
#[derive(Clone, Copy)]
struct Margins {
    left: usize,
    right: usize,
}

fn is_nested(value: Value) -> bool {
    // A named tuple from `groupby` has a `repr` of its own.
    value.is(Kind::Map)
        || value.is_form(Form::List)
        || value.is_form(Form::Tuple) && !value.has(Flag::GROUP)
}

/// A copy in which every dict is in order. It also bounds the depth.
fn with_sorted_keys(value: Value, depth: usize, cx: &mut Context<'_>) -> Result<Value> {
    let (value, start) = (cx.store.settle(value), cx.stack.len());
    if !is_nested(value) {
        return Ok(value);
    }
    let depth = fault::deeper(depth, &cx.store)?;
    cx.spend(1 + value.len() as u64)?;
    if value.is(Kind::Map) {
        sorted_pairs::push(value, &cx.store, cx.stack)?;
    } else {
        cx.push_items(value)?;
    }
    for at in start..cx.stack.len() {
        cx.stack[at] = with_sorted_keys(cx.stack[at], depth, cx)?;
    }
    let copy = if value.is(Kind::Map) { cx.collect_map(start)? } else { cx.collect(start)? };
    Ok(if value.is_form(Form::Tuple) { copy.with_form(Form::Tuple) } else { copy })
}

fn write(value: Value, margins: Margins, cx: &mut Context<'_>) -> Result<()> {
    let can_break = (is_nested(value) || value.is_ordinary_str()) && value.len() > 0;
    if !can_break || fits(value, margins, cx)? {
        print::repr(value, cx)
    } else if value.is(Kind::Str) {
        write_string(value, margins, cx)
    } else {
        write_container(value, margins, cx)
    }
}

fn fits(value: Value, margins: Margins, cx: &mut Context<'_>) -> Result<bool> {
    Ok(margins.left + repr_width(value, cx)? + margins.right <= WIDTH)
}

fn repr_width(value: Value, cx: &mut Context<'_>) -> Result<usize> {
    let start = cx.position();
    print::repr(value, cx)?;
    let width = cx.out.text[start..].chars().count();
    cx.out.truncate(start);
    cx.spend(width as u64 / 16).map(|()| width)
}

fn write_container(container: Value, margins: Margins, cx: &mut Context<'_>) -> Result<()> {
    let (open, close) = match container.len() {
        _ if container.is(Kind::Map) => ("{", "}"),
        _ if container.is_form(Form::List) => ("[", "]"),
        1 => ("(", ",)"),
        _ => ("(", ")"),
    };
    cx.literal(open);
    for index in 0..container.len() {
        let mut left = margins.left + 1;
        if index > 0 {
            cx.literal(",\n");
            Fill::SPACE.write(left, cx)?;
        }
        let item = if container.is(Kind::Map) {
            let [key, value] = cx.store.pairs(container)[index];
            left += repr_width(key, cx)? + 2;
            print::repr(key, cx)?;
            cx.literal(": ");
            value
        } else {
            cx.store.nth(container, index)
        };
        let right = if index + 1 == container.len() { margins.right + close.len() } else { 1 };
        write(item, Margins { left, right }, cx)?;
    }
    cx.literal(close);
    Ok(())
}

/// Writes a string as adjacent literals. Outside a container, they need parentheses.
fn write_string(text: Value, margins: Margins, cx: &mut Context<'_>) -> Result<()> {
    let alone = margins.left == 0;
    let margins = if alone { Margins { left: 1, right: 1 } } else { margins };
    let (mut from, mut line_end) = (0, 0);
    while from < text.len() {
        let fits_to = |end: usize, cx: &mut Context<'_>| {
            let right = if end == text.len() { margins.right } else { 0 };
            fits(text.substring(from..end), Margins { right, ..margins }, cx)
        };
        let starts_line = from == line_end;
        if starts_line {
            line_end = line_at(cx.text(text), from).1;
        }
        let mut end = line_end;
        if !(starts_line && fits_to(end, cx)?) {
            end = word_end(&cx.text(text)[..line_end], from);
            while end < line_end {
                let next = word_end(&cx.text(text)[..line_end], end);
                if !fits_to(next, cx)? {
                    break;
                }
                end = next;
            }
        }
        if from > 0 {
            cx.literal("\n");
            Fill::SPACE.write(margins.left, cx)?;
        } else if alone && end < text.len() {
            cx.literal("(");
        }
        print::repr(text.substring(from..end), cx)?;
        if alone && from > 0 && end == text.len() {
            cx.literal(")");
        }
        from = end;
    }
    Ok(())
}

/// The end of the word at `from`, and of the whitespace after it.
fn word_end(line: &str, from: usize) -> usize {
    line.len()
        - line[from..].trim_start_matches(|c| !is_space(c)).trim_start_matches(is_space).len()
}
