//! Rules about variables and message fields.

use super::builtins::FUNCTIONS;
use super::scopes::ScopeKind;
use super::shape::Shape;
use super::walk::Linter;
use crate::diagnostic::{Lint, closest};
use crate::syntax::ast::{Expr, Span};

const USUAL_VARIABLES: &[&str] = &[
    "add_generation_prompt",
    "bos_token",
    "documents",
    "enable_thinking",
    "eos_token",
    "messages",
    "reasoning_effort",
    "tools",
];

const USUAL_FIELDS: &[&str] = &[
    "content",
    "function_call",
    "name",
    "reasoning",
    "reasoning_content",
    "role",
    "thinking",
    "tool_call_id",
    "tool_calls",
];

/// How many set names, and how many unset ones, are compared. It bounds the cost of all pairs.
const MOST_CANDIDATES: usize = 256;

impl<'a> Linter<'a> {
    pub(super) fn read(&mut self, name: &'a str, span: Span) {
        self.check_ended(name, span);
        if self.scopes.is_earlier_parameter(name) {
            let message = format!("in minijinja a default cannot see the parameter `{name}`");
            self.report(
                Lint::DependentDefault,
                span,
                message,
                "default to `none`, and choose in the macro's body",
            );
        }
        match name {
            _ if self.scopes.get(name).is_some() => {}
            "self" | "lipsum" => {
                let message = format!("Jinja's own `{name}` is not supported");
                self.report(Lint::Unsupported, span, message, "choose another name");
            }
            _ if !self.scopes.in_macro() => _ = self.unset.entry(name).or_insert(span),
            "caller" => {}
            "varargs" | "kwargs" => {
                let message = format!("minijinja's macros have no `{name}`");
                self.report(
                    Lint::PythonOnly,
                    span,
                    message,
                    "pass a list or a dict as a parameter",
                );
            }
            _ => _ = self.unset_in_macros.entry(name).or_insert(span),
        }
    }

    fn check_ended(&mut self, name: &str, read: Span) {
        let Some((scope, set)) = self.scopes.take_ended(name) else { return };
        let (lint, place) = match scope {
            ScopeKind::Loop => (Lint::LostSet, "loop"),
            _ => (Lint::LeakingSet, "block"),
        };
        let line = self.source.line(read);
        let message =
            format!("this `{name}` ends with its {place}, so line {line} does not see it");
        self.report(
            lint,
            set,
            message,
            format!("keep it in a namespace: `{{% set ns.{name} = .. %}}`"),
        );
    }

    pub(super) fn check_assigned_name(&mut self, name: &str, tag: Span) {
        if matches!(name, "self" | "loop") {
            self.report(
                Lint::PythonSyntax,
                tag,
                format!("minijinja reserves `{name}`"),
                "choose another name",
            );
        }
    }

    pub(super) fn check_assigned_field(&mut self, namespace: &'a str, field: &'a str, tag: Span) {
        self.read(namespace, tag);
        self.check_field_name(field, tag);
        if self.filter_reads.iter().any(|reads| reads.contains(&(namespace, field))) {
            let message = format!(
                "minijinja runs the loop's `if` on every item before `{namespace}.{field}` changes"
            );
            self.report(
                Lint::ChangingLoopFilter,
                tag,
                message,
                "move the `if` into the loop's body",
            );
        }
    }

    pub(super) fn check_field_name(&mut self, field: &str, span: Span) {
        if field.starts_with('_') {
            let message = format!("transformers refuses the namespace field `{field}`");
            self.report(Lint::UnderscoreField, span, message, "remove the leading underscore");
        }
    }

    pub(super) fn note_field(&mut self, subject: &Expr, field: &'a str, span: Span) {
        if self.shape(subject) == Shape::Message {
            self.message_fields.entry(field).or_insert(span);
        }
    }

    /// The request's variables that the finished walk read, and where.
    pub(super) fn variables(&self) -> impl Iterator<Item = (&'a str, Span)> {
        let in_macros = self.unset_in_macros.iter().filter(|(name, _)| {
            !self.unset.contains_key(*name)
                && (self.scopes.get(name).is_none() || USUAL_VARIABLES.contains(name))
        });
        let read = self.unset.iter().chain(in_macros).map(|(&name, &span)| (name, span));
        read.filter(|(name, _)| !FUNCTIONS.contains(name))
    }

    /// The rules that need the whole template.
    pub(super) fn check_spelling(&mut self) {
        let own = Vec::from_iter(self.scopes.ever_set.iter().copied().take(MOST_CANDIDATES));
        for (name, span) in Vec::from_iter(self.variables().take(MOST_CANDIDATES)) {
            let usual = USUAL_VARIABLES.contains(&name) || name.ends_with("_token");
            let own = if self.optional.contains(name) { &[] } else { &own[..] };
            if !usual
                && !self.scopes.ever_set.contains(name)
                && let Some(near) = closest(name, USUAL_VARIABLES.iter().chain(own).copied())
            {
                self.report(
                    Lint::MisspeltVariable,
                    span,
                    format!("nothing sets `{name}`"),
                    did_you_mean(near),
                );
            }
        }
        for (name, span) in self.message_fields.clone() {
            if let Some(near) =
                closest(name, USUAL_FIELDS.iter().copied()).filter(|&near| near != name)
            {
                self.report(
                    Lint::MisspeltField,
                    span,
                    format!("messages have no `{name}`"),
                    did_you_mean(near),
                );
            }
        }
        for (index, (name, span)) in std::mem::take(&mut self.unset_calls).into_iter().enumerate() {
            if !self.scopes.ever_set.contains(name) {
                let own = if index < MOST_CANDIDATES { &own[..] } else { &[] };
                let near = closest(name, FUNCTIONS.iter().chain(own).copied());
                let help = near.map_or_else(|| "define it as a macro".into(), did_you_mean);
                self.report(
                    Lint::UnknownFunction,
                    span,
                    format!("there is no function or macro `{name}`"),
                    help,
                );
            }
        }
    }
}

pub(super) fn did_you_mean(name: &str) -> String {
    format!("did you mean `{name}`?")
}
