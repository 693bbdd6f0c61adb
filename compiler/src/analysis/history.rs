//! Which values can grow or move with the conversation.
//!
//! Only speed and advice rest on these facts, so they say what is likely rather than what is sure.

use chat_template_runtime::Types;
use chat_template_runtime::ops::Role;

use super::{Flow, VarSet};
use crate::ir::{Const, Node, Program, Var, makes_generator};

/// A round for each link in a chain of variables would be quadratic.
const MAX_ROUNDS: usize = 24;

#[derive(Default)]
pub(crate) struct History {
    /// The variables made from the list of messages as a whole, rather than from one message.
    moving: VarSet,
    /// The lists and strings whose size follows the number of messages.
    growing: VarSet,
    /// The variables made from that number, or from the last message.
    restless: VarSet,
    /// The sequences that start at the last message.
    backwards: VarSet,
    /// The variables that hold an object, which can change without being set.
    objects: VarSet,
}

impl History {
    pub(crate) fn new(program: &Program, flow: &Flow) -> Self {
        let mut history = Self::default();
        for _ in 0..MAX_ROUNDS {
            let mut found = Self::default();
            for body in program.bodies() {
                body.visit(&mut |node| history.learn(node, program, flow, &mut found));
            }
            let grew = history.moving.add(&found.moving)
                | history.growing.add(&found.growing)
                | history.restless.add(&found.restless)
                | history.backwards.add(&found.backwards)
                | history.objects.add(&found.objects);
            if !grew {
                return history;
            }
        }
        Self { moving: (0..program.names.len()).collect(), ..history }
    }

    fn learn(&self, node: &Node, program: &Program, flow: &Flow, found: &mut Self) {
        match node {
            Node::Set(var, value) => self.learn_value(*var, value, found),
            Node::Call(function, arguments, _) => {
                let given = program.functions[*function].parameters.iter().zip(arguments);
                given.for_each(|(&var, value)| self.learn_value(var, value, found));
            }
            Node::For(_, parts) if self.moves(&parts[0]) => {
                // What a pass hands on may gather or count messages.
                let (mut carried, mut set) = (flow.writes(&parts[1]), VarSet::default());
                let mut reads = VarSet::default();
                flow.trace(&parts[1], &mut reads, &mut set);
                if self.is_long_loop(parts) {
                    gathered(&parts[1], &reads, &mut found.growing);
                }
                reads.add(&carried.iter().filter(|&var| !set.contains(var)).collect());
                carried.keep(&reads);
                found.moving.add(&carried);
            }
            _ => {}
        }
    }

    fn learn_value(&self, var: Var, value: &Node, found: &mut Self) {
        let facts = [
            (self.moves(value), &mut found.moving),
            (self.grows(value), &mut found.growing),
            (self.is_restless(value), &mut found.restless),
            (self.runs_backwards(value), &mut found.backwards),
            (self.is_object(value), &mut found.objects),
        ];
        facts.into_iter().filter(|fact| fact.0).for_each(|(_, vars)| vars.insert(var));
    }

    /// Whether the value of `node` can change when a message is added.
    pub(crate) fn moves(&self, node: &Node) -> bool {
        any_outcome(node, &self.moving, &|node| match node {
            Node::Const(constant) => *constant == Const::Messages,
            Node::Op(op, arguments, _) => match (op.role, op.name, &arguments[..]) {
                (Role::Operator, "item", [_, Node::Const(Const::Int(0..))])
                | (Role::Filter, "first", _) => false,
                _ => arguments.iter().any(|argument| self.moves(argument)),
            },
            _ => false,
        })
    }

    /// Whether the size of the value follows the number of messages.
    pub(crate) fn grows(&self, node: &Node) -> bool {
        any_outcome(node, &self.growing, &|node| match node {
            Node::Const(constant) => *constant == Const::Messages,
            Node::Op(op, arguments, _) => match (op.name, &arguments[..]) {
                ("slice", [list, start, stop, _]) => {
                    let is_near_end =
                        start.as_int().is_some_and(|start| start < 0) && !self.runs_backwards(node);
                    let is_near_start = stop.as_int().is_some_and(|stop| stop > 0);
                    let is_window = ![start, stop].iter().any(|it| matches!(it, Node::Const(_)));
                    self.grows(list) && !is_near_end && !is_near_start && !is_window
                }
                ("range", _) => arguments.iter().any(|it| self.is_restless(it)),
                (name, _) => KEEP_SIZE.contains(&name) && arguments.iter().any(|it| self.grows(it)),
            },
            _ => false,
        })
    }

