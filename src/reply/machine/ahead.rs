//! Tokens whose meaning depends on text far ahead. The machine waits before them until it knows.

use super::token::Token;
use super::{Machine, Place, ThoughtCalls};
use crate::reply::cursor::Cursor;
use crate::reply::draft::{Lookahead, Verdict};
use crate::reply::example::{Run, Sequel};
use crate::reply::fence::Fences;
use crate::reply::grammar::Grammar;
use crate::reply::message::Stop;

/// `newlines` is how many of them stand before the token.
#[derive(Clone, Copy, Debug)]
pub(super) enum Undecided {
    ThoughtCall(Lookahead),
    MisspeltThinkClose { newlines: usize, lookahead: Lookahead },
    QuotedCalls { newlines: usize, run: Run },
}

impl Machine {
    pub(super) fn doubt(&self, token: Token<'_>, newlines: usize) -> Option<Undecided> {
        let lookahead = Lookahead::default();
        match (token, self.state.thought_calls) {
            (Token::Call(_), ThoughtCalls::NoneYet) if self.state.thinking => {
                Some(Undecided::ThoughtCall(lookahead))
            }
            (Token::MisspeltThinkClose, _) => {
                Some(Undecided::MisspeltThinkClose { newlines, lookahead })
            }
            (Token::QuotedCalls, _) => {
                Some(Undecided::QuotedCalls { newlines, run: Run::default() })
            }
            _ => None,
        }
    }

    /// Returns where to read on from, once the token at `at` is decided.
    pub(super) fn settle<'a>(&mut self, grammar: &Grammar, at: Cursor<'a>) -> Option<Cursor<'a>> {
        let after = match self.state.undecided.as_mut()? {
            Undecided::ThoughtCall(lookahead) => {
                let verdict = lookahead.verdict(at, &grammar.think_close)?;
                self.state.thinking = verdict != Verdict::EndsThinking;
                self.state.thought_calls =
                    if verdict == Verdict::Draft { ThoughtCalls::Text } else { ThoughtCalls::Real };
                at
            }
            Undecided::MisspeltThinkClose { newlines, lookahead } => {
                let (framing, tag) = (&at.rest[..*newlines], at.skip(*newlines));
                let verdict = lookahead.verdict(tag, &grammar.think_close)?;
                match tag.any_tag(&grammar.think_misspelt) {
                    Ok(after) if verdict == Verdict::EndsThinking => {
                        self.apply(grammar, Token::ThinkClose, framing);
                        after
                    }
                    _ => {
                        self.state.misspelt_is_text = true;
                        at
                    }
                }
            }
            Undecided::QuotedCalls { newlines, run } => {
                let sequel = run.sequel(at.skip(*newlines), grammar)?;
                let shown = self.state.fences.starts_fence(*newlines);
                let meant = sequel == Sequel::End && at.stop == Some(Stop::EndOfTurn) && !shown;
                if self.state.place == Place::Value && sequel != Sequel::Text {
                    // The closing tags are those of the call that holds the value.
                    self.state.values_are_plain = true;
                    at
                } else if meant {
                    self.state.fences = Fences::default();
                    at
                } else {
                    // With no closing tag, only the `<` is known to be text.
                    let len = *newlines + run.closed_len.max(1);
                    self.text(grammar, &at.rest[..len]);
                    at.skip(len)
                }
            }
        };
        self.state.undecided = None;
        Some(after)
    }
}
