//! Walks the messages: which role each gets, which are joined, and where to resume.

use std::mem::replace;
use std::ops::Range;

use super::profile::{Place, Quirk, Speaker};
use super::{RepairKind, Shaper, field, pairs};
use crate::error::{Error, Result};
use crate::options::Mode;
use crate::value::{Author, HeapMark, Kind, Value, Word};

/// A run of sent messages that was rebuilt for the history, and how full everything was
/// after it. The messages between two edits are in the history as they were sent.
#[derive(Clone, Copy, Debug, Default)]
pub(super) struct Edit {
    start: usize,
    end: usize,
    history: usize,
    repairs: usize,
    heap: HeapMark,
}

/// What becomes of the leading system messages, which later messages can change.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub(super) struct Opening {
    /// They become user text.
    as_user: bool,
    /// There are more than the template takes, so they become one.
    is_crowded: bool,
    /// Nothing follows them, and the template would drop them for it.
    is_alone: bool,
}

#[inline]
pub(super) fn is_instruction(role: Option<Word>) -> bool {
    matches!(role, Some(Word::System | Word::Developer))
}

impl Shaper<'_> {
    /// Shapes the messages from `changed` on. Returns how much of the history it left alone.
    pub(super) fn shape_history(&mut self, changed: usize) -> Result<usize> {
        let mut index = self.rewind(changed);
        let untouched = self.out.history.len();
        if self.messages.is_empty() {
            return Err(Error::request("expected at least one message").in_field("messages"));
        }
        while index < self.messages.len() {
            index = self.take_plain(index);
            if index < self.messages.len() {
                index = self.take_run(index)?;
            }
        }
        if self.out.continuation.is_some() {
            self.tag_final_message()?;
        }
        Ok(untouched)
    }

    #[inline]
    pub(super) fn edit(&self, run: Range<usize>) -> Edit {
        Edit {
            start: run.start,
            end: run.end,
            history: self.out.history.len(),
            repairs: self.out.repairs.len(),
            heap: self.out.heap.mark(),
        }
    }

    #[inline]
    fn last_edit(&self) -> Edit {
        *self.out.edits.last().unwrap_or(&self.out.base)
    }

    /// Undoes all that depends on the messages from `changed` on. Returns where to resume.
    #[inline]
    fn rewind(&mut self, changed: usize) -> usize {
        let last = self.last_edit();
        let shaped = last.end + (self.out.history.len() - last.history);
        let common = shaped.min(self.messages.len());
        // Both the message that was final and the one that now is change their tags.
        let tagged = usize::from(self.out.continuation.is_some());
        let mut resume = changed.min(common.saturating_sub(tagged));
        if resume <= self.out.leading && self.options.mode != Mode::Verbatim {
            let rest = resume..self.messages.len();
            self.out.leading =
                resume + rest.take_while(|&at| is_instruction(self.role(at))).count();
        }
        if self.out.leading > 0 {
            let is_crowded = self.out.leading > 2 && self.profile.has(Quirk::NoThirdSystem);
            let is_alone =
                self.out.leading == self.messages.len() && self.profile.has(Quirk::NoLoneSystem);
            let opening = Opening { as_user: self.must_fold_system(), is_crowded, is_alone };
            if replace(&mut self.out.opening, opening) != opening || is_alone {
                resume = 0;
            }
        }
        while resume > 0 && self.joins_previous(resume) {
            resume -= 1;
        }
        while let Some(edit) = self.out.edits.pop_if(|edit| edit.end > resume) {
            resume = resume.min(edit.start);
        }
        let last = self.last_edit();
        self.out.history.truncate(last.history + (resume - last.end));
        self.out.repairs.truncate(last.repairs);
        self.out.heap.truncate(last.heap);
        resume
    }

    /// Whether the template would refuse or drop a first system message in this conversation.
    #[inline]
    fn must_fold_system(&self) -> bool {
        let is_reply =
            |last| matches!(self.role(last), Some(Word::Assistant | Word::Tool | Word::Function));
        self.profile.has(Quirk::NoSystem(Place::First))
            || self.profile.has(Quirk::SystemNeedsFinalUser)
                && self.messages.len().checked_sub(1).is_some_and(is_reply)
    }

    /// Takes the commonest messages, user and assistant turns with only a string, as they are.
    /// Returns the index of the first other message.
    #[inline]
    fn take_plain(&mut self, start: usize) -> usize {
        let takes = |speaker| !self.profile.has(Quirk::NoStrings(speaker));
        if !takes(Speaker::User) || !takes(Speaker::Assistant) {
            return start;
        }
        let is_plain = |role: &[Value; 2], content: &[Value; 2]| {
            role[0].is_word(Word::Role)
                & (role[1].is_word(Word::User) | role[1].is_word(Word::Assistant))
                & content[0].is_word(Word::Content)
                & content[1].is(Kind::Str)
        };
        let plain = self.messages[start..].iter().take_while(|&&message| {
            matches!(pairs(self.sent, message), [a, b] if is_plain(a, b) || is_plain(b, a))
        });
        let mut end = start + plain.count();
        if end > start && self.joins_previous(end) {
            end -= 1;
        }
        self.out.history.extend_from_slice(&self.messages[start..end]);
        end
    }

    /// Shapes the message at `start` with those that join it. Returns the index after them.
    fn take_run(&mut self, start: usize) -> Result<usize> {
        let mut end = start + 1;
        while self.joins_previous(end) {
            end += 1;
        }
        let repairs = self.out.repairs.len();
        let message = if end - start == 1 {
            self.shape_message(start).map_err(|error| error.in_message(start))?
        } else {
            self.join_messages(start..end)?
        };
        self.out.history.push(message);
        if end == self.out.leading && self.out.opening.is_alone {
            self.add_empty_turn(end - 1)?;
        }
        if message != self.messages[start] || self.out.repairs.len() > repairs {
            self.out.edits.push(self.edit(start..end));
        }
        Ok(end)
    }

    /// Stands in for the user turn that the template writes system text into. The real one then
    /// takes none of that text back, as it would if the system message became a user turn.
    #[cold]
    fn add_empty_turn(&mut self, index: usize) -> Result<()> {
        if self.profile.has(Quirk::NoEmptyTurn) || self.out.continuation.is_some() {
            let why = "this template cannot show a system message that no user message follows";
            return Err(Error::request(why).in_message(index));
        }
        self.record(RepairKind::EmptyTurnAdded, index);
        let content = self.fit_text(index, Value::EMPTY_STR, Speaker::User);
        let turn = self.draft(Author::message(index));
        self.set(turn, Word::Role, Value::word(Word::User).by(turn.author));
        self.set(turn, Word::Content, content);
        let turn = self.finish_dict(turn);
        self.out.history.push(turn);
        Ok(())
    }

    /// The role that the client gave a message, if it is a well-known one.
    #[inline]
    pub(super) fn role(&self, index: usize) -> Option<Word> {
        self.known_role(field(self.sent, self.messages[index], Word::Role)?)
    }

    #[inline]
    pub(super) fn known_role(&self, role: Value) -> Option<Word> {
        let common = [Word::User, Word::Assistant, Word::Tool, Word::System];
        (common.into_iter().find(|&word| role.is_word(word)))
            .or_else(|| role.is(Kind::Str).then(|| Word::find(self.sent.text_of(role)))?)
    }

    /// The role that the template gets for a message that was sent as `role`.
    #[inline]
    pub(super) fn shown_role(&self, index: usize, role: Option<Word>) -> Option<Word> {
        if !is_instruction(role) {
            return if role == Some(Word::Function) { Some(Word::Tool) } else { role };
        }
        let place = match index {
            0 => Place::First,
            _ if index < self.out.leading => Place::Leading,
            _ => Place::Later,
        };
        // A leading message that cannot stand alone joins the first, and so shares its fate.
        let (as_user, is_crowded) = match place {
            Place::Later => (self.profile.has(Quirk::NoSystem(place)), false),
            Place::First | Place::Leading => {
                (self.out.opening.as_user, self.out.opening.is_crowded)
            }
        };
        // A template that takes a developer message as a system message drops it in the same cases.
        let is_at_risk = is_crowded
            || as_user && place != Place::Later && !self.profile.has(Quirk::NoSystem(Place::First));
        if role == Some(Word::Developer)
            && !self.profile.has(Quirk::NoDeveloper(place))
            && !is_at_risk
        {
            role
        } else if as_user {
            Some(Word::User)
        } else {
            Some(Word::System)
        }
    }

    /// Whether there is a message at `index`, which is above 0, and it joins the one before it.
    #[inline]
    fn joins_previous(&self, index: usize) -> bool {
        let opening = index <= self.out.leading;
        (opening || self.profile.has(Quirk::Alternates))
            && index < self.messages.len()
            && self.options.mode != Mode::Verbatim
            && self.roles_join(index, opening)
    }

    fn roles_join(&self, index: usize, opening: bool) -> bool {
        let (before, role) = (self.role(index - 1), self.role(index));
        match (self.shown_role(index - 1, before), self.shown_role(index, role)) {
            (Some(Word::User), Some(Word::User)) => is_instruction(before) || is_instruction(role),
            (_, Some(Word::System)) if opening => {
                self.profile.has(Quirk::NoSystem(Place::Leading)) || self.out.opening.is_crowded
            }
            _ => false,
        }
    }
}
