//! The state machine that every format shares: it sorts text into reasoning, content and calls.

mod ahead;
mod token;

use self::ahead::Undecided;
use self::token::Token;
use super::arguments::Arguments;
use super::cursor::{Awaited, Cursor, Miss, next_marker};
use super::fence::Fences;
use super::grammar::{Grammar, Opener};
use super::message::{Message, Stop};
use super::schema::Types;
use super::tools::ToolId;

#[derive(Clone, Debug, Default)]
pub(super) struct Machine {
    pub message: Message,
    pub reply_id: u64,
    /// What the text that was left unread waits for.
    pub awaited: Awaited,
    state: State,
    arguments: Arguments,
    /// Whitespace that is kept only if prose follows it.
    blank: String,
}

#[derive(Clone, Copy, Debug, Default)]
struct State {
    place: Place,
    group: Group,
    thinking: bool,
    thought_calls: ThoughtCalls,
    undecided: Option<Undecided>,
    /// Calls inside values are no longer looked for, since looking again would not be linear.
    values_are_plain: bool,
    /// The content has named the tag that opens a think block, so the closing one is text too.
    think_mentioned: bool,
    /// This think block does not end at a misspelt tag.
    misspelt_is_text: bool,
    tool: Option<ToolId>,
    fences: Fences,
    /// How many of the newlines that come next are framing.
    framing_ahead: usize,
    /// No prose has come since the last call, or since framed content began.
    before_prose: bool,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
enum Place {
    #[default]
    Prose,
    /// In a call, outside its values.
    Call,
    Value,
    /// The output ended inside a tag of a call.
    CutOff,
}

/// The tags round one or more calls.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
enum Group {
    #[default]
    Closed,
    /// The opening tag was text, since no call came straight after it.
    Mentioned,
    Open,
}

/// What a call inside the current think block is.
#[derive(Clone, Copy, Debug, Default)]
enum ThoughtCalls {
    #[default]
    NoneYet,
    Text,
    Real,
}

impl Machine {
    pub fn restart(&mut self, grammar: &Grammar, thinking: bool) {
        self.message.clear();
        self.awaited = Awaited::default();
        self.begin_section(grammar, thinking, 0);
    }

    /// Reads a chunk if no marker can be in it or begin with its end, which holds for most.
    #[inline]
    pub fn read_plain(&mut self, grammar: &Grammar, chunk: &str) -> bool {
        let is_plain = self.state.undecided.is_none()
            && self.state.framing_ahead == 0
            && !chunk.ends_with('\n')
            && next_marker(chunk) == chunk.len();
        if is_plain {
            self.text(grammar, chunk);
        }
        is_plain
    }

