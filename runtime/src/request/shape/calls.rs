//! Shapes the tool calls of a message: their form and their ids.

use std::fmt::Write;

use super::profile::Quirk;
use super::{RepairKind, Shaper, expected, field};
use crate::error::{Error, Result};
use crate::value::{Author, Kind, Value, Word};

/// The length of the ids that are made here, which is the one that Mistral's models want.
const ID_LEN: usize = 9;

impl Shaper<'_> {
    /// The `tool_calls` of the message at `index`: null if it must go, `None` if there is none.
    #[inline]
    pub(super) fn shape_calls(
        &mut self,
        index: usize,
        calls: Option<Value>,
        legacy: Option<Value>,
    ) -> Result<Option<Value>> {
        let shaped = match (calls, legacy) {
            (None, None) => return Ok(None),
            (Some(calls), _) if !calls.is(Kind::List) => Err(expected("an array", "tool_calls")),
            (Some(calls), _) if calls.len() > 0 => {
                self.call_list(index, calls).map_err(|error| error.in_field("tool_calls"))
            }
            (_, Some(function)) => {
                self.legacy_call(index, function).map_err(|error| error.in_field("function_call"))
            }
            (Some(_), None) => Ok(Value::NONE),
        };
        shaped.map(Some)
    }

    fn call_list(&mut self, index: usize, calls: Value) -> Result<Value> {
        self.check_shown(index, calls.len())?;
        let list = self.draft(calls.author());
        for (nth, &call) in self.sent.nodes_of(calls).iter().enumerate() {
            let call = self.call(index, nth, call).map_err(|error| error.in_item(nth))?;
            self.out.stack.push(call);
        }
        Ok(self.finish_list_like(list, calls))
    }

    fn legacy_call(&mut self, index: usize, function: Value) -> Result<Value> {
        self.record(RepairKind::LegacyFunction, index);
        self.check_shown(index, 1)?;
        let author = Author::message(index);
        let (function, id) = (self.function(index, function)?, self.made_up_id(index, 0, author));
        let call = self.draft(author);
        self.set(call, Word::Id, id);
        self.set(call, Word::Type, Value::word(Word::Function).by(author));
        self.set(call, Word::Function, function);
        let call = self.finish_dict(call);
        Ok(self.out.heap.push_list(&[call]).by(author))
    }

    #[inline]
    fn check_shown(&mut self, index: usize, count: usize) -> Result<()> {
        if self.profile.has(Quirk::NoCalls) || count > 1 && self.profile.has(Quirk::NoSecondCall) {
            self.lose(RepairKind::CallsNotShown, index)?;
        }
        Ok(())
    }

    fn call(&mut self, index: usize, nth: usize, sent: Value) -> Result<Value> {
        let mut call = match field(self.sent, sent, Word::Function) {
            Some(function) => {
                let shaped =
                    self.function(index, function).map_err(|it| it.in_field("function"))?;
                if shaped == function {
                    sent
                } else {
                    self.with_field(sent, Word::Function, shaped)
                }
            }
            // Many templates also take a call that is not wrapped.
            None if field(self.sent, sent, Word::Name).is_some() => self.function(index, sent)?,
            None => return Err(Error::request("expected an object with a `function`")),
        };
        if self.profile.has(Quirk::NeedsCallType) && field(self.sent, sent, Word::Type).is_none() {
            self.record(RepairKind::CallTyped, index);
            call = self.with_field(call, Word::Type, Value::word(Word::Function).by(sent.author()));
        }
        if !self.is_picky_about_ids() {
            return Ok(call);
        }
        let id = match field(self.sent, sent, Word::Id) {
            Some(id) => self.replace_id(id),
            None => Some(self.made_up_id(index, nth, Author::message(index))),
        };
        let Some(id) = id else { return Ok(call) };
        self.record(RepairKind::IdReplaced, index);
        Ok(self.with_field(call, Word::Id, id))
    }

    fn function(&mut self, index: usize, function: Value) -> Result<Value> {
        if !function.is(Kind::Map) {
            return Err(Error::request("expected an object"));
        } else if !field(self.sent, function, Word::Name).is_some_and(|name| name.is(Kind::Str)) {
            return Err(expected("a string", "name"));
        }
        let sent = field(self.sent, function, Word::Arguments);
        let arguments = self.arguments(index, sent).map_err(|it| it.in_field("arguments"))?;
        if sent == Some(arguments) {
            return Ok(function);
        }
        Ok(self.with_field(function, Word::Arguments, arguments))
    }

    #[inline]
    pub(super) fn is_picky_about_ids(&self) -> bool {
        let quirks = [Quirk::NeedsIds, Quirk::NoLongIds, Quirk::NoShortIds, Quirk::NoPunctuatedIds];
        quirks.into_iter().any(|quirk| self.profile.has(quirk))
    }

    /// Another id, if the template refuses this one. It depends on nothing but the id, so a call
    /// and its result agree, on every turn and on every server.
    pub(super) fn replace_id(&mut self, id: Value) -> Option<Value> {
        const DIGITS: &[u8] = b"0123456789ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz";
        let text = id.is(Kind::Str).then(|| self.text(id))?;
        let len = text.chars().count();
        let refused = len > ID_LEN && self.profile.has(Quirk::NoLongIds)
            || len < ID_LEN && self.profile.has(Quirk::NoShortIds)
            || self.profile.has(Quirk::NoPunctuatedIds)
                && !text.bytes().all(|byte| byte.is_ascii_alphanumeric());
        if !refused {
            return None;
        }
        // FNV-1a: unlike the standard library's hash, it never changes between releases.
        let mut hash = text.bytes().fold(0xcbf2_9ce4_8422_2325_u64, |hash, byte| {
            (hash ^ u64::from(byte)).wrapping_mul(0x100_0000_01b3)
        });
        Some(self.string(id.author(), |this| {
            for _ in 0..ID_LEN {
                this.out.heap.text.push(char::from(DIGITS[(hash % DIGITS.len() as u64) as usize]));
                hash /= DIGITS.len() as u64;
            }
        }))
    }

    /// An id for the `nth` call of the message at `index`, which was sent without one.
    pub(super) fn made_up_id(&mut self, index: usize, nth: usize, author: Author) -> Value {
        let id = self.string(author, |this| {
            let text = &mut this.out.heap.text;
            // Writing to a string cannot fail.
            let _ = match nth {
                0 => write!(text, "call{index:05}"),
                _ => write!(text, "call{index:05}n{nth}"),
            };
        });
        self.replace_id(id).unwrap_or(id)
    }
}
