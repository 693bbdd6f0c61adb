//! transformers' `tojson`, which is Python's `json.dumps`.

mod encoder;
mod escape;

use encoder::{Encoder, Style};

use super::op::op;
use super::text::argument::{self, string, switch};
use super::{Op, sequence};
use crate::context::Context;
use crate::error::{Error, Result};
use crate::value::{Flag, Kind, Value};

pub use escape::minimal as escape_minimal;

pub(super) const OPS: &[Op] = &[
    op!(Filter "tojson" ("x, ensure_ascii?, indent?, separators?, sort_keys?") -> STR = json::tojson),
];

/// `x | tojson`
#[inline]
pub fn tojson(
    value: Value,
    ensure_ascii: Value,
    indent: Value,
    separators: Value,
    sort_keys: Value,
    cx: &mut Context<'_>,
) -> Result<()> {
    let (ascii, sorted) = (switch(ensure_ascii, false, cx), switch(sort_keys, false, cx));
    let style = Style { ascii, sorted, ..Style::default() };
    if ascii || sorted || cx.out.tracing || !indent.is_absent() || !separators.is_absent() {
        return write_styled(value, style, indent, separators, cx);
    }
    write_usual(value, cx)
}

#[inline(never)]
fn write_usual(value: Value, cx: &mut Context<'_>) -> Result<()> {
    Encoder::<true>::new(Style::default(), cx).write(value)
}

#[inline(never)]
fn write_styled(
    value: Value,
    mut style: Style,
    indent: Value,
    separators: Value,
    cx: &mut Context<'_>,
) -> Result<()> {
    if !separators.is_absent() {
        let pair = sequence::items(separators, cx)?;
        if pair.count() != 2 {
            return Err(Error::failed("`tojson` needs two separators"));
        }
        style.separators = Some([0, 1].map(|index| cx.store.nth(pair, index)));
    }
    // Python writes a lone string without looking at the layout.
    if !value.is(Kind::Str) {
        for separator in style.separators.into_iter().flatten() {
            string(separator, "tojson", &cx.store)?;
        }
        style.indent = match indent.kind() {
            _ if indent.is_absent() => None,
            Kind::Str if indent.has(Flag::MARKUP) => {
                return Err(argument::unsupported_markup("tojson"));
            }
            Kind::Str => Some((indent, 0)),
            _ => Some((Value::EMPTY_STR, argument::width(indent, "tojson", &cx.store)?)),
        };
    }
    Encoder::<false>::new(style, cx).write(value)
}
