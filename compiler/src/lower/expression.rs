//! Lowers expressions.

use chat_template_runtime::ops::{Role, access};

use super::Lowering;
use crate::ir::{Const, Node, Place};
use crate::syntax::ast::{Expr, ExprKind};

impl<'t> Lowering<'t> {
    pub(super) fn expression(&mut self, expr: &'t Expr) -> Node {
        let place = self.place(expr.span);
        match &expr.kind {
            ExprKind::None => Node::NONE,
            ExprKind::Bool(value) => Node::bool(*value),
            ExprKind::Int(value) => match i64::try_from(*value) {
                Ok(value) => Node::int(value),
                Err(_) => Node::op("big_int", [Node::str(&value.to_string())], place),
            },
            ExprKind::Float(value) => Node::Const(Const::Float(value.to_bits())),
            ExprKind::Str(text) => Node::str(text),
            ExprKind::Name(name) => self.read(name, expr.span),
            ExprKind::List(_) => self.operation("list", expr),
            ExprKind::Tuple(_) => self.operation("tuple", expr),
            ExprKind::Dict(_) => self.operation("dict", expr),
            ExprKind::Neg(_) => self.operation("neg", expr),
            ExprKind::Binary(name, ..) => self.operation(name, expr),
            ExprKind::Attr(subject, name) => self.member("attr", subject, name, place),
            ExprKind::Item(subject, key) => match &key.kind {
                ExprKind::Str(name) => self.member("item", subject, name, place),
                _ => self.operation("item", expr),
            },
            ExprKind::Slice(subject, bounds) => {
                let subject = self.expression(subject);
                let [start, stop, step] = (bounds.each_ref())
                    .map(|bound| bound.as_ref().map_or(Node::NONE, |bound| self.expression(bound)));
                Node::op("slice", [subject, start, stop, step], place)
            }
            ExprKind::Not(_) => self.condition(expr),
            ExprKind::And(left, right) => self.short_circuit(left, right, false),
            ExprKind::Or(left, right) => self.short_circuit(left, right, true),
            ExprKind::Compare(first, rest) => {
                let first = self.expression(first);
                self.comparisons(first, rest, place)
            }
            ExprKind::If { test, then, otherwise } => {
                let (test, then) = (self.condition(test), self.expression(then));
                let otherwise = otherwise.as_ref().map(|otherwise| self.expression(otherwise));
                Node::choose(test, then, otherwise.unwrap_or_else(|| Node::undefined("")))
            }
            ExprKind::Filter(subject, filter) => {
                let subject = self.expression(subject);
                self.apply(Role::Filter, filter, subject)
            }
            ExprKind::Test(subject, test) => {
                let subject = self.expression(subject);
                self.apply(Role::Test, test, subject)
            }
            ExprKind::Call(..) => self.call(expr, None),
        }
    }

    /// Whether `expr` is true, as a boolean.
    pub(super) fn condition(&mut self, expr: &'t Expr) -> Node {
        match &expr.kind {
            ExprKind::Not(operand) => Node::not(self.condition(operand)),
            ExprKind::And(left, right) => Node::and(self.condition(left), self.condition(right)),
            ExprKind::Or(left, right) => Node::or(self.condition(left), self.condition(right)),
            _ => Node::op("truthy", [self.expression(expr)], self.place(expr.span)),
        }
    }

    /// The operator `name` on the parts of `expr`.
    fn operation(&mut self, name: &str, expr: &'t Expr) -> Node {
        let parts: Vec<_> = expr.children().into_iter().map(|part| self.expression(part)).collect();
        Node::op(name, parts, self.place(expr.span))
    }

    /// `subject.name` or `subject['name']`, which differ only if Python has such an attribute.
    pub(super) fn member(&mut self, op: &str, subject: &'t Expr, name: &str, place: Place) -> Node {
        if let Some(depth) = self.loop_of(subject) {
            return self.loop_attribute(depth, name, place);
        }
        let op = if access::is_attribute(name) { op } else { "field" };
        Node::op(op, [self.expression(subject), Node::str(name)], place)
    }

    /// The left value if its truth is `stop_at`, and else the right one.
    fn short_circuit(&mut self, left: &'t Expr, right: &'t Expr, stop_at: bool) -> Node {
        let (mut nodes, place) = (Vec::new(), self.place(left.span));
        let left = self.expression(left);
        let left = Node::Get(self.keep("left", left, &mut nodes));
        let truth = Node::op("truthy", [left.clone()], place);
        let right = self.expression(right);
        let (then, otherwise) = if stop_at { (left, right) } else { (right, left) };
        nodes.push(Node::choose(truth, then, otherwise));
        Node::seq(nodes)
    }

    fn comparisons(&mut self, left: Node, chain: &'t [(&str, Expr)], place: Place) -> Node {
        let Some(((name, right), rest)) = chain.split_first() else { return Node::bool(true) };
        let right = self.expression(right);
        if rest.is_empty() {
            return compare(name, left, right, place);
        }
        let mut nodes = Vec::new();
        let left = Node::Get(self.keep("left", left, &mut nodes));
        let middle = Node::Get(self.keep("middle", right, &mut nodes));
        let first = compare(name, left, middle.clone(), place);
        nodes.push(Node::and(first, self.comparisons(middle, rest, place)));
        Node::seq(nodes)
    }
}

fn compare(name: &str, left: Node, right: Node, place: Place) -> Node {
    match name {
        "!=" => Node::not(Node::op("==", [left, right], place)),
        "not in" => Node::not(Node::op("in", [left, right], place)),
        _ => Node::op(name, [left, right], place),
    }
}
