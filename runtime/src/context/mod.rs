//! The state of one render: what generated code, the evaluator and every operation work on.

mod arena;
mod build;
mod cursor;
mod memo;
mod output;
mod room;
mod store;

use std::cell::Cell;

use jiff::civil::DateTime;

pub(crate) use arena::Arena;
pub use cursor::Cursor;
pub(crate) use memo::Memo;
pub(crate) use output::Output;
pub(crate) use store::Store;

use crate::error::{Error, Result};
use crate::options::Options;
use crate::request::Request;
use crate::template::Template;
use crate::value::{Author, Kind, Value, WORD_TEXT};

/// The stack that macro calls may use: under what a spawned thread has by default.
const STACK_BYTES: usize = 1400 << 10;

/// The buffers that a render needs besides its output.
#[derive(Clone, Debug, Default)]
pub struct Scratch {
    pub(crate) arena: Arena,
    pub(crate) out: Output,
    stack: Vec<Value>,
    frames: Vec<Value>,
}

impl Scratch {
    pub(crate) fn capacity(&self) -> usize {
        let values = self.stack.capacity() + self.frames.capacity();
        self.arena.capacity() + self.out.capacity() + values * size_of::<Value>()
    }
}

/// The state of one render.
pub struct Context<'r> {
    pub(crate) store: Store<'r>,
    pub(crate) out: &'r mut Output,
    /// Where operations gather the items of a container. Each leaves it as it found it.
    pub(crate) stack: &'r mut Vec<Value>,
    /// The evaluator's variables.
    pub frames: &'r mut Vec<Value>,
    pub(crate) options: &'r Options,
    /// The request's variables, as a dict.
    pub(crate) variables: Value,
    /// Which of the model's templates runs.
    pub(crate) variant: usize,
    /// Set when the render is a conversation's.
    pub(crate) memo: Option<&'r mut Memo>,
    now: Option<DateTime>,
    depth: usize,
    stack_top: usize,
}

impl<'r> Context<'r> {
    /// Starts a render that appends to the scratch's output and arena.
    #[inline]
    pub fn new(
        literals: &'r str,
        options: &'r Options,
        request: &'r Request,
        scratch: &'r mut Scratch,
    ) -> Self {
        let Scratch { arena, out, stack, frames } = scratch;
        let (server, head) = (&options.heap, &request.head);
        let (sent, shaped) = (&request.sent, &request.shaped.heap);
        stack.clear();
        out.tracing = options.spans;
        let store = Store {
            texts: [WORD_TEXT, literals, &server.text, &head.text, &sent.text, &shaped.text],
            nodes: [
                &request.shaped.history,
                &[],
                &server.nodes,
                &head.nodes,
                &sent.nodes,
                &shaped.nodes,
            ],
            joined: &shaped.marks,
            arena,
            limits: &options.limits,
            reach: Cell::new(0),
            steps: Cell::new(0),
        };
        let (variables, variant) = (request.shaped.variables, request.shaped.variant);
        Self {
            store,
            out,
            stack,
            frames,
            options,
            variables,
            variant,
            memo: None,
            now: None,
            depth: 0,
            stack_top: 0,
        }
    }

    /// Runs the template, and cuts the output where a continued message ends.
    #[inline]
    pub(crate) fn run(mut self, template: &impl Template, request: &Request) -> Result<()> {
        let outcome = template
            .run(&mut self)
            .and_then(|()| self.afford_output(self.memo.as_ref().map_or(0, |memo| memo.kept)));
        if let Some(memo) = &mut self.memo {
            memo.work += self.store.steps.get();
        }
        outcome.map_err(|error| error.in_template(&template.info().variants[self.variant].name))?;
        if request.continues() {
            self.out.cut(request.visible_len(&self.out.text)?);
        }
        Ok(())
    }

    /// Writes the template's own text.
    #[inline]
    pub fn literal(&mut self, text: &str) {
        self.out.text.push_str(text);
    }

    /// Writes a string value.
    #[inline]
    pub fn write(&mut self, text: Value) {
        self.out.write(&self.store, text);
    }

    /// The text of a string value.
    #[inline]
    pub fn text(&self, text: Value) -> &str {
        self.store.text(text)
    }

    /// How much has been written.
    #[inline]
    pub fn position(&self) -> usize {
        self.out.text.len()
    }

    /// Ends a `{% generation %}` block that began at `start`.
    #[inline]
    pub fn end_generation(&mut self, start: usize) {
        if self.out.tracing {
            self.out.mark(start, Author::GENERATION);
        }
    }

    /// Fails if the output is past its limit.
    #[inline]
    pub fn check_output(&self) -> Result<()> {
        self.afford_output(0)
    }

    /// Fails if `bytes` more would take the output past its limit.
    #[inline]
    pub(crate) fn afford_output(&self, bytes: usize) -> Result<()> {
        let limit = self.store.limits.output_bytes;
        if self.position().saturating_add(bytes) > limit {
            return Err(Error::limit("the prompt is larger than", "output_bytes", limit));
        }
        Ok(())
    }

    /// Counts steps against their limit.
    #[inline]
    pub fn spend(&self, steps: u64) -> Result<()> {
        self.store.spend(steps)
    }

    /// Counts the steps of an operation that may read all of its arguments.
    #[inline]
    pub fn spend_on(&self, arguments: &[Value]) -> Result<()> {
        let steps = |value: &Value| match value.kind() {
            Kind::Str => value.len() / 64,
            Kind::List | Kind::Map => value.len(),
            Kind::History => self.store.close(*value).len(),
            _ => 0,
        };
        self.spend(arguments.iter().map(steps).sum::<usize>() as u64)
    }

    /// Enters a macro that may be recursive. [`Context::leave`] undoes it.
    pub fn enter(&mut self) -> Result<()> {
        // Frames are many times larger in a debug build, so a count alone cannot guard the stack.
        let marker = 0u8;
        let here = std::ptr::from_ref(std::hint::black_box(&marker)).addr();
        if self.depth == 0 {
            self.stack_top = here;
        }
        self.depth += 1;
        let limit = self.store.limits.recursion;
        if self.depth > limit || self.stack_top.abs_diff(here) > STACK_BYTES {
            return Err(Error::limit(
                "macro calls are nested past the stack or",
                "recursion",
                limit,
            ));
        }
        self.check_output()
    }

    /// Leaves a macro.
    #[inline]
    pub fn leave(&mut self) {
        self.depth -= 1;
    }

    /// The time of this render.
    pub(crate) fn now(&mut self) -> DateTime {
        *self.now.get_or_insert_with(|| self.options.read_clock())
    }
}
