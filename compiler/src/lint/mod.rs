//! Finds what is outside the safe subset, breaks older engines or is probably a mistake.
//!
//! One walk of the tree keeps track of names and guards, and asks each family of rules about
//! each node.

mod blocks;
mod builtins;
mod calls;
mod guards;
mod names;
mod scopes;
mod shape;
mod values;
mod walk;

use std::collections::BTreeSet;

use crate::diagnostic::{Finding, Lint};
use crate::model::Model;
use crate::syntax::ast::{Block, Span};
use crate::syntax::{self, Source};
use walk::Linter;

/// Every finding in a template, at any level.
pub(crate) fn check(source: &Source, block: &Block) -> Vec<Finding> {
    let mut findings = Linter::run(source, block).findings;
    findings.extend(syntax::python_only(source));
    findings.extend(byte_order_mark(source));
    findings
}

fn byte_order_mark(source: &Source) -> Option<Finding> {
    let message = "the file starts with a byte order mark, which is printed in every prompt";
    source.text.starts_with('\u{feff}').then(|| {
        Finding::new(Lint::ByteOrderMark, Span::default(), message)
            .help("save the file as UTF-8 without the mark")
    })
}

/// What a template takes from a request.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Usage {
    /// The variables that it reads before setting them.
    pub variables: BTreeSet<String>,
    /// The fields that it reads by name from an item of `messages`.
    pub message_fields: BTreeSet<String>,
}

/// What a model's templates take from a request. One that does not parse adds nothing.
pub fn usage(model: &Model) -> Usage {
    let mut usage = Usage::default();
    for source in &model.templates {
        let block = syntax::parse(source).unwrap_or_default();
        let linter = Linter::run(source, &block);
        usage.variables.extend(linter.variables().map(|(name, _)| name.into()));
        usage.message_fields.extend(linter.message_fields.keys().map(|&name| name.into()));
    }
    usage
}
