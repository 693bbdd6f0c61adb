//! Removes stores that nothing reads, values that nothing uses and functions that nothing calls.

use chat_template_runtime::ops::Effect;

use super::Facts;
use crate::analysis::VarSet;
use crate::ir::{Node, Program};

pub(super) fn run(program: &mut Program, facts: &Facts) {
    prune(&mut program.body, VarSet::default(), facts);
    let called = facts.flow.calls(&program.body);
    for (index, function) in program.functions.iter_mut().enumerate() {
        if called.contains(index) {
            prune(&mut function.body, facts.flow.shared.clone(), facts);
        } else {
            function.body = Node::NOTHING;
        }
    }
}

/// Prunes a statement, after which only the variables in `live` are read.
pub(super) fn prune(node: &mut Node, mut live: VarSet, facts: &Facts) {
    let exits = (live.clone(), live.clone());
    Pruner { facts, exits }.prune(node, false, &mut live);
}

struct Pruner<'p> {
    facts: &'p Facts,
    /// What is live after a `break`, and after a `continue`.
    exits: (VarSet, VarSet),
}

impl Pruner<'_> {
    /// Works backwards: `live` goes in as what is read after `node`, and comes out as before it.
    fn prune(&mut self, node: &mut Node, is_used: bool, live: &mut VarSet) {
        match node {
            Node::Const(_) | Node::Get(_) if !is_used => *node = Node::NOTHING,
            Node::Get(var) => live.insert(*var),
            Node::Set(var, value) if !live.contains(*var) => {
                *node = value.take();
                self.prune(node, false, live);
            }
            Node::Set(var, value) => {
                live.remove(*var);
                self.prune(value, true, live);
            }
            Node::Op(op, arguments, _)
                if !is_used
                    && op.effect != Effect::Changes
                    && self.facts.typing.is_sure(op, arguments) =>
            {
                *node = Node::Seq(std::mem::take(arguments));
                self.prune(node, false, live);
            }
            Node::Seq(nodes) => {
                for (from_end, node) in nodes.iter_mut().rev().enumerate() {
                    self.prune(node, is_used && from_end == 0, live);
                }
                *node = Node::seq(std::mem::take(nodes));
            }
            Node::If(parts) => {
                let [condition, then, otherwise] = &mut **parts;
                let mut other = live.clone();
                self.prune(then, is_used, live);
                self.prune(otherwise, is_used, &mut other);
                live.add(&other);
                let matters = !then.is_nothing() || !otherwise.is_nothing();
                self.prune(condition, matters, live);
                if !matters {
                    *node = condition.take();
                }
            }
            Node::For(each, parts) => {
                let [sequence, body] = &mut **parts;
                let mut next_pass = self.facts.flow.reads(body);
                next_pass.add(live);
                let outer = std::mem::replace(&mut self.exits, (live.clone(), next_pass.clone()));
                self.prune(body, false, &mut next_pass);
                self.exits = outer;
                live.add(&next_pass);
                live.remove(each.index);
                live.remove(each.item);
                self.prune(sequence, !body.is_nothing(), live);
                if body.is_nothing() {
                    *node = sequence.take();
                }
            }
            Node::Break => live.clone_from(&self.exits.0),
            Node::Continue => live.clone_from(&self.exits.1),
            Node::Capture(body) | Node::Generation(body) | Node::Site(_, body) => {
                self.prune(body, false, live)
            }
            Node::Const(_) | Node::Op(..) | Node::Print(..) | Node::Call(..) => {
                if let Node::Call(function, ..) = node {
                    live.add(&self.facts.flow.functions[*function].reads);
                }
                node.children_mut()
                    .iter_mut()
                    .rev()
                    .for_each(|child| self.prune(child, true, live));
            }
        }
    }
}
