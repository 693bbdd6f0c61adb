//! Rules about `for` and `with` blocks that minijinja runs in another way.

use std::collections::HashSet;

use super::walk::Linter;
use crate::diagnostic::Lint;
use crate::syntax::ast::{Expr, ExprKind, For, Span, Stmt, StmtKind, Target};

impl Linter<'_> {
    pub(super) fn check_loop(&mut self, node: &For, tag: Span) {
        let has_else = !node.otherwise.is_empty();
        if node.recursive && (has_else || node.filter.is_some()) {
            let message = "minijinja applies a recursive loop's `if` and `else` only at the top";
            self.report(Lint::LoopControl, tag, message, "write a recursive macro");
        }
        if has_else && let Some(jump) = find_jump(&node.body, &[StmtKind::Continue]) {
            let message = "Python runs the loop's `else` when every pass ends in `continue`";
            self.report(Lint::LoopControl, jump, message, "put the condition in the `for` tag");
        }
    }

    pub(super) fn check_with(&mut self, assignments: &[(Target, Expr)], body: &[Stmt]) {
        if let Some(jump) = find_jump(body, &[StmtKind::Break, StmtKind::Continue]) {
            let message = "minijinja cannot leave a `with` block by `break` or `continue`";
            self.report(Lint::LoopControl, jump, message, "use `set` in place of `with`");
        }
        let mut earlier = HashSet::new();
        for (target, value) in assignments {
            if let Some(read) = find_name(value, &|name| earlier.contains(name)) {
                let message = "in Python a value of `with` cannot see the names before it";
                self.report(Lint::DependentDefault, read, message, "use `set` inside the block");
            }
            if let Target::Name(name) = target {
                earlier.insert(name.as_str());
            }
        }
    }
}

/// The first of `jumps` that leaves `block`.
fn find_jump(block: &[Stmt], jumps: &[StmtKind]) -> Option<Span> {
    block.iter().find_map(|statement| match &statement.kind {
        StmtKind::If { branches, otherwise } => {
            let mut bodies = branches.iter().map(|(_, body)| body).chain([otherwise]);
            bodies.find_map(|body| find_jump(body, jumps))
        }
        StmtKind::For(inner) => find_jump(&inner.otherwise, jumps),
        kind => jumps.contains(kind).then_some(statement.span),
    })
}

fn find_name(expr: &Expr, wanted: &impl Fn(&str) -> bool) -> Option<Span> {
    match &expr.kind {
        ExprKind::Name(name) => wanted(name).then_some(expr.span),
        _ => expr.children().into_iter().find_map(|child| find_name(child, wanted)),
    }
}
