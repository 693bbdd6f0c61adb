//! What the conditions around a point of the walk rule out.

use std::collections::HashMap;

use crate::syntax::Source;
use crate::syntax::ast::{Expr, ExprKind, Span};

/// A kind of value that an expression is known not to hold.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub(super) enum Not {
    Undefined,
    None,
    String,
    Mapping,
    /// A method, which is what a missing key of that name gives.
    Method,
}

/// Expressions count as the same when they are spelt the same.
pub(super) struct Guards<'a> {
    source: &'a Source,
    facts: Vec<(&'a str, Not)>,
    counts: HashMap<(&'a str, Not), usize>,
}

impl<'a> Guards<'a> {
    pub(super) fn new(source: &'a Source) -> Self {
        Self { source, facts: Vec::new(), counts: HashMap::new() }
    }

    pub(super) fn mark(&self) -> usize {
        self.facts.len()
    }

    /// Takes it that `test` came out as `holds`, until the mark that it gives is forgotten.
    pub(super) fn assume(&mut self, test: &Expr, holds: bool) -> usize {
        let mark = self.mark();
        match (&test.kind, holds) {
            (ExprKind::Not(operand), _) => _ = self.assume(operand, !holds),
            (ExprKind::And(left, right), true) | (ExprKind::Or(left, right), false) => {
                self.assume(left, holds);
                self.assume(right, holds);
            }
            (ExprKind::Test(subject, test), _) => match (test.name.as_str(), holds) {
                ("defined", true) | ("undefined", false) => self.add(subject, &[Not::Undefined]),
                ("none", false) => self.add(subject, &[Not::None]),
                ("string", false) => self.add(subject, &[Not::String]),
                ("mapping", false) => self.add(subject, &[Not::Mapping]),
                ("mapping" | "string", true) => self.add(subject, &[Not::None, Not::Method]),
                _ => {}
            },
            (_, true) => self.add(test, &[Not::Undefined, Not::None]),
            _ => {}
        }
        mark
    }

    pub(super) fn forget(&mut self, mark: usize) {
        for fact in self.facts.drain(mark..) {
            self.counts.entry(fact).and_modify(|count| *count -= 1);
        }
    }

    pub(super) fn rule_out(&self, expr: &Expr, kind: Not) -> bool {
        self.rule_out_at(expr.span, kind)
    }

    pub(super) fn rule_out_at(&self, place: Span, kind: Not) -> bool {
        self.counts.get(&(self.spelling(place), kind)).is_some_and(|&count| count > 0)
    }

    fn add(&mut self, expr: &Expr, kinds: &[Not]) {
        for &kind in kinds {
            let fact = (self.spelling(expr.span), kind);
            self.facts.push(fact);
            *self.counts.entry(fact).or_default() += 1;
        }
    }

    fn spelling(&self, place: Span) -> &'a str {
        self.source.text.get(place.range()).unwrap_or_default()
    }
}
