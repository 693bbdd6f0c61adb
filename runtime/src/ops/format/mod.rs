//! Python's two languages of format strings: `%s` and `{}`.

mod braces;
mod field;
mod float;
mod percent;
mod spec;

pub use braces::{format, format_map};
pub use percent::{filter, percent};

use super::op::op;
use super::{Op, print};
use crate::context::Context;
use crate::error::{Error, Result};
use crate::value::{Flag, Value};

pub(super) const OPS: &[Op] = &[
    op!(Method "format" ("self, /, *args, **kwargs") -> STR = format::format).keeps_markup(),
    op!(Method "format_map" ("self, mapping, /") -> STR = format::format_map).keeps_markup(),
    op!(Filter "format" ("value, *args, **kwargs") -> STR = format::filter).keeps_markup(),
];

/// `str`, `repr` or `ascii` of a value, as the letter `s`, `r` or `a` asks. It is never markup.
fn to_text(value: Value, letter: char, cx: &mut Context<'_>) -> Result<Value> {
    match letter {
        's' => Ok(print::to_str(value, cx)?.with_if(Flag::MARKUP, false)),
        'r' => cx.build(|cx| print::repr(value, cx)),
        'a' => {
            let repr = to_text(value, 'r', cx)?;
            let escape = |c: char, out: &mut String| match c {
                '\0'..='\x7f' => out.push(c),
                _ => print::escape_code(c, out),
            };
            cx.build(|cx| {
                cx.out.write_mapped(&cx.store, repr, |piece, out| {
                    piece.chars().for_each(|c| escape(c, out))
                });
                Ok(())
            })
        }
        _ => Err(Error::failed(format_args!("unknown conversion specifier {letter}"))),
    }
}
