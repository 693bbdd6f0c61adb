//! Binds arguments at run time, for calls that pass `*items` or `**pairs`.

use chat_template_runtime::ops::{Op, Signature};

use super::Lowering;
use super::call::{Given, keywords, positionals};
use crate::ir::{Const, Node, Place};
use crate::syntax::ast::Passed;

/// What [`Lowering::bind_late`] gives.
pub(super) struct Bound {
    pub(super) setup: Vec<Node>,
    /// For each parameter, its argument or [`Const::Omitted`].
    pub(super) arguments: Vec<Node>,
    /// The tuple and the dict of the arguments that no parameter took.
    pub(super) rest: [Node; 2],
}

pub(super) fn is_omitted(value: &Node, place: Place) -> Node {
    Node::op("identical", [value.clone(), Node::Const(Const::Omitted)], place)
}

/// Fails if `rest` holds anything.
pub(super) fn reject(rest: Node, callee: &str, place: Place) -> Node {
    let message = format!("`{callee}` was given an argument that it does not take");
    Node::when(Node::op("truthy", [rest], place), Node::fail(&message, place))
}

impl Lowering<'_> {
    /// `names` has each parameter's name, or `None` if it takes no keyword. Only the first
    /// `positional` take an argument by its place.
    pub(super) fn bind_late(
        &mut self,
        names: Vec<Node>,
        positional: usize,
        given: Vec<Given>,
        place: Place,
    ) -> Bound {
        let count = names.len() as i64;
        let (by_place, by_name) =
            given.into_iter().partition(|it| matches!(it.0, Passed::Position | Passed::Star));
        let given = [positionals(by_place, place), keywords(by_name, place)];
        let wanted = [Node::op("tuple", names, place), Node::int(positional as i64)];
        let mut setup = Vec::new();
        let bound =
            self.keep("bound", Node::op("bind", [given, wanted].concat(), place), &mut setup);
        let part = |index| Node::op("nth", [Node::Get(bound), Node::int(index)], place);
        Bound {
            setup,
            arguments: (0..count).map(part).collect(),
            rest: [count, count + 1].map(part),
        }
    }

    pub(super) fn bind_op_late(
        &mut self,
        op: &'static Op,
        given: Vec<Given>,
        place: Place,
    ) -> Node {
        let named: Vec<_> = op.signature.parameters().filter(|it| !it.starts_with('*')).collect();
        let keyword = |(index, parameter): (usize, &&str)| {
            let name = parameter.trim_end_matches('?');
            if op.signature.keyword(name) == Some(index) { Node::str(name) } else { Node::NONE }
        };
        let positional =
            (0..named.len()).take_while(|&at| op.signature.positional(at) == Some(at)).count();
        let names = op.signature.parameters().collect::<Vec<_>>();
        let names =
            names.iter().enumerate().filter(|(_, it)| !it.starts_with('*')).map(keyword).collect();
        let Bound { mut setup, arguments, rest } = self.bind_late(names, positional, given, place);
        let (mut arguments, mut rest) = (arguments.into_iter(), rest.map(Some));
        let mut filled = Vec::new();
        for parameter in op.signature.parameters() {
            let argument = match parameter.bytes().take_while(|&byte| byte == b'*').count() {
                0 => arguments.next(),
                stars => rest[stars - 1].take(),
            };
            if let (true, Some(argument)) = (Signature::is_required(parameter), &argument) {
                let message = format!("`{}` needs the argument `{parameter}`", op.name);
                setup.push(Node::when(is_omitted(argument, place), Node::fail(&message, place)));
            }
            filled.extend(argument);
        }
        setup.extend(rest.into_iter().flatten().map(|rest| reject(rest, op.name, place)));
        setup.push(Node::Op(op, filled, place));
        Node::seq(setup)
    }
}
