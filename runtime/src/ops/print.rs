//! Python's `str` and `repr`.

use std::fmt::{NumBuffer, Write};

use super::op::op;
use super::unicode::Class;
use super::{Op, fault};
use crate::context::Context;
use crate::error::{Error, Result};
use crate::scan::{push_prefix, unquoted_len};
use crate::value::{Author, Flag, Form, Kind, Types, Value};

/// What always prints. An undefined value may be a token that nothing supplied, and a container
/// may hold an object.
const PRINTABLE: Types =
    Types::NONE.or(Types::BOOL).or(Types::INT).or(Types::FLOAT).or(Types::STR).or(Types::MARKUP);

pub(super) const OPS: &[Op] = &[
    op!(Operator "print" ("value") -> STR = print::print).sure(PRINTABLE),
    op!(Operator "~" ("*values") -> STR = print::concat).sure(PRINTABLE),
    op!(Filter "string" ("value, /") -> STR = print::to_str).sure(PRINTABLE),
];

/// Writes `str(value)`.
#[inline]
pub fn print(value: Value, cx: &mut Context<'_>) -> Result<()> {
    if value.is(Kind::Str) {
        cx.write(value);
        return Ok(());
    }
    print_other(value, cx)
}

#[inline(never)]
fn print_other(value: Value, cx: &mut Context<'_>) -> Result<()> {
    match value.kind() {
        Kind::Undefined if value.has(Flag::UNSUPPLIED) => Err(fault::undefined(value, &cx.store)),
        Kind::Undefined => Ok(()),
        _ => repr(value, cx),
    }
}

/// Writes `a ~ b ~ ..`.
#[inline]
pub fn concat(values: &[Value], cx: &mut Context<'_>) -> Result<()> {
    values.iter().try_for_each(|&value| {
        print(value, cx)?;
        cx.check_output()
    })
}

/// `value | string`: `str(value)`, except that markup stays markup.
#[inline]
pub fn to_str(value: Value, cx: &mut Context<'_>) -> Result<Value> {
    if value.is(Kind::Str) { Ok(value) } else { other_to_str(value, cx) }
}

#[inline(never)]
fn other_to_str(value: Value, cx: &mut Context<'_>) -> Result<Value> {
    cx.build(|cx| print_other(value, cx))
}

/// Writes `repr(value)`.
pub(crate) fn repr(value: Value, cx: &mut Context<'_>) -> Result<()> {
    nested(value, 0, cx)
}

fn nested(value: Value, depth: usize, cx: &mut Context<'_>) -> Result<()> {
    let (value, start) = (cx.store.settle(value), cx.position());
    match value.kind() {
        Kind::List => list(value, fault::deeper(depth, &cx.store)?, cx)?,
        Kind::Map => dict(value, fault::deeper(depth, &cx.store)?, cx)?,
        Kind::Object if value.is_form(Form::Namespace) => {
            cx.literal("<Namespace ");
            nested(cx.store.node(value, 0), depth, cx)?;
            cx.literal(">");
        }
        _ => scalar(value, cx)?,
    }
    let whole = !matches!(value.kind(), Kind::Str | Kind::Undefined);
    if whole && cx.out.tracing && cx.store.author(value) != Author::TEMPLATE {
        cx.out.credit(&cx.store, start, value);
    }
    cx.check_output()
}

fn scalar(value: Value, cx: &mut Context<'_>) -> Result<()> {
    let out = &mut cx.out.text;
    match value.kind() {
        Kind::Undefined => out.push_str("Undefined"),
        Kind::None => out.push_str("None"),
        Kind::Bool => out.push_str(if value.as_bool() == Some(true) { "True" } else { "False" }),
        Kind::Int => out.push_str(value.as_int().unwrap_or(0).format_into(&mut NumBuffer::new())),
        Kind::BigInt => out.push_str(cx.store.text(value)),
        Kind::Float => float(value.as_float().unwrap_or(0.0), out),
        Kind::Str if value.has(Flag::MARKUP) => {
            cx.literal("Markup(");
            quote(value, cx);
            cx.literal(")");
        }
        Kind::Str => quote(value, cx),
        Kind::Range => {
            let _ = match value.bounds() {
                (start, stop, 1) => write!(out, "range({start}, {stop})"),
                (start, stop, step) => write!(out, "range({start}, {stop}, {step})"),
            };
        }
        _ => {
            let name = fault::type_name(value);
            return Err(Error::failed(format_args!("a '{name}' object has no text to print")));
        }
    }
    Ok(())
}

