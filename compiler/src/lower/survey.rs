//! Looks over a whole template before it is lowered, to learn which macros a call can reach.

use std::collections::{BTreeMap, HashSet};

use chat_template_runtime::ops::{self, Role};

use super::scope::names_in;
use crate::ir::{Function, Program};
use crate::syntax::ast::{Argument, Expr, ExprKind, Macro, Passed, Stmt, StmtKind, Target};

/// A macro or the body of a call block.
#[derive(Clone, Copy)]
pub(super) struct Definition<'t> {
    pub(super) syntax: &'t Macro,
    /// Of a call block, what it calls.
    pub(super) callee: Option<&'t Expr>,
    /// Whether it takes `caller`, `varargs` and `kwargs`, as it does if its body reads them.
    pub(super) takes: [bool; 3],
}

pub(super) const IMPLICIT_PARAMETERS: [&str; 3] = ["caller", "varargs", "kwargs"];

#[derive(Default)]
pub(super) struct Survey<'t> {
    /// By function.
    pub(super) definitions: BTreeMap<usize, Definition<'t>>,
    /// Names that anything but a macro's definition sets.
    assigned: HashSet<&'t str>,
    /// Names that are read other than to call or test them.
    passed: HashSet<&'t str>,
    /// Names and fields that are given the result of `select`, `map` or the like.
    generators: HashSet<&'t str>,
    /// Namespace fields that are set.
    pub(super) fields: HashSet<&'t str>,
    /// Each mention of an implicit parameter, and whether it sets it.
    implicit: Vec<(&'t str, bool)>,
}

impl<'t> Survey<'t> {
    /// Adds an empty function to `program` for each definition.
    pub(super) fn new(tree: &'t [Stmt], program: &mut Program) -> Self {
        let mut survey = Self::default();
        survey.block(tree, program);
        survey
    }

    pub(super) fn is_stored(&self, name: &str) -> bool {
        self.assigned.contains(name) || self.definitions.values().any(|it| it.syntax.name == name)
    }

    /// Whether a macro is used as a value.
    pub(super) fn is_passed(&self, name: &str) -> bool {
        self.passed.contains(name)
    }

    pub(super) fn may_name_generator(&self, expr: &Expr) -> bool {
        let (ExprKind::Name(name) | ExprKind::Attr(_, name)) = &expr.kind else { return false };
        self.generators.contains(name.as_str())
    }

    fn may_be_generator(&self, expr: &Expr) -> bool {
        match &expr.kind {
            ExprKind::Filter(_, filter) => {
                ops::find(Role::Filter, &filter.name).is_some_and(crate::ir::makes_generator)
            }
            ExprKind::If { .. } | ExprKind::And(..) | ExprKind::Or(..) => {
                expr.children().into_iter().any(|part| self.may_be_generator(part))
            }
            _ => self.may_name_generator(expr),
        }
    }

