//! Rewrites tokens so that minijinja's grammar reads them as Python's does.

use super::ast::Span;
use super::lex::never_closed;
use super::token::{Kind, Token, partners};
use super::{Result, invalid, unsupported};

/// The statements that have a body, each ended by `end` and its name.
const BLOCKS: &[&str] = &["if", "for", "set", "with", "filter", "macro", "call", "generation"];

/// A `generation` block becomes a call of this name, with the same place as its `call`.
pub(super) const GENERATION: &str = "generation";

/// Where a template needed repair, and what to write for minijinja.
pub(super) type Notes = Vec<(Span, &'static str)>;

/// Repairs each tag, and checks that blocks are closed in order.
pub(super) fn repair<'s>(tokens: Vec<Token<'s>>, notes: &mut Notes) -> Result<Vec<Token<'s>>> {
    let mut repaired = Vec::with_capacity(tokens.len());
    let mut open = Vec::new();
    let mut tag = Vec::new();
    for token in tokens {
        let ends = token.ends_tag();
        match token.kind {
            Kind::Text(_) => repaired.push(token),
            _ => tag.push(token),
        }
        if ends {
            if tag[0].word() == "{%" {
                track_blocks(&tag, &mut open)?;
                statement(&mut tag, notes)?;
            }
            expressions(&tag, &mut repaired, notes)?;
            tag.clear();
        }
    }
    match open.pop() {
        Some((name, place)) => Err(unclosed(name, place)),
        None => Ok(repaired),
    }
}

fn unclosed(name: &str, place: Span) -> crate::diagnostic::Finding {
    never_closed(&format!("`{name}`"), &format!("{{% end{name} %}}"), place)
}

/// Whether `tag`, the tokens from a `{%` on, starts a body.
pub(super) fn opens_block(tag: &[Token<'_>]) -> bool {
    match tag[1].word() {
        "set" => tag.iter().map(Token::word).find(|w| matches!(*w, "=" | "|" | "%}")) != Some("="),
        name => BLOCKS.contains(&name),
    }
}

/// minijinja would blame the end of the file for an unclosed block.
fn track_blocks<'s>(tag: &[Token<'s>], open: &mut Vec<(&'s str, Span)>) -> Result<()> {
    let (word, place) = (tag[1].word(), tag[1].span);
    if opens_block(tag) {
        open.push((word, place));
    } else if let Some(ended) = word.strip_prefix("end").filter(|name| BLOCKS.contains(name)) {
        match open.pop() {
            Some((name, _)) if name == ended => {}
            Some((name, at)) if open.iter().any(|&(outer, _)| outer == ended) => {
                return Err(unclosed(name, at));
            }
            _ => return Err(invalid(place, format!("there is no `{ended}` to end here"))),
        }
    }
    Ok(())
}

fn statement(tag: &mut Vec<Token<'_>>, notes: &mut Notes) -> Result<()> {
    let (word, place) = (tag[1].word(), tag[1].span);
    let last = tag.len() - 2;
    let takes_colon = matches!(word, "elif" | "else") || (word != "with" && opens_block(tag));
    if takes_colon && tag[last].word() == ":" && tag[last - 1].word() != "," {
        notes.push((tag.remove(last).span, "remove the colon"));
    }
    let made = |kind| Token { kind, span: place };
    match word {
        GENERATION => {
            let call =
                [Kind::Name("call"), Kind::Name(GENERATION), Kind::Symbol("("), Kind::Symbol(")")];
            tag.splice(1..2, call.map(made));
        }
        "endgeneration" => tag[1].kind = Kind::Name("endcall"),
        "print" if outermost(tag, &partners(tag), 0).all(|at| tag[at].word() != ",") => {
            tag[0].kind = Kind::Symbol("{{");
            tag[last + 1].kind = Kind::Symbol("}}");
            notes.push((tag.remove(1).span, "write `{{ .. }}`"));
        }
        "macro" | "call" => {
            let opener = if word == "macro" { 3 } else { 2 };
            if let Some(&closer) = partners(tag).get(opener)
                && tag[closer - 1].word() == ","
                && tag[closer].closes()
            {
                return Err(invalid(tag[closer - 1].span, "parameters cannot end with a comma"));
            }
        }
        "do" => {
            return Err(invalid(place, "transformers has no `do` statement")
                .help("write `{% set _ = .. %}`"));
        }
        "include" | "import" | "from" | "extends" => {
            return Err(unsupported(place, "a chat template cannot load another template")
                .help("copy the other template's text here"));
        }
        "block" | "autoescape" | "print" => {
            return Err(unsupported(place, format!("this `{word}` statement is not supported")));
        }
        _ => {}
    }
    Ok(())
}

