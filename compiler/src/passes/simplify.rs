//! Local rewrites of one node whose children are already simple.

use chat_template_runtime::Types;
use chat_template_runtime::ops::{Op, Role};

use crate::analysis::Typing;
use crate::eval::{constant_value, is_constant};
use crate::ir::{Const, Node, Place, declare};

/// Longer lists are searched rather than compared item by item.
const MAX_CHOICES: usize = 24;

pub(super) struct Simplifier<'s> {
    pub(super) typing: &'s Typing,
    pub(super) names: &'s mut Vec<String>,
}

impl Simplifier<'_> {
    pub(super) fn simplify(&mut self, node: &mut Node) {
        *node = self.simple(node.take());
    }

    pub(super) fn simple(&mut self, mut node: Node) -> Node {
        if let Some(setup) = take_setup(&mut node) {
            let last = self.simple(node);
            return self.simple(Node::seq([setup, last]));
        }
        match node {
            Node::Seq(nodes) => sequence(nodes),
            Node::If(parts) => self.choice(*parts),
            Node::Print(value, place) => self.print(*value, place),
            Node::Capture(body) => self.capture(*body),
            Node::Op(op, mut arguments, place) => {
                let rewritten = self.on_text(op, &mut arguments, place);
                let rewritten = rewritten.or_else(|| self.operation(op, &mut arguments, place));
                rewritten.unwrap_or_else(|| fold(Node::Op(op, arguments, place)))
            }
            node => node,
        }
    }

    pub(super) fn op(&mut self, name: &str, arguments: impl Into<Vec<Node>>, place: Place) -> Node {
        self.simple(Node::op(name, arguments, place))
    }

    fn choice(&mut self, [condition, then, otherwise]: [Node; 3]) -> Node {
        if let Some(holds) = condition.as_bool() {
            return if holds { then } else { otherwise };
        }
        if then.as_bool() == Some(true) && otherwise.as_bool() == Some(false) {
            return condition;
        }
        if matches!(then, Node::Const(_)) && then == otherwise {
            return Node::seq([condition, then]);
        }
        match condition {
            Node::If(inner)
                if inner[1].as_bool() == Some(false) && inner[2].as_bool() == Some(true) =>
            {
                let [condition, ..] = *inner;
                self.choice([condition, otherwise, then])
            }
            condition => Node::choose(condition, then, otherwise),
        }
    }

    /// `None` leaves the arguments as they were.
    fn operation(&mut self, op: &Op, arguments: &mut [Node], place: Place) -> Option<Node> {
        let typing = self.typing;
        let is_messages = |node: &Node| typing.of(node) == Types::MESSAGES;
        Some(match (op.role, op.name, arguments) {
            (Role::Operator, "truthy", [value]) | (Role::Test, "true", [value])
                if typing.of(value) == Types::BOOL =>
            {
                value.take()
            }
            (Role::Test, "false", [value]) if typing.of(value) == Types::BOOL => {
                Node::not(value.take())
            }
            (Role::Operator, "==", [value, Node::Const(Const::Bool(is))])
                if typing.of(value) == Types::BOOL =>
            {
                if *is {
                    value.take()
                } else {
                    Node::not(value.take())
                }
            }
            (Role::Test, name, [value]) => {
                let holds = decide(name, typing.of(value) - Types::MARKUP)?;
                Node::seq([value.take(), Node::bool(holds)])
            }
            (Role::Operator, "iterate", [items, Node::Const(Const::Bool(false))])
                if items.applied(Role::Filter, "items").is_some() =>
            {
                Node::op("pairs", [items.children_mut()[0].take()], place)
            }
            (Role::Operator, "iterate", [items, _]) | (Role::Filter, "list", [items]) => {
                if items.applied(Role::Filter, "reverse").is_some_and(|it| is_messages(&it[0])) {
                    let list = items.children_mut()[0].take();
                    Node::op("slice", [list, Node::NONE, Node::NONE, Node::int(-1)], place)
                } else {
                    is_messages(items).then(|| items.take())?
                }
            }
            (Role::Operator, "finish", [items, _]) if !typing.of(items).meets(Types::OBJECT) => {
                Node::NONE
            }
            (
                Role::Operator,
                "==" | "<" | "<=" | ">" | ">=",
                [length, Node::Const(Const::Int(bound))],
            ) if length.as_length().is_some_and(is_messages) => {
                // Counting no further than it must, this does not depend on later messages.
                let arguments =
                    [length.children_mut()[0].take(), Node::int(bound.saturating_add(1))];
                Node::op(
                    op.name,
                    [Node::op("count_up_to", arguments, place), Node::int(*bound)],
                    place,
                )
            }
            (Role::Operator, "in", [item, choices]) => self.one_of(item, choices, place)?,
            _ => return None,
        })
    }

    /// `item in ['a', 'b']`, without making the list.
    fn one_of(&mut self, item: &mut Node, choices: &Node, place: Place) -> Option<Node> {
        let choices = choices.operands("list").or(choices.operands("tuple"))?;
        if choices.len() > MAX_CHOICES || !choices.iter().all(|choice| choice.as_str().is_some()) {
            return None;
        }
        let (setup, item) = match item.take() {
            item @ (Node::Get(_) | Node::Const(_)) => (Node::NOTHING, item),
            item => {
                let var = declare(self.names, "item");
                (Node::set(var, item), Node::Get(var))
            }
        };
        let test = choices.iter().rfold(Node::bool(false), |rest, choice| {
            let equal = self.op("==", [item.clone(), choice.clone()], place);
            self.simple(Node::or(equal, rest))
        });
        Some(Node::seq([setup, test]))
    }
}

