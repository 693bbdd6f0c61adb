//! Source text to syntax tree.
//!
//! The grammar is minijinja's, but the meaning must be Python's, and the two read whitespace and
//! literals differently. So the text is cut into tokens by Python's rules, the tokens are
//! repaired where the grammars differ, and minijinja parses an outline of them in which text
//! and literals are placeholders.

mod adapt;
pub(crate) mod ast;
mod dialect;
mod lex;
mod limits;
mod literal;
mod outline;
mod repair;
mod source;
mod token;

pub(crate) use dialect::python_only;
pub use source::Source;

use crate::diagnostic::{Finding, Lint};
use ast::{Block, Span};

type Result<T> = std::result::Result<T, Finding>;

/// The tree of a template, at most [`limits::TREE_DEPTH`] deep, or its first mistake.
pub(crate) fn parse(source: &Source) -> Result<Block> {
    limits::check_size(source)?;
    let tokens = repair::repair(lex::lex(&source.text)?, &mut Vec::new())?;
    limits::check_nesting(&tokens)?;
    adapt::parse(&outline::Outline::new(tokens))
}

fn invalid(span: Span, message: impl Into<String>) -> Finding {
    Finding::new(Lint::Syntax, span, message)
}

fn unsupported(span: Span, message: impl Into<String>) -> Finding {
    Finding::new(Lint::Unsupported, span, message)
}

fn span(range: std::ops::Range<usize>) -> Span {
    Span { start: range.start as u32, end: range.end as u32 }
}
