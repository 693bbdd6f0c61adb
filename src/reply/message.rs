//! The message that a reply adds up to, and the part of it that one chunk added.

use std::fmt::Write;

/// Why the model's output ended.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Stop {
    /// The model ended its turn, or the cause is not known.
    EndOfTurn,
    /// The output was cut short, as by a token limit.
    Length,
}

/// OpenAI's `finish_reason`.
#[derive(Clone, Copy, Debug, PartialEq, Eq, serde::Serialize)]
#[serde(rename_all = "snake_case")]
pub enum FinishReason {
    /// The turn ended with no calls.
    Stop,
    /// The turn ended with calls, all of them complete.
    ToolCalls,
    /// The output was cut short, or it ended inside a call.
    Length,
}

/// An assistant message. It serialises as OpenAI's, with `reasoning_content`.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Message {
    pub(super) reasoning: String,
    pub(super) content: String,
    /// Each call's id, name and arguments, one after another.
    pub(super) call_text: String,
    calls: Vec<CallStart>,
    /// How many of `calls` are complete: all, or all but the last.
    complete: usize,
    finish_reason: Option<FinishReason>,
}

/// Offsets into `call_text`.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
struct CallStart {
    id: usize,
    name: usize,
    arguments: usize,
    /// A stream never shows part of a name.
    name_is_whole: bool,
}

/// A call to a tool.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct ToolCall<'a> {
    /// An id for the tool's result to refer to.
    pub id: &'a str,
    /// The function's name, which the request need not have declared.
    pub name: &'a str,
    /// A JSON object with its keys in the model's order. A cut-off call has only the start of one.
    pub arguments: &'a str,
}

/// How long a message was before a chunk.
#[derive(Clone, Copy, Debug)]
pub(super) struct Mark {
    reasoning: usize,
    content: usize,
    call_text: usize,
    complete: usize,
    finished: bool,
}

impl Message {
    /// The reasoning, without its markers.
    pub fn reasoning(&self) -> &str {
        &self.reasoning
    }

    /// The text for the user.
    pub fn content(&self) -> &str {
        &self.content
    }

    /// The complete calls. Their arguments are always valid JSON.
    pub fn tool_calls(&self) -> impl ExactSizeIterator<Item = ToolCall<'_>> + Clone {
        (0..self.complete).map(|index| self.call(index))
    }

    /// The call inside which the output ended. It must not be run.
    pub fn cut_off_call(&self) -> Option<ToolCall<'_>> {
        let cut_off = self.finish_reason.is_some() && self.complete < self.calls.len();
        cut_off.then(|| self.call(self.complete))
    }

    /// How the reply ended, once it has.
    pub fn finish_reason(&self) -> Option<FinishReason> {
        self.finish_reason
    }

    fn call(&self, index: usize) -> ToolCall<'_> {
        let (CallStart { id, name, arguments, .. }, text) = (self.calls[index], &self.call_text);
        let end = self.calls.get(index + 1).map_or(text.len(), |next| next.id);
        ToolCall {
            id: &text[id..name],
            name: &text[name..arguments],
            arguments: &text[arguments..end],
        }
    }

    pub(super) fn has_calls(&self) -> bool {
        !self.calls.is_empty()
    }

    pub(super) fn open_call(&mut self, reply_id: u64, name: &str, name_is_whole: bool) {
        let text = &mut self.call_text;
        let id = text.len();
        _ = write!(text, "call_{reply_id:016x}{}", self.calls.len());
        let arguments = text.len() + name.len();
        self.calls.push(CallStart { id, name: text.len(), arguments, name_is_whole });
        text.push_str(name);
    }

    pub(super) fn close_call(&mut self) {
        self.complete = self.calls.len();
    }

    pub(super) fn finish(&mut self, stop: Stop) {
        self.finish_reason = Some(match self.calls.len() {
            calls if stop == Stop::Length || self.complete < calls => FinishReason::Length,
            0 => FinishReason::Stop,
            _ => FinishReason::ToolCalls,
        });
    }

    pub(super) fn clear(&mut self) {
        self.reasoning.clear();
        self.content.clear();
        self.call_text.clear();
        self.calls.clear();
        (self.complete, self.finish_reason) = (0, None);
    }

    #[inline]
    pub(super) fn mark(&self) -> Mark {
        Mark {
            reasoning: self.reasoning.len(),
            content: self.content.len(),
            call_text: self.call_text.len(),
            complete: self.complete,
            finished: self.finish_reason.is_some(),
        }
    }

    #[inline]
    pub(super) fn since(&self, mark: Mark) -> Delta<'_> {
        Delta { message: self, mark }
    }
}

/// What one chunk added to the message: any of reasoning, content and several calls, or nothing.
///
/// It serialises as the `delta` of OpenAI's stream chunk.
#[derive(Clone, Copy, Debug)]
pub struct Delta<'a> {
    message: &'a Message,
    mark: Mark,
}

/// What one chunk added to a call.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct ToolCallDelta<'a> {
    /// The call's position in the message.
    pub index: usize,
    /// The call's id, in its first delta.
    pub id: Option<&'a str>,
    /// The function's whole name, in the call's first delta.
    pub name: Option<&'a str>,
    /// The next part of the arguments' JSON.
    pub arguments: &'a str,
}

impl<'a> Delta<'a> {
    /// The new reasoning.
    #[inline]
    pub fn reasoning(&self) -> &'a str {
        &self.message.reasoning[self.mark.reasoning..]
    }

    /// The new content.
    #[inline]
    pub fn content(&self) -> &'a str {
        &self.message.content[self.mark.content..]
    }

    /// The calls that began or grew.
    #[inline]
    pub fn tool_calls(&self) -> impl Iterator<Item = ToolCallDelta<'a>> + Clone + use<'a> {
        let Self { message, mark } = *self;
        (mark.complete..message.calls.len()).filter_map(move |index| {
            let start = &message.calls[index];
            let end = message.calls.get(index + 1).map_or(message.call_text.len(), |next| next.id);
            let first = (start.id >= mark.call_text).then(|| message.call(index));
            let arguments = &message.call_text[start.arguments.max(mark.call_text)..end];
            let (id, name) = first.map(|call| (call.id, call.name)).unzip();
            let shown = start.name_is_whole && (first.is_some() || !arguments.is_empty());
            shown.then_some(ToolCallDelta { index, id, name, arguments })
        })
    }

    /// How the reply ended, in its last delta.
    pub fn finish_reason(&self) -> Option<FinishReason> {
        self.message.finish_reason.filter(|_| !self.mark.finished)
    }

    /// Whether there is nothing to send.
    #[inline]
    pub fn is_empty(&self) -> bool {
        self.mark.size() == self.message.mark().size() && self.finish_reason().is_none()
    }

    /// Whether this is the first delta with anything to send.
    pub(super) fn is_first(&self) -> bool {
        self.mark.size() == 0 && !self.is_empty()
    }
}

impl Mark {
    fn size(self) -> usize {
        self.reasoning + self.content + self.call_text
    }
}
