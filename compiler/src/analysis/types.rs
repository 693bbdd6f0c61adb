//! The types that each variable and node can have, and so which operations cannot fail.

use chat_template_runtime::Types;
use chat_template_runtime::ops::{Effect, Op, Role};

use crate::ir::{Const, Node, Program, Var};

const EVERYTHING: Types = Types::ANY.or(Types::MARKUP);
const INTEGERS: Types = Types::INT.or(Types::BOOL);
const LISTS: Types = Types::LIST.or(Types::MESSAGES);
const CONTAINERS: Types = LISTS.or(Types::MAP);
const TEXT: Types = Types::STR.or(Types::MARKUP);

/// A round for each link in a chain of variables would be quadratic.
const MAX_ROUNDS: usize = 24;

/// One set of types for each variable, wherever it is read. [`Types::MESSAGES`] stands for any list
/// that holds only messages, and a message is a dict.
pub(crate) struct Typing {
    variables: Vec<Types>,
    /// [`Types::MARKUP`] if a namespace may be given markup.
    in_objects: Types,
}

impl Typing {
    pub(crate) fn new(program: &Program) -> Self {
        let variables = vec![Types::NEVER; program.names.len()];
        let mut typing = Self { variables, in_objects: Types::NEVER };
        for _ in 0..MAX_ROUNDS {
            let before = (typing.variables.clone(), typing.in_objects);
            program.bodies().for_each(|body| body.visit(&mut |node| typing.learn(node, program)));
            if before.0 == typing.variables && before.1 == typing.in_objects {
                return typing;
            }
        }
        Self { variables: vec![EVERYTHING; program.names.len()], in_objects: Types::MARKUP }
    }

    fn learn(&mut self, node: &Node, program: &Program) {
        match node {
            Node::Set(var, value) => self.widen(*var, self.of(value)),
            Node::For(each, parts) => {
                self.widen(each.index, Types::INT);
                self.widen(each.item, item_of(self.of(&parts[0])));
            }
            Node::Call(function, arguments, _) => {
                for (&var, value) in program.functions[*function].parameters.iter().zip(arguments) {
                    self.widen(var, self.of(value));
                }
            }
            _ => {
                if let Some([_, _, value]) = node.operands("set_attr") {
                    self.in_objects = self.in_objects | self.of(value) & Types::MARKUP;
                }
            }
        }
    }

    fn widen(&mut self, var: Var, types: Types) {
        self.variables[var] = self.variables[var] | types;
    }

    pub(crate) fn variable(&self, var: Var) -> Types {
        self.variables.get(var).copied().unwrap_or(EVERYTHING)
    }

    /// [`Types::NEVER`] for a node that always fails or has no value.
    pub(crate) fn of(&self, node: &Node) -> Types {
        match node {
            Node::Const(constant) => match constant {
                Const::Undefined(_) | Const::Omitted => Types::UNDEFINED,
                Const::None => Types::NONE,
                Const::Bool(_) => Types::BOOL,
                Const::Int(_) => Types::INT,
                Const::Float(_) => Types::FLOAT,
                Const::Str(_) => Types::STR,
                Const::Messages => Types::MESSAGES,
                Const::Builtin | Const::Macro(_) => Types::OBJECT,
            },
            Node::Get(var) => self.variable(*var),
            Node::Op(op, arguments, _) => {
                let types: Vec<_> = arguments.iter().map(|argument| self.of(argument)).collect();
                self.result(op, &types)
            }
            Node::If(parts) => self.of(&parts[1]) | self.of(&parts[2]),
            Node::Seq(nodes) => nodes.last().map_or(Types::NEVER, |last| self.of(last)),
            Node::Capture(_) => Types::STR,
            _ => Types::NEVER,
        }
    }

    /// Whether the value of `node`, if it gives one, has one of these types.
    pub(crate) fn is(&self, node: &Node, types: Types) -> bool {
        self.of(node).within(types)
    }

