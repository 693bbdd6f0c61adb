//! Ends a loop once no later pass can do anything, as in a scan that has found its answer.
//!
//! If a pass does nothing while some condition on the carried variables holds, then nothing
//! changes that condition either, and it holds for every later pass.

use chat_template_runtime::Types;

use super::propagate::{Known, specialise};
use super::{Facts, dead_code};
use crate::analysis::{Flow, VarSet};
use crate::ir::{Loop, Node, Program};

/// Scans are small, and trying each condition of a large loop would be slow.
const MAX_NODES: usize = 500;

pub(super) fn run(program: &mut Program) {
    let facts = Facts::new(program);
    let mut reads = vec![0; program.names.len()];
    program.bodies().for_each(|body| count_reads(body, &mut reads));
    program.change_bodies(|body, names| {
        body.rewrite(&mut |node| {
            let Node::For(each, parts) = node else { return };
            let body = &mut parts[1];
            if body.size() > MAX_NODES {
                return;
            }
            let mut inside = vec![0; reads.len()];
            count_reads(body, &mut inside);
            let mut live = facts.flow.reads(body);
            live.add(&(0..reads.len()).filter(|&var| reads[var] > inside[var]).collect());
            let mut trials = conditions(each, body, &facts)
                .into_iter()
                .flat_map(|it| [(it.clone(), true), (it, false)]);
            let found = trials.find(|(condition, holds)| {
                is_idle(body.clone(), condition, *holds, &live, &facts, &mut names.clone())
            });
            if let Some((condition, holds)) = found {
                count_reads(&condition, &mut reads);
                let stop = if holds { condition } else { Node::not(condition) };
                *body = Node::seq([Node::when(stop, Node::Break), body.take()]);
            }
        });
    });
}

fn count_reads(node: &Node, counts: &mut [usize]) {
    node.visit(&mut |node| {
        if let Node::Get(var) = node {
            counts[*var] += 1;
        }
    });
}

/// The tests in a loop's body that can be made before a pass, and whose result the loop changes.
fn conditions(each: &Loop, body: &Node, facts: &Facts) -> Vec<Node> {
    let (carried, writes) = (facts.flow.reads(body), facts.flow.writes(body));
    let mut found = Vec::new();
    body.visit(&mut |node| {
        let condition = match node {
            Node::Set(var, _) if !found.contains(&Node::Get(*var)) => Node::Get(*var),
            Node::Op(..) if facts.typing.is_pure(node) => node.clone(),
            _ => return,
        };
        let reads = Flow::mentions(&condition);
        let is_known =
            |var| var != each.index && var != each.item && (carried.contains(var) || is_flag(node));
        if facts.typing.of(&condition) == Types::BOOL
            && reads.iter().all(is_known)
            && reads.iter().any(|var| writes.contains(var))
        {
            found.push(condition);
        }
    });
    found
}

/// Whether this sets a variable to `true` or `false`.
fn is_flag(node: &Node) -> bool {
    matches!(node, Node::Set(_, value) if value.as_bool().is_some())
}

/// Whether a pass does nothing when `condition` is `holds`.
fn is_idle(
    mut body: Node,
    condition: &Node,
    holds: bool,
    live: &VarSet,
    facts: &Facts,
    names: &mut Vec<String>,
) -> bool {
    let mut known = Known::new();
    match condition {
        // A variable that is not live may not have been set yet.
        Node::Get(var) if !live.contains(*var) => return false,
        Node::Get(var) => drop(known.insert(*var, Node::bool(holds))),
        _ => body.rewrite(&mut |node| {
            if node == condition {
                *node = Node::bool(holds);
            }
        }),
    }
    specialise(&mut body, known, facts, names);
    dead_code::prune(&mut body, live.clone(), facts);
    body.rewrite(&mut |node| {
        if matches!(node, Node::Break | Node::Continue) {
            *node = Node::NOTHING;
        }
    });
    facts.typing.is_pure(&body)
}
