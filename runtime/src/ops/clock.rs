//! `strftime_now`: Python's `strftime` of a time with no zone, on glibc in the C locale.

use std::fmt::NumBuffer;
use std::iter::repeat_n;

use jiff::civil::DateTime;
use jiff::fmt::strtime::BrokenDownTime;
use jiff::tz::TimeZone;

use super::op::op;
use super::text::argument::string;
use super::{Effect, Op};
use crate::context::Context;
use crate::error::{Error, Result};
use crate::value::Value;

/// Python gives up on much wider fields, and returns nothing.
const MAX_WIDTH: usize = 1023;

pub(super) const OPS: &[Op] =
    &[op!(Function "strftime_now" ("format") -> STR = clock::strftime_now).effect(Effect::Reads)];

/// `strftime_now(format)`
pub fn strftime_now(format: Value, cx: &mut Context<'_>) -> Result<()> {
    let (now, start) = (cx.now(), cx.position());
    let text = cx.store.text(string(format, "strftime_now", &cx.store)?);
    // The format is a C string.
    let text = text.split_once('\0').map_or(text, |(text, _)| text);
    write(text, now, cx.store.limits.output_bytes, &mut cx.out.text)?;
    cx.out.credit(&cx.store, start, format);
    cx.check_output()
}

/// Stops early once `out` is longer than `limit`.
fn write(mut format: &str, now: DateTime, limit: usize, out: &mut String) -> Result<()> {
    while let Some(at) = format.find('%').filter(|_| out.len() <= limit) {
        out.push_str(&format[..at]);
        let directive = Directive::read(&format[at..])?;
        directive.write(now, out)?;
        format = &format[at + directive.text.len()..];
    }
    out.push_str(format);
    Ok(())
}

/// `%`, flags, a width, a modifier and a letter.
struct Directive<'s> {
    text: &'s str,
    flags: &'s str,
    width: usize,
    /// The letter, unless it is missing or does not take the modifier.
    letter: Option<char>,
}

impl<'s> Directive<'s> {
    fn read(format: &'s str) -> Result<Self> {
        let after_flags = format[1..].trim_start_matches(['_', '-', '0', '^', '#']);
        let after_width = after_flags.trim_start_matches(|c: char| c.is_ascii_digit());
        let width = match &after_flags[..after_flags.len() - after_width.len()] {
            "" => Some(0),
            digits => digits.parse().ok().filter(|&width| width <= MAX_WIDTH),
        };
        let mut rest = after_width.trim_prefix(['E', 'O']).chars();
        let letter = rest.next().filter(|&letter| match after_width.as_bytes()[0] {
            b'E' => "cCnpPrRstTuxXyYzZ%".contains(letter),
            b'O' => "bBCdegGhHIjklmMnpPrRsStTuUVwWyzZ%".contains(letter),
            _ => true,
        });
        Ok(Self {
            text: &format[..format.len() - rest.as_str().len()],
            flags: &format[1..format.len() - after_flags.len()],
            width: width
                .ok_or_else(|| Error::failed("`strftime_now` was given too wide a field"))?,
            letter,
        })
    }

    fn write(&self, now: DateTime, out: &mut String) -> Result<()> {
        let start = out.len();
        let letter = self.letter.unwrap_or_default();
        let mut pad = self.flags.chars().rfind(|flag| "_-0".contains(*flag));
        let mut width = self.width;
        if let Some((digits, usual_pad)) = number_layout(letter) {
            push_field(&['%', '-', letter], now, out)?;
            pad = pad.or(Some(usual_pad));
            width = width.max(if pad == Some('-') { 0 } else { digits });
        } else if let Some(format) = expansion(letter) {
            write(format, now, usize::MAX, out)?;
        } else {
            match letter {
                'a' | 'A' | 'b' | 'B' | 'h' | 'n' | 'p' | 'P' | 't' | '%' => {
                    push_field(&['%', letter], now, out)?;
                }
                'f' if self.text == "%f" => {
                    push_field(&['%', '6', 'f'], now, out)?;
                }
                's' => {
                    let zoned = now.to_zoned_datetime(TimeZone::system()).map_err(Error::failed)?;
                    out.push_str(zoned.timestamp().as_second().format_into(&mut NumBuffer::new()));
                }
                'z' => return Ok(()),
                'Z' => {}
                _ => out.push_str(self.text),
            }
        }
        let swaps = self.flags.contains('#');
        if letter == 'P' || letter == 'p' && swaps {
            out[start..].make_ascii_lowercase();
        } else if self.flags.contains('^') || swaps && "aAbBh".contains(letter) {
            out[start..].make_ascii_uppercase();
        }
        let end = out.len();
        let missing = width.saturating_sub(out[start..].chars().count());
        if missing > 0 {
            out.extend(repeat_n(if pad == Some('0') { '0' } else { ' ' }, missing));
            out.extend_from_within(start..end);
            out.drain(start..end);
        }
        Ok(())
    }
}

/// Writes what jiff makes of a directive.
fn push_field(directive: &[char], now: DateTime, out: &mut String) -> Result<()> {
    let mut bytes = [0; 3];
    bytes.iter_mut().zip(directive).for_each(|(byte, &c)| *byte = c as u8);
    BrokenDownTime::from(now).format(&bytes[..directive.len()], out).map_err(Error::failed)
}

/// How many digits a number has, and the flag that says how it is padded to them.
fn number_layout(letter: char) -> Option<(usize, char)> {
    match letter {
        'C' | 'G' | 'u' | 'w' | 'Y' => Some((1, '0')),
        'd' | 'g' | 'H' | 'I' | 'm' | 'M' | 'S' | 'U' | 'V' | 'W' | 'y' => Some((2, '0')),
        'e' | 'k' | 'l' => Some((2, '_')),
        'j' => Some((3, '0')),
        _ => None,
    }
}

/// The directives that stand for others.
fn expansion(letter: char) -> Option<&'static str> {
    match letter {
        'c' => Some("%a %b %e %H:%M:%S %Y"),
        'D' | 'x' => Some("%m/%d/%y"),
        'F' => Some("%Y-%m-%d"),
        'r' => Some("%I:%M:%S %p"),
        'R' => Some("%H:%M"),
        'T' | 'X' => Some("%H:%M:%S"),
        _ => None,
    }
}
