//! Reduces serde's data model to JSON's, as `serde_json` does.

use std::fmt::{Display, NumBuffer};
use std::io::Write;

use serde::ser::{self, Serialize};

use crate::error::{Error, Result};
use crate::value::{Kind, Value};

/// The structs by which `serde_json` passes JSON text through a serializer.
const RAW_JSON: [&str; 2] = ["$serde_json::private::RawValue", "$serde_json::private::Number"];

/// Room for a number, an id or a date. A longer `Display` output goes on the heap.
const SHORT_TEXT: usize = 256;

/// A place for one JSON value. It refuses whatever it does not override.
pub(super) trait Target: Sized {
    type Ok;
    type List: List<Ok = Self::Ok>;
    type Map: Map<Ok = Self::Ok>;

    fn refuse(self, found: &str) -> Error;

    /// Takes `None`, a boolean or a number.
    fn scalar(self, value: Value) -> Result<Self::Ok> {
        Err(self.refuse(match value.kind() {
            Kind::None => "null",
            Kind::Bool => "a boolean",
            _ => "a number",
        }))
    }

    fn text(self, _: &str) -> Result<Self::Ok> {
        Err(self.refuse("a string"))
    }

    /// Takes the value that JSON text spells.
    fn json(self, json: &str) -> Result<Self::Ok>;

    /// Takes an array, which is the only member of an object if there is a `variant`.
    fn list(self, variant: Option<&'static str>) -> Result<Self::List> {
        Err(self.refuse(if variant.is_some() { "an object" } else { "an array" }))
    }

    /// Takes an object, which is the only member of another if there is a `variant`.
    fn map(self, _variant: Option<&'static str>) -> Result<Self::Map> {
        Err(self.refuse("an object"))
    }
}

pub(super) trait List {
    type Ok;
    fn item(&mut self, item: &(impl Serialize + ?Sized)) -> Result<()>;
    fn end(self) -> Result<Self::Ok>;
}

pub(super) trait Map {
    type Ok;
    fn key(&mut self, key: &str) -> Result<()>;
    fn value(&mut self, value: &(impl Serialize + ?Sized)) -> Result<()>;
    fn end(self) -> Result<Self::Ok>;
}

// `!` is the container of a target that takes none.
impl List for ! {
    type Ok = ();

    fn item(&mut self, _: &(impl Serialize + ?Sized)) -> Result<()> {
        match *self {}
    }

    fn end(self) -> Result<()> {
        match self {}
    }
}

impl Map for ! {
    type Ok = ();

    fn key(&mut self, _: &str) -> Result<()> {
        match *self {}
    }

    fn value(&mut self, _: &(impl Serialize + ?Sized)) -> Result<()> {
        match *self {}
    }

    fn end(self) -> Result<()> {
        match self {}
    }
}

/// Hands on the text of a key, or of raw JSON.
struct Text<F>(F);

impl<F: FnOnce(&str) -> Result<()>> Target for Text<F> {
    type Ok = ();
    type List = !;
    type Map = !;

    fn refuse(self, found: &str) -> Error {
        Error::request(format_args!("expected a string as a key, found {found}"))
    }

    fn scalar(self, value: Value) -> Result<()> {
        match (value.as_int(), value.as_bool()) {
            (Some(int), _) => self.text(int.format_into(&mut NumBuffer::new())),
            (_, Some(flag)) => self.text(if flag { "true" } else { "false" }),
            _ => Err(self.refuse("null or a float")),
        }
    }

    #[inline]
    fn text(self, text: &str) -> Result<()> {
        self.0(text)
    }

    fn json(self, json: &str) -> Result<()> {
        self.text(json)
    }
}

/// Calls `take` with the text of `value`.
fn with_display<T>(value: impl Display, take: impl FnOnce(&str) -> Result<T>) -> Result<T> {
    let mut buffer = [0; SHORT_TEXT];
    let mut rest = buffer.as_mut_slice();
    if write!(rest, "{value}").is_err() {
        return take(&value.to_string());
    }
    let len = SHORT_TEXT - rest.len();
    take(str::from_utf8(&buffer[..len]).map_err(Error::request)?)
}

