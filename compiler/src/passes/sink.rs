//! Keeps a string that is only ever printed from being built first.
//!
//! A variable that is printed once, just after it is set, is replaced by its value. One that is set
//! to a concatenation is replaced by a variable for each part.

use std::collections::BTreeMap;

use chat_template_runtime::Types;
use chat_template_runtime::ops::{Effect, Role};

use super::Facts;
use super::simplify::Simplifier;
use crate::analysis::{Flow, VarSet, keeps_generators};
use crate::ir::{Node, Place, Program, Var, declare};

/// More parts would cost more in empty writes than they save.
const MAX_PARTS: usize = 6;

/// Returns whether anything changed.
pub(super) fn run(program: &mut Program) -> bool {
    let facts = Facts::new(program);
    let reads = Flow::read_counts(program.bodies());
    let (keeps_order, mut changed) = (keeps_generators(program), false);
    program.change_bodies(|body, names| {
        let mut simplifier = Simplifier { typing: &facts.typing, names };
        body.rewrite(&mut |node| {
            let Node::Seq(nodes) = node else { return };
            for at in 0..nodes.len() {
                changed |= move_to_print(nodes, at, &reads, keeps_order, &facts, &mut simplifier)
                    .is_some();
            }
        });
    });
    split_into_parts(program) || changed
}

/// The variable and its new value, if the statement does nothing but set it.
fn assignment(node: &Node) -> Option<(Var, Node)> {
    match node {
        Node::Set(var, value) => Some((*var, *value.clone())),
        Node::If(parts) => {
            let [then, otherwise] = [&parts[1], &parts[2]].map(assignment);
            let var = then.as_ref().or(otherwise.as_ref())?.0;
            let value = |branch: &Node, found: Option<(Var, Node)>| match found {
                Some((set, value)) => (set == var).then_some(value),
                None => branch.is_nothing().then_some(Node::Get(var)),
            };
            Some((
                var,
                Node::choose(
                    parts[0].clone(),
                    value(&parts[1], then)?,
                    value(&parts[2], otherwise)?,
                ),
            ))
        }
        _ => None,
    }
}

/// The variable that a statement prints.
fn printed(node: &Node) -> Option<Var> {
    let Node::Print(value, _) = node else { return None };
    let checked = value.operands("expect_text").map(|it| &it[0]);
    if let Node::Get(var) = checked.unwrap_or(value) { Some(*var) } else { None }
}

fn has_effect(node: &Node) -> bool {
    matches!(node, Node::Set(..) | Node::Call(..) | Node::For(..))
        || node.applied(Role::Function, "raise_exception").is_some()
        || matches!(node, Node::Op(op, ..) if op.effect == Effect::Changes)
}

fn move_to_print(
    nodes: &mut [Node],
    at: usize,
    reads: &BTreeMap<Var, usize>,
    keeps_order: bool,
    facts: &Facts,
    simplifier: &mut Simplifier<'_>,
) -> Option<()> {
    let (var, value) = assignment(&nodes[at])?;
    let is_passable = |node: &Node| matches!(node, Node::Print(..)) && !node.any(&has_effect);
    let prints = nodes[at + 1..].iter().take_while(|node| is_passable(node));
    let to = at + 1 + prints.map(printed).position(|it| it == Some(var))?;
    // No other read may see this value: the rest are in the statement that sets it.
    let inside = Flow::read_counts([&nodes[at]]).remove(&var).unwrap_or(0);
    let is_carried = Flow::mentions(&value).contains(var);
    let is_fresh = nodes[..at].iter().any(|node| matches!(node, Node::Set(set, _) if *set == var));
    let crosses_text = nodes[at + 1..to].iter().all(|node| node.children()[0].as_str().is_some());
    if reads.get(&var) != Some(&(inside + 1))
        || is_carried && !is_fresh
        || facts.flow.shared.contains(var)
        || !crosses_text && (keeps_order || value.any(&has_effect))
    {
        return None;
    }
    nodes[at] = Node::NOTHING;
    nodes[to].rewrite(&mut |node| {
        if *node == Node::Get(var) {
            *node = value.clone();
        }
        simplifier.simplify(node);
    });
    Some(())
}

fn split_into_parts(program: &mut Program) -> bool {
    let facts = Facts::new(program);
    let (mut counts, mut other) = (BTreeMap::<Var, usize>::new(), VarSet::default());
    program.functions.iter().flat_map(|it| &it.parameters).for_each(|&var| other.insert(var));
    program.bodies().for_each(|body| note_uses(body, false, &mut counts, &mut other));
    let fits = |var: Var, count: usize| {
        !other.contains(var)
            && (2..=MAX_PARTS).contains(&count)
            && facts.typing.variable(var) == Types::STR
    };
    counts.retain(|&var, &mut count| fits(var, count) && !facts.flow.shared.contains(var));
    let declare = |(&var, &count): (&Var, &usize)| {
        let name = program.names[var].clone();
        (var, (0..count).map(|_| declare(&mut program.names, &name)).collect())
    };
    let parts: BTreeMap<Var, Vec<Var>> = counts.iter().map(declare).collect();
    program.change_bodies(|body, _| body.rewrite(&mut |node| replace(node, &parts)));
    !parts.is_empty()
}

/// Counts the parts of what each variable is set to in a loop, and finds the variables that are
/// used other than by printing them.
fn note_uses(node: &Node, in_loop: bool, counts: &mut BTreeMap<Var, usize>, other: &mut VarSet) {
    match node {
        Node::Print(value, _) if matches!(**value, Node::Get(_)) => return,
        Node::Get(var) => other.insert(*var),
        Node::Set(var, value) if in_loop && !Flow::mentions(value).contains(*var) => {
            let count = counts.entry(*var).or_default();
            *count = value.operands("~").map_or(1, <[Node]>::len).max(*count);
        }
        Node::Set(var, _) => other.insert(*var),
        _ => {}
    }
    let in_loop = in_loop || matches!(node, Node::For(..));
    node.children().iter().for_each(|child| note_uses(child, in_loop, counts, other));
}

fn replace(node: &mut Node, parts: &BTreeMap<Var, Vec<Var>>) {
    match node {
        Node::Set(var, value) if parts.contains_key(var) => {
            let (values, place) = match value.take() {
                Node::Op(op, values, place) if op.name == "~" => (values, place),
                value => (vec![value], Place::default()),
            };
            let texts = values.into_iter().map(|value| Node::op("to_text", [value], place));
            let texts = texts.chain(std::iter::repeat(Node::str("")));
            *node =
                Node::seq(parts[var].iter().zip(texts).map(|(&part, text)| Node::set(part, text)));
        }
        Node::Print(value, place) => {
            if let Some(parts) = printed_parts(value, parts) {
                *node = Node::seq(parts.iter().map(|&part| Node::print(Node::Get(part), *place)));
            }
        }
        _ => {}
    }
}

fn printed_parts<'p>(value: &Node, parts: &'p BTreeMap<Var, Vec<Var>>) -> Option<&'p Vec<Var>> {
    if let Node::Get(var) = value { parts.get(var) } else { None }
}
