//! The filters that take a number: `abs`, `round` and `filesizeformat`.

use std::fmt::{Arguments, Write};

use super::op::op;
use super::text::argument::switch;
use super::{Op, convert, fault, numeric};
use crate::context::Context;
use crate::error::{Error, Result};
use crate::value::{Flag, Kind, Types, Value};

/// Rounding to more decimals changes no float.
const MAX_DECIMALS: i64 = 323;

pub(super) const OPS: &[Op] = &[
    op!(Filter "abs" ("x, /") -> INT | FLOAT = round::abs)
        .sure(Types::BOOL.or(Types::INT).or(Types::FLOAT)),
    op!(Filter "round" ("value, precision?, method?") -> INT | FLOAT = round::round),
    op!(Filter "filesizeformat" ("value, binary?") -> STR = round::filesizeformat),
];

/// `x | abs`
pub fn abs(value: Value, cx: &mut Context<'_>) -> Result<Value> {
    let size = match (value.as_float(), numeric::small(value)) {
        (Some(float), _) => Value::float(float.abs()),
        (_, Some(int)) => numeric::int(i128::from(int).abs(), cx)?,
        _ if value.is(Kind::BigInt) => {
            value.substring(usize::from(cx.text(value).starts_with('-'))..value.len())
        }
        _ => return Err(fault::object(value, "has no absolute value", &cx.store)),
    };
    Ok(size.by(value.author()))
}

/// `value | round`
pub fn round(value: Value, precision: Value, method: Value, cx: &mut Context<'_>) -> Result<Value> {
    if !numeric::is_number(value) {
        return Err(fault::object(value, "cannot be rounded", &cx.store));
    }
    let precision = precision.or(Value::int(0));
    let rounded = match (method.kind(), cx.text(method)) {
        _ if method.has(Flag::OMITTED) => to_nearest(value, precision, cx),
        (Kind::Str, "common") => to_nearest(value, precision, cx),
        (Kind::Str, "ceil") => towards(f64::ceil, value, precision, cx).map(Value::float),
        (Kind::Str, "floor") => towards(f64::floor, value, precision, cx).map(Value::float),
        _ => Err(Error::failed("the method of `round` must be common, ceil or floor")),
    };
    Ok(rounded?.by(value.author()))
}

/// Python's `round`: a tie goes to the even neighbour.
fn to_nearest(value: Value, precision: Value, cx: &mut Context<'_>) -> Result<Value> {
    if precision.is(Kind::None) {
        let whole = value.as_float().map_or(value, |float| Value::float(float.round_ties_even()));
        return convert::to_int(whole, 10, cx)?.ok_or_else(not_finite);
    }
    let decimals = numeric::index(precision, &cx.store)?;
    match value.as_float() {
        Some(float) if !float.is_finite() || decimals > MAX_DECIMALS => Ok(value),
        Some(float) if decimals >= 0 => {
            Ok(Value::float(reread(format_args!("{float:.*}", decimals as usize), cx)))
        }
        Some(float) => {
            let rounded = round_off(float.abs(), decimals.unsigned_abs(), cx).copysign(float);
            rounded.is_finite().then_some(Value::float(rounded)).ok_or_else(not_finite)
        }
        None if decimals >= 0 => Ok(numeric::small(value).map_or(value, Value::int)),
        None => {
            let int = numeric::wide(value, &cx.store)?;
            let places = u32::try_from(decimals.unsigned_abs()).ok();
            let Some(unit) = places.and_then(|places| 10i128.checked_pow(places)) else {
                return Ok(Value::int(0));
            };
            let (units, rest) = (int.div_euclid(unit), int.rem_euclid(unit));
            let up = rest > unit / 2 || rest == unit / 2 && units % 2 != 0;
            numeric::int(
                (units + i128::from(up)).checked_mul(unit).ok_or_else(numeric::too_wide)?,
                cx,
            )
        }
    }
}

/// Rounds off the last `places` digits before the point.
fn round_off(size: f64, places: u64, cx: &mut Context<'_>) -> f64 {
    let start = cx.position();
    let _ = write!(cx.out.text, "{:.0}", size.trunc());
    let digits = &cx.out.text[start..];
    let kept = (digits.len() as u64).checked_sub(places);
    let is_half = digits.trim_end_matches('0') == "5" && size.fract() == 0.0;
    let over_half = digits >= "5" && !is_half;
    cx.out.truncate(start);
    match kept {
        Some(0) if over_half => reread(format_args!("1e{places}"), cx),
        None | Some(0) => 0.0,
        Some(kept) => reread(format_args!("{size:.*e}", kept as usize - 1), cx),
    }
}

/// `whole(value * 10 ** precision) / 10 ** precision`
fn towards(
    whole: fn(f64) -> f64,
    value: Value,
    precision: Value,
    cx: &mut Context<'_>,
) -> Result<f64> {
    let exact = match precision.as_float() {
        Some(_) => None,
        None => Some(numeric::index(precision, &cx.store)?).filter(|&decimals| decimals >= 0),
    };
    let float = numeric::real(value, &cx.store)?;
    let scale = match exact {
        Some(_) if !value.is(Kind::Float) => return Ok(float),
        Some(decimals) => reread(format_args!("1e{decimals}"), cx),
        None => 10f64.powf(numeric::real(precision, &cx.store)?),
    };
    // Python has an integer here, which has no negative zero.
    let scaled = whole(float * scale) + 0.0;
    match exact {
        _ if !scaled.is_finite() || scale == 0.0 => Err(not_finite()),
        Some(decimals) => Ok(reread(format_args!("{scaled:.0}e-{decimals}"), cx)),
        None => Ok(scaled / scale),
    }
}

/// The float nearest to a decimal number. Going through text rounds once, as Python does.
fn reread(decimal: Arguments<'_>, cx: &mut Context<'_>) -> f64 {
    let start = cx.position();
    let _ = cx.out.text.write_fmt(decimal);
    let float = cx.out.text[start..].parse().unwrap_or(f64::NAN);
    cx.out.truncate(start);
    float
}

fn not_finite() -> Error {
    Error::failed("the rounded number is not finite")
}

/// `value | filesizeformat`
pub fn filesizeformat(value: Value, binary: Value, cx: &mut Context<'_>) -> Result<()> {
    let bytes = convert::require_float(value, cx)?;
    let (base, prefixes, suffix): (u128, _, _) =
        if switch(binary, false, cx) { (1024, "KMGTPEZY", "iB") } else { (1000, "kMGTPEZY", "B") };
    let (size, start) = (numeric::real(bytes, &cx.store)?, cx.position());
    if size == 1.0 {
        cx.literal("1 Byte");
    } else if size < base as f64 {
        let whole = convert::to_int(bytes, 10, cx)?.ok_or_else(not_finite)?;
        super::print::print(whole, cx)?;
        cx.literal(" Bytes");
    } else if size.is_nan() {
        let _ = write!(cx.out.text, "nan Y{suffix}");
    } else {
        let place = (0..7).find(|&place| (size as u128) < base.pow(place + 2)).unwrap_or(7);
        let scaled = base as f64 * size / base.pow(place + 2) as f64;
        let _ = write!(cx.out.text, "{scaled:.1} {}{suffix}", &prefixes[place as usize..][..1]);
    }
    cx.out.credit(&cx.store, start, value);
    Ok(())
}
