//! Arithmetic on integers that do not fit `i128`. Unlike other operations, it allocates.

use num_bigint::BigInt;
use num_integer::Integer;

use super::numeric;
use crate::context::Context;
use crate::error::{Error, Result};
use crate::value::{Kind, Value};

/// Python prints no longer integer. The bound also keeps each operation quick.
const MAX_DIGITS: usize = 4300;
/// More bits than that many digits need.
const MAX_BITS: u64 = 4 * MAX_DIGITS as u64;

/// `a symbol b`, for two integers. A divisor is not zero, and an exponent is not negative.
#[cold]
pub(super) fn compute(symbol: &str, a: Value, b: Value, cx: &mut Context<'_>) -> Result<Value> {
    let (a, b) = (read(a, cx)?, read(b, cx)?);
    let result = match symbol {
        "+" => a + b,
        "-" => a - b,
        "*" => a * b,
        "//" => a.div_floor(&b),
        "%" => a.mod_floor(&b),
        "**" => match u32::try_from(b) {
            Ok(by) if a.bits().saturating_sub(1) * u64::from(by) < MAX_BITS => a.pow(by),
            _ => return Err(too_long()),
        },
        _ => return Err(numeric::too_wide()),
    };
    if let Ok(small) = i64::try_from(&result) {
        return Ok(Value::int(small));
    }
    let digits = result.to_string();
    weigh(&digits, cx)?;
    Ok(cx.string(&digits)?.as_kind(Kind::BigInt))
}

fn read(int: Value, cx: &Context<'_>) -> Result<BigInt> {
    if let Some(small) = numeric::small(int) {
        return Ok(small.into());
    }
    weigh(cx.text(int), cx)?;
    cx.text(int).parse().map_err(Error::failed)
}

fn weigh(digits: &str, cx: &Context<'_>) -> Result<()> {
    if digits.trim_start_matches('-').len() > MAX_DIGITS {
        return Err(too_long());
    }
    cx.spend(digits.len() as u64)
}

fn too_long() -> Error {
    Error::failed(format_args!("an integer of more than {MAX_DIGITS} digits is not supported"))
}