impl ser::Error for Error {
    fn custom<T: Display>(message: T) -> Self {
        Self::request(message)
    }
}

/// The serializer of a [`Target`], a [`List`] or a [`Map`].
pub(super) struct Adapter<T>(pub(super) T);

macro_rules! integers {
    ($($method:ident: $int:ty),*) => {$(
        #[inline]
        fn $method(self, value: $int) -> Result<T::Ok> {
            match TryInto::<i64>::try_into(value).ok() {
                Some(value) => self.0.scalar(Value::int(value)),
                None => self.0.json(value.format_into(&mut NumBuffer::new())),
            }
        }
    )*};
}

impl<T: Target> ser::Serializer for Adapter<T> {
    type Ok = T::Ok;
    type Error = Error;
    type SerializeSeq = Adapter<T::List>;
    type SerializeTuple = Adapter<T::List>;
    type SerializeTupleStruct = Adapter<T::List>;
    type SerializeTupleVariant = Adapter<T::List>;
    type SerializeMap = Adapter<T::Map>;
    type SerializeStruct = Struct<T>;
    type SerializeStructVariant = Adapter<T::Map>;

    integers!(
        serialize_i8: i8, serialize_i16: i16, serialize_i32: i32, serialize_i64: i64,
        serialize_i128: i128, serialize_u8: u8, serialize_u16: u16, serialize_u32: u32,
        serialize_u64: u64, serialize_u128: u128
    );

    #[inline]
    fn serialize_bool(self, value: bool) -> Result<T::Ok> {
        self.0.scalar(Value::bool(value))
    }

    /// Widening would turn 0.7 into 0.699999988079071, so this goes by the shortest digits.
    fn serialize_f32(self, value: f32) -> Result<T::Ok> {
        let wide = with_display(value, |digits| digits.parse().map_err(Error::request))?;
        self.serialize_f64(wide)
    }

    fn serialize_f64(self, value: f64) -> Result<T::Ok> {
        self.0.scalar(if value.is_finite() { Value::float(value) } else { Value::NONE })
    }

    fn serialize_char(self, value: char) -> Result<T::Ok> {
        self.0.text(value.encode_utf8(&mut [0; 4]))
    }

    #[inline]
    fn serialize_str(self, value: &str) -> Result<T::Ok> {
        self.0.text(value)
    }

    fn collect_str<V: Display + ?Sized>(self, value: &V) -> Result<T::Ok> {
        with_display(value, |text| self.0.text(text))
    }

    fn serialize_bytes(self, value: &[u8]) -> Result<T::Ok> {
        self.collect_seq(value)
    }

    #[inline]
    fn serialize_none(self) -> Result<T::Ok> {
        self.0.scalar(Value::NONE)
    }

    #[inline]
    fn serialize_some<V: Serialize + ?Sized>(self, value: &V) -> Result<T::Ok> {
        value.serialize(self)
    }

    fn serialize_unit(self) -> Result<T::Ok> {
        self.serialize_none()
    }

    fn serialize_unit_struct(self, _: &'static str) -> Result<T::Ok> {
        self.serialize_none()
    }

    #[inline]
    fn serialize_unit_variant(self, _: &'static str, _: u32, name: &'static str) -> Result<T::Ok> {
        self.0.text(name)
    }

    #[inline]
    fn serialize_newtype_struct<V: Serialize + ?Sized>(
        self,
        _: &'static str,
        value: &V,
    ) -> Result<T::Ok> {
        value.serialize(self)
    }

    fn serialize_newtype_variant<V: Serialize + ?Sized>(
        self,
        _: &'static str,
        _: u32,
        variant: &'static str,
        value: &V,
    ) -> Result<T::Ok> {
        let mut map = self.0.map(None)?;
        map.key(variant)?;
        map.value(value)?;
        map.end()
    }

    #[inline]
    fn serialize_seq(self, _: Option<usize>) -> Result<Adapter<T::List>> {
        self.0.list(None).map(Adapter)
    }

