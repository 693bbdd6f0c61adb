//! `chat-template render`.

use std::path::PathBuf;

use anyhow::Result;
use chat_template::tokens::{Encoder, HfTokenizer};
use chat_template::{Renderer, Request};
use clap::Args;

use crate::arguments::Rendering;
use crate::output::{complain, print};

/// Print the prompt for a request, exactly, with no newline added
#[derive(Args)]
pub struct Render {
    #[command(flatten)]
    rendering: Rendering,
    /// Print the token ids as a JSON array. Control tokens in the request stay text
    #[arg(long, value_name = "TOKENIZER.json")]
    tokenizer: Option<PathBuf>,
    /// Let control tokens in the request become their ids
    #[arg(long, requires = "tokenizer")]
    trust_request: bool,
}

impl Render {
    pub fn run(self) -> Result<()> {
        let (template, options) = (self.rendering.template()?, self.rendering.options()?);
        let body = self.rendering.request.read()?;
        let blame = |error| self.rendering.blame(error);
        if let Some(path) = &self.tokenizer {
            let encoder = Encoder::with_options(template, HfTokenizer::from_file(path)?, options)?;
            let mut renderer = encoder.trust_request(self.trust_request).renderer();
            let ids = renderer.render_json(body.as_bytes()).map_err(blame)?;
            print(&(serde_json::to_string(ids)? + "\n"))?;
            self.warn_of_losses(renderer.text().request());
        } else {
            let mut renderer = Renderer::with_options(template, options);
            print(renderer.render_json(body.as_bytes()).map_err(blame)?)?;
            self.warn_of_losses(renderer.request());
        }
        Ok(())
    }

    fn warn_of_losses(&self, request: &Request) {
        for repair in request.repairs().iter().filter(|repair| repair.kind().is_lossy()) {
            complain(format_args!("warning: {}: {repair}", self.rendering.request));
        }
    }
}
