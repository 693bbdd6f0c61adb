//! The attributes of Python's own types, as Jinja's immutable sandbox shows them.

use super::{fault, numeric, object};
use crate::context::Store;
use crate::error::{Error, Result};
use crate::value::{Flag, Form, Kind, Value};

macro_rules! names {
    ($($(#[$doc:meta])* $set:ident: $($name:literal)|+;)*) => {
        $($(#[$doc])*
        #[inline]
        fn $set(name: &str) -> bool {
            matches!(name, $($name)|+)
        })*

        /// Whether some built-in type has an attribute of this name, so that `value.name` and
        /// `value["name"]` may be more than a lookup of data. A macro's attributes do not count.
        pub fn is_attribute(name: &str) -> bool {
            $($set(name))||*
        }
    };
}

names! {
    dict_method: "copy" | "fromkeys" | "get" | "items" | "keys" | "values";
    /// The sandbox makes these undefined, even if the dict has such a key.
    dict_hidden: "clear" | "pop" | "popitem" | "setdefault" | "update" | "__class__"
        | "__class_getitem__" | "__contains__" | "__delattr__" | "__delitem__" | "__dir__"
        | "__doc__" | "__eq__" | "__format__" | "__ge__" | "__getattribute__" | "__getitem__"
        | "__getstate__" | "__gt__" | "__hash__" | "__init__" | "__init_subclass__" | "__ior__"
        | "__iter__" | "__le__" | "__len__" | "__lt__" | "__ne__" | "__new__" | "__or__"
        | "__reduce__" | "__reduce_ex__" | "__repr__" | "__reversed__" | "__ror__" | "__setattr__"
        | "__setitem__" | "__sizeof__" | "__str__" | "__subclasshook__";
    sequence_method: "count" | "index";
    str_method: "capitalize" | "casefold" | "center" | "count" | "encode" | "endswith"
        | "expandtabs" | "find" | "format" | "format_map" | "index" | "isalnum" | "isalpha"
        | "isascii" | "isdecimal" | "isdigit" | "isidentifier" | "islower" | "isnumeric"
        | "isprintable" | "isspace" | "istitle" | "isupper" | "join" | "ljust" | "lower" | "lstrip"
        | "maketrans" | "partition" | "removeprefix" | "removesuffix" | "replace" | "rfind"
        | "rindex" | "rjust" | "rpartition" | "rsplit" | "rstrip" | "split" | "splitlines"
        | "startswith" | "strip" | "swapcase" | "title" | "translate" | "upper" | "zfill";
    markup_method: "escape" | "striptags" | "unescape";
    int_method: "as_integer_ratio" | "bit_count" | "bit_length" | "conjugate" | "from_bytes"
        | "to_bytes";
    float_method: "as_integer_ratio" | "conjugate" | "fromhex" | "hex" | "is_integer";
    generator_method: "close" | "send" | "throw";
    cycler_method: "next" | "reset";
    /// The rest of what [`get`] knows.
    other: "real" | "imag" | "numerator" | "denominator" | "start" | "stop" | "step" | "grouper"
        | "list" | "current" | "pos" | "sep" | "used" | "isdisjoint";
}

/// Python's `getattr`, or `None` where that raises `AttributeError`.
pub(super) fn get(value: Value, key: Value, store: &Store<'_>) -> Result<Option<Value>> {
    let name = store.text(key);
    let is_method = match value.kind() {
        Kind::Undefined => return Err(fault::undefined(value, store)),
        Kind::Map if dict_hidden(name) => return Ok(Some(Value::undefined(key))),
        Kind::Map => dict_method(name),
        Kind::Str => str_method(name) || value.has(Flag::MARKUP) && markup_method(name),
        Kind::List if value.is_view() => name == "isdisjoint" && !value.is_form(Form::Values),
        Kind::List if value.is_form(Form::Tuple) => sequence_method(name),
        Kind::List | Kind::History => sequence_method(name) || name == "copy",
        Kind::Range => sequence_method(name),
        Kind::Bool | Kind::Int | Kind::BigInt => int_method(name),
        Kind::Float => float_method(name),
        Kind::Object if value.is_form(Form::Generator) => generator_method(name),
        Kind::Object => value.is_form(Form::Cycler) && cycler_method(name),
        Kind::Macro
            if matches!(
                name,
                "name" | "arguments" | "caller" | "catch_kwargs" | "catch_varargs"
            ) =>
        {
            return Err(Error::failed(format_args!("a macro's `{name}` is not supported")));
        }
        Kind::None | Kind::Macro | Kind::Builtin => false,
    };
    Ok(if is_method { Some(Value::BUILTIN) } else { data(value, key, store) })
}

fn data(value: Value, key: Value, store: &Store<'_>) -> Option<Value> {
    let (start, stop, step) = value.bounds();
    Some(match (value.kind(), store.text(key)) {
        (Kind::Object, _) => object::attribute(value, key, store)?,
        (Kind::List, "grouper") if value.has(Flag::GROUP) => store.nth(value, 0),
        (Kind::List, "list") if value.has(Flag::GROUP) => store.nth(value, 1),
        (Kind::Range, "start") => Value::int(start),
        (Kind::Range, "stop") => Value::int(stop),
        (Kind::Range, "step") => Value::int(step),
        (Kind::Float, "real") => value,
        (Kind::Float, "imag") => Value::float(0.0),
        (Kind::Bool | Kind::Int | Kind::BigInt, name) => match name {
            "real" | "numerator" => numeric::small(value).map_or(value, Value::int),
            "imag" => Value::int(0),
            "denominator" => Value::int(1),
            _ => return None,
        },
        _ => return None,
    })
}
