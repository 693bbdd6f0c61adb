//! Text to tokens, by the rules of Python's Jinja with `trim_blocks` and `lstrip_blocks`.

use super::ast::{ExprKind, Span};
use super::token::{Kind, Token};
use super::{Result, invalid, limits, literal, span};

/// A longer symbol comes before its prefix.
const SYMBOLS: &[&str] = &[
    "//", "**", "==", "!=", ">=", "<=", "+", "-", "*", "/", "%", "~", "(", ")", "[", "]", "{", "}",
    "<", ">", "=", ".", ":", "|", ",",
];

/// The tokens of `text`. Every tag is closed, and the brackets in it are balanced.
pub(super) fn lex(text: &str) -> Result<Vec<Token<'_>>> {
    let text = text.trim_suffix('\n');
    let mut lexer = Lexer { text, at: 0, tokens: Vec::new() };
    while let Some(start) = lexer.next_opener() {
        let opener = &text[start..start + 2];
        lexer.text_before(start);
        let place = span(start..lexer.at);
        match opener {
            "{#" => lexer.comment(place)?,
            "{{" => lexer.tag("{{", "}}", place)?,
            _ if lexer.raw_opener() => lexer.raw(place)?,
            _ => lexer.tag("{%", "%}", place)?,
        }
    }
    lexer.keep(lexer.rest());
    Ok(lexer.tokens)
}

/// Python's `str.isspace`.
fn is_space(c: char) -> bool {
    c.is_whitespace() || ('\x1c'..='\x1f').contains(&c)
}

/// What follows `name` at the start of `text`, with the spaces around `name` skipped.
fn after_word<'s>(text: &'s str, name: &str) -> Option<&'s str> {
    Some(text.trim_start_matches(is_space).strip_prefix(name)?.trim_start_matches(is_space))
}

/// What follows the `closer` at the start of `text`, without the whitespace that it removes.
fn after_closer<'s>(text: &'s str, closer: &str) -> Option<&'s str> {
    if let Some(rest) = text.strip_prefix('-') {
        return Some(rest.strip_prefix(closer)?.trim_start_matches(is_space));
    }
    match (closer, text.strip_prefix('+')) {
        ("}}", _) => text.strip_prefix(closer),
        (_, Some(rest)) => rest.strip_prefix(closer),
        _ => text.strip_prefix(closer).map(|rest| rest.trim_prefix('\n')),
    }
}

struct Lexer<'s> {
    text: &'s str,
    at: usize,
    tokens: Vec<Token<'s>>,
}

