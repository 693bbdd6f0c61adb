//! Filters that compare items by a key: `sort`, `dictsort`, `groupby`, `unique`, `min` and `max`.

use std::cmp::Ordering;

use super::access::{self, Path};
use super::distinct::Distinct;
use super::op::op;
use super::{Op, compare, container, method, numeric, sequence, text};
use crate::context::{Context, Store};
use crate::error::{Error, Result};
use crate::value::{Flag, Kind, Value};

pub(super) const OPS: &[Op] = &[
    op!(Filter "sort" ("value, reverse?, case_sensitive?, attribute?") -> LIST = sorting::sort),
    op!(Filter "dictsort" ("value, case_sensitive?, by?, reverse?") -> LIST = sorting::dictsort),
    op!(Filter "groupby" ("value, attribute, default?, case_sensitive?") -> LIST = sorting::groupby),
    op!(Filter "unique" ("value, case_sensitive?, attribute?") -> OBJECT = sorting::unique),
    op!(Filter "min" ("value, case_sensitive?, attribute?") -> ANY = sorting::min),
    op!(Filter "max" ("value, case_sensitive?, attribute?") -> ANY = sorting::max),
];

/// What an item is compared by.
#[derive(Clone, Copy)]
struct Key {
    path: Path,
    case_sensitive: bool,
}

impl Key {
    fn new(attribute: Value, case_sensitive: Value, cx: &mut Context<'_>) -> Result<Self> {
        let case_sensitive = compare::truthy(case_sensitive, cx);
        Ok(Self { path: Path::new(attribute, cx)?, case_sensitive })
    }

    #[inline]
    fn of(self, item: Value, cx: &mut Context<'_>) -> Result<Value> {
        let key = self.path.follow(item, cx)?;
        if self.case_sensitive || !key.is(Kind::Str) {
            return Ok(key);
        }
        cx.spend((key.len() / 64) as u64)?;
        if cx.store.bytes(key).iter().all(|byte| byte.is_ascii() && !byte.is_ascii_uppercase()) {
            return Ok(key);
        }
        cx.build(|cx| text::lower(key, cx))
    }
}

/// `value | sort(reverse, case_sensitive, attribute)`
pub fn sort(
    value: Value,
    reverse: Value,
    case_sensitive: Value,
    attribute: Value,
    cx: &mut Context<'_>,
) -> Result<Value> {
    let (paths, case_sensitive) = (paths(attribute, cx)?, compare::truthy(case_sensitive, cx));
    // The key is always a list, so equal items need no order: `[none, none]` sorts.
    sorted(value, reverse, cx, |item, cx| {
        let start = cx.stack.len();
        for index in 0..paths.len() {
            let path = Path::of(cx.store.nth(paths, index));
            let key = Key { path, case_sensitive }.of(item, cx)?;
            cx.stack.push(key);
        }
        cx.collect(start)
    })
}

/// The keys of each path in an attribute such as `"age,name"`.
fn paths(attribute: Value, cx: &mut Context<'_>) -> Result<Value> {
    let start = cx.stack.len();
    if attribute.is(Kind::Str) {
        cx.afford(attribute.len() * size_of::<Value>())?;
        cx.stack.extend(access::parts(attribute, b',', &cx.store));
    } else {
        cx.stack.push(attribute);
    }
    for at in start..cx.stack.len() {
        cx.stack[at] = Path::new(cx.stack[at], cx)?.keys();
    }
    cx.collect(start)
}

/// `value | dictsort(case_sensitive, by, reverse)`
pub fn dictsort(
    value: Value,
    case_sensitive: Value,
    by: Value,
    reverse: Value,
    cx: &mut Context<'_>,
) -> Result<Value> {
    let place = match by.is(Kind::Str).then(|| cx.text(by)) {
        None if by.has(Flag::OMITTED) => 0,
        Some("key") => 0,
        Some("value") => 1,
        _ => return Err(Error::failed("You can only sort by either \"key\" or \"value\"")),
    };
    let key = Key::new(Value::int(place), case_sensitive, cx)?;
    sorted(method::items(value, cx)?, reverse, cx, |item, cx| key.of(item, cx))
}

/// `value | groupby(attribute, default, case_sensitive)`
pub fn groupby(
    value: Value,
    attribute: Value,
    default: Value,
    case_sensitive: Value,
    cx: &mut Context<'_>,
) -> Result<Value> {
    let mut key = Key::new(attribute, case_sensitive, cx)?;
    key.path = key.path.or(default);
    let items = sorted(value, Value::OMITTED, cx, |item, cx| key.of(item, cx))?;
    let (start, mut from) = (cx.stack.len(), 0);
    while from < items.len() {
        let first = cx.store.nth(items, from);
        let (shared, mut to) = (key.of(first, cx)?, from + 1);
        while to < items.len()
            && compare::same(shared, key.of(cx.store.nth(items, to), cx)?, 0, &cx.store)?
        {
            to += 1;
        }
        let group = [key.path.follow(first, cx)?, sequence::part(items, from, to - from)];
        let group = container::tuple(&group, cx)?.with(Flag::GROUP);
        cx.stack.push(group);
        from = to;
    }
    cx.collect(start)
}

