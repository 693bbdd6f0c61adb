//! Sets of Python types, in which the table of operations states each result.

use std::ops::{BitAnd, BitOr, Sub};

/// The types that a value may have.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub struct Types(u16);

impl Types {
    /// No value: the operation always fails.
    pub const NEVER: Self = Self(0);
    /// Jinja's `Undefined`.
    pub const UNDEFINED: Self = Self(1);
    /// `None`.
    pub const NONE: Self = Self(1 << 1);
    /// `bool`.
    pub const BOOL: Self = Self(1 << 2);
    /// `int`, of any size.
    pub const INT: Self = Self(1 << 3);
    /// `float`.
    pub const FLOAT: Self = Self(1 << 4);
    /// `str`.
    pub const STR: Self = Self(1 << 5);
    /// A list, tuple, view or range that may hold anything.
    pub const LIST: Self = Self(1 << 6);
    /// `messages`, or a slice of it.
    pub const MESSAGES: Self = Self(1 << 7);
    /// `dict`.
    pub const MAP: Self = Self(1 << 8);
    /// A namespace, generator, macro or other object.
    pub const OBJECT: Self = Self(1 << 9);
    /// Any of the above.
    pub const ANY: Self = Self((1 << 10) - 1);
    /// Not a type but a taint: the value may be, or hold, the result of `|safe` or `|escape`.
    pub const MARKUP: Self = Self(1 << 10);

    /// The types of both sets.
    #[must_use]
    pub const fn or(self, other: Self) -> Self {
        Self(self.0 | other.0)
    }

    /// Whether every type of this set is in `other`.
    pub const fn within(self, other: Self) -> bool {
        self.0 & !other.0 == 0
    }

    /// Whether the sets share a type.
    pub const fn meets(self, other: Self) -> bool {
        self.0 & other.0 != 0
    }
}

impl BitOr for Types {
    type Output = Self;
    fn bitor(self, other: Self) -> Self {
        self.or(other)
    }
}

impl BitAnd for Types {
    type Output = Self;
    fn bitand(self, other: Self) -> Self {
        Self(self.0 & other.0)
    }
}

impl Sub for Types {
    type Output = Self;
    fn sub(self, other: Self) -> Self {
        Self(self.0 & !other.0)
    }
}
