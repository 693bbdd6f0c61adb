//! How a field is to look, and the notation for that after the colon in `{:>8.2f}`.

use crate::context::Store;
use crate::error::{Error, Result};
use crate::ops::unicode;
use crate::value::Value;

/// How a field is to look.
#[derive(Clone, Copy, Default)]
pub(super) struct Spec {
    /// The text that it was read from, whose author the padding has.
    pub(super) source: Value,
    pub(super) fill: Option<char>,
    /// One of `<>^=`.
    pub(super) align: Option<char>,
    /// One of `+- `.
    pub(super) sign: Option<char>,
    /// `z`
    pub(super) unsigned_zero: bool,
    /// `#`
    pub(super) alternate: bool,
    /// A `0` before the width.
    pub(super) zero: bool,
    pub(super) width: usize,
    /// `,` or `_`.
    pub(super) grouping: Option<char>,
    pub(super) precision: Option<usize>,
    /// The presentation type.
    pub(super) letter: Option<char>,
}

impl Spec {
    pub(super) fn parse(source: Value, store: &Store<'_>) -> Result<Self> {
        let text = store.text(source);
        let invalid = || Error::failed(format_args!("invalid format specifier '{text}'"));
        let mut reader = Reader(text);
        let has_fill = text.chars().nth(1).is_some_and(|c| "<>^=".contains(c));
        let fill = if has_fill { reader.next() } else { None };
        let spec = Self {
            source,
            fill,
            align: reader.one_of("<>^="),
            sign: reader.one_of("+- "),
            unsigned_zero: reader.one_of("z").is_some(),
            alternate: reader.one_of("#").is_some(),
            zero: !has_fill && reader.one_of("0").is_some(),
            width: reader.number(unicode::decimal).unwrap_or(0),
            grouping: reader.one_of(",_"),
            precision: match reader.one_of(".") {
                Some(_) => Some(reader.number(unicode::decimal).ok_or_else(invalid)?),
                None => None,
            },
            letter: reader.next(),
        };
        let can_group = match (spec.grouping, spec.letter) {
            (Some('_'), Some('b' | 'o' | 'x' | 'X')) | (None, _) | (_, None) => true,
            (_, Some(letter)) => "deEfFgG%".contains(letter),
        };
        if reader.0.is_empty() && can_group { Ok(spec) } else { Err(invalid()) }
    }
}

/// What is left of a format string.
pub(super) struct Reader<'s>(pub(super) &'s str);

impl Reader<'_> {
    pub(super) fn next(&mut self) -> Option<char> {
        let c = self.0.chars().next()?;
        self.0 = &self.0[c.len_utf8()..];
        Some(c)
    }

    /// Takes the next character if it is among `choices`.
    pub(super) fn one_of(&mut self, choices: &str) -> Option<char> {
        if self.0.starts_with(|c| choices.contains(c)) { self.next() } else { None }
    }

    /// Takes a run of digits. A number too large saturates, and then no output can hold it.
    pub(super) fn number(&mut self, digit: fn(char) -> Option<u8>) -> Option<usize> {
        let mut number: Option<usize> = None;
        while let Some(digit) = self.0.chars().next().and_then(digit) {
            number = Some(number.unwrap_or(0).saturating_mul(10).saturating_add(digit.into()));
            self.next();
        }
        number
    }
}
