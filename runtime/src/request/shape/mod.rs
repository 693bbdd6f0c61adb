//! Turns what the client sent into what the template sees.
//!
//! A message that needs no change is shared with the request. Any other is rebuilt in a heap of
//! its own, around the strings and containers that it keeps.

mod arguments;
mod calls;
mod content;
mod continuation;
mod draft;
mod effort;
mod history;
mod message;
mod probe;
mod profile;
mod repair;
mod results;
#[cfg(test)]
mod tests;
mod variables;

pub use profile::Profile;
pub use repair::{Repair, RepairKind};

use self::continuation::Continuation;
use self::history::{Edit, Opening};
use self::results::Caller;
use super::Request;
use crate::error::{Error, Result};
use crate::options::{Mode, Options};
use crate::template::Info;
use crate::value::{Heap, Kind, Space, Value, Word};

/// What the template sees.
#[derive(Clone, Debug)]
pub(crate) struct Shaped {
    pub(crate) heap: Heap,
    /// The variable `messages`.
    pub(crate) history: Vec<Value>,
    /// A dict of the other variables that the request sets.
    pub(crate) variables: Value,
    /// Which of [`Info::variants`] renders this request.
    pub(crate) variant: usize,
    /// `None` until the variables have been shaped.
    target: Option<Target>,
    has_kwargs: bool,
    continuation: Option<Continuation>,
    repairs: Vec<Repair>,
    /// What shaping the variables left behind.
    base: Edit,
    /// The runs of messages that were rebuilt, in order.
    edits: Vec<Edit>,
    /// How many system and developer messages open the conversation.
    leading: usize,
    /// What becomes of those.
    opening: Opening,
    /// Where the items of unfinished containers gather.
    stack: Vec<Value>,
    /// The ids and names of one message's calls, sorted by id.
    call_names: Vec<[Value; 2]>,
}

impl Default for Shaped {
    fn default() -> Self {
        Self {
            heap: Heap::new(Space::SHAPED),
            history: Vec::new(),
            variables: Value::EMPTY_MAP,
            variant: 0,
            target: None,
            has_kwargs: false,
            continuation: None,
            repairs: Vec::new(),
            base: Edit::default(),
            edits: Vec::new(),
            leading: 0,
            opening: Opening::default(),
            stack: Vec::new(),
            call_names: Vec::new(),
        }
    }
}

impl Shaped {
    /// Makes it stand for no request, and keeps the buffers.
    pub(crate) fn forget(&mut self) {
        self.history.clear();
        self.repairs.clear();
        (self.target, self.continuation) = (None, None);
    }

    /// Bytes allocated.
    pub(crate) fn capacity(&self) -> usize {
        let values =
            self.history.capacity() + self.stack.capacity() + 2 * self.call_names.capacity();
        self.heap.capacity()
            + values * size_of::<Value>()
            + self.repairs.capacity() * size_of::<Repair>()
            + self.edits.capacity() * size_of::<Edit>()
    }
}

/// All of a template and its options that can change the result of shaping.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
struct Target {
    mode: Mode,
    profiles: [Profile; 2],
    server_has_tools: bool,
}

impl Target {
    #[inline]
    fn new(info: &Info, options: &Options) -> Self {
        let tools = field(&options.heap, options.variables, Word::Tools);
        Self {
            mode: options.mode,
            profiles: [info.variants[0].profile, info.variants[1].profile],
            server_has_tools: tools.is_some(),
        }
    }
}

/// One pass over a request. Each sibling module adds the methods for its part.
struct Shaper<'r> {
    head: &'r Heap,
    sent: &'r Heap,
    fields: Value,
    messages: &'r [Value],
    info: &'r Info,
    options: &'r Options,
    profile: Profile,
    caller: Caller,
    out: &'r mut Shaped,
}

impl Request {
    /// What was changed to suit the template: first in the top-level fields, then message by
    /// message. Verbatim options change nothing.
    pub fn repairs(&self) -> &[Repair] {
        &self.shaped.repairs
    }

    /// Whether shaping for this template and these options would give what the request holds.
    #[inline]
    pub(crate) fn is_shaped_for(&self, info: &Info, options: &Options) -> bool {
        let is_plain = self.shaped.continuation.is_none() && !self.shaped.has_kwargs;
        self.shaped.target == Some(Target::new(info, options))
            && (is_plain || self.suits(info, options))
    }

    /// Whether the kwargs and the continued field are right for this template too.
    fn suits(&self, info: &Info, options: &Options) -> bool {
        let source = &info.variants[self.shaped.variant].source;
        variables::check_tokens(&self.head, self.fields, info, options).is_ok()
            && self.shaped.continuation.is_none_or(|it| it.is_read_by(source, &self.head))
    }

    /// Shapes the whole request.
    pub(crate) fn shape(&mut self, info: &Info, options: &Options) -> Result<()> {
        self.shaped.has_kwargs = field(&self.head, self.fields, Word::ChatTemplateKwargs).is_some();
        let mut shaper = self.shaper(info, options);
        shaper.shape_variables(Target::new(info, options))?;
        shaper.shape_history(0).map(drop)
    }

    /// Shapes again after the messages from `changed` on were added, removed or replaced. The
    /// fields are as they were. Returns how many leading items of the history are untouched:
    /// values that point into those stay valid.
    ///
    /// After a failure, putting the old messages back and calling this again restores the old
    /// history, handle for handle.
    pub(crate) fn reshape(
        &mut self,
        changed: usize,
        info: &Info,
        options: &Options,
    ) -> Result<usize> {
        if self.shaped.target != Some(Target::new(info, options)) {
            return self.shape(info, options).map(|()| 0);
        }
        self.shaper(info, options).shape_history(changed)
    }

    #[inline]
    fn shaper<'r>(&'r mut self, info: &'r Info, options: &'r Options) -> Shaper<'r> {
        self.shaped.stack.clear();
        Shaper {
            head: &self.head,
            sent: &self.sent,
            fields: self.fields,
            messages: &self.messages,
            info,
            options,
            profile: info.variants[self.shaped.variant].profile,
            caller: Caller::default(),
            out: &mut self.shaped,
        }
    }
}

/// The keys and values of a dict in `heap`. Any other value has none.
#[inline]
fn pairs(heap: &Heap, map: Value) -> &[[Value; 2]] {
    if map.is(Kind::Map) { heap.nodes_of(map).as_chunks().0 } else { &[] }
}

/// The value under `key` in a dict in `heap`, unless it is null.
#[inline]
pub(super) fn field(heap: &Heap, map: Value, key: Word) -> Option<Value> {
    let pair = pairs(heap, map).iter().find(|pair| pair[0].is_word(key))?;
    Some(pair[1]).filter(|value| !value.is(Kind::None))
}

/// The error for a field that is missing or has the wrong type.
#[cold]
fn expected(what: &str, key: &str) -> Error {
    Error::request(format_args!("expected {what}")).in_field(key)
}
