//! The walk that takes every node to the rules.

use std::collections::{BTreeMap, BTreeSet, HashSet};

use super::guards::Guards;
use super::scopes::{ScopeKind, Scopes};
use super::shape::{Hints, Shape};
use crate::diagnostic::{Finding, Lint};
use crate::syntax::Source;
use crate::syntax::ast::{
    Apply, Argument, Block, Expr, ExprKind, For, Macro, Span, Stmt, StmtKind, Target,
};

pub(super) struct Linter<'a> {
    pub(super) source: &'a Source,
    pub(super) findings: Vec<Finding>,
    pub(super) scopes: Scopes<'a>,
    pub(super) guards: Guards<'a>,
    /// Whether Python puts off the failure of an unknown filter until it is reached.
    pub(super) under_if: bool,
    /// Each name that was read while unset, and where it first was.
    pub(super) unset: BTreeMap<&'a str, Span>,
    /// The same within macros, which may run after the name is set.
    pub(super) unset_in_macros: BTreeMap<&'a str, Span>,
    /// The names that the template tests with `is defined` or gives a `default`.
    pub(super) optional: HashSet<&'a str>,
    /// The calls of names that were unset.
    pub(super) unset_calls: Vec<(&'a str, Span)>,
    pub(super) message_fields: BTreeMap<&'a str, Span>,
    pub(super) hints: Hints<'a>,
    /// The names whose generators have been read on the way here.
    pub(super) spent: BTreeSet<&'a str>,
    /// For each open loop, the namespace fields that its `if` reads.
    pub(super) filter_reads: Vec<HashSet<(&'a str, &'a str)>>,
    pub(super) in_loop_filter: bool,
}

impl<'a> Linter<'a> {
    /// Walks twice: a macro comes before the code that shows what its names hold.
    pub(super) fn run(source: &'a Source, block: &'a Block) -> Self {
        Self::pass(source, block, Self::pass(source, block, Hints::default()).hints)
    }

    fn pass(source: &'a Source, block: &'a Block, hints: Hints<'a>) -> Self {
        let mut linter = Self {
            source,
            findings: Vec::new(),
            scopes: Scopes::new(),
            guards: Guards::new(source),
            under_if: false,
            unset: BTreeMap::new(),
            unset_in_macros: BTreeMap::new(),
            optional: HashSet::new(),
            unset_calls: Vec::new(),
            message_fields: BTreeMap::new(),
            hints,
            spent: BTreeSet::new(),
            filter_reads: Vec::new(),
            in_loop_filter: false,
        };
        linter.block(block);
        linter.check_spelling();
        linter
    }

    pub(super) fn report(
        &mut self,
        lint: Lint,
        span: Span,
        message: impl Into<String>,
        help: impl Into<String>,
    ) {
        self.findings.push(Finding::new(lint, span, message).help(help));
    }

    fn scoped(&mut self, kind: ScopeKind, walk: impl FnOnce(&mut Self)) {
        let under_if = std::mem::replace(&mut self.under_if, false);
        self.scopes.open(kind);
        walk(self);
        self.scopes.close();
        self.under_if = under_if;
    }

    fn block(&mut self, block: &'a Block) {
        for statement in block {
            self.statement(statement);
        }
    }

    fn statement(&mut self, Stmt { kind, span }: &'a Stmt) {
        match kind {
            StmtKind::Text(_) | StmtKind::Break | StmtKind::Continue => {}
            StmtKind::Print(value) => {
                self.check_not_lazy(value);
                self.expression(value);
            }
            StmtKind::If { branches, otherwise } => self.conditional(branches, otherwise),
            StmtKind::For(node) => self.for_loop(node, *span),
            StmtKind::Set { target, value } => {
                self.expression(value);
                self.assign(target, self.shape(value), *span, true);
            }
            StmtKind::SetBlock { target, filters, body } => {
                self.captured(filters, body);
                self.assign(target, Shape::Text, *span, true);
            }
            StmtKind::FilterBlock { filters, body } => self.captured(filters, body),
            StmtKind::With { assignments, body } => {
                assignments.iter().for_each(|(_, value)| self.expression(value));
                self.check_with(assignments, body);
                self.scoped(ScopeKind::Plain, |this| {
                    for (target, value) in assignments {
                        this.assign(target, this.shape(value), *span, false);
                    }
                    this.block(body);
                });
            }
            StmtKind::Macro(node) => {
                self.scopes.bind(&node.name, Shape::Unknown, None);
                self.definition(node, *span);
            }
            StmtKind::CallBlock { call, caller } => {
                self.expression(call);
                self.definition(caller, *span);
            }
            StmtKind::Generation(body) => self.scoped(ScopeKind::Plain, |this| this.block(body)),
        }
    }

    fn conditional(&mut self, branches: &'a [(Expr, Block)], otherwise: &'a Block) {
        let under_if = std::mem::replace(&mut self.under_if, true);
        let before = self.guards.mark();
        let mut spent = BTreeSet::new();
        for (test, body) in branches {
            self.condition(test);
            let mark = self.guards.assume(test, true);
            spent.extend(self.aside(|this| this.block(body)));
            self.guards.forget(mark);
            self.guards.assume(test, false);
        }
        self.block(otherwise);
        self.spent.extend(spent);
        self.guards.forget(before);
        self.under_if = under_if;
    }

