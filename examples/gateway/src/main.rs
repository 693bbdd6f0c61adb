//! The gateway's command line.

use std::error::Error;
use std::path::PathBuf;
use std::process::ExitCode;
use std::sync::Arc;
use std::time::Duration;

use axum::serve::ListenerExt;
use chat_template::reply::Format;
use chat_template::templates::{Hy3, Qwen36};
use chat_template::tokens::HfTokenizer;
use chat_template::{Loaded, Template};
use chat_template_gateway::{Model, Upstream, router};
use lexopt::prelude::*;
use tokio::net::TcpListener;

const USAGE: &str = "\
Usage: gateway --upstream URL [OPTION]...
  --upstream URL    the engine that serves /v1/completions, as http://HOST:PORT
  --tokenizer FILE  the model's tokenizer.json, to send token ids and not a string
  --template PATH   a .jinja file or a model's folder (default: the bundled Qwen 3.6)
  --format NAME     of replies, needed with --template: qwen3_xml, hy3 or hy3:SUFFIX
  --listen ADDRESS  default 127.0.0.1:3000
  --cache-mib N     memory for conversations (default 256)
  --timeout S       how long the upstream may stay silent (default 600)";

type Result<T> = std::result::Result<T, Box<dyn Error>>;

struct Arguments {
    upstream: Upstream,
    tokenizer: Option<PathBuf>,
    template: Option<PathBuf>,
    format: Format,
    listen: String,
    cache_bytes: usize,
}

/// `None` asks for help.
fn arguments() -> Result<Option<Arguments>> {
    let (mut upstream, mut tokenizer, mut template, mut format) = (None, None, None, None);
    let (mut listen, mut cache_mib, mut timeout) = ("127.0.0.1:3000".to_owned(), 256_usize, 600);
    let mut parser = lexopt::Parser::from_env();
    while let Some(argument) = parser.next()? {
        match argument {
            Long("upstream") => upstream = Some(parser.value()?.string()?),
            Long("tokenizer") => tokenizer = Some(parser.value()?.into()),
            Long("template") => template = Some(parser.value()?.into()),
            Long("format") => format = Some(parser.value()?.parse()?),
            Long("listen") => listen = parser.value()?.string()?,
            Long("cache-mib") => cache_mib = parser.value()?.parse()?,
            Long("timeout") => timeout = parser.value()?.parse()?,
            Short('h') | Long("help") => return Ok(None),
            _ => return Err(argument.unexpected().into()),
        }
    }
    let address = upstream.ok_or("--upstream is required")?;
    let upstream = Upstream::new(&address, Duration::from_secs(timeout))?;
    let format = format.or(template.is_none().then_some(Format::Qwen3Xml));
    let format = format.ok_or("--template needs --format")?;
    let cache_bytes = cache_mib.saturating_mul(1 << 20);
    Ok(Some(Arguments { upstream, tokenizer, template, format, listen, cache_bytes }))
}

#[tokio::main]
async fn run() -> Result<()> {
    let Some(arguments) = arguments().map_err(|error| format!("{error}\n\n{USAGE}"))? else {
        println!("{USAGE}");
        return Ok(());
    };
    let Arguments { upstream, tokenizer, template, format, listen, cache_bytes } = arguments;
    let template: Arc<dyn Template> = match template {
        Some(path) => Loaded::from_path(path)?.or_compiled(&[&Qwen36, &Hy3]),
        None => Arc::new(Qwen36),
    };
    let tokenizer = tokenizer.map(HfTokenizer::from_file).transpose()?;
    if tokenizer.is_none() {
        eprintln!("warning: with no --tokenizer, text in a request can forge control tokens");
    }
    let model = Model::new(template, tokenizer, format, cache_bytes)?;

    let listener = TcpListener::bind(&listen).await;
    let listener = listener.map_err(|cause| format!("cannot listen on {listen}: {cause}"))?;
    println!("listening on http://{}", listener.local_addr()?);
    // Chunks are small, and each should leave at once.
    let listener = listener.tap_io(|connection| _ = connection.set_nodelay(true));
    Ok(axum::serve(listener, router(Arc::new(model), upstream)).await?)
}

fn main() -> ExitCode {
    let Err(error) = run() else { return ExitCode::SUCCESS };
    eprintln!("error: {error}");
    ExitCode::from(2)
}
