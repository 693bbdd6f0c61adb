//! Pads text to a width.

use std::iter::repeat_n;

use super::argument::{self, string, subject, wrong_type};
use crate::context::Context;
use crate::error::Result;
use crate::ops::markup;
use crate::ops::print::to_str;
use crate::value::{Flag, Value};

/// A character to pad with, and the value that it came from, whose author it has.
#[derive(Clone, Copy)]
pub(crate) struct Fill(pub(crate) char, pub(crate) Value);

impl Fill {
    pub(crate) const SPACE: Self = Self(' ', Value::NONE);

    pub(crate) fn write(self, count: usize, cx: &mut Context<'_>) -> Result<()> {
        cx.afford_output(count.saturating_mul(self.0.len_utf8()))?;
        cx.spend(count as u64 / 64)?;
        let start = cx.position();
        cx.out.text.extend(repeat_n(self.0, count));
        cx.out.credit(&cx.store, start, self.1);
        Ok(())
    }
}

/// `str.ljust`
pub fn ljust(text: Value, width: Value, fill: Value, cx: &mut Context<'_>) -> Result<()> {
    justify([text, width, fill], "ljust", |_, _| 0, cx)
}

/// `str.rjust`
pub fn rjust(text: Value, width: Value, fill: Value, cx: &mut Context<'_>) -> Result<()> {
    justify([text, width, fill], "rjust", |missing, _| missing, cx)
}

/// `str.center`
pub fn center(text: Value, width: Value, fill: Value, cx: &mut Context<'_>) -> Result<()> {
    justify([text, width, fill], "center", |missing, width| missing / 2 + (missing & width & 1), cx)
}

/// `value | center`
pub fn center_filter(value: Value, width: Value, cx: &mut Context<'_>) -> Result<()> {
    center(to_str(value, cx)?, width.or(Value::int(80)), Value::OMITTED, cx)
}

/// `before` tells how many of the missing characters go on the left, given the width.
fn justify(
    [text, width, fill]: [Value; 3],
    name: &str,
    before: fn(usize, usize) -> usize,
    cx: &mut Context<'_>,
) -> Result<()> {
    let len = cx.text(subject(text, name, &cx.store)?).chars().count();
    let width = argument::width(width, name, &cx.store)?;
    let fill = if fill.has(Flag::OMITTED) {
        Fill::SPACE
    } else {
        let fill = if text.has(Flag::MARKUP) { markup::escape(fill, cx)? } else { fill };
        let c = cx.text(string(fill, name, &cx.store)?).parse();
        Fill(c.map_err(|_| wrong_type(fill, name, "one character to fill with", &cx.store))?, fill)
    };
    let missing = width.saturating_sub(len);
    let before = before(missing, width);
    fill.write(before, cx)?;
    cx.write(text);
    fill.write(missing - before, cx)
}

/// `str.zfill`
pub fn zfill(text: Value, width: Value, cx: &mut Context<'_>) -> Result<()> {
    let whole = cx.text(subject(text, "zfill", &cx.store)?);
    let missing = argument::width(width, "zfill", &cx.store)?.saturating_sub(whole.chars().count());
    let sign = usize::from(whole.starts_with(['+', '-']));
    cx.write(text.substring(0..sign));
    Fill('0', text).write(missing, cx)?;
    cx.write(text.substring(sign..text.len()));
    Ok(())
}

/// `str.expandtabs`
pub fn expandtabs(text: Value, tabsize: Value, cx: &mut Context<'_>) -> Result<()> {
    let mut rest = subject(text, "expandtabs", &cx.store)?;
    let size = argument::width(tabsize.or(Value::int(8)), "expandtabs", &cx.store)?;
    while let Some(tab) = cx.text(rest).find('\t') {
        // `rest` starts at a tab stop, so earlier columns do not matter.
        let line = cx.text(rest)[..tab].chars().rev().take_while(|c| !matches!(c, '\n' | '\r'));
        let spaces = line.count().checked_rem(size).map_or(0, |column| size - column);
        cx.write(rest.substring(0..tab));
        Fill(' ', rest.substring(tab..tab + 1)).write(spaces, cx)?;
        rest = rest.substring(tab + 1..rest.len());
    }
    cx.write(rest);
    Ok(())
}
