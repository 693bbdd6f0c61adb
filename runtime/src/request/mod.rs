//! A chat request: as the client sent it, and as the template sees it.

mod builder;
pub(crate) mod json;
#[cfg(feature = "serde")]
pub(crate) mod serialize;
mod shape;
mod sink;
mod transcript;
pub mod typed;

pub(crate) use shape::Shaped;
pub use shape::{Profile, Repair, RepairKind};
pub(crate) use sink::Source;
pub(crate) use transcript::{Change, Transcript};

use crate::value::{Heap, Kind, Space, Value, Word};

/// A parsed chat request. It owns its text, and can be rendered any number of times.
#[derive(Clone, Debug)]
pub struct Request {
    /// Everything but the messages. Shaping may add to it.
    pub(crate) head: Heap,
    /// A dict in `head`: the top-level fields that can reach a template, apart from `messages`.
    pub(crate) fields: Value,
    pub(crate) sent: Heap,
    /// Values in `sent`.
    pub(crate) messages: Vec<Value>,
    pub(crate) shaped: Shaped,
}

impl Default for Request {
    fn default() -> Self {
        Self {
            head: Heap::new(Space::HEAD),
            fields: Value::EMPTY_MAP,
            sent: Heap::new(Space::SENT),
            messages: Vec::new(),
            shaped: Shaped::default(),
        }
    }
}

impl Request {
    /// The role of the message at `index`, as the client sent it.
    pub fn role(&self, index: usize) -> Option<&str> {
        let role = shape::field(&self.sent, *self.messages.get(index)?, Word::Role)?;
        role.is(Kind::Str).then(|| self.sent.text_of(role))
    }

    /// Bytes in use.
    pub(crate) fn size(&self) -> usize {
        self.head.size() + self.sent.size() + self.shaped.heap.size()
    }

    /// Bytes allocated.
    pub(crate) fn capacity(&self) -> usize {
        let heaps = self.head.capacity() + self.sent.capacity() + self.shaped.capacity();
        heaps + self.messages.capacity() * size_of::<Value>()
    }

    /// Takes over what the client sent in `other`, not yet shaped.
    #[cold]
    pub(crate) fn copy_sent(&mut self, other: &Self) {
        for (heap, source) in [(&mut self.head, &other.head), (&mut self.sent, &other.sent)] {
            heap.text.clone_from(&source.text);
            heap.nodes.clone_from(&source.nodes);
        }
        self.fields = other.fields;
        self.messages.clone_from(&other.messages);
    }
}