/// The indices of the tokens after `opener` that are in no further bracket, with its closer.
fn outermost(tag: &[Token<'_>], partners: &[usize], opener: usize) -> impl Iterator<Item = usize> {
    std::iter::successors(Some(opener + 1), move |&at| {
        (!tag[at].closes() && !tag[at].ends_tag()).then(|| partners[at] + 1)
    })
}

/// For each token, whether it is the last of an operand. Jinja reserves no words, so `in` or
/// `and` is an operator only where an operand has just ended.
fn operand_ends(tag: &[Token<'_>]) -> Vec<bool> {
    let mut ends = vec![false; tag.len()];
    for (at, token) in tag.iter().enumerate().skip(if tag[0].word() == "{%" { 2 } else { 1 }) {
        let before = tag[at - 1].word();
        ends[at] = match token.kind {
            Kind::Name(_) if before == "." => true,
            Kind::Name("not") => false,
            Kind::Name("in") if before == "not" => !ends[at - 2],
            Kind::Name("and" | "or" | "if" | "else" | "in" | "is") => !ends[at - 1],
            Kind::Symbol(_) => token.closes(),
            _ => true,
        };
    }
    ends
}

/// Whether the token at `at` names a test.
fn names_test(tag: &[Token<'_>], operand_ends: &[bool], at: usize) -> bool {
    let is = at.saturating_sub(if at > 0 && tag[at - 1].word() == "not" { 2 } else { 1 });
    matches!(tag[at].kind, Kind::Name(_))
        && operand_ends[at]
        && tag[is].word() == "is"
        && !operand_ends[is]
}

/// If a tuple without brackets follows the token at `at`, the index of the token after it.
fn bare_tuple_end(
    tag: &[Token<'_>],
    partners: &[usize],
    operand_ends: &[bool],
    at: usize,
) -> Option<usize> {
    let ends: &[&str] = match tag[at].word() {
        "{{" => &["}}"],
        "if" | "elif" if at == 1 => &["%}"],
        "in" if tag[1].word() == "for"
            && tag[..at].iter().rev().all(|token| token.word() != "in") =>
        {
            &["if", "recursive", "%}"]
        }
        "[" if operand_ends[at - 1] => &["]"],
        _ => return None,
    };
    let mut has_comma = false;
    let end = outermost(tag, partners, at).find(|&at| {
        has_comma |= tag[at].word() == ",";
        ends.contains(&tag[at].word())
    });
    end.filter(|_| has_comma)
}

fn expressions<'s>(
    tag: &[Token<'s>],
    repaired: &mut Vec<Token<'s>>,
    notes: &mut Notes,
) -> Result<()> {
    let partners = partners(tag);
    let operand_ends = operand_ends(tag);
    let mut tuple_ends = Vec::new();
    for (at, token) in tag.iter().enumerate() {
        let symbol =
            |symbol, at| Token { kind: Kind::Symbol(symbol), span: Span { start: at, end: at } };
        let (start, end) = (token.span.start, token.span.end);
        if tuple_ends.pop_if(|end| *end == at).is_some() {
            repaired.push(symbol(")", start));
        }
        match token.word() {
            // Negating twice gives what unary plus does, and fails when it does.
            "+" if !operand_ends[at - 1] => {
                notes.push((token.span, "remove the `+`"));
                repaired.extend([symbol("-", start), symbol("-", start)]);
            }
            // A sign after a test is an operator, where minijinja sees the start of an argument.
            "+" | "-" if names_test(tag, &operand_ends, at - 1) => {
                notes.push((token.span, "put the test, or its argument, in brackets"));
                repaired.extend([symbol("(", start), symbol(")", start), token.clone()]);
            }
            "is" if names_test(tag, &operand_ends, at - 1) => {
                return Err(invalid(token.span, "tests cannot be chained")
                    .help("put the first in brackets"));
            }
            _ => repaired.push(token.clone()),
        }
        if let Some(tuple_end) = bare_tuple_end(tag, &partners, &operand_ends, at) {
            repaired.push(symbol("(", end));
            tuple_ends.push(tuple_end);
            notes.push((tag[at + 1].span, "put the tuple in brackets"));
        }
    }
    Ok(())
}
