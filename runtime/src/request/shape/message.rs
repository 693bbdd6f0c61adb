//! Shapes the fields of one message.

use std::ops::Range;

use super::draft::Draft;
use super::history::is_instruction;
use super::profile::{Quirk, Speaker};
use super::{RepairKind, Shaper, expected, field, pairs};
use crate::error::{Error, Result};
use crate::options::Mode;
use crate::value::{Author, Kind, Value, Word};

/// The names that reasoning is passed under, in transformers' order of preference.
pub(super) const REASONING: [Word; 3] = [Word::ReasoningContent, Word::Thinking, Word::Reasoning];

/// The fields of a message that shaping looks at. Null counts as absent.
#[derive(Default)]
struct Fields {
    role: Option<Value>,
    content: Option<Value>,
    tool_calls: Option<Value>,
    function_call: Option<Value>,
    /// It has a null or reasoning, so transformers would rebuild it.
    needs_normalising: bool,
}

impl Shaper<'_> {
    #[inline]
    fn read_fields(&self, message: Value) -> Result<Fields> {
        if !message.is(Kind::Map) {
            return Err(Error::request("expected an object"));
        }
        let mut fields = Fields::default();
        for &[key, value] in pairs(self.sent, message) {
            if value.is(Kind::None) {
                fields.needs_normalising = true;
            } else if key.is_word(Word::Role) {
                fields.role = Some(value);
            } else if key.is_word(Word::Content) {
                fields.content = Some(value);
            } else if key.is_word(Word::ToolCalls) {
                fields.tool_calls = Some(value);
            } else if key.is_word(Word::FunctionCall) {
                fields.function_call = Some(value);
            } else {
                fields.needs_normalising |= REASONING.iter().any(|&word| key.is_word(word));
            }
        }
        Ok(fields)
    }

    /// The message at `index`, as the template gets it. Errors have paths within the message.
    pub(super) fn shape_message(&mut self, index: usize) -> Result<Value> {
        let message = self.messages[index];
        let fields = self.read_fields(message)?;
        if self.options.mode == Mode::Verbatim {
            if !fields.needs_normalising {
                return Ok(message);
            }
            let draft = self.draft_from(message);
            self.normalise(draft);
            return Ok(self.finish_dict(draft));
        }

        let role = fields.role.filter(|role| role.is(Kind::Str));
        let role = role.ok_or_else(|| expected("a string", "role"))?;
        let sent_role = self.known_role(role);
        if sent_role.is_none() {
            self.check_spelling(self.sent.text_of(role))?;
        }
        let role = self.repair_role(index, sent_role)?;
        let has_calls =
            fields.function_call.is_some() || fields.tool_calls.is_some_and(|it| it.len() > 0);
        let speaker = if has_calls { Speaker::Caller } else { Speaker::of(role) };
        let mut content = self
            .shape_content(index, fields.content, speaker)
            .map_err(|error| error.in_field("content"))?;
        let mut reasoning = None;
        if let Some(text) = fields.content.filter(|_| has_calls && self.minds_text_beside_calls()) {
            reasoning =
                self.shape_text_beside_calls(index, text).map_err(|it| it.in_field("content"))?;
            if reasoning.is_some() {
                content = self.fit_text(index, Value::EMPTY_STR, speaker);
            }
        }
        let calls = self.shape_calls(index, fields.tool_calls, fields.function_call)?;
        let [id, name] = match role {
            Some(Word::Tool) => self.link_result(index, sent_role == Some(Word::Function))?,
            _ => [None; 2],
        };
        let changes = [
            (Word::Role, role.filter(|_| role != sent_role).map(|it| role_value(it, index))),
            (Word::Content, (Some(content) != fields.content).then_some(content)),
            (Word::ToolCalls, calls.filter(|_| calls != fields.tool_calls)),
            (Word::FunctionCall, fields.function_call.map(|_| Value::NONE)),
            (Word::ToolCallId, id),
            (Word::Name, name),
        ];
        if !fields.needs_normalising && changes.iter().all(|change| change.1.is_none()) {
            return Ok(message);
        }
        let draft = self.draft_from(message);
        for (key, value) in changes {
            if let Some(value) = value {
                self.set(draft, key, value);
            }
        }
        if let Some(reasoning) = reasoning {
            for key in [Word::ReasoningContent, Word::Thinking] {
                self.set(draft, key, reasoning);
            }
        }
        if fields.function_call.is_some() {
            self.remove(draft, Word::FunctionCall);
        }
        if (fields.needs_normalising || calls == Some(Value::NONE)) && self.normalise(draft) {
            self.record(RepairKind::EmptyFieldDropped, index);
        }
        Ok(self.finish_dict(draft))
    }

    /// A template may have roles of its own, which no probe can guess, but those are plain names.
    #[cold]
    fn check_spelling(&self, role: &str) -> Result<()> {
        let is_name = |byte| matches!(byte, b'a'..=b'z' | b'0'..=b'9' | b'_' | b'-');
        if self.profile.has(Quirk::NoMisspeltRoles)
            && (role.is_empty() || !role.bytes().all(is_name))
        {
            let why = format_args!("this template cannot show the role `{role:.60}`");
            return Err(Error::request(why).in_field("role"));
        }
        Ok(())
    }

    #[inline]
    fn minds_text_beside_calls(&self) -> bool {
        let quirks =
            [Quirk::NoCallsBesideText, Quirk::NoTextBesideCalls, Quirk::NoReasoningWithText];
        quirks.into_iter().any(|quirk| self.profile.has(quirk))
    }

    /// One message from a run of system, developer and user messages.
    pub(super) fn join_messages(&mut self, run: Range<usize>) -> Result<Value> {
        let role = self.shown_role(run.start, self.role(run.start));
        let speaker = Speaker::of(role);
        let mut all_text = true;
        for index in run.clone() {
            self.repair_role(index, self.role(index)).map_err(|error| error.in_message(index))?;
            if let Some(content) = field(self.sent, self.messages[index], Word::Content) {
                all_text &= self
                    .check_content(content, speaker)
                    .map_err(|error| error.in_field("content").in_message(index))?;
            }
            if index > run.start {
                self.record(RepairKind::MessagesJoined, index);
            }
        }
        let content = self.join_contents(run.clone(), speaker, all_text);
        // The other fields, such as `name`, come from a message that had this role all along.
        let base = run.clone().find(|&index| self.role(index) == role).unwrap_or(run.start);
        let draft = self.draft_from(self.messages[base]);
        if let Some(role) = role {
            self.set(draft, Word::Role, role_value(role, base));
        }
        self.set(draft, Word::Content, content);
        self.normalise(draft);
        Ok(self.finish_dict(draft))
    }

    #[inline]
    fn repair_role(&mut self, index: usize, sent: Option<Word>) -> Result<Option<Word>> {
        let shown = self.shown_role(index, sent);
        if shown == sent {
            return Ok(shown);
        }
        if !is_instruction(sent) {
            self.record(RepairKind::LegacyFunction, index);
        } else if is_instruction(shown) {
            self.record(RepairKind::DeveloperAsSystem, index);
        } else {
            self.lose(RepairKind::SystemAsUser, index).map_err(|error| error.in_field("role"))?;
        }
        Ok(shown)
    }

    /// Does what transformers does to every message: drops the null fields, then makes it
    /// `{"thinking": reasoning, **message, "reasoning_content": reasoning}` if it has reasoning.
    /// Returns whether there was a null.
    fn normalise(&mut self, message: Draft) -> bool {
        let had_nulls = self.remove_nulls(message);
        if let Some(reasoning) = REASONING.iter().find_map(|&key| self.get(message, key)) {
            self.set(message, Word::ReasoningContent, reasoning);
            let thinking = self.remove(message, Word::Thinking).unwrap_or(reasoning);
            self.set(message, Word::Thinking, thinking);
            self.drafted(message).rotate_right(2);
        }
        had_nulls
    }
}

fn role_value(role: Word, index: usize) -> Value {
    Value::word(role).by(Author::message(index))
}
