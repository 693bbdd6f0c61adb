//! A template's verdict, with the line responsible and the variable that would cure it.

use std::fmt;

use chat_template_runtime::Verdict;

use crate::diagnostic::{Finding, Lint};
use crate::ir::Program;
use crate::model::Model;
use crate::settings::{Fixed, Settings};
use crate::syntax::ast::Block;
use crate::verdict::{self, Proof};
use crate::{lint, lower, passes};

/// Each variable that is tried as a cure costs two compilations.
const MAX_CANDIDATES: usize = 32;

/// What new messages can change in a template's prompts.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct Explanation {
    /// For every request that the template accepts. This is the compiled type's verdict.
    pub any_request: Judgement,
    /// For requests that set only `messages`, `tools` and `add_generation_prompt`.
    pub no_variables: Judgement,
}

/// A verdict, and why it is not append-only.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct Judgement {
    /// The best that could be proved.
    pub verdict: Verdict,
    /// `None` if the verdict is append-only.
    pub cause: Option<Cause>,
    /// What would make it append-only, if one variable can.
    pub cure: Option<Cure>,
}

/// The place that lets a new message change earlier text. It prints as `file:line: reason`.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Cause {
    /// The template's name.
    pub file: String,
    /// From 1.
    pub line: u32,
    /// What the template does there.
    pub reason: &'static str,
}

/// A variable to fix. It prints as the attribute's argument, `fixed(name = value)`.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Cure {
    /// Its name.
    pub variable: String,
    /// The value under which the template is append-only.
    pub value: bool,
}

/// A model whose templates have parsed.
pub(crate) struct Case<'c> {
    pub(crate) model: &'c Model,
    pub(crate) trees: &'c [Block],
    pub(crate) settings: &'c Settings,
}

#[derive(Clone, Copy, PartialEq)]
enum Requests {
    Any,
    NoVariables,
}

impl Case<'_> {
    /// `program` is the model's, as it was lowered.
    pub(crate) fn explain(&self, program: Program) -> Explanation {
        Explanation {
            any_request: self.judge(program.clone(), Requests::Any),
            no_variables: self.judge(program, Requests::NoVariables),
        }
    }

    /// The error for `append_only`, with its template's index.
    pub(crate) fn refusal(&self, proof: &Proof) -> Option<(usize, Finding)> {
        let (place, reason) = proof.cause?;
        let message = format!("the template is {}, not append-only: {reason}", proof.verdict);
        let help = match self.cure(Requests::Any) {
            Some(cure) => format!("it is append-only with `{cure}`"),
            None => "make a message's text depend only on it and the messages before it".to_owned(),
        };
        Some((place.source, Finding::new(Lint::NotAppendOnly, place.span, message).help(help)))
    }

    fn judge(&self, program: Program, requests: Requests) -> Judgement {
        let Proof { verdict, cause, .. } = prove(program, requests);
        let cause = cause.map(|(place, reason)| {
            let file = self.model.templates[place.source].name.clone();
            Cause { file, line: place.line, reason }
        });
        Judgement { verdict, cure: cause.as_ref().and_then(|_| self.cure(requests)), cause }
    }

    fn cure(&self, requests: Requests) -> Option<Cure> {
        let is_candidate = |name: &String| {
            !["messages", "documents"].contains(&name.as_str())
                && !verdict::ALWAYS_FREE.contains(&name.as_str())
                && !name.ends_with("_token")
                && self.settings.fixed.iter().all(|(fixed, _)| fixed != name)
        };
        let names = lint::usage(self.model).variables.into_iter().filter(is_candidate);
        let mut trials = names
            .take(MAX_CANDIDATES)
            .flat_map(|name| [true, false].map(|value| Cure { variable: name.clone(), value }));
        trials.find(|cure| {
            let mut settings = self.settings.clone();
            settings.fixed.push((cure.variable.clone(), Fixed::Bool(cure.value)));
            lower::lower(self.model, self.trees, &settings).is_ok_and(|program| {
                let proof = prove(program, requests);
                proof.verdict == Verdict::AppendOnly && proof.can_succeed
            })
        })
    }
}

fn prove(mut program: Program, requests: Requests) -> Proof {
    if requests == Requests::NoVariables {
        verdict::unset_variables(&mut program);
    }
    passes::optimise(&mut program);
    verdict::prove(&program)
}

impl fmt::Display for Cause {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{}:{}: {}", self.file, self.line, self.reason)
    }
}

impl fmt::Display for Cure {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "fixed({} = {})", self.variable, self.value)
    }
}