/// `value | unique(case_sensitive, attribute)`
pub fn unique(
    value: Value,
    case_sensitive: Value,
    attribute: Value,
    cx: &mut Context<'_>,
) -> Result<Value> {
    sequence::generate(value, cx, |cx| {
        let key = Key::new(attribute, case_sensitive, cx)?;
        let (items, failure) = sequence::drain(value, cx)?;
        let seen = Distinct::new(items.count(), cx)?;
        sequence::each(items, cx, |item, cx| {
            if seen.insert(key.of(item, cx)?, 0, cx)?.is_none() {
                cx.stack.push(item);
            }
            Ok(())
        })?;
        sequence::raise(failure, cx)
    })
}

/// `value | min(case_sensitive, attribute)`
pub fn min(
    value: Value,
    case_sensitive: Value,
    attribute: Value,
    cx: &mut Context<'_>,
) -> Result<Value> {
    extreme(value, Key::new(attribute, case_sensitive, cx)?, Ordering::Less, cx)
}

/// `value | max(case_sensitive, attribute)`
pub fn max(
    value: Value,
    case_sensitive: Value,
    attribute: Value,
    cx: &mut Context<'_>,
) -> Result<Value> {
    extreme(value, Key::new(attribute, case_sensitive, cx)?, Ordering::Greater, cx)
}

fn extreme(value: Value, key: Key, wanted: Ordering, cx: &mut Context<'_>) -> Result<Value> {
    let mut best: Option<[Value; 2]> = None;
    sequence::each(value, cx, |item, cx| {
        let entry = [key.of(item, cx)?, item];
        if best.map_or(Ok(true), |best| precedes(entry, best, wanted, &cx.store))? {
            best = Some(entry);
        }
        Ok(())
    })?;
    Ok(best.map_or(Value::UNDEFINED, |[_, item]| item))
}

/// Whether one key and item comes strictly before another, in the order `wanted`.
#[inline]
fn precedes(
    [a, _]: [Value; 2],
    [b, _]: [Value; 2],
    wanted: Ordering,
    store: &Store<'_>,
) -> Result<bool> {
    Ok(compare::order("<", a, b, store)? == Some(wanted))
}

/// Python's `sorted`.
fn sorted(
    value: Value,
    reverse: Value,
    cx: &mut Context<'_>,
    mut key: impl FnMut(Value, &mut Context<'_>) -> Result<Value>,
) -> Result<Value> {
    let reverse = numeric::index(reverse.or(Value::int(0)), &cx.store)? != 0;
    let start = cx.stack.len();
    sequence::each(value, cx, |item, cx| key(item, cx).map(|key| cx.stack.extend([key, item])))?;
    let count = (cx.stack.len() - start) / 2;
    cx.afford(2 * count * size_of::<Value>())?;
    cx.stack.extend_from_within(start..);
    let (entries, spare) = cx.stack[start..].as_chunks_mut().0.split_at_mut(count);
    merge_sort(
        entries,
        spare,
        if reverse { Ordering::Greater } else { Ordering::Less },
        &cx.store,
    )?;
    for index in 0..count {
        cx.stack[start + index] = cx.stack[start + 2 * index + 1];
    }
    cx.stack.truncate(start + count);
    cx.collect(start)
}

/// A stable sort. The standard one allocates, cannot fail, and may panic if the order is partial.
fn merge_sort(
    entries: &mut [[Value; 2]],
    spare: &mut [[Value; 2]],
    wanted: Ordering,
    store: &Store<'_>,
) -> Result<()> {
    let (len, middle) = (entries.len(), entries.len() / 2);
    if len < 2 {
        return Ok(());
    }
    store.spend(len as u64)?;
    merge_sort(&mut entries[..middle], spare, wanted, store)?;
    merge_sort(&mut entries[middle..], spare, wanted, store)?;
    spare[..middle].copy_from_slice(&entries[..middle]);
    let (mut left, mut right) = (0, middle);
    while left < middle {
        let to = left + right - middle;
        if right < len && precedes(entries[right], spare[left], wanted, store)? {
            entries[to] = entries[right];
            right += 1;
        } else {
            entries[to] = spare[left];
            left += 1;
        }
    }
    Ok(())
}
