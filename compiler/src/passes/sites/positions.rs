//! Finds the positions of each loop over the messages: the values from outside that move as
//! messages are added. Each is worked out in front of the loop, and each use goes through the
//! operator `watch`, so that a conversation knows which passes a move can change.

use std::collections::BTreeMap;

use chat_template_runtime::Types;
use chat_template_runtime::ops::Role;
use chat_template_runtime::ops::container::MAX_RANGE;

use super::{clock, each_statement, is_neighbour};
use crate::analysis::{Flow, History, VarSet, is_quick};
use crate::ir::{Const, Loop, Node, Place, Program, Site, Var, declare};
use crate::passes::Facts;

const SCALARS: Types = Types::INT.or(Types::BOOL).or(Types::NONE);

pub(super) fn run(program: &mut Program, facts: &Facts, history: &History) {
    let clocks = clock::readers(program);
    let mut uses = BTreeMap::new();
    program.bodies().for_each(|body| count_uses(body, &mut uses));
    let Program { body, names, .. } = program;
    each_statement(body, &mut |statement| {
        let Node::For(each, parts) = statement else { return Vec::new() };
        let [sequence, body] = &mut **parts;
        if !history.moves(sequence) || clock::is_read_by(body, &clocks, &facts.flow) {
            return Vec::new();
        }
        let mut changing = facts.flow.writes(body);
        changing.add(&[each.index, each.item].into_iter().collect());
        let found = Vec::new();
        let mut finder = Finder { facts, history, names, each, sequence, changing, found };
        finder.substitute(body, &uses);
        finder.find(body);
        let (values, positions): (Vec<_>, Vec<_>) = finder.found.into_iter().unzip();
        let setup = positions.iter().zip(values).map(|(&var, it)| Node::set(var, it)).collect();
        each.site = Some(Site { positions, ..Site::default() });
        setup
    });
}

/// How many nodes set a variable, and how many read it.
#[derive(Clone, Copy, Default, PartialEq)]
struct Uses {
    sets: usize,
    reads: usize,
}

fn count_uses(node: &Node, uses: &mut BTreeMap<Var, Uses>) {
    node.visit(&mut |node| match node {
        Node::Set(var, _) => uses.entry(*var).or_default().sets += 1,
        Node::Get(var) => uses.entry(*var).or_default().reads += 1,
        _ => {}
    });
}

struct Finder<'f> {
    facts: &'f Facts,
    history: &'f History,
    names: &'f mut Vec<String>,
    each: &'f Loop,
    sequence: &'f Node,
    /// What the loop sets.
    changing: VarSet,
    /// Each position, and the variable that holds it.
    found: Vec<(Node, Var)>,
}

