//! Statements, and the rules about them that only Python checks.

use std::collections::HashSet;

use minijinja::machinery::{self, ast as mini};

use super::Adapter;
use crate::syntax::ast::{Apply, Block, For, Macro, Span, Stmt, StmtKind, Target};
use crate::syntax::outline::real_name;
use crate::syntax::token::Kind;
use crate::syntax::{Result, invalid, unsupported};

fn span_of(statement: &mini::Stmt<'_>) -> Option<machinery::Span> {
    Some(match statement {
        mini::Stmt::EmitRaw(node) => node.span(),
        mini::Stmt::EmitExpr(node) => node.span(),
        mini::Stmt::IfCond(node) => node.span(),
        mini::Stmt::ForLoop(node) => node.span(),
        mini::Stmt::Set(node) => node.span(),
        mini::Stmt::SetBlock(node) => node.span(),
        mini::Stmt::FilterBlock(node) => node.span(),
        mini::Stmt::WithBlock(node) => node.span(),
        mini::Stmt::Macro(node) => node.span(),
        mini::Stmt::CallBlock(node) => node.span(),
        mini::Stmt::Break(node) => node.span(),
        mini::Stmt::Continue(node) => node.span(),
        _ => return None,
    })
}

impl Adapter<'_> {
    pub(super) fn block(&mut self, statements: &[mini::Stmt<'_>]) -> Result<Block> {
        let mut block = Vec::with_capacity(statements.len());
        for statement in statements {
            let first = span_of(statement).map_or(0, |span| self.first(span));
            let token = self.outline.token(first);
            if let (mini::Stmt::EmitRaw(_), Kind::Text(text)) = (statement, &token.kind) {
                block.push(Stmt { kind: StmtKind::Text(text.clone()), span: token.span });
                continue;
            }
            let span = self.outline.tag(first);
            self.descend(span)?;
            block.push(Stmt { kind: self.statement(statement, first, span)?, span });
            self.depth -= 1;
        }
        Ok(block)
    }

    fn statement(
        &mut self,
        statement: &mini::Stmt<'_>,
        first: usize,
        tag: Span,
    ) -> Result<StmtKind> {
        match statement {
            mini::Stmt::EmitExpr(node) => self.expression(&node.expr).map(StmtKind::Print),
            mini::Stmt::IfCond(node) => self.conditional(node),
            mini::Stmt::ForLoop(node) => self.for_loop(node, tag),
            mini::Stmt::Set(node) => Ok(StmtKind::Set {
                target: self.assigned(&node.target, tag)?,
                value: self.expression(&node.expr)?,
            }),
            mini::Stmt::SetBlock(node) => Ok(StmtKind::SetBlock {
                target: self.assigned(&node.target, tag)?,
                filters: self.filters(node.filter.as_ref())?,
                body: self.block(&node.body)?,
            }),
            mini::Stmt::FilterBlock(node) => Ok(StmtKind::FilterBlock {
                filters: self.filters(Some(&node.filter))?,
                body: self.block(&node.body)?,
            }),
            mini::Stmt::WithBlock(node) => self.with(node, tag),
            mini::Stmt::Macro(node) => self.definition(node, tag).map(StmtKind::Macro),
            mini::Stmt::CallBlock(node) => self.call_block(node, first, tag),
            mini::Stmt::Break(_) | mini::Stmt::Continue(_) if !self.may_break => {
                Err(invalid(tag, "the `else` of a `for` is outside its loop"))
            }
            mini::Stmt::Break(_) => Ok(StmtKind::Break),
            mini::Stmt::Continue(_) => Ok(StmtKind::Continue),
            _ => Err(unsupported(tag, "this statement is not supported")),
        }
    }

    fn conditional(&mut self, mut node: &mini::IfCond<'_>) -> Result<StmtKind> {
        let (depth, mut branches) = (self.depth, Vec::new());
        loop {
            branches.push((self.expression(&node.expr)?, self.block(&node.true_body)?));
            match &node.false_body[..] {
                [mini::Stmt::IfCond(next)]
                    if self.outline.token(self.first(next.span())).word() == "elif" =>
                {
                    // An `elif` lowers to an `if` within an `else`.
                    self.descend(self.outline.tag(self.first(next.span())))?;
                    node = next;
                }
                rest => {
                    let otherwise = self.block(rest)?;
                    self.depth = depth;
                    return Ok(StmtKind::If { branches, otherwise });
                }
            }
        }
    }

    fn for_loop(&mut self, node: &mini::ForLoop<'_>, tag: Span) -> Result<StmtKind> {
        let (in_for, may_break) = (self.in_for, self.may_break);
        (self.in_for, self.may_break) = (true, true);
        let target = self.assigned(&node.target, tag)?;
        let items = self.expression(&node.iter)?;
        let filter = self.optional(node.filter_expr.as_ref())?;
        let body = self.block(&node.body)?;
        self.may_break = may_break && !node.recursive;
        let otherwise = self.block(&node.else_body)?;
        (self.in_for, self.may_break) = (in_for, may_break);
        let recursive = node.recursive;
        Ok(StmtKind::For(Box::new(For { target, items, filter, recursive, body, otherwise })))
    }

    fn with(&mut self, node: &mini::WithBlock<'_>, tag: Span) -> Result<StmtKind> {
        let mut assignments = Vec::new();
        for (name, value) in &node.assignments {
            assignments.push((target(name, false, tag)?, self.expression(value)?));
        }
        Ok(StmtKind::With { assignments, body: self.block(&node.body)? })
    }

    fn definition(&mut self, node: &mini::Macro<'_>, tag: Span) -> Result<Macro> {
        let required = node.args.len().saturating_sub(node.defaults.len());
        let mut seen = HashSet::new();
        let mut parameters = Vec::new();
        for (index, parameter) in node.args.iter().enumerate() {
            let name = match parameter {
                mini::Expr::Var(name) if seen.insert(name.id) => real_name(name.id),
                _ => {
                    return Err(invalid(self.span(parameter.span()), "this parameter is repeated"));
                }
            };
            let default = index.checked_sub(required).and_then(|index| node.defaults.get(index));
            parameters.push((name, self.optional(default)?));
        }
        let may_break = std::mem::replace(&mut self.may_break, false);
        let body = self.block(&node.body)?;
        self.may_break = may_break;
        let name = match node.name {
            "true" | "false" | "none" | "True" | "False" | "None" => {
                return Err(invalid(tag, "a constant cannot name a macro"));
            }
            name => real_name(name),
        };
        Ok(Macro { name, parameters, body })
    }

    fn call_block(
        &mut self,
        node: &mini::CallBlock<'_>,
        first: usize,
        tag: Span,
    ) -> Result<StmtKind> {
        let caller = self.definition(&node.macro_decl, tag)?;
        // Only the tokens made from `generation` share a place.
        if self.outline.token(first).span == self.outline.token(first + 1).span {
            return match (&node.call.expr, node.call.args.len()) {
                (mini::Expr::Var(_), 0) => Ok(StmtKind::Generation(caller.body)),
                _ => Err(invalid(tag, "`generation` takes no arguments")),
            };
        }
        Ok(StmtKind::CallBlock { call: self.call(&node.call)?, caller })
    }

    /// The filters of a block, in the order that they run.
    fn filters(&mut self, mut chain: Option<&mini::Expr<'_>>) -> Result<Vec<Apply>> {
        let mut filters = Vec::new();
        let depth = self.depth;
        while let Some(mini::Expr::Filter(filter)) = chain {
            self.descend(self.span(filter.span()))?;
            filters.push(self.apply(filter.name, &filter.args, filter.span())?);
            chain = filter.expr.as_ref();
        }
        self.depth = depth;
        filters.reverse();
        Ok(filters)
    }

    fn assigned(&self, node: &mini::Expr<'_>, tag: Span) -> Result<Target> {
        target(node, self.in_for, tag)
    }
}

fn target(node: &mini::Expr<'_>, loop_is_taken: bool, tag: Span) -> Result<Target> {
    match node {
        mini::Expr::Var(name) => match real_name(name.id) {
            name if name == "loop" && loop_is_taken => {
                Err(invalid(tag, "`loop` cannot be assigned in a `for`")
                    .help("choose another name"))
            }
            name => Ok(Target::Name(name)),
        },
        mini::Expr::GetAttr(field) if let mini::Expr::Var(namespace) = &field.expr => {
            Ok(Target::Field { namespace: real_name(namespace.id), field: real_name(field.name) })
        }
        mini::Expr::List(list) if !list.items.is_empty() => {
            let items = list.items.iter().map(|item| target(item, loop_is_taken, tag));
            items.collect::<Result<_>>().map(Target::Unpack)
        }
        _ => Err(invalid(tag, "only a name or `namespace.field` can be assigned")),
    }
}
