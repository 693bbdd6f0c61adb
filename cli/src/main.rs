//! The `chat-template` command. `docs/cli.md` is its manual.

mod arguments;
mod check;
mod expand;
mod input;
mod output;
mod render;
mod replay;
mod reply;

use std::process::ExitCode;

use clap::Parser;

/// Checks, renders and expands LLM chat templates, and parses models' replies.
#[derive(Parser)]
#[command(name = "chat-template", version)]
enum Command {
    Check(check::Check),
    Render(render::Render),
    Expand(expand::Expand),
    Replay(replay::Replay),
    Reply(reply::Reply),
}

fn main() -> ExitCode {
    let result = match Command::parse() {
        Command::Check(command) => command.run(),
        Command::Render(command) => command.run(),
        Command::Expand(command) => command.run(),
        Command::Replay(command) => command.run(),
        Command::Reply(command) => command.run(),
    };
    match result {
        Ok(()) => ExitCode::SUCCESS,
        Err(error) => {
            output::complain(format_args!("error: {error:#}"));
            ExitCode::FAILURE
        }
    }
}
