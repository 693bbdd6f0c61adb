//! Divides the top level into the sites that a conversation can skip or resume.
//!
//! A loop over the messages is resumed. Any other costly statement is skipped as a whole. Quick
//! statements run on every update.

use chat_template_runtime::Types;
use chat_template_runtime::ops::Role;

use super::Facts;
use crate::analysis::{History, VarSet, is_quick};
use crate::ir::{Loop, Node, Program, Site, Var, declare};

pub(super) fn run(program: &mut Program) {
    let facts = Facts::new(program);
    let history = History::new(program, &facts.flow);
    let functions = program.functions.iter().enumerate();
    let clocks =
        functions.filter(|(_, it)| it.body.any(&is_clock)).map(|(index, _)| index).collect();
    let mut divider = Divider { facts, history, clocks, names: &mut program.names, sites: 0 };
    divider.block(&mut program.body, &mut VarSet::default());
    program.sites = divider.sites;
}

fn is_clock(node: &Node) -> bool {
    node.applied(Role::Function, "strftime_now").is_some()
}

struct Divider<'d> {
    facts: Facts,
    history: History,
    /// The functions that read the clock.
    clocks: VarSet,
    names: &'d mut Vec<String>,
    sites: usize,
}

impl Divider<'_> {
    /// Works backwards: `live` goes in as what is read after `node`, and comes out as before it.
    fn block(&mut self, node: &mut Node, live: &mut VarSet) {
        if let Node::Seq(nodes) = node {
            nodes.iter_mut().rev().for_each(|node| self.block(node, live));
            *node = Node::seq(std::mem::take(nodes));
            return;
        }
        let (after, mut set) = (live.clone(), VarSet::default());
        let mut reads = VarSet::default();
        self.facts.flow.trace(node, &mut reads, &mut set);
        set.iter().for_each(|var| live.remove(var));
        live.add(&reads);

        let (follows_history, reads_clock) = (self.follows_history(node), self.reads_clock(node));
        match node {
            Node::If(parts) if follows_history || reads_clock => {
                parts[1..].iter_mut().for_each(|branch| self.block(branch, &mut after.clone()));
            }
            Node::For(..) if follows_history => self.resumable(node, &after),
            _ if reads_clock || !node.any(&is_costly) => {}
            _ => {
                let site = self.site(node, &after, &set);
                *node = Node::Site(Box::new(site), Box::new(node.take()));
            }
        }
    }

    /// Whether this is a loop over the messages, or has one in a branch.
    fn follows_history(&self, node: &Node) -> bool {
        match node {
            Node::For(_, parts) => self.history.moves(&parts[0]),
            Node::If(_) | Node::Seq(_) => node.children().iter().any(|it| self.follows_history(it)),
            _ => false,
        }
    }

    fn reads_clock(&self, node: &Node) -> bool {
        node.any(&is_clock) || self.facts.flow.calls(node).iter().any(|it| self.clocks.contains(it))
    }

    /// A site for code that surely sets `set`, and after which `live` is read.
    fn site(&mut self, node: &Node, live: &VarSet, set: &VarSet) -> Site {
        let (mut inputs, mut outputs) = (self.facts.flow.reads(node), self.facts.flow.writes(node));
        outputs.keep(live);
        // An output that may keep its old value depends on that value.
        inputs.add(&outputs.iter().filter(|&var| !set.contains(var)).collect());
        self.sites += 1;
        let (inputs, outputs) = (inputs.iter().collect(), outputs.iter().collect());
        Site { id: self.sites - 1, inputs, positions: Vec::new(), outputs }
    }

    fn resumable(&mut self, node: &mut Node, after: &VarSet) {
        let Node::For(each, parts) = node else { return };
        let [sequence, body] = &mut **parts;
        let (mut setup, mut positions) = (Vec::new(), Vec::new());
        let mut changing = self.facts.flow.writes(body);
        changing.add(&[each.index, each.item].into_iter().collect());
        body.rewrite(&mut |node| self.hoist(node, &changing, &mut setup, &mut positions));
        if !self.reads_clock(body) {
            let mut view = body.clone();
            view.rewrite(&mut |node| hide_neighbours(node, each, sequence));
            let mut live = self.facts.flow.reads(body);
            live.add(after);
            let mut site = self.site(&view, &live, &VarSet::default());
            site.inputs
                .retain(|var| ![each.index, each.item].contains(var) && !positions.contains(var));
            each.site = Some(Site { positions, ..site });
        }
        *node = Node::seq(setup.into_iter().chain([node.take()]));
    }

    /// Moves the clock, and integers that the loop only compares with, in front of the loop.
    fn hoist(
        &mut self,
        node: &mut Node,
        changing: &VarSet,
        setup: &mut Vec<Node>,
        positions: &mut Vec<Var>,
    ) {
        if is_clock(node) && node.children()[0].as_str().is_some() {
            let var = declare(self.names, "now");
            setup.push(Node::set(var, std::mem::replace(node, Node::Get(var))));
        }
        let Node::Op(op, sides, place) = node else { return };
        if op.role != Role::Operator || !["==", "<", "<=", ">", ">="].contains(&op.name) {
            return;
        }
        let Facts { typing, flow } = &self.facts;
        let is_position = |side: &Node| {
            self.history.moves(side)
                && typing.of(side).meets(Types::INT)
                && typing.is_pure(side)
                && !flow.reads(side).iter().any(|var| changing.contains(var))
        };
        let Some(at) = sides.iter().position(is_position) else { return };
        let var = declare(self.names, "position");
        setup.push(Node::set(var, std::mem::replace(&mut sides[at], Node::Get(var))));
        let arguments = [Node::int(positions.len() as i64), Node::Get(var), sides[1 - at].take()];
        sides[1 - at] = Node::op("watch", arguments, *place);
        positions.push(var);
    }
}

/// Hides a look at the next or the last item, which resuming allows for by itself.
fn hide_neighbours(node: &mut Node, each: &Loop, sequence: &Node) {
    let looks = |name: &&str| {
        node.operands(name).is_some_and(|it| it[0] == *sequence && it[1] == Node::Get(each.index))
    };
    if ["before", "after", "is_last"].iter().any(looks) {
        *node = Node::NONE;
    }
}

fn is_costly(node: &Node) -> bool {
    match node {
        Node::For(..) | Node::Call(..) => true,
        Node::Op(op, arguments, _) => !is_quick(op, arguments),
        Node::Print(value, _) => value.as_str().is_none_or(|text| text.len() > 256),
        _ => false,
    }
}
