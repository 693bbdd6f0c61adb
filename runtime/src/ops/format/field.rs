//! Writes one value as a [`Spec`] says.

use std::fmt::Write;
use std::iter::repeat_n;

use super::float::write_digits;
use super::spec::Spec;
use crate::context::Context;
use crate::error::{Error, Result};
use crate::ops::text::{Fill, char_offset};
use crate::ops::{fault, numeric};
use crate::value::{Author, Kind, Value};

/// Python's `format(value, spec)`, for a spec that is not empty.
pub(super) fn write(value: Value, spec: &Spec, cx: &mut Context<'_>) -> Result<()> {
    let is_integer = matches!(value.kind(), Kind::Bool | Kind::Int | Kind::BigInt);
    let unsigned = spec.sign.is_none() && !spec.alternate && !spec.unsigned_zero;
    let whole = is_integer && spec.precision.is_none() && !spec.unsigned_zero;
    let textual = unsigned && spec.grouping.is_none() && spec.align != Some('=');
    match spec.letter {
        None | Some('s') if value.is(Kind::Str) && textual => text(value, spec, cx),
        Some('c') if whole && unsigned => {
            let c = character(value, cx)?;
            let align = spec.align.or(Some('>'));
            text(c, &Spec { align, ..*spec }, cx)
        }
        None | Some('b' | 'd' | 'n' | 'o' | 'x' | 'X') if whole => integer(value, spec, cx),
        None | Some('n') if value.is(Kind::Float) => float(value, spec, cx),
        Some('e' | 'E' | 'f' | 'F' | 'g' | 'G' | '%') if numeric::is_number(value) => {
            float(value, spec, cx)
        }
        _ => {
            let complaint = format_args!("cannot be formatted with '{}'", cx.text(spec.source));
            Err(fault::object(value, complaint, &cx.store))
        }
    }
}

/// Writes a string, cut to the precision.
pub(super) fn text(text: Value, spec: &Spec, cx: &mut Context<'_>) -> Result<()> {
    let cut = |precision| text.substring(0..char_offset(cx.text(text), precision));
    let text = spec.precision.map_or(text, cut);
    let missing = spec.width.saturating_sub(cx.text(text).chars().count());
    let before = padding_before(spec.align.unwrap_or('<'), missing);
    fill(spec).write(before, cx)?;
    cx.write(text);
    fill(spec).write(missing - before, cx)
}

/// The string of one character that has this code.
pub(super) fn character(code: Value, cx: &mut Context<'_>) -> Result<Value> {
    let c = u32::try_from(numeric::index(code, &cx.store)?).ok().and_then(char::from_u32);
    let c = c.ok_or_else(|| Error::failed("no character has that code"))?;
    cx.build(|cx| Fill(c, code).write(1, cx))
}

/// Writes a boolean or an integer. A precision is the least number of digits.
pub(super) fn integer(value: Value, spec: &Spec, cx: &mut Context<'_>) -> Result<()> {
    let prefix = match spec.letter {
        Some('b') => "0b",
        Some('o') => "0o",
        Some('x') => "0x",
        Some('X') => "0X",
        _ => "",
    };
    let digits = if prefix.is_empty() && value.is(Kind::BigInt) {
        value.substring(usize::from(cx.text(value).starts_with('-'))..value.len())
    } else {
        let size = numeric::wide(value, &cx.store)?.unsigned_abs();
        scratch(cx, |out| {
            let _ = match prefix {
                "0b" => write!(out, "{size:b}"),
                "0o" => write!(out, "{size:o}"),
                "0x" => write!(out, "{size:x}"),
                "0X" => write!(out, "{size:X}"),
                _ => write!(out, "{size}"),
            };
        })?
    };
    let number = Number {
        value,
        negative: numeric::index(value, &cx.store)? < 0,
        prefix: if spec.alternate { prefix } else { "" },
        digits,
        whole: digits.len(),
        least: spec.precision.unwrap_or(0),
        group: if prefix.is_empty() { 3 } else { 4 },
    };
    number.write(spec, cx)
}

/// Writes any number as a float.
pub(super) fn float(value: Value, spec: &Spec, cx: &mut Context<'_>) -> Result<()> {
    let real = numeric::real(value, &cx.store)?;
    cx.afford(spec.precision.unwrap_or(0))?;
    cx.spend(spec.precision.unwrap_or(0) as u64 / 8)?;
    let digits = scratch(cx, |out| write_digits(real.abs(), spec, out))?;
    let text = cx.text(digits);
    let is_zero = real.is_finite() && !text.contains(|c| matches!(c, '1'..='9' | 'i'));
    let negative = real.is_sign_negative() && !real.is_nan() && !(spec.unsigned_zero && is_zero);
    let whole = text.bytes().take_while(u8::is_ascii_digit).count();
    Number { value, negative, prefix: "", digits, whole, least: 0, group: 3 }.write(spec, cx)
}

fn scratch(cx: &mut Context<'_>, write: impl FnOnce(&mut String)) -> Result<Value> {
    let start = cx.position();
    write(&mut cx.out.text);
    cx.capture(start)
}

fn fill(spec: &Spec) -> Fill {
    Fill(spec.fill.unwrap_or(if spec.zero { '0' } else { ' ' }), spec.source)
}

fn padding_before(align: char, missing: usize) -> usize {
    match align {
        '<' => 0,
        '^' => missing / 2,
        _ => missing,
    }
}

/// The parts of a number's text.
struct Number {
    value: Value,
    negative: bool,
    prefix: &'static str,
    digits: Value,
    /// How many of the digits come before any point or exponent.
    whole: usize,
    /// How many of those there must be.
    least: usize,
    /// How many of those make a group.
    group: usize,
}

impl Number {
    fn write(&self, spec: &Spec, cx: &mut Context<'_>) -> Result<()> {
        cx.afford_output(spec.width.max(self.least))?;
        cx.spend(spec.width.max(self.least) as u64 / 8)?;
        let sign = if self.negative { Some('-') } else { spec.sign.filter(|&sign| sign != '-') };
        let align = spec.align.unwrap_or(if spec.zero { '=' } else { '>' });
        let separator = spec.grouping.filter(|_| self.whole > 0);
        let rest = usize::from(sign.is_some()) + self.prefix.len() + self.digits.len() - self.whole;
        let room = spec.width.saturating_sub(rest);
        let mut count = self.whole.max(self.least);
        if separator.is_some() && align == '=' && fill(spec).0 == '0' {
            // Zeros that pad are grouped too.
            count = count.max(room - room.saturating_sub(1) / (self.group + 1));
        }
        let separators = separator.map_or(0, |_| (count - 1) / self.group);
        let missing = room.saturating_sub(count + separators);
        let before = padding_before(align, missing);

        let start = cx.position();
        let out = &mut cx.out.text;
        let padding = |count| repeat_n(fill(spec).0, count);
        out.extend(padding(if align == '=' { 0 } else { before }).chain(sign));
        out.push_str(self.prefix);
        out.extend(padding(if align == '=' { before } else { 0 }));
        let (whole, fraction) = cx.store.text(self.digits).split_at(self.whole);
        for (index, digit) in repeat_n('0', count - self.whole).chain(whole.chars()).enumerate() {
            out.extend(
                separator.filter(|_| index > 0 && (count - index).is_multiple_of(self.group)),
            );
            out.push(digit);
        }
        out.extend(fraction.chars().chain(padding(missing - before)));
        let is_own = cx.store.author(self.value) == Author::TEMPLATE;
        cx.out.credit(&cx.store, start, if is_own { spec.source } else { self.value });
        Ok(())
    }
}
