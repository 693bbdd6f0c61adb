//! A guess at what an expression holds. Lints need no more, and lowering does not trust it.

use super::walk::Linter;
use crate::syntax::ast::{Expr, ExprKind};

/// The filters that give a generator in Python and a list in minijinja.
const LAZY_FILTERS: &[&str] = &["map", "reject", "rejectattr", "select", "selectattr", "unique"];

#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Shape {
    Unknown,
    Text,
    /// Text marked as safe HTML.
    Markup,
    Message,
    Messages,
    Lazy {
        of_messages: bool,
    },
    Loop {
        of_messages: bool,
    },
    Namespace,
}

impl Shape {
    /// The shape of what a loop over this gives.
    pub(super) fn item(self) -> Self {
        match self {
            Self::Messages | Self::Lazy { of_messages: true } => Self::Message,
            _ => Self::Unknown,
        }
    }

    fn filtered(self, filter: &str) -> Self {
        let of_messages = self.item() == Self::Message;
        match filter {
            "safe" | "e" | "escape" | "forceescape" => Self::Markup,
            "trim" | "string" | "lower" | "upper" if self == Self::Markup => self,
            "trim" | "string" | "lower" | "upper" | "tojson" => Self::Text,
            "first" | "last" => self.item(),
            "list" | "reverse" if of_messages => Self::Messages,
            _ if LAZY_FILTERS.contains(&filter) => {
                Self::Lazy { of_messages: of_messages && filter != "map" }
            }
            _ => Self::Unknown,
        }
    }
}

impl Linter<'_> {
    pub(super) fn shape(&self, expr: &Expr) -> Shape {
        match &expr.kind {
            ExprKind::Str(_) | ExprKind::Binary("~", ..) => Shape::Text,
            ExprKind::Name(name) => match self.scopes.get(name) {
                None if name == "messages" => Shape::Messages,
                shape => shape.unwrap_or(Shape::Unknown),
            },
            ExprKind::Item(list, _) => self.shape(list).item(),
            ExprKind::Slice(list, _) => self.shape(list),
            ExprKind::Attr(subject, name) if matches!(name.as_str(), "previtem" | "nextitem") => {
                let of_messages = self.shape(subject) == Shape::Loop { of_messages: true };
                if of_messages { Shape::Message } else { Shape::Unknown }
            }
            ExprKind::Filter(subject, filter) => self.shape(subject).filtered(&filter.name),
            ExprKind::Call(callee, _) if matches!(&callee.kind, ExprKind::Name(name) if name == "namespace") => {
                Shape::Namespace
            }
            ExprKind::Binary("+", left, right) => {
                match [left, right].map(|side| self.shape(side)) {
                    sides if sides.contains(&Shape::Messages) => Shape::Messages,
                    [Shape::Unknown, Shape::Unknown] => Shape::Unknown,
                    _ => Shape::Text,
                }
            }
            ExprKind::If { then, otherwise, .. } => {
                match (self.shape(then), otherwise.as_ref().map(|other| self.shape(other))) {
                    (Shape::Unknown, Some(other)) | (_, Some(other @ Shape::Markup)) => other,
                    (then, _) => then,
                }
            }
            _ => Shape::Unknown,
        }
    }
}