impl Finder<'_> {
    /// Puts the values of a pass's own variables in their place, where that brings a position to
    /// its use: after `set left = messages | length - loop.index`, or for a range that a loop
    /// goes over.
    fn substitute(&self, body: &mut Node, uses: &BTreeMap<Var, Uses>) {
        let mut inside = BTreeMap::new();
        count_uses(body, &mut inside);
        let carried = self.facts.flow.reads(body);
        let is_own = |var: Var| {
            inside.get(&var) == uses.get(&var) && inside[&var].sets == 1 && !carried.contains(var)
        };
        let mut values = BTreeMap::new();
        body.rewrite(&mut |node| match node {
            Node::Get(var) if values.contains_key(var) => *node = Node::clone(&values[var]),
            Node::Set(var, value) if is_own(*var) && self.is_substitutable(value) => {
                values.insert(*var, value.take());
                *node = Node::NOTHING;
            }
            Node::Seq(nodes) => {
                fuse_ranges(nodes, |var| is_own(var) && inside[&var].reads == 1);
                *node = Node::seq(std::mem::take(nodes));
            }
            _ => {}
        });
    }

    fn is_substitutable(&self, value: &Node) -> bool {
        let is_index = |node: &Node| {
            let is_fixed = |var| var == self.each.index || !self.changing.contains(var);
            self.is_integer(node)
                && self.cannot_fail(node)
                && Flow::mentions(node).iter().all(is_fixed)
        };
        // A bound on the size, since each substitution may double it.
        value.size() <= 16
            && (self.is_position(value)
                || value
                    .operands("-")
                    .is_some_and(|it| self.is_position(&it[0]) && is_index(value)))
    }

    fn is_integer(&self, node: &Node) -> bool {
        self.facts.typing.of(node) == Types::INT
    }

    /// Whether working out `node` early is quick, and can neither fail nor give another value.
    fn cannot_fail(&self, node: &Node) -> bool {
        let typing = &self.facts.typing;
        let is_safe = match node {
            Node::Const(_) | Node::Get(_) | Node::If(_) => true,
            // A request has at least one message.
            _ if node.operands("field").is_some_and(|it| is_end_message(&it[0])) => true,
            Node::Op(op, arguments, _) => {
                // An object may change in the loop.
                let sees_object = arguments.iter().any(|it| typing.of(it).meets(Types::OBJECT));
                let is_comparison = is_comparison(node) && is_quick(op, arguments);
                (is_quick(op, arguments) || arguments.iter().all(|it| typing.is(it, SCALARS)))
                    && (is_comparison || !sees_object)
                    && !matches!(
                        op.name,
                        "list" | "tuple" | "items" | "watch" | "watch_equal" | "finish"
                    )
                    && typing.is_sure(op, arguments)
            }
            _ => false,
        };
        is_safe && node.children().iter().all(|child| self.cannot_fail(child))
    }

    fn is_position(&self, node: &Node) -> bool {
        // The store sees how much of the messages is read.
        self.facts.typing.of(node) != Types::MESSAGES
            && self.cannot_fail(node)
            && !Flow::mentions(node).iter().any(|var| self.changing.contains(var))
            && self.history.moves(node)
    }

    /// The variable that holds `position`, and a way to watch comparisons with it.
    fn hoist(&mut self, position: &mut Node, place: Place) -> impl Fn(&str, Node) -> Node + use<> {
        let slot =
            self.found.iter().position(|(known, _)| known == position).unwrap_or_else(|| {
                self.found.push((position.clone(), declare(self.names, "position")));
                self.found.len() - 1
            });
        *position = Node::Get(self.found[slot].1);
        move |name, other| Node::op(name, [Node::int(slot as i64), other], place)
    }

    fn find(&mut self, node: &mut Node) {
        if is_neighbour(node, self.each, self.sequence) {
            return;
        }
        if self.is_position(node) {
            let watch = self.hoist(node, self.each.place);
            *node = watch("watch", node.take());
        } else if !self.comparison(node) && !self.range_loop(node) {
            node.children_mut().iter_mut().for_each(|child| self.find(child));
        }
    }

    fn comparison(&mut self, node: &mut Node) -> bool {
        let is_comparison = is_comparison(node);
        let Node::Op(op, sides, place) = node else { return false };
        if !is_comparison {
            return false;
        }
        // `position - x < y` is `position < y + x`.
        for at in 0..2 {
            if let Some([position, x]) = sides[at].operands("-")
                && self.is_position(position)
                && !self.is_position(&sides[at])
                && sides.iter().all(|side| self.is_integer(side) && self.cannot_fail(side))
            {
                let (position, x) = (position.clone(), x.clone());
                sides[1 - at] = Node::op("+", [sides[1 - at].take(), x], *place);
                sides[at] = position;
            }
        }
        let Some(at) = sides.iter().position(|side| self.is_position(side)) else { return false };
        self.find(&mut sides[1 - at]);
        let watch = self.hoist(&mut sides[at], *place);
        let name = if op.name == "==" { "watch_equal" } else { "watch" };
        sides[1 - at] = watch(name, sides[1 - at].take());
        true
    }

    /// A loop over `range(start, position)` compares the position with each number that it takes.
    fn range_loop(&mut self, node: &mut Node) -> bool {
        let Node::For(each, parts) = node else { return false };
        let [sequence, body] = &mut **parts;
        let Some([start, stop, Node::Const(Const::Omitted)]) = range_in(sequence) else {
            return false;
        };
        if !self.is_integer(start) || !self.is_position(stop) {
            return false;
        }
        self.find(start);
        self.find(body);
        let (place, watch) = (each.place, self.hoist(stop, each.place));
        let after = |var, by| watch("watch", Node::op("+", [Node::Get(var), Node::int(by)], place));
        let first = declare(self.names, "first");
        let setup = [
            Node::set(first, watch("watch", std::mem::replace(start, Node::Get(first)))),
            after(first, MAX_RANGE as i64 + 1),
        ];
        *body = Node::seq([after(each.item, 1), body.take()]);
        *node = Node::seq(setup.into_iter().chain([node.take()]));
        true
    }
}

fn is_comparison(node: &Node) -> bool {
    ["==", "<", "<=", ">", ">="].iter().any(|name| node.operands(name).is_some())
}

/// Whether this is `messages[0]` or `messages[-1]`.
fn is_end_message(node: &Node) -> bool {
    matches!(
        node.operands("item"),
        Some([Node::Const(Const::Messages), Node::Const(Const::Int(-1 | 0))])
    )
}

/// The arguments of the `range` that a sequence is made from.
fn range_in(node: &mut Node) -> Option<&mut [Node]> {
    if node.operands("iterate").is_some() {
        range_in(&mut node.children_mut()[0])
    } else {
        node.applied(Role::Function, "range").is_some().then(|| node.children_mut())
    }
}

/// Moves each range into the statement that is its only use, past statements that set constants.
fn fuse_ranges(nodes: &mut [Node], is_read_once: impl Fn(Var) -> bool) {
    for at in 0..nodes.len() {
        let [Node::Set(var, value), rest @ ..] = &mut nodes[at..] else { continue };
        if range_in(value).is_none() || !is_read_once(*var) {
            continue;
        }
        let reads = Flow::mentions(value);
        let is_aside = |node: &&mut Node| matches!(node, Node::Set(set, to) if matches!(**to, Node::Const(_)) && !reads.contains(*set));
        let mut user = match rest.iter_mut().find(|node| !is_aside(node)) {
            Some(next @ (Node::For(..) | Node::Set(..))) => &mut next.children_mut()[0],
            _ => continue,
        };
        if user.operands("iterate").is_some() {
            user = &mut user.children_mut()[0];
        }
        if *user == Node::Get(*var) {
            *user = value.take();
            nodes[at] = Node::NOTHING;
        }
    }
}
