//! Renders whole requests.

use std::fmt;

use crate::context::{Context, Scratch};
use crate::error::Result;
use crate::options::Options;
use crate::request::json::JsonRequest;
#[cfg(feature = "serde")]
use crate::request::serialize::SerdeRequest;
use crate::request::typed::ChatRequest;
use crate::request::{Request, Source};
use crate::spans::Spans;
use crate::template::Template;

const DEFAULT_RETAINED_BYTES: usize = 16 << 20;

/// A call that fills less than one part in this many of the buffers has no need of them.
const SPARSE: usize = 8;

/// The size of the request whose prompt is in the output.
type Outcome = Result<usize>;

/// Turns chat requests into prompts.
///
/// It owns reusable buffers, so a call allocates nothing once it has held a request of that size.
/// To share one between tasks or threads, use a [`RendererPool`](crate::RendererPool).
#[derive(Clone)]
pub struct Renderer<T> {
    template: T,
    options: Options,
    retained_bytes: usize,
    /// Whether the buffers were above that cap when they were last added up.
    is_large: bool,
    request: Request,
    scratch: Scratch,
}

impl<T: Template> Renderer<T> {
    /// A renderer with the default options.
    pub fn new(template: T) -> Self {
        Self::with_options(template, Options::default())
    }

    /// A renderer with these options.
    pub fn with_options(template: T, options: Options) -> Self {
        let (request, scratch) = Default::default();
        Self {
            template,
            options,
            retained_bytes: DEFAULT_RETAINED_BYTES,
            is_large: false,
            request,
            scratch,
        }
    }

    /// Caps the memory that stays allocated after a huge request. The default is 16 MiB.
    ///
    /// Buffers above the cap are freed by the first call that fails or needs far less, so a run
    /// of huge requests still reuses them.
    #[must_use]
    pub fn retain_at_most(mut self, bytes: usize) -> Self {
        self.retained_bytes = bytes;
        self
    }

    /// The template.
    pub fn template(&self) -> &T {
        &self.template
    }

    /// The options.
    pub fn options(&self) -> &Options {
        &self.options
    }

