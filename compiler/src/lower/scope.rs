//! Jinja's scopes: which variables a frame owns, and what each holds when the frame starts.

use std::collections::{HashMap, HashSet};

use super::Lowering;
use super::loops::LoopState;
use crate::ir::{Node, Var};
use crate::syntax::ast::{Apply, Expr, ExprKind, Span, Stmt, StmtKind, Target};

/// The template, a macro, a part of a `for`, or a `set`, `filter` or `with` block.
#[derive(Default)]
pub(super) struct Frame<'t> {
    variables: HashMap<&'t str, Var>,
    /// Set in the body of a `for`.
    pub(super) looping: Option<LoopState>,
}

/// The names that one frame's own code mentions. Nested frames do not count.
#[derive(Default)]
pub(super) struct Mentions<'t> {
    /// In order, each with whether its first mention is a store that always runs.
    names: Vec<(&'t str, bool)>,
    seen: HashSet<&'t str>,
    stored: HashSet<&'t str>,
    branches: usize,
}

impl<'t> Mentions<'t> {
    pub(super) fn of(block: &'t [Stmt]) -> Self {
        let mut mentions = Self::default();
        mentions.block(block);
        mentions
    }

    fn mention(&mut self, name: &'t str, stored: bool) {
        if self.seen.insert(name) {
            self.names.push((name, stored && self.branches == 0));
        }
        if stored {
            self.stored.insert(name);
        }
    }

    pub(super) fn expression(&mut self, expr: &'t Expr) {
        if let ExprKind::Name(name) = &expr.kind {
            self.mention(name, false);
        }
        expr.children().into_iter().for_each(|child| self.expression(child));
    }

    pub(super) fn filters(&mut self, filters: &'t [Apply]) {
        let arguments = filters.iter().flat_map(|filter| &filter.arguments);
        arguments.for_each(|argument| self.expression(&argument.value));
    }

    fn target(&mut self, target: &'t Target) {
        match target {
            Target::Name(name) => self.mention(name, true),
            Target::Field { namespace, .. } => self.mention(namespace, false),
            Target::Unpack(targets) => targets.iter().for_each(|target| self.target(target)),
        }
    }

    pub(super) fn block(&mut self, block: &'t [Stmt]) {
        for stmt in block {
            match &stmt.kind {
                StmtKind::Print(expr) | StmtKind::CallBlock { call: expr, .. } => {
                    self.expression(expr);
                }
                StmtKind::If { branches, otherwise } => {
                    self.branches += 1;
                    for (test, body) in branches {
                        self.expression(test);
                        self.block(body);
                    }
                    self.block(otherwise);
                    self.branches -= 1;
                }
                StmtKind::For(each) => self.expression(&each.items),
                StmtKind::Set { target, value } => {
                    self.expression(value);
                    self.target(target);
                }
                StmtKind::SetBlock { target, .. } => self.target(target),
                StmtKind::FilterBlock { filters, .. } => self.filters(filters),
                StmtKind::With { assignments, .. } => {
                    assignments.iter().for_each(|(_, value)| self.expression(value));
                }
                StmtKind::Macro(definition) => self.mention(&definition.name, true),
                StmtKind::Text(_)
                | StmtKind::Generation(_)
                | StmtKind::Break
                | StmtKind::Continue => {}
            }
        }
    }
}

/// The names that assigning to `target` sets.
pub(super) fn names_in(target: &Target) -> Vec<&str> {
    match target {
        Target::Name(name) => vec![name],
        Target::Field { .. } => Vec::new(),
        Target::Unpack(targets) => targets.iter().flat_map(names_in).collect(),
    }
}

/// What a name stands for.
pub(super) enum Binding {
    Variable(Var),
    /// The `loop` of the frame at this depth.
    Loop(usize),
}

impl<'t> Lowering<'t> {
    /// Opens a frame, and returns the code that starts it. The caller sets the parameters.
    pub(super) fn enter(
        &mut self,
        parameters: &[&'t str],
        mentions: &Mentions<'t>,
        looping: Option<LoopState>,
    ) -> Node {
        let variables = parameters.iter().map(|&name| (name, self.program.declare(name))).collect();
        self.frames.push(Frame { variables, looping });
        let mut start = Vec::new();
        for &(name, stored_first) in &mentions.names {
            let is_outer = self.find(name).is_some();
            if parameters.contains(&name) || is_outer && !mentions.stored.contains(name) {
                continue;
            }
            let value = if stored_first && !is_outer {
                Node::undefined(name)
            } else {
                self.read(name, Span::default())
            };
            let var = self.program.declare(name);
            self.frames.last_mut().map(|frame| frame.variables.insert(name, var));
            start.push(Node::set(var, value));
        }
        Node::seq(start)
    }

    pub(super) fn leave(&mut self) -> Option<LoopState> {
        self.frames.pop()?.looping
    }

    /// Lowers `block` in a frame of its own.
    pub(super) fn scoped(&mut self, block: &'t [Stmt]) -> Node {
        let start = self.enter(&[], &Mentions::of(block), None);
        let body = self.block(block);
        self.leave();
        Node::seq([start, body])
    }

    pub(super) fn find(&self, name: &str) -> Option<Binding> {
        self.frames.iter().enumerate().rev().find_map(|(depth, frame)| {
            let looping =
                (name == "loop" && frame.looping.is_some()).then_some(Binding::Loop(depth));
            frame.variables.get(name).map(|&var| Binding::Variable(var)).or(looping)
        })
    }

    pub(super) fn read(&mut self, name: &str, span: Span) -> Node {
        match self.find(name) {
            Some(Binding::Variable(var)) => Node::Get(var),
            Some(Binding::Loop(depth)) => self.loop_object(depth, self.place(span)),
            None => self.context.read(name, &mut self.program),
        }
    }

    pub(super) fn write(&mut self, name: &str, value: Node) -> Node {
        match self.find(name) {
            Some(Binding::Variable(var)) => Node::set(var, value),
            _ => unreachable!("a frame owns every name that it stores"),
        }
    }
}