    /// Whether the value changes with nearly every message.
    pub(crate) fn is_restless(&self, node: &Node) -> bool {
        any_outcome(node, &self.restless, &|node| {
            let Node::Op(op, arguments, _) = node else { return false };
            match (op.name, &arguments[..]) {
                ("length" | "count" | "last", [list])
                | ("item" | "slice", [list, Node::Const(Const::Int(..0)), ..]) => self.grows(list),
                ("+" | "-" | "*" | "//" | "%" | "~" | "field" | "to_text" | "watch", _) => {
                    arguments.iter().any(|it| self.is_restless(it))
                }
                _ => false,
            }
        })
    }

    /// Whether a sequence starts at the last message.
    pub(crate) fn runs_backwards(&self, node: &Node) -> bool {
        any_outcome(node, &self.backwards, &|node| {
            let Node::Op(op, arguments, _) = node else { return false };
            match (op.name, &arguments[..]) {
                ("reverse", _) | ("slice" | "range", [.., Node::Const(Const::Int(..0))]) => true,
                (name, [list, ..]) => KEEP_SIZE.contains(&name) && self.runs_backwards(list),
                _ => false,
            }
        })
    }

    /// Whether the value is or holds an object, such as a namespace or a generator.
    pub(crate) fn is_object(&self, node: &Node) -> bool {
        any_outcome(node, &self.objects, &|node| match node {
            Node::Op(op, items, _) if matches!(op.name, "list" | "tuple" | "dict") => {
                op.role == Role::Operator && items.iter().any(|it| self.is_object(it))
            }
            Node::Op(op, parts, _) if matches!(op.name, "field" | "item") => {
                self.is_object(&parts[0])
            }
            Node::Op(op, ..) => op.result == Types::OBJECT || makes_generator(op),
            _ => false,
        })
    }

    /// Whether a loop makes a pass for each message.
    pub(crate) fn is_long_loop(&self, [sequence, body]: &[Node; 2]) -> bool {
        self.grows(sequence) && !body.jumps(&Node::Break)
    }

    /// Whether `value` is the string or list in `var` with more added to it.
    pub(crate) fn is_addition(var: Var, value: &Node) -> bool {
        let is_list = |node: &Node| node.operands("list").is_some();
        let parts = value.operands("~").or(value.operands("+").filter(|it| is_list(&it[1])));
        parts.is_some_and(|parts| {
            *parts[0].operands("expect_text").map_or(&parts[0], |it| &it[0]) == Node::Get(var)
        })
    }
}

/// Operations whose result is about as large as an operand.
const KEEP_SIZE: &[&str] = &[
    "iterate",
    "watch",
    "watch_equal",
    "list",
    "reverse",
    "select",
    "reject",
    "selectattr",
    "rejectattr",
    "map",
    "sort",
    "default",
    "+",
    "~",
    "expect_text",
    "to_text",
    "trim",
];

/// Whether `node` may give one of `vars`, or the value of a node that passes `test`.
fn any_outcome(node: &Node, vars: &VarSet, test: &dyn Fn(&Node) -> bool) -> bool {
    match node {
        Node::Get(var) => vars.contains(*var),
        Node::If(parts) => parts[1..].iter().any(|it| any_outcome(it, vars, test)),
        Node::Seq(nodes) => nodes.last().is_some_and(|last| any_outcome(last, vars, test)),
        _ => test(node),
    }
}

/// Adds to `found` the `carried` variables that a pass adds to, unless it is for a system message
/// or the loop also empties them.
fn gathered(body: &Node, carried: &VarSet, found: &mut VarSet) {
    fn visit(node: &Node, added: &mut VarSet) {
        match node {
            Node::If(parts) if picks_system(&parts[0]) && !parts[1].is_nothing() => {
                visit(&parts[2], added);
            }
            Node::Set(var, value) if History::is_addition(*var, value) => added.insert(*var),
            _ => node.children().iter().for_each(|child| visit(child, added)),
        }
    }
    let mut added = VarSet::default();
    visit(body, &mut added);
    added.keep(carried);
    body.visit(&mut |node| match node {
        Node::Set(var, value) if !Flow::mentions(value).contains(*var) => added.remove(*var),
        _ => {}
    });
    found.add(&added);
}

/// Whether a condition seems to hold for system messages rather than for the others.
fn picks_system(condition: &Node) -> bool {
    match condition {
        Node::If(parts) if parts[1..] == [Node::bool(false), Node::bool(true)] => false,
        Node::Op(op, ..) if matches!(op.name, "ne" | "!=") => false,
        _ => condition.any(&|node| matches!(node.as_str(), Some("system" | "developer"))),
    }
}
