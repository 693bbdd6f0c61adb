//! Builds a value from anything that serializes.

use serde::Serialize;

use super::adapter::{Adapter, List, Map, Target};
use crate::error::{Error, Result};
use crate::request::builder::{Builder, holds_word};
use crate::request::json::read_value;
use crate::value::Value;

/// `wordy` says that a string is likely to be a word.
#[inline]
pub(super) fn build(
    value: &(impl Serialize + ?Sized),
    builder: &mut Builder<'_>,
    wordy: bool,
) -> Result<Value> {
    value.serialize(Adapter(Slot { builder, wordy }))
}

struct Slot<'a, 'b> {
    builder: &'a mut Builder<'b>,
    wordy: bool,
}

impl<'a, 'b> Slot<'a, 'b> {
    #[inline]
    fn open(self, variant: Option<&str>) -> Result<Container<'a, 'b>> {
        let builder = self.builder;
        builder.spend(0)?;
        let outer = match variant {
            Some(name) => Some((builder.open()?, builder.text(name, true)?)),
            None => None,
        };
        Ok(Container { start: builder.open()?, builder, key: Value::EMPTY_STR, outer })
    }
}

impl<'a, 'b> Target for Slot<'a, 'b> {
    type Ok = Value;
    type List = Container<'a, 'b>;
    type Map = Container<'a, 'b>;

    fn refuse(self, found: &str) -> Error {
        Error::request(format_args!("unexpected {found}"))
    }

    #[inline]
    fn scalar(self, value: Value) -> Result<Value> {
        self.builder.spend(0)?;
        Ok(self.builder.scalar(value))
    }

    #[inline]
    fn text(self, text: &str) -> Result<Value> {
        self.builder.text(text, self.wordy)
    }

    fn json(self, json: &str) -> Result<Value> {
        read_value(json, self.builder)
    }

    #[inline]
    fn list(self, variant: Option<&'static str>) -> Result<Self::List> {
        self.open(variant)
    }

    #[inline]
    fn map(self, variant: Option<&'static str>) -> Result<Self::Map> {
        self.open(variant)
    }
}

struct Container<'a, 'b> {
    builder: &'a mut Builder<'b>,
    start: usize,
    /// The key of the next value.
    key: Value,
    /// The start and the one key of the dict around an enum's variant.
    outer: Option<(usize, Value)>,
}

impl Container<'_, '_> {
    #[inline]
    fn wrap(self, inner: Value) -> Result<Value> {
        let Some((start, key)) = self.outer else { return Ok(inner) };
        self.builder.member(key, |_| Ok(inner))?;
        Ok(self.builder.close_map(start))
    }
}

impl List for Container<'_, '_> {
    type Ok = Value;

    #[inline]
    fn item(&mut self, item: &(impl Serialize + ?Sized)) -> Result<()> {
        self.builder.item(self.start, |builder| build(item, builder, false))
    }

    #[inline]
    fn end(self) -> Result<Value> {
        let list = self.builder.close_list(self.start);
        self.wrap(list)
    }
}

impl Map for Container<'_, '_> {
    type Ok = Value;

    #[inline]
    fn key(&mut self, key: &str) -> Result<()> {
        self.key = self.builder.text(key, true)?;
        Ok(())
    }

    #[inline]
    fn value(&mut self, value: &(impl Serialize + ?Sized)) -> Result<()> {
        let wordy = holds_word(self.key);
        self.builder.member(self.key, |builder| build(value, builder, wordy))
    }

    #[inline]
    fn end(self) -> Result<Value> {
        let map = self.builder.close_map(self.start);
        self.wrap(map)
    }
}
