//! How a server wants its requests rendered.

use std::fmt;
use std::sync::Arc;

use jiff::civil::DateTime;

use crate::error::Result;
use crate::limits::Limits;
use crate::request::json::read_object;
use crate::value::{Author, Heap, Space, Value};

/// How far a request may be changed to suit the template.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub(crate) enum Mode {
    #[default]
    Repair,
    /// Repairs that lose something are errors.
    Strict,
    Verbatim,
}

/// How a server wants its requests rendered.
///
/// The default suits the bodies that OpenAI clients send: it repairs what the template would
/// refuse, drop or garble.
#[derive(Clone)]
pub struct Options {
    pub(crate) mode: Mode,
    pub(crate) limits: Limits,
    pub(crate) spans: bool,
    /// Off for probes, which ask what the template itself accepts.
    pub(crate) checks_fixed: bool,
    clock: Option<Arc<dyn Fn() -> DateTime + Send + Sync>>,
    pub(crate) heap: Heap,
    /// A dict in `heap`.
    pub(crate) variables: Value,
}

/// The value of a template variable. Anything richer goes through [`Options::variables_json`].
#[derive(Clone, Copy, Debug)]
pub enum Variable<'a> {
    /// A boolean.
    Bool(bool),
    /// An integer.
    Int(i64),
    /// A string.
    Str(&'a str),
}

impl From<bool> for Variable<'_> {
    fn from(value: bool) -> Self {
        Self::Bool(value)
    }
}

impl From<i64> for Variable<'_> {
    fn from(value: i64) -> Self {
        Self::Int(value)
    }
}

impl<'a> From<&'a str> for Variable<'a> {
    fn from(value: &'a str) -> Self {
        Self::Str(value)
    }
}

impl Default for Options {
    fn default() -> Self {
        Self {
            mode: Mode::Repair,
            limits: Limits::default(),
            spans: false,
            checks_fixed: true,
            clock: None,
            heap: Heap::new(Space::SERVER),
            variables: Value::EMPTY_MAP,
        }
    }
}

impl Options {
    /// Exactly what transformers' `apply_chat_template` does, with no repairs to the request.
    pub fn verbatim() -> Self {
        Self { mode: Mode::Verbatim, ..Self::default() }
    }

    /// The default, except that a repair which loses something is an error.
    pub fn strict() -> Self {
        Self { mode: Mode::Strict, ..Self::default() }
    }

    /// Sets the bounds on requests and on the work that they cause.
    #[must_use]
    pub fn limits(mut self, limits: Limits) -> Self {
        self.limits = limits.clamped();
        self
    }

    /// Records where each range of a prompt came from, for [`Renderer::spans`](crate::Renderer::spans)
    /// and [`Update::spans`](crate::Update::spans).
    #[must_use]
    pub fn spans(mut self, on: bool) -> Self {
        self.spans = on;
        self
    }

    /// Sets the clock that `strftime_now` reads. The default is the system's local time.
    #[must_use]
    pub fn clock(mut self, clock: impl Fn() -> DateTime + Send + Sync + 'static) -> Self {
        self.clock = Some(Arc::new(clock));
        self
    }

    /// Stops the clock at `now`.
    #[must_use]
    pub fn now(self, now: DateTime) -> Self {
        self.clock(move || now)
    }

    /// Sets a variable for requests that do not set it. This also supplies a special token such
    /// as `bos_token`, which a request cannot then change unless the options are verbatim.
    #[must_use]
    pub fn variable<'a>(mut self, name: &str, value: impl Into<Variable<'a>>) -> Self {
        let key = self.heap.push_key(name);
        let value = match value.into() {
            Variable::Bool(value) => Value::bool(value),
            Variable::Int(value) => Value::int(value),
            Variable::Str(text) => self.heap.push_str(text),
        };
        self.add_variables(&[key, value]);
        self
    }

    /// Sets a [variable](Self::variable) for each key of a JSON object.
    ///
    /// # Errors
    /// If `json` is not a JSON object.
    pub fn variables_json(mut self, json: &[u8]) -> Result<Self> {
        let object = read_object(json, &mut self.heap, Author::TEMPLATE, &self.limits)?;
        let pairs = self.heap.nodes_of(object).to_vec();
        self.add_variables(&pairs);
        Ok(self)
    }

    fn add_variables(&mut self, added: &[Value]) {
        let mut pairs = [self.heap.nodes_of(self.variables), added].concat();
        self.variables = self.heap.push_map(&mut pairs);
    }

    pub(crate) fn read_clock(&self) -> DateTime {
        self.clock.as_ref().map_or_else(|| jiff::ZonedDateTime::now().datetime(), |clock| clock())
    }
}

impl fmt::Debug for Options {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Options")
            .field("mode", &self.mode)
            .field("limits", &self.limits)
            .field("spans", &self.spans)
            .finish_non_exhaustive()
    }
}
