//! `chat-template reply`.

use anyhow::{Context, Result, bail};
use chat_template::reply::{Format, Parser, Stop, Tools};
use clap::Args;

use crate::input::Input;
use crate::output::{complain, print_json};

/// Read a model's reply on standard input, and print the OpenAI assistant message
#[derive(Args)]
pub struct Reply {
    /// How the model marks reasoning and tool calls: qwen3_xml or hy3
    #[arg(long)]
    format: Format,
    /// A JSON array of tools, or a request that has one. Their schemas type the arguments
    #[arg(long, value_name = "TOOLS.json")]
    tools: Option<Input>,
    /// What each of hy3's markers has before its `>`: `:opensource` for Hy3, none for Hy3-preview
    #[arg(long, value_name = "SUFFIX")]
    marker_suffix: Option<String>,
    /// The prompt left a think block open, so the reply starts in reasoning
    #[arg(long)]
    in_reasoning: bool,
    /// The reply was cut short, as by a token limit
    #[arg(long)]
    truncated: bool,
}

impl Reply {
    pub fn run(self) -> Result<()> {
        let format = match &self.marker_suffix {
            Some(suffix) => self.format.with_marker_suffix(suffix)?,
            None => self.format,
        };
        let tools = match &self.tools {
            Some(Input::Stdin) => bail!("--tools must be a file: standard input has the reply"),
            Some(file) => {
                Tools::from_json(file.read()?.as_bytes()).with_context(|| file.to_string())?
            }
            None => Tools::default(),
        };
        let reply = Input::Stdin.read()?;
        if format.to_string() == "hy3" && reply.contains(":opensource>") {
            complain("warning: Hy3's markers are read as text without --marker-suffix :opensource");
        }
        let mut parser = Parser::new(format, tools);
        parser.start_in_reasoning(self.in_reasoning);
        parser.push(&reply);
        parser.finish(if self.truncated { Stop::Length } else { Stop::EndOfTurn });
        print_json(parser.message())
    }
}
