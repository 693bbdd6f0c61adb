//! Compares minijinja's tokens of a template with Python's.

use minijinja::machinery::{Token as Mini, tokenize};
use minijinja::syntax::SyntaxConfig;

use crate::syntax::ast::{ExprKind, Span};
use crate::syntax::token::{Kind, Token};

/// The first of `tokens`, which are those of `text`, that minijinja reads as something else.
pub(in crate::syntax) fn first_misread(text: &str, tokens: &[Token<'_>]) -> Option<Span> {
    let syntax = SyntaxConfig::builder().trim_blocks(true).lstrip_blocks(true).build().ok()?;
    let mut theirs = tokenize(text, false, syntax).map_while(Result::ok).peekable();
    let misread = tokens.iter().find(|token| {
        let mut joined = String::new();
        while let Some((Mini::TemplateData(piece), _)) = theirs.peek() {
            joined.push_str(piece);
            theirs.next();
        }
        match &token.kind {
            Kind::Text(text) => joined != *text,
            _ if !joined.is_empty() => true,
            Kind::Literal(ExprKind::Str(text)) => {
                while let Some(piece) = theirs.peek().and_then(|(token, _)| string(token)) {
                    joined.push_str(piece);
                    theirs.next();
                }
                joined != *text
            }
            _ => theirs.next().is_none_or(|(_, span)| span.end_offset != token.span.end),
        }
    });
    misread.map(|token| token.span)
}

fn string<'a>(token: &'a Mini<'_>) -> Option<&'a str> {
    match token {
        Mini::Str(text) => Some(text),
        Mini::String(text) => Some(text),
        _ => None,
    }
}
