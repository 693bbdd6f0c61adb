//! Templates that are known only at run time.

use std::path::Path;
use std::sync::Arc;

use chat_template_compiler::{Evaluator, Fixed, LevelError, Model, Settings, compile};
use chat_template_runtime::{Context, Info};

use crate::{Error, ErrorKind, Result, Template, Variable};

/// A template that was read at run time. It gives the same bytes as a compiled one.
///
/// It is not trusted: [`Limits`](crate::Limits) bound its steps, output, memory and recursion.
/// Clones share it.
///
/// ```
/// use chat_template::{Loaded, Renderer};
///
/// let template = Loaded::from_source("{% for m in messages %}<{{ m.role }}>{{ m.content }}{% endfor %}")?;
/// let body = br#"{"messages": [{"role": "user", "content": "Hi"}]}"#;
/// assert_eq!(Renderer::new(template).render_json(body)?, "<user>Hi");
/// # Ok::<(), chat_template::Error>(())
/// ```
#[derive(Clone, Debug)]
pub struct Loaded(Arc<Evaluator>);

impl Loaded {
    /// Loads Jinja source. Whatever can be given Python's meaning is accepted.
    ///
    /// # Errors
    /// If it cannot: the message has each place and its cause.
    pub fn from_source(source: impl AsRef<str>) -> Result<Self> {
        Self::builder().allow("all").source(source)
    }

    /// Loads a `.jinja` file, a `tokenizer_config.json`, a `chat_template.json` or a model's
    /// folder, with the model's special tokens.
    ///
    /// # Errors
    /// If the files cannot be read, or as [`from_source`](Self::from_source).
    pub fn from_path(path: impl AsRef<Path>) -> Result<Self> {
        Self::builder().allow("all").path(path)
    }

    /// Loads with the attribute's arguments. As there, what is outside the minijinja-safe subset
    /// is denied unless it is allowed.
    pub fn builder() -> Loader {
        Loader::default()
    }

    /// The one of `compiled` that was made from the same source, special tokens and fixed
    /// variables, or else this template.
    pub fn or_compiled(self, compiled: &[&'static dyn Template]) -> Arc<dyn Template> {
        match compiled.iter().find(|native| native.info().is_like(self.info())) {
            Some(&native) => Arc::new(native),
            None => self.0,
        }
    }
}

impl Template for Loaded {
    #[inline]
    fn info(&self) -> &Info {
        self.0.info()
    }

    #[inline]
    fn run(&self, cx: &mut Context<'_>) -> Result<()> {
        self.0.run(cx)
    }
}

/// The attribute's arguments, for a template that is loaded.
#[derive(Clone, Debug, Default)]
#[must_use]
pub struct Loader {
    settings: Settings,
    name: Option<String>,
    /// The first lint that was not known.
    unknown: Option<LevelError>,
}

fn setup_error(error: impl std::fmt::Display) -> Error {
    Error::new(ErrorKind::Setup, error)
}

impl Loader {
    /// Allows a lint, or with `"all"` every lint.
    pub fn allow(mut self, lint: &str) -> Self {
        self.unknown = self.unknown.or(self.settings.levels.allow(lint).err());
        self
    }

    /// Denies a lint, or the group `"legacy"`.
    pub fn deny(mut self, lint: &str) -> Self {
        self.unknown = self.unknown.or(self.settings.levels.deny(lint).err());
        self
    }

    /// Folds a variable into the template. A request that contradicts it is an error.
    pub fn fixed<'a>(mut self, name: &str, value: impl Into<Variable<'a>>) -> Self {
        let value = match value.into() {
            Variable::Bool(value) => Fixed::Bool(value),
            Variable::Int(value) => Fixed::Int(value),
            Variable::Str(text) => Fixed::Str(text.to_owned()),
        };
        self.settings.fixed.retain(|(earlier, _)| earlier != name);
        self.settings.fixed.push((name.to_owned(), value));
        self
    }

    /// Refuses a template that is not proved append-only.
    pub fn append_only(mut self) -> Self {
        self.settings.append_only = true;
        self
    }

    /// Picks one of a model's named templates.
    pub fn name(mut self, name: &str) -> Self {
        self.name = Some(name.to_owned());
        self
    }

    /// Loads Jinja source.
    ///
    /// # Errors
    /// If a lint is unknown, or the template has a finding that is denied.
    pub fn source(&self, source: impl AsRef<str>) -> Result<Loaded> {
        self.load(&Model::from_source("template", source))
    }

    /// Loads what [`Loaded::from_path`] does.
    ///
    /// # Errors
    /// If the files cannot be read, or as [`source`](Self::source).
    pub fn path(&self, path: impl AsRef<Path>) -> Result<Loaded> {
        self.load(&Model::read(path, self.name.as_deref()).map_err(setup_error)?)
    }

    fn load(&self, model: &Model) -> Result<Loaded> {
        if let Some(unknown) = &self.unknown {
            return Err(setup_error(unknown));
        }
        let compiled =
            compile(model, &self.settings).map_err(|report| setup_error(report.only_denied()))?;
        Ok(Loaded(Arc::new(compiled.into_evaluator())))
    }
}
