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
        match self.state.place {
            Place::Value => {
                let is_sibling = |key: &str| {
                    let parameters = grammar.tools.parameters(self.state.tool);
                    key != self.arguments.key() && parameters.is_some_and(|p| p.declares(key))
                };
                let starts_line = starts_line || self.arguments.value_is_empty();
                Ok((Token::ValueClose, grammar.value_end(at, starts_line, is_sibling)?))
            }
            Place::Call => (grammar.key(at).map(|(key, after)| (Token::Key(key), after)))
                .or_try(|| Ok((Token::CallClose, at.tag(&grammar.call_close)?)))
                .or_try(|| Ok((Token::Stray, grammar.stray(at)?)))
                .or_try(|| self.prose_token(grammar, at, starts_line)),
            Place::Prose | Place::CutOff => self.prose_token(grammar, at, starts_line),
        }
    }

    fn prose_token<'a>(&self, grammar: &Grammar, at: Cursor<'a>, starts_line: bool) -> Found<'a> {
        let State { thinking, thought_calls, fences, .. } = &self.state;
        let lax = grammar.is_lax();
        // Unframed content has real calls in mid-line, where a lone backtick must not hide them.
        let in_span = grammar.is_framed() && !starts_line && fences.in_span();
        let quoted = in_span || fences.in_fence();
        let calls = !thinking || lax && !matches!(thought_calls, ThoughtCalls::Text);
        require(calls && !quoted)
            .and_then(|()| self.call_token(grammar, at))
            .or_try(|| {
                require(*thinking || lax && !quoted)?;
                Ok((Token::ThinkClose, at.tag(&grammar.think_close)?))
            })
            .or_try(|| {
                let Message { reasoning, content, .. } = &self.message;
                let first = content.is_empty() && !self.message.has_calls();
                let token = match thinking {
                    _ if first && reasoning.is_empty() => Token::ThinkOpen,
                    true if lax && !quoted => Token::Stray,
                    _ => return Err(Miss::No),
                };
                Ok((token, at.tag(&grammar.think_open)?))
            })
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
