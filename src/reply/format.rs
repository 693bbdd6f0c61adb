//! The names of the reply formats.

use std::fmt::{self, Display};
use std::str::FromStr;

use chat_template_runtime::{Error, ErrorKind};

/// How a model marks its reasoning and its tool calls.
///
/// It parses from `qwen3_xml` (or `qwen3_coder`), and from `hy3` followed by the marker suffix, if
/// there is one: `hy3:opensource`.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Format {
    /// Qwen 3.5, Qwen 3.6 and Qwen3-Coder: `<tool_call><function=NAME><parameter=KEY>`.
    Qwen3Xml,
    /// Hy3 and Hy3-preview: `<tool_calls><tool_call>NAME<tool_sep><arg_key>KEY`.
    Hy3 {
        /// What each marker has before its `>`: `:opensource` for Hy3, nothing for Hy3-preview.
        marker_suffix: String,
    },
}

impl Format {
    /// This format with another marker suffix.
    ///
    /// # Errors
    ///
    /// If the format's markers take no suffix, or the suffix has an angle bracket or whitespace.
    pub fn with_marker_suffix(self, suffix: &str) -> Result<Self, Error> {
        if suffix.contains(|c: char| c == '<' || c == '>' || c.is_whitespace()) {
            return Err(setup(format_args!(
                "the marker suffix {suffix:?} has an angle bracket or whitespace"
            )));
        }
        match self {
            Self::Hy3 { .. } => Ok(Self::Hy3 { marker_suffix: suffix.to_owned() }),
            _ if suffix.is_empty() => Ok(self),
            _ => Err(setup(format_args!("the reply format `{self}` takes no marker suffix"))),
        }
    }
}

impl FromStr for Format {
    type Err = Error;

    fn from_str(text: &str) -> Result<Self, Error> {
        let (name, suffix) = text.split_at(text.find(':').unwrap_or(text.len()));
        match name {
            "qwen3_xml" | "qwen3_coder" => Self::Qwen3Xml.with_marker_suffix(suffix),
            "hy3" => Self::Hy3 { marker_suffix: String::new() }.with_marker_suffix(suffix),
            _ => Err(setup(format_args!(
                "unknown reply format `{text}`: expected `qwen3_xml`, `hy3` or `hy3:SUFFIX`"
            ))),
        }
    }
}

impl Display for Format {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Qwen3Xml => f.write_str("qwen3_xml"),
            Self::Hy3 { marker_suffix } => write!(f, "hy3{marker_suffix}"),
        }
    }
}

fn setup(message: impl Display) -> Error {
    Error::new(ErrorKind::Setup, message)
}
