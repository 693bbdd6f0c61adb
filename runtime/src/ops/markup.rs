//! Strings that went through `|safe` or `|escape`, which behave as markupsafe's `Markup`.

use super::Op;
use super::op::op;
use super::print::to_str;
use crate::context::Context;
use crate::error::Result;
use crate::value::{Flag, Kind, Types, Value};

const TEXT: Types = Types::STR.or(Types::MARKUP);

pub(super) const OPS: &[Op] = &[
    op!(Filter "safe" ("value") -> STR | MARKUP = markup::safe).sure(TEXT),
    op!(Filter "escape" ("s, /") -> STR | MARKUP = markup::escape).sure(TEXT),
    op!(Filter "e" ("s, /") -> STR | MARKUP = markup::escape).sure(TEXT),
    op!(Filter "forceescape" ("value") -> STR | MARKUP = markup::forceescape).sure(TEXT),
];

/// `value | safe`
#[inline]
pub fn safe(value: Value, cx: &mut Context<'_>) -> Result<Value> {
    Ok(to_str(value, cx)?.with(Flag::MARKUP))
}

/// `s | escape`
pub fn escape(value: Value, cx: &mut Context<'_>) -> Result<Value> {
    let text = to_str(value, cx)?;
    if text.has(Flag::MARKUP) || !cx.store.bytes(text).iter().any(|&byte| entity(byte).is_some()) {
        return Ok(text.with(Flag::MARKUP));
    }
    Ok(cx.build(|cx| write_escaped(text, cx))?.with(Flag::MARKUP))
}

/// `value | forceescape`
pub fn forceescape(value: Value, cx: &mut Context<'_>) -> Result<Value> {
    escape(value.with_if(Flag::MARKUP, false), cx)
}

/// Writes a value's text with HTML's special characters escaped, unless it is markup already.
pub fn write_escaped(value: Value, cx: &mut Context<'_>) -> Result<()> {
    let text = to_str(value, cx)?;
    if text.has(Flag::MARKUP) {
        cx.write(text);
        return Ok(());
    }
    cx.out.write_mapped(&cx.store, text, |piece, out| {
        let mut done = 0;
        for (at, byte) in piece.bytes().enumerate() {
            if let Some(entity) = entity(byte) {
                out.push_str(&piece[done..at]);
                out.push_str(entity);
                done = at + 1;
            }
        }
        out.push_str(&piece[done..]);
    });
    cx.check_output()
}

/// The string `result`, which is markup if `subject` is. See `Op::keeps_markup`.
#[inline]
pub fn like(subject: Value, result: Value) -> Value {
    result.with_if(Flag::MARKUP, subject.is(Kind::Str) && subject.has(Flag::MARKUP))
}

fn entity(byte: u8) -> Option<&'static str> {
    match byte {
        b'&' => Some("&amp;"),
        b'<' => Some("&lt;"),
        b'>' => Some("&gt;"),
        b'"' => Some("&#34;"),
        b'\'' => Some("&#39;"),
        _ => None,
    }
}
