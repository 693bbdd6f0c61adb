//! Changes the case of text.

use super::argument::subject;
use crate::context::Context;
use crate::error::Result;
use crate::ops::print::to_str;
use crate::ops::unicode::{Case, Class, is_space};
use crate::scan::ascii_len;
use crate::value::Value;

/// `str.lower`
pub fn lower(text: Value, cx: &mut Context<'_>) -> Result<()> {
    write_all(subject(text, "lower", &cx.store)?, Case::Lower, str::make_ascii_lowercase, cx)
}

/// `str.upper`
pub fn upper(text: Value, cx: &mut Context<'_>) -> Result<()> {
    write_all(subject(text, "upper", &cx.store)?, Case::Upper, str::make_ascii_uppercase, cx)
}

/// `str.casefold`
pub fn casefold(text: Value, cx: &mut Context<'_>) -> Result<()> {
    write_all(subject(text, "casefold", &cx.store)?, Case::Fold, str::make_ascii_lowercase, cx)
}

/// `str.capitalize`
pub fn capitalize(text: Value, cx: &mut Context<'_>) -> Result<()> {
    let mut next = Case::Title;
    write_each(subject(text, "capitalize", &cx.store)?, cx, |_| {
        std::mem::replace(&mut next, Case::Lower)
    })
}

/// `str.title`
pub fn title(text: Value, cx: &mut Context<'_>) -> Result<()> {
    let mut next = Case::Title;
    write_each(subject(text, "title", &cx.store)?, cx, |c| {
        let is_cased = c.is_ascii_alphabetic() || !c.is_ascii() && Class::CASED.has(c);
        std::mem::replace(&mut next, if is_cased { Case::Lower } else { Case::Title })
    })
}

/// `str.swapcase`
pub fn swapcase(text: Value, cx: &mut Context<'_>) -> Result<()> {
    write_each(subject(text, "swapcase", &cx.store)?, cx, |c| match c {
        _ if Class::UPPER.has(c) => Case::Lower,
        _ if Class::LOWER.has(c) => Case::Upper,
        _ => Case::Same,
    })
}

/// `s | lower`
pub fn lower_filter(value: Value, cx: &mut Context<'_>) -> Result<()> {
    lower(to_str(value, cx)?, cx)
}

/// `s | upper`
pub fn upper_filter(value: Value, cx: &mut Context<'_>) -> Result<()> {
    upper(to_str(value, cx)?, cx)
}

/// `s | capitalize`
pub fn capitalize_filter(value: Value, cx: &mut Context<'_>) -> Result<()> {
    capitalize(to_str(value, cx)?, cx)
}

/// `s | title`, whose words are not those of `str.title`.
pub fn title_filter(value: Value, cx: &mut Context<'_>) -> Result<()> {
    let separates = |c: char| is_space(c) || matches!(c, '-' | '(' | '{' | '[' | '<');
    let (text, mut start) = (to_str(value, cx)?, 0);
    while let Some(first) = cx.text(text)[start..].chars().next() {
        let second = start + first.len_utf8();
        let rest = if separates(first) { Some(0) } else { cx.text(text)[second..].find(separates) };
        let end = rest.map_or(text.len(), |len| second + len);
        upper(text.substring(start..second), cx)?;
        lower(text.substring(second..end), cx)?;
        start = end;
    }
    Ok(())
}

/// Changes each run of ASCII at once.
#[inline(always)]
fn write_all(
    text: Value,
    case: Case,
    change_ascii: impl Fn(&mut str),
    cx: &mut Context<'_>,
) -> Result<()> {
    let (whole, mut done) = (cx.store.text(text), 0);
    cx.out.write_mapped(&cx.store, text, |mut piece, out| {
        while !piece.is_empty() {
            let (start, (ascii, rest)) = (out.len(), piece.split_at(ascii_len(piece.as_bytes())));
            out.push_str(ascii);
            change_ascii(&mut out[start..]);
            done += ascii.len();
            let mut rest = rest.chars();
            if let Some(c) = rest.next() {
                case.push(c, done, whole, out);
                done += c.len_utf8();
            }
            piece = rest.as_str();
        }
    });
    cx.check_output()
}

/// Writes each character in the case that `choose` gives for it.
fn write_each(
    text: Value,
    cx: &mut Context<'_>,
    mut choose: impl FnMut(char) -> Case,
) -> Result<()> {
    let (whole, mut done) = (cx.store.text(text), 0);
    cx.out.write_mapped(&cx.store, text, |piece, out| {
        for (at, c) in piece.char_indices() {
            match choose(c) {
                Case::Lower if c.is_ascii() => out.push(c.to_ascii_lowercase()),
                case => case.push(c, done + at, whole, out),
            }
        }
        done += piece.len();
    });
    cx.check_output()
}