fn list(list: Value, depth: usize, cx: &mut Context<'_>) -> Result<()> {
    let (open, close) = if list.is_view() {
        cx.literal(fault::type_name(list));
        ("([", "])")
    } else if list.is_form(Form::Tuple) {
        ("(", if list.len() == 1 { ",)" } else { ")" })
    } else {
        ("[", "]")
    };
    cx.spend(list.len() as u64)?;
    cx.literal(open);
    for index in 0..list.len() {
        cx.literal(if index == 0 { "" } else { ", " });
        nested(cx.store.nth(list, index), depth, cx)?;
    }
    cx.literal(close);
    Ok(())
}

fn dict(map: Value, depth: usize, cx: &mut Context<'_>) -> Result<()> {
    cx.spend(map.len() as u64)?;
    cx.literal("{");
    for index in 0..map.len() {
        cx.literal(if index == 0 { "" } else { ", " });
        nested(cx.store.node(map, 2 * index), depth, cx)?;
        cx.literal(": ");
        nested(cx.store.node(map, 2 * index + 1), depth, cx)?;
    }
    cx.literal("}");
    Ok(())
}

fn quote(text: Value, cx: &mut Context<'_>) {
    let whole = cx.text(text);
    let rest = &whole.as_bytes()[unquoted_len(whole.as_bytes())..];
    if rest.is_empty() {
        cx.literal("'");
        cx.write(text);
        return cx.literal("'");
    }
    let has = |byte| memchr::memchr(byte, rest).is_some();
    let quote = if has(b'\'') && !has(b'"') { '"' } else { '\'' };
    cx.out.text.push(quote);
    cx.out.write_mapped(&cx.store, text, |part, out| escape(part, quote, out));
    cx.out.text.push(quote);
}

fn escape(text: &str, quote: char, out: &mut String) {
    let (mut done, mut at) = (0, unquoted_len(text.as_bytes()));
    while let Some(c) = text[at..].chars().next() {
        let start = at;
        at += c.len_utf8();
        let end = at;
        // Text in other scripts has little ASCII to skip.
        if text.as_bytes().get(at).is_some_and(u8::is_ascii) {
            at += unquoted_len(&text.as_bytes()[at..]);
        }
        if c != quote && c != '\\' && (matches!(c, ' '..='~') || Class::PRINTABLE.has(c)) {
            continue;
        }
        push_prefix(out, &text[done..], start - done);
        done = end;
        match c {
            '\n' => out.push_str("\\n"),
            '\r' => out.push_str("\\r"),
            '\t' => out.push_str("\\t"),
            '\\' | '\'' | '"' => out.extend(['\\', c]),
            _ => escape_code(c, out),
        }
    }
    out.push_str(&text[done..]);
}

/// Writes a character as `\xNN`, `\uNNNN` or `\UNNNNNNNN`.
pub(crate) fn escape_code(c: char, out: &mut String) {
    let _ = match u32::from(c) {
        code @ ..0x100 => write!(out, "\\x{code:02x}"),
        code @ ..0x1_0000 => write!(out, "\\u{code:04x}"),
        code => write!(out, "\\U{code:08x}"),
    };
}

/// Writes Python's `repr` of a float.
pub(crate) fn float(value: f64, out: &mut String) {
    if value.is_nan() {
        return out.push_str("nan");
    }
    if value.is_sign_negative() {
        out.push('-');
    }
    if value.is_infinite() {
        return out.push_str("inf");
    }
    // Zmij picks the digits that Python does, and its layout differs only in exponents.
    let mut buffer = zmij::Buffer::new();
    let text = buffer.format_finite(value.abs());
    if let Some((digits, exponent)) = text.split_once('e') {
        let _ = write!(out, "{digits}e{:+03}", exponent.parse::<i32>().unwrap_or(0));
    } else if let Some(digits) = text.strip_prefix("0.0000") {
        let (first, rest) = digits.split_at(1);
        out.extend([first, if rest.is_empty() { "" } else { "." }, rest, "e-05"]);
    } else {
        out.push_str(text);
    }
}
