//! Local rewrites that keep strings from being built: `{{ a + b + c }}` is three writes.

use chat_template_runtime::Types;
use chat_template_runtime::ops::{Op, Role};

use super::simplify::Simplifier;
use crate::ir::{Const, Node, Place};

impl Simplifier<'_> {
    pub(super) fn print(&mut self, mut value: Node, place: Place) -> Node {
        if value.never_ends() {
            return value;
        }
        if let Some(inner) = self.same_when_printed(&mut value) {
            return self.simple(Node::print(inner, place));
        }
        match value {
            Node::Const(Const::Str(text)) if text.is_empty() => Node::NOTHING,
            Node::Const(_) if value.as_str().is_none() => {
                match self.op("to_text", [value.clone()], place) {
                    text @ Node::Const(_) => self.print(text, place),
                    _ => Node::print(value, place),
                }
            }
            Node::Capture(body) => *body,
            Node::If(parts) => {
                let [condition, then, otherwise] = *parts;
                let [then, otherwise] =
                    [then, otherwise].map(|it| self.simple(Node::print(it, place)));
                Node::choose(condition, then, otherwise)
            }
            Node::Op(op, parts, _) if op.name == "~" => {
                let prints =
                    parts.into_iter().map(|part| self.simple(Node::print(part, place))).collect();
                self.simple(Node::Seq(prints))
            }
            value => Node::print(value, place),
        }
    }

    /// The operand of a conversion that printing would make anyway.
    fn same_when_printed(&self, value: &mut Node) -> Option<Node> {
        let Node::Op(op, arguments, _) = value else { return None };
        let is_conversion = matches!(
            (op.role, op.name),
            (Role::Operator, "to_text") | (Role::Filter, "string" | "safe")
        );
        is_conversion.then(|| arguments[0].take())
    }

    pub(super) fn capture(&mut self, body: Node) -> Node {
        let is_print = |node: &Node| matches!(node, Node::Print(..));
        match body {
            body if !writes(&body) => self.simple(Node::seq([body, Node::str("")])),
            Node::Print(value, place) => self.op("to_text", [*value], place),
            Node::If(parts) => {
                let [condition, then, otherwise] = *parts;
                Node::choose(condition, self.capture(then), self.capture(otherwise))
            }
            Node::Seq(mut nodes) if !writes(&nodes[0]) => {
                let rest = nodes.split_off(nodes.iter().position(writes).unwrap_or(0));
                Node::seq([Node::Seq(nodes), self.capture(Node::seq(rest))])
            }
            Node::Seq(nodes) if nodes.iter().all(is_print) => {
                let place =
                    if let Node::Print(_, place) = nodes[0] { place } else { Place::default() };
                let parts: Vec<_> =
                    nodes.into_iter().map(|mut it| it.children_mut()[0].take()).collect();
                self.op("~", parts, place)
            }
            body => Node::capture(body),
        }
    }

    /// Rewrites an operation on strings. `None` leaves the arguments as they were.
    pub(super) fn on_text(
        &mut self,
        op: &Op,
        arguments: &mut [Node],
        place: Place,
    ) -> Option<Node> {
        let typing = self.typing;
        let is_text = |node: &Node| typing.of(node) == Types::STR;
        Some(match (op.role, op.name, arguments) {
            (Role::Operator, "+", [left, right]) if is_text(left) || is_text(right) => {
                self.add_texts(left, right, place)?
            }
            (Role::Operator, "expect_text" | "to_text", [value])
            | (Role::Filter, "string", [value])
                if is_text(value) =>
            {
                value.take()
            }
            (Role::Operator, "expect_text", [sum]) if sum.operands("+").is_some() => {
                let [left, right] = sum.children_mut() else { return None };
                self.add_texts(left, right, place)?
            }
            (Role::Operator, "expect_text", [Node::If(parts)]) => {
                let [then, otherwise] =
                    [1, 2].map(|at| self.op("expect_text", [parts[at].take()], place));
                Node::choose(parts[0].take(), then, otherwise)
            }
            (Role::Operator, "~", parts) => self.concatenation(parts, place),
            (Role::Operator, "item", [pieces, Node::Const(Const::Int(index))]) => {
                split_item(pieces, *index)?
            }
            (Role::Filter, "first", [pieces]) => split_item(pieces, 0)?,
            (Role::Filter, "last", [pieces]) => split_item(pieces, -1)?,
            _ => return None,
        })
    }

    /// `left + right` where only a string will do.
    fn add_texts(&mut self, left: &mut Node, right: &mut Node, place: Place) -> Option<Node> {
        let (left_types, right_types) = (self.typing.of(left), self.typing.of(right));
        // Python works out the right side, which may raise, before it looks at the left.
        if (left_types | right_types).meets(Types::MARKUP)
            || left_types != Types::STR && right.may_raise()
        {
            return None;
        }
        let mut parts = [left, right].map(|side| self.op("expect_text", [side.take()], place));
        Some(self.concatenation(&mut parts, place))
    }

    fn concatenation(&mut self, parts: &mut [Node], place: Place) -> Node {
        let mut flat: Vec<Node> = Vec::new();
        for part in parts {
            let mut part = self.same_when_printed(part).unwrap_or_else(|| part.take());
            if matches!(part, Node::Const(_)) {
                part = self.op("to_text", [part], place);
            }
            let inner = match part {
                Node::Op(op, inner, _) if op.name == "~" => inner,
                part => vec![part],
            };
            for part in inner.into_iter().filter(|part| part.as_str() != Some("")) {
                let last = flat.last().filter(|last| last.is_small_constant());
                match (last.and_then(Node::as_str), part.as_str()) {
                    (Some(first), Some(second)) => {
                        let joined = Node::str(&[first, second].concat());
                        flat.pop();
                        flat.push(joined);
                    }
                    _ => flat.push(part),
                }
            }
        }
        match flat.len() {
            0 => Node::str(""),
            1 => self.op("to_text", flat, place),
            _ => Node::op("~", flat, place),
        }
    }
}

/// Whether a statement can write to the output.
fn writes(node: &Node) -> bool {
    match node {
        Node::Print(..) | Node::Call(..) => true,
        Node::Capture(_) => false,
        _ => node.children().iter().any(writes),
    }
}

/// One piece of `text.split(separator)`, without making the others.
fn split_item(pieces: &mut Node, index: i64) -> Option<Node> {
    let Node::Op(op, arguments, place) = pieces else { return None };
    match (op.role, op.name, &mut arguments[..]) {
        (Role::Method, "split", [text, separator, Node::Const(Const::Omitted)])
            if separator.as_str().is_some_and(|separator| !separator.is_empty()) =>
        {
            Some(Node::op("split_item", [text.take(), separator.take(), Node::int(index)], *place))
        }
        _ => None,
    }
}