    /// Reads as much as can be understood, and returns the rest, to be given again with more.
    #[inline]
    pub fn read<'a>(&mut self, grammar: &Grammar, mut at: Cursor<'a>) -> Cursor<'a> {
        while !at.rest.is_empty() {
            if self.state.undecided.is_some() {
                let Some(after) = self.settle(grammar, at) else { break };
                at = after;
                continue;
            }
            if self.state.framing_ahead > 0 {
                let newline = usize::from(at.rest.starts_with('\n'));
                self.state.framing_ahead = (self.state.framing_ahead - 1) * newline;
                at = at.skip(newline);
                continue;
            }
            let (text, _) = at.rest.split_at(next_marker(at.rest));
            let newlines = text.bytes().rev().take(self.framing_behind(grammar));
            let newlines = newlines.take_while(|&byte| byte == b'\n').count();
            self.text(grammar, &text[..text.len() - newlines]);
            at = at.skip(text.len() - newlines);
            if at.rest.len() == newlines && at.stop.is_none() {
                break;
            }
            match self.marker(grammar, at, newlines) {
                Some(after) => at = after,
                None => break,
            }
        }
        at
    }

    pub fn finish(&mut self, grammar: &Grammar, stop: Stop) {
        match self.state.place {
            Place::Value => self.arguments.abandon_value(&mut self.message.call_text),
            Place::Call if grammar.is_lax() && stop == Stop::EndOfTurn => {
                let takes_none =
                    grammar.tools.parameters(self.state.tool).is_some_and(|p| p.is_empty());
                if self.arguments.has_members() || takes_none {
                    self.close_call();
                }
            }
            _ => {}
        }
        if !self.message.has_calls() {
            self.message.content.push_str(&self.blank);
        }
        self.message.finish(stop);
    }

    /// The most newlines that can be framing for the next marker.
    #[inline]
    fn framing_behind(&self, grammar: &Grammar) -> usize {
        match self.state.place {
            _ if !grammar.is_framed() => 0,
            Place::Value => 1,
            _ => 2,
        }
    }

    /// Reads `newlines` newlines and the `<` after them, unless that takes more text.
    fn marker<'a>(
        &mut self,
        grammar: &Grammar,
        at: Cursor<'a>,
        newlines: usize,
    ) -> Option<Cursor<'a>> {
        let (framing, tag) = (&at.rest[..newlines], at.skip(newlines));
        let (token, after) = match self.token(grammar, tag, newlines > 0) {
            Ok(found) => found,
            Err(Miss::Short(awaited)) if at.stop.is_none() => {
                self.awaited = awaited;
                return None;
            }
            Err(Miss::Short(_)) if self.expects_tag() && !tag.rest.is_empty() => {
                (Token::Torn, tag.skip(tag.rest.len()))
            }
            Err(_) => {
                let len = at.rest.len().min(newlines + 1);
                self.text(grammar, &at.rest[..len]);
                return Some(at.skip(len));
            }
        };
        if let Some(undecided) = self.doubt(token, newlines) {
            self.state.undecided = Some(undecided);
            return Some(at);
        }
        if matches!(token, Token::GroupMention | Token::ThinkMention) {
            self.text(grammar, &at.rest[..at.rest.len() - after.rest.len()]);
        }
        self.apply(grammar, token, framing);
        Some(after)
    }

    fn answer_is_empty(&self) -> bool {
        self.message.content.is_empty() && !self.message.has_calls()
    }

    /// Whether only the tags of a call have come since that call began.
    fn expects_tag(&self) -> bool {
        let State { place, group, before_prose, .. } = self.state;
        place != Place::Value && group == Group::Open && before_prose
    }

    /// `framing` is the newlines before the token.
    fn apply(&mut self, grammar: &Grammar, token: Token<'_>, framing: &str) {
        let framed = usize::from(grammar.is_framed());
        match token {
            Token::ThinkOpen => self.begin_section(grammar, true, framed),
            Token::ThinkClose if self.state.thinking => {
                self.text(grammar, framing.get(1..).unwrap_or_default());
                self.close_call();
                self.begin_section(grammar, false, 2 * framed);
            }
            Token::ThinkClose if self.answer_is_empty() => {
                self.begin_section(grammar, false, 2 * framed);
            }
            Token::ThinkClose | Token::Stray => self.text(grammar, framing),
            Token::ThinkMention => self.state.think_mentioned = true,
            Token::GroupMention => self.state.group = Group::Mentioned,
            Token::GroupClose => {
                self.close_call();
                self.enter(Place::Prose, Group::Closed);
            }
            Token::Call(Opener { name, cut_off }) => {
                self.close_call();
                self.message.open_call(self.reply_id, name, !cut_off);
                self.arguments.open();
                self.state.tool = grammar.tools.find(name);
                self.enter(if cut_off { Place::CutOff } else { Place::Call }, Group::Open);
            }
            Token::CallClose => {
                self.close_call();
                self.enter(Place::Prose, Group::Open);
            }
            Token::Key(key) => {
                let types = grammar
                    .tools
                    .parameters(self.state.tool)
                    .map_or(Types::STRING, |p| p.types(key));
                self.arguments.open_value(key, types, &mut self.message.call_text);
                self.enter(Place::Value, Group::Open);
                self.state.framing_ahead = framed;
            }
            Token::ValueClose => {
                self.arguments.close_value(&mut self.message.call_text);
                self.state.place = Place::Call;
            }
            Token::Torn if self.state.place == Place::Call => self.state.place = Place::CutOff,
            Token::Torn | Token::MisspeltThinkClose | Token::QuotedCalls => {}
        }
    }

    /// Begins the reasoning or the content.
    fn begin_section(&mut self, grammar: &Grammar, thinking: bool, framing_ahead: usize) {
        let before_prose = grammar.is_framed() && !thinking;
        self.state = State { thinking, framing_ahead, before_prose, ..State::default() };
        self.blank.clear();
    }

    /// Moves past a tag of a call. The whitespace before it was layout.
    fn enter(&mut self, place: Place, group: Group) {
        let fences = Fences::default();
        self.state = State { place, group, fences, before_prose: true, ..self.state };
        self.blank.clear();
    }

    fn close_call(&mut self) {
        if self.state.place == Place::Call {
            self.arguments.close(&mut self.message.call_text);
            self.message.close_call();
            self.state.place = Place::Prose;
        }
    }

    #[inline(always)]
    fn text(&mut self, grammar: &Grammar, text: &str) {
        if text.is_empty() {
            return;
        }
        if self.state.place == Place::Value {
            return self.arguments.push(text, &mut self.message.call_text);
        }
        self.state.fences.read(text);
        if self.state.before_prose {
            return self.first_prose(grammar, text);
        }
        self.prose().push_str(text);
    }

    fn first_prose(&mut self, grammar: &Grammar, text: &str) {
        self.blank.push_str(text);
        if text.trim_ascii_start().is_empty() {
            return;
        }
        let mut held = std::mem::take(&mut self.blank);
        // After a call, newlines stay only to part this prose from earlier prose.
        let framing = grammar.is_framed() && self.message.has_calls() && self.prose().is_empty();
        self.prose().push_str(if framing { held.trim_start_matches('\n') } else { &held });
        held.clear();
        self.blank = held;
        self.state.before_prose = false;
    }

    #[inline]
    fn prose(&mut self) -> &mut String {
        if self.state.thinking { &mut self.message.reasoning } else { &mut self.message.content }
    }
}
