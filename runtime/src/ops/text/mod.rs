//! The methods of `str`, and Jinja's filters on text.
//!
//! An operation whose result is part of its subject returns a substring. One that makes new text
//! writes it to the output.

pub(super) mod argument;
mod case;
mod classify;
mod find;
mod layout;
mod pad;
mod replace;
mod split;
mod strip;
#[cfg(test)]
mod tests;
mod wrap;

pub use case::*;
pub use classify::*;
pub use find::*;
pub use layout::*;
pub use pad::*;
pub use replace::*;
pub use split::*;
pub use strip::*;
pub use wrap::*;

use super::Op;
use super::op::op;
use crate::value::Types;

const TEXT: Types = Types::STR.or(Types::MARKUP);

pub(super) const OPS: &[Op] = &[
    op!(Filter "trim" ("value, chars?") -> STR = text::trim).sure(TEXT),
    op!(Method "strip" ("self, chars?, /") -> STR = text::strip).sure(TEXT),
    op!(Method "lstrip" ("self, chars?, /") -> STR = text::lstrip).sure(TEXT),
    op!(Method "rstrip" ("self, chars?, /") -> STR = text::rstrip).sure(TEXT),
    op!(Method "removeprefix" ("self, prefix, /") -> STR = text::removeprefix).sure(TEXT),
    op!(Method "removesuffix" ("self, suffix, /") -> STR = text::removesuffix).sure(TEXT),
    op!(Method "split" ("self, /, sep?, maxsplit?") -> LIST = text::split),
    op!(Method "rsplit" ("self, /, sep?, maxsplit?") -> LIST = text::rsplit),
    op!(Method "splitlines" ("self, /, keepends?") -> LIST = text::splitlines),
    op!(Method "partition" ("self, sep, /") -> LIST = text::partition),
    op!(Method "rpartition" ("self, sep, /") -> LIST = text::rpartition),
    op!(Operator "split_item" ("value, sep, index") -> STR | UNDEFINED = text::split_item),
    op!(Method "startswith" ("self, prefix, start?, end?, /") -> BOOL = text::startswith),
    op!(Method "endswith" ("self, suffix, start?, end?, /") -> BOOL = text::endswith),
    op!(Method "find" ("self, sub, start?, end?, /") -> INT = text::find),
    op!(Method "rfind" ("self, sub, start?, end?, /") -> INT = text::rfind),
    op!(Method "rindex" ("self, sub, start?, end?, /") -> INT = text::rindex),
    op!(Method "replace" ("self, old, new, count?, /") -> STR = text::replace),
    op!(Filter "replace" ("s, old, new, count?") -> STR = text::replace_filter),
    op!(Method "join" ("self, iterable, /") -> STR = text::join).keeps_markup(),
    op!(Method "lower" ("self, /") -> STR = text::lower).sure(TEXT).keeps_markup(),
    op!(Method "upper" ("self, /") -> STR = text::upper).sure(TEXT).keeps_markup(),
    op!(Method "capitalize" ("self, /") -> STR = text::capitalize).sure(TEXT).keeps_markup(),
    op!(Method "title" ("self, /") -> STR = text::title).sure(TEXT).keeps_markup(),
    op!(Method "swapcase" ("self, /") -> STR = text::swapcase).sure(TEXT).keeps_markup(),
    op!(Method "casefold" ("self, /") -> STR = text::casefold).sure(TEXT).keeps_markup(),
    op!(Filter "lower" ("s") -> STR = text::lower_filter).sure(TEXT).keeps_markup(),
    op!(Filter "upper" ("s") -> STR = text::upper_filter).sure(TEXT).keeps_markup(),
    op!(Filter "capitalize" ("s") -> STR = text::capitalize_filter).sure(TEXT).keeps_markup(),
    op!(Filter "title" ("s") -> STR = text::title_filter).sure(TEXT),
    op!(Method "isalnum" ("self, /") -> BOOL = text::isalnum).sure(TEXT),
    op!(Method "isalpha" ("self, /") -> BOOL = text::isalpha).sure(TEXT),
    op!(Method "isascii" ("self, /") -> BOOL = text::isascii).sure(TEXT),
    op!(Method "isdecimal" ("self, /") -> BOOL = text::isdecimal).sure(TEXT),
    op!(Method "isdigit" ("self, /") -> BOOL = text::isdigit).sure(TEXT),
    op!(Method "isidentifier" ("self, /") -> BOOL = text::isidentifier).sure(TEXT),
    op!(Method "islower" ("self, /") -> BOOL = text::islower).sure(TEXT),
    op!(Method "isnumeric" ("self, /") -> BOOL = text::isnumeric).sure(TEXT),
    op!(Method "isprintable" ("self, /") -> BOOL = text::isprintable).sure(TEXT),
    op!(Method "isspace" ("self, /") -> BOOL = text::isspace).sure(TEXT),
    op!(Method "istitle" ("self, /") -> BOOL = text::istitle).sure(TEXT),
    op!(Method "isupper" ("self, /") -> BOOL = text::isupper).sure(TEXT),
    op!(Filter "wordcount" ("s") -> INT = text::wordcount).sure(TEXT),
    op!(Method "ljust" ("self, width, fillchar?, /") -> STR = text::ljust).keeps_markup(),
    op!(Method "rjust" ("self, width, fillchar?, /") -> STR = text::rjust).keeps_markup(),
    op!(Method "center" ("self, width, fillchar?, /") -> STR = text::center).keeps_markup(),
    op!(Filter "center" ("value, width?") -> STR = text::center_filter).keeps_markup(),
    op!(Method "zfill" ("self, width, /") -> STR = text::zfill).keeps_markup(),
    op!(Method "expandtabs" ("self, /, tabsize?") -> STR = text::expandtabs).keeps_markup(),
    op!(Filter "indent" ("s, width?, first?, blank?") -> STR = text::indent).keeps_markup(),
    op!(Filter "truncate" ("s, length?, killwords?, end?, leeway?") -> ANY = text::truncate),
    op!(Filter "wordwrap" ("s, width?, break_long_words?, wrapstring?, break_on_hyphens?") -> STR = text::wordwrap),
];
