//! `value[start:stop:step]`. A step of one, or a list's step of minus one, copies nothing.

use super::op::op;
use super::{Op, access, container, fault, numeric, sequence};
use crate::context::Context;
use crate::error::{Error, Result};
use crate::value::{Flag, Kind, Value};

pub(super) const OPS: &[Op] =
    &[op!(Operator "slice" ("value, start, stop, step") -> STR | LIST | MESSAGES = slicing::slice)];

/// `value[start:stop:step]`, with `None` for a part that is left out.
#[inline(always)]
pub fn slice(
    value: Value,
    start: Value,
    stop: Value,
    step: Value,
    cx: &mut Context<'_>,
) -> Result<Value> {
    let is_open = value.is(Kind::History) && stop.is_absent();
    match (start.as_int().map(u16::try_from), step.as_int()) {
        (Some(Ok(start)), _) if is_open && step.is_absent() && value.start() < 1 << 30 => {
            Ok(Value::history(value.start() + usize::from(start)))
        }
        (None, Some(-1)) if is_open && start.is_absent() => {
            Ok(sequence::reversed(cx.store.settle(value)))
        }
        _ => slice_other(value, start, stop, step, cx),
    }
}

fn slice_other(
    value: Value,
    start: Value,
    stop: Value,
    step: Value,
    cx: &mut Context<'_>,
) -> Result<Value> {
    if !matches!(value.kind(), Kind::Str | Kind::List | Kind::History | Kind::Range)
        || value.is_view()
    {
        return Err(fault::object(value, "cannot be sliced", &cx.store));
    }
    let bound = |part: Value| (!part.is_absent()).then(|| numeric::index(part, &cx.store));
    let (start, stop) = (bound(start).transpose()?, bound(stop).transpose()?);
    let slice = Slice { start, stop, step: bound(step).transpose()?.unwrap_or(1) };
    match value.kind() {
        _ if slice.step == 0 => Err(Error::failed("slice step cannot be zero")),
        Kind::Str => slice.of_text(value, cx),
        Kind::History => slice.of_history(value, cx),
        Kind::Range => slice.of_range(value),
        _ => slice.of_list(value, cx),
    }
}

#[derive(Clone, Copy)]
struct Slice {
    start: Option<i64>,
    stop: Option<i64>,
    step: i64,
}

impl Slice {
    /// The first index, the index to stop at and the number of items, out of `len`.
    fn indices(self, len: usize) -> (i64, i64, usize) {
        let (len, backwards) = (len as i64, self.step < 0);
        let (low, high) = if backwards { (-1, len - 1) } else { (0, len) };
        let place = |index: i64| (if index < 0 { index + len } else { index }).clamp(low, high);
        let start = self.start.map_or(if backwards { high } else { low }, place);
        let stop = self.stop.map_or(if backwards { low } else { high }, place);
        let distance = ((stop - start) * self.step.signum()).max(0) as u64;
        (start, stop, distance.div_ceil(self.step.unsigned_abs()) as usize)
    }

    /// Depends on no message past the slice, if its bounds count from the start.
    fn of_history(self, history: Value, cx: &mut Context<'_>) -> Result<Value> {
        let offset =
            |index: i64| (history.start() as i64).saturating_add(index).min(i32::MAX.into());
        let list = match (self.start.unwrap_or(0), self.stop, self.step) {
            (start @ 0.., None, 1) => return Ok(Value::history(offset(start) as usize)),
            (0.., Some(stop @ 0..), 1..) => {
                cx.store.note(offset(stop) as usize);
                cx.store.close(history)
            }
            _ => cx.store.settle(history),
        };
        self.of_list(list, cx)
    }

    fn of_list(self, list: Value, cx: &mut Context<'_>) -> Result<Value> {
        let (first, stop, count) = self.indices(list.len());
        match self.step {
            _ if count == 0 => Ok(sequence::part(list, 0, 0)),
            1 => Ok(sequence::part(list, first as usize, count)),
            -1 => Ok(sequence::reversed(sequence::part(list, (stop + 1) as usize, count))),
            step => {
                let start = cx.stack.len();
                let pick = |taken| cx.store.nth(list, (first + taken * step) as usize);
                cx.stack.extend((0..count as i64).map(pick));
                container::collect_like(list, start, cx)
            }
        }
    }

    fn of_range(self, range: Value) -> Result<Value> {
        let (first, last, _) = self.indices(range.count());
        let (start, _, step) = range.bounds();
        container::new_range(
            start + first * step,
            start + last * step,
            step.saturating_mul(self.step),
        )
    }

    fn of_text(self, text: Value, cx: &mut Context<'_>) -> Result<Value> {
        let whole = cx.text(text);
        if self.step == 1 {
            let bounds = self.start.into_iter().chain(self.stop);
            cx.store.owe(bounds.map(|index| access::steps_to(index, text)).sum());
            let start = self.start.map_or(0, |index| byte_offset(whole, index));
            let stop = self.stop.map_or(whole.len(), |index| byte_offset(whole, index));
            return Ok(text.substring(start..stop.max(start)));
        }
        let characters = sequence::items(text, cx)?;
        let picked = self.of_list(characters, cx)?;
        let joined = cx.build(|cx| {
            (0..picked.len()).for_each(|index| cx.write(cx.store.nth(picked, index)));
            Ok(())
        })?;
        Ok(joined.with_if(Flag::MARKUP, text.has(Flag::MARKUP)))
    }
}

/// Where the character at `index` starts, clamped to the text. It reads only that far.
fn byte_offset(text: &str, index: i64) -> usize {
    let count = usize::try_from(index.unsigned_abs()).unwrap_or(usize::MAX).min(text.len());
    let (at, passed) = if index < 0 {
        (text.len() - count, text.len() - count..text.len())
    } else {
        (count, 0..count)
    };
    if text.as_bytes()[passed].is_ascii() {
        return at;
    }
    let mut starts = text.char_indices().map(|(at, _)| at);
    match usize::try_from(index) {
        Ok(index) => starts.nth(index).unwrap_or(text.len()),
        Err(_) => starts.nth_back(usize::try_from(!index).unwrap_or(usize::MAX)).unwrap_or(0),
    }
}
