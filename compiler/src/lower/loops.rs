//! Lowers `for` and the `loop` object.

use chat_template_runtime::ops::Role;

use super::Lowering;
use super::closures::Lowered;
use super::lazy::{Parts, append};
use super::scope::{Binding, Mentions, names_in};
use crate::ir::{Function, Node, Place, Var};
use crate::syntax::ast::{Argument, Expr, ExprKind, For, Passed};

const ATTRIBUTES: [&str; 11] = [
    "index0",
    "index",
    "first",
    "last",
    "length",
    "revindex",
    "revindex0",
    "previtem",
    "nextitem",
    "depth0",
    "depth",
];

/// What `loop` is made from.
#[derive(Clone)]
pub(super) struct LoopState {
    /// The items that pass the loop's filter.
    sequence: Var,
    index: Var,
    depth: Node,
    /// Of a recursive loop.
    function: Option<usize>,
    /// The arguments of the last `loop.changed`.
    last_changed: Var,
    looks_around: bool,
}

impl<'t> Lowering<'t> {
    pub(super) fn for_loop(&mut self, each: &'t For, place: Place) -> Node {
        let items = self.expression(&each.items);
        if !each.recursive {
            return self.passes(each, items, Node::int(0), None, place);
        }
        let (function, first) = (self.program.functions.len(), self.program.names.len());
        let [given, depth] = ["items", "depth"].map(|name| self.program.declare(name));
        let (name, parameters) = ("recursive_loop".to_owned(), vec![given, depth]);
        self.program.functions.push(Function { name, parameters, body: Node::NOTHING });
        self.functions.push(function);
        let mut nodes = Vec::new();
        let depth = Node::Get(self.keep("depth", Node::Get(depth), &mut nodes));
        nodes.push(self.passes(each, Node::Get(given), depth, Some(function), place));
        self.program.functions[function].body = Node::seq(nodes);
        self.functions.pop();
        let variables = first..self.program.names.len();
        self.definitions.push(Lowered {
            function,
            variables,
            block_within: Vec::new(),
            is_kept: false,
            place,
        });
        Node::Call(function, vec![items, Node::int(0)], place)
    }

    fn passes(
        &mut self,
        each: &'t For,
        items: Node,
        depth: Node,
        function: Option<usize>,
        place: Place,
    ) -> Node {
        let names = names_in(&each.target);
        let item = self.program.declare(if let [name] = names[..] { name } else { "item" });
        let [candidate, kept, index, last_changed, is_empty] =
            ["item", "sequence", "index", "last_changed", "is_empty"]
                .map(|name| self.program.declare(name));
        let filter = each.filter.as_ref().map(|filter| self.filter(each, filter, candidate, place));

        let state =
            LoopState { sequence: kept, index, depth, function, last_changed, looks_around: false };
        let earlier = self.definitions.len();
        let start = self.enter(&names, &Mentions::of(&each.body), Some(state));
        let bind = self.assign(&each.target, Node::Get(item), place);
        let body = self.block(&each.body);
        let looks_around = self.leave().is_some_and(|state| state.looks_around);
        let body = Node::seq([start, bind, body, Node::set(is_empty, Node::bool(false))]);

        let breaks = body.jumps(&Node::Break);
        let is_read_inside = || {
            let may_read = |node: &Node| is_same(node, &items) || matches!(node, Node::Call(..));
            filter.iter().chain([&body]).any(|part| part.any(&may_read))
        };
        let is_lazy = looks_around
            && filter.as_ref().is_some_and(|it| breaks || self.is_stateful(it))
            || self.survey.may_name_generator(&each.items)
                && (looks_around && breaks || is_read_inside());
        let parts = Parts { items, filter, candidate, kept, index, item, body, earlier };
        Node::seq([
            Node::set(last_changed, Node::NONE),
            Node::set(is_empty, Node::bool(true)),
            if is_lazy {
                self.lazy_loop(parts, place)
            } else {
                self.eager_loop(parts, looks_around, place)
            },
            Node::when(Node::Get(is_empty), self.scoped(&each.otherwise)),
        ])
    }

    fn eager_loop(&mut self, parts: Parts, looks_around: bool, place: Place) -> Node {
        let Parts { items, filter, candidate, kept, index, item, mut body, .. } = parts;
        let op = |name, arguments: &[Node]| Node::op(name, arguments, place);
        let [all, pass, taken] = ["items", "index", "taken"].map(|name| self.program.declare(name));
        // A generator keeps the items that a `break` leaves.
        let breaks = body.jumps(&Node::Break) && items.applied(Role::Filter, "reverse").is_none();
        let mut nodes = Vec::new();
        let source = if breaks { Node::Get(self.keep("items", items, &mut nodes)) } else { items };
        nodes.extend([
            Node::set(all, op("iterate", &[source.clone(), Node::bool(breaks)])),
            Node::set(kept, Node::Get(all)),
            Node::set(taken, Node::NONE),
        ]);
        let mut number = Node::set(index, Node::Get(pass));
        if let (Some(filter), true) = (&filter, looks_around) {
            let gather = Node::when(filter.clone(), append(kept, candidate, place));
            nodes.push(Node::set(kept, op("list", &[])));
            nodes.push(Node::each(
                Node::Get(all),
                self.program.declare("index"),
                candidate,
                gather,
                place,
            ));
        } else if let Some(mut filter) = filter {
            filter.rewrite(&mut |node| {
                if *node == Node::Get(candidate) {
                    *node = Node::Get(item);
                }
            });
            nodes.push(Node::set(index, Node::int(-1)));
            number = Node::NOTHING;
            let next = Node::set(index, op("+", &[Node::Get(index), Node::int(1)]));
            body = Node::when(filter, Node::seq([next, body]));
        }
        note_breaks(&mut body, &Node::set(taken, Node::Get(pass)));
        nodes.push(Node::each(Node::Get(kept), pass, item, Node::seq([number, body]), place));
        nodes.extend(breaks.then(|| op("finish", &[source, Node::Get(taken)])));
        Node::seq(nodes)
    }

