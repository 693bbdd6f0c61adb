//! A guess at what an expression holds. Lints need no more, and lowering does not trust it.

use std::collections::{HashMap, HashSet};

use super::builtins::FUNCTIONS;
use super::walk::Linter;
use crate::syntax::ast::{Expr, ExprKind};

#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Shape {
    Unknown,
    Text,
    /// Text marked as safe HTML.
    Markup,
    Message,
    Messages,
    /// A generator in Python, and a list in minijinja.
    Lazy {
        of_messages: bool,
    },
    Loop {
        of_messages: bool,
    },
    Namespace,
    /// A built-in function, as a value.
    Function,
}

/// What a macro's body needs to know from the code that comes after it.
#[derive(Default)]
pub(super) struct Hints<'a> {
    /// What calls pass to each macro, by position.
    pub(super) arguments: HashMap<(&'a str, usize), Shape>,
    /// The names that are given a namespace.
    pub(super) namespaces: HashSet<&'a str>,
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
            "reverse" if self == Self::Messages => Self::Lazy { of_messages },
            "list" | "reverse" if of_messages => Self::Messages,
            "batch" | "items" | "map" | "slice" => Self::Lazy { of_messages: false },
            "reject" | "rejectattr" | "select" | "selectattr" | "unique" => {
                Self::Lazy { of_messages }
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
                None if FUNCTIONS.contains(&name.as_str()) => Shape::Function,
                None if self.hints.namespaces.contains(name.as_str()) => Shape::Namespace,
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
