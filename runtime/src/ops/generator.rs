//! Filters that give a generator. As in Python, even bad arguments fail only once it is read.

use super::access::Path;
use super::compare::EVERYTHING;
use super::dynamic::Bound;
use super::op::op;
use super::sequence::{self, generate, part};
use super::{Op, Role, compare, container, numeric, slicing};
use crate::context::Context;
use crate::error::{Error, Result};
use crate::value::{Form, Kind, Value};

pub(super) const OPS: &[Op] = &[
    // `map("safe")` makes markup.
    op!(Filter "map" ("value, *args, **kwargs") -> OBJECT | MARKUP = generator::map),
    op!(Filter "select" ("value, *args, **kwargs") -> OBJECT = generator::select),
    op!(Filter "reject" ("value, *args, **kwargs") -> OBJECT = generator::reject),
    op!(Filter "selectattr" ("value, *args, **kwargs") -> OBJECT = generator::selectattr),
    op!(Filter "rejectattr" ("value, *args, **kwargs") -> OBJECT = generator::rejectattr),
    op!(Filter "items" ("value") -> OBJECT = generator::items).sure(EVERYTHING),
    op!(Filter "batch" ("value, linecount, fill_with?") -> OBJECT = generator::batch),
    op!(Filter "slice" ("value, slices, fill_with?") -> OBJECT = generator::slice),
    op!(Filter "reverse" ("value") -> STR | LIST | OBJECT = generator::reverse)
        .sure(container::SIZED),
];

/// `value | map(filter, ..)` or `value | map(attribute=.., default=..)`.
pub fn map(value: Value, args: Value, kwargs: Value, cx: &mut Context<'_>) -> Result<Value> {
    // The filter that it names may be `map` again.
    cx.enter()?;
    let mapped = generate(value, cx, |cx| match args.len() {
        _ if !compare::truthy(value, cx) => Ok(()),
        0 => {
            let path = mapped_path(kwargs, cx)?;
            push_mapped(value, cx, |item, cx| path.follow(item, cx))
        }
        _ => {
            let mut filter = Lazy::new(Role::Filter, args, kwargs);
            push_mapped(value, cx, |item, cx| filter.call(item, cx))
        }
    });
    cx.leave();
    mapped
}