    /// The functions that `callee` can stand for, inside the functions `within`.
    pub(super) fn callees(&self, callee: &Expr, within: &[usize]) -> Vec<usize> {
        let name = name_of(callee);
        let is_open = name.is_none_or(|name| name == "caller" || self.assigned.contains(name));
        let encloses = |name: &str| {
            within.iter().filter_map(|id| self.definitions.get(id)).any(|it| it.syntax.name == name)
        };
        let reaches = |definition: &Definition<'_>| {
            let own = definition.syntax.name.as_str();
            let may_be_ours = |target: &Expr| {
                name_of(target).is_none_or(|name| encloses(name) || self.assigned.contains(name))
            };
            is_open && self.is_passed(own)
                || name == Some(own) && definition.callee.is_none_or(may_be_ours)
        };
        self.definitions.iter().filter(|(_, it)| reaches(it)).map(|(&id, _)| id).collect()
    }

    fn mention(&mut self, name: &'t str, sets: bool) {
        if IMPLICIT_PARAMETERS.contains(&name) {
            self.implicit.push((name, sets));
        }
    }

    fn expression(&mut self, expr: &'t Expr, is_passed: bool) {
        if let Some(name) = name_of(expr) {
            self.mention(name, false);
            self.passed.extend(is_passed.then_some(name));
        }
        if let ExprKind::Call(callee, arguments) = &expr.kind {
            self.note_generators(callee, arguments);
        }
        let keeps_first =
            matches!(expr.kind, ExprKind::Call(..) | ExprKind::Test(..) | ExprKind::Not(_));
        for (index, child) in expr.children().into_iter().enumerate() {
            self.expression(child, index > 0 || !keeps_first);
        }
    }

    /// Notes the parameters that a call gives a generator.
    fn note_generators(&mut self, callee: &Expr, arguments: &'t [Argument]) {
        for (index, Argument { passed, value, .. }) in arguments.iter().enumerate() {
            if !self.may_be_generator(value) {
                continue;
            }
            if let Passed::Keyword(name) = passed {
                self.generators.insert(name);
            }
            let macros = self.definitions.values().map(|it| it.syntax);
            let called = macros.filter(|it| name_of(callee) == Some(&it.name));
            self.generators.extend(called.filter_map(|it| Some(&*it.parameters.get(index)?.0)));
        }
    }

    fn target(&mut self, target: &'t Target) {
        match target {
            Target::Field { field, .. } => drop(self.fields.insert(field)),
            Target::Unpack(targets) => targets.iter().for_each(|target| self.target(target)),
            Target::Name(_) => names_in(target).into_iter().for_each(|name| self.assign(name)),
        }
    }

    fn assign(&mut self, name: &'t str) {
        self.mention(name, true);
        self.assigned.insert(name);
    }

    fn define(&mut self, syntax: &'t Macro, callee: Option<&'t Expr>, program: &mut Program) {
        let function = program.functions.len();
        program.functions.push(Function { name: syntax.name.clone(), ..Function::default() });
        for (name, default) in &syntax.parameters {
            self.assign(name);
            default.iter().for_each(|default| self.expression(default, true));
        }
        let start = self.implicit.len();
        self.block(&syntax.body, program);
        let takes = IMPLICIT_PARAMETERS.map(|name| {
            let first = self.implicit[start..].iter().find(|(mentioned, _)| *mentioned == name);
            let is_explicit = syntax.parameters.iter().any(|(parameter, _)| parameter == name);
            first.is_some_and(|(_, sets)| !sets) && !is_explicit
        });
        if let [false, _, true] = takes {
            // A call block's body lands among its `kwargs`.
            self.passed.insert("caller");
        }
        self.definitions.insert(function, Definition { syntax, callee, takes });
    }

    fn block(&mut self, block: &'t [Stmt], program: &mut Program) {
        block.iter().for_each(|stmt| self.statement(stmt, program));
    }

    fn statement(&mut self, stmt: &'t Stmt, program: &mut Program) {
        match &stmt.kind {
            StmtKind::Print(expr) => self.expression(expr, true),
            StmtKind::If { branches, otherwise } => {
                for (test, body) in branches {
                    self.expression(test, false);
                    self.block(body, program);
                }
                self.block(otherwise, program);
            }
            StmtKind::For(each) => {
                self.target(&each.target);
                each.filter.iter().chain([&each.items]).for_each(|it| self.expression(it, true));
                self.block(&each.body, program);
                self.block(&each.otherwise, program);
            }
            StmtKind::Set { target, value } => {
                self.target(target);
                self.expression(value, true);
                if self.may_be_generator(value) {
                    self.generators.extend(names_in(target));
                    if let Target::Field { field, .. } = target {
                        self.generators.insert(field);
                    }
                }
            }
            StmtKind::SetBlock { filters, body, .. } | StmtKind::FilterBlock { filters, body } => {
                if let StmtKind::SetBlock { target, .. } = &stmt.kind {
                    self.target(target);
                }
                let arguments = filters.iter().flat_map(|filter| &filter.arguments);
                arguments.for_each(|argument| self.expression(&argument.value, true));
                self.block(body, program);
            }
            StmtKind::With { assignments, body } => {
                for (target, value) in assignments {
                    self.target(target);
                    self.expression(value, true);
                }
                self.block(body, program);
            }
            StmtKind::Macro(definition) => self.define(definition, None, program),
            StmtKind::CallBlock { call, caller } => {
                self.expression(call, true);
                self.define(caller, call.children().first().copied(), program);
            }
            StmtKind::Generation(body) => self.block(body, program),
            StmtKind::Text(_) | StmtKind::Break | StmtKind::Continue => {}
        }
    }
}

fn name_of(expr: &Expr) -> Option<&str> {
    if let ExprKind::Name(name) = &expr.kind { Some(name) } else { None }
}
