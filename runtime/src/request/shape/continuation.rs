//! `continue_final_message`, as transformers does it: a tag is put after the final text, and the
//! prompt is cut where the tag comes out.

use memchr::memmem;

use super::message::REASONING;
use super::{Shaper, pairs};
use crate::error::{Error, Result};
use crate::ops::unicode::is_space;
use crate::request::Request;
use crate::value::{Author, Heap, Kind, Value, Word};

const TAG: &str = "CONTINUE_FINAL_MESSAGE_TAG ";

/// How the final message is continued.
#[derive(Clone, Copy, Debug)]
pub(super) struct Continuation {
    /// The name of the field to continue, in the request's head.
    name: Value,
    /// Which of the names of reasoning hold a copy of that field.
    copies: [bool; REASONING.len()],
    /// The text to continue and its tag, in the shaped heap.
    tagged: Value,
}

impl Continuation {
    pub(super) fn new(name: Value) -> Self {
        Self { name, copies: [false; REASONING.len()], tagged: Value::EMPTY_STR }
    }

    fn copy_names(self) -> impl Iterator<Item = Word> {
        REASONING.into_iter().zip(self.copies).filter_map(|(name, is_copy)| is_copy.then_some(name))
    }

    /// transformers refuses a field whose name is nowhere in the template's source.
    pub(super) fn is_read_by(self, source: &str, head: &Heap) -> bool {
        source.contains(head.text_of(self.name))
            || self.copy_names().any(|name| source.contains(name.as_str()))
    }
}

impl Shaper<'_> {
    /// Replaces the last item of the history by a tagged copy.
    pub(super) fn tag_final_message(&mut self) -> Result<()> {
        let (Some(mut plan), Some(&message)) = (self.out.continuation, self.out.history.last())
        else {
            return Ok(());
        };
        let (name, last) = (self.head.text_of(plan.name), self.messages.len() - 1);
        let refuse = |why: &str| {
            let error = Error::request(format_args!("`continue_final_message` is set, but {why}"));
            error.in_field(name).in_message(last)
        };
        let fields = pairs(self.heap(message), message);
        let at = fields.iter().position(|pair| self.text(pair[0]) == name);
        let at = at.ok_or_else(|| refuse("the final message has no such field"))?;
        let original = fields[at][1];
        let is_reasoning = REASONING.iter().any(|word| word.as_str() == name);
        let is_same = |value: Value| {
            let are_strings = value.is(Kind::Str) && original.is(Kind::Str);
            value == original || are_strings && self.text(value) == self.text(original)
        };
        plan.copies = REASONING.map(|word| {
            is_reasoning && fields.iter().any(|pair| pair[0].is_word(word) && is_same(pair[1]))
        });
        if !plan.is_read_by(&self.info.variants[self.out.variant].source, self.head) {
            return Err(refuse("the template never reads this field"));
        }

        let tagged = self.tag(original, Author::message(last));
        let (value, text) = tagged.ok_or_else(|| refuse("this field has no text to continue"))?;
        let draft = self.draft_from(message);
        self.drafted(draft)[2 * at + 1] = value;
        plan.copy_names().for_each(|name| self.set(draft, name, value));
        let message = self.finish_dict(draft);
        self.out.history.pop();
        self.out.history.push(message);
        self.out.continuation = Some(Continuation { tagged: text, ..plan });
        Ok(())
    }

    /// A tagged copy of a string, or of parts whose last text is tagged; and that text.
    fn tag(&mut self, value: Value, author: Author) -> Option<(Value, Value)> {
        if !value.is(Kind::List) {
            return self.tag_text(value, author).map(|text| (text, text));
        }
        let (at, part, text) = self.last_text_part(value)?;
        let text = self.tag_text(text, author)?;
        let part = self.with_field(part, Word::Text, text);
        let list = self.draft_from(value);
        self.drafted(list)[at] = part;
        Some((self.finish_list(list), text))
    }

    fn tag_text(&mut self, text: Value, author: Author) -> Option<Value> {
        text.is(Kind::Str).then(|| {
            self.string(author, |this| {
                this.append(text);
                this.out.heap.text.push_str(TAG);
            })
        })
    }

    /// The place, the part and the text. `None` also where Python's `"text" in part` would fail,
    /// or would pick a part that is not a dict.
    fn last_text_part(&self, parts: Value) -> Option<(usize, Value, Value)> {
        let is_text = |&item: &Value| item.is(Kind::Str) && self.text(item) == "text";
        for (at, &part) in self.heap(parts).nodes_of(parts).iter().enumerate().rev() {
            let heap = self.heap(part);
            match part.kind() {
                Kind::Map => {
                    if let Some(pair) = pairs(heap, part).iter().find(|pair| is_text(&pair[0])) {
                        return Some((at, part, pair[1]));
                    }
                }
                Kind::Str if !heap.text_of(part).contains("text") => {}
                Kind::List if !heap.nodes_of(part).iter().any(is_text) => {}
                _ => return None,
            }
        }
        None
    }
}

impl Request {
    /// Whether the final message is continued.
    #[inline]
    pub(crate) fn continues(&self) -> bool {
        self.shaped.continuation.is_some()
    }

    /// How much of the rendered text is the prompt: all, unless the final message is continued.
    #[inline]
    pub(crate) fn visible_len(&self, rendered: &str) -> Result<usize> {
        match &self.shaped.continuation {
            Some(plan) => self.find_cut(plan, rendered),
            None => Ok(rendered.len()),
        }
    }

    fn find_cut(&self, plan: &Continuation, rendered: &str) -> Result<usize> {
        let tagged = self.shaped.heap.text_of(plan.tagged);
        let text = tagged.trim_suffix(TAG).trim_matches(is_space);
        // Both are near the end, so searching backwards does not walk the history.
        let find = |needle: &str| memmem::rfind(rendered.as_bytes(), needle.as_bytes());
        let Some(cut) = find(TAG.trim_end()).filter(|_| find(text).is_some()) else {
            let why =
                "`continue_final_message` is set, but the template changes or drops this text";
            let error = Error::request(why).in_field(self.head.text_of(plan.name));
            return Err(error.in_message(self.messages.len().saturating_sub(1)));
        };
        // A template that trimmed the tag's space would have trimmed the text's.
        let (kept, rest) = rendered.split_at(cut);
        Ok(if rest.starts_with(TAG) { cut } else { kept.trim_end_matches(is_space).len() })
    }
}
