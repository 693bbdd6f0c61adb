//! `chat-template expand`.

use std::path::PathBuf;

use anyhow::{Context, Result, anyhow};
use chat_template_compiler::{Levels, compile};
use clap::Args;
use quote::{format_ident, quote};

use crate::arguments::{Compilation, TEMPLATE};
use crate::output::print;

/// Print the Rust that the attribute generates for a template
#[derive(Args)]
pub struct Expand {
    #[arg(help = TEMPLATE)]
    template: PathBuf,
    #[command(flatten)]
    compilation: Compilation,
}

impl Expand {
    pub fn run(self) -> Result<()> {
        let settings = self.compilation.settings(Levels::allow_all())?;
        let compiled = compile(&self.compilation.model(&self.template)?, &settings)
            .map_err(|report| anyhow!("cannot compile {}\n\n{report}", self.template.display()))?;
        let name = format_ident!("ChatTemplate");
        let items = compiled.emit(&name, &quote!(::chat_template));
        let file = syn::parse2(quote!(pub struct #name; #items));
        print(&prettyplease::unparse(&file.context("the generated code does not parse")?))
    }
}
