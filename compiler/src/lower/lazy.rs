//! Loops that fetch each item only when Python does.
//!
//! Other loops take all their items at the start, which is faster. That would show if a filter
//! reads what the body changes, or if a generator is read in the loop or after it.

use chat_template_runtime::ops::Effect;

use super::Lowering;
use super::splat::is_omitted;
use crate::ir::{Function, Node, Place, Var};

/// The variables and the code of a `for`.
pub(super) struct Parts {
    pub(super) items: Node,
    /// Whether `candidate` passes the loop's filter.
    pub(super) filter: Option<Node>,
    pub(super) candidate: Var,
    /// The items that have passed.
    pub(super) kept: Var,
    pub(super) index: Var,
    pub(super) item: Var,
    pub(super) body: Node,
    /// How many of [`Lowering::definitions`] came before those in the body.
    pub(super) earlier: usize,
}

impl Lowering<'_> {
    /// Whether it matters when a loop's filter runs, other than for its failures.
    pub(super) fn is_stateful(&self, filter: &Node) -> bool {
        let fields = &self.survey.fields;
        let may_be_set = |name: &Node| match name {
            Node::Const(_) => name.as_str().is_some_and(|name| fields.contains(name)),
            _ => !fields.is_empty(),
        };
        filter.may_raise()
            || filter.any(&|node| match node {
                Node::Op(op, arguments, _) if ["field", "attr", "item"].contains(&op.name) => {
                    may_be_set(&arguments[1])
                }
                Node::Op(op, ..) => op.effect == Effect::Changes,
                _ => false,
            })
    }

    pub(super) fn lazy_loop(&mut self, parts: Parts, place: Place) -> Node {
        let Parts { items, filter, candidate, kept, index, item, mut body, earlier } = parts;
        let op = |name, arguments: &[Node]| Node::op(name, arguments, place);
        let [source, last] = ["source", "last"].map(|name| self.program.declare(name));
        let [tries, passes] = [["try", "unused"], ["pass", "unused"]]
            .map(|names| names.map(|name| self.program.declare(name)));
        let endless = |[index, unused]: [Var; 2], body| {
            Node::each(op("endless", &[Node::NONE]), index, unused, body, place)
        };
        let has = |index| op(">", &[op("count", &[Node::Get(kept)]), Node::Get(index)]);

        // Fetches until the item at `last` has been kept, or there are no more.
        let fetching = endless(
            tries,
            Node::seq([
                Node::when(has(last), Node::Break),
                Node::set(candidate, op("advance", &[Node::Get(source)])),
                Node::when(is_omitted(&Node::Get(candidate), place), Node::Break),
                Node::when(filter.unwrap_or(Node::bool(true)), append(kept, candidate, place)),
            ]),
        );
        let function = self.program.functions.len();
        let fetch = |last| Node::Call(function, vec![last], place);
        let mut look_ahead = |node: &mut Node| {
            let Node::Op(read, arguments, _) = &*node else { return };
            let last = match read.name {
                _ if arguments.first() != Some(&Node::Get(kept)) => return,
                "is_last" | "after" => op("+", &[Node::Get(index), Node::int(1)]),
                "count" => Node::int(i64::MAX),
                _ => return,
            };
            *node = Node::seq([fetch(last), node.take()]);
        };
        body.rewrite(&mut look_ahead);
        for inner in &self.definitions[earlier..] {
            self.program.functions[inner.function].body.rewrite(&mut look_ahead);
        }
        let name = "fetch".to_owned();
        self.program.functions.push(Function { name, parameters: vec![last], body: fetching });

        let pass = passes[0];
        let pass_body = Node::seq([
            fetch(Node::Get(pass)),
            Node::when(Node::not(has(pass)), Node::Break),
            Node::set(index, Node::Get(pass)),
            Node::set(item, op("nth", &[Node::Get(kept), Node::Get(pass)])),
            body,
        ]);
        Node::seq([
            Node::set(source, op("iterator", &[items])),
            Node::set(kept, op("list", &[])),
            endless(passes, pass_body),
        ])
    }
}

/// Adds `item` to the end of `list`.
pub(super) fn append(list: Var, item: Var, place: Place) -> Node {
    let one = Node::op("list", [Node::Get(item)], place);
    Node::set(list, Node::op("+", [Node::Get(list), one], place))
}
