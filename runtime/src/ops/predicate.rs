//! Jinja's tests: `value is name`.

use super::compare::{EVERYTHING, NUMBERS};
use super::op::op;
use super::{Op, Role, arithmetic, compare, numeric, print, table, text};
use crate::context::Context;
use crate::error::Result;
use crate::value::{Flag, Form, Kind, Types, Value};

/// Filters that Jinja has and that the table may lack.
const OTHER_FILTERS: &[&str] =
    &["filesizeformat", "pprint", "random", "striptags", "urlencode", "urlize", "xmlattr"];

pub(super) const EQUAL_TO: Op =
    op!(Test "equalto" ("a, b, /") -> BOOL = compare::eq).sure(EVERYTHING);

pub(super) const OPS: &[Op] = &[
    op!(Test "defined" ("value") -> BOOL = predicate::defined),
    op!(Test "undefined" ("value") -> BOOL = predicate::undefined),
    op!(Test "none" ("value") -> BOOL = predicate::none),
    op!(Test "boolean" ("value") -> BOOL = predicate::boolean),
    op!(Test "true" ("value") -> BOOL = predicate::is_true),
    op!(Test "false" ("value") -> BOOL = predicate::is_false),
    op!(Test "integer" ("value") -> BOOL = predicate::integer),
    op!(Test "float" ("value") -> BOOL = predicate::float),
    op!(Test "number" ("value") -> BOOL = predicate::number),
    op!(Test "string" ("value") -> BOOL = predicate::string),
    op!(Test "mapping" ("value") -> BOOL = predicate::mapping),
    op!(Test "sequence" ("value") -> BOOL = predicate::sequence),
    op!(Test "iterable" ("value") -> BOOL = predicate::iterable),
    op!(Test "callable" ("value, /") -> BOOL = predicate::callable),
    op!(Test "escaped" ("value") -> BOOL = predicate::escaped),
    op!(Test "odd" ("value") -> BOOL = predicate::odd).sure(NUMBERS),
    op!(Test "even" ("value") -> BOOL = predicate::even).sure(NUMBERS),
    op!(Test "divisibleby" ("value, num") -> BOOL = predicate::divisible_by),
    op!(Test "lower" ("value") -> BOOL = predicate::lower).sure(Types::STR),
    op!(Test "upper" ("value") -> BOOL = predicate::upper).sure(Types::STR),
    op!(Test "filter" ("value") -> BOOL = predicate::filter).sure(Types::STR),
    op!(Test "test" ("value") -> BOOL = predicate::test).sure(Types::STR),
    op!(Test "sameas" ("value, other") -> BOOL = predicate::same_as),
    op!(Test "in" ("value, seq") -> BOOL = compare::contains).sure(Types::STR),
    EQUAL_TO,
    Op { name: "eq", ..EQUAL_TO },
    Op { name: "==", ..EQUAL_TO },
    op!(Test "ne" ("a, b, /") -> BOOL = compare::ne).sure(EVERYTHING),
    op!(Test "!=" ("a, b, /") -> BOOL = compare::ne).sure(EVERYTHING),
    op!(Test "lt" ("a, b, /") -> BOOL = compare::lt).sure(NUMBERS),
    op!(Test "lessthan" ("a, b, /") -> BOOL = compare::lt).sure(NUMBERS),
    op!(Test "<" ("a, b, /") -> BOOL = compare::lt).sure(NUMBERS),
    op!(Test "le" ("a, b, /") -> BOOL = compare::le).sure(NUMBERS),
    op!(Test "<=" ("a, b, /") -> BOOL = compare::le).sure(NUMBERS),
    op!(Test "gt" ("a, b, /") -> BOOL = compare::gt).sure(NUMBERS),
    op!(Test "greaterthan" ("a, b, /") -> BOOL = compare::gt).sure(NUMBERS),
    op!(Test ">" ("a, b, /") -> BOOL = compare::gt).sure(NUMBERS),
    op!(Test "ge" ("a, b, /") -> BOOL = compare::ge).sure(NUMBERS),
    op!(Test ">=" ("a, b, /") -> BOOL = compare::ge).sure(NUMBERS),
];

