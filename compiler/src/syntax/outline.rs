//! The text that minijinja parses, and the way back from its offsets to our tokens.

use super::ast::{ExprKind, Span};
use super::token::{Kind, Token, partners};

/// Names that Python lets a template assign to and minijinja does not. The outline gives these,
/// and these followed by underscores, one more underscore.
fn is_disguised(name: &str) -> bool {
    matches!(name.trim_end_matches('_'), "self" | "loop")
}

/// A name from the outline, as the template spells it.
pub(super) fn real_name(name: &str) -> String {
    if is_disguised(name) { &name[..name.len() - 1] } else { name }.into()
}

pub(super) struct Outline<'s> {
    pub(super) text: String,
    tokens: Vec<Token<'s>>,
    /// Where each token starts in `text`.
    offsets: Vec<usize>,
    partners: Vec<usize>,
}

impl<'s> Outline<'s> {
    pub(super) fn new(tokens: Vec<Token<'s>>) -> Self {
        let mut text = String::new();
        let mut offsets = Vec::with_capacity(tokens.len());
        for token in &tokens {
            offsets.push(text.len());
            text.push_str(match token.kind {
                Kind::Text(_) => "text",
                Kind::Literal(ExprKind::Str(_)) => "''",
                Kind::Literal(_) => "0",
                Kind::Name(word) | Kind::Symbol(word) => word,
            });
            if is_disguised(token.word()) {
                text.push('_');
            }
            if !token.ends_tag() {
                text.push(' ');
            }
        }
        Self { text, offsets, partners: partners(&tokens), tokens }
    }

    /// The index of the token at an offset of the outline.
    pub(super) fn index(&self, offset: usize) -> usize {
        self.offsets.partition_point(|&start| start <= offset).saturating_sub(1)
    }

    pub(super) fn token(&self, index: usize) -> &Token<'s> {
        &self.tokens[index]
    }

    /// Whether the operator after the operand that ends at `last` is `not in`.
    pub(super) fn is_not_in(&self, last: usize) -> bool {
        self.tokens[last + 1..].iter().map(Token::word).find(|&word| word != ")") == Some("not")
    }

    /// The place of the tokens from `first` to `last`.
    pub(super) fn span(&self, first: usize, last: usize) -> Span {
        Span { start: self.tokens[first].span.start, end: self.tokens[last].span.end }
    }

    /// The place of the tag that holds a token.
    pub(super) fn tag(&self, index: usize) -> Span {
        let first = self.tokens[..=index].iter().rposition(|t| matches!(t.word(), "{{" | "{%"));
        let length = self.tokens[index..].iter().position(Token::ends_tag);
        self.span(first.unwrap_or(index), index + length.unwrap_or_default())
    }

    /// The place of an expression from its leftmost operand, with any brackets around that, to
    /// the token `last`.
    pub(super) fn span_from(&self, operand: Span, last: usize) -> Span {
        let mut first = self.tokens.partition_point(|token| token.span.start < operand.start);
        while first > 0 && self.tokens[first - 1].word() == "(" && self.partners[first - 1] <= last
        {
            first -= 1;
        }
        self.span(first, last)
    }
}
