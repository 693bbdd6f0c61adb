//! A dict's pairs in the order of their keys.

use std::cmp::Ordering;

use super::numeric;
use crate::context::Store;
use crate::error::{Error, Result};
use crate::value::{Kind, Value};

/// Pushes the keys and values of `map` on `stack`, sorted by key.
pub(super) fn push(map: Value, store: &Store<'_>, stack: &mut Vec<Value>) -> Result<()> {
    let pairs = store.pairs(map);
    let strings = pairs.iter().all(|[key, _]| key.is(Kind::Str));
    let is_ordered = |key| numeric::is_number(key) && numeric::order(key, key, store).is_some();
    if !strings && pairs.len() > 1 && !pairs.iter().all(|&[key, _]| is_ordered(key)) {
        return Err(Error::failed("keys must be all strings or all numbers to be sorted"));
    }
    let start = stack.len();
    stack.extend_from_slice(pairs.as_flattened());
    stack[start..].as_chunks_mut().0.sort_unstable_by(|&[a, _], &[b, _]| {
        if strings {
            store.bytes(a).cmp(store.bytes(b))
        } else {
            numeric::order(a, b, store).unwrap_or(Ordering::Equal)
        }
    });
    Ok(())
}