    /// Whether `item` passes the filter of `for .. if`.
    fn filter(&mut self, each: &'t For, filter: &'t Expr, item: Var, place: Place) -> Node {
        let mut mentions = Mentions::default();
        mentions.expression(filter);
        let start = self.enter(&names_in(&each.target), &mentions, None);
        let nodes =
            [start, self.assign(&each.target, Node::Get(item), place), self.condition(filter)];
        self.leave();
        Node::seq(nodes)
    }

    /// The depth of the frame whose `loop` this expression names.
    pub(super) fn loop_of(&self, expr: &Expr) -> Option<usize> {
        let ExprKind::Name(name) = &expr.kind else { return None };
        if let Binding::Loop(depth) = self.find(name)? { Some(depth) } else { None }
    }

    fn loop_state(&mut self, depth: usize) -> &mut LoopState {
        self.frames[depth].looping.as_mut().unwrap_or_else(|| unreachable!("`find` saw a loop"))
    }

    pub(super) fn loop_attribute(&mut self, depth: usize, name: &str, place: Place) -> Node {
        let state = self.loop_state(depth);
        let op =
            |name, left: &Node, right: &Node| Node::op(name, [left.clone(), right.clone()], place);
        let (sequence, index, one) =
            (Node::Get(state.sequence), Node::Get(state.index), Node::int(1));
        let length = Node::op("count", [sequence.clone()], place);
        let node = match name {
            "index0" => index,
            "index" => op("+", &index, &one),
            "first" => op("==", &index, &Node::int(0)),
            "last" => op("is_last", &sequence, &index),
            "length" => length,
            "revindex" => op("-", &length, &index),
            "revindex0" => op("-", &op("-", &length, &one), &index),
            "previtem" => op("before", &sequence, &index),
            "nextitem" => op("after", &sequence, &index),
            "depth0" => state.depth.clone(),
            "depth" => op("+", &state.depth, &one),
            "cycle" | "changed" => Node::Const(crate::ir::Const::Builtin),
            _ => Node::undefined(name),
        };
        state.looks_around |= node.any(&|node| *node == sequence);
        node
    }

    /// `loop` as a value: its attributes in this pass.
    pub(super) fn loop_object(&mut self, depth: usize, place: Place) -> Node {
        let pairs =
            ATTRIBUTES.map(|name| [Node::str(name), self.loop_attribute(depth, name, place)]);
        Node::op("loop", [Node::op("dict", pairs.as_flattened(), place)], place)
    }

    /// `loop(..)`, `loop.cycle(..)` or `loop.changed(..)`, if the call is one of them.
    pub(super) fn loop_call(
        &mut self,
        callee: &'t Expr,
        arguments: &'t [Argument],
        place: Place,
    ) -> Option<Node> {
        let (depth, method) = match &callee.kind {
            ExprKind::Attr(subject, name) => (self.loop_of(subject)?, name.as_str()),
            _ => (self.loop_of(callee)?, ""),
        };
        let state = self.loop_state(depth).clone();
        let mut given = self.arguments(None, arguments);
        if given.iter().any(|(passed, _)| !matches!(passed, Passed::Position | Passed::Star)) {
            return Some(self.refuse(place, "`loop` takes no keywords", "pass them by position"));
        }
        let op = |name, left, right| Node::op(name, [left, right], place);
        if let ("", Some(function), [(Passed::Position, items)]) =
            (method, state.function, &mut given[..])
        {
            let arguments = vec![items.take(), op("+", state.depth, Node::int(1))];
            return Some(Node::capture(Node::Call(function, arguments, place)));
        }
        let mut nodes = Vec::new();
        let values =
            Node::Get(self.keep("values", super::call::positionals(given, place), &mut nodes));
        let result = match method {
            "cycle" => {
                let count = Node::op("count", [values.clone()], place);
                op("nth", values, op("%", Node::Get(state.index), count))
            }
            "changed" => {
                let same = op("==", Node::Get(state.last_changed), values.clone());
                let change = Node::seq([Node::set(state.last_changed, values), Node::bool(true)]);
                Node::choose(same, Node::bool(false), change)
            }
            "" => Node::fail("`loop` needs the `recursive` keyword and one argument", place),
            _ => Node::fail(&format!("`loop.{method}` cannot be called"), place),
        };
        nodes.push(result);
        Some(Node::seq(nodes))
    }
}

/// Whether two nodes work out the same thing, wherever they stand.
fn is_same(a: &Node, b: &Node) -> bool {
    match (a, b) {
        (Node::Op(x, left, _), Node::Op(y, right, _)) => {
            x == y && left.iter().zip(right).all(|(a, b)| is_same(a, b))
        }
        _ => a == b,
    }
}

/// Puts `note` before each `break` that leaves `node`.
fn note_breaks(node: &mut Node, note: &Node) {
    match node {
        Node::Break => *node = Node::seq([note.clone(), Node::Break]),
        Node::For(..) => {}
        _ => node.children_mut().iter_mut().for_each(|child| note_breaks(child, note)),
    }
}
