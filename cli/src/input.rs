//! Reads a file or standard input as text.

use std::ffi::OsString;
use std::fmt::{self, Display};
use std::io::{self, Read};
use std::path::PathBuf;

use anyhow::{Context, Result, anyhow};
use chat_template_compiler::decode;

/// A file, or standard input if the argument is `-`. It displays as errors name it.
#[derive(Clone, PartialEq)]
pub enum Input {
    Stdin,
    File(PathBuf),
}

impl Input {
    /// The text, which is UTF-8 unless a byte order mark says UTF-16, as PowerShell's does.
    pub fn read(&self) -> Result<String> {
        let bytes = self.bytes().with_context(|| self.to_string())?;
        decode(&bytes).map_err(|problem| anyhow!("{self}: {problem}"))
    }

    fn bytes(&self) -> io::Result<Vec<u8>> {
        match self {
            Self::Stdin => {
                let mut bytes = Vec::new();
                io::stdin().read_to_end(&mut bytes).map(|_| bytes)
            }
            Self::File(path) => std::fs::read(path),
        }
    }
}

impl From<OsString> for Input {
    fn from(argument: OsString) -> Self {
        if argument == "-" { Self::Stdin } else { Self::File(argument.into()) }
    }
}

impl Display for Input {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Stdin => f.write_str("standard input"),
            Self::File(path) => path.display().fmt(f),
        }
    }
}
