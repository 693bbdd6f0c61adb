//! Python's arithmetic operators, on numbers and on sequences.

use num_integer::Integer;

use super::op::op;
use super::{Op, container, fault, format, huge, markup, numeric};
use crate::context::Context;
use crate::error::{Error, Result};
use crate::value::{Flag, Form, Kind, Types, Value};

const INTEGERS: Types = Types::BOOL.or(Types::INT);

pub(super) const OPS: &[Op] = &[
    op!(Operator "+" ("a, b") -> INT | FLOAT | STR | LIST = arithmetic::add)
        .sure(Types::STR.or(Types::MARKUP)),
    op!(Operator "-" ("a, b") -> INT | FLOAT = arithmetic::sub).sure(INTEGERS),
    op!(Operator "*" ("a, b") -> INT | FLOAT | STR | LIST = arithmetic::mul).sure(INTEGERS),
    op!(Operator "/" ("a, b") -> FLOAT = arithmetic::div),
    op!(Operator "//" ("a, b") -> INT | FLOAT = arithmetic::floor_div),
    op!(Operator "%" ("a, b") -> INT | FLOAT | STR = arithmetic::rem),
    op!(Operator "**" ("a, b") -> INT | FLOAT = arithmetic::pow),
    op!(Operator "neg" ("value") -> INT | FLOAT = arithmetic::neg).sure(super::compare::NUMBERS),
];

/// Two numbers, of the type that Python computes in.
enum Numbers {
    Ints(i128, i128),
    /// Integers, of which one does not fit `i128`.
    Huge,
    Floats(f64, f64),
}
use Numbers::{Floats, Huge, Ints};

fn numbers(symbol: &str, a: Value, b: Value, cx: &Context<'_>) -> Result<Numbers> {
    let store = &cx.store;
    if !numeric::is_number(a) || !numeric::is_number(b) {
        Err(fault::operands(symbol, a, b, store))
    } else if a.is(Kind::Float) || b.is(Kind::Float) {
        Ok(Floats(numeric::real(a, store)?, numeric::real(b, store)?))
    } else {
        let wide = |int| numeric::wide(int, store).ok();
        Ok(wide(a).zip(wide(b)).map_or(Huge, |(a, b)| Ints(a, b)))
    }
}

/// [`numbers`], of which the second divides the first.
fn fraction(symbol: &str, a: Value, b: Value, cx: &Context<'_>) -> Result<Numbers> {
    let numbers = numbers(symbol, a, b, cx)?;
    if numeric::small(b) == Some(0) || b.as_float() == Some(0.0) {
        return Err(Error::failed("division by zero"));
    }
    Ok(numbers)
}

/// The result of `operate` on two small integers, if it is one too.
#[inline]
fn quick(a: Value, b: Value, operate: impl Fn(i64, i64) -> Option<i64>) -> Option<Value> {
    operate(a.as_int()?, b.as_int()?).map(Value::int)
}

/// The result of `ints` or `floats`, or of exact arithmetic where `ints` overflows.
fn compute(
    symbol: &str,
    (a, b): (Value, Value),
    ints: fn(i128, i128) -> Option<i128>,
    floats: fn(f64, f64) -> f64,
    cx: &mut Context<'_>,
) -> Result<Value> {
    let divides = matches!(symbol, "//" | "%");
    let int = match if divides { fraction(symbol, a, b, cx) } else { numbers(symbol, a, b, cx) }? {
        Floats(a, b) => return Ok(Value::float(floats(a, b))),
        Ints(a, b) => ints(a, b),
        Huge => None,
    };
    match int {
        Some(int) => numeric::int(int, cx),
        None => huge::compute(symbol, a, b, cx),
    }
}

/// `a + b`
#[inline]
pub fn add(a: Value, b: Value, cx: &mut Context<'_>) -> Result<Value> {
    quick(a, b, i64::checked_add).map_or_else(|| add_other(a, b, cx), Ok)
}

#[inline(never)]
fn add_other(a: Value, b: Value, cx: &mut Context<'_>) -> Result<Value> {
    if a.is_ordinary_str() && b.is_ordinary_str() {
        return cx.join_texts(&[a, b]);
    }
    if a.is(Kind::Str) && b.is(Kind::Str) {
        let write = |cx: &mut Context<'_>| {
            [a, b].into_iter().try_for_each(|part| markup::write_escaped(part, cx))
        };
        return Ok(cx.build(write)?.with(Flag::MARKUP));
    }
    let (a, b) = (cx.store.settle(a), cx.store.settle(b));
    if a.is(Kind::List) && a.is_like(b) && !a.is_view() {
        let start = cx.stack.len();
        cx.push_items(a)?;
        cx.push_items(b)?;
        return container::collect_like(a, start, cx);
    }
    compute("+", (a, b), i128::checked_add, |a, b| a + b, cx)
}

/// `a - b`
#[inline]
pub fn sub(a: Value, b: Value, cx: &mut Context<'_>) -> Result<Value> {
    quick(a, b, i64::checked_sub).map_or_else(|| sub_other(a, b, cx), Ok)
}

#[cold]
fn sub_other(a: Value, b: Value, cx: &mut Context<'_>) -> Result<Value> {
    compute("-", (a, b), i128::checked_sub, |a, b| a - b, cx)
}

/// `a * b`
#[inline]
pub fn mul(a: Value, b: Value, cx: &mut Context<'_>) -> Result<Value> {
    quick(a, b, i64::checked_mul).map_or_else(|| mul_other(a, b, cx), Ok)
}

