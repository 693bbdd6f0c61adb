//! The tokens of a template.

use super::ast::{ExprKind, Span};

#[derive(Clone, Debug)]
pub(super) struct Token<'s> {
    pub(super) kind: Kind<'s>,
    pub(super) span: Span,
}

#[derive(Clone, Debug)]
pub(super) enum Kind<'s> {
    /// All that is printed between two tags.
    Text(String),
    /// A number, or a run of adjacent strings.
    Literal(ExprKind),
    Name(&'s str),
    /// An operator, a bracket, or one of `{{ }} {% %}`.
    Symbol(&'static str),
}

impl<'s> Token<'s> {
    /// The spelling of a name or a symbol. Other tokens have none.
    pub(super) fn word(&self) -> &'s str {
        match self.kind {
            Kind::Name(word) | Kind::Symbol(word) => word,
            Kind::Text(_) | Kind::Literal(_) => "",
        }
    }

    pub(super) fn opens(&self) -> bool {
        matches!(self.word(), "(" | "[" | "{")
    }

    pub(super) fn closes(&self) -> bool {
        matches!(self.word(), ")" | "]" | "}")
    }

    pub(super) fn ends_tag(&self) -> bool {
        matches!(self.word(), "}}" | "%}")
    }
}

/// For each opening bracket, the index of its closing one. Any other token has its own.
pub(super) fn partners(tokens: &[Token<'_>]) -> Vec<usize> {
    let mut partners = Vec::from_iter(0..tokens.len());
    let mut open = Vec::new();
    for (index, token) in tokens.iter().enumerate() {
        if token.opens() {
            open.push(index);
        } else if token.closes()
            && let Some(opener) = open.pop()
        {
            partners[opener] = index;
        }
    }
    partners
}
