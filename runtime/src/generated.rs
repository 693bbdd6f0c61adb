//! Everything that generated code names.

pub use std::borrow::Cow::Borrowed;
pub use std::default::Default;
pub use std::option::Option::Some;
pub use std::result::Result::Ok;

pub use crate::context::{Context, Cursor};
pub use crate::error::{AtLine, Result};
pub use crate::ops;
pub use crate::request::Profile;
pub use crate::template::{Info, Variant, Verdict};
pub use crate::value::{Value, Word};

/// The string `text`, which is at `start` in the template's literals.
#[inline(always)]
pub const fn literal(start: usize, text: &str) -> Value {
    Value::literal(start, text.len())
}

/// The value of a boolean.
#[inline(always)]
pub const fn is_true(value: Value) -> bool {
    matches!(value.as_bool(), Some(true))
}

/// Writes a string. The context comes last so that `text` can use it.
#[inline]
pub fn write(text: Value, cx: &mut Context<'_>) {
    cx.write(text);
}
