//! Turns what the client sent into what the template sees.

use super::Request;
use crate::error::Result;
use crate::options::Options;
use crate::template::Info;
use crate::value::{Heap, Space, Value};

/// What a template accepts.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Profile {}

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
}

impl Default for Shaped {
    fn default() -> Self {
        let heap = Heap::new(Space::SHAPED);
        Self { heap, history: Vec::new(), variables: Value::EMPTY_MAP, variant: 0 }
    }
}

impl Request {
    /// Shapes the whole request.
    pub(crate) fn shape(&mut self, info: &Info, options: &Options) -> Result<()> {
        self.reshape(0, info, options).map(drop)
    }

    /// Shapes again after the messages from `changed` on were added, removed or replaced. The
    /// fields are as they were. Returns how many leading items of the history are untouched:
    /// values that point into those stay valid.
    pub(crate) fn reshape(&mut self, changed: usize, _: &Info, _: &Options) -> Result<usize> {
        self.shaped.history.truncate(changed);
        self.shaped.history.extend_from_slice(&self.messages[changed..]);
        Ok(changed)
    }
}