fn push_mapped(
    value: Value,
    cx: &mut Context<'_>,
    mut map: impl FnMut(Value, &mut Context<'_>) -> Result<Value>,
) -> Result<()> {
    sequence::each(value, cx, |item, cx| map(item, cx).map(|mapped| cx.stack.push(mapped)))
}

fn mapped_path(kwargs: Value, cx: &mut Context<'_>) -> Result<Path> {
    let (mut attribute, mut default) = (None, Value::NONE);
    for &[key, value] in cx.store.pairs(kwargs) {
        match cx.text(key) {
            "attribute" => attribute = Some(value),
            "default" => default = value,
            name => {
                return Err(Error::failed(format_args!("Unexpected keyword argument '{name}'")));
            }
        }
    }
    let attribute = attribute.ok_or_else(|| Error::failed("map requires a filter argument"))?;
    Ok(Path::new(attribute, cx)?.or(default))
}

/// A filter or a test that is looked up only if there is an item to give it.
struct Lazy {
    role: Role,
    args: Value,
    kwargs: Value,
    bound: Option<Bound>,
}

impl Lazy {
    fn new(role: Role, args: Value, kwargs: Value) -> Self {
        Self { role, args, kwargs, bound: None }
    }

    #[inline]
    fn call(&mut self, subject: Value, cx: &mut Context<'_>) -> Result<Value> {
        match &mut self.bound {
            Some(bound) => bound,
            unbound => unbound.insert(Bound::new(self.role, self.args, self.kwargs, cx)?),
        }
        .call(subject, cx)
    }
}

macro_rules! selections {
    ($($name:ident: keep $keep:literal, by_attribute $by_attribute:literal;)*) => {$(
        #[doc = concat!("`value | ", stringify!($name), "(..)`")]
        pub fn $name(value: Value, args: Value, kwargs: Value, cx: &mut Context<'_>) -> Result<Value> {
            generate(value, cx, |cx| push_selected(value, args, kwargs, $keep, $by_attribute, cx))
        }
    )*};
}

selections! {
    select: keep true, by_attribute false;
    reject: keep false, by_attribute false;
    selectattr: keep true, by_attribute true;
    rejectattr: keep false, by_attribute true;
}

fn push_selected(
    value: Value,
    args: Value,
    kwargs: Value,
    keep: bool,
    by_attribute: bool,
    cx: &mut Context<'_>,
) -> Result<()> {
    if !compare::truthy(value, cx) {
        return Ok(());
    }
    let (attribute, args) = match args.len() {
        _ if !by_attribute => (Value::NONE, args),
        0 => return Err(Error::failed("Missing parameter for attribute name")),
        count => (cx.store.nth(args, 0), part(args, 1, count - 1)),
    };
    let (path, mut test) = (Path::new(attribute, cx)?, Lazy::new(Role::Test, args, kwargs));
    sequence::each(value, cx, |item, cx| {
        let subject = path.follow(item, cx)?;
        let verdict = if args.len() == 0 { subject } else { test.call(subject, cx)? };
        if compare::truthy(verdict, cx) == keep {
            cx.stack.push(item);
        }
        Ok(())
    })
}

/// `value | items`
pub fn items(value: Value, cx: &mut Context<'_>) -> Result<Value> {
    let (items, failure) = match value.kind() {
        Kind::Map => (value.view(Form::Items), Value::NONE),
        Kind::Undefined => (Value::EMPTY_LIST, Value::NONE),
        _ => (Value::EMPTY_LIST, cx.string("Can only get item pairs from a mapping.")?),
    };
    sequence::generator(items, failure, cx)
}

/// `value | reverse`: a string for a string, a list for a generator, and else a generator.
pub fn reverse(value: Value, cx: &mut Context<'_>) -> Result<Value> {
    if value.is(Kind::Str) {
        return slicing::slice(value, Value::NONE, Value::NONE, Value::int(-1), cx);
    }
    let reversed = sequence::reversed(container::to_list(cx.store.settle(value), cx)?);
    if value.is(Kind::Object) {
        Ok(reversed)
    } else {
        sequence::generator(reversed, Value::NONE, cx)
    }
}

/// `value | batch(linecount, fill_with)`
pub fn batch(value: Value, size: Value, fill: Value, cx: &mut Context<'_>) -> Result<Value> {
    generate(value, cx, |cx| {
        let (items, failure) = sequence::drain(value, cx)?;
        let (items, mut from) = (container::to_list(items, cx)?, 0);
        for index in 0..items.len() {
            if compare::same(Value::int((index - from) as i64), size, 0, &cx.store)? {
                cx.stack.push(part(items, from, index - from));
                from = index;
            }
        }
        sequence::raise(failure, cx)?;
        let rest = part(items, from, items.len() - from);
        if rest.len() == 0 {
            return Ok(());
        }
        let short = !fill.is_absent() && compare::lt(Value::int(rest.len() as i64), size, cx)?;
        let missing = if short { numeric::index(size, &cx.store)? - rest.len() as i64 } else { 0 };
        push_filled(rest, fill, usize::try_from(missing).unwrap_or(usize::MAX), cx)
    })
}

/// `value | slice(slices, fill_with)`
pub fn slice(value: Value, slices: Value, fill: Value, cx: &mut Context<'_>) -> Result<Value> {
    generate(value, cx, |cx| {
        let items = container::to_list(cx.store.settle(value), cx)?;
        let slices = match numeric::index(slices, &cx.store)? {
            0 => return Err(Error::failed("division by zero")),
            ..0 => return Ok(()),
            slices => usize::try_from(slices).unwrap_or(usize::MAX),
        };
        cx.afford(slices.saturating_mul(size_of::<Value>()))?;
        cx.spend(slices as u64)?;
        let (size, longer) = (items.len() / slices, items.len() % slices);
        (0..slices).try_for_each(|index| {
            let slice =
                part(items, index * size + index.min(longer), size + usize::from(index < longer));
            push_filled(slice, fill, usize::from(index >= longer && !fill.is_absent()), cx)
        })
    })
}

/// Pushes one list: `list`, then `missing` times `fill`.
fn push_filled(mut list: Value, fill: Value, missing: usize, cx: &mut Context<'_>) -> Result<()> {
    if missing > 0 {
        let start = cx.stack.len();
        cx.afford(missing.saturating_mul(size_of::<Value>()))?;
        cx.push_items(list)?;
        cx.stack.extend(std::iter::repeat_n(fill, missing));
        list = cx.collect(start)?;
    }
    cx.stack.push(list);
    Ok(())
}