    /// The last prompt, and where each range of it came from. `None` before the first render, and
    /// unless the options ask for [spans](Options::spans).
    pub fn spans(&self) -> Option<Spans<'_>> {
        Spans::of(&self.scratch.out, 0)
    }

    /// The last request that it both parsed and rendered, if the options ask for spans.
    #[doc(hidden)]
    pub fn request(&self) -> &Request {
        &self.request
    }

    /// Bytes allocated for the buffers.
    pub fn capacity(&self) -> usize {
        self.request.capacity() + self.scratch.capacity()
    }

    /// Renders the body of an OpenAI chat request.
    ///
    /// # Errors
    /// If the request is malformed or past a limit, or the template refuses it.
    pub fn render_json(&mut self, body: &[u8]) -> Result<&str> {
        self.render_source(JsonRequest(body))
    }

    /// Appends to `prompt` what [`render_json`](Self::render_json) returns. An empty string is
    /// written in place, with no copy.
    ///
    /// # Errors
    /// As `render_json`. The string then has the text that it had.
    pub fn render_json_into(&mut self, body: &[u8], prompt: &mut String) -> Result<()> {
        self.write_into(prompt, |renderer| renderer.run_source(JsonRequest(body)))
    }

    /// Parses the body of an OpenAI chat request, to render it later or more than once.
    ///
    /// # Errors
    /// If the request is malformed or past a limit, or holds what the template cannot show.
    pub fn parse(&self, body: &[u8]) -> Result<Request> {
        self.parse_source(JsonRequest(body))
    }

    /// Renders a parsed request. One that was parsed for another template, or under other
    /// options, is first copied and adapted to these.
    ///
    /// # Errors
    /// If the template refuses the request, or the prompt is past a limit.
    pub fn render(&mut self, request: &Request) -> Result<&str> {
        let outcome = self.run_parsed(request);
        self.finish(outcome)
    }

    /// Appends to `prompt` what [`render`](Self::render) returns. An empty string is written in
    /// place, with no copy.
    ///
    /// # Errors
    /// As `render`. The string then has the text that it had.
    pub fn render_into(&mut self, request: &Request, prompt: &mut String) -> Result<()> {
        self.write_into(prompt, |renderer| renderer.run_parsed(request))
    }

    /// Renders a request that a program built.
    ///
    /// # Errors
    /// As [`render_json`](Self::render_json).
    pub fn render_typed(&mut self, request: &ChatRequest<'_>) -> Result<&str> {
        self.render_source(request)
    }

    /// [`parse`](Self::parse) for a request that a program built.
    ///
    /// # Errors
    /// As `parse`.
    pub fn parse_typed(&self, request: &ChatRequest<'_>) -> Result<Request> {
        self.parse_source(request)
    }

    /// Renders any value that serializes as an OpenAI chat request, with no JSON text between.
    /// The prompt is that of the text which `serde_json` would write.
    ///
    /// Templates print keys in the order in which they are serialized. A `serde_json::Value`
    /// sorts its keys unless that crate's `preserve_order` feature is on, so without it the
    /// prompt has tool schemas and arguments in another order than the client wrote them. A
    /// `HashMap` has no fixed order at all, which defeats the KV cache. A `RawValue` keeps its
    /// order either way.
    ///
    /// # Errors
    /// As [`render_json`](Self::render_json), or if the value fails to serialize.
    #[cfg(feature = "serde")]
    pub fn render_serde(&mut self, request: &(impl serde::Serialize + ?Sized)) -> Result<&str> {
        self.render_source(SerdeRequest(request))
    }

    /// [`parse`](Self::parse) for what [`render_serde`](Self::render_serde) takes.
    ///
    /// # Errors
    /// As `parse`, or if the value fails to serialize.
    #[cfg(feature = "serde")]
    pub fn parse_serde(&self, request: &(impl serde::Serialize + ?Sized)) -> Result<Request> {
        self.parse_source(SerdeRequest(request))
    }

    fn parse_source(&self, source: impl Source) -> Result<Request> {
        let mut request = Request::default();
        request.read(source, &self.options.limits)?;
        request.shape(self.template.info(), &self.options)?;
        Ok(request)
    }

    #[inline]
    fn render_source(&mut self, source: impl Source) -> Result<&str> {
        let outcome = self.run_source(source);
        self.finish(outcome)
    }

    #[inline]
    fn run_source(&mut self, source: impl Source) -> Outcome {
        self.request.read(source, &self.options.limits)?;
        self.shape_and_run()
    }

    #[inline]
    fn run_parsed(&mut self, request: &Request) -> Outcome {
        if request.is_shaped_for(self.template.info(), &self.options) {
            return run(&self.template, &self.options, request, &mut self.scratch);
        }
        self.request.copy_sent(request);
        self.shape_and_run()
    }

    fn shape_and_run(&mut self) -> Outcome {
        self.request.shape(self.template.info(), &self.options)?;
        run(&self.template, &self.options, &self.request, &mut self.scratch)
    }

    fn write_into(
        &mut self,
        prompt: &mut String,
        run: impl FnOnce(&mut Self) -> Outcome,
    ) -> Result<()> {
        if !prompt.is_empty() || self.options.spans {
            let outcome = run(self);
            return self.finish(outcome).map(|text| prompt.push_str(text));
        }
        self.scratch.out.clear();
        std::mem::swap(prompt, &mut self.scratch.out.text);
        let outcome = run(self);
        std::mem::swap(prompt, &mut self.scratch.out.text);
        self.finish(outcome).map(drop).inspect_err(|_| prompt.clear())
    }

    /// Ends a call, and holds the buffers to their cap.
    #[inline]
    fn finish(&mut self, outcome: Outcome) -> Result<&str> {
        let request_bytes = outcome.inspect_err(|_| self.rest())?;
        // Adding up the buffers costs a tenth of a short render, so it waits for a large one.
        let used = request_bytes + self.scratch.arena.size() + self.scratch.out.text.len();
        if self.is_large || used > self.retained_bytes / 1024 {
            self.hold_to_cap(request_bytes, used);
        }
        Ok(&self.scratch.out.text)
    }

    fn hold_to_cap(&mut self, request_bytes: usize, used: usize) {
        let capacity = self.capacity();
        self.is_large = capacity > self.retained_bytes;
        if self.is_large && used < capacity / SPARSE {
            // Spans name messages, so they need the request.
            let is_needed = self.options.spans && self.request.size() <= request_bytes;
            let request = is_needed.then(|| self.request.clone());
            self.release();
            self.request = request.unwrap_or_default();
        }
    }

    /// Forgets the prompt, and frees the buffers if they are above the cap.
    pub(crate) fn rest(&mut self) {
        self.scratch.out.clear();
        if self.capacity() > self.retained_bytes {
            self.release();
        }
    }

    /// Frees everything but the prompt.
    #[cold]
    fn release(&mut self) {
        let out = self.scratch.out.clone();
        (self.request, self.scratch) = Default::default();
        self.scratch.out = out;
    }
}

/// Leaves the prompt of a shaped request in the scratch's output.
#[inline]
fn run(
    template: &impl Template,
    options: &Options,
    request: &Request,
    scratch: &mut Scratch,
) -> Outcome {
    let info = template.info();
    scratch.arena.clear();
    scratch.out.clear();
    Context::new(&info.literals, options, request, scratch).run(template, request)?;
    Ok(request.size())
}

impl<T: Template + Default> Default for Renderer<T> {
    fn default() -> Self {
        Self::new(T::default())
    }
}

impl<T: Template> fmt::Debug for Renderer<T> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Renderer")
            .field("template", &self.template.info().variants[0].name)
            .field("options", &self.options)
            .finish_non_exhaustive()
    }
}
