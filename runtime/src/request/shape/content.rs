//! Gives a message's content the form that the template takes: a string, or parts.

use std::ops::Range;

use super::message::REASONING;
use super::profile::{Quirk, Speaker};
use super::{RepairKind, Shaper, expected, field, pairs};
use crate::error::{Error, Result};
use crate::value::{Author, Kind, Mark, Value, Word};

/// The types of part, other than text, that are probed. The last stands for all others.
pub(super) const MEDIA: [&str; 10] = [
    "image_url",
    "image",
    "input_audio",
    "audio_url",
    "audio",
    "video_url",
    "video",
    "file",
    "thinking",
    "unheard_of",
];

/// The one medium that is the assistant's rather than the user's.
pub(super) const THINKING: usize = 8;

const BLANK_LINE: &str = "\n\n";

/// An item of a content array.
enum Part<'r> {
    /// `{"type": "text", "text": ..}`
    Text(Value),
    /// Text in a form that templates do not look for, such as a bare string or a refusal.
    LooseText(Value),
    /// Anything else that has a type.
    Medium(&'r str),
    Malformed,
}

impl<'r> Shaper<'r> {
    fn part(&self, part: Value) -> Part<'r> {
        let sent = self.sent;
        if part.is(Kind::Str) {
            return Part::LooseText(part);
        }
        let mut keys = pairs(sent, part).iter().map(|pair| sent.text_of(pair[0]));
        let string = |name: &str| {
            let pair = pairs(sent, part).iter().find(|pair| sent.text_of(pair[0]) == name);
            pair.map(|pair| pair[1]).filter(|value| value.is(Kind::Str))
        };
        let text = match string("type").map(|kind| sent.text_of(kind)) {
            Some("text") => string("text").map(Part::Text),
            Some("input_text" | "output_text") => string("text").map(Part::LooseText),
            Some("refusal") => string("refusal").map(Part::LooseText),
            Some(kind) => Some(Part::Medium(kind)),
            None => (keys.find(|key| MEDIA.contains(key)).map(Part::Medium))
                .or_else(|| string("text").map(Part::LooseText)),
        };
        text.unwrap_or(Part::Malformed)
    }

    /// The content of the message at `index`. Errors have paths within the content.
    #[inline]
    pub(super) fn shape_content(
        &mut self,
        index: usize,
        content: Option<Value>,
        speaker: Speaker,
    ) -> Result<Value> {
        let content = content.unwrap_or_else(|| {
            self.record(RepairKind::ContentFilled, index);
            Value::EMPTY_STR
        });
        if content.is(Kind::Str) {
            return Ok(self.fit_text(index, content, speaker));
        }
        if speaker == Speaker::Tool && self.is_data(content) {
            return Ok(content);
        }
        self.check_content(content, speaker)?;
        let author = Author::message(index);
        if !self.profile.has(Quirk::NoTextParts(speaker)) {
            let list = self.draft(author);
            self.push_parts(content, author);
            let parts = self.finish_list_like(list, content);
            if parts != content {
                self.record(RepairKind::TextWrapped, index);
            }
            return Ok(parts);
        }
        self.record(RepairKind::PartsJoined, index);
        let only = self.sent.nodes_of(content).first().filter(|_| content.len() == 1);
        let text = match only.map(|&part| self.part(part)) {
            Some(Part::Text(text)) => text,
            _ => self.string(author, |this| this.append_content(content)),
        };
        Ok(self.fit_text(index, text, speaker))
    }

    /// What the template makes of text beside calls. Returns the reasoning that takes that text
    /// in, if it refuses the two apart.
    #[cold]
    pub(super) fn shape_text_beside_calls(
        &mut self,
        index: usize,
        content: Value,
    ) -> Result<Option<Value>> {
        let sent = self.sent;
        let whole = [content];
        let parts = if content.is(Kind::List) { sent.nodes_of(content) } else { &whole };
        let is_empty = |is_blank: fn(&str) -> bool| {
            parts.iter().all(|&part| match self.part(part) {
                Part::Text(text) | Part::LooseText(text) => is_blank(sent.text_of(text)),
                _ => false,
            })
        };
        let (is_blank, is_empty) = (is_empty(|it| it.trim().is_empty()), is_empty(str::is_empty));
        if !is_empty && self.profile.has(Quirk::NoCallsBesideText) {
            self.lose(RepairKind::CallsNotShown, index)?;
        } else if !is_blank && self.profile.has(Quirk::NoTextBesideCalls) {
            self.lose(RepairKind::TextNotShown, index)?;
        }
        let reasoning = REASONING.iter().find_map(|&key| field(sent, self.messages[index], key));
        let Some(reasoning) = reasoning.filter(|it| it.is(Kind::Str) && it.len() > 0) else {
            return Ok(None);
        };
        if is_empty
            || !self.profile.has(Quirk::NoReasoningWithText)
            || !self.check_content(content, Speaker::Caller)?
        {
            return Ok(None);
        }
        self.lose(RepairKind::TextAsReasoning, index)?;
        Ok(Some(self.string(Author::message(index), |this| {
            this.append(reasoning);
            if !is_blank {
                this.out.heap.text.push_str(BLANK_LINE);
                this.append_content(content);
            }
        })))
    }

    /// Whether a tool's result is structured data, which templates print as they see fit.
    fn is_data(&self, content: Value) -> bool {
        let is_part =
            |&item: &Value| field(self.sent, item, Word::Type).is_some_and(|it| it.is(Kind::Str));
        let items = || self.sent.nodes_of(content).iter();
        content.is(Kind::Map)
            || content.is(Kind::List)
                && !items().any(is_part)
                && items().any(|&item| matches!(self.part(item), Part::Malformed))
    }

    /// Fails unless the template can show all of `content`. Returns whether it is only text.
    pub(super) fn check_content(&self, content: Value, speaker: Speaker) -> Result<bool> {
        if content.is(Kind::Str) {
            return Ok(true);
        } else if !content.is(Kind::List) {
            return Err(Error::request("expected a string, an array of parts or null"));
        }
        let mut all_text = true;
        for (at, &part) in self.sent.nodes_of(content).iter().enumerate() {
            let error = match self.part(part) {
                Part::Text(_) | Part::LooseText(_) => continue,
                Part::Medium(kind) if self.shows(kind, speaker) => {
                    all_text = false;
                    continue;
                }
                Part::Medium(kind) => Error::request(format_args!(
                    "this template cannot show a part of type `{kind:.60}` in this message"
                )),
                Part::Malformed if field(self.sent, part, Word::Type).is_some() => {
                    expected("a string", "text")
                }
                Part::Malformed => Error::request("expected an object with a `type`"),
            };
            return Err(error.in_item(at));
        }
        Ok(all_text)
    }

    fn shows(&self, kind: &str, speaker: Speaker) -> bool {
        let medium = MEDIA.iter().position(|&it| it == kind).unwrap_or(MEDIA.len() - 1);
        let is_thought =
            medium == THINKING && matches!(speaker, Speaker::Assistant | Speaker::Caller);
        !self.profile.has(Quirk::NoTextParts(speaker))
            && !self.profile.has(Quirk::NoMedium(medium))
            && (is_thought || !self.profile.has(Quirk::NoMedia(speaker)))
    }

    /// The checked contents of a run of messages, with a blank line between them.
    pub(super) fn join_contents(
        &mut self,
        run: Range<usize>,
        speaker: Speaker,
        all_text: bool,
    ) -> Value {
        let (sent, author) = (self.sent, Author::message(run.start));
        let contents = (self.messages[run.clone()].iter())
            .map(|&message| field(sent, message, Word::Content).unwrap_or(Value::EMPTY_STR))
            .enumerate();
        if all_text {
            let text = self.string(author, |this| {
                for (nth, content) in contents {
                    let (start, author) =
                        (this.out.heap.text.len(), Author::message(run.start + nth));
                    this.out.heap.text.push_str(if nth > 0 { BLANK_LINE } else { "" });
                    this.append_content(content);
                    let end = this.out.heap.text.len();
                    this.out.heap.marks.extend((start < end).then_some(Mark {
                        start,
                        end,
                        author,
                    }));
                }
            });
            return self.fit_text(run.start, text, speaker);
        }
        let list = self.draft(author);
        for (nth, content) in contents {
            if nth > 0 {
                let gap = self.out.heap.push_str(BLANK_LINE).by(author);
                self.push_parts(gap, author);
            }
            self.push_parts(content, Author::message(run.start + nth));
        }
        self.finish_list(list)
    }

    /// A string, or one part for a template that takes only parts.
    #[inline]
    pub(super) fn fit_text(&mut self, index: usize, text: Value, speaker: Speaker) -> Value {
        let is_silent_call = speaker == Speaker::Caller && text.len() == 0;
        let needs_part = self.profile.has(Quirk::NoStrings(speaker))
            || is_silent_call && self.profile.has(Quirk::SilenceNeedsPart);
        if !needs_part {
            return text;
        }
        self.record(RepairKind::TextWrapped, index);
        let list = self.draft(Author::message(index));
        self.push_parts(text, list.author);
        self.finish_list(list)
    }

    /// Pushes a string, or the items of a sent array, on the stack as parts.
    fn push_parts(&mut self, content: Value, author: Author) {
        let whole = [content];
        for &part in if content.is(Kind::Str) { &whole } else { self.sent.nodes_of(content) } {
            let part = match self.part(part) {
                Part::LooseText(text) => self.typed(Word::Text, text, author),
                _ => part,
            };
            self.out.stack.push(part);
        }
    }

    /// Appends a string, or text parts with a newline between them, to the shaped text.
    fn append_content(&mut self, content: Value) {
        if content.is(Kind::Str) {
            return self.append(content);
        }
        for (nth, &part) in self.sent.nodes_of(content).iter().enumerate() {
            if let Part::Text(text) | Part::LooseText(text) = self.part(part) {
                self.out.heap.text.push_str(if nth > 0 { "\n" } else { "" });
                self.append(text);
            }
        }
    }
}
