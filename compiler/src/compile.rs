//! The steps from a model's templates to a program that can be run or emitted.

use std::fmt;

use chat_template_runtime::{Context, Info, Profile, Result, Template, Variant, Verdict};

use crate::diagnostic::{Finding, Report};
use crate::eval::Executable;
use crate::explain::{Case, Explanation};
use crate::ir::{Literals, Program};
use crate::model::Model;
use crate::settings::Settings;
use crate::syntax::ast::Block;
use crate::{lint, lower, passes, syntax, verdict};

/// A model's templates, checked and optimised.
pub struct Compiled {
    /// The findings that did not stop the build.
    pub report: Report,
    #[cfg_attr(not(feature = "emit"), allow(dead_code))]
    program: Program,
    evaluator: Evaluator,
}

/// Runs a compiled program without generating code.
pub struct Evaluator {
    info: Info,
    executable: Executable,
}

/// Parses, checks and optimises a model's templates.
///
/// # Errors
/// Every finding, if the settings deny any of them.
pub fn compile(model: &Model, settings: &Settings) -> Result<Compiled, Report> {
    let (trees, mut program, mut report) = read(model, settings)?;
    // Only `append_only` can add an error from here on.
    if report.is_denied() && !settings.append_only {
        return Err(report);
    }
    passes::optimise(&mut program);
    let proof = verdict::prove(&program);
    let verdict = proof.verdict;
    if settings.append_only
        && let Some((source, finding)) = (Case { model, trees: &trees, settings }).refusal(&proof)
    {
        report.push(&model.templates[source], finding, &settings.levels);
    }
    for (source, finding) in passes::finish(&mut program) {
        report.push(&model.templates[source], finding, &settings.levels);
    }
    if report.is_denied() {
        return Err(report);
    }
    Ok(Compiled { report, evaluator: Evaluator::new(model, settings, &program, verdict), program })
}

/// The verdicts of a model's templates, with their causes and cures. Denied lints do not stop it.
///
/// # Errors
/// Every finding, if a template cannot be compiled whatever is allowed.
pub fn explain(model: &Model, settings: &Settings) -> Result<Explanation, Report> {
    let (trees, program, _) = read(model, settings)?;
    Ok(Case { model, trees: &trees, settings }.explain(program))
}

/// Parses, lints and lowers a model's templates.
fn read(model: &Model, settings: &Settings) -> Result<(Vec<Block>, Program, Report), Report> {
    let mut report = Report::default();
    let mut add = |(source, finding): (usize, Finding)| {
        report.push(&model.templates[source], finding, &settings.levels);
    };
    let mut trees = Vec::new();
    for (index, source) in model.templates.iter().enumerate() {
        match syntax::parse(source) {
            Ok(tree) => {
                lint::check(source, &tree).into_iter().for_each(|finding| add((index, finding)));
                trees.push(tree);
            }
            Err(finding) => add((index, finding)),
        }
    }
    if trees.len() < model.templates.len() {
        return Err(report);
    }
    match lower::lower(model, &trees, settings) {
        Ok(program) => Ok((trees, program, report)),
        Err(findings) => {
            findings.into_iter().for_each(add);
            Err(report)
        }
    }
}

impl Compiled {
    /// The template, to run as it is.
    pub fn into_evaluator(self) -> Evaluator {
        self.evaluator
    }

    /// The items that make the type `name` a template. `root` is the path of `chat_template`.
    #[cfg(feature = "emit")]
    pub fn emit(
        &self,
        name: &proc_macro2::Ident,
        root: &proc_macro2::TokenStream,
    ) -> proc_macro2::TokenStream {
        crate::emit::emit(&self.program, &self.evaluator.info, name, root)
    }
}

impl Evaluator {
    fn new(model: &Model, settings: &Settings, program: &Program, verdict: Verdict) -> Self {
        let mut literals = Literals::default();
        let executable = Executable::new(program, &mut literals);
        let variants = [0, model.templates.len() - 1].map(|index| Variant {
            name: model.templates[index].name.clone().into(),
            source: model.templates[index].text.clone().into(),
            profile: Profile::default(),
        });
        let special_tokens =
            model.special_tokens.iter().map(|(name, _)| name.clone().into()).collect();
        let is_read = |name: &String| model.templates.iter().any(|it| it.text.contains(name));
        let tokens = model
            .special_tokens
            .iter()
            .filter(|(name, _)| is_read(name))
            .map(|it| format!("{it:?}"));
        let absent = model.absent_tokens.iter().filter(|name| is_read(name));
        let tokens = tokens.chain(absent.map(|name| format!("{name:?}")));
        let mut constants: Vec<_> =
            tokens.chain(settings.fixed.iter().map(|it| format!("{it:?}"))).collect();
        constants.sort();
        let info = Info {
            literals: literals.text.into(),
            constants: constants.concat().into(),
            variants,
            special_tokens,
            verdict,
            sites: program.sites,
        };
        let mut evaluator = Self { info, executable };
        let profiles = [0, 1].map(|variant| Profile::probe(&evaluator, variant));
        evaluator
            .info
            .variants
            .iter_mut()
            .zip(profiles)
            .for_each(|(it, profile)| it.profile = profile);
        evaluator
    }
}

impl Template for Evaluator {
    #[inline]
    fn info(&self) -> &Info {
        &self.info
    }

    #[inline]
    fn run(&self, cx: &mut Context<'_>) -> Result<()> {
        self.executable.run(cx).map(drop)
    }
}

impl fmt::Debug for Evaluator {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Evaluator")
            .field("name", &self.info.variants[0].name)
            .finish_non_exhaustive()
    }
}
