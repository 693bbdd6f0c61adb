//! The digits of a float in each presentation type.

use std::fmt::Write;
use std::iter::repeat_n;

use super::spec::Spec;
use crate::ops::print;

/// Every later decimal of a float is zero.
const EXACT_DECIMALS: usize = 1100;

/// Writes a float that is not negative.
pub(super) fn write_digits(value: f64, spec: &Spec, out: &mut String) {
    let (start, precision) = (out.len(), spec.precision.unwrap_or(6));
    let letter = spec.letter.map(|letter| letter.to_ascii_lowercase());
    let value = if letter == Some('%') { value * 100.0 } else { value };
    match letter {
        _ if !value.is_finite() => print::float(value, out),
        None if spec.precision.is_none() => print::float(value, out),
        Some('f' | '%') => fixed(value, precision, out),
        Some('e') => _ = scientific(value, precision, out),
        _ => general(value, precision.max(1), spec, out),
    }
    if spec.alternate && value.is_finite() && !out[start..].contains('.') {
        out.insert(mantissa_end(out, start), '.');
    }
    match spec.letter {
        Some('%') => out.push('%'),
        Some('A'..='Z') => out[start..].make_ascii_uppercase(),
        _ => {}
    }
}

fn fixed(value: f64, decimals: usize, out: &mut String) {
    let _ = write!(out, "{value:.*}", decimals.min(EXACT_DECIMALS));
    out.extend(repeat_n('0', decimals.saturating_sub(EXACT_DECIMALS)));
}

/// Returns the exponent.
fn scientific(value: f64, decimals: usize, out: &mut String) -> i64 {
    let start = out.len();
    let _ = write!(out, "{value:.*e}", decimals.min(EXACT_DECIMALS));
    let end = mantissa_end(out, start);
    let exponent = out[end + 1..].parse().unwrap_or(0);
    out.truncate(end);
    out.extend(repeat_n('0', decimals.saturating_sub(EXACT_DECIMALS)));
    let _ = write!(out, "e{exponent:+03}");
    exponent
}

/// The type `g`. With no type at all, a number without an exponent keeps one decimal.
fn general(value: f64, digits: usize, spec: &Spec, out: &mut String) {
    let start = out.len();
    let decimals = digits as i64 - 1;
    let exponent = scientific(value, digits - 1, out);
    let keeps_decimal = spec.letter.is_none();
    let is_fixed = (-4..=decimals - i64::from(keeps_decimal)).contains(&exponent);
    if is_fixed {
        out.truncate(start);
        fixed(value, (decimals - exponent) as usize, out);
    }
    let end = mantissa_end(out, start);
    if !spec.alternate && out[start..end].contains('.') {
        let kept = out[start..end].trim_end_matches('0');
        let kept = match kept.strip_suffix('.') {
            Some(_) if is_fixed && keeps_decimal => kept.len() + 1,
            Some(whole) => whole.len(),
            None => kept.len(),
        };
        out.drain(start + kept..end);
    }
}

fn mantissa_end(out: &str, start: usize) -> usize {
    out[start..].find('e').map_or(out.len(), |at| start + at)
}
