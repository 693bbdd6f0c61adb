//! Bounds that keep the parser, and every pass that recurses on the tree, within a small stack.

use super::ast::Span;
use super::repair::opens_block;
use super::token::{Kind, Token};
use super::{Result, Source, unsupported};
use crate::diagnostic::Finding;

/// The bytes in a template.
const SIZE: usize = 1 << 20;

/// The names, symbols, literals and texts in a template. The largest known one has about 4,300.
const TOKENS: usize = 64_000;

/// The statements and expressions on any path from the root of a tree.
pub(super) const TREE_DEPTH: usize = 150;

/// How deep minijinja's parser may recurse, counted in `elif`s and operators.
const PARSER_DEPTH: usize = 400;
const BLOCK_COST: usize = 6;
const BRACKET_COST: usize = 10;

pub(super) fn check_size(source: &Source) -> Result<()> {
    if source.text.len() > SIZE {
        let message =
            format!("the template has {} bytes, and the limit is {SIZE}", source.text.len());
        return Err(unsupported(Span::default(), message));
    }
    Ok(())
}

/// Refuses the first token past the limit, so that no later step sees them all.
pub(super) fn check_count(tokens: &[Token<'_>]) -> Result<()> {
    let Some(token) = tokens.get(TOKENS) else { return Ok(()) };
    let message = format!("the template is too large: the limit of {TOKENS} tokens ends here");
    Err(unsupported(token.span, message).help("keep long lists of data in a variable"))
}

pub(super) fn too_deep(place: Span) -> Finding {
    unsupported(place, "this is nested too deeply, or is too long a chain")
        .help("split it up with `set` or a macro")
}

/// An upper bound on the depth of what a bracket holds.
#[derive(Default)]
struct Bracket {
    /// The operators since the last comma.
    chain: usize,
    /// The deepest bracket since the last comma.
    inner: usize,
    /// The deepest item before the last comma.
    earlier: usize,
}

impl Bracket {
    fn depth(&self) -> usize {
        self.earlier.max(self.chain + self.inner)
    }
}

/// minijinja counts neither `elif`s nor operators, but recurses on both.
pub(super) fn check_nesting(tokens: &[Token<'_>]) -> Result<()> {
    let mut depth = 0;
    let mut outer_depths = Vec::new();
    let mut bracket = Bracket::default();
    let mut outer_brackets = Vec::new();
    for (at, token) in tokens.iter().enumerate() {
        match token.word() {
            "{%" if opens_block(&tokens[at..]) => {
                outer_depths.push(depth);
                depth += BLOCK_COST;
            }
            "{%" => match tokens[at + 1].word() {
                "elif" => depth += 1,
                word if word.starts_with("end") => depth = outer_depths.pop().unwrap_or_default(),
                _ => {}
            },
            _ if token.ends_tag() => bracket = Bracket::default(),
            _ if token.opens() => outer_brackets.push(std::mem::take(&mut bracket)),
            _ if token.closes() => {
                let inner = bracket.depth() + BRACKET_COST;
                bracket = outer_brackets.pop().unwrap_or_default();
                bracket.inner = bracket.inner.max(inner);
                bracket.chain += 1;
            }
            "," => bracket = Bracket { earlier: bracket.depth(), ..Bracket::default() },
            "and" | "or" | "not" | "if" | "else" | "is" | "in" => bracket.chain += 1,
            _ => bracket.chain += usize::from(matches!(token.kind, Kind::Symbol(_))),
        }
        if depth + bracket.depth() > PARSER_DEPTH {
            return Err(too_deep(token.span));
        }
    }
    Ok(())
}