impl<'s> Lexer<'s> {
    fn rest(&self) -> &'s str {
        &self.text[self.at..]
    }

    fn skip_to(&mut self, rest: &str) {
        self.at = self.text.len() - rest.len();
    }

    fn next_opener(&self) -> Option<usize> {
        let mut braces = self.rest().match_indices('{').map(|(offset, _)| self.at + offset);
        braces.find(|&at| self.text[at + 1..].starts_with(['{', '%', '#']))
    }

    /// Adds text that starts at the current place.
    fn keep(&mut self, text: &str) {
        let place = span(self.at..self.at + text.len());
        match self.tokens.last_mut() {
            _ if text.is_empty() => {}
            Some(Token { kind: Kind::Text(earlier), span }) => {
                earlier.push_str(text);
                span.end = place.end;
            }
            _ => self.tokens.push(Token { kind: Kind::Text(text.into()), span: place }),
        }
    }

    /// Keeps what the opener at `start` leaves of the text before it, and moves past the opener.
    fn text_before(&mut self, start: usize) {
        let text = &self.text[self.at..start];
        let sign = self.text[start + 2..].chars().next().filter(|c| matches!(c, '-' | '+'));
        let unindented = text.trim_end_matches(|c| c != '\n' && is_space(c));
        let before = &self.text[..self.at + unindented.len()];
        let starts_line = before.is_empty() || before.ends_with('\n');
        self.keep(match sign {
            Some('-') => text.trim_end_matches(is_space),
            None if starts_line && !self.text[start..].starts_with("{{") => unindented,
            _ => text,
        });
        self.at = start + 2 + usize::from(sign.is_some());
    }

    fn comment(&mut self, opener: Span) -> Result<()> {
        let rest = self.rest();
        let end = rest.find("#}").ok_or_else(|| never_closed("comment", "#}", opener))?;
        let closer = &rest[end - usize::from(rest[..end].ends_with(['-', '+']))..];
        self.skip_to(after_closer(closer, "#}").unwrap_or_default());
        Ok(())
    }

    /// Moves past the rest of a `raw` tag, which unlike any other keeps the newline after it.
    fn raw_opener(&mut self) -> bool {
        let body = after_word(self.rest(), "raw").and_then(|rest| match rest.as_bytes() {
            [b'-', ..] => after_closer(rest, "%}"),
            _ => rest.strip_prefix("%}"),
        });
        body.inspect(|body| self.skip_to(body)).is_some()
    }

    fn raw(&mut self, opener: Span) -> Result<()> {
        let rest = self.rest();
        let end = rest.match_indices("{%").find_map(|(offset, _)| {
            let tag = &rest[offset + 2..];
            let tag = tag.trim_prefix(['-', '+']);
            Some((self.at + offset, after_closer(after_word(tag, "endraw")?, "%}")?))
        });
        let (start, after) = end.ok_or_else(|| never_closed("`raw`", "{% endraw %}", opener))?;
        self.text_before(start);
        self.skip_to(after);
        Ok(())
    }

    fn tag(&mut self, opener: &'static str, closer: &'static str, place: Span) -> Result<()> {
        self.tokens.push(Token { kind: Kind::Symbol(opener), span: place });
        let mut open: Vec<(&str, Span)> = Vec::new();
        loop {
            limits::check_count(&self.tokens)?;
            self.skip_to(self.rest().trim_start_matches(is_space));
            let rest = self.rest();
            if rest.is_empty() {
                return Err(never_closed("tag", closer, place));
            }
            if open.is_empty()
                && let Some(after) = after_closer(rest, closer)
            {
                let end = self.at + 2 + usize::from(!rest.starts_with(closer));
                self.tokens.push(Token { kind: Kind::Symbol(closer), span: span(self.at..end) });
                self.skip_to(after);
                return Ok(());
            }
            let token = self.token()?;
            balance(&mut open, &token)?;
            self.push_joining_strings(token);
        }
    }

    fn push_joining_strings(&mut self, token: Token<'s>) {
        if let Kind::Literal(ExprKind::Str(later)) = &token.kind
            && let Some(last) = self.tokens.last_mut()
            && let Kind::Literal(ExprKind::Str(earlier)) = &mut last.kind
        {
            earlier.push_str(later);
            last.span.end = token.span.end;
        } else {
            self.tokens.push(token);
        }
    }

    fn token(&mut self) -> Result<Token<'s>> {
        let (start, rest) = (self.at, self.rest());
        let first = rest.chars().next().unwrap_or_default();
        let (kind, length) = if first.is_ascii_digit() {
            literal::number(self.text, start)
                .map(|(value, length)| (Kind::Literal(value), length))?
        } else if matches!(first, '\'' | '"') {
            literal::string(self.text, start)
                .map(|(value, length)| (Kind::Literal(value), length))?
        } else if first == '_' || unicode_ident::is_xid_start(first) {
            let length = rest.find(|c| !unicode_ident::is_xid_continue(c)).unwrap_or(rest.len());
            (Kind::Name(&rest[..length]), length)
        } else if let Some(symbol) = SYMBOLS.iter().find(|&symbol| rest.starts_with(symbol)) {
            (Kind::Symbol(symbol), symbol.len())
        } else {
            let place = span(start..start + first.len_utf8());
            return Err(invalid(place, format!("unexpected character {first:?}")));
        };
        self.at += length;
        Ok(Token { kind, span: span(start..self.at) })
    }
}

/// Keeps `open`, the closing brackets that are awaited and where each was opened, up to date.
fn balance(open: &mut Vec<(&str, Span)>, token: &Token<'_>) -> Result<()> {
    match token.word() {
        "(" => open.push((")", token.span)),
        "[" => open.push(("]", token.span)),
        "{" => open.push(("}", token.span)),
        found if token.closes() => match open.pop() {
            Some((awaited, _)) if awaited == found => {}
            Some((awaited, place)) => return Err(never_closed("bracket", awaited, place)),
            None => return Err(invalid(token.span, format!("unexpected `{found}`"))),
        },
        _ => {}
    }
    Ok(())
}

pub(super) fn never_closed(what: &str, closer: &str, place: Span) -> crate::diagnostic::Finding {
    invalid(place, format!("this {what} is never closed")).help(format!("close it with `{closer}`"))
}
