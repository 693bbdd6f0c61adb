//! Writes to the standard streams. Unlike `print!`, it does not panic when the reader has gone.

use std::fmt::Display;
use std::io::{self, ErrorKind, Write};

use anyhow::{Context, Result};

/// Prints `text` byte for byte.
pub fn print(text: &str) -> Result<()> {
    write(io::stdout(), text)
}

/// Prints `text` with its colours on a terminal, and without them elsewhere.
pub fn print_styled(text: &str) -> Result<()> {
    write(anstream::stdout(), text)
}

/// Prints indented JSON and a newline.
pub fn print_json(value: &impl serde::Serialize) -> Result<()> {
    print(&(serde_json::to_string_pretty(value)? + "\n"))
}

/// Prints a line on standard error.
pub fn complain(message: impl Display) {
    // There is nowhere left to report a failure.
    _ = writeln!(io::stderr(), "{message}");
}

fn write(mut stream: impl Write, text: &str) -> Result<()> {
    match stream.write_all(text.as_bytes()).and_then(|()| stream.flush()) {
        // `head` has all that it wanted, and the exit status still tells how the command went.
        Err(error) if error.kind() == ErrorKind::BrokenPipe => Ok(()),
        result => result.context("cannot write to standard output"),
    }
}
