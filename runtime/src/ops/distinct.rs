//! A hash table in the arena, so that dropping repeated keys takes linear time and no allocation.

use std::hash::{DefaultHasher, Hash, Hasher};

use super::{compare, numeric};
use crate::context::{Context, Store};
use crate::error::Result;
use crate::value::{Form, Kind, Value};

/// The keys seen so far, each with a number.
pub(super) struct Distinct {
    /// Keys alternating with their numbers. A free slot has no number.
    slots: Value,
}

impl Distinct {
    /// A table for up to `count` keys.
    pub(super) fn new(count: usize, cx: &mut Context<'_>) -> Result<Self> {
        let (start, nodes) = (cx.stack.len(), 2 * (2 * count).next_power_of_two());
        cx.afford(nodes * size_of::<Value>())?;
        cx.stack.resize(start + nodes, Value::NONE);
        Ok(Self { slots: cx.collect(start)? })
    }

    /// The number of an earlier key that equals `key`. If there is none, `key` gets `number`.
    pub(super) fn insert(
        &self,
        key: Value,
        number: usize,
        cx: &mut Context<'_>,
    ) -> Result<Option<usize>> {
        compare::check_hashable(key, &cx.store)?;
        let mut hasher = DefaultHasher::new();
        hash(key, &mut hasher, &cx.store)?;
        let mask = self.slots.len() - 2;
        let mut slot = hasher.finish() as usize & mask;
        while let Some(earlier) = cx.store.node(self.slots, slot + 1).as_int() {
            if compare::same(cx.store.node(self.slots, slot), key, 0, &cx.store)? {
                return Ok(Some(earlier as usize));
            }
            slot = (slot + 2) & mask;
        }
        cx.overwrite(self.slots, slot, key);
        cx.overwrite(self.slots, slot + 1, Value::int(number as i64));
        Ok(None)
    }
}

/// Equal keys hash alike, as `1`, `1.0` and `True` must. The key's depth has been checked.
fn hash(key: Value, hasher: &mut DefaultHasher, store: &Store<'_>) -> Result<()> {
    if key.is(Kind::Str) {
        store.spend((key.len() / 64) as u64)?;
        store.bytes(key).hash(hasher);
    } else if numeric::is_number(key) {
        // Adding zero turns -0.0 into 0.0.
        (numeric::real(key, store).unwrap_or(f64::INFINITY) + 0.0).to_bits().hash(hasher);
    } else if key.is_form(Form::Tuple) {
        (0..key.len()).try_for_each(|index| hash(store.nth(key, index), hasher, store))?;
    }
    Ok(())
}
