//! Why a request could not be rendered.

use std::fmt::{self, Display};

/// The result of anything that reads a request or runs a template.
pub type Result<T, E = Error> = std::result::Result<T, E>;

/// The cause of an [`Error`].
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum ErrorKind {
    /// The request is malformed, or holds something that the template cannot show.
    /// [`Error::path`] says where.
    Request,
    /// The template called `raise_exception`. [`Error::message`] is its message.
    Raised,
    /// An operation failed, as it does in Python. [`Error::line`] says where.
    Failed,
    /// The request, or the work that it causes, is past one of the [`Limits`](crate::Limits).
    Limit,
    /// The server is at fault: a template does not load, or a special token was not supplied.
    Setup,
}

/// Why a request could not be rendered.
#[derive(Clone, PartialEq, Eq)]
pub struct Error(Box<Details>);

#[derive(Clone, Debug, PartialEq, Eq)]
struct Details {
    kind: ErrorKind,
    message: String,
    path: String,
    template: String,
    line: u32,
}

impl Error {
    /// An error of any kind, with no place.
    #[cold]
    pub fn new(kind: ErrorKind, message: impl Display) -> Self {
        let (message, path, template) = (message.to_string(), String::new(), String::new());
        Self(Box::new(Details { kind, message, path, template, line: 0 }))
    }

    #[cold]
    pub(crate) fn request(message: impl Display) -> Self {
        Self::new(ErrorKind::Request, message)
    }

    #[cold]
    pub(crate) fn failed(message: impl Display) -> Self {
        Self::new(ErrorKind::Failed, message)
    }

    /// `what` is past the limit that the field `name` of `Limits` sets.
    #[cold]
    pub(crate) fn limit(what: &str, name: &str, limit: impl Display) -> Self {
        Self::new(ErrorKind::Limit, format_args!("{what} the limit `{name}` of {limit}"))
    }

    /// Puts the JSON path under the key `key`.
    #[cold]
    pub(crate) fn in_field(self, key: &str) -> Self {
        self.under(key)
    }

    /// Puts the JSON path under the array index `index`.
    #[cold]
    pub(crate) fn in_item(self, index: usize) -> Self {
        self.under(&format!("[{index}]"))
    }

    /// Puts the JSON path under `messages[index]`.
    #[cold]
    pub(crate) fn in_message(self, index: usize) -> Self {
        self.in_item(index).in_field("messages")
    }

    fn under(mut self, step: &str) -> Self {
        let path = &mut self.0.path;
        if !path.is_empty() && !path.starts_with('[') {
            path.insert(0, '.');
        }
        path.insert_str(0, step);
        self
    }

    #[cold]
    fn on_line(mut self, line: u32) -> Self {
        if self.0.line == 0 && self.0.kind != ErrorKind::Request {
            self.0.line = line;
        }
        self
    }

    #[cold]
    pub(crate) fn in_template(mut self, name: &str) -> Self {
        if self.0.line != 0 {
            name.clone_into(&mut self.0.template);
        }
        self
    }

    /// The cause.
    pub fn kind(&self) -> ErrorKind {
        self.0.kind
    }

    /// What went wrong, without the place.
    pub fn message(&self) -> &str {
        &self.0.message
    }

    /// The place in the request, such as `messages[3].content`.
    pub fn path(&self) -> Option<&str> {
        Some(self.0.path.as_str()).filter(|path| !path.is_empty())
    }

    /// The file of the template that was running.
    pub fn template(&self) -> Option<&str> {
        Some(self.0.template.as_str()).filter(|name| !name.is_empty())
    }

    /// The line of the template that was running, from 1.
    pub fn line(&self) -> Option<u32> {
        Some(self.0.line).filter(|&line| line != 0)
    }

    /// Whether the client must change its request (HTTP 400) rather than the server its setup.
    pub fn is_client_error(&self) -> bool {
        self.0.kind != ErrorKind::Setup
    }
}

impl Display for Error {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let Details { kind, message, path, template, line } = &*self.0;
        // A path as deep as the nesting limit would bury the message.
        let shown = path.floor_char_boundary(200);
        if !path.is_empty() {
            let more = if shown < path.len() { "..." } else { "" };
            write!(f, "{}{more}: ", &path[..shown])?;
        } else if *line != 0 && *kind != ErrorKind::Raised {
            write!(f, "{template}:{line}: ")?;
        }
        f.write_str(message)
    }
}

impl fmt::Debug for Error {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{:?}: {self}", self.0.kind)
    }
}

impl std::error::Error for Error {}

/// Gives a failure the template line where it happened.
pub trait AtLine {
    /// Sets the line, unless the error already has one.
    #[must_use]
    fn at(self, line: u32) -> Self;
}

impl<T> AtLine for Result<T> {
    #[inline]
    fn at(self, line: u32) -> Self {
        match self {
            Ok(value) => Ok(value),
            Err(error) => Err(error.on_line(line)),
        }
    }
}
