//! Renders small made-up requests, exactly as they are written.

use std::cell::{Cell, RefCell};
use std::collections::HashMap;

use jiff::civil::DateTime;

use crate::context::{Context, Scratch};
use crate::error::ErrorKind;
use crate::limits::Limits;
use crate::options::Options;
use crate::request::Request;
use crate::request::json::read_object;
use crate::request::shape::field;
use crate::template::Template;
use crate::value::{Author, Word};

/// After this many trials have run into a limit, the rest count as refused.
const MAX_STOPPED: u32 = 8;

/// The prompt of a trial, or `None` if the template refused.
#[derive(Clone, PartialEq, Eq)]
pub(super) struct Outcome(Option<String>);

impl Outcome {
    pub(super) fn is_refusal(&self) -> bool {
        self.0.is_none()
    }

    pub(super) fn shows(&self, text: &str) -> bool {
        self.0.as_ref().is_some_and(|prompt| prompt.contains(text))
    }

    /// Whether it is a prompt without `text`.
    pub(super) fn drops(&self, text: &str) -> bool {
        !self.is_refusal() && !self.shows(text)
    }

    /// Whether both are prompts, and they differ in more than white space.
    pub(super) fn says_more_than(&self, other: &Self) -> bool {
        let ink = |prompt: &String| prompt.replace(char::is_whitespace, "");
        self.0.as_ref().zip(other.0.as_ref()).is_some_and(|(a, b)| ink(a) != ink(b))
    }
}

/// Runs each distinct trial of one variant once.
pub(super) struct Trials<'t> {
    template: &'t dyn Template,
    variant: usize,
    options: Options,
    known: RefCell<HashMap<String, Outcome>>,
    stopped: Cell<u32>,
}

impl<'t> Trials<'t> {
    pub(super) fn new(template: &'t dyn Template, variant: usize) -> Self {
        // A template that is this slow on three messages is not worth waiting for.
        let (output_bytes, memory_bytes) = (2 << 20, 4 << 20);
        let limits = Limits { steps: 100_000, output_bytes, memory_bytes, ..Limits::default() };
        let mut options =
            Options::verbatim().limits(limits).now(DateTime::constant(2025, 1, 1, 0, 0, 0, 0));
        options.checks_fixed = false;
        for name in ["bos", "eos", "unk", "sep", "pad", "cls", "mask"] {
            options = options.variable(&format!("{name}_token"), format!("<{name}>").as_str());
        }
        Self { template, variant, options, known: RefCell::default(), stopped: Cell::new(0) }
    }

    /// Renders JSON messages with variables, each written as `"name":value`.
    pub(super) fn run(&self, messages: &[String], variables: &[&str]) -> Outcome {
        let mut members = vec![format!(r#""messages":[{}]"#, messages.join(","))];
        members.extend(variables.iter().map(ToString::to_string));
        let mut known = self.known.borrow_mut();
        let entry = known.entry(format!("{{{}}}", members.join(",")));
        entry.or_insert_with_key(|body| Outcome(self.render(body))).clone()
    }

    fn render(&self, body: &str) -> Option<String> {
        if self.stopped.get() == MAX_STOPPED {
            return None;
        }
        let (mut request, mut scratch) = (Request::default(), Scratch::default());
        let Request { head, shaped, .. } = &mut request;
        let body = read_object(body.as_bytes(), head, Author::HEAD, &self.options.limits).ok()?;
        shaped.history.extend_from_slice(head.nodes_of(field(head, body, Word::Messages)?));
        (shaped.variables, shaped.variant) = (body, self.variant);
        let literals = &self.template.info().literals;
        self.template
            .run(&mut Context::new(literals, &self.options, &request, &mut scratch))
            .inspect_err(|error| {
                self.stopped.update(|count| count + u32::from(error.kind() == ErrorKind::Limit));
            })
            .ok()?;
        Some(scratch.out.text)
    }
}
