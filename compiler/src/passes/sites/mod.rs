//! Divides the top level into the sites that a conversation can skip or resume.
//!
//! A loop over the messages is resumed. Any other costly statement is skipped as a whole. Quick
//! statements run on every update.

mod clock;
mod positions;
mod selections;
mod whole_history;

use super::Facts;
use crate::analysis::{History, VarSet, is_quick};
use crate::diagnostic::Finding;
use crate::ir::{Loop, Node, Program, Site, Var};

/// A longer literal is not worth comparing with the old prompt on every update.
const MAX_QUICK_LITERAL: usize = 256;

/// Returns a finding, with its source, for each place that makes a turn cost the whole history.
pub(super) fn run(program: &mut Program) -> Vec<(usize, Finding)> {
    clock::run(program);
    selections::run(program);
    let facts = Facts::new(program);
    let history = History::new(program, &facts.flow);
    positions::run(program, &facts, &history);

    let facts = Facts::new(program);
    let history = History::new(program, &facts.flow);
    let clocks = clock::readers(program);
    let mut divider = Divider { facts: &facts, history: &history, clocks: &clocks, sites: 0 };
    divider.block(&mut program.body, &mut VarSet::default());
    program.sites = divider.sites;
    whole_history::check(program, &facts, &history)
}

/// Calls `visit` with each statement that is in no loop, call or captured block. An `if` comes
/// before the statements in its branches. What `visit` returns goes in front of the statement.
fn each_statement(node: &mut Node, visit: &mut impl FnMut(&mut Node) -> Vec<Node>) {
    if let Node::Seq(nodes) = node {
        nodes.iter_mut().for_each(|node| each_statement(node, visit));
        *node = Node::seq(std::mem::take(nodes));
        return;
    }
    let setup = visit(node);
    if let Node::If(parts) = node {
        parts[1..].iter_mut().for_each(|branch| each_statement(branch, visit));
    }
    *node = Node::seq(setup.into_iter().chain([node.take()]));
}

/// The part of a statement that [`each_statement`] does not go into.
fn own_part(statement: &mut Node) -> &mut Node {
    if let Node::If(parts) = statement { &mut parts[0] } else { statement }
}

struct Divider<'d> {
    facts: &'d Facts,
    history: &'d History,
    /// The functions that read the clock.
    clocks: &'d VarSet,
    sites: usize,
}

impl Divider<'_> {
    /// Works backwards: `live` goes in as what is read after `node`, and comes out as before it.
    fn block(&mut self, node: &mut Node, live: &mut VarSet) {
        if let Node::Seq(nodes) = node {
            nodes.iter_mut().rev().for_each(|node| self.block(node, live));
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
            Node::For(each, parts) if follows_history => {
                let positions = each.site.take().map(|site| site.positions).unwrap_or_default();
                if !self.reads_clock(&parts[1]) {
                    each.site = Some(self.resumable(each, parts, positions, &after));
                }
            }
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
            Node::For(each, parts) => each.site.is_some() || self.history.moves(&parts[0]),
            Node::If(parts) => parts[1..].iter().any(|it| self.follows_history(it)),
            Node::Seq(nodes) => nodes.iter().any(|it| self.follows_history(it)),
            _ => false,
        }
    }

    fn reads_clock(&self, node: &Node) -> bool {
        clock::is_read_by(node, self.clocks, &self.facts.flow)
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

    fn resumable(
        &mut self,
        each: &Loop,
        [sequence, body]: &[Node; 2],
        positions: Vec<Var>,
        after: &VarSet,
    ) -> Site {
        let mut view = body.clone();
        view.rewrite(&mut |node| {
            if is_neighbour(node, each, sequence) {
                *node = Node::NONE;
            }
        });
        let mut live = self.facts.flow.reads(body);
        live.add(after);
        let mut site = self.site(&view, &live, &VarSet::default());
        site.inputs
            .retain(|&var| var != each.index && var != each.item && !positions.contains(&var));
        Site { positions, ..site }
    }
}

/// Whether this looks at the next or the last item, which resuming allows for by itself.
fn is_neighbour(node: &Node, each: &Loop, sequence: &Node) -> bool {
    let looks = |name: &&str| {
        node.operands(name).is_some_and(|it| it[0] == *sequence && it[1] == Node::Get(each.index))
    };
    ["before", "after", "is_last"].iter().any(looks)
}

fn is_costly(node: &Node) -> bool {
    match node {
        Node::For(..) | Node::Call(..) | Node::Capture(_) => true,
        // What an update makes outside a site stays in the arena until the next full render.
        Node::Op(op, arguments, _) if matches!(op.name, "list" | "tuple") => !arguments.is_empty(),
        Node::Op(op, arguments, _) => !is_quick(op, arguments),
        Node::Print(value, _) => value.as_str().is_none_or(|text| text.len() > MAX_QUICK_LITERAL),
        _ => false,
    }
}