#[inline(never)]
fn mul_other(a: Value, b: Value, cx: &mut Context<'_>) -> Result<Value> {
    for (repeated, times) in [(cx.store.settle(a), b), (cx.store.settle(b), a)] {
        if let Some(times) = numeric::small(times)
            && (repeated.is(Kind::Str)
                || repeated.is_form(Form::List)
                || repeated.is_form(Form::Tuple))
        {
            return repeat(repeated, usize::try_from(times.max(0)).unwrap_or(usize::MAX), cx);
        }
    }
    compute("*", (a, b), i128::checked_mul, |a, b| a * b, cx)
}

fn repeat(value: Value, times: usize, cx: &mut Context<'_>) -> Result<Value> {
    let times = if value.len() == 0 { 0 } else { times };
    let unit = if value.is(Kind::Str) { 1 } else { size_of::<Value>() };
    let bytes = (value.len() * unit).saturating_mul(times);
    cx.afford(bytes)?;
    cx.spend(times.max(bytes / 64) as u64)?;
    if value.is(Kind::Str) {
        let start = cx.position();
        (0..times).for_each(|_| cx.write(value));
        return Ok(markup::like(value, cx.capture(start)?));
    }
    let start = cx.stack.len();
    (0..times).try_for_each(|_| cx.push_items(value))?;
    container::collect_like(value, start, cx)
}

/// `a / b`
pub fn div(a: Value, b: Value, cx: &mut Context<'_>) -> Result<Value> {
    Ok(Value::float(match fraction("/", a, b, cx)? {
        Ints(a, b) if (a < 0) != (b < 0) => -quotient(a.unsigned_abs(), b.unsigned_abs()),
        Ints(a, b) => quotient(a.unsigned_abs(), b.unsigned_abs()),
        Floats(a, b) => a / b,
        Huge => return Err(numeric::too_wide()),
    }))
}

/// The float nearest to `a / b`. Converting large operands first would round twice.
fn quotient(a: u128, b: u128) -> f64 {
    if a == 0 || (a | b) >> f64::MANTISSA_DIGITS == 0 {
        return a as f64 / b as f64;
    }
    let (mut bits, mut rest, mut scale) = (a / b, a % b, 1.0);
    while bits >> (f64::MANTISSA_DIGITS + 2) == 0 {
        bits = bits << 1 | u128::from(rest << 1 >= b);
        rest = (rest << 1) % b;
        scale *= 2.0;
    }
    (bits | u128::from(rest != 0)) as f64 / scale
}

/// `a // b`
pub fn floor_div(a: Value, b: Value, cx: &mut Context<'_>) -> Result<Value> {
    let ints = |a: i128, b| a.checked_div(b).map(|_| Integer::div_floor(&a, &b));
    compute("//", (a, b), ints, |a, b| divide_floats(a, b).0, cx)
}

/// `a % b`
#[inline]
pub fn rem(a: Value, b: Value, cx: &mut Context<'_>) -> Result<Value> {
    quick(a, b, |a, b| (b > 0).then(|| a.rem_euclid(b))).map_or_else(|| rem_other(a, b, cx), Ok)
}

#[inline(never)]
fn rem_other(a: Value, b: Value, cx: &mut Context<'_>) -> Result<Value> {
    if a.is(Kind::Str) {
        return Ok(markup::like(a, cx.build(|cx| format::percent(a, b, cx))?));
    }
    let ints = |a: i128, b| a.checked_rem(b).map(|_| a.mod_floor(&b));
    compute("%", (a, b), ints, |a, b| divide_floats(a, b).1, cx)
}

/// Python's `divmod`: the remainder has the divisor's sign, and the quotient agrees with it.
fn divide_floats(a: f64, b: f64) -> (f64, f64) {
    let (mut quotient, mut rest) = ((a - a % b) / b, a % b);
    if rest == 0.0 {
        rest = rest.copysign(b);
    } else if (rest < 0.0) != (b < 0.0) {
        (quotient, rest) = (quotient - 1.0, rest + b);
    }
    if quotient == 0.0 {
        return (quotient.copysign(a / b), rest);
    }
    let floor = quotient.floor();
    (if quotient - floor > 0.5 { floor + 1.0 } else { floor }, rest)
}

/// `a ** b`
pub fn pow(a: Value, b: Value, cx: &mut Context<'_>) -> Result<Value> {
    let (base, exponent) = match numbers("**", a, b, cx)? {
        Ints(base @ -1..=1, exponent @ 1..) => {
            return numeric::int(if exponent % 2 == 0 { base * base } else { base }, cx);
        }
        Ints(..) | Huge if numeric::clamped(b, &cx.store) >= Some(0) => {
            let ints = |base: i128, by: i128| base.checked_pow(by.try_into().ok()?);
            return compute("**", (a, b), ints, f64::powf, cx);
        }
        Ints(..) | Huge => (numeric::real(a, &cx.store)?, numeric::real(b, &cx.store)?),
        Floats(base, exponent) => (base, exponent),
    };
    match base.powf(exponent) {
        power if power.is_finite() || !base.is_finite() || !exponent.is_finite() => {
            Ok(Value::float(power))
        }
        power if power.is_nan() => Err(Error::failed("complex numbers are not supported")),
        _ if base == 0.0 => Err(Error::failed("zero cannot be raised to a negative power")),
        _ => Err(Error::failed("the power is too large for a float")),
    }
}

/// `-value`
pub fn neg(value: Value, cx: &mut Context<'_>) -> Result<Value> {
    match value.kind() {
        Kind::Float => Ok(Value::float(-numeric::real(value, &cx.store)?)),
        _ if numeric::is_number(value) => sub(Value::int(0), value, cx),
        _ => Err(fault::object(value, "cannot be negated", &cx.store)),
    }
}
