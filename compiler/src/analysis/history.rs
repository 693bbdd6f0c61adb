//! Which values can grow or move with the conversation.

use chat_template_runtime::ops::Role;

use super::{Flow, VarSet};
use crate::ir::{Const, Node, Program};

/// A round for each link in a chain of variables would be quadratic.
const MAX_ROUNDS: usize = 24;

/// The variables made from the list of messages as a whole, rather than from one message.
pub(crate) struct History(VarSet);

impl History {
    pub(crate) fn new(program: &Program, flow: &Flow) -> Self {
        let mut history = Self(VarSet::default());
        for _ in 0..MAX_ROUNDS {
            let mut found = VarSet::default();
            for body in program.bodies() {
                body.visit(&mut |node| match node {
                    Node::Set(var, value) if history.moves(value) => found.insert(*var),
                    Node::For(_, parts) if history.moves(&parts[0]) => {
                        // What a pass hands on may gather or count messages.
                        let (mut carried, mut set) = (flow.writes(&parts[1]), VarSet::default());
                        flow.trace(&parts[1], &mut VarSet::default(), &mut set);
                        let mut reads = flow.reads(&parts[1]);
                        reads.add(&carried.iter().filter(|&var| !set.contains(var)).collect());
                        carried.keep(&reads);
                        found.add(&carried);
                    }
                    Node::Call(function, arguments, _) => {
                        let given = program.functions[*function].parameters.iter().zip(arguments);
                        given
                            .filter(|it| history.moves(it.1))
                            .for_each(|(&var, _)| found.insert(var));
                    }
                    _ => {}
                });
            }
            if !history.0.add(&found) {
                return history;
            }
        }
        Self((0..program.names.len()).collect())
    }

    /// Whether the value of `node` can change when a message is added.
    pub(crate) fn moves(&self, node: &Node) -> bool {
        match node {
            Node::Const(constant) => *constant == Const::Messages,
            Node::Get(var) => self.0.contains(*var),
            Node::Op(op, arguments, _) => match (op.role, op.name, &arguments[..]) {
                (Role::Operator, "item", [_, Node::Const(Const::Int(0..))])
                | (Role::Filter, "first", _) => false,
                _ => arguments.iter().any(|argument| self.moves(argument)),
            },
            Node::If(parts) => self.moves(&parts[1]) || self.moves(&parts[2]),
            Node::Seq(nodes) => nodes.last().is_some_and(|last| self.moves(last)),
            _ => false,
        }
    }
}
