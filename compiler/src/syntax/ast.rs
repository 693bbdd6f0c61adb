//! A template as it was written, in our own terms. Lints and lowering read this tree.

use std::iter::once;
use std::ops::Range;

/// Bytes of [`Source::text`](super::Source::text).
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Span {
    /// The first byte.
    pub start: u32,
    /// One past the last byte.
    pub end: u32,
}

impl Span {
    pub(crate) fn range(self) -> Range<usize> {
        self.start as usize..self.end as usize
    }
}

pub(crate) type Block = Vec<Stmt>;

#[derive(Clone, Debug, PartialEq)]
pub(crate) struct Stmt {
    pub(crate) kind: StmtKind,
    /// Of a statement with a body, only its opening tag.
    pub(crate) span: Span,
}

#[derive(Clone, Debug, PartialEq)]
pub(crate) enum StmtKind {
    Text(String),
    Print(Expr),
    /// The first branch is the `if`, and the others its `elif`s.
    If {
        branches: Vec<(Expr, Block)>,
        otherwise: Block,
    },
    For(Box<For>),
    Set {
        target: Target,
        value: Expr,
    },
    SetBlock {
        target: Target,
        filters: Vec<Apply>,
        body: Block,
    },
    FilterBlock {
        filters: Vec<Apply>,
        body: Block,
    },
    With {
        assignments: Vec<(Target, Expr)>,
        body: Block,
    },
    Macro(Macro),
    /// `call` is an [`ExprKind::Call`], and the macro's name is `caller`.
    CallBlock {
        call: Expr,
        caller: Macro,
    },
    Generation(Block),
    Break,
    Continue,
}

#[derive(Clone, Debug, PartialEq)]
pub(crate) struct For {
    pub(crate) target: Target,
    pub(crate) items: Expr,
    pub(crate) filter: Option<Expr>,
    pub(crate) recursive: bool,
    pub(crate) body: Block,
    pub(crate) otherwise: Block,
}

#[derive(Clone, Debug, PartialEq)]
pub(crate) struct Macro {
    pub(crate) name: String,
    /// Each with its default.
    pub(crate) parameters: Vec<(String, Option<Expr>)>,
    pub(crate) body: Block,
}

#[derive(Clone, Debug, PartialEq)]
pub(crate) enum Target {
    Name(String),
    /// `namespace.field`
    Field {
        namespace: String,
        field: String,
    },
    Unpack(Vec<Target>),
}

#[derive(Clone, Debug, PartialEq)]
pub(crate) struct Expr {
    pub(crate) kind: ExprKind,
    pub(crate) span: Span,
}

#[derive(Clone, Debug, PartialEq)]
pub(crate) enum ExprKind {
    None,
    Bool(bool),
    Int(u128),
    Float(f64),
    Str(String),
    Name(String),
    List(Vec<Expr>),
    Tuple(Vec<Expr>),
    Dict(Vec<(Expr, Expr)>),
    Attr(Box<Expr>, String),
    Item(Box<Expr>, Box<Expr>),
    /// The start, stop and step.
    Slice(Box<Expr>, Box<[Option<Expr>; 3]>),
    Not(Box<Expr>),
    Neg(Box<Expr>),
    And(Box<Expr>, Box<Expr>),
    Or(Box<Expr>, Box<Expr>),
    /// `+ - * / // % ** ~`
    Binary(&'static str, Box<Expr>, Box<Expr>),
    /// One or more of `== != < <= > >=`, `in` and `not in`, each with its right side.
    Compare(Box<Expr>, Vec<(&'static str, Expr)>),
    If {
        test: Box<Expr>,
        then: Box<Expr>,
        otherwise: Option<Box<Expr>>,
    },
    Filter(Box<Expr>, Apply),
    Test(Box<Expr>, Apply),
    /// A method call is a call of an [`ExprKind::Attr`].
    Call(Box<Expr>, Vec<Argument>),
}

impl Expr {
    /// Its parts, in the order in which they are written.
    pub(crate) fn children(&self) -> Vec<&Self> {
        fn values(arguments: &[Argument]) -> impl Iterator<Item = &Expr> {
            arguments.iter().map(|argument| &argument.value)
        }
        use ExprKind::*;
        match &self.kind {
            None | Bool(_) | Int(_) | Float(_) | Str(_) | Name(_) => Vec::new(),
            List(items) | Tuple(items) => items.iter().collect(),
            Dict(pairs) => pairs.iter().flat_map(|(key, value)| [key, value]).collect(),
            Attr(only, _) | Not(only) | Neg(only) => vec![only],
            Item(a, b) | And(a, b) | Or(a, b) | Binary(_, a, b) => vec![a, b],
            Slice(first, bounds) => once(&**first).chain(bounds.iter().flatten()).collect(),
            Compare(first, rest) => once(&**first).chain(rest.iter().map(|(_, it)| it)).collect(),
            If { test, then, otherwise } => {
                [&**then, test].into_iter().chain(otherwise.as_deref()).collect()
            }
            Filter(first, Apply { arguments, .. })
            | Test(first, Apply { arguments, .. })
            | Call(first, arguments) => once(&**first).chain(values(arguments)).collect(),
        }
    }
}

/// A filter or a test, without its subject.
#[derive(Clone, Debug, PartialEq)]
pub(crate) struct Apply {
    pub(crate) name: String,
    pub(crate) arguments: Vec<Argument>,
    pub(crate) span: Span,
}

#[derive(Clone, Debug, PartialEq)]
pub(crate) struct Argument {
    pub(crate) passed: Passed,
    pub(crate) value: Expr,
}

#[derive(Clone, Debug, PartialEq)]
pub(crate) enum Passed {
    Position,
    Keyword(String),
    /// `*value`
    Star,
    /// `**value`
    StarStar,
}
