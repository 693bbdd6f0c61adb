//! Ties a tool result to the call that it answers.

use super::profile::Quirk;
use super::{RepairKind, Shaper, field, pairs};
use crate::error::{Error, Result};
use crate::value::{Author, Kind, Value, Word};

/// What the last look back found, so that a run of results costs its length.
#[derive(Clone, Copy, Default)]
pub(super) struct Caller {
    /// The last assistant message before `searched`.
    index: Option<usize>,
    searched: usize,
    /// Whether `call_names` holds its calls.
    is_sorted: bool,
}

impl<'r> Shaper<'r> {
    /// The `tool_call_id` and the `name` to set on the result at `index`, where it needs them.
    #[inline]
    pub(super) fn link_result(&mut self, index: usize, legacy: bool) -> Result<[Option<Value>; 2]> {
        if self.profile.has(Quirk::NoResults) {
            return Err(Error::request("this template cannot show a tool result"));
        }
        if self.profile.has(Quirk::NoStrayResults) && !self.follows_calls(index) {
            let why =
                "this template shows a tool result only straight after the calls or another result";
            return Err(Error::request(why));
        }
        let (picky, named) = (self.is_picky_about_ids(), self.profile.has(Quirk::NamesResults));
        if !(legacy || picky || named) {
            return Ok([None; 2]);
        }
        let message = self.messages[index];
        let sent_id = field(self.sent, message, Word::ToolCallId);
        let id = match sent_id {
            Some(id) => self.replace_id(id),
            None if legacy || picky => self.id_by_place(index),
            None => None,
        };
        if id.is_some() && !legacy {
            self.record(RepairKind::IdReplaced, index);
        }
        let mut name = None;
        if named && field(self.sent, message, Word::Name).is_none() {
            name = self.call_name(index, sent_id);
        }
        if name.is_some() {
            self.record(RepairKind::ResultNamed, index);
        }
        Ok([id, name])
    }

    fn follows_calls(&self, index: usize) -> bool {
        index.checked_sub(1).is_some_and(|before| {
            matches!(self.role(before), Some(Word::Tool | Word::Function))
                || !self.calls_of(before).is_empty()
        })
    }

    /// The assistant message that the result at `index` answers.
    fn find_caller(&mut self, index: usize) -> Option<usize> {
        let mut unseen = self.caller.searched..index;
        if let Some(found) = unseen.rfind(|&at| self.role(at) == Some(Word::Assistant)) {
            self.caller = Caller { index: Some(found), ..Caller::default() };
        }
        self.caller.searched = index;
        self.caller.index
    }

    /// The calls of a message, as they were sent. A legacy call is like one that is not wrapped.
    fn calls_of(&self, caller: usize) -> &'r [Value] {
        let (sent, message) = (self.sent, self.messages[caller]);
        match field(sent, message, Word::ToolCalls).filter(|calls| calls.len() > 0) {
            Some(calls) => sent.nodes_of(calls),
            None => (pairs(sent, message).iter())
                .find(|pair| pair[0].is_word(Word::FunctionCall) && pair[1].is(Kind::Map))
                .map_or(&[], |pair| &pair[1..]),
        }
    }

    /// The id of the call that stands among its message's calls as this result does after them.
    fn id_by_place(&mut self, index: usize) -> Option<Value> {
        let caller = self.find_caller(index)?;
        let nth = index - caller - 1;
        let call = *self.calls_of(caller).get(nth)?;
        Some(match field(self.sent, call, Word::Id) {
            Some(id) => self.replace_id(id).unwrap_or(id),
            None => self.made_up_id(caller, nth, Author::message(index)),
        })
    }

    /// The name of the call with this id. Without an id, results answer calls in order.
    fn call_name(&mut self, index: usize, id: Option<Value>) -> Option<Value> {
        let caller = self.find_caller(index)?;
        let (sent, calls) = (self.sent, self.calls_of(caller));
        let name =
            |call| field(sent, field(sent, call, Word::Function).unwrap_or(call), Word::Name);
        let id_of = |call| field(sent, call, Word::Id).filter(|id| id.is(Kind::Str));
        let id = id.filter(|id| id.is(Kind::Str)).map(|id| sent.text_of(id));
        if let Some(&call) = calls.get(index - caller - 1)
            && id.zip(id_of(call)).is_none_or(|(id, own)| id == sent.text_of(own))
        {
            return name(call);
        }
        let (id, names) = (id?, &mut self.out.call_names);
        if !self.caller.is_sorted {
            names.clear();
            names.extend(calls.iter().filter_map(|&call| Some([id_of(call)?, name(call)?])));
            names.sort_unstable_by_key(|pair| sent.text_of(pair[0]));
            self.caller.is_sorted = true;
        }
        names.binary_search_by_key(&id, |pair| sent.text_of(pair[0])).ok().map(|at| names[at][1])
    }
}
