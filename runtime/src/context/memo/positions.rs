//! How the passes of a loop used its positions: the values from outside that move as messages
//! are added, such as the length, or the last user message.
//!
//! An integer may move as long as each comparison comes out the same. Any other value may move as
//! long as nothing was tested for equality with the old one or the new one. A pass that put a
//! position to another use has pinned it.

use std::collections::HashMap;
use std::hash::{DefaultHasher, Hash, Hasher};

use super::sameness::Sameness;
use crate::context::Store;
use crate::value::{Kind, Value};

/// The least and the greatest value of an integer for which all passes so far do the same.
type Bounds = (i64, i64);

/// A fingerprint reads this many bytes at each end of a string.
const SAMPLE: usize = 48;

#[derive(Clone, Copy, Debug)]
struct Slot {
    value: Value,
    /// Taken while `value` is known to be valid.
    fingerprint: u32,
    /// The first pass that pinned it.
    pinned: usize,
    bounds: Bounds,
}

#[derive(Clone, Debug, Default)]
pub(super) struct Positions {
    slots: Vec<Slot>,
    /// For each pass, each slot's bounds.
    bounds: Vec<Bounds>,
    /// For each fingerprint, the first pass that tested such a value for equality.
    first_tested: HashMap<u32, u32>,
    /// The keys of `first_tested`, in order of their passes.
    tested: Vec<u32>,
}

impl Positions {
    /// Notes that `pass` compares the position in `slot` with `other`.
    pub(super) fn compare(
        &mut self,
        slot: usize,
        pass: usize,
        other: Value,
        is_equality: bool,
        store: &Store<'_>,
    ) {
        let Some(Slot { value, pinned, bounds: (low, high), .. }) = self.slots.get_mut(slot) else {
            return;
        };
        match (value.as_int(), other.as_int()) {
            (Some(position), Some(other)) if other < position => *low = (*low).max(other + 1),
            (Some(position), Some(other)) if other > position => *high = (*high).min(other - 1),
            (None, _) if is_equality => {
                self.first_tested.entry(fingerprint(slot, other, store)).or_insert_with_key(
                    |&key| {
                        self.tested.push(key);
                        pass as u32
                    },
                );
            }
            _ => *pinned = pass.min(*pinned),
        }
    }

    pub(super) fn end_pass(&mut self) {
        self.bounds.extend(self.slots.iter().map(|slot| slot.bounds));
    }

    /// The first pass that may differ under the `new` positions, bounds aside.
    pub(super) fn first_upset(&self, new: &[Value], same: &Sameness<'_>) -> usize {
        let first_tested = |key| self.first_tested.get(&key).map_or(usize::MAX, |&it| it as usize);
        let upset = |(index, (slot, &new)): (usize, (&Slot, &Value))| match (
            slot.value.is(Kind::Int),
            new.is(Kind::Int),
        ) {
            _ if same.holds(slot.value, new) => usize::MAX,
            (true, true) => slot.pinned,
            (false, false) => (slot.pinned)
                .min(first_tested(slot.fingerprint))
                .min(first_tested(fingerprint(index, new, same.store))),
            _ => 0,
        };
        self.slots.iter().zip(new).enumerate().map(upset).min().unwrap_or(usize::MAX)
    }

    /// Whether each comparison of integers up to `pass` comes out the same.
    pub(super) fn are_in_bounds(&self, pass: usize, new: &[Value]) -> bool {
        let mut bounds = self.bounds[pass * new.len()..].iter().zip(new);
        bounds.all(|(&(low, high), at)| at.as_int().is_none_or(|at| low <= at && at <= high))
    }

    /// Forgets all but the first `kept` passes, and takes the `new` positions.
    pub(super) fn resume(&mut self, kept: usize, new: &[Value], store: &Store<'_>) {
        self.bounds.truncate(kept * new.len());
        while let Some(key) = self.tested.pop_if(|key| self.first_tested[key] as usize >= kept) {
            self.first_tested.remove(&key);
        }
        let last = &self.bounds[kept.saturating_sub(1) * new.len()..];
        for (index, &value) in new.iter().enumerate() {
            let pinned = self.slots.get(index).map(|slot| slot.pinned).filter(|&pass| pass < kept);
            let slot = Slot {
                value,
                fingerprint: if value.is(Kind::Int) { 0 } else { fingerprint(index, value, store) },
                pinned: pinned.unwrap_or(usize::MAX),
                bounds: last.get(index).copied().unwrap_or((i64::MIN, i64::MAX)),
            };
            match self.slots.get_mut(index) {
                Some(old) => *old = slot,
                None => self.slots.push(slot),
            }
        }
    }

    pub(super) fn capacity(&self) -> usize {
        self.slots.capacity() * size_of::<Slot>()
            + self.bounds.capacity() * size_of::<Bounds>()
            + (3 * self.first_tested.capacity() + self.tested.capacity()) * size_of::<u32>()
    }
}

/// A number that is the same for any two values that Python finds equal.
fn fingerprint(slot: usize, value: Value, store: &Store<'_>) -> u32 {
    let of_text = |text: Value| {
        if !text.is(Kind::Str) {
            return 0;
        }
        let (bytes, mut hasher) = (store.bytes(text), DefaultHasher::new());
        let sample = bytes.len().min(SAMPLE);
        (bytes.len(), &bytes[..sample], &bytes[bytes.len() - sample..]).hash(&mut hasher);
        hasher.finish() as u32
    };
    // The order of a dict's keys does not count.
    let pairs = if value.is(Kind::Map) { store.pairs(value) } else { &[] };
    let parts =
        pairs.iter().map(|pair| pair[1]).chain([value]).flat_map(|part| texts_in(part, store));
    parts.map(of_text).fold(slot as u32, u32::wrapping_add)
}

/// A value itself or, of a list of content parts, the values in the last part.
fn texts_in(value: Value, store: &Store<'_>) -> impl Iterator<Item = Value> {
    // A history equals the list of its messages. Reading it only makes the pass depend on more.
    let value = store.settle(value);
    let has_parts = value.is(Kind::List) && !value.is_view() && value.len() > 0;
    let last = has_parts.then(|| store.nth(value, value.len() - 1)).filter(|it| it.is(Kind::Map));
    last.into_iter().flat_map(|part| store.pairs(part)).map(|pair| pair[1]).chain([value])
}
