//! What is known of a value in the shorter and the longer render at once.

use super::cause::{Difference, Reason};
use crate::ir::Const;

/// How far from an end of the list, or from a loop's message, the proof counts messages.
pub(super) const WINDOW: i64 = 4;

/// The oldest message whose text a value of the shorter render may hold.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(super) enum Text {
    /// None: only the template's own text, the tools and the variables.
    Own,
    /// One of the last `2 * WINDOW`.
    Recent,
    Old,
}

/// The least and the most that an integer can be.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(super) struct Bounds {
    pub(super) least: i64,
    pub(super) most: i64,
}

impl Bounds {
    pub(super) fn exactly(value: i64) -> Self {
        Self { least: value, most: value }
    }

    fn join(self, other: Self) -> Self {
        Self { least: self.least.min(other.least), most: self.most.max(other.most) }
    }
}

/// Holds in both renders.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(super) enum Shape {
    /// No path gets here with a value.
    Unset,
    Unknown,
    Bool(bool),
    Int(Bounds),
    /// The index of the current pass of the loop over messages at this depth, plus a constant.
    Index {
        depth: usize,
        plus: i64,
    },
    /// The messages without the first few. The shorter render has a prefix of the longer's.
    Messages(Bounds),
    /// The length of such a list, plus a constant.
    Length {
        skipped: Bounds,
        plus: i64,
    },
    /// `range` of the length of such a list.
    Indices(Bounds),
    /// A message that is the same in both renders, unless the shorter has an undefined value.
    Pending(Reason),
    /// All the messages, or a value that is equal in both renders, as `tools and messages` gives.
    SameTruth,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub(super) struct Value<'p> {
    pub(super) shape: Shape,
    /// Set if the renders may differ in more than the shape says.
    pub(super) differs: Option<Difference<'p>>,
    pub(super) text: Text,
    /// Whether it may hold a namespace, cycler, joiner or generator, which using it can change.
    pub(super) has_state: bool,
}

impl<'p> Value<'p> {
    pub(super) const UNSET: Self = Self::of(Shape::Unset);
    pub(super) const SAME: Self = Self::of(Shape::Unknown);
    pub(super) const MESSAGES: Self =
        Self::of(Shape::Messages(Bounds { least: 0, most: 0 })).holding(Text::Old);

    pub(super) const fn of(shape: Shape) -> Self {
        Self { shape, differs: None, text: Text::Own, has_state: false }
    }

    pub(super) const fn holding(self, text: Text) -> Self {
        Self { text, ..self }
    }

    pub(super) fn constant(constant: &Const) -> Self {
        match *constant {
            Const::Bool(value) => Self::of(Shape::Bool(value)),
            // Sums of small integers cannot overflow.
            Const::Int(value @ -1000..=1000) => Self::of(Shape::Int(Bounds::exactly(value))),
            Const::Messages => Self::MESSAGES,
            _ => Self::SAME,
        }
    }

    pub(super) fn as_int(&self) -> Option<i64> {
        match self.shape {
            Shape::Int(Bounds { least, most }) if least == most => Some(least),
            _ => None,
        }
    }

    /// Why the value may not be equal in both renders.
    pub(super) fn difference(&self) -> Option<Difference<'p>> {
        let reason = match self.shape {
            _ if self.differs.is_some() => return self.differs,
            Shape::Messages(_) | Shape::SameTruth => Reason::WholeList,
            Shape::Length { .. } | Shape::Indices(_) => Reason::Length,
            Shape::Pending(reason) => reason,
            _ => return None,
        };
        Some(Difference { reason, place: None })
    }

    /// Forgets the shape, but not that it stood for a difference.
    pub(super) fn blurred(self) -> Self {
        Self { shape: Shape::Unknown, differs: self.difference(), ..self }
    }

    /// The value, where the other render may have another.
    pub(super) fn apart(self, difference: Option<Difference<'p>>) -> Self {
        match (difference, self.shape) {
            (None, _) => self,
            (_, Shape::Unset | Shape::Bool(_) | Shape::Int(_)) => {
                Self { differs: difference, ..self }
            }
            _ => Self { shape: Shape::Unknown, differs: difference, ..self },
        }
    }

    /// A constant is the same in both renders, however each came by it.
    pub(super) fn settled(self) -> Self {
        let is_constant = matches!(self.shape, Shape::Bool(_)) || self.as_int().is_some();
        if is_constant { Self::of(self.shape) } else { self }
    }

    /// Whether this may be the whole list, which is never empty.
    fn is_true_list(&self) -> bool {
        self.differs.is_none() && [Self::MESSAGES.shape, Shape::SameTruth].contains(&self.shape)
    }

    fn has_same_truth(&self) -> bool {
        self.is_true_list() || self.difference().is_none() && !self.has_state
    }

    /// One value or the other, with both renders making the same choice.
    pub(super) fn join(self, other: Self) -> Self {
        let shape = match (self.shape, other.shape) {
            (Shape::Unset, _) => return other,
            (_, Shape::Unset) => return self,
            (a, b) if a == b => a,
            (Shape::Int(a), Shape::Int(b)) => Shape::Int(a.join(b)),
            (Shape::Messages(a), Shape::Messages(b)) => Shape::Messages(a.join(b)),
            _ if self.is_true_list() && other.has_same_truth() => Shape::SameTruth,
            _ if other.is_true_list() && self.has_same_truth() => Shape::SameTruth,
            _ => Shape::Unknown,
        };
        let differs = match shape {
            Shape::Unknown => self.difference().or(other.difference()),
            _ => self.differs.or(other.differs),
        };
        let (text, has_state) = (self.text.max(other.text), self.has_state || other.has_state);
        Self { shape, differs: None, text, has_state }.apart(differs)
    }

    /// Anything that is computed from these.
    pub(super) fn mix(values: &[Self]) -> Self {
        values.iter().fold(Self::SAME, |all, value| all.join(value.blurred()))
    }
}
