//! Follows a program through two renders at once.

use std::mem::{replace, take};

use chat_template_runtime::ops::{Op, Role};
use chat_template_runtime::{Types, Verdict};

use super::cause::{Difference, Reason, Rewrite};
use super::horizon::Horizon;
use super::loops::Exits;
use super::state::State;
use super::value::{Shape, Text, Value};
use crate::analysis::{Flow, VarSet};
use crate::ir::{Const, Node, Place, Program, Var};

/// Nested loops and calls multiply the nodes to visit. Past this many, nothing is proved.
const MAX_STEPS: usize = 400_000;

/// Deeper calls are summarised, which bounds the stack.
const MAX_DEPTH: usize = 100;

/// A program, ready to be followed.
pub(super) struct Subject<'p> {
    program: &'p Program,
    flow: Flow,
    /// Where each variable that is still in use is in [`State::slots`].
    slots: Vec<usize>,
    slot_count: usize,
}

pub(super) struct Outcome {
    /// The worst that new messages can do.
    pub(super) rewrite: Option<Rewrite>,
    pub(super) can_succeed: bool,
    /// This holds for conversations of at least so many messages.
    pub(super) assumed: i64,
}

pub(super) struct Prover<'p> {
    subject: &'p Subject<'p>,
    pub(super) state: State<'p>,
    pub(super) horizon: Horizon,
    /// Of the innermost loop.
    pub(super) exits: Exits<'p>,
    /// The oldest message that decides how often this code runs.
    pub(super) repeats: Text,
    /// Counts the times that objects with state may have come to differ.
    disturbances: usize,
    /// The last loop or call that was entered.
    pub(super) entered: Place,
    steps: usize,
    depth: usize,
}

impl<'p> Subject<'p> {
    pub(super) fn new(program: &'p Program) -> Self {
        let parameters = program.functions.iter().flat_map(|it| &it.parameters);
        let mut used: VarSet = parameters.copied().collect();
        program.bodies().for_each(|body| _ = used.add(&Flow::mentions(body)));
        let mut slots = vec![0; program.names.len()];
        used.iter().enumerate().for_each(|(slot, var)| slots[var] = slot);
        Self { program, flow: Flow::new(program), slots, slot_count: used.iter().count() }
    }

    pub(super) fn follow(&self, horizon: Horizon) -> Outcome {
        let mut prover = Prover {
            subject: self,
            state: State::new(self.slot_count),
            horizon,
            exits: Exits::default(),
            repeats: Text::Own,
            disturbances: 0,
            entered: Place::default(),
            steps: 0,
            depth: 0,
        };
        prover.run(&self.program.body);
        let can_succeed = prover.state.is_reached;
        let rewrite = if prover.steps > MAX_STEPS {
            let (verdict, reason) = (Verdict::RewritesHistory, Reason::TooComplex);
            Some(Rewrite { verdict, reason, place: prover.entered })
        } else {
            prover.state.rewrite.filter(|_| can_succeed)
        };
        Outcome { rewrite, can_succeed, assumed: prover.horizon.assumed }
    }
}

