//! Rules about operators and subscripts, whose results differ between engines.

use super::builtins::DICT_METHODS;
use super::guards::Not;
use super::shape::Shape;
use super::walk::Linter;
use crate::diagnostic::Lint;
use crate::syntax::ast::{Apply, Expr, ExprKind, Span};

/// How many read generators are remembered. Each branch copies them, so this bounds the cost.
const MOST_GENERATORS: usize = 32;

impl<'a> Linter<'a> {
    /// Checks one node, without its children.
    pub(super) fn check_value(&mut self, expr: &'a Expr) {
        match &expr.kind {
            ExprKind::Name(name) => self.check_read_once(expr, name),
            ExprKind::Attr(subject, name) => self.check_attribute(subject, name, expr.span),
            ExprKind::Item(subject, key) => self.check_item(expr, subject, key),
            ExprKind::Slice(subject, _) => self.check_not_lazy(subject),
            ExprKind::Binary("%", left, _)
                if matches!(self.shape(left), Shape::Text | Shape::Markup) =>
            {
                self.report(
                    Lint::PercentFormat,
                    expr.span,
                    "minijinja cannot format with `%`",
                    "use the `format` filter, or `~`",
                );
            }
            ExprKind::Binary("+", left, right) => {
                [left, right].into_iter().for_each(|side| self.check_summand(side))
            }
            ExprKind::Compare(left, rest) => {
                if let (ExprKind::Str(field), [("in" | "not in", subject)]) =
                    (&left.kind, &rest[..])
                {
                    self.note_field(subject, field, left.span);
                }
            }
            ExprKind::Filter(subject, filter) => {
                self.check_filter(filter);
                self.check_filtered(subject, filter);
            }
            ExprKind::Test(subject, test) => {
                self.check_test(test);
                self.check_tested(subject, test);
            }
            ExprKind::Call(callee, arguments) => self.check_call(callee, arguments),
            _ => {}
        }
    }

    /// Checks a value that is used in a way that only a list allows.
    pub(super) fn check_not_lazy(&mut self, value: &Expr) {
        if matches!(self.shape(value), Shape::Lazy { .. }) {
            let message =
                "in Python this is a generator: always true, with no length and no subscripts";
            self.report(Lint::LazySequence, value.span, message, "add `| list`");
        }
    }

    fn check_read_once(&mut self, value: &Expr, name: &'a str) {
        if matches!(self.shape(value), Shape::Lazy { .. })
            && self.spent.len() < MOST_GENERATORS
            && (!self.spent.insert(name) || self.scopes.is_outside_loop(name))
        {
            let message =
                format!("in Python `{name}` is a generator, which gives each item only once");
            self.report(Lint::LazySequence, value.span, message, "add `| list` where it is set");
        }
    }

    fn check_summand(&mut self, side: &Expr) {
        self.check_not_lazy(side);
        if self.shape(side) == Shape::Markup {
            let message = "in Python, adding safe text HTML-escapes the other side";
            self.report(Lint::SafeInPlus, side.span, message, "join with `~`, or remove `| safe`");
        }
    }

    fn check_attribute(&mut self, subject: &'a Expr, name: &'a str, span: Span) {
        self.note_field(subject, name, span);
        match self.shape(subject) {
            Shape::Loop { .. } if matches!(name, "previtem" | "nextitem") => {
                let help = "subscript the list with `loop.index0 - 1` or `loop.index0 + 1`";
                self.report(
                    Lint::LegacyLoopItem,
                    span,
                    format!("older engines have no `loop.{name}`"),
                    help,
                );
            }
            Shape::Namespace => {
                if let (ExprKind::Name(namespace), Some(reads)) =
                    (&subject.kind, self.filter_reads.last_mut())
                    && self.in_loop_filter
                {
                    reads.insert((namespace, name));
                }
            }
            _ if DICT_METHODS.contains(&name) => {
                let message =
                    format!("in Python `.{name}` is the dict's method, even if it has such a key");
                self.report(Lint::MethodAsField, span, message, format!("write `.get('{name}')`"));
            }
            _ => {}
        }
    }

    fn check_item(&mut self, item: &Expr, subject: &Expr, key: &'a Expr) {
        self.check_not_lazy(subject);
        let ExprKind::Str(name) = &key.kind else { return };
        self.note_field(subject, name, key.span);
        if DICT_METHODS.contains(&name.as_str()) && !self.guards.rule_out(item, Not::Method) {
            let message = format!(
                "without the key `{name}`, Python gives the dict's method, which is defined and true"
            );
            self.report(Lint::MethodAsKey, item.span, message, format!("write `.get('{name}')`"));
        }
    }

    fn check_filtered(&mut self, subject: &'a Expr, filter: &Apply) {
        match (filter.name.as_str(), &subject.kind) {
            ("length" | "count" | "last" | "tojson" | "string", _) => self.check_not_lazy(subject),
            ("attr", _)
                if !matches!(self.shape(subject), Shape::Namespace | Shape::Loop { .. }) =>
            {
                let message = "in Python `attr` never gives a dict's item";
                self.report(Lint::MethodAsField, filter.span, message, "write a subscript");
            }
            ("format", ExprKind::Str(text)) if text.replace("%%", "").contains("%r") => {
                self.report_repr(subject.span);
            }
            ("default" | "d", ExprKind::Name(name)) => _ = self.optional.insert(name),
            _ => {}
        }
    }

    pub(super) fn report_repr(&mut self, format: Span) {
        let message = "minijinja's formats have no `%r`, `!r` or `!s`";
        self.report(Lint::PythonArguments, format, message, "use `tojson`, or write the quotes");
    }

    fn check_tested(&mut self, subject: &'a Expr, test: &Apply) {
        let may_be = |kind| !self.guards.rule_out(subject, kind);
        match (test.name.as_str(), &subject.kind) {
            ("defined" | "undefined", ExprKind::Name(name)) => _ = self.optional.insert(name),
            ("iterable", _) if may_be(Not::None) => {
                let message = "none is iterable in minijinja, and not in Python";
                self.report(Lint::IterableNone, test.span, message, "also test `is not none`");
            }
            ("sequence", _) if may_be(Not::String) || may_be(Not::Mapping) => {
                let message = "strings and dicts are sequences in Python, and not in minijinja";
                self.report(
                    Lint::SequenceString,
                    test.span,
                    message,
                    "also test `is not string` and `is not mapping`",
                );
            }
            _ => {}
        }
    }
}
