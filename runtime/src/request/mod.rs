//! A chat request: as the client sent it, and as the template sees it.

pub(crate) mod json;
mod shape;

pub use shape::Profile;
pub(crate) use shape::Shaped;

use crate::value::{Heap, Space, Value};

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