impl<'p> Prover<'p> {
    pub(super) fn run(&mut self, node: &'p Node) -> Value<'p> {
        self.steps += 1;
        self.state.is_reached &= self.steps <= MAX_STEPS;
        if !self.state.is_reached {
            return Value::UNSET;
        }
        self.depth += 1;
        let value = self.step(node);
        self.depth -= 1;
        if self.state.is_reached { value } else { Value::UNSET }
    }

    fn step(&mut self, node: &'p Node) -> Value<'p> {
        match node {
            Node::Const(constant) => return Value::constant(constant),
            Node::Get(var) => return self.get(*var),
            Node::Op(op, arguments, place) => return self.operate(op, arguments, place),
            Node::If(parts) => return self.branch(parts),
            Node::Seq(nodes) => return nodes.iter().fold(Value::SAME, |_, node| self.run(node)),
            Node::Capture(body) => return self.capture(body),
            Node::Generation(body) | Node::Site(_, body) => return self.run(body),
            Node::Set(var, value) => {
                let value = self.run(value);
                self.set(*var, value);
            }
            Node::Print(value, place) => {
                let value = self.run(value);
                self.write(value, place);
            }
            Node::For(each, parts) => self.repeat(each, &parts[0], &parts[1]),
            Node::Break | Node::Continue => self.exits.leave(node, take(&mut self.state)),
            Node::Call(function, arguments, place) => self.call(*function, arguments, place),
        }
        Value::SAME
    }

    fn get(&self, var: Var) -> Value<'p> {
        self.state.seen(self.state.slots[self.subject.slots[var]])
    }

    pub(super) fn set(&mut self, var: Var, value: Value<'p>) {
        self.state.set(self.subject.slots[var], value);
    }

    fn write(&mut self, value: Value<'p>, place: &'p Place) {
        self.state.write(value.holding(value.text.max(self.repeats)), place);
    }

    fn capture(&mut self, body: &'p Node) -> Value<'p> {
        let outer = (self.state.diverged.take(), self.state.captured.replace(Text::Own));
        self.run(body);
        let differs = replace(&mut self.state.diverged, outer.0).map(|it| match it.reason {
            Reason::AfterLoop => Difference { reason: Reason::Gathered, ..it },
            _ => it,
        });
        let text = replace(&mut self.state.captured, outer.1).unwrap_or(Text::Own);
        Value::SAME.holding(text).apart(differs)
    }

    fn branch(&mut self, [condition, then, otherwise]: &'p [Node; 3]) -> Value<'p> {
        let condition = self.run(condition);
        if let Shape::Bool(holds) = condition.shape {
            return self.run(if holds { then } else { otherwise });
        }
        let (differs, entry) = (condition.difference(), self.state.clone());
        if differs.is_none() || entry.apart.is_some() {
            let first = self.run(then);
            let after = replace(&mut self.state, entry);
            let second = self.run(otherwise);
            let other = replace(&mut self.state, after);
            self.state.join(other);
            return first.join(second).apart(differs);
        }
        let exits = self.exits.clone();
        let [first, second] = [then, otherwise].map(|branch| {
            let jumps = self.exits.jumps;
            self.state = State { apart: differs, ..entry.clone() };
            (self.run(branch), take(&mut self.state), self.exits.jumps > jumps)
        });
        let fails = |(_, state, jumps): &(_, State<'_>, bool)| !state.is_reached && !jumps;
        if fails(&first) || fails(&second) {
            // Both renders succeed, so both take the other branch.
            (self.state, self.exits) = (entry, exits);
            return self.run(if fails(&first) { otherwise } else { then });
        }
        self.state = first.1;
        self.state.join(second.1);
        // After a jump, the renders meet again only at the end of the loop.
        self.state.apart = differs.filter(|_| first.2 || second.2);
        self.state.seen(first.0.join(second.0).apart(differs))
    }

    fn arguments(&mut self, nodes: &'p [Node], place: &'p Place) -> Vec<Value<'p>> {
        let before = self.disturbances;
        let mut values: Vec<_> = nodes.iter().map(|node| self.run(node)).collect();
        if self.disturbances > before {
            for value in values.iter_mut().filter(|it| it.has_state && it.differs.is_none()) {
                *value = value.apart(Some(Difference::new(Reason::Gathered, place)));
            }
        }
        values
    }

    fn operate(&mut self, op: &Op, nodes: &'p [Node], place: &'p Place) -> Value<'p> {
        let values = self.arguments(nodes, place);
        self.state.is_reached &= op.result != Types::NEVER;
        if !self.state.is_reached {
            return Value::UNSET;
        }
        let known = self.horizon.apply(op, nodes, &values);
        let mut value = known.unwrap_or_else(|| self.opaque(op, &values));
        value.differs = value.differs.map(|it| it.at(place));
        value
    }

    /// The result of an operation of which only the types are known.
    fn opaque(&mut self, op: &Op, arguments: &[Value<'p>]) -> Value<'p> {
        let mut value = self.combine(arguments);
        let counts =
            matches!(op.name, "+" | "-") && arguments.iter().any(|it| it.as_int().is_some());
        if op.result == Types::BOOL {
            value.text = Text::Own;
        } else if (op.role, op.name) == (Role::Function, "namespace") {
            // Anything may be put into it later.
            value.text = Text::Old;
        } else if !counts {
            // Text that is built up in a loop can spell out what the loop goes over.
            value.text = value.text.max(self.repeats);
        }
        value.has_state &= op.result.meets(Types::OBJECT | Types::LIST | Types::MAP);
        value.has_state |= op.result.meets(Types::OBJECT) && !Types::ANY.within(op.result);
        value
    }

    /// The result of code that reads these, and may change any object among them.
    fn combine(&mut self, inputs: &[Value<'p>]) -> Value<'p> {
        let value = Value::mix(inputs);
        let differs = value.differs.or(self.state.apart);
        if value.has_state && differs.is_some() {
            // Any other object may be the same one under another name.
            self.disturbances += 1;
            self.state
                .change(|it| (it.has_state && it.differs.is_none()).then(|| it.apart(differs)));
        }
        value
    }

    fn call(&mut self, index: usize, arguments: &'p [Node], place: &'p Place) {
        let Subject { program, flow, .. } = self.subject;
        let (function, summary) = (&program.functions[index], &flow.functions[index]);
        let mut values = self.arguments(arguments, place);
        if !self.state.is_reached {
            return;
        }
        self.entered = *place;
        if !flow.is_recursive(index) && self.depth < MAX_DEPTH {
            function.parameters.iter().zip(values).for_each(|(&var, value)| self.set(var, value));
            self.run(&function.body);
            return;
        }
        values.extend(summary.reads.iter().map(|var| self.get(var)));
        let is_messages = |node: &Node| matches!(node, Node::Const(Const::Messages));
        let mut reached = summary.calls.iter().chain([index]);
        if reached.any(|it| program.functions[it].body.any(&is_messages)) {
            values.push(Value::MESSAGES);
        }
        let result = self.combine(&values);
        for var in summary.writes.iter() {
            let written = Value { has_state: true, text: Text::Old, ..result };
            self.set(var, written.join(self.get(var)));
        }
        self.write(result, place);
    }
}
