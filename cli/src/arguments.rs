//! The arguments that several subcommands take.

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};
use std::str::FromStr;

use anyhow::{Context, Result, anyhow, bail, ensure};
use chat_template::{Error, ErrorKind, Loaded, Options};
use chat_template_compiler::{Fixed, Levels, Model, Settings};
use clap::Args;
use jiff::civil::DateTime;
use serde_json::Value;
use serde_json::value::{RawValue, to_raw_value};

use crate::input::Input;

/// The help for an argument that names a template.
pub const TEMPLATE: &str =
    "A .jinja file, a tokenizer_config.json, a chat_template.json or a model's folder";

/// The attribute's arguments that change the generated code.
#[derive(Args)]
pub struct Compilation {
    /// Choose one of a model's named templates
    #[arg(long)]
    name: Option<String>,
    /// Fold a variable into the template, as the attribute's `fixed(..)` does
    #[arg(long, value_name = "NAME=VALUE")]
    fixed: Vec<Assignment>,
}

impl Compilation {
    pub fn model(&self, path: &Path) -> Result<Model> {
        Ok(Model::read(path, self.name.as_deref())?)
    }

    pub fn settings(&self, levels: Levels) -> Result<Settings> {
        let mut settings = Settings { levels, ..Settings::default() };
        for Assignment { name, json } in &self.fixed {
            let is_new = settings.fixed.iter().all(|(earlier, _)| earlier != name);
            ensure!(is_new, "`{name}` is fixed twice");
            let value = fixed(json).with_context(|| format!("cannot fix `{name}`"))?;
            settings.fixed.push((name.clone(), value));
        }
        Ok(settings)
    }
}

fn fixed(json: &RawValue) -> Result<Fixed> {
    Ok(match serde_json::from_str(json.get())? {
        Value::Null => Fixed::None,
        Value::Bool(flag) => Fixed::Bool(flag),
        Value::Number(_) if json.get().contains(['.', 'e', 'E']) => {
            Fixed::Float(json.get().parse()?)
        }
        Value::Number(_) => Fixed::Int(json.get().parse()?),
        Value::String(text) => Fixed::Str(text),
        _ => bail!("expected a string, a number, `true`, `false` or `none`"),
    })
}

/// A template, a request, and how to render the one with the other.
#[derive(Args)]
pub struct Rendering {
    #[arg(help = TEMPLATE)]
    template: PathBuf,
    /// The JSON body of an OpenAI chat request, or - for standard input
    pub request: Input,
    /// Choose one of a model's named templates
    #[arg(long)]
    name: Option<String>,
    /// Do exactly what transformers does, with no repairs to the request
    #[arg(long)]
    verbatim: bool,
    /// Refuse a request whose repair would lose something
    #[arg(long, conflicts_with = "verbatim")]
    strict: bool,
    /// Set a variable or a special token. VALUE is JSON, or else text
    #[arg(long = "var", value_name = "NAME=VALUE")]
    variables: Vec<Assignment>,
    /// Stop the template's clock at a local time, such as 2026-03-05T14:07:09
    #[arg(long, value_name = "TIME")]
    now: Option<DateTime>,
}

impl Rendering {
    pub fn template(&self) -> Result<Loaded> {
        let mut loader = Loaded::builder().allow("all");
        if let Some(name) = &self.name {
            loader = loader.name(name);
        }
        loader.path(&self.template).context("cannot load the template")
    }

    pub fn options(&self) -> Result<Options> {
        let mut options = match (self.verbatim, self.strict) {
            (true, _) => Options::verbatim(),
            (_, true) => Options::strict(),
            _ => Options::default(),
        };
        if let Some(now) = self.now {
            options = options.now(now);
        }
        let variables = BTreeMap::from_iter(self.variables.iter().map(|it| (&it.name, &it.json)));
        options.variables_json(&serde_json::to_vec(&variables)?).context("--var")
    }

    /// A failure to render, with the files that it concerns.
    pub fn blame(&self, error: Error) -> anyhow::Error {
        let request = &self.request;
        match (error.kind(), error.template().zip(error.line())) {
            (ErrorKind::Raised, Some((template, line))) => {
                anyhow!("{request}: {template}:{line} refuses it: {error}")
            }
            (ErrorKind::Setup, _) => {
                anyhow!(
                    "{error}\nhelp: on the command line, `--var NAME=TEXT` sets a special token"
                )
            }
            _ => anyhow!("{request}: {error}"),
        }
    }
}

/// `NAME=VALUE`, where the value is JSON, one of Jinja's constants, or else text.
#[derive(Clone)]
struct Assignment {
    name: String,
    json: Box<RawValue>,
}

impl FromStr for Assignment {
    type Err = anyhow::Error;

    fn from_str(argument: &str) -> Result<Self> {
        let (name, value) = argument.split_once('=').context("expected NAME=VALUE")?;
        let is_name = !name.is_empty() && name.chars().all(|c| c.is_alphanumeric() || c == '_');
        ensure!(is_name, "{name:?} is not the name of a variable");
        // As text, `False` would be true.
        let value = match value {
            "True" => "true",
            "False" => "false",
            "None" | "none" => "null",
            other => other,
        };
        let json = serde_json::from_str(value).or_else(|_| to_raw_value(value))?;
        Ok(Self { name: name.into(), json })
    }
}
