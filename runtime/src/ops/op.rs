//! One row of the table of operations, and how a Rust function becomes one.

use super::{Signature, markup};
use crate::context::Context;
use crate::error::Result;
use crate::value::{Types, Value};

/// How a template reaches an operation.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Role {
    /// Through syntax, or because the compiler puts it there.
    Operator,
    /// `value | name`
    Filter,
    /// `value is name`
    Test,
    /// `value.name()`
    Method,
    /// `name()`
    Function,
}

/// What an operation depends on or changes, besides its arguments and any objects in them.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Effect {
    /// Nothing: it may run at build time.
    Pure,
    /// It reads the request's variables or the clock.
    Reads,
    /// It changes an object, and must run even if its result is not used.
    Changes,
}

/// What the Rust function of an operation returns.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Returns {
    /// `Value`
    Value,
    /// `bool`
    Bool,
    /// `Result<Value>`
    TryValue,
    /// `Result<bool>`
    TryBool,
    /// `Result<()>`: the result is the string that it writes to the output.
    Writes,
}

/// An operation, as validation, folding, emission and the docs know it.
pub struct Op {
    /// How a template reaches it.
    pub role: Role,
    /// Its name in a template.
    pub name: &'static str,
    /// Its parameters, the subject first.
    pub signature: Signature,
    /// The types of its result. It has [`Types::MARKUP`] only if it makes markup from plain text.
    pub result: Types,
    /// It cannot fail, limits aside, if each argument that is given has one of these types.
    pub sure: Types,
    /// What else it depends on or changes.
    pub effect: Effect,
    /// It writes its result, which is markup if its subject is. A caller that captures the
    /// result passes it through [`markup::like`].
    pub keeps_markup: bool,
    /// Its function, from the `ops` module.
    pub path: &'static str,
    /// What that function returns.
    pub returns: Returns,
    /// Whether that function takes its arguments as one slice.
    pub takes_slice: bool,
    /// Calls that function with one value for each parameter.
    pub call: fn(&[Value], &mut Context<'_>) -> Result<Value>,
}

impl Op {
    /// The operation's result as a value, also if it writes.
    #[inline]
    pub fn value(&self, arguments: &[Value], cx: &mut Context<'_>) -> Result<Value> {
        let start = cx.position();
        let value = (self.call)(arguments, cx)?;
        if self.returns != Returns::Writes {
            return Ok(value);
        }
        let text = cx.capture(start)?;
        Ok(match arguments {
            [subject, ..] if self.keeps_markup => markup::like(*subject, text),
            _ => text,
        })
    }

    pub(super) const fn sure(self, sure: Types) -> Self {
        Self { sure, ..self }
    }

    pub(super) const fn keeps_markup(self) -> Self {
        Self { keeps_markup: true, ..self }
    }

    pub(super) const fn effect(self, effect: Effect) -> Self {
        Self { effect, ..self }
    }
}

impl PartialEq for Op {
    fn eq(&self, other: &Self) -> bool {
        self.role == other.role && self.name == other.name
    }
}

impl std::fmt::Debug for Op {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        f.write_str(self.name)
    }
}

/// A row: `op!(Filter "trim" ("value, chars?") -> STR = text::trim)`.
macro_rules! op {
    ($role:ident $name:literal ($signature:literal) -> $($result:ident)|+ = $module:ident::$function:ident) => {{
        use $crate::ops::op::{Callable, Op, Role, describe};
        use $crate::value::Types;
        let (returns, takes_slice) = describe(&$crate::ops::$module::$function);
        Op {
            role: Role::$role,
            name: $name,
            signature: $crate::ops::Signature($signature),
            result: Types::NEVER$(.or(Types::$result))+,
            sure: if matches!(returns, $crate::ops::Returns::Value | $crate::ops::Returns::Bool) {
                Types::ANY.or(Types::MARKUP)
            } else {
                Types::NEVER
            },
            effect: $crate::ops::Effect::Pure,
            keeps_markup: false,
            path: concat!(stringify!($module), "::", stringify!($function)),
            returns,
            takes_slice,
            call: |arguments, cx| Callable::run(&$crate::ops::$module::$function, arguments, cx),
        }
    }};
}
pub(super) use op;

/// What an operation's function may return.
pub(super) trait Outcome {
    const RETURNS: Returns;
    fn into_value(self) -> Result<Value>;
}

macro_rules! outcomes {
    ($($type:ty as $returns:ident: $convert:expr;)*) => {$(
        impl Outcome for $type {
            const RETURNS: Returns = Returns::$returns;
            #[inline]
            fn into_value(self) -> Result<Value> {
                let convert: fn(Self) -> Result<Value> = $convert;
                convert(self)
            }
        }
    )*};
}

outcomes! {
    Value as Value: Ok;
    bool as Bool: |value| Ok(Value::bool(value));
    Result<Value> as TryValue: |value| value;
    Result<bool> as TryBool: |value| value.map(Value::bool);
    Result<()> as Writes: |done| done.map(|()| Value::UNDEFINED);
}

/// A function of some values, or of a slice of them, and then the context. The context comes
/// last so that generated code can nest calls.
pub(super) trait Callable<Marker> {
    const SHAPE: (Returns, bool);
    fn run(&self, arguments: &[Value], cx: &mut Context<'_>) -> Result<Value>;
}

pub(super) const fn describe<M, F: Callable<M>>(_: &F) -> (Returns, bool) {
    F::SHAPE
}

impl<F: Fn(&[Value], &mut Context<'_>) -> R, R: Outcome> Callable<(Vec<Value>, R)> for F {
    const SHAPE: (Returns, bool) = (R::RETURNS, true);
    #[inline]
    fn run(&self, arguments: &[Value], cx: &mut Context<'_>) -> Result<Value> {
        self(arguments, cx).into_value()
    }
}

macro_rules! callable {
    ($count:literal: $($value:ident $index:literal)*) => {
        impl<F: Fn($($value,)* &mut Context<'_>) -> R, R: Outcome> Callable<([(); $count], R)> for F {
            const SHAPE: (Returns, bool) = (R::RETURNS, false);
            #[inline]
            fn run(&self, arguments: &[Value], cx: &mut Context<'_>) -> Result<Value> {
                self($(arguments.get($index).copied().unwrap_or(Value::OMITTED),)* cx).into_value()
            }
        }
    };
}

callable!(1: Value 0);
callable!(2: Value 0 Value 1);
callable!(3: Value 0 Value 1 Value 2);
callable!(4: Value 0 Value 1 Value 2 Value 3);
callable!(5: Value 0 Value 1 Value 2 Value 3 Value 4);
callable!(6: Value 0 Value 1 Value 2 Value 3 Value 4 Value 5);
