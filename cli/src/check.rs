//! `chat-template check`.

use std::collections::BTreeSet;
use std::fmt::{self, Display};
use std::path::{Path, PathBuf};

use anyhow::{Result, ensure};
use chat_template_compiler::{Judgement, Levels, Located, Settings, compile, explain, usage};
use clap::{Args, ValueEnum};
use serde::Serialize;

use crate::arguments::{Compilation, TEMPLATE};
use crate::output::{print, print_json};

/// Show a template's findings, what it reads, and what a new message may change in its prompt
#[derive(Args)]
pub struct Check {
    #[arg(value_name = "PATH", required = true, help = TEMPLATE)]
    paths: Vec<PathBuf>,
    /// How to print the results
    #[arg(long, value_enum, default_value_t)]
    format: Format,
    /// Silence a lint, a group (subset, legacy, advice) or all
    #[arg(long, value_name = "LINT", value_delimiter = ',')]
    allow: Vec<String>,
    /// Fail on a lint, a group or all
    #[arg(long, value_name = "LINT", value_delimiter = ',')]
    deny: Vec<String>,
    /// Fail unless the template is proved append-only
    #[arg(long)]
    append_only: bool,
    #[command(flatten)]
    compilation: Compilation,
}

#[derive(Clone, Copy, Default, ValueEnum)]
enum Format {
    #[default]
    Text,
    Json,
}

impl Check {
    pub fn run(self) -> Result<()> {
        let mut settings = self.compilation.settings(Levels::default())?;
        self.allow.iter().try_for_each(|id| settings.levels.allow(id))?;
        self.deny.iter().try_for_each(|id| settings.levels.deny(id))?;
        settings.append_only = self.append_only;

        let results = Vec::from_iter(self.paths.iter().map(|path| self.check(path, &settings)));
        match self.format {
            Format::Text => {
                print(&Vec::from_iter(results.iter().map(Checked::to_string)).join("\n"))?
            }
            Format::Json => print_json(&results)?,
        }
        let failed = Vec::from_iter(results.iter().filter(|it| !it.ok).map(|it| &*it.path));
        ensure!(failed.is_empty(), "the check failed for {}", failed.join(", "));
        Ok(())
    }

    fn check(&self, path: &Path, settings: &Settings) -> Checked {
        let unread = Checked { path: path.display().to_string(), ..Checked::default() };
        let model = match self.compilation.model(path) {
            Ok(model) => model,
            Err(error) => return Checked { error: Some(error.to_string()), ..unread },
        };
        let report = compile(&model, settings).map_or_else(|report| report, |it| it.report);
        let usage = usage(&model);
        let explanation = explain(&model, settings).ok();
        Checked {
            ok: !report.is_denied(),
            findings: report.findings().map(Finding::from).collect(),
            excerpts: report.to_string(),
            variables: usage.variables,
            message_fields: usage.message_fields,
            any_request: explanation.as_ref().map(|it| Verdict::from(&it.any_request)),
            no_variables: explanation.as_ref().map(|it| Verdict::from(&it.no_variables)),
            ..unread
        }
    }
}

/// All that is known of one path.
#[derive(Default, Serialize)]
struct Checked {
    path: String,
    ok: bool,
    /// Why it could not be read.
    error: Option<String>,
    findings: Vec<Finding>,
    /// The findings as the compiler shows them.
    #[serde(skip)]
    excerpts: String,
    variables: BTreeSet<String>,
    message_fields: BTreeSet<String>,
    any_request: Option<Verdict>,
    no_variables: Option<Verdict>,
}

impl Display for Checked {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        if let Some(error) = &self.error {
            return writeln!(f, "error: {error}");
        }
        if !self.excerpts.is_empty() {
            writeln!(f, "{}\n", self.excerpts)?;
        }
        writeln!(f, "{}: {}", self.path, if self.ok { "ok" } else { "denied" })?;
        let (Some(any_request), Some(no_variables)) = (&self.any_request, &self.no_variables)
        else {
            return Ok(());
        };
        writeln!(f, "  variables: {}", list(&self.variables))?;
        writeln!(f, "  message fields: {}", list(&self.message_fields))?;
        writeln!(f, "  verdict: {any_request}")?;
        writeln!(f, "  verdict for requests that set no variable: {no_variables}")
    }
}

fn list(names: &BTreeSet<String>) -> String {
    if names.is_empty() { "(none)".into() } else { Vec::from_iter(names.clone()).join(", ") }
}

#[derive(Serialize)]
struct Finding {
    id: &'static str,
    group: &'static str,
    denied: bool,
    file: String,
    line: u32,
    column: usize,
    message: String,
    help: Option<String>,
}

impl From<Located<'_>> for Finding {
    fn from(finding: Located<'_>) -> Self {
        Self {
            id: finding.lint().id(),
            group: finding.lint().group().id(),
            denied: finding.is_denied(),
            file: finding.file().into(),
            line: finding.line(),
            column: finding.column(),
            message: finding.message().into(),
            help: finding.help().map(String::from),
        }
    }
}

#[derive(Serialize)]
struct Verdict {
    verdict: String,
    cause: Option<Cause>,
    cure: Option<String>,
}

#[derive(Serialize)]
struct Cause {
    file: String,
    line: u32,
    reason: &'static str,
}

impl From<&Judgement> for Verdict {
    fn from(Judgement { verdict, cause, cure, .. }: &Judgement) -> Self {
        Self {
            verdict: verdict.to_string(),
            cause: cause.clone().map(|it| Cause {
                file: it.file,
                line: it.line,
                reason: it.reason,
            }),
            cure: cure.as_ref().map(ToString::to_string),
        }
    }
}

impl Display for Verdict {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&self.verdict)?;
        if let Some(Cause { file, line, reason }) = &self.cause {
            write!(f, "\n    cause: {file}:{line}: {reason}")?;
        }
        if let Some(cure) = &self.cure {
            write!(f, "\n    cure: it is append-only with `{cure}`")?;
        }
        Ok(())
    }
}
