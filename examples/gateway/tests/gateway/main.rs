//! The gateway on loopback, in front of an upstream that follows a script.

mod client;
mod command;
mod failures;
mod prompts;
mod setup;
