//! minijinja's tree to ours. Nothing outside this module imports minijinja.
//!
//! Its tree gains variants with features and minor releases, so each match has a wildcard arm.

mod expression;
mod statement;
mod tokens;

pub(super) use tokens::first_misread;

use minijinja::machinery::{self, ast as mini};
use minijinja::syntax::SyntaxConfig;

use super::ast::{Block, Span};
use super::limits::{TREE_DEPTH, too_deep};
use super::outline::Outline;
use super::{Result, invalid};

pub(super) fn parse(outline: &Outline<'_>) -> Result<Block> {
    let tree = machinery::parse(&outline.text, "", SyntaxConfig::default()).map_err(|error| {
        let at = outline.index(error.range().map_or(0, |range| range.start));
        invalid(outline.span(at, at), error.detail().unwrap_or("invalid syntax"))
    })?;
    let mut adapter = Adapter { outline, depth: 0, in_for: false, may_break: false };
    match &tree {
        mini::Stmt::Template(template) => adapter.block(&template.children),
        other => adapter.block(std::slice::from_ref(other)),
    }
}

struct Adapter<'a> {
    outline: &'a Outline<'a>,
    depth: usize,
    /// Anywhere between a `for` and its `endfor`.
    in_for: bool,
    may_break: bool,
}

impl Adapter<'_> {
    fn first(&self, span: machinery::Span) -> usize {
        self.outline.index(span.start_offset as usize)
    }

    fn last(&self, span: machinery::Span) -> usize {
        self.outline.index((span.end_offset as usize).saturating_sub(1))
    }

    /// The place of a node whose span minijinja has right.
    fn span(&self, span: machinery::Span) -> Span {
        self.outline.span(self.first(span), self.last(span))
    }

    fn descend(&mut self, place: Span) -> Result<()> {
        self.depth += 1;
        if self.depth > TREE_DEPTH { Err(too_deep(place)) } else { Ok(()) }
    }
}