    /// Walks one of several branches, and gives what is spent at its end.
    fn aside(&mut self, walk: impl FnOnce(&mut Self)) -> BTreeSet<&'a str> {
        let before = self.spent.clone();
        walk(self);
        std::mem::replace(&mut self.spent, before)
    }

    fn for_loop(&mut self, node: &'a For, tag: Span) {
        self.check_loop(node, tag);
        self.expression(&node.items);
        let item = self.shape(&node.items).item();
        self.scoped(ScopeKind::Loop, |this| {
            this.assign(&node.target, item, tag, false);
            this.filter_reads.push(HashSet::new());
            if let Some(filter) = &node.filter {
                this.in_loop_filter = true;
                this.condition(filter);
                this.in_loop_filter = false;
            }
            this.scopes.bind("loop", Shape::Loop { of_messages: item == Shape::Message }, None);
            this.block(&node.body);
            this.filter_reads.pop();
        });
        self.scoped(ScopeKind::Plain, |this| this.block(&node.otherwise));
    }

    fn captured(&mut self, filters: &'a [Apply], body: &'a Block) {
        self.scoped(ScopeKind::Capture, |this| {
            this.block(body);
            for filter in filters {
                this.check_filter(filter);
                this.arguments(&filter.arguments);
            }
        });
    }

    fn definition(&mut self, node: &'a Macro, tag: Span) {
        self.scoped(ScopeKind::Macro, |this| {
            for (index, (name, default)) in node.parameters.iter().enumerate() {
                default.iter().for_each(|default| this.expression(default));
                let shape = this.hints.arguments.get(&(node.name.as_str(), index)).copied();
                this.check_assigned_name(name, tag);
                this.scopes.bind(name, shape.unwrap_or(Shape::Unknown), None);
            }
            this.scopes.end_parameters();
            this.block(&node.body);
        });
    }

    fn assign(&mut self, target: &'a Target, shape: Shape, tag: Span, by_set: bool) {
        match target {
            Target::Name(name) => {
                self.check_assigned_name(name, tag);
                self.scopes.bind(name, shape, by_set.then_some(tag));
                self.spent.remove(name.as_str());
                self.hints.namespaces.extend((shape == Shape::Namespace).then_some(name.as_str()));
            }
            Target::Field { namespace, field } => self.check_assigned_field(namespace, field, tag),
            Target::Unpack(targets) => {
                targets.iter().for_each(|target| self.assign(target, Shape::Unknown, tag, by_set));
            }
        }
    }

    fn condition(&mut self, test: &'a Expr) {
        self.check_not_lazy(test);
        self.expression(test);
    }

    fn arguments(&mut self, arguments: &'a [Argument]) {
        arguments.iter().for_each(|argument| self.expression(&argument.value));
    }

    fn expression(&mut self, expr: &'a Expr) {
        self.check_value(expr);
        match &expr.kind {
            ExprKind::None
            | ExprKind::Bool(_)
            | ExprKind::Int(_)
            | ExprKind::Float(_)
            | ExprKind::Str(_) => {}
            ExprKind::Name(name) => self.read(name, expr.span),
            ExprKind::List(items) | ExprKind::Tuple(items) => {
                items.iter().for_each(|item| self.expression(item))
            }
            ExprKind::Dict(pairs) => {
                pairs
                    .iter()
                    .flat_map(|(key, value)| [key, value])
                    .for_each(|part| self.expression(part));
            }
            ExprKind::Attr(operand, _) | ExprKind::Neg(operand) => self.expression(operand),
            ExprKind::Not(operand) => self.condition(operand),
            ExprKind::Item(left, right) | ExprKind::Binary(_, left, right) => {
                self.expression(left);
                self.expression(right);
            }
            ExprKind::Slice(subject, bounds) => {
                self.expression(subject);
                bounds.iter().flatten().for_each(|bound| self.expression(bound));
            }
            ExprKind::And(left, right) | ExprKind::Or(left, right) => {
                // One side decides the result unless the other holds, whichever comes first.
                let mark = self.guards.assume(expr, matches!(expr.kind, ExprKind::And(..)));
                self.condition(left);
                self.expression(right);
                self.guards.forget(mark);
            }
            ExprKind::Compare(first, rest) => {
                self.expression(first);
                rest.iter().for_each(|(_, operand)| self.expression(operand));
            }
            ExprKind::If { test, then, otherwise } => self.choice(test, then, otherwise.as_deref()),
            ExprKind::Filter(subject, apply) | ExprKind::Test(subject, apply) => {
                // A test of the subject's type is itself the guard.
                let mark = self.guards.assume(expr, true);
                match &subject.kind {
                    ExprKind::Name(name) if matches!(expr.kind, ExprKind::Test(..)) => {
                        self.read(name, subject.span);
                    }
                    _ => self.expression(subject),
                }
                self.guards.forget(mark);
                self.arguments(&apply.arguments);
            }
            ExprKind::Call(callee, arguments) => {
                match &callee.kind {
                    ExprKind::Attr(receiver, _) => self.expression(receiver),
                    ExprKind::Name(_) => {}
                    _ => self.expression(callee),
                }
                self.arguments(arguments);
            }
        }
    }

    fn choice(&mut self, test: &'a Expr, then: &'a Expr, otherwise: Option<&'a Expr>) {
        let under_if = std::mem::replace(&mut self.under_if, true);
        self.condition(test);
        let mut spent = BTreeSet::new();
        for (branch, holds) in [(Some(then), true), (otherwise, false)] {
            let mark = self.guards.assume(test, holds);
            spent.extend(self.aside(|this| branch.into_iter().for_each(|it| this.expression(it))));
            self.guards.forget(mark);
        }
        self.spent.extend(spent);
        self.under_if = under_if;
    }
}