macro_rules! type_tests {
    ($($function:ident $name:literal |$value:ident| $holds:expr;)*) => {$(
        #[doc = concat!("`value is ", $name, "`")]
        #[inline]
        pub fn $function($value: Value, _: &mut Context<'_>) -> bool {
            $holds
        }
    )*};
}

type_tests! {
    defined "defined" |value| !value.is(Kind::Undefined);
    undefined "undefined" |value| value.is(Kind::Undefined);
    none "none" |value| value.is(Kind::None);
    boolean "boolean" |value| value.is(Kind::Bool);
    is_true "true" |value| value.as_bool() == Some(true);
    is_false "false" |value| value.as_bool() == Some(false);
    integer "integer" |value| value.is(Kind::Int) || value.is(Kind::BigInt);
    float "float" |value| value.is(Kind::Float);
    number "number" |value| numeric::is_number(value);
    string "string" |value| value.is(Kind::Str);
    mapping "mapping" |value| value.is(Kind::Map);
    escaped "escaped" |value| value.is(Kind::Str) && value.has(Flag::MARKUP);
    sequence "sequence" |value| is_sized(value) && !value.is_view();
    iterable "iterable" |value| {
        is_sized(value) || value.is_form(Form::Generator) || value.is_form(Form::Loop)
    };
    callable "callable" |value| {
        matches!(value.kind(), Kind::Undefined | Kind::Macro | Kind::Builtin)
            || value.is_form(Form::Joiner)
            || value.is_form(Form::Loop)
    };
}

#[inline]
fn is_sized(value: Value) -> bool {
    use Kind::{History, List, Map, Range, Str, Undefined};
    matches!(value.kind(), Undefined | Str | List | Map | History | Range)
}

#[inline]
fn leaves(value: Value, divisor: Value, rest: i64, cx: &mut Context<'_>) -> Result<bool> {
    compare::eq(arithmetic::rem(value, divisor, cx)?, Value::int(rest), cx)
}

/// `value is odd`
#[inline]
pub fn odd(value: Value, cx: &mut Context<'_>) -> Result<bool> {
    leaves(value, Value::int(2), 1, cx)
}

/// `value is even`
#[inline]
pub fn even(value: Value, cx: &mut Context<'_>) -> Result<bool> {
    leaves(value, Value::int(2), 0, cx)
}

/// `value is divisibleby(num)`
#[inline]
pub fn divisible_by(value: Value, num: Value, cx: &mut Context<'_>) -> Result<bool> {
    leaves(value, num, 0, cx)
}

/// `value is lower`
pub fn lower(value: Value, cx: &mut Context<'_>) -> Result<bool> {
    text::islower(print::to_str(value, cx)?, cx)
}

/// `value is upper`
pub fn upper(value: Value, cx: &mut Context<'_>) -> Result<bool> {
    text::isupper(print::to_str(value, cx)?, cx)
}

/// `value is filter`
pub fn filter(value: Value, cx: &mut Context<'_>) -> Result<bool> {
    let other = value.is(Kind::Str) && OTHER_FILTERS.contains(&cx.text(value));
    Ok(other || names(Role::Filter, value, cx)?)
}

/// `value is test`
pub fn test(value: Value, cx: &mut Context<'_>) -> Result<bool> {
    names(Role::Test, value, cx)
}

fn names(role: Role, value: Value, cx: &Context<'_>) -> Result<bool> {
    compare::check_hashable(value, &cx.store)?;
    Ok(value.is(Kind::Str) && table::find(role, cx.text(value)).is_some())
}

/// `value is sameas(other)`. CPython has one object for each small integer and Latin-1 character;
/// other values are the same if they came from the same place.
pub fn same_as(value: Value, other: Value, cx: &mut Context<'_>) -> bool {
    match (value.kind(), other.kind()) {
        (Kind::Undefined, _) => false,
        (Kind::None, Kind::None) => true,
        (Kind::Bool, _) => value.as_bool() == other.as_bool(),
        (Kind::Int, _) if matches!(value.as_int(), Some(-5..=256)) => {
            value.as_int() == other.as_int()
        }
        (Kind::Str, Kind::Str) if matches!(cx.store.bytes(value), [] | [_] | [0xc2 | 0xc3, _]) => {
            cx.store.same_text(value, other)
        }
        _ => value == other,
    }
}