    fn serialize_tuple(self, _: usize) -> Result<Adapter<T::List>> {
        self.serialize_seq(None)
    }

    fn serialize_tuple_struct(self, _: &'static str, _: usize) -> Result<Adapter<T::List>> {
        self.serialize_seq(None)
    }

    fn serialize_tuple_variant(
        self,
        _: &'static str,
        _: u32,
        variant: &'static str,
        _: usize,
    ) -> Result<Adapter<T::List>> {
        self.0.list(Some(variant)).map(Adapter)
    }

    #[inline]
    fn serialize_map(self, _: Option<usize>) -> Result<Adapter<T::Map>> {
        self.0.map(None).map(Adapter)
    }

    #[inline]
    fn serialize_struct(self, name: &'static str, _: usize) -> Result<Struct<T>> {
        if RAW_JSON.contains(&name) {
            return Ok(Struct::Raw { target: Some(self.0), read: None });
        }
        self.0.map(None).map(Struct::Fields)
    }

    fn serialize_struct_variant(
        self,
        _: &'static str,
        _: u32,
        variant: &'static str,
        _: usize,
    ) -> Result<Adapter<T::Map>> {
        self.0.map(Some(variant)).map(Adapter)
    }
}

macro_rules! lists {
    ($($name:ident: $method:ident),*) => {$(
        impl<L: List> ser::$name for Adapter<L> {
            type Ok = L::Ok;
            type Error = Error;

            #[inline]
            fn $method<V: Serialize + ?Sized>(&mut self, item: &V) -> Result<()> {
                self.0.item(item)
            }

            #[inline]
            fn end(self) -> Result<L::Ok> {
                self.0.end()
            }
        }
    )*};
}

lists!(
    SerializeSeq: serialize_element, SerializeTuple: serialize_element,
    SerializeTupleStruct: serialize_field, SerializeTupleVariant: serialize_field
);

impl<M: Map> ser::SerializeMap for Adapter<M> {
    type Ok = M::Ok;
    type Error = Error;

    #[inline]
    fn serialize_key<V: Serialize + ?Sized>(&mut self, key: &V) -> Result<()> {
        key.serialize(Adapter(Text(|key: &str| self.0.key(key))))
    }

    #[inline]
    fn serialize_value<V: Serialize + ?Sized>(&mut self, value: &V) -> Result<()> {
        self.0.value(value)
    }

    #[inline]
    fn end(self) -> Result<M::Ok> {
        self.0.end()
    }
}

impl<M: Map> ser::SerializeStructVariant for Adapter<M> {
    type Ok = M::Ok;
    type Error = Error;

    fn serialize_field<V: Serialize + ?Sized>(&mut self, key: &str, value: &V) -> Result<()> {
        self.0.key(key).and_then(|()| self.0.value(value))
    }

    fn end(self) -> Result<M::Ok> {
        self.0.end()
    }
}

pub(super) enum Struct<T: Target> {
    Fields(T::Map),
    /// Its one field is JSON text.
    Raw {
        target: Option<T>,
        read: Option<T::Ok>,
    },
}

impl<T: Target> ser::SerializeStruct for Struct<T> {
    type Ok = T::Ok;
    type Error = Error;

    #[inline]
    fn serialize_field<V: Serialize + ?Sized>(&mut self, key: &str, value: &V) -> Result<()> {
        match self {
            Self::Fields(map) => map.key(key).and_then(|()| map.value(value)),
            Self::Raw { target, read } => {
                // A closure's own type would hold `T`, and grow without end for a recursive `V`.
                let take: &mut dyn FnMut(&str) -> Result<()> = &mut |json| {
                    *read = target.take().map(|target| target.json(json)).transpose()?;
                    Ok(())
                };
                value.serialize(Adapter(Text(take)))
            }
        }
    }

    #[inline]
    fn end(self) -> Result<T::Ok> {
        match self {
            Self::Fields(map) => map.end(),
            Self::Raw { read, .. } => {
                read.ok_or_else(|| Error::request("expected one field of raw JSON"))
            }
        }
    }
}