/// Takes out the statements that the first child runs before it gives its value.
fn take_setup(node: &mut Node) -> Option<Node> {
    let first = match node {
        Node::Op(_, arguments, _) => {
            arguments.iter_mut().find(|it| !matches!(it, Node::Const(_)))?
        }
        Node::Set(..) | Node::If(_) | Node::Print(..) | Node::For(..) => {
            &mut node.children_mut()[0]
        }
        _ => return None,
    };
    let Node::Seq(nodes) = first else { return None };
    let value = nodes.pop()?;
    Some(std::mem::replace(first, value))
}

/// Joins adjacent text, and drops what cannot be reached.
fn sequence(nodes: Vec<Node>) -> Node {
    let mut kept: Vec<Node> = Vec::new();
    let flat = match Node::seq(nodes) {
        Node::Seq(flat) => flat,
        only => return only,
    };
    for node in flat {
        if let (Some(Node::Print(before, _)), Node::Print(after, _)) = (kept.last_mut(), &node)
            && before.is_small_constant()
            && let (Some(first), Some(second)) = (before.as_str(), after.as_str())
        {
            **before = Node::str(&[first, second].concat());
            continue;
        }
        let is_last = node.never_ends();
        kept.push(node);
        if is_last {
            break;
        }
    }
    Node::seq(kept)
}

fn fold(node: Node) -> Node {
    let is_container = ["list", "tuple", "dict"].iter().any(|name| node.operands(name).is_some());
    let value = (!is_container && is_constant(&node)).then(|| constant_value(&node));
    value.flatten().map_or(node, Node::Const)
}

/// The result of a test, if the types of its subject settle it.
fn decide(test: &str, subject: Types) -> Option<bool> {
    let passing = match test {
        "defined" => Types::ANY - Types::UNDEFINED,
        "undefined" => Types::UNDEFINED,
        "none" => Types::NONE,
        "string" => Types::STR,
        "mapping" => Types::MAP,
        "boolean" => Types::BOOL,
        _ => return None,
    };
    let passes = subject.meets(passing);
    (subject != Types::NEVER && passes == subject.within(passing)).then_some(passes)
}
