//! Which markers count in which state. Anything else that starts with `<` is text.

use super::{Group, Machine, Place, State, ThoughtCalls};
use crate::reply::cursor::{Alternative, Cursor, Match, Miss, require};
use crate::reply::grammar::{Bare, Grammar, Opener};
use crate::reply::message::Message;

/// A token, and the text after it.
type Found<'a> = Match<(Token<'a>, Cursor<'a>)>;

#[derive(Clone, Copy, Debug)]
pub(super) enum Token<'a> {
    ThinkOpen,
    ThinkClose,
    /// It counts only if the proper tag never comes.
    MisspeltThinkClose,
    /// A think block's opening tag in the content, where it is text.
    ThinkMention,
    /// Calls in code or in a value.
    QuotedCalls,
    GroupMention,
    GroupClose,
    Call(Opener<'a>),
    CallClose,
    Key(&'a str),
    ValueClose,
    /// A tag that is out of place and carries no text.
    Stray,
    /// The start of a tag of a call, where the output ends.
    Torn,
}

impl Machine {
    pub(super) fn token<'a>(
        &self,
        grammar: &Grammar,
        at: Cursor<'a>,
        starts_line: bool,
    ) -> Found<'a> {
        require(grammar.may_start_tag(at))?;
        match self.state.place {
            Place::Value => {
                let is_sibling = |key: &str| {
                    let parameters = grammar.tools.parameters(self.state.tool);
                    key != self.arguments.key() && parameters.is_some_and(|p| p.declares(key))
                };
                let starts_line = starts_line || self.arguments.value_is_empty();
                let end = grammar.value_end(at, starts_line, is_sibling);
                end.map(|after| (Token::ValueClose, after)).or_try(|| {
                    require(!self.state.values_are_plain)?;
                    quoted_calls(grammar, at)
                })
            }
            Place::Call => (grammar.key(at).map(|(key, after)| (Token::Key(key), after)))
                .or_try(|| Ok((Token::CallClose, at.tag(&grammar.call_close)?)))
                .or_try(|| Ok((Token::Stray, grammar.stray(at)?)))
                .or_try(|| self.prose_token(grammar, at, starts_line)),
            Place::Prose | Place::CutOff => self.prose_token(grammar, at, starts_line),
        }
    }

    fn prose_token<'a>(&self, grammar: &Grammar, at: Cursor<'a>, starts_line: bool) -> Found<'a> {
        let State { thinking, thought_calls, fences, .. } = self.state;
        let in_span = !starts_line && fences.in_span();
        let quoted = in_span || fences.in_fence();
        let calls = !thinking || grammar.is_lax() && !matches!(thought_calls, ThoughtCalls::Text);
        let call = match quoted {
            false if calls => self.call_token(grammar, at),
            // Unframed content has real calls in mid-line, where a lone backtick must not hide them.
            true if !(thinking || in_span && grammar.is_framed()) => quoted_calls(grammar, at),
            _ => Err(Miss::No),
        };
        call.or_try(|| match thinking {
            true => self.reasoning_token(grammar, at, starts_line, quoted),
            false if quoted => Err(Miss::No),
            false => self.content_token(grammar, at, starts_line),
        })
    }

    fn reasoning_token<'a>(
        &self,
        grammar: &Grammar,
        at: Cursor<'a>,
        starts_line: bool,
        quoted: bool,
    ) -> Found<'a> {
        let closer = at.tag(&grammar.think_close).and_then(|after| {
            let in_span = !starts_line && self.state.fences.in_span();
            require(!(in_span && after.starts_with(|byte| byte == b'`')?))?;
            Ok((Token::ThinkClose, after))
        });
        closer
            .or_try(|| {
                let after = at.tag(&grammar.think_open)?;
                if self.message.reasoning.is_empty() && self.answer_is_empty() {
                    return Ok((Token::ThinkOpen, after));
                }
                require(grammar.is_lax() && !quoted && !self.in_sentence(after, starts_line)?)?;
                Ok((Token::Stray, after))
            })
            .or_try(|| {
                require(!self.state.misspelt_is_text && starts_line && !quoted)?;
                Ok((Token::MisspeltThinkClose, at.any_tag(&grammar.think_misspelt)?))
            })
    }

    fn content_token<'a>(&self, grammar: &Grammar, at: Cursor<'a>, starts_line: bool) -> Found<'a> {
        let first = self.message.reasoning.is_empty() && self.answer_is_empty();
        require(first || grammar.is_lax())?;
        let opener = if first { Token::ThinkOpen } else { Token::ThinkMention };
        at.tag(&grammar.think_open).map(|after| (opener, after)).or_try(|| {
            require(grammar.is_lax() && !self.state.think_mentioned)?;
            let after = at.tag(&grammar.think_close)?;
            require(!self.in_sentence(after, starts_line)?)?;
            Ok((Token::ThinkClose, after))
        })
    }

    /// Whether the tag that ends at `after` stands in a sentence as a word does.
    fn in_sentence(&self, after: Cursor<'_>, starts_line: bool) -> Match<bool> {
        let Message { reasoning, content, .. } = &self.message;
        let before = if self.state.thinking { reasoning } else { content };
        if starts_line || self.state.before_prose || !before.ends_with([' ', '(', '"', '\'']) {
            return Ok(false);
        }
        after.starts_with(|byte| b" .,;:!?)\"'".contains(&byte))
    }

    fn call_token<'a>(&self, grammar: &Grammar, at: Cursor<'a>) -> Found<'a> {
        let State { group, before_prose, .. } = self.state;
        let after_call = before_prose && self.message.has_calls();
        let bare = match group {
            Group::Open if after_call || !grammar.is_lax() => Bare::Always,
            Group::Closed if !grammar.is_lax() => Bare::Never,
            _ => Bare::Declared,
        };
        let opener = grammar.opener(at, bare);
        (opener.map(|(opener, after)| (Token::Call(opener), after)))
            .or_try(|| {
                require(group == Group::Open || after_call)?;
                Ok((Token::GroupClose, at.tag(&grammar.group_close)?))
            })
            .or_try(|| {
                require(after_call)?;
                Ok((Token::Stray, at.tag(&grammar.call_close)?))
            })
            .or_try(|| {
                require(bare == Bare::Never)?;
                Ok((Token::GroupMention, at.tag(&grammar.group_open)?))
            })
    }
}

/// Matches a call's opening tags. They stay unread until it is known what they are.
fn quoted_calls<'a>(grammar: &Grammar, at: Cursor<'a>) -> Found<'a> {
    grammar.opener(at, Bare::Never).map(|_| (Token::QuotedCalls, at))
}