    fn result(&self, op: &Op, arguments: &[Types]) -> Types {
        if arguments.contains(&Types::NEVER) {
            return Types::NEVER;
        }
        let all = arguments.iter().fold(Types::NEVER, |all, &types| all | types);
        let result = match (op.role, op.name, arguments) {
            (Role::Operator, "+" | "-" | "*" | "//" | "%" | "neg", _) if all.within(INTEGERS) => {
                Types::INT
            }
            (Role::Operator, "+", [a, b]) | (Role::Operator, "accumulate", [_, a, b]) => {
                let either = |types| a.within(types) || b.within(types);
                if either(TEXT) {
                    Types::STR
                } else if either(LISTS | Types::MARKUP) {
                    Types::LIST
                } else if either(INTEGERS | Types::FLOAT) {
                    Types::INT | Types::FLOAT
                } else {
                    Types::ANY
                }
            }
            (Role::Operator, "slice" | "iterate", [Types::MESSAGES, ..])
            | (Role::Filter, "list", [Types::MESSAGES]) => Types::MESSAGES,
            (Role::Operator, "slice", [subject, ..]) if subject.within(TEXT) => Types::STR,
            (Role::Operator, "before" | "after", [Types::MESSAGES, _])
            | (Role::Operator, "item", [Types::MESSAGES, Types::INT]) => {
                Types::MAP | Types::UNDEFINED
            }
            (Role::Operator, "watch" | "watch_equal", [_, other]) => return *other,
            (Role::Operator, "variable", [_, default]) => return op.result | *default,
            (Role::Operator, "~" | "to_text", _) => return Types::STR,
            _ => op.result,
        };
        // Dicts, lists and objects may hide markup; numbers cannot.
        let hidden =
            if all.meets(CONTAINERS | Types::OBJECT) { self.in_objects } else { Types::NEVER };
        let is_inert = result.within(INTEGERS | Types::FLOAT | Types::NONE);
        let is_request = result == Types::MESSAGES
            || arguments.first() == Some(&Types::MESSAGES) && arguments.len() == 1;
        if is_inert || is_request { result } else { result | all & Types::MARKUP | hidden }
    }

    /// Whether the operation cannot fail on these arguments, limits aside.
    pub(crate) fn is_sure(&self, op: &Op, arguments: &[Node]) -> bool {
        let is = |node, types: Types| self.is(node, types | Types::MARKUP);
        let is_bound = |node| is(node, INTEGERS | Types::NONE);
        match (op.role, op.name, arguments) {
            (Role::Operator, "field", [subject, _]) => is(subject, CONTAINERS | Types::STR),
            (Role::Operator, "item", [list, index]) if is(list, LISTS) => is(index, Types::INT),
            (Role::Operator, "in", [item, container]) if is(container, CONTAINERS) => {
                is(item, TEXT)
            }
            (Role::Operator, "iterate", [items, _]) => is(items, CONTAINERS),
            (Role::Operator, "slice", [subject, start, stop, step]) => {
                is(subject, Types::MESSAGES | Types::STR)
                    && [start, stop].into_iter().all(is_bound)
                    && (*step == Node::NONE || step.as_int().is_some_and(|step| step != 0))
            }
            (Role::Operator, "+" | "-", [a, b]) if is(a, INTEGERS) && is(b, INTEGERS) => true,
            (Role::Method, "get", [subject, key, ..]) => is(subject, Types::MAP) && is(key, TEXT),
            _ => {
                let mut given = arguments.iter().filter(|it| **it != Node::Const(Const::Omitted));
                op.sure != Types::NEVER && given.all(|argument| self.is(argument, op.sure))
            }
        }
    }

    /// Whether running `node` has no effect and cannot fail.
    pub(crate) fn is_pure(&self, node: &Node) -> bool {
        !node.any(&|node| match node {
            Node::Const(_) | Node::Get(_) | Node::If(_) | Node::Seq(_) => false,
            Node::Op(op, arguments, _) => {
                op.effect == Effect::Changes || !self.is_sure(op, arguments)
            }
            _ => true,
        })
    }
}

fn item_of(sequence: Types) -> Types {
    match sequence {
        Types::NEVER => Types::NEVER,
        Types::MESSAGES => Types::MAP,
        _ => Types::ANY | sequence & Types::MARKUP,
    }
}
