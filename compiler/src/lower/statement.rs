//! Lowers statements.

use chat_template_runtime::ops::Role;

use super::Lowering;
use super::limits::MAX_DEPTH;
use super::scope::{Mentions, names_in};
use super::survey::IMPLICIT_PARAMETERS;
use crate::ir::{Const, Node, Place};
use crate::syntax::ast::{Apply, Block, Expr, Stmt, StmtKind, Target};

impl<'t> Lowering<'t> {
    pub(super) fn block(&mut self, block: &'t [Stmt]) -> Node {
        self.depth += 1;
        let nodes: Vec<_> = block.iter().map(|stmt| self.statement(stmt)).collect();
        self.depth -= 1;
        Node::seq(nodes)
    }

    fn statement(&mut self, stmt: &'t Stmt) -> Node {
        let place = self.place(stmt.span);
        match &stmt.kind {
            StmtKind::Text(text) => Node::print(Node::str(text), place),
            StmtKind::Print(expr) => Node::print(self.expression(expr), place),
            StmtKind::If { branches, otherwise } => self.branches(branches, otherwise, place),
            StmtKind::For(each) => self.for_loop(each, place),
            StmtKind::Set { target, value } => {
                let value = self.expression(value);
                self.assign(target, value, place)
            }
            StmtKind::SetBlock { target, filters, body } => {
                let value = self.filtered_block(filters, body, place);
                self.assign(target, value, place)
            }
            StmtKind::FilterBlock { filters, body } => {
                // Jinja joins the result with the rest of the output without making it a string.
                let value = self.filtered_block(filters, body, place);
                Node::print(Node::op("expect_text", [value], place), place)
            }
            StmtKind::With { assignments, body } => self.with(assignments, body, place),
            StmtKind::Macro(definition) => {
                let function = self.define(definition, place);
                self.write(&definition.name, Node::Const(Const::Macro(function)))
            }
            StmtKind::CallBlock { call, caller } => {
                let caller = self.define(caller, place);
                Node::print(self.call(call, Some(caller)), place)
            }
            StmtKind::Generation(body) => self.generation(body, place),
            StmtKind::Break => Node::Break,
            StmtKind::Continue => Node::Continue,
        }
    }

    fn branches(&mut self, branches: &'t [(Expr, Block)], last: &'t [Stmt], place: Place) -> Node {
        if self.depth + branches.len() > MAX_DEPTH {
            let message = format!("blocks and `elif`s are nested more than {MAX_DEPTH} deep");
            return self.refuse(place, &message, "look the cases up in a dict");
        }
        let mut lowered = Vec::new();
        for (test, body) in branches {
            lowered.push((self.condition(test), self.block(body)));
            self.depth += 1;
        }
        let last = self.block(last);
        self.depth -= branches.len();
        lowered.into_iter().rfold(last, |rest, (test, body)| Node::choose(test, body, rest))
    }

    fn filtered_block(&mut self, filters: &'t [Apply], body: &'t [Stmt], place: Place) -> Node {
        let mut mentions = Mentions::of(body);
        mentions.filters(filters);
        let start = self.enter(&[], &mentions, None);
        let body = self.block(body);
        if body.jumps(&Node::Break) || body.jumps(&Node::Continue) {
            let message = "`break` or `continue` leaves a `set` or `filter` block";
            self.refuse(place, message, "move it after the block");
        }
        let apply = |value, filter| self.apply(Role::Filter, filter, value);
        let value = filters.iter().fold(Node::capture(body), apply);
        self.leave();
        Node::seq([start, value])
    }

    /// transformers makes it a call block, so it has implicit parameters of its own.
    fn generation(&mut self, body: &'t [Stmt], place: Place) -> Node {
        let mut nodes = Vec::new();
        let values =
            [Node::undefined("caller"), Node::op("tuple", [], place), Node::op("dict", [], place)];
        nodes.push(self.enter(&IMPLICIT_PARAMETERS, &Mentions::of(body), None));
        nodes.extend(
            IMPLICIT_PARAMETERS
                .into_iter()
                .zip(values)
                .map(|(name, value)| self.write(name, value)),
        );
        nodes.push(self.block(body));
        self.leave();
        Node::Generation(Box::new(Node::seq(nodes)))
    }

    fn with(&mut self, assignments: &'t [(Target, Expr)], body: &'t [Stmt], place: Place) -> Node {
        let values: Vec<_> = assignments.iter().map(|(_, value)| self.expression(value)).collect();
        let names: Vec<_> = assignments.iter().flat_map(|(target, _)| names_in(target)).collect();
        let mut nodes = vec![self.enter(&names, &Mentions::of(body), None)];
        for ((target, _), value) in assignments.iter().zip(values) {
            nodes.push(self.assign(target, value, place));
        }
        nodes.push(self.block(body));
        self.leave();
        Node::seq(nodes)
    }

    pub(super) fn assign(&mut self, target: &Target, value: Node, place: Place) -> Node {
        match target {
            Target::Name(name) => self.write(name, value),
            Target::Field { .. } if value.operands("loop").is_some() => self.refuse(
                place,
                "`loop` is kept in a namespace",
                "keep the attribute that you need",
            ),
            Target::Field { namespace, field } => {
                let namespace = self.read(namespace, place.span);
                Node::op("set_attr", [namespace, Node::str(field), value], place)
            }
            Target::Unpack(targets) => {
                let mut nodes = Vec::new();
                let value = Node::op("unpack", [value, Node::int(targets.len() as i64)], place);
                let parts = self.keep("parts", value, &mut nodes);
                for (index, target) in (0..).zip(targets) {
                    let part = Node::op("nth", [Node::Get(parts), Node::int(index)], place);
                    nodes.push(self.assign(target, part, place));
                }
                Node::seq(nodes)
            }
        }
    }
}
